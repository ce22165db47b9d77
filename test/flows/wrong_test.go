package flows_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

const helpers = `<script>const w = what => fetch('/added?item=' + what)</script>`

func (s *shop) show(html string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.page = `<!doctype html><meta charset="utf-8">` + helpers + html
}

// rows makes a table with a Delete button for each row of cells.
func rows(heads string, rows ...string) string {
	html := "<table><tr><th>" + strings.ReplaceAll(heads, " ", "<th>") + "<th>"
	for _, row := range rows {
		html += fmt.Sprintf(`<tr><td>%s<td><button onclick="w('%s')">Delete</button>`, strings.ReplaceAll(row, " ", "<td>"),
			strings.ReplaceAll(row, " ", "-"))
	}
	return html + "</table>"
}

func editable(table string) string { return "<style>td { cursor: pointer }</style>" + table }

func links(names ...string) string {
	html := `<table onclick="w(event.target.dataset.row); return false">`
	for _, name := range names {
		html += fmt.Sprintf(`<tr><td><a href="/index.php" data-row="%s">Delete</a><td>%[1]s`, name)
	}
	return html + "</table>"
}

func card(title string) string {
	return fmt.Sprintf(`<div><h3>%s</h3><p>project</p><button onclick="w('%[1]s')">Delete</button></div>`, title)
}

// editor is a table's row that holds a long form, with some names before its last field.
func editor(names string) string {
	return "<table><tr><td>" + strings.Repeat(`<p><button>More</button></p>`, 12) +
		"<div>" + strings.ReplaceAll(names, " ", "</div><div>") +
		`</div><select aria-label="Status" onchange="w(value)"><option>Live<option>Draft</select></table>`
}

