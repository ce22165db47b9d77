package browser_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

const twoPosts = "Title\tAuthor\nOne\tann\nTwo\tbob\n2 rows"

func tableOn(t *testing.T, agent *testkit.Agent, html string) string {
	t.Helper()
	agent.Open(testkit.Page(t, html).URL)
	return agent.Call("browser_table", nil)
}

func TestTablesHoldOnlyData(t *testing.T) {
	together(t, map[string]func(*testing.T, *testkit.Agent){
		"headings in the foot, but a total stays": func(t *testing.T, agent *testkit.Agent) {
			const start = `<table><thead><tr><th>Title<th>Author<tbody><tr><td>One<td>ann<tr><td>Two<td>bob<tfoot>`
			equal(t, tableOn(t, agent, start+`<tr><th>Title<th>Author</table>`), twoPosts)
			testkit.Contains(t, tableOn(t, agent, start+`<tr><th>Total<th>2</table>`), "Total\t2\n3 rows")
		},
		"controls under the pointer": func(t *testing.T, agent *testkit.Agent) {
			agent.Open(testkit.Page(t, `<style>.actions {position:relative; left:-9999em} tr:hover .actions {position:static}</style>
<table><thead><tr><th>Title<th>Author<tbody><tr><td>One<td>ann
<tr><td><a href=#>Two</a><div class=actions><a href=#>Trash</a></div><td>bob</table>`).URL)
			agent.Run("hover Two")
			equal(t, agent.Call("browser_table", nil), twoPosts)
			testkit.Contains(t, agent.Call("browser_snapshot", nil), "Trash")
		},
		"a table that shows only under the pointer": func(t *testing.T, agent *testkit.Agent) {
			agent.Open(testkit.Page(t, `<style>table {display:none} div:hover table {display:table}</style>
<div><button>Posts</button><table><tr><th>Title<th>Author<tr><td><a href=#>One</a><td>ann<tr><td>Two<td>bob</table></div>`).URL)
			agent.Run("hover Posts && hover One")
			equal(t, agent.Call("browser_table", nil), twoPosts)
		},
		"boxes that select, and boxes that are data": func(t *testing.T, agent *testkit.Agent) {
			equal(t, tableOn(t, agent, `<table><thead><tr><td><input type=checkbox><th>Title<th>Paid<tbody>
<tr><th><input type=checkbox checked><td>One<td><input type=checkbox checked>
<tr><th><input type=checkbox><td><input type=checkbox aria-label="Select row"> Two<td><input type=checkbox></table>`),
				"Title\tPaid\nOne\tchecked\nTwo\tunchecked\n2 rows")
		},
		"menus are no table": func(t *testing.T, agent *testkit.Agent) {
			items := strings.Repeat(`<li><div>Kernel</div>`, 6)
			for _, menu := range []string{`<ul role=menubar>` + items, `<ul style="display:flex">` + items, `<nav><ul>` + items} {
				agent.Open(testkit.Page(t, menu+`</ul></nav><canvas></canvas>`).URL)
				testkit.Contains(t, agent.Fails("NOT_FOUND", "browser_table", nil), "there is no table")
			}
		},
	})
}

// virtualGrid draws the cells in view of 60 rows and 20 columns, with the first column pinned and the header apart.
const virtualGrid = `<div role=grid style="width:600px"><div style="overflow:hidden"><div role=row id=head
style="position:relative;height:30px"></div></div><div id=pane style="height:300px;overflow:auto"><div id=cells
style="position:relative;width:2000px;height:1800px"></div></div></div><script>
const index = (axis, n) => %t ? 'aria-' + axis + 'index=' + n : '';
function line(role, shift, text) {
  const from = Math.max(Math.floor(pane.scrollLeft / 100), 1), columns = [0];
  for (let c = from; c < Math.min(from + 7, 20); c++) columns.push(c);
  return columns.map(c => '<div role=' + role + ' ' + index('col', c + 1) + ' style="position:absolute;width:100px;height:30px;left:' +
    ((c ? c * 100 : pane.scrollLeft) - shift) + 'px">' + text(c) + '</div>').join('');
}
function draw() {
  head.innerHTML = line('columnheader', pane.scrollLeft, c => 'C' + c);
  let html = '';
  for (let r = Math.floor(pane.scrollTop / 30), n = 0; r < 60 && n < 11; r++, n++) html += '<div role=row ' + index('row', r + 2) +
    ' style="position:absolute;width:2000px;height:30px;top:' + r * 30 + 'px">' + line('gridcell', 0, c => r + ':' + c) + '</div>';
  cells.innerHTML = html;
}
pane.onscroll = draw; pane.scrollTo(250, 400); draw()</script>`

