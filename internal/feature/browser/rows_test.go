package browser_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

const redrawnList = `<div id=app></div><script>let trees=[['Alder',false],['Birch',false],['Cedar',false]];
const draw=()=>app.innerHTML='<ul>'+trees.map(([name,on],i)=>'<li>'+name+' <input type=checkbox aria-label=Done '+(on?'checked':'')+
' onclick="trees['+i+'][1]=checked;draw()"> <button onclick="report(trees.splice('+i+',1)[0][0]);draw()">Delete</button>').join('')+
'</ul><button onclick="history.pushState(0,0,\'/next\');draw()">Next</button>';draw()</script>`

func pinnedGrid() string {
	part := func(cells ...string) (html string) {
		for i, cell := range cells {
			html += fmt.Sprintf(`<div role=row aria-rowindex=%d style=display:flex>%s</div>`, i+1, cell)
		}
		return "<div>" + html + "</div>"
	}
	cell := func(column int, html string) string {
		return fmt.Sprintf(`<div role=gridcell aria-colindex=%d tabindex=-1 style="width:90px;height:20px">%s</div>`, column, html)
	}
	return `<div role=grid style=display:flex>` + part(cell(1, "Alder"), cell(1, "Birch")) +
		part(cell(2, "")+cell(3, "Oslo")+cell(4, "<button>Edit</button>"), cell(2, "Ann")+cell(3, "Rome")+cell(4, "")) + `</div>`
}

func body(reply string) string {
	_, lines, _ := strings.Cut(reply, "\n")
	return lines
}

func TestRows(t *testing.T) {
	together(t, map[string]func(*testing.T, *testkit.Agent){
		"refs outlive a redraw, but not their row or the address": func(t *testing.T, agent *testkit.Agent) {
			site := testkit.Page(t, redrawnList)
			agent.Open(site.URL)
			equal(t, agent.Call("browser_click", args{"index": 3}),
				"clicked checkbox \"Done\"\n~ checkbox \"Done\" checked in \"Birch\" [3]")
			run(agent, "click 2 && click 6")
			agent.Fails("STALE_REF", "browser_click", args{"index": 2})
			agent.Call("browser_click", args{"index": 7})
			agent.Fails("STALE_REF", "browser_click", args{"index": 4})
			site.Expect("Alder", "Cedar")
		},
		"a lone result's button does not pass to the next result": func(t *testing.T, agent *testkit.Agent) {
			agent.Open(testkit.Page(t, `<button onclick="r.innerHTML='<b>Birch</b> <button>Delete</button>'">Search</button>
<div id=r><b>Alder</b> <button>Delete</button></div>`).URL)
			agent.Call("browser_click", args{"index": 1})
			agent.Fails("STALE_REF", "browser_click", args{"index": 2})
		},
		"a grid's row is one line": func(t *testing.T, agent *testkit.Agent) {
			lines := strings.Split(body(agent.Open(testkit.Page(t, pinnedGrid()).URL)), "\n")
			equal(t, strings.Join(lines, ";"), `row "Alder |  | Oslo" [1];button "Edit" [2];row "Birch | Ann | Rome" [3]`)
		},
		"a table's checkbox takes its row's words, and a field its column's": func(t *testing.T, agent *testkit.Agent) {
			agent.Open(testkit.Page(t, `<table><tr><th><th>Boat<th>Berth<th>Fee<tr><td><input type=checkbox><td>Tern<td><td><input>
<tr><td><input type=checkbox><td><a href=/skua>Skua</a><td>B4<td><input></table>`).URL)
			equal(t, body(run(agent, "snapshot --find B4")),
				"\" | Skua | B4\"\ncheckbox \"Skua\" [3]\nlink \"Skua\" [4]\ntextbox \"Fee\" [5]")
		},
		"find gives a whole card, and no neighbour's button": func(t *testing.T, agent *testkit.Agent) {
			card := `<div class=card><div class=name>%s</div><div>Daily</div><div>May</div><div><button>Delete</button></div></div>`
			agent.Open(testkit.Page(t, fmt.Sprintf(card+card+card, "Alder", "Birch", "Cedar")).URL)
			equal(t, body(agent.Call("browser_snapshot", args{"find": "Birch"})), "\"Birch\"\n\"Daily\"\n\"May\"\nbutton \"Delete\" [2]")
		},
		"buttons under the resting pointer stay out of a diff": func(t *testing.T, agent *testkit.Agent) {
			site := testkit.Page(t, `<style>li button{visibility:hidden}li:hover button{visibility:visible}</style>
<button onclick="report('all')">Delete</button><ul><li>Alder <input type=checkbox aria-label=One><button onclick="report('Alder')">Delete
</button><li>Birch <input type=checkbox aria-label=Two><button>Delete</button></ul>`)
			agent.Open(site.URL)
			equal(t, agent.Call("browser_click", args{"selector": "One"}),
				"clicked checkbox \"One\"\n~ checkbox \"One\" checked in \"Alder\" [2]")
			agent.Call("browser_click", args{"selector": "Delete"})
			testkit.Contains(t, agent.Call("browser_hover", args{"selector": "Alder"}), `+ button "Delete" in "Alder"`)
			site.Expect("all")
		},
		"states that only the look carries": func(t *testing.T, agent *testkit.Agent) {
			reply := agent.Open(testkit.Page(t, `<style>.mail{cursor:pointer}.new{font-weight:700}</style>
<nav><a href=#a class="tab active">Inbox</a> <a href=#b class=tab>Sent</a></nav>
<div class=mail>Lunch</div><div class="mail new">Plan</div><button aria-expanded=false>More</button>`).URL)
			testkit.Contains(t, reply, `link "Inbox" current`, `link "Sent" [`, `"Lunch" [`, `"Plan" bold`, `"More" collapsed`)
		},
	})
}

