package browser_test

import (
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

func run(agent *testkit.Agent, script string) string {
	return agent.Call("browser_run", args{"script": script})
}

func fill(target, value string) args { return args{"selector": target, "value": value} }

const fillTool = "browser_form_input_fill"

// The focus moves in an animation frame, as a framework's does, and a whole code is sent at once.
const lateCodeBoxes = `<div id=row><input aria-label=Code maxlength=1><input maxlength=1><input maxlength=1><input maxlength=1>
</div><script>
const boxes=[...row.children];
row.oninput=e=>{requestAnimationFrame(()=>e.target.nextElementSibling?.focus());
if(boxes.every(b=>b.value)){report(boxes.map(b=>b.value).join(''));boxes.forEach(b=>b.value='')}}</script>`

func TestTyping(t *testing.T) {
	together(t, map[string]func(*testing.T, *testkit.Agent){
		"a code is sent once, though its boxes empty themselves": func(t *testing.T, agent *testkit.Agent) {
			site := testkit.Page(t, lateCodeBoxes)
			agent.Open(site.URL)
			testkit.Contains(t, agent.Call(fillTool, fill("Code", "4417")), "passed the text on")
			site.Expect("4417")
		},
		"a scanner's field that adds an item": func(t *testing.T, agent *testkit.Agent) {
			agent.Open(testkit.Page(t, `<input aria-label=Barcode
oninput="if(value.length==5){basket.innerHTML+='<li>Oat milk';value=''}"><ul id=basket></ul>`).URL)
			equal(t, agent.Call(fillTool, fill("Barcode", "40123")),
				"typed into textbox \"Barcode\", which passed the text on\n+ \"Oat milk\"")
		},
		"a field that refuses its text has not consumed it": func(t *testing.T, agent *testkit.Agent) {
			agent.Open(testkit.Page(t, `<input aria-label=Count
oninput="if(value.length==3){note.textContent=value+' is not a number';value=''}"><p id=note></p>`).URL)
			testkit.Contains(t, agent.Fails("NOT_ACTIONABLE", fillTool, fill("Count", "abc")), "did not keep")
		},
		"a clamped number has not been consumed": func(t *testing.T, agent *testkit.Agent) {
			agent.Open(testkit.Page(t,
				`<input aria-label=Count oninput="if(value>24)value=24;sum.textContent='$'+15*value"><p id=sum>`).URL)
			testkit.Contains(t, agent.Fails("NOT_ACTIONABLE", fillTool, fill("Count", "60")), `now holds "24"`)
		},
		"hidden text stays hidden, in every box": func(t *testing.T, agent *testkit.Agent) {
			agent.Open(testkit.Page(t,
				`<p oninput="event.target.nextElementSibling?.focus()"><input type=password aria-label=Code maxlength=1>
<input aria-label=Next maxlength=1></p><input aria-label=PIN maxlength=2 style="-webkit-text-security:disc">`).URL)
			testkit.Contains(t, agent.Call(fillTool, fill("Code", "58")), `"Next" filled`)
			testkit.Contains(t, agent.Fails("NOT_ACTIONABLE", fillTool, fill("PIN", "979")), "now holds 2 characters")
		},
		"lines and long text keep to their field": func(t *testing.T, agent *testkit.Agent) {
			site := testkit.Page(t, `<div id=e contenteditable aria-label=Body oninput="q.focus()"></div><input id=q aria-label=Search>
<textarea id=a aria-label=Note onkeydown="q.focus()"></textarea><button onclick="report([e.innerText,a.value,q.value])">Save</button>`)
			agent.Open(site.URL)
			run(agent, "fill Body 'a\nb' && fill Note 'c\nd' && click Save")
			site.Expect("a\nb,c\nd,")
		},
		"a focus that is stolen in mid-word is taken back": func(t *testing.T, agent *testkit.Agent) {
			site := testkit.Page(t, `<input id=a aria-label=Town oninput="value=='Li'&&b.focus()"><input id=b aria-label=Search>
<button onclick="report(a.value+'|'+b.value)">Save</button>`)
			agent.Open(site.URL)
			run(agent, "fill Town Lisbon && click Save")
			site.Expect("Lisbon|")
		},
		"a dialog that keeps the focus gets no text": func(t *testing.T, agent *testkit.Agent) {
			site := testkit.Page(t, `<input aria-label=Town oninput="value=='Li'&&d.showModal()">
<dialog id=d><input id=m aria-label=Mail><button onclick="report('['+m.value+']')">Join</button></dialog>`)
			agent.Open(site.URL)
			testkit.Contains(t, agent.Fails("NOT_ACTIONABLE", fillTool, fill("Town", "Lisbon")), "after 2 of 6 characters")
			agent.Call("browser_click", args{"selector": "Join"})
			site.Expect("[]")
		},
		"every script arrives by keys": func(t *testing.T, agent *testkit.Agent) {
			site := testkit.Page(t, `<input id=a aria-label=Name onkeydown="window.n=(window.n||0)+1">
<button onclick="report(n+a.value)">Save</button>`)
			agent.Open(site.URL)
			run(agent, "fill Name 'Zoë 李😀' && click Save")
			site.Expect("6Zoë 李😀")
		},
		"Enter comes up after its form has begun to leave": func(t *testing.T, agent *testkit.Agent) {
			agent.Open(testkit.Page(t, `<form action=/delay onkeyup="window.dirty=1" onsubmit="dirty=0"><input aria-label=Code></form>
<script>onbeforeunload=e=>{if(window.dirty)e.preventDefault()}</script>`).URL)
			testkit.Contains(t, run(agent, "fill Code 44 --submit"), "/delay?")
		},
		"type goes to the focus, and press repeats": func(t *testing.T, agent *testkit.Agent) {
			agent.Open(testkit.Page(t, `<button onclick=a.focus()>Edit</button><input id=a aria-label=Note>`).URL)
			agent.Fails("NOT_ACTIONABLE", "browser_run", args{"script": "type abc"})
			testkit.Contains(t, run(agent, "click Edit && type abcdef && press Backspace --count 2"),
				`typed 6 characters into textbox "Note"`, "2 times", `value="abcd"`)
		},
		"words are selected and formatted": func(t *testing.T, agent *testkit.Agent) {
			agent.Open(testkit.Page(t, `<div contenteditable aria-label=Body>Saturdays: open on <i>Satur</i>day too</div>
<input aria-label=Title value="Spring fair">`).URL)
			testkit.Contains(t, run(agent, "select-text Body Saturday"), `selected the text "Saturday"`, `selection="Saturday"`)
			testkit.Contains(t, run(agent, "press Control+b"), `bold="Satur|day"`)
			testkit.Contains(t, run(agent, "select-text Title fair && type show"), `value="Spring show"`)
			agent.Fails("NOT_FOUND", "browser_run", args{"script": "select-text Body Sunday"})
		},
		"HTML is pasted without its scripts": func(t *testing.T, agent *testkit.Agent) {
			site := testkit.Page(t, `<div id=e contenteditable aria-label=Body>old</div><input aria-label=Title>
<button onclick="report(e.querySelectorAll('b,li').length+' '+e.querySelectorAll('[onerror]').length)">Save</button>`)
			agent.Open(site.URL)
			const markup = `<p>Tea &amp; <b>cake</b><img src=x onerror="report(1)"></p><ul><li>One</li></ul>`
			testkit.Contains(t, agent.Call(fillTool, args{"selector": "Body", "value": markup, "html": true}), `bold="cake"`, `list="One"`)
			agent.Fails("INVALID_ARGUMENT", fillTool, args{"selector": "Title", "value": markup, "html": true})
			agent.Call("browser_click", args{"selector": "Save"})
			site.Expect("2 0")
		},
		"a double click lands on the word": func(t *testing.T, agent *testkit.Agent) {
			agent.Open(testkit.Page(t, `<p>Saturday is when we open for all the family</p>`).URL)
			testkit.Contains(t, run(agent, "dblclick text=family"), `the selection is now "family"`)
		},
	})
}

func TestAFieldThatCorrectsItself(t *testing.T) {
	form := func(handler string) string {
		return `<form onsubmit="event.preventDefault();report(n.value)"><input id=n aria-label=Quantity ` + handler + `>
<input aria-label=Note><p id=hint></p><button>Order</button></form>`
	}
	holdsBack := func(handler, press string) func(*testing.T, *testkit.Agent) {
		return func(t *testing.T, agent *testkit.Agent) {
			site := testkit.Page(t, form(handler))
			agent.Open(site.URL)
			agent.Call(fillTool, fill("Quantity", "60"))
			testkit.Contains(t, agent.Fails("NOT_ACTIONABLE", "browser_run", args{"script": press}), `changed that to "24"`)
			run(agent, "click Order")
			site.Expect("24")
		}
	}
	goesOn := func(handler, press, sent string) func(*testing.T, *testkit.Agent) {
		return func(t *testing.T, agent *testkit.Agent) {
			site := testkit.Page(t, form(handler))
			agent.Open(site.URL)
			run(agent, "fill Quantity 60 && "+press)
			site.Expect(sent)
		}
	}
	together(t, map[string]func(*testing.T, *testkit.Agent){
		"on blur":               holdsBack(`onblur="value=Math.min(value,24)"`, "click Order"),
		"in a timer":            holdsBack(`onblur="setTimeout(()=>value=24,50)"`, "click Order"),
		"by the server":         holdsBack(`onchange="fetch('/delay?ms=200').then(()=>value=24)"`, "click Order"),
		"under Enter":           holdsBack(`onchange="value=24"`, "press Enter"),
		"before another field":  holdsBack(`onblur="value=24"`, "fill Note x && click Order"),
		"after a click in it":   holdsBack(`onblur="value=24"`, "click Quantity && click Order"),
		"before Space":          holdsBack(`onblur="value=24"`, "press Order Space"),
		"before a raw click":    holdsBack(`onblur="value=24"`, "mouse click 30 55"),
		"a tag on Tab":          goesOn(`onblur="hint.textContent=value;value=''"`, "press Tab && click Order", ""),
		"a format on blur":      goesOn(`onblur="value=(+value).toFixed(2)"`, "click Order", "60.00"),
		"a format under Enter":  goesOn(`onchange="value=(+value).toFixed(2)"`, "press Enter", "60.00"),
		"a key that edits it":   goesOn(``, "press Backspace && click Order", "6"),
		"a hint moves the goal": goesOn(`onblur="hint.innerHTML='Thanks<br><br><br>'"`, "click Order", "60"),
	})
}
