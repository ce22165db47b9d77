package browser_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

// The changes come from another session, so that the page changes between two snapshots with no other call in between.
const changingPage = `<style>#themed:state(off), #skipped x-state:state(off) { display: none } .row { height: 20px }</style><script>
new BroadcastChannel('change').onmessage = async ({data, target}) => { await eval('(async () => {' + data + '})()');
target.postMessage('done') }
customElements.define('x-state', class extends HTMLElement { states = this.attachInternals().states })
</script><p id=words>Before</p><button id=button>Go</button><input id=field aria-label=Field><input id=tick type=checkbox aria-label=Tick>
<select id=choice aria-label=Choice><option>One<option>Two</select><input id=file type=file aria-label=File><p id=ruled>Ruled</p><p
id=fading>Fading</p>
<x-state id=themed>Themed</x-state><div id=host></div><div id=bare>Light</div><p id=plain>Plain</p><div id=tip popover>Tip</div>
<div id=pane style="height:20px;overflow:hidden"><div class=row>First pane row</div><div class=row>Second pane row</div></div>
<div id=source hidden></div><button aria-labelledby=source></button><script>
const closed = host.attachShadow({mode: 'closed'}); closed.innerHTML = '<button>Inside</button>'
source.attachShadow({mode: 'open'}).textContent = 'Old name'
const fade = fading.animate({opacity: [1, 0]}, {duration: 1e6, fill: 'forwards'}); fade.pause()
</script>`

func TestSnapshotShowsEveryKindOfChange(t *testing.T) {
	t.Parallel()
	var rows strings.Builder
	for row := range 600 {
		fmt.Fprintf(&rows, "<p>This is row %d of the filling", row)
	}
	site := testkit.Pages(t, map[string]string{
		"index.html": changingPage + rows.String(),
		"skipped.html": changingPage + rows.String() +
			`<div style="height:3000px"></div><div id=skipped style="content-visibility:auto"><x-state id=far>Far away</x-state></div>`,
		"remote.html": "Remote",
	})
	user := testkit.NewUser(t)
	watcher, remote := user.Agent(), user.Agent()
	remote.Open(site.URL + "/remote.html")
	check := func(change string, look args, want string, appears bool) {
		t.Helper()
		watcher.Call("browser_snapshot", look)
		before := watcher.Call("browser_snapshot", look)
		remote.Call("browser_evaluate",
			args{"script": fmt.Sprintf(`new Promise(done => { const c = new BroadcastChannel('change');
c.onmessage = () => done(c.close()); c.postMessage(%q) })`, change)})
		if after := watcher.Call("browser_snapshot", look); strings.Contains(before, want) == appears ||
			strings.Contains(after, want) != appears {
			t.Errorf("%s: %q should have come (%t), or else gone, between\n%.900s\nand\n%.900s", change, want, appears, before, after)
		}
	}
	watcher.Open(site.URL)
	for _, c := range []struct {
		change, want string
		appears      bool
	}{
		{`words.firstChild.data = 'After'`, "After", true},
		{`document.title = 'Renamed'`, "Renamed", true},
		{`button.ariaPressed = 'true'`, `"Go" pressed`, true},
		{`field.value = 'typed'`, "typed", true},
		{`tick.checked = true`, `"Tick" checked`, true},
		{`tick.indeterminate = true`, `"Tick" mixed`, true},
		{`choice.value = 'Two'`, `value="Two"`, true},
		{`const d = new DataTransfer(); d.items.add(new File([], 'given.txt')); file.files = d.files`, "given.txt", true},
		{`document.styleSheets[0].insertRule('#ruled { opacity: 0 }')`, "Ruled", false},
		{`themed.states.add('off')`, "Themed", false},
		{`fade.currentTime = 999000`, "Fading", false},
		{`closed.firstChild.ariaLabel = 'Relabelled'`, "Relabelled", true},
		{`source.shadowRoot.firstChild.data = 'New name'`, "New name", true},
		{`bare.attachShadow({mode: 'open'})`, "Light", false},
		{`plain.onclick = () => {}`, `clickable "Plain"`, true},
		{`tip.showPopover()`, `"Tip"`, true},
		{`pane.scrollTop = 20`, "Second pane row", true},
		{`scrollTo(0, 1e6)`, "row 599 ", true},
	} {
		check(c.change, nil, c.want, c.appears)
	}
	watcher.Open(site.URL + "/skipped.html")
	check(`far.states.add('off')`, args{"max_tokens": 0}, "Far away", false)
}
