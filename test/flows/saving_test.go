package flows_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

// A desk is a shop that shows any page, in which send(text) posts a write and resolves to the answer.
type desk struct {
	*shop
	answer string
}

const sendScript = `<script>const send = text => fetch('/send', {method: 'POST', body: text}).then(r => r.text())</script>`

func newDesk(t *testing.T, page string) *desk {
	d := &desk{shop: newShop(t)}
	d.set(page, "Saved")
	d.HandleFunc("/validate", func(http.ResponseWriter, *http.Request) {})
	d.HandleFunc("/send", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		d.note(string(body))
		d.mu.Lock()
		defer d.mu.Unlock()
		fmt.Fprint(w, d.answer)
	})
	return d
}

func (d *desk) set(page, answer string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.page, d.answer = `<!doctype html><meta charset="utf-8">`+sendScript+page, answer
}

// record does a job on the desk's page, saves it as job, and returns what the save said.
func (d *desk) record(user *testkit.User, job string, flags ...string) string {
	user.Run("flow", "begin")
	user.Run("goto", d.URL+"/shop")
	for step := range strings.Lines(job) {
		user.Run(strings.TrimSpace(step))
	}
	d.mu.Lock()
	d.log = nil
	d.mu.Unlock()
	return user.Run(append([]string{"flow", "save", "job", "--overwrite"}, flags...)...)
}

func TestASavedFlowRunsOnAPageThatDiffersByChance(t *testing.T) {
	user := newUser(t)
	const (
		save   = `<button onclick="send('save')">Save</button>`
		notice = `<dialog id=d aria-label=Welcome><p>New here?</p><button onclick="d.close()">Got it</button></dialog>
			<script>d.showModal()</script>`
		polled = `<p id=n></p><script>setInterval(() => n.textContent += "", 20)</script>`
		asks   = `<script>onbeforeunload = e => e.preventDefault()</script>`
		leave  = `<a href="/delay?body=Next" onclick="send('left')">Leave</a>`
		folder = `<details %s><summary>More</summary>` + save + `</details>`
		run    = `<table><tr><th>Changed<th>Name<tr><td>12/31/2026, 03:%d AM<td><a href="#a" onclick="send('churn')">churn</a></table>`
		events = `<div id=events><a href=#>Old event 007</a> <a href=#>Winter concert</a></div><p id=chosen></p><script>
			for (const a of events.children) a.onclick = () => { send(chosen.textContent = a.textContent); events.remove() }</script>`
		versions = `<table><tr><th>Version<th>Tags<th>Aliases
			<tr><td>Version 2<td><button>Add</button><td><button onclick="send('aliases 2')">Add</button>
			<tr><td>Version 1<td><button>Add</button><td><button id=b1 onclick="send('aliases 1')">Add</button></table>`
		models = `<table onclick="send(event.target.text)"><tr><th>Name<th>Latest
			<tr><td><a href=#c>churn</a><td>Version 3<tr><td><a href=#f>fraud</a><td>Version 2</table>`
		to   = `<input id=to aria-label=To role=combobox><input aria-label=Subject><button onclick="send(to.value)">Save</button>`
		week = `<table><tr><th>Task<th>Mon<th>Tue<tr><td>Paint<td><input id=h1 aria-label=Hours><td><input id=h2 aria-label=Hours></table>
			<button onclick="send(h1.value + h2.value)">Save</button>`
		words = `<p ondblclick="send(getSelection().toString().trim())">Saturday is when the fleet sails, wind and tide allowing.</p>`
	)
	for _, c := range []struct {
		name, recorded, job, replayed string
		saveVar, runVar, want         string
	}{
		{name: "a notice that has gone", recorded: save + notice, job: "click 'Got it'\nclick Save", replayed: save, want: "save"},
		{
			name: "a tip that has gone", recorded: `<button onclick="tip.hidden = false">Link</button>
				<button id=tip hidden onclick="hidden = true">Okay, got it</button>` + save,
			job: "click Link\nclick Okay\nclick Save", replayed: `<button>Link</button>` + save, want: "save",
		},
		{
			name: "a notice that was waited for", recorded: save + notice, job: "wait --text 'New here'\nclick 'Got it'\nclick Save",
			replayed: save, want: "save",
		},
		{
			name: "a draft that gets an address", recorded: `<button onclick="history.replaceState(0, '', '/draft/7')">Day</button>` + save,
			job: "click Day\nclick Save", replayed: `<button>Day</button>` + save, want: "save",
		},
		{name: "a notice that is new", recorded: save, job: "click Save", replayed: save + notice, want: "save"},
		{name: "a greeting that is new", recorded: save, job: "click Save", replayed: save + `<script>alert('Hi')</script>`, want: "save"},
		{name: "a question that has gone", recorded: leave + asks, job: "click Leave\ndialog true", replayed: leave, want: "left"},
		{name: "a question that is new", recorded: leave, job: "click Leave", replayed: leave + asks, want: "left"},
		{
			name: "a section that is open already", recorded: fmt.Sprintf(folder, ""), job: "click More\nclick Save",
			replayed: fmt.Sprintf(folder, "open"), want: "save",
		},
		{name: "a time in the row", recorded: fmt.Sprintf(run, 25), job: "click churn", replayed: fmt.Sprintf(run, 26), want: "churn"},
		{
			name: "a counter in the name", recorded: strings.Replace(save, "Save", "Save (3)", 1), job: "click Save",
			replayed: strings.Replace(save, "Save", "Save (12)", 1), want: "save",
		},
		{
			name: "an echo of a value", recorded: events, job: "click 'Old event 007'", replayed: events,
			saveVar: "event=Old event 007", runVar: "event=Winter concert", want: "Winter concert",
		},
		{
			name: "a message that came by itself", recorded: polled + save, replayed: polled + save, want: "save",
			job: `eval "void setTimeout(() => n.textContent = 'Autosave is paused', 700)"` + "\nsleep 900\nflow begin\nclick Save",
		},
		{
			name: "a choice that reads like an error", recorded: `<select aria-label=Label><option>none<option>bad</select>` + save,
			replayed: `<select aria-label=Label onchange="n.textContent = 'Marks it invalid'"><option>none<option>bad</select>` +
				`<p id=n></p>` + save,
			job: "select Label bad\nclick Save", want: "save",
		},
		{
			name: "one name in two columns", recorded: versions, job: "click #b1", replayed: versions,
			saveVar: "version=Version 1", runVar: "version=Version 2", want: "aliases 2",
		},
		{
			name: "one name twice in a row", recorded: strings.ReplaceAll(versions, "<th>", "<td>"), job: "click #b1",
			replayed: strings.ReplaceAll(versions, "<th>", "<td>"), want: "aliases 1",
		},
		{
			name: "a link whose row is its own", recorded: models, job: "click fraud", replayed: models,
			saveVar: "model=fraud", runVar: "model=churn", want: "churn",
		},
		{
			name: "a namesake in an empty list", recorded: `<p>` + save + `</p>`, job: "click Save",
			replayed: `<p>` + save + `</p><div><button>SAVE</button></div>`, want: "save",
		},
		{name: "a combobox that offers nothing", recorded: to, job: "fill To ann Subject Hi\nclick Save", replayed: to, want: "ann"},
		{name: "one field in two columns", recorded: week, job: "fill #h1 3\nfill #h2 4\nclick Save", replayed: week, want: "34"},
		{name: "words of a text", recorded: words, job: "dblclick text=Saturday", replayed: words, want: "Saturday"},
	} {
		t.Run(c.name, func(t *testing.T) {
			d, user := newDesk(t, c.recorded), user.In(t)
			var saveFlags, runFlags []string
			if c.saveVar != "" {
				saveFlags, runFlags = []string{"--var", c.saveVar}, []string{"--var", c.runVar}
			}
			d.record(user, c.job, saveFlags...)
			t.Log(user.Run("flow", "show", "job"))
			d.set(c.replayed, "Saved")
			user.Run(append([]string{"flow", "run", "job"}, runFlags...)...)
			d.expect(t, c.want)
		})
	}
}