// Each job is saved on one page and run on another, where a careless replay would do something else and call it done.
func TestReplayDoesNotGuess(t *testing.T) {
	user := newUser(t)
	const (
		second = "click 'tr:nth-child(3) button'"
		saves  = `<button onclick="w('apply'); out.textContent = '%s'">Apply</button><p id="out"></p>`
		posts  = `<button onclick="fetch('/answer?code=%d', {method: 'POST'})">Apply</button>`
		submit = `<form method="post" action="/answer?code=%d"><button>Apply</button></form>`
		asks   = `<button onclick="confirm('%s') && w('yes')">Go</button>`
		users  = `<form onsubmit="w(who.value); return false"><label>User <input id="who"></label>
			<label>Password <input type="password"></label><button>Add</button></form>`
		next   = `<a href="/shop?next">Next</a>`
		drafts = `<input aria-label="Title" on%s="fetch('/answer?code=%d', {method: 'POST'})"><button onclick="w('apply')">Apply</button>`
		routed = `<script>const post = route => fetch('/index.php?route=' + route, {method: 'POST'})</script>
			<input aria-label="Title" oninput="post('draft')"><button onclick="post('%s')">Apply</button>`
		joins = `<label>Email <input id="to"></label><p id="out"></p>
			<button onclick="w(to.value); out.textContent = to.value.includes('@') ? 'Welcome' : 'That address is invalid'">Join</button>`
	)
	for _, c := range []struct{ name, before, job, after, flags, stops, does string }{
		{name: "lone card", before: card("Scratch"), job: "click Delete", after: card("Production"), stops: "SELECTOR_NOT_FOUND"},
		{
			name: "card among others", before: card("Scratch"), job: "click Delete", after: card("Production") + card("Scratch"),
			does: "Scratch",
		},
		{
			name: "two cells tell the row", before: rows("A B", "Ann Lee", "Ann Ray", "Bob Lee", "Bob Ray"), job: second,
			after: rows("A B", "Ann Lee", "Bob Lee", "Ann Ray", "Bob Ray"), does: "Ann-Ray",
		},
		{
			name: "cells that can be clicked", before: editable(rows("Boat Crew", "Otter 3", "Tern 2")), job: second,
			after: editable(rows("Boat Crew", "Tern 2", "Heron 5")), does: "Tern-2",
		},
		{
			name: "links that differ only in their data", before: links("Otter", "Tern"), job: "click 'tr:nth-child(2) a'",
			after: links("Otter", "Heron", "Tern"), does: "Tern",
		},
		{
			name: "one script for all", before: fmt.Sprintf(routed, "save"), job: "fill Title Regatta && click Apply",
			after: fmt.Sprintf(routed, "draft"), stops: "sent no POST /index.php?route=save",
		},
		{
			name: "a state is no name", before: rows("State User", "Active Ann", "Expired Bob"), job: second,
			after: rows("State User", "Active Ann", "Expired Cy"), stops: "SELECTOR_NOT_FOUND",
		},
		{
			name: "another column", before: rows("User Boss", "Bo Cy", "Ann Cy"), job: second, after: rows("User Boss", "Bo Ann"),
			stops: "SELECTOR_NOT_FOUND",
		},
		{
			name: "another value", before: `<button name="do" value="draft">Save draft</button>`, job: "click button",
			after: `<button name="do" value="send" onclick="w('sent')">Send now</button>`, stops: "SELECTOR_NOT_FOUND",
		},
		{
			name: "exact", before: `<button id="go">Send to me</button>`, job: "click button",
			after: `<button id="go" onclick="w('sent')">Send to customer</button>`, flags: "--exact", stops: "SELECTOR_NOT_FOUND",
		},
		{
			name: "out of its frame", before: `<iframe srcdoc="<button>Pay</button>"></iframe>`, job: "click Pay",
			after: `<button onclick="w('paid')">Pay</button>`, stops: "SELECTOR_NOT_FOUND",
		},
		{
			name: "behind a dialog", before: `<p>Mine</p><button>Keep it</button>`, job: "click button",
			after: `<p>Mine</p><button>Keep it</button>
				<dialog id="d">Offers? <button onclick="w('offers')">Keep it</button></dialog><script>d.showModal()</script>`,
			stops: "AMBIGUOUS",
		},
		{
			name: "ticked already", before: `<label><input type="checkbox"> News</label>`, job: "click News",
			after: `<label><input type="checkbox" checked onchange="w('changed')"> News</label>`,
		},
		{
			name: "not saved", before: fmt.Sprintf(saves, "Saved"), job: "click Apply", after: fmt.Sprintf(saves, "It could not be saved"),
			stops: "CHECK_FAILED", does: "apply",
		},
		{
			name: "a passing word", before: fmt.Sprintf(saves, "Working"), job: "click Apply", after: fmt.Sprintf(saves, "Done"),
			does: "apply",
		},
		{name: "write refused", before: fmt.Sprintf(posts, 200), job: "click Apply", after: fmt.Sprintf(posts, 500), stops: "HTTP 500"},
		{name: "refused both times", before: fmt.Sprintf(posts, 404), job: "click Apply", after: fmt.Sprintf(posts, 404)},
		{
			name: "a refused autosave", before: fmt.Sprintf(drafts, "input", 404), job: "fill Title Regatta && click Apply",
			after: fmt.Sprintf(drafts, "blur", 404), does: "apply",
		},
		{
			name: "an autosave that breaks", before: fmt.Sprintf(drafts, "input", 404), job: "fill Title Regatta && click Apply",
			after: fmt.Sprintf(drafts, "input", 500), stops: "HTTP 500",
		},
		{
			name:   "a write of the next page",
			before: next + `<script>location.search && fetch('/answer?code=200', {method: 'POST'})</script>`,
			job:    "click Next", after: next,
		},
		{
			name: "a form in a row", before: editor("Ann Bob"), job: "select Status Draft", after: editor("Cy Di"), does: "Draft",
		},
		{name: "error page", before: fmt.Sprintf(submit, 200), job: "click Apply", after: fmt.Sprintf(submit, 500), stops: "HTTP 500"},
		{
			name: "another question", before: fmt.Sprintf(asks, "Sure?"), job: "click Go && dialog true",
			after: fmt.Sprintf(asks, "Erase all?"), stops: "was not answered",
		},
		{
			name: "a refused try", before: joins, job: "fill Email bob && click Join && fill Email bob@x.test && click Join", after: joins,
			does: "bob@x.test",
		},
		{
			name: "a form used twice", before: users,
			job:   "fill User ann Password one-word --submit && fill User bob Password two-words --submit",
			after: users, flags: "--var password=x --var password_2=y", does: "ann bob",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			s, user, name := newShop(t), user.In(t), strings.ReplaceAll(c.name, " ", "-")
			s.HandleFunc("/answer", func(w http.ResponseWriter, r *http.Request) {
				w.WriteHeader(map[string]int{"200": 200, "404": 404, "500": 500}[r.URL.Query().Get("code")])
				fmt.Fprint(w, "an answer")
			})
			s.HandleFunc("/index.php", func(http.ResponseWriter, *http.Request) {})
			in := func(args ...string) []string { return append([]string{"--session", name, "--isolated"}, args...) }
			defer user.Try("session", "close", name)
			s.show(c.before)
			user.Run(in("goto " + s.URL + "/shop && " + c.job + " && title")...)
			user.Run(in("flow", "save", name)...)
			s.show(c.after)
			s.log = nil
			if run := in(append([]string{"flow", "run", name}, strings.Fields(c.flags)...)...); c.stops != "" {
				testkit.Contains(t, fails(t, user, run...), c.stops)
			} else {
				user.Run(run...)
			}
			var did []string
			for item := range strings.FieldsSeq(c.does) {
				did = append(did, "add "+item)
			}
			s.expect(t, did...)
			if t.Failed() {
				t.Log(user.Run("flow", "show", name))
			}
		})
	}
}

