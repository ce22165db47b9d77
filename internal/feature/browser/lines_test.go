package browser_test

import (
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

const (
	squareIcon = `<svg width=16 height=16><rect width=9 height=9 /></svg>`
	takesDrops = `ondragover="event.preventDefault()" ondrop="0"`
)

// Each page is a construction of a real application, cut down.
func TestLines(t *testing.T) {
	tests := map[string]func(*testing.T, *testkit.Agent){}
	for name, c := range map[string]struct{ html, want string }{
		"a button paints what its slot holds": {
			`<x-button><template shadowrootmode=open><button aria-label=Cut style="all:unset"><slot></slot></button></template>` +
				squareIcon + `</x-button>`,
			`button "Cut" [1]`,
		},
		"a role that moves with the focus is each item's": {
			`<ul><li><span class=file role=button tabindex=0>a.txt</span><li><span class=file tabindex=-1>b.txt</span></ul>`,
			"button \"a.txt\" [1]\nbutton \"b.txt\" [2]",
		},
		"a label overrules those inside": {
			`<div role=treeitem aria-label=fees.py><div aria-label=~/project/fees.py>fees.py</div>
<i aria-label=fees.py>` + squareIcon + `</i><div role=toolbar aria-label=Actions><button aria-label=Close></button></div></div>`,
			"treeitem \"fees.py\" [1]\nbutton \"Close\" [2]",
		},
		"an editor takes no label from a field of another tab": {
			`<div><p hidden><label for=n>Outputs</label><input id=n></p><div contenteditable>Dear Ann</div></div>`,
			`textbox value="Dear Ann" [1]`,
		},
		"a pane around a control, an empty toolbar and a dead splitter have no line": {
			`<div ` + takesDrops + `><button>Outline</button></div>
<div role=toolbar aria-label=Top onclick=0 style="height:20px;background:red"></div>
<div onclick=0 style="height:9px;background:red;pointer-events:none"></div>`,
			`button "Outline" [1]`,
		},
		"a drop zone leaves a row its words": {
			`<div ` + takesDrops + `><ul><li><a href=/a>a.txt</a> now</ul></div>`,
			"dropzone [1]\nlink \"a.txt\" [2]\n\"now\"",
		},
		"a row says the words that its links show": {
			`<table><tr><td><a href=/1 aria-label="Fees (Edit)">Fees</a><td>ann<td>today</table>`,
			"\"Fees | ann | today\"\nlink \"Fees (Edit)\" [1]",
		},
		"a slider's value and a group are said once": {
			`<input type=range aria-label=Discount value=5> <span>5</span>
<fieldset><legend>Size</legend><div role=radiogroup aria-label=Size><label><input type=radio> S</label>
<label><input type=radio> M</label></div></fieldset>`,
			"slider \"Discount\" range=0..100 value=\"5\" [1]\nradiogroup \"Size\" [2]\nradio \"S\" [3]\nradio \"M\" [4]",
		},
		"a field takes the label before a wrapper that has no line": {
			`Volume <span style=cursor:pointer><span role=slider aria-valuenow=3 style="padding:0 9px;background:red"></span></span>`,
			`slider "Volume" value="3" [1]`,
		},
		"a margin parts words": {`Size<span style="margin-left:4px">Default</span> sail<b>ing</b>`, `"Size Default sailing"`},
		"code and hidden text make no row bold": {
			`<ul><li onclick=0>Run <code><b>def</b></code> it<li onclick=0>Log <b hidden>in</b> out<li onclick=0>See <i>it</i> too</ul>`,
			"clickable \"Run def it\" [1]\nclickable \"Log out\" [2]\nclickable \"See it too\" [3]",
		},
		"a tab's close icon is not the current one": {
			`<ul role=tablist><li role=tab class=tab-current>A <span title=Close>` + squareIcon + `</span><li role=tab>B</ul>`,
			"tab \"A\" current [1]\nclickable \"Close\" [2]\ntab \"B\" [3]",
		},
	} {
		tests[name] = func(t *testing.T, agent *testkit.Agent) {
			equal(t, body(agent.Open(testkit.Page(t, c.html).URL)), c.want)
		}
	}
	tests["neither a pane nor another choice is a control's row"] = func(t *testing.T, agent *testkit.Agent) {
		agent.Open(testkit.Page(t, `<div class=pane style="height:90vh"><a href=/all>All</a>
<p><button role=radio aria-checked=false onclick="ariaChecked=true">Web</button></div><div class=pane hidden></div>
<ul><li><span role=radio>Shop</span> <span role=radio onclick="ariaChecked=true">Phone</span></ul>`).URL)
		testkit.Contains(t, agent.Run("click Web && click Phone"), `~ radio "Web" checked [2]`, `~ radio "Phone" checked [4]`)
	}
	tests["a row stays one line under the pointer"] = func(t *testing.T, agent *testkit.Agent) {
		agent.Open(testkit.Page(t, `<style>.more{visibility:hidden} tr:hover .more{visibility:visible}</style><table><tr>
<td><a href=/1>Fees</a><div class=more><a href=/edit>Edit</a> <a href=/trash>Trash</a></div><td>ann<td>today</table>`).URL)
		testkit.Contains(t, agent.Run("hover Fees && snapshot"), `"Fees | ann | today"`, `link "Trash"`)
	}
	together(t, tests)
}

// canvasTerminal keeps its buffer as xterm.js does, where only a listener leads to it. LISTEN adds that listener.
const canvasTerminal = `<div ` + takesDrops + `>
<div class=xterm><div><canvas width=300 height=120></canvas></div><textarea aria-label=Shell></textarea></div></div>
<script>(() => {
	const element = document.querySelector('.xterm'), rows = ['old', 'one long ', 'line', '$ '];
	const get = y => ({isWrapped: y == 2, translateToString: trims => trims ? rows[y].trimEnd() : rows[y]});
	const part = {element, service: {rows: 9, buffer: {ydisp: 1, lines: {get, get length() { return rows.length }}}}};
	document.body.onkeydown = () => rows.push('tides.csv');
	LISTEN
})()</script>`

func TestTerminalOnACanvas(t *testing.T) {
	tests := map[string]func(*testing.T, *testkit.Agent){}
	for name, listen := range map[string]string{
		"a closure":        "element.addEventListener('copy', () => part)",
		"a bound function": "element.firstChild.addEventListener('mousemove', Object.freeze.bind(part))",
	} {
		tests[name] = func(t *testing.T, agent *testkit.Agent) {
			shown := agent.Open(testkit.Page(t, strings.Replace(canvasTerminal, "LISTEN", listen, 1)).URL)
			testkit.Contains(t, shown, "\n\"one long line\"\n\"$\"\n")
			testkit.Lacks(t, shown, "old", "screenshot", "dropzone")
			testkit.Contains(t, agent.Run("press Enter"), `+ "tides.csv"`)
			equal(t, agent.Run("text"), "one long line\n$\ntides.csv")
		}
	}
	together(t, tests)
}