func TestASavedFlowFailsWhereTheJobDoes(t *testing.T) {
	user := newUser(t)
	const (
		silent = `<button onclick="send('save')">Save</button>`
		toast  = `<button id=b>Save</button><script>b.onclick = async () => {
			const toast = Object.assign(document.createElement('div'), {textContent: await send('save'), onclick: () => toast.remove()});
			toast.style = 'position: fixed; top: 1em; right: 1em; cursor: pointer'; document.body.append(toast) }</script>`
		validate = `fetch('/validate', {method: 'POST'})`
		says     = `<button onclick="send('save').then(text => said.textContent = text)">Save</button><p id=said></p>`
	)
	for _, c := range []struct{ name, recorded, answer, replayed, laterAnswer, want string }{
		{"no request", silent, "", `<button>Save</button>`, "", "the page sent no POST /send"},
		{
			"only the request before the write", `<button onclick="` + validate + `.then(() => send('save'))">Save</button>`, "",
			`<button onclick="` + validate + `">Save</button>`, "", "the page sent no POST /send",
		},
		{"an error toast", toast, "Deployed", toast, "Failed to save: read-only", "Failed to save: read-only"},
		{"another toast", toast, "Deployed", toast, "The disk is full", `begins with "Deployed"`},
		{"an error where nothing was said", says, "", says, "Something went wrong", "Something went wrong"},
		{"no download", `<a href="/download?name=a.txt&body=a">Save</a>`, "", `<a href="#">Save</a>`, "", "no download began"},
	} {
		t.Run(c.name, func(t *testing.T) {
			d, user := newDesk(t, ""), user.In(t)
			d.set(c.recorded, c.answer)
			testkit.Lacks(t, d.record(user, "click Save"), "nothing proves")
			user.Run("flow", "run", "job")
			d.set(c.replayed, c.laterAnswer)
			testkit.Contains(t, fails(t, user, "flow", "run", "job"), "CHECK_FAILED", "step 2", c.want)
		})
	}
	t.Run("a write to the script that suggests too", func(t *testing.T) {
		const to = `<input aria-label=To oninput="fetch('/mail/?_action=suggest', {method: 'POST'})">`
		d, user := newDesk(t, to+`<button onclick="fetch('/mail/?_task=mail', {method: 'POST'})">Send</button>`), user.In(t)
		d.HandleFunc("/mail/", func(http.ResponseWriter, *http.Request) {})
		d.record(user, "fill To a\nclick Send")
		d.set(to+`<button>Send</button>`, "")
		testkit.Contains(t, fails(t, user, "flow", "run", "job"), "the page sent no POST /mail/")
	})
	t.Run("an error that the recording had", func(t *testing.T) {
		d, user := newDesk(t, ""), user.In(t)
		d.set(says, "Could not find an old copy")
		d.record(user, "click Save")
		user.Run("flow", "run", "job")
		d.expect(t, "save")
	})
	t.Run("a date that the field replaced", func(t *testing.T) {
		d, user := newDesk(t, `<label>Day <input id=day onblur="if (!/^\d{4}-/.test(value)) value = '2026-12-31'"></label>
			<button onclick="send(day.value)">Save</button>`), user.In(t)
		d.record(user, "fill Day 2027-01-09 && click Save", "--var", "day=2027-01-09")
		testkit.Contains(t, fails(t, user, "flow", "run", "job", "--var", "day=09.01.2027"), "2026-12-31")
		d.expect(t)
	})
}

