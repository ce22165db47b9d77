package browser_test

import (
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

// Each page has something that resembles a failure or a control, and is none.
func TestLookalikes(t *testing.T) {
	together(t, map[string]func(*testing.T, *testkit.Agent){
		"a field that is validated as it appears": func(t *testing.T, agent *testkit.Agent) {
			agent.Open(testkit.Page(t, `<button onclick="pane.hidden = false; link.focus(); link.checkValidity()">External</button>
				<p id=pane hidden><label>Address <input id=link type=url value="North pier"></label>`).URL)
			reply := agent.Run("click External")
			testkit.Contains(t, reply, `textbox "Address"`)
			testkit.Lacks(t, reply, "not submitted")
		},
		"a press that is no click": func(t *testing.T, agent *testkit.Agent) {
			agent.Open(testkit.Page(t, `<input aria-label=Host autofocus onblur="go.disabled = true; setTimeout(() => go.disabled = false, 900)">
				<button id=go onclick="append('ed')">Connect</button>`).URL)
			agent.Run("click Host")
			testkit.Contains(t, agent.Fails("NOT_ACTIONABLE", "browser_click", args{"selector": "Connect"}), "got no click")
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
		"pictures of a tick": func(t *testing.T, agent *testkit.Agent) {
			page := agent.Open(testkit.Page(t, `<style>span span { display: inline-block; width: 20px; height: 20px; background: blue }</style>
				<span style="cursor: pointer"><input id=w type=checkbox style="position: absolute; opacity: 0; z-index: 1"
				><span class="checkbox-face"></span></span><label for=w>Watch</label>
				<p style="cursor: pointer"><span><span class="ui-icon-check big"></span></span> Created`).URL)
			if strings.Count(page, "checkbox") != 1 {
				t.Errorf("there is one checkbox:\n%s", page)
			}
		},
	})
}
