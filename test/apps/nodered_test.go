//go:build slow

package apps_test

import (
	"encoding/json"
	"image"
	"reflect"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

const nodeREDSettings = `module.exports = {
  uiHost: '127.0.0.1', flowFile: 'flows.json', editorTheme: { tours: false, palette: { catalogues: [] } },
};`

func startNodeRED(t *testing.T) *app {
	a := newApp(t)
	a.write("settings.js", nodeREDSettings)
	a.serve("node", absolute(t, "node_modules/node-red/red.js"), "--no-telemetry", "--userDir", a.dir, "--port", a.port)
	return a
}

func TestNodeRED(t *testing.T) {
	const function = "if (msg.payload) {\n    msg.payload = 6 * 7;\n}\nreturn msg;"
	a := startNodeRED(t)
	j := newJob(t, a.url)
	j.limit(12)

	j.run("goto %s && wait --text inject && snapshot --boxes", a.url)
	sheet := j.refAfter(`link "Flow 1"`, "scrollable")
	j.run("drag inject %s --at 150,100 && drag %s %s --at 350,200 && drag debug %s --at 550,100",
		sheet, j.ref(`clickable "function"`), sheet, sheet)
	j.run("drag 'timestamp output' 'function 1 input' && drag 'function 1 output' 'debug 1 input'")
	j.run("dblclick %s", j.ref(`clickable "function 1" `))
	j.run("fill Name Answer 'code editor' %s && click Done", function)
	testkit.Contains(t, j.run("click Deploy"), "Successfully deployed")
	type node struct {
		ID, Type, Name, Func string
		X, Y                 int
		Wires                [][]string
	}
	var flow []node
	if err := json.Unmarshal([]byte(a.get("/flows")), &flow); err != nil || len(flow) != 4 {
		t.Fatalf("the flow is not a tab and three nodes: %+v, %v", flow, err)
	}
	for i, want := range []node{
		{Type: "inject", X: 150, Y: 100, Wires: [][]string{{flow[2].ID}}},
		{Type: "function", Name: "Answer", Func: function, X: 350, Y: 200, Wires: [][]string{{flow[3].ID}}},
		{Type: "debug", Name: "debug 1", X: 550, Y: 100, Wires: [][]string{}},
	} {
		got := flow[i+1]
		// A node snaps to the grid, and its middle moves with the width of its label.
		if offset := image.Pt(got.X-want.X, got.Y-want.Y); offset.In(image.Rect(-50, -20, 50, 20)) {
			want.ID, want.X, want.Y = got.ID, got.X, got.Y
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("deployed %+v, want %+v", got, want)
		}
	}

	j.run("click %s", j.ref(`hint="bug"`))
	testkit.Contains(t, j.run("click 'timestamp button'"), "msg.payload : number", `"42"`)
}
