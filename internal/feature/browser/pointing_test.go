package browser_test

import (
	"fmt"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

// A row is put before or after the one under the pointer, by its half.
const sortableList = `<style>li{height:40px;width:200px;cursor:grab;user-select:none}</style>
<ul id=list><li>Alder<li>Birch<li>Cedar<li>Elm</ul><script>let held;list.onmousedown=e=>held=e.target;
list.onmousemove=e=>{if(!held||e.target==held||e.target==list)return;const r=e.target.getBoundingClientRect();
e.clientY<r.top+r.height/2?e.target.before(held):e.target.after(held)};
onmouseup=()=>{if(held)report([...list.children].map(c=>c.textContent[0]).join(''));held=null}</script>`

// Each thumb's limit is the other's value, and neither takes keys.
const twoThumbs = `<div id=t style="position:relative;width:400px;height:16px;margin:30px;background:#ccc">
<b role=slider aria-label=From aria-valuemin=0 aria-valuemax=80 aria-valuenow=20></b>
<b role=slider aria-label=To aria-valuemin=20 aria-valuemax=100 aria-valuenow=80></b></div>
<style>b{position:absolute;width:16px;height:16px;margin-left:-8px;background:red}</style><script>let held;
const draw=()=>{for(const b of t.children)b.style.left=b.ariaValueNow+'%'};draw();t.onpointerdown=e=>held=e.target;
onpointermove=e=>{if(held){held.ariaValueNow=Math.round((e.x-t.offsetLeft)/4);draw()}};
onpointerup=()=>{report(held.ariaLabel+held.ariaValueNow);held=null}</script>`

func TestChoosing(t *testing.T) {
	together(t, map[string]func(*testing.T, *testkit.Agent){
		"a radio group": func(t *testing.T, agent *testkit.Agent) {
			site := testkit.Page(t, `<fieldset onchange="report(event.target.value)"><legend>Size</legend>
<label><input type=radio name=s value=s checked> Small</label><label><input type=radio name=s value=l> Large</label></fieldset>`)
			testkit.Contains(t, agent.Open(site.URL), `radiogroup "Size" [1]`)
			testkit.Contains(t, run(agent, "select Size Large"), `radio "Large" checked`)
			testkit.Contains(t, agent.Fails("NOT_FOUND", "browser_select", fill("Size", "Huge")), `"Small", "Large"`)
			site.Expect("l")
		},
		"two questions in one container": func(t *testing.T, agent *testkit.Agent) {
			pair := `<label><input type=radio name=%s checked> Yes</label><label><input type=radio name=%[1]s> No</label>`
			site := testkit.Page(t, `<form onchange="report(event.target.name)">`+fmt.Sprintf(pair, "a")+fmt.Sprintf(pair, "b"))
			agent.Open(site.URL)
			run(agent, "select 3 No")
			site.Expect("b")
		},
		"an open list keeps no other option": func(t *testing.T, agent *testkit.Agent) {
			site := testkit.Page(t, `<ul id=l role=listbox aria-label=Trees aria-multiselectable=true
onclick="event.target.ariaSelected=event.target.ariaSelected!='true'"><li role=option aria-selected=true>Alder<li role=option>Birch
<li role=option>Elm</ul><button onclick="report([...l.querySelectorAll('[aria-selected=true]')].map(o=>o.innerText))">Save</button>`)
			agent.Open(site.URL)
			run(agent, "select Trees Birch Elm && click Save")
			site.Expect("Birch,Elm")
		},
		"a name is not part of another control's": func(t *testing.T, agent *testkit.Agent) {
			site := testkit.Page(t, `<select aria-label="Font size" onclick="report('size')"><option>12</select>
<button id=b aria-label=Font aria-haspopup=listbox onclick="m.hidden=false">Sans</button>
<div id=m hidden role=option onclick="b.textContent='Serif';hidden=true;report('font')">Serif</div>`)
			agent.Open(site.URL)
			run(agent, "select Font Serif")
			site.Expect("font")
		},
		"a checkbox that a redraw takes away": func(t *testing.T, agent *testkit.Agent) {
			agent.Open(testkit.Page(t,
				`<p id=p><label><input type=checkbox onclick="event.preventDefault();p.innerHTML='2 urgent items'"> urgent</label>`).URL)
			testkit.Contains(t, run(agent, "check urgent"), "could not read it back", "2 urgent items")
		},
		"two thumbs that take only the pointer": func(t *testing.T, agent *testkit.Agent) {
			site := testkit.Page(t, twoThumbs)
			agent.Open(site.URL)
			run(agent, "fill From 35 To 61")
			site.Expect("From35", "To61")
			agent.Fails("INVALID_ARGUMENT", fillTool, fill("To", "300"))
		},
		"a slider that shows words": func(t *testing.T, agent *testkit.Agent) {
			agent.Open(testkit.Page(t, `<div role=slider tabindex=0 aria-label=Size aria-valuenow=2 aria-valuetext=L style="height:20px"
onkeydown="ariaValueNow=Math.max(0,Math.min(2,+ariaValueNow+(event.key=='ArrowRight'?1:-1)));
ariaValueText='SML'[ariaValueNow]"></div>`).URL)
			testkit.Contains(t, run(agent, "fill Size S && snapshot"), `value="S"`)
			agent.Fails("NOT_ACTIONABLE", fillTool, fill("Size", "XL"))
		},
	})
}

func TestPointing(t *testing.T) {
	together(t, map[string]func(*testing.T, *testkit.Agent){
		"a place in a list": func(t *testing.T, agent *testkit.Agent) {
			site := testkit.Page(t, sortableList)
			agent.Open(site.URL)
			run(agent, "drag Alder Elm --place before && drag Elm Birch --place after")
			testkit.Contains(t, run(agent, "drag Birch Elm --place before"), "was already before")
			site.Expect("BCAE", "BECA")
		},
		"a list that ignores the drag": func(t *testing.T, agent *testkit.Agent) {
			agent.Open(testkit.Page(t, `<ul><li>Alder<li>Birch<li>Elm</ul>`).URL)
			testkit.Contains(t, agent.Fails("NOT_ACTIONABLE", "browser_run", args{"script": "drag Alder Elm --place after"}),
				"is not right after")
		},
		"offsets and places": func(t *testing.T, agent *testkit.Agent) {
			site := testkit.Page(t, `<body style=margin:0><button style="width:100px;height:40px;display:block">Node</button>
<canvas aria-label=Board width=400 height=300 style=display:block></canvas><script>onmouseup=e=>report(e.x+','+e.y)</script>`)
			agent.Open(site.URL)
			testkit.Contains(t, run(agent, "snapshot --boxes"),
				`button "Node" at 0,0 100x40 [1]`, `(needs a screenshot) at 0,40 400x300 [2]`)
			run(agent, "drag 1 --by 120,15 && drag 1 2 --at 200,80 && click 2 --at 7,9")
			site.Expect("170,35", "200,120", "7,49")
			testkit.Contains(t, agent.Fails("INVALID_ARGUMENT", "browser_run", args{"script": "click 2 --at 500,9"}), "400x300")
			agent.Fails("INVALID_ARGUMENT", "browser_run", args{"script": "drag 1 --by far"})
		},
		"a drag that a dialog cuts short": func(t *testing.T, agent *testkit.Agent) {
			agent.Open(testkit.Page(t, `<p>Card<p style=margin-top:300px>Tray
<script>onmousemove=e=>{if(e.buttons&&e.y>120){onmousemove=null;alert('Mind the gap')}}</script>`).URL)
			testkit.Contains(t, agent.Fails("DIALOG_OPEN", "browser_run", args{"script": "drag Card Tray"}), "cut short")
		},
		"a node's label, and a straight wire": func(t *testing.T, agent *testkit.Agent) {
			site := testkit.Page(t, `<svg width=400 height=200><g><rect width=120 height=30 fill=tan onclick="report('node')"/>
<text x=10 y=20 pointer-events=none>inject</text></g>
<path role=button aria-label=Wire d="M20 100H300" stroke=red stroke-width=4 onclick="report('wire')"/></svg>`)
			agent.Open(site.URL)
			run(agent, "click text=inject && click Wire")
			site.Expect("node", "wire")
		},
		"the wheel, where nothing scrolls natively": func(t *testing.T, agent *testkit.Agent) {
			site := testkit.Page(t, `<body style="margin:0;overflow:hidden">
<div style="position:absolute;inset:0;z-index:-1;overflow:auto" onscroll="report('hidden pane')"><p style=height:3000px></div>
<canvas id=c width=1280 height=720></canvas>
<script>c.onwheel=e=>{report(e.deltaY);c.getContext('2d').fillRect(10,e.deltaY,30,20)}</script>`)
			agent.Open(site.URL)
			testkit.Contains(t, run(agent, "scroll down 200"), "turned the wheel down over canvas", "picture changed, at 10,200 30x20")
			run(agent, "mouse wheel 50 50 --by 0,-120")
			site.Expect("200", "-120")
		},
		"a scroll that the page undoes": func(t *testing.T, agent *testkit.Agent) {
			agent.Open(testkit.Page(t, `<p style=height:3000px>Long<script>onscroll=()=>scrollTo(0,0)</script>`).URL)
			testkit.Contains(t, run(agent, "scroll down"), "did not scroll")
		},
		"changes to the picture alone": func(t *testing.T, agent *testkit.Agent) {
			agent.Open(testkit.Page(t, `<button onclick="classList.toggle('has-focus')">Idle</button>
<button onclick="note.style.textDecoration='underline'">Underline</button><p id=note>Doors open.</p><svg id=plan></svg>
<button onclick="theme.textContent='html{background:#999}'">Dark</button><style id=theme></style>
<button onclick="plan.innerHTML='<path d=\'M0 0L90 50\' stroke=red />'">Connect</button>`).URL)
			testkit.Contains(t, run(agent, "click Idle"), "nothing visible changed")
			testkit.Contains(t, run(agent, "click Underline"), "only the picture changed", "Doors open.")
			testkit.Contains(t, run(agent, "click Dark"), "only the picture changed")
			testkit.Contains(t, run(agent, "click Connect"), "only the picture changed", "90x50")
		},
	})
}
