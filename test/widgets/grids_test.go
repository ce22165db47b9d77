//go:build slow

package widgets_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/deckhand/deckhand/internal/testkit"
)

// wideTable is the rows that each grid here holds, 24 columns wide.
func wideTable(rows int) string {
	var want strings.Builder
	for r := -1; r < rows; r++ {
		cells := make([]string, 24)
		for c := range cells {
			cells[c] = strings.Replace(fmt.Sprintf("%d:%d", r, c), "-1:", "C", 1)
		}
		want.WriteString(strings.Join(cells, "\t") + "\n")
	}
	return want.String()
}

func expectTable(t *testing.T, got, want string) {
	t.Helper()
	gotLines := strings.Split(got, "\n")
	for i, line := range strings.Split(want, "\n") {
		if i >= len(gotLines) || gotLines[i] != line {
			t.Fatalf("line %d is\n%q, want\n%q; the reply ends %q", i, gotLines[min(i, len(gotLines)-1)], line, gotLines[len(gotLines)-1])
		}
	}
}

// openBundle shows a React program from testdata.
func openBundle(t *testing.T, name string) *testkit.Agent {
	t.Parallel()
	built := api.Build(api.BuildOptions{
		EntryPoints: []string{"testdata/" + name}, Bundle: true, JSX: api.JSXAutomatic,
		Define: map[string]string{"process.env.NODE_ENV": `"production"`},
	})
	if built.Errors != nil {
		t.Fatal("make test-all installs the libraries:", built.Errors[0].Text)
	}
	agent := testkit.NewUser(t).Agent()
	agent.Open(testkit.Pages(t, map[string]string{
		"index.html": `<div id=root></div><script src=app.js></script>`, "app.js": string(built.OutputFiles[0].Contents),
	}).URL)
	return agent
}

func TestWideAGGrid(t *testing.T) {
	agent, _, state := open(t, "ag-grid-community/dist/ag-grid-community.min.js",
		`<div id=grid class=ag-theme-quartz style="height:600px"></div><script>
const row = id => Object.fromEntries(Array.from({length:24}, (_, c) => ['c' + c, id + ':' + c]));
const columnDefs = Array.from({length:24}, (_, c) => ({field:'c' + c, headerName:'C' + c, width:150, pinned:{0:'left', 23:'right'}[c],
  filter:true, floatingFilter:true}));
const api = agGrid.createGrid(grid, {rowSelection:'multiple', rowModelType:'infinite', cacheBlockSize:50,
  columnDefs:[{checkboxSelection:true, width:50, pinned:'left'}, ...columnDefs],
  datasource:{getRows: ({startRow, endRow, successCallback}) => fetch('/delay?ms=150').then(() =>
    successCallback(Array.from({length:Math.min(endRow, 130) - startRow}, (_, n) => row(startRow + n)), endRow >= 130 ? 130 : -1))}});
state = () => [api.getVerticalPixelRange().top, api.getHorizontalPixelRange().left]</script>`)
	agent.Run("click 2:3")
	expectTable(t, agent.Run("table"), wideTable(130)+"130 rows")
	testkit.Contains(t, state(), "[0,0]")
}

func TestMUIDataGrid(t *testing.T) {
	agent := openBundle(t, "mui_grid.jsx")
	expectTable(t, agent.Run("table"), wideTable(100)+"100 rows; there may be more: the page counts 130")
	expectTable(t, agent.Run("table --next 'Go to next page'"), wideTable(130)+"130 rows from 2 pages")
}

func TestTanStackVirtualTable(t *testing.T) {
	expectTable(t, openBundle(t, "tanstack_table.jsx").Run("table"), wideTable(130)+"130 rows")
}
