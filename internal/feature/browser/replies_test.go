package browser_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/deckhand/deckhand/internal/testkit"
)

const signIn = `<title>Sign in</title><h1>Sign in</h1>
<form onsubmit="event.preventDefault();fetch('/status?code=401',{method:'POST'}).then(()=>a.textContent='That password is not right.')">
<label>Email <input type=email required></label><label>Password <input type=password></label>
<label><input type=checkbox checked> Remember me</label><button>Continue</button></form><p id=a role=alert></p>
<button onclick="d.showModal()">Delete shop</button>
<dialog id=d><h2>Delete shop?</h2><label>Shop name <input required></label><button onclick="d.close()">Cancel</button>
<button disabled>Delete</button></dialog>`

func equal(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("the reply is:\n%s\n\nand not:\n%s", got, want)
	}
}

func TestReplies(t *testing.T) {
	together(t, map[string]func(*testing.T, *testkit.Agent){
		"a job needs no snapshot": func(t *testing.T, agent *testkit.Agent) {
			site := testkit.Page(t, signIn)
			equal(t, agent.Open(site.URL), `"Sign in" `+site.URL+`/
heading "Sign in"
textbox "Email" required [1]
textbox "Password" [2]
checkbox "Remember me" checked [3]
button "Continue" [4]
button "Delete shop" [5]`)
			equal(t, agent.Call("browser_form_input_fill",
				args{"fields": []args{{"index": 1, "value": "ann@shop.test"}, {"selector": "Password", "value": "made-up"}}}),
				`filled textbox "Email", textbox "Password"`)
			equal(t, agent.Call("browser_click", args{"index": 4}), `clicked button "Continue"; POST /status 401
+ alert "That password is not right."`)
			equal(t, agent.Call("browser_click", args{"selector": "Delete shop"}), `clicked button "Delete shop"
dialog "Delete shop?" (the page behind it is blocked)
  textbox "Shop name" required [6]
  button "Cancel" [7]
  button "Delete" disabled [8]`)
			equal(t, agent.Call("browser_click", args{"index": 7}), "clicked button \"Cancel\"\n- dialog \"Delete shop?\"")
			equal(t, agent.Call("browser_click", args{"index": 3}), "clicked checkbox \"Remember me\"\n~ checkbox \"Remember me\" [3]")
		},
		"the rest of an answer is awaited only by a page that reads it": func(t *testing.T, agent *testkit.Agent) {
			site := testkit.Page(t, `<button onclick="fetch('/endless',{method:'POST'}).then(()=>a.textContent='Sent')">Send</button>
<button onclick="fetch('/late',{method:'POST'}).then(r=>r.text()).then(text=>a.textContent=text)">Save</button><p id=a></p>`)
			site.HandleFunc("/late", func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Content-Type", "application/json")
				_ = http.NewResponseController(w).Flush()
				time.Sleep(300 * time.Millisecond) // a slow server
				fmt.Fprint(w, "Saved")
			})
			site.HandleFunc("/endless", func(w http.ResponseWriter, r *http.Request) {
				w.Header().Set("Content-Type", "application/json")
				_ = http.NewResponseController(w).Flush()
				<-r.Context().Done()
			})
			agent.Open(site.URL)
			equal(t, agent.Call("browser_click", args{"selector": "Send"}), "clicked button \"Send\"\n+ \"Sent\"")
			equal(t, agent.Call("browser_click", args{"selector": "Save"}), "clicked button \"Save\"\n~ \"Saved\"")
		},
		"a blocked submit is named": func(t *testing.T, agent *testkit.Agent) {
			agent.Open(testkit.Page(t, signIn).URL)
			testkit.Contains(t, agent.Call("browser_click", args{"selector": "Continue"}),
				`the form was not submitted: textbox "Email" "Please fill out this field."`)
			testkit.Contains(t,
				agent.Fails("NOT_ACTIONABLE", "browser_form_input_fill", args{"selector": "Email", "value": "ann", "submit": true}),
				`filled textbox "Email"`, "not submitted", "'@'")
		},
		"a header is shown once": func(t *testing.T, agent *testkit.Agent) {
			header := `<nav><a href=a.html>One</a> <a href=b.html>Two</a> <a href=a.html>Three</a> <a href=a.html>Four</a> <input
aria-label=Find></nav>`
			site := testkit.Pages(t, map[string]string{"a.html": header + "<main>First</main>", "b.html": header + "<main>Second</main>"})
			testkit.Contains(t, agent.Open(site.URL+"/a.html"), `link "Three"`)
			next := agent.Call("browser_click", args{"selector": "Two"})
			testkit.Contains(t, next, `"Second"`, `textbox "Find"`, "header and footer as before")
			testkit.Lacks(t, next, `link "Three"`)
			testkit.Contains(t, agent.Call("browser_click", args{"selector": "Three"}), `"First"`)
		},
		"a sentence on every card is shortened, unless another begins alike": func(t *testing.T, agent *testkit.Agent) {
			const ships, returns = "Ships in two days from our own store.", "Can be returned within thirty days for "
			page := agent.Open(testkit.Page(t, strings.Repeat("<p>"+ships+"<p>"+returns+"free.", 4)+"<p>"+returns+"a fee.").URL)
			if strings.Count(page, ships) != 2 || strings.Count(page, `"Ships in two…"`) != 2 || strings.Count(page, returns) != 5 {
				t.Error(page)
			}
		},
		"a long page says what it left out": func(t *testing.T, agent *testkit.Agent) {
			var rows strings.Builder
			for n := range 900 {
				fmt.Fprintf(&rows, "<p>Record number %d of the ledger</p>", n)
			}
			first := agent.Open(testkit.Page(t, rows.String()).URL)
			if testkit.Contains(t, first, "number 0 of", "lines left out (offset=", "browser_snapshot"); len(first) > 8<<10 {
				t.Errorf("the reply has %d bytes", len(first))
			}
			testkit.Contains(t, agent.Call("browser_scroll", args{"amount": 20000}), "scrolled down 20000 px", "number 590 of")
			near := agent.Call("browser_snapshot", nil)
			testkit.Contains(t, near, "number 590 of", "(offset=0)")
			testkit.Lacks(t, near, "number 0 of")
			testkit.Contains(t, agent.Call("browser_snapshot", args{"offset": 898}), "number 898 of", "number 899 of")
			if found := agent.Call("browser_snapshot", args{"find": "NUMBER 777"}); strings.Count(found, "Record") != 5 {
				t.Errorf("a line with two neighbours each side, not:\n%s", found)
			}
			if whole := agent.Call("browser_snapshot", args{"max_tokens": 0}); strings.Count(whole, "Record") != 900 {
				t.Error("max_tokens 0 left lines out")
			}
			testkit.Contains(t, agent.Call("browser_scroll", args{"amount": 900000}), "to the bottom")
			testkit.Contains(t, agent.Call("browser_scroll", nil), "did not scroll")
		},
		"a new order is a change": func(t *testing.T, agent *testkit.Agent) {
			agent.Open(testkit.Page(t, `<button onclick="l.append(l.firstChild)">Sort</button><ul id=l><li>Pear<li>Apple</ul>`).URL)
			testkit.Contains(t, agent.Call("browser_click", args{"index": 1}), "the order changed", "~ \"Apple\"\n~ \"Pear\"")
		},
		"targets": func(t *testing.T, agent *testkit.Agent) {
			site := testkit.Page(t,
				`<body onclick="report(event.composedPath()[0].id)"><button id=save>Save</button><button id=draft>Save draft</button>
<ul><li>Alder <button id=a>Remove</button><li>Birch <button id=b>Remove</button></ul><button id=twelve>12</button><div id=host></div>
<script>host.attachShadow({mode:'open'}).innerHTML='<button id=deep class=deep>Deep</button>'</script>`)
			agent.Open(site.URL)
			for _, selector := range []string{"Save", "draft",
				"#draft", "//button[@id='a']", `role=button[name="Save draft"]`, "li:has-text('Birch') button", "text=12", ".deep"} {
				agent.Call("browser_click", args{"selector": selector})
			}
			testkit.Contains(t, agent.Call("browser_click", args{"selector": "li button"}), "the first visible of 2 matches")
			site.Expect("save", "draft", "draft", "a", "draft", "b", "twelve", "deep", "a")
			testkit.Contains(t, agent.Fails("AMBIGUOUS", "browser_click", args{"selector": "Remove"}),
				`3 is button "Remove" after "Alder"`, `4 is button "Remove" after "Birch"`)
			agent.Fails("SELECTOR_NOT_FOUND", "browser_click", args{"selector": "Publish"})
			agent.Open(site.URL)
			testkit.Contains(t, agent.Fails("STALE_REF", "browser_click", args{"index": 1}),
				`button "Save"`, "likeliest replacement is number 7")
		},
		"bad input leaves the server working": func(t *testing.T, agent *testkit.Agent) {
			agent.Fails("NOT_FOUND", "browser_click", args{"index": 1})
			for _, address := range []string{"", "http://", "not a url", "htp:/x", "http://[::1"} {
				agent.Fails("INVALID_ARGUMENT", "browser_navigate", args{"url": address})
			}
			for _, address := range []string{"file:///etc/hostname", "chrome://version", "view-source:http://a.test", " FILE:///"} {
				agent.Fails("SECURITY_DENY", "browser_navigate", args{"url": address})
			}
			testkit.Contains(t, agent.Fails("NETWORK", "browser_navigate", args{"url": "nowhere.invalid"}),
				"https://nowhere.invalid", "ERR_NAME_NOT_RESOLVED")
			site := testkit.Page(t, "<button>Go</button>")
			testkit.Contains(t, agent.Open(site.URL+"/status?code=404"), "(HTTP 404)")
			agent.Open(strings.TrimPrefix(site.URL, "http://"))
			testkit.Contains(t, agent.Fails("INVALID_ARGUMENT", "browser_click", args{"selector": "div["}), "malformed")
			testkit.Contains(t, agent.Fails("INVALID_ARGUMENT", "browser_press_key", args{"key": "Entre"}), `did you mean "Enter"`)
			testkit.Contains(t, agent.Fails("INVALID_ARGUMENT", "browser_click", args{"indx": 1}), `did you mean "index"`)
			agent.Fails("INVALID_ARGUMENT", "browser_click", nil)
			agent.Fails("STALE_REF", "browser_click", args{"index": 999})
			agent.Fails("NOT_FOUND", "browser_dialog", args{"accept": true})
			agent.Fails("NOT_FOUND", "browser_go_forward", nil)
			agent.Fails("SECURITY_DENY", "browser_get_cookies", nil)
			agent.Fails("SECURITY_DENY", "browser_upload", args{"selector": "Go", "files": []string{"/etc/hostname"}})
			testkit.Contains(t, agent.Call("browser_click", args{"selector": "Go"}), "nothing visible changed")
		},
		"waiting": func(t *testing.T, agent *testkit.Agent) {
			agent.Open(testkit.Page(t,
				`<p class=note>Busy <a href=#>with it</a></p>
<script>onkeydown=()=>setTimeout(()=>{document.body.innerHTML='<h1>Ready</h1>';history.pushState(0,'','/done')},1500)</script>`).URL)
			agent.Call("browser_wait_for", args{"text": "busy with it", "network_idle": true})
			testkit.Contains(t, agent.Fails("TIMEOUT", "browser_wait_for", args{"text": "Ready", "timeout": 50}), `does not show "Ready"`)
			agent.Call("browser_press_key", args{"key": "a"})
			agent.Call("browser_wait_for", args{"selector": ".note", "state": "detached", "url": "*/done"})
			agent.Call("browser_wait_for", args{"selector": "h1", "text": "Ready"})
		},
		"a dialog blocks all but its answer": func(t *testing.T, agent *testkit.Agent) {
			agent.Open(testkit.Page(t, `<button onclick="this.after(prompt('Name?','Ann'))">Ask</button>`).URL)
			equal(t, agent.Call("browser_click", args{"index": 1}),
				`clicked button "Ask"; prompt "Name?" is open; answer it with browser_dialog`)
			agent.Fails("DIALOG_OPEN", "browser_click", args{"index": 1})
			testkit.Contains(t, agent.Call("browser_snapshot", nil), `prompt "Name?"`)
			equal(t, agent.Call("browser_dialog", args{"accept": true}), "accepted prompt \"Name?\"\n+ \"Ann\"")
		},
		"the page finds no trace of our scripts": func(t *testing.T, agent *testkit.Agent) {
			agent.Open(testkit.Page(t, `<button>Go</button><iframe></iframe>`).URL)
			agent.Call("browser_click", args{"index": 1})
			equal(t, agent.Call("browser_evaluate",
				args{"script": `Object.getOwnPropertyNames(window).filter(name => !(name in frames[0]))
			.concat('$localName' in Element.prototype)`}), `["0","report",false]`)
		},
	})
}

func TestToolListIsSmall(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t)
	list, err := user.Agent().ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	size, names := 0, []string{}
	for _, tool := range list.Tools {
		schema, _ := json.Marshal(tool.InputSchema)
		size, names = size+len(tool.Name)+len(tool.Description)+len(schema), append(names, tool.Name)
		if tool.Annotations == nil || tool.Description == "" {
			t.Errorf("%s lacks annotations or a description", tool.Name)
		}
	}
	if len(names) != 28 || size > 7500 {
		t.Errorf("%d tools in %d bytes: %s", len(names), size, names)
	}
	testkit.Contains(t, user.Run("daemon", "status"), "not running")
}
