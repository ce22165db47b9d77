package browser_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

// Each page is a real application's markup, reduced to the part that is easily misread.
func TestMisleadingMarkup(t *testing.T) {
	together(t, map[string]func(*testing.T, *testkit.Agent){
		"a field that is validated as it appears": func(t *testing.T, agent *testkit.Agent) {
			agent.Open(testkit.Page(t, `<button onclick="pane.hidden = false; link.focus(); link.checkValidity()">External</button>
				<p id=pane hidden><label>Address <input id=link type=url value="North pier"></label>`).URL)
			reply := agent.Run("click External")
			testkit.Contains(t, reply, `textbox "Address"`)
			testkit.Lacks(t, reply, "not submitted")
		},
		"a press that is no click": func(t *testing.T, agent *testkit.Agent) {
			agent.Open(testkit.Page(t, `<input aria-label=Host
				onblur="go.disabled = true; setTimeout(() => go.disabled = false, 900)">
				<button id=go onclick="append('ed')">Connect</button>`).URL)
			agent.Run("click Host")
			testkit.Contains(t, agent.Fails("NOT_ACTIONABLE", "browser_click", args{"selector": "Connect"}), "got no click")
		},
		"a dropdown that each choice relabels": func(t *testing.T, agent *testkit.Agent) {
			agent.Open(testkit.Page(t, `<button id=face aria-label=Tags aria-haspopup=listbox aria-expanded=false>Select...</button>
				<div id=list role=listbox hidden><div role=option>red</div><div role=option>green</div>
				<div role=option>blue</div></div><script>
				const chosen = [], show = open => { list.hidden = !open; face.ariaExpanded = open };
				face.onclick = () => show(list.hidden);
				list.onclick = event => { chosen.push(event.target.textContent); face.textContent = chosen.join(', ') };
				onkeydown = event => event.key == 'Escape' && show(false)</script>`).URL)
			testkit.Contains(t, agent.Run("select Tags red blue"), `text="red, blue"`)
		},
		"fields that only their columns name": func(t *testing.T, agent *testkit.Agent) {
			page := agent.Open(testkit.Page(t, `<table><tr><th>Length<th>Null
				<tr><td><input name="f_len[0]"><td><select name="f_null[0]"></table>`).URL)
			testkit.Contains(t, page, `textbox "Length"`, `combobox "Null"`)
		},
		"a pager's arrow": func(t *testing.T, agent *testkit.Agent) {
			const rows = `<table><tr><th>Boat<th>Crew<tr><td>%s<td>3<tr><td>%[1]s II<td>4</table>`
			agent.Open(testkit.Pages(t, map[string]string{
				"index.html": fmt.Sprintf(rows, "Otter") + `<a href=last.html>&gt;</a>`, "last.html": fmt.Sprintf(rows, "Heron"),
			}).URL)
			reply := agent.Run("table --next '>'")
			testkit.Contains(t, reply, "4 rows from 2 pages")
			testkit.Lacks(t, reply, "may be more")
		},
		"links to one address that act on two rows": func(t *testing.T, agent *testkit.Agent) {
			agent.Open(testkit.Page(t, `<table><tr><td>Otter<td><a href=/index.php data-id=1>Delete</a>
				<tr><td>Tern<td><a href=/index.php data-id=2>Delete</a></table>`).URL)
			agent.Fails("AMBIGUOUS", "browser_click", args{"selector": "Delete"})
		},
		"a form that sends itself": func(t *testing.T, agent *testkit.Agent) {
			agent.Open(testkit.Page(t, `<form onchange="submit()"><input name=q aria-label=Search><button>Go</button></form>`).URL)
			testkit.Contains(t, agent.Run("fill Search kettle --submit"), "nothing was pressed", "/?q=kettle")
		},
		"the parts of a field": func(t *testing.T, agent *testkit.Agent) {
			page := agent.Open(testkit.Page(t, `<div style="cursor: pointer; position: relative"><input aria-label=Notes>
				<fieldset onclick=";" style="pointer-events: none; position: absolute; inset: 0"><legend></legend></fieldset></div>
				<span aria-label="Query tool"><button disabled style="padding: 12px"></button></span>`).URL)
			testkit.Contains(t, page, `button "Query tool" disabled`)
			testkit.Lacks(t, page, "clickable")
		},
		"rows that have no box": func(t *testing.T, agent *testkit.Agent) {
			agent.Open(testkit.Page(t, `<div id=grid role=grid aria-rowcount=500
				style="display: grid; grid-template: repeat(500, 25px) / 80px 80px; height: 150px; overflow: auto"></div><script>
				const cell = (n, text) => '<div role=gridcell style="grid-row: ' + n + '">' + text + '</div>';
				(grid.onscroll = () => grid.innerHTML = Array.from({length: 8}, (_, i) => (grid.scrollTop / 25 | 0) + i + 1)
					.filter(n => n <= 500).map(n => '<div role=row style="display: contents" aria-rowindex=' + n + '>' +
						cell(n, n) + cell(n, 'Boat ' + n) + '</div>').join(''))()</script>`).URL)
			rows := agent.Run("table")
			testkit.Contains(t, rows, "Boat 500")
			testkit.Lacks(t, rows, "may be more")
		},
		"a search that polls its field": func(t *testing.T, agent *testkit.Agent) {
			agent.Open(testkit.Page(t, `<input id=q aria-label=Search><p id=list>Ann Bob</p><script>let poll;
				q.onkeyup = () => { clearInterval(poll);
					poll = setInterval(() => list.textContent = 'Only ' + q.value, 300) }</script>`).URL)
			testkit.Contains(t, agent.Run("fill Search Ann"), "Only Ann")
		},
		"a list that resets itself": func(t *testing.T, agent *testkit.Agent) {
			agent.Open(testkit.Page(t, `<select aria-label=Add
				onchange="this.after(value == 'Owner' ? value : value + ' is sold out'); value = ''">
				<option><option>Owner<option>Tracker</select>`).URL)
			testkit.Contains(t, agent.Run("select Add Owner"), "passed the choice on", `+ "Owner"`)
			agent.Fails("NOT_ACTIONABLE", "browser_select", args{"selector": "Add", "value": "Tracker"})
		},
		"a submenu under the pointer": func(t *testing.T, agent *testkit.Agent) {
			agent.Open(testkit.Page(t, `<style>li { width: 90px } li ul { display: none; position: absolute; left: 140px; top: 0 }
				li:hover ul { display: block }</style><ul><li><a href=# onclick="return false">Priority</a>
				<ul><li><a href=#low>Low</a><li><a href=#high>High</a></ul><li><a href=#copy>Copy</a></ul>`).URL)
			testkit.Contains(t, agent.Run("click Priority"), `+ link "High"`)
		},
		"an icon whose words are clipped": func(t *testing.T, agent *testkit.Agent) {
			agent.Open(testkit.Page(t, `<span onclick="this.after('Opened')"><span title=Actions
				style="display: inline-block; width: 0; padding-left: 16px; overflow: hidden; background: gray">Actions</span></span>`).URL)
			testkit.Contains(t, agent.Run("click Actions"), "Opened")
		},
		"a pager that ends in plain text": func(t *testing.T, agent *testkit.Agent) {
			const rows = `<table><tr><th>Boat<th>Crew<tr><td>%s<td>3<tr><td>%[1]s II<td>4</table>`
			agent.Open(testkit.Pages(t, map[string]string{
				"index.html": fmt.Sprintf(rows, "Otter") + `<a href=last.html>Next</a>`,
				"last.html":  fmt.Sprintf(rows, "Heron") + `<p>Next`,
			}).URL)
			reply := agent.Run("table --next Next")
			testkit.Contains(t, reply, "4 rows from 2 pages")
			testkit.Lacks(t, reply, "may be more")
		},
		"a class that is no state": func(t *testing.T, agent *testkit.Agent) {
			testkit.Lacks(t, agent.Open(testkit.Page(t, `<p>By <a class="user active" href=a>Ann</a> <a href=b>today</a>`).URL), "current")
		},
		"a prompt that lists examples": func(t *testing.T, agent *testkit.Agent) {
			agent.Open(testkit.Page(t, `<div style="border: 1px solid"><span id=chips>Say, red, blue</span>
				<input aria-label=Tags role=combobox aria-controls=menu oninput="menu.hidden = false"></div>
				<div id=menu role=listbox hidden onclick="chips.textContent = 'red'; hidden = true">
				<div role=option>red</div></div>`).URL)
			testkit.Contains(t, agent.Run("select Tags red"), `~ "red"`)
		},
		"a dialog that is one by its role": func(t *testing.T, agent *testkit.Agent) {
			agent.Open(testkit.Page(t, `<button>Delete</button><table><tr><td>Hazel<td>1<tr id=row><td>Fir<td>2</table>
				<div id=ask role=alertdialog hidden style="position: fixed; inset: 0; background: #0005">
				<button style="margin: 200px" onclick="row.remove(); ask.remove()">Delete</button></div>
				<script>document.querySelector('button').onclick = () => ask.hidden = false</script>`).URL)
			agent.Run("click Delete")
			testkit.Contains(t, agent.Run("click 'dialog >> Delete'"), `- "Fir | 2"`)
		},
		"a list above a field": func(t *testing.T, agent *testkit.Agent) {
			page := agent.Open(testkit.Page(t, `<ul style="padding: 0"><li>Enamel kettle</ul><input type=password>`).URL)
			testkit.Lacks(t, page, `textbox "Enamel kettle"`)
		},
		"a timer that each of many clicks leads to": func(t *testing.T, agent *testkit.Agent) {
			agent.Open(testkit.Page(t, `<button
				onclick="fetch('/delay').then(() => setTimeout(() => n.textContent++, 150))">Add</button><p id=n>100`).URL)
			for n := range 6 {
				testkit.Contains(t, agent.Run("click Add"), fmt.Sprint(101+n))
			}
		},
		"a click that asks what a poll does": func(t *testing.T, agent *testkit.Agent) {
			site := testkit.Page(t, `<button onclick="ask().then(() => this.after('Opened'))">Add</button>
				<script>const ask = () => fetch('/delay?ms=60').then(r => r.text())</script>`)
			agent.Open(site.URL)
			agent.Call("browser_evaluate", args{"script": `void setTimeout(async () => {
				await Promise.all([ask(), ask()]); setTimeout(() => report('polled'), 200) }, 1100)`})
			site.Expect("polled")
			testkit.Contains(t, agent.Run("click Add"), "Opened")
		},
		"a dialog that only its class names": func(t *testing.T, agent *testkit.Agent) {
			page := agent.Open(testkit.Page(t, `<button>Pause</button><div class="modal in" style="position: fixed; inset: 0">
				<h4>New folder</h4><button onclick="parentNode.remove()">Save</button></div>`).URL)
			testkit.Contains(t, page, `dialog "New folder" (the page behind it is blocked)`)
			testkit.Contains(t, agent.Run("click 'dialog >> Save'"), "Pause")
		},
		"a tag that is drawn in a later task": func(t *testing.T, agent *testkit.Agent) {
			site := testkit.Page(t, `<div><input id=tags aria-label=Tags></div><button onclick="report('created')">Create</button><script>
				tags.onblur = () => { const {port1, port2} = new MessageChannel, end = Date.now() + 60, text = tags.value; tags.value = '';
					port1.onmessage = () => Date.now() < end ? port2.postMessage(0) : tags.after(text); port2.postMessage(0) }</script>`)
			agent.Open(site.URL)
			agent.Run("fill Tags infra && click Create")
			site.Expect("created")
		},
		"a sidebar that is not marked as one": func(t *testing.T, agent *testkit.Agent) {
			agent.Open(testkit.Page(t, `<ul>`+strings.Repeat(`<li><a href=#a>Deployments</a>`, 12)+`</ul><main>`+
				strings.Repeat(`<div class=run><b>report</b> <i>Failed</i></div>`, 3)+`</main>`).URL)
			testkit.Contains(t, agent.Run("table"), "Failed", "3 rows")
		},
		"a select that draws its own list": func(t *testing.T, agent *testkit.Agent) {
			agent.Open(testkit.Page(t, `<select id=kind aria-label=Kind><option>Home<option>Work</select><script>
				kind.onmousedown = kind.onkeydown = event => { event.preventDefault(); kind.after('Own list') }</script>`).URL)
			testkit.Lacks(t, agent.Run("select Kind Work"), "Own list")
		},
		"a tag's icon": func(t *testing.T, agent *testkit.Agent) {
			page := agent.Open(testkit.Page(t, `<style>.remove { cursor: pointer } .remove::before { content: "×" }</style>
				<div style="border: 1px solid">ann <a class="icon remove"></a> <input aria-label=To role=combobox></div>`).URL)
			testkit.Contains(t, page, `hint="remove"`)
		},
		"a toast over a dialog's backdrop": func(t *testing.T, agent *testkit.Agent) {
			page := agent.Open(testkit.Page(t, `<button>Delete</button><div style="position: fixed; inset: 0; background: #0008"></div>
				<div role=dialog style="position: fixed; top: 40%; left: 40%; background: white"><button>Delete</button></div>
				<div role=alert style="position: fixed; right: 0; bottom: 0; padding: 40px">Saved</div>`).URL)
			testkit.Contains(t, page, "the page behind it is blocked")
		},
		"a toolbar of the main part": func(t *testing.T, agent *testkit.Agent) {
			const bar = `<main><div role=toolbar><button>Create</button><button>Print</button><button>Delete</button>
				<button>Import</button></div><a href=folders.html>Folders</a></main>`
			agent.Open(testkit.Pages(t, map[string]string{"index.html": bar, "folders.html": "<h1>Folders</h1>" + bar}).URL)
			testkit.Contains(t, agent.Run("click Folders"), `button "Create"`)
		},
		"pictures of a tick": func(t *testing.T, agent *testkit.Agent) {
			page := agent.Open(testkit.Page(t, `<style>
				span span { display: inline-block; width: 20px; height: 20px; background: blue }</style>
				<span style="cursor: pointer"><input id=w type=checkbox style="position: absolute; opacity: 0; z-index: 1"
				><span class="checkbox-face"></span></span><label for=w>Watch</label>
				<p style="cursor: pointer"><span><span class="ui-icon-check big"></span></span> Created`).URL)
			if strings.Count(page, "checkbox") != 1 {
				t.Errorf("there is one checkbox:\n%s", page)
			}
		},
	})
}