const growingTable = `<table><thead><tr><th>Id<th>Name<tbody id=rows></table><div id=end style="height:2px"></div><script>
let n = 0;
const add = () => { for (let i = 0; i < 50; i++) rows.insertAdjacentHTML('beforeend', '<tr><td>' + ++n + '<td>item-' + n) };
add();
new IntersectionObserver(([seen]) => seen.isIntersecting && n < %d && fetch('/delay?ms=100').then(add)).observe(end)</script>`

func TestTablesAreWholeOrSaySo(t *testing.T) {
	readsGrid := func(hasIndices bool) func(*testing.T, *testkit.Agent) {
		return func(t *testing.T, agent *testkit.Agent) {
			var want strings.Builder
			for r := -1; r < 60; r++ {
				cells := make([]string, 20)
				for c := range cells {
					cells[c] = strings.Replace(fmt.Sprintf("%d:%d", r, c), "-1:", "C", 1)
				}
				want.WriteString(strings.Join(cells, "\t") + "\n")
			}
			equal(t, tableOn(t, agent, fmt.Sprintf(virtualGrid, hasIndices)), want.String()+"60 rows")
			equal(t, agent.Call("browser_evaluate", args{"script": "[pane.scrollLeft, pane.scrollTop]"}), "[250,400]")
		}
	}
	together(t, map[string]func(*testing.T, *testkit.Agent){
		"a grid with indices":    readsGrid(true),
		"a grid without indices": readsGrid(false),
		"a table that grows at its end": func(t *testing.T, agent *testkit.Agent) {
			got := tableOn(t, agent, fmt.Sprintf(growingTable, 350))
			testkit.Contains(t, got, "350\titem-350\n350 rows")
			testkit.Lacks(t, got, "more")
			equal(t, agent.Call("browser_evaluate", args{"script": "scrollY"}), "0")
			agent.Open(testkit.Page(t, fmt.Sprintf(growingTable, 1_000_000)).URL)
			testkit.Contains(t, agent.Call("browser_table", args{"limit": 120}), "item-120\n120 rows; there may be more: the limit")
		},
		"a list that draws only once scrolling has paused": func(t *testing.T, agent *testkit.Agent) {
			got := tableOn(t, agent, `<div id=pane style="height:300px;overflow:auto"><div id=list style="position:relative;height:1200px">
</div></div><script>let last = 0, drawn;
const draw = () => { const from = Math.floor(pane.scrollTop / 30);
  if (from !== drawn) list.innerHTML = Array.from({length: Math.min(11, 40 - from)}, (_, i) =>
    '<div style="position:absolute;height:30px;top:' + (from + i) * 30 + 'px">Berth ' + (from + i) + '</div>').join('');
  drawn = from };
pane.onscroll = () => last = Date.now(); setInterval(() => Date.now() - last > 200 && draw(), 50); draw()</script>`)
			testkit.Contains(t, got, "Berth 0\nBerth 1\n", "Berth 39\n40 rows")
		},
		"a feed of cards that the page's own scrolling draws": func(t *testing.T, agent *testkit.Agent) {
			got := tableOn(t, agent, `<h1>Feed</h1><div id=feed style="position:relative;height:5000px"></div><script>
const draw = () => { const from = Math.max(Math.floor(scrollY / 50) - 3, 0);
  feed.innerHTML = Array.from({length: Math.min(20, 100 - from)}, (_, i) => '<div class=card style="position:absolute;height:50px;top:' +
    (from + i) * 50 + 'px"><b>Post ' + (from + i) + '</b><div>by Ann</div></div>').join('') };
onscroll = draw; draw()</script>`)
			testkit.Contains(t, got, "Post 0\tby Ann\nPost 1\t", "Post 99\tby Ann\n100 rows")
		},
		"counts that were not reached": func(t *testing.T, agent *testkit.Agent) {
			const rows = `><tr><th>Title<th>Author<tr><td>One<td>ann<tr><td>Two<td>bob</table>`
			for html, why := range map[string]string{
				`<table aria-rowcount=61` + rows:                     "the page counts 60",
				`<table aria-colcount=9` + rows:                      "only 2 of its 9 columns were drawn",
				`<table` + rows + `<p>Showing 1 to 2 of 1,060 items`: "the page counts 1060",
				`<table` + rows + `<p>共 60 条`:                        "the page counts 60",
				`<table` + rows + `<p>Page 1 of 3`:                   "the page is one of 3",
				`<table` + rows + `<button>Load more</button>`:       `the page offers "Load more"; give that as next`,
			} {
				equal(t, tableOn(t, agent, html), twoPosts+"; there may be more: "+why)
			}
			equal(t, tableOn(t, agent, `<p>Step 2 of 5</p><table aria-rowcount=3`+rows+`<p>1–2 of 2<p>25 rows per page`), twoPosts)
		},
	})
}