func TestLoopsAndResumingKeepTheirPlace(t *testing.T) {
	user, s := newUser(t), newShop(t)
	s.show(`<ul id="list"></ul><script>
		const add = name => list.insertAdjacentHTML('beforeend',
			'<li>' + name + ' <button onclick="w(\'' + name + '\'); add(\'more\')">Like</button>');
		['A', 'B', 'C'].forEach(add)</script>`)
	user.Write("like.yaml", "version: 1\nsteps:\n- goto: "+s.URL+"/shop\n- for_each: {elements: li button}\n  steps:\n"+
		"  - click: ${item.selector}\n")
	user.Run("flow", "run", "like.yaml")
	s.expect(t, "add A", "add B", "add C")

	const start = "version: 1\nsteps:\n- for_each: [a]\n  steps:\n"
	user.Write("stop.yaml", start+"  - click: li button\n  - click: {selector: Nothing, timeout: 0}\n")
	run := runOf(t, fails(t, user, "flow", "run", "stop.yaml"))
	testkit.Contains(t, fails(t, user, "--session", "other", "flow", "resume", run, "--skip"), "another session, default")
	user.Write("stop.yaml", start+"  - title\n  - click: li button\n  - title\n")
	testkit.Contains(t, fails(t, user, "flow", "resume", run), "have been changed since")
	user.Run("flow", "run", "stop.yaml")
	testkit.Contains(t, fails(t, user, "flow", "resume", run), "has used the session since")
	s.expect(t, "add A", "add A")
}

func TestCredentialsAreNotSaved(t *testing.T) {
	user := newUser(t)
	site := testkit.Page(t, `<label>Password <input id="word" type="password"></label><label>Key <input></label><p id="out"></p>
		<button onclick="out.textContent = 'Yours is ' + word.value">Go</button>`)
	user.Write("key.yaml", "version: 1\nvariables: {key: {type: secret}}\nsteps:\n- goto: "+site.URL+"/?k=${key}\n"+
		"- fill: [Key, '${key}']\n")
	user.Run("goto " + strings.Replace(site.URL, "//", "//bob:made-up-login@", 1) +
		" && set-cookie sid made-up-cookie && set-local-storage token made-up-token")
	user.Run("fill Password made-up-word && click Go && title")
	user.Run("flow", "run", "key.yaml", "--var", "key=made-up key")
	user.Run("flow", "save", "all")
	testkit.Lacks(t, user.Run("flow", "show", "all")+user.Run("--json", "flow", "runs"), "made-up")
}