func TestWhatASnapshotReaches(t *testing.T) {
	together(t, map[string]func(*testing.T, *testkit.Agent){
		"the page behind a first dialog": func(t *testing.T, agent *testkit.Agent) {
			agent.Open(testkit.Page(t, `<button>Publish</button><dialog id=d><button onclick=d.close()>Close</button></dialog>
<script>d.showModal()</script>`).URL)
			testkit.Contains(t, run(agent, "click Close"), `button "Publish"`)
		},
		"an element that has lost its listener": func(t *testing.T, agent *testkit.Agent) {
			agent.Open(testkit.Page(t, `<div id=c onclick="1">Card</div><button onclick="c.onclick=null">Lock</button>`).URL)
			equal(t, body(run(agent, "click Lock")), "- clickable \"Card\"\n+ \"Card\"")
		},
		"preformatted lines": func(t *testing.T, agent *testkit.Agent) {
			reply := agent.Open(testkit.Page(t, "<pre><b>if</b> x:\n    <i>pass</i>\n}</pre>").URL)
			equal(t, body(reply), "\"if x:\"\n\"    pass\"\n\"}\"")
		},
		"all of a long value": func(t *testing.T, agent *testkit.Agent) {
			agent.Open(testkit.Page(t, `<textarea aria-label=Terms>`+strings.Repeat("Some terms.\n", 40)+`Code 4471</textarea>`).URL)
			testkit.Contains(t, run(agent, "snapshot --find 4471"), `"Code 4471"`)
			testkit.Contains(t, run(agent, "text"), "Some terms.\nCode 4471")
		},
		"a chart's marks, a diagram's ports, and a mute canvas": func(t *testing.T, agent *testkit.Agent) {
			reply := agent.Open(testkit.Page(t, `<svg width=400 height=90><rect width=20 height=60 aria-label="May: 41"/>
<g transform=translate(100,20)><rect width=120 height=30 fill=tan onmousedown=1 /><text x=20 y=20>inject</text>
<rect x=115 y=10 width=10 height=10 onmousedown=1 /></g></svg><canvas></canvas>`).URL)
			equal(t, body(reply),
				"\"May: 41\"\nclickable \"inject\" [1]\nclickable \"inject right port\" [2]\ncanvas (needs a screenshot) [3]")
		},
	})
}