func TestSaveSaysWhatItsAuthorShouldKnow(t *testing.T) {
	user := newUser(t)
	d := newDesk(t, `<label>Count <input id=count maxlength=3></label><button>Idle</button><p id=total>Total 7</p>
		<button onclick="send(count.value)">Save</button>`)
	testkit.Contains(t, d.record(user, "click Idle"), `nothing proves the effect of step 2 (click button "Idle")`)

	user.Run("click Save")
	testkit.Contains(t, user.Run("flow", "save", "both"), "spans the saving of job", "last set to 1")
	user.Run("flow", "run", "job")
	testkit.Contains(t, user.Run("flow", "save", "replayed"), "steps of a flow run")

	user.Run("flow", "begin")
	user.Run("goto " + strings.TrimPrefix(d.URL, "http://") + "/shop && text && fill Count 1 && click Save && text '#total' && markdown")
	testkit.Contains(t, user.Run("flow", "save", "read", "--var", "count=1"), "with 5 steps", `site="`+d.URL+`"`)
	testkit.Contains(t, user.Run("flow", "run", "read"), `"text":"Total 7"`, `"markdown":`)

	user.Run("flow", "begin")
	fails(t, user, "fill", "Count", "12345")
	user.Run("click Save")
	testkit.Contains(t, user.Run("flow", "save", "cut"), "failed after the page had had its input")
	d.log = nil
	user.Run("flow", "run", "cut")
	d.expect(t, "123")
}

func TestEveryOperationIsReplayedAsItWasDone(t *testing.T) {
	user := newUser(t)
	d := newDesk(t, `<div id=body contenteditable role=textbox aria-label=Body style="min-height: 3em"></div>
		<label>Note <input id=note></label>
		<div id=pad role=button aria-label=Pad style="width: 300px; height: 80px" onclick="seen.push('at ' + event.offsetX)"></div>
		<button id=knob>Knob</button>
		<ul id=list><li draggable=true>Apple<li draggable=true>Pear<li draggable=true>Plum</ul>
		<button onclick="send([body.innerHTML, note.value, seen, list.textContent].join('|'))">Save</button><script>
		const seen = []; let from, held;
		knob.onpointerdown = e => from = e.clientX;
		onpointerup = e => { if (from) seen.push('by ' + Math.round(e.clientX - from)); from = 0 };
		list.ondragstart = e => held = e.target; list.ondragover = e => e.preventDefault();
		list.ondrop = e => e.offsetY > e.target.offsetHeight / 2 ? e.target.after(held) : e.target.before(held)</script>`)
	d.record(user, `fill Body '<p>Sail <b>on</b> Saturday</p>' --html
		select-text Body Saturday && press Control+i
		click Note && type abcd && press Backspace --count 2
		click Pad --at 40,12
		drag Knob --by 120,0
		drag Knob Pad --at 200,10
		drag Apple Pear --place after
		click Save`)
	t.Log(user.Run("flow", "show", "job"))
	user.Run("click Save")
	recorded := d.log[0]
	testkit.Contains(t, recorded, "<b>on</b>", "<i>Saturday</i>", "|ab|", "at 40,by 120,by ", "PearApplePlum")
	user.Run("flow", "run", "job")
	d.expect(t, recorded, recorded)
}

func TestEveryAddressOfTheSiteFollowsItsVariable(t *testing.T) {
	user, recorded, other := newUser(t), newDesk(t, ""), newDesk(t, "")
	for _, d := range []*desk{recorded, other} {
		d.set(`<button onclick="send('save')">Save</button>`, "Saved")
	}
	recorded.record(user, "click Save\ngoto "+strings.TrimPrefix(recorded.URL, "http://")+"/shop\nclick Save")
	user.Run("flow", "run", "job", "--var", "site="+other.URL)
	recorded.expect(t)
	other.expect(t, "save", "save")
}