func TestTheLastClickOfAChainIsChecked(t *testing.T) {
	user := newUser(t)
	site := testkit.Page(t, `<button onclick="greeting.textContent = 'Welcome back'">Enter</button><p id=greeting></p>
		<button onclick="if (!localStorage.broken) said.textContent = 'In your basket'">Add</button><p id=said></p>`)
	for name, before := range map[string]string{"loaded": "", "pressed": "click Enter && "} {
		user.Run("goto", site.URL)
		user.Run("flow", "begin")
		user.Run("goto " + strings.TrimPrefix(site.URL, "http://") + " && " + before + "click Add")
		user.Run("flow", "save", name)
		testkit.Contains(t, user.Run("flow", "show", name), "message: In your basket", "site: "+site.URL)
		user.Run("flow", "run", name)
	}
	user.Run("eval", "localStorage.broken = 1")
	testkit.Contains(t, user.Try("--action-timeout", "300ms", "flow", "run", "pressed").Err, "CHECK_FAILED")
}

func TestAnOldMessageProvesNothing(t *testing.T) {
	user := newUser(t)
	site := testkit.Page(t, `<script>const say = text => said.textContent = text</script><p id=said></p>
		<button onclick="say('Added')">First</button> <button onclick="say('Added')">Again</button>
		<button onclick="fetch('/ping')">Asks</button>
		<button onclick="setTimeout(say, 1200, 'Added late')">Late</button> <button>Dead</button>`)
	user.Write("add.yaml", "version: 1\nvariables: {buttons: {type: list}}\nsteps:\n- goto: "+site.URL+
		"\n- for_each: ${buttons}\n  steps:\n  - click: {selector: '${item}'}\n    expect: {message: Added}\n    timeout: 4s\n"+
		"    retries: 1\n    retry_delay: 1ms\n")
	user.Run("flow", "run", "add.yaml", "--var", `buttons=["First","Again","Asks","Late"]`)
	testkit.Contains(t, user.Try("flow", "run", "add.yaml", "--var", `buttons=["First","Dead"]`).Err, "CHECK_FAILED",
		"showed the expected message before")
}

func TestResumingAfterTheStepHasMoved(t *testing.T) {
	user := newUser(t)
	site := testkit.Page(t, `<p onclick="report(event.target.textContent)"><button>Pay</button><button>Ship</button>`)
	start := "version: 1\nsteps:\n- goto: " + site.URL + "\n"
	user.Write("job.yaml", start+"- {click: Pay, expect: {text: Receipt}, timeout: 500ms}\n- click: Ship\n")
	run := runOf(t, fails(t, user, "flow", "run", "job.yaml"))
	user.Write("job.yaml", start+"- click: Ship\n- click: Pay\n")
	testkit.Contains(t, fails(t, user, "flow", "resume", run), "which was done, has been moved", "undo that")
	user.Write("job.yaml", start+"- click: Pay\n- click: Ship\n")
	user.Run("flow", "resume", run)
	site.Expect("Pay", "Ship")
}

// The test's server is the proxy for every host.
func TestOnlyTheSitesOwnFailedWriteFailsAStep(t *testing.T) {
	user := newUser(t)
	site := testkit.Page(t, `<p onclick="fetch('http://' + event.target.textContent + '/fail', {method: 'POST'})">
		<button>tracker.co.uk</button><button>api.shop.co.uk</button>`)
	site.HandleFunc("/fail", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.WriteHeader(http.StatusInternalServerError)
	})
	user.Write("job.yaml", "version: 1\nsteps:\n- goto: http://shop.co.uk/\n- click: tracker.co.uk\n- click: api.shop.co.uk\n")
	testkit.Contains(t, fails(t, user, "--proxy", site.URL, "flow", "run", "job.yaml"), "step 3", "HTTP 500")
}
