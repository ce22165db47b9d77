package chrome_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/deckhand/deckhand/internal/testkit"
)

func scripts(a agent) {
	a.visit(`<script>window.answer = 42; document.cookie = 'sid=0123456789abcdef';
console.log('loaded', {n: 1}); console.error('bad thing'); null.oops</script>`)
	equal(a.t, a.eval("await Promise.resolve({answer})"), `{"answer":42}`)
	a.do("chrome_javascript", args{"code": "answer"}).is("result", "undefined", "truncated", false).has("warnings", "return")
	a.do("chrome_javascript", args{"code": "return 'é'.repeat(100)", "maxOutputBytes": 5}).is("result", "éé", "truncated", true)
	a.do("chrome_javascript", args{"code": "return [document.cookie, {token: 'abc'}]"}).
		is("result", `["sid=***",{"token":"***"}]`, "redacted", true)
	a.do("chrome_javascript", args{"code": "return null"}).is("result", "null")
	a.do("chrome_javascript", args{"code": "return undefined"}).is("result", "undefined")
	_, thrown := a.Try("chrome_javascript", args{"code": "function () { JSON.parse('{') }"})
	testkit.Contains(a.t, thrown, "runtime_error")
	for kind, code := range map[string]string{
		"syntax_error": "return (", "runtime_error": "JSON.parse('{')", "timeout": "await new Promise(() => {})",
	} {
		_, text := a.Try("chrome_javascript", args{"code": code, "timeoutMs": map[bool]int{true: 50, false: 15000}[kind == "timeout"]})
		testkit.Contains(a.t, text, `"kind":"`+kind+`"`)
	}

	a.do("chrome_console", nil).is("messageCount", 2, "messages.0.text", "loaded {n: 1}", "exceptionCount", 1).
		has("exceptions.0.text", "TypeError")
	a.do("chrome_console", args{"onlyErrors": true, "includeExceptions": false}).is("messageCount", 1, "exceptionCount", 0)
	a.do("chrome_reload", nil)
	a.do("chrome_console", args{"pattern": "/LOADED/i"}).is("messageCount", 1)
	a.do("chrome_console", args{"mode": "buffer", "limit": 3, "clearAfterRead": true}).is("messageCount", 3, "messageLimitReached", true)
	a.do("chrome_console", nil).is("messageCount", 0)

	a.fails("NOT_FOUND", "chrome_send_command_to_inject_script", args{"eventName": "ping"})
	a.do("chrome_inject_script", args{"type": "MAIN", "jsScript": `
		addEventListener('chrome-mcp:execute', ({detail}) => dispatchEvent(new CustomEvent('chrome-mcp:response',
{detail: {requestId: detail.requestId, data: [detail.action, detail.payload, answer]}})));
		addEventListener('chrome-mcp:cleanup', () => answer = 'cleaned')`}).is("injected", true)
	a.do("chrome_send_command_to_inject_script", args{"eventName": "ping", "payload": "{}"}).is("data", `["ping","{}",42]`)
	a.do("chrome_inject_script", args{
		"script": `chrome.runtime.onMessage.addListener((m, _, respond) => respond([m.action, args.n, typeof answer]))`,
		"args":   args{"n": 7},
	})
	a.do("chrome_send_command_to_inject_script", args{"command": "ping"}).is("data", `["ping",7,"undefined"]`)
	equal(a.t, a.eval("answer"), "cleaned")
	a.fails("SCRIPT_ERROR", "chrome_inject_script", args{"type": "ISOLATED", "jsScript": "null.x"})
}

func network(a agent) {
	site := testkit.Page(a.t, `<script>document.cookie = 'session=0123456789abcdef'</script>
		<button onclick="fetch('/echo', {method: 'POST', body: 'user=ann&password=hunter22'}).then(r => r.text())
.then(text => this.after(text))">Send</button>
<a href="/status?code=404">Leave</a>`)
	site.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		var content []byte
		if file, header, err := r.FormFile("doc"); err == nil {
			content, _ = io.ReadAll(file)
			content = fmt.Appendf(nil, "%s %s %x", r.FormValue("n"), header.Filename, content)
		}
		fmt.Fprintf(w, `{"method":%q,"signedIn":%t,"form":%q}`, r.Method, strings.Contains(r.Header.Get("Cookie"), "session="), content)
	})
	a.fails("NOT_FOUND", "chrome_network_capture", args{"action": "stop"})
	a.do("chrome_network_capture", args{"action": "start", "url": site.URL, "needResponseBody": true}).is("maxRequests", 100)
	a.fails("BUSY", "chrome_network_capture_start", nil)
	a.do("chrome_click_element", args{"selector": "button"})
	a.do("chrome_click_element", args{"selector": "a"})
	captured := a.do("chrome_network_capture", args{"action": "stop"}).is("requests.0.type", "Document", "requests.0.status", "complete").
		has("requests", `"requestBody":"user=ann\u0026password=***"`, `\"signedIn\":true`, `"statusCode":404`).
		has("commonRequestHeaders", "User-Agent")
	testkit.Lacks(a.t, captured.text, `"type":"Script"`, `"Cookie":"session`, `"requestBody":"user=ann&password=hunter22"`)

	a.do("chrome_network_capture_start", nil)
	a.do("chrome_network_request", args{"url": "/echo"}).
		is("response.status", 200, "response.statusText", "OK", "response.body.signedIn", true)
	a.do("chrome_network_capture_stop", nil).has("requests", `"status":200`)
	a.do("chrome_network_debugger_start", args{"maxCaptureTime": 1})
	files := []args{{"name": "doc", "base64Data": "/wD+", "filename": "raw.bin"}}
	a.do("chrome_network_request", args{"url": "/echo", "formData": args{"fields": args{"n": 3}, "files": files}}).
		is("response.body.method", "POST", "response.body.form", "3 raw.bin ff00fe")
	a.do("chrome_network_debugger_stop", nil).has("notes", "maxCaptureTime")
	a.do("chrome_network_request", args{"url": "/echo", "headers": args{"X-Count": 1, "Cookie": "a=b"}}).has("notes", "Cookie", "not sent")
	a.fails("INVALID_ARGUMENT", "chrome_network_request", args{"url": "/echo", "method": "GET ALL"})
	a.fails("NETWORK", "chrome_network_request", args{"url": "/hang", "timeout": 50})
	a.fails("INVALID_ARGUMENT", "chrome_network_request", args{"url": "file://" + a.user.Write("note.txt", "mine")})
	outside := args{"name": "doc", "filePath": a.user.Write("../outside.txt", "x")}
	a.fails("SECURITY_DENY", "chrome_network_request", args{"url": "/echo", "formData": args{"files": []args{outside}}})
}

func credentials(a agent) {
	site := testkit.Page(a.t, `<meta name="csrf-token" content="planted-in-meta"><p>Basic information</p>
<a href="/reset?token=planted-in-link">Reset</a>
		<form id="form"><input id="pw" name="pw" type="password"><input type="hidden" name="csrf_token" value="planted-in-field"></form>
<button>Send</button>
		<script>
			const plant = where => 'plant' + 'ed-in-' + where;
			document.cookie = 'app=' + plant('cookie');
			document.querySelector('button').onclick = async () => {
				console.log(pw.value, document.cookie, {token: plant('object')}, JSON.stringify({secret: plant('json')}));
				await fetch('/echo?api_key=' + plant('query'),
{method: 'POST', body: new FormData(form), headers: {'X-Auth': plant('header')}});
				report(await fetch('/echo').then(answer => answer.text()).then(() => 'sent'));
			};
		</script>`)
	site.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "id", Value: "planted-in-http-only", HttpOnly: true, Path: "/echo"})
		fmt.Fprintf(w, `{"order":12345678901234567890,"token":"planted-in-answer","saw":%q}`, r.Header.Get("Cookie")+r.Header.Get("X-Auth"))
	})
	start := args{"action": "start", "needResponseBody": true, "url": site.URL + "/?token=planted-in-address"}
	said := a.do("chrome_network_capture", start).text +
		a.do("chrome_fill_or_select", args{"selector": "#pw", "value": "planted-in-password"}).text +
		a.do("chrome_click_element", args{"selector": "button"}).text
	site.Expect("sent")
	said += a.do("chrome_network_capture", args{"action": "stop"}).has("requests", "12345678901234567890", "csrf_token").text +
		a.fails("SCRIPT_ERROR", "chrome_javascript", args{"code": "throw new Error(document.cookie)"})
	equal(a.t, a.eval("document.querySelector('p').innerText"), "Basic information")
	for _, tool := range []string{"chrome_console", "chrome_read_page", "chrome_get_web_content", "get_windows_and_tabs", "chrome_reload"} {
		said += a.do(tool, nil).text
	}
	said += a.do("chrome_click_element", args{"selector": "a"}).text
	audited, err := os.ReadFile(filepath.Join(a.user.Home, "audit.jsonl"))
	if err != nil {
		a.t.Fatal(err)
	}
	logged, _ := os.ReadFile(filepath.Join(a.user.Home, "deckhand.log")) // there may be none
	testkit.Lacks(a.t, said+string(audited)+string(logged), "planted")
}

func transfers(a agent) {
	site := a.visit(`<input type="file" onchange="const [f] = this.files; f.text().then(text => report(f.name + ' ' + text))">
		<a href="/download?name=invoice.txt&body=paid">Invoice</a>`)
	a.user.Write("note.txt", "from disk")
	a.do("chrome_upload_file", args{"selector": "input", "filePath": "note.txt"}).is("fileCount", 1)
	site.Expect("note.txt from disk")
	a.do("chrome_upload_file", args{"selector": "input", "base64Data": "aGk=", "fileName": "hi.txt"})
	site.Expect("note.txt from disk", "hi.txt hi")
	a.do("chrome_upload_file", args{"selector": "input", "fileUrl": site.URL + "/delay?body=fetched"})
	site.Expect("note.txt from disk", "hi.txt hi", "delay fetched")
	a.do("chrome_fill_or_select", args{"selector": "input", "value": "note.txt"})
	site.Expect("note.txt from disk", "hi.txt hi", "delay fetched", "note.txt from disk")
	a.fails("SECURITY_DENY", "chrome_upload_file", args{"selector": "input", "filePath": a.user.Write("../outside.txt", "x")})
	a.fails("INVALID_ARGUMENT", "chrome_upload_file", args{"selector": "input"})

	a.do("chrome_click_element", args{"selector": "a"})
	invoice := a.do("chrome_handle_download", args{"filenameContains": "invoice"}).is("download.state", "complete", "download.fileSize", 4)
	equal(a.t, string(invoice.file("download.filename")), "paid")
	a.fails("TIMEOUT", "chrome_handle_download", args{"timeoutMs": 50})
	a.visit("<p>Chrome asks its user before one page sends a second file.")
	a.eval(`void setTimeout(() => location = '/download?name=late.txt&body=later', 300)`)
	a.do("chrome_handle_download", nil).has("download.filename", "late.txt")
}

func flows(a agent) {
	site := testkit.Page(a.t, `<input aria-label="Name" onchange="report(this.value)"><button>Save</button>`)
	a.user.Write("../.deckhand/flows/greet.yaml",
		"version: 1\nvariables:\n  who: nobody\nsteps:\n  - fill: {selector: Name, value: '${who}'}\n  - click: Save\n")
	a.fails("NOT_FOUND", "record_replay_flow_run", args{"flowId": "greet"})
	a.user.Run("flow", "publish", "greet")
	a.do("record_replay_list_published", nil).is("published.0.slug", "greet")
	a.do("record_replay_flow_run",
		args{"flowId": "greet", "args": args{"who": "Ann"}, "tabTarget": "new", "startUrl": site.URL, "returnLogs": true}).
		is("summary.success", 2, "logs.1.status", "success")
	site.Expect("Ann")
	result, text := a.Try("record_replay_flow_run",
		args{"flowId": "greet", "args": args{"who": "Bo"}, "startUrl": site.URL + "/status?code=200"})
	testkit.Contains(a.t, text, `"runId"`, `"failed":1`)
	if !result.IsError {
		a.t.Error("a run that failed is no error")
	}
}

func userscripts(a agent) {
	site := testkit.Page(a.t, `<meta http-equiv="Content-Security-Policy" content="default-src 'self'"><h1>Title</h1>`)
	a.do("chrome_navigate", args{"url": site.URL})
	manage := func(action string, given args) reply {
		a.t.Helper()
		return a.do("chrome_userscript", args{"action": action, "args": given})
	}
	heading := func() string {
		a.t.Helper()
		a.do("chrome_reload", nil)
		return a.do("chrome_get_web_content", args{"selector": "h1"}).at("textContent")
	}
	source := `document.querySelector('h1').append('!'); window.__userscript_onCommand__ = (action, payload) => payload.n + 1`
	id := manage("create", args{"script": source, "name": "Shout", "runAt": "document_end"}).
		is("status", "applied", "approved", false).has("message", "person").at("id")
	manage("send_command", args{"id": id, "payload": args{"n": 1}}).is("result", 2)
	manage("enable", args{"id": id}).is("approved", false)
	equal(a.t, heading(), "Title")
	a.fails("NOT_FOUND", "chrome_userscript", args{"action": "send_command", "args": args{"id": id}})
	manage("list", args{"status": "pending"}).is("items.0.name", "Shout")

	revision := manage("get", args{"id": id}).is("record.script", source).at("record.revision")
	testkit.Contains(a.t, a.user.Run("userscript", "get", id), "approve "+id+" --revision "+revision)
	a.user.Run("userscript", "approve", id, "--revision", revision)
	equal(a.t, heading(), "Title!")
	manage("send_command", args{"id": id, "payload": args{"n": 2}}).is("result", 3)
	a.user.Run("userscript", "off")
	equal(a.t, heading(), "Title")
	a.fails("SECURITY_DENY", "chrome_userscript", args{"action": "create", "args": args{"script": "1"}})
	a.user.Run("userscript", "on")
	a.user.Run("userscript", "disable", id)
	a.fails("SECURITY_DENY", "chrome_userscript", args{"action": "enable", "args": args{"id": id}})
	a.user.Run("userscript", "enable", id)
	manage("update", args{"id": id, "script": "document.querySelector('h1').append('?')"}).is("approved", false)
	equal(a.t, heading(), "Title")
	testkit.Contains(a.t, a.user.Try("userscript", "approve", id, "--revision", revision).Err, "has changed")
	manage("export", nil).is("data.scripts.0.id", id)
	manage("remove", args{"id": id})

	style := manage("create", args{"script": "h1 { color: rgb(1, 2, 3) }", "persist": false}).is("strategy.kind", "css").at("id")
	colour := "getComputedStyle(document.querySelector('h1')).color"
	equal(a.t, a.eval(colour), "rgb(1, 2, 3)")
	manage("disable", args{"id": style})
	equal(a.t, a.eval(colour), "rgb(0, 0, 0)")
	manage("create", args{"script": "return document.body.innerText", "mode": "once"}).is("onceResult", "Title")
	// Source that closes the braces around it, to run on other sites, does not compile.
	for _, broken := range []string{"null.x", "});} document.title = 'out'; {(function(){"} {
		a.fails("SCRIPT_ERROR", "chrome_userscript", args{"action": "create", "args": args{"script": broken}})
	}
	testkit.Lacks(a.t, manage("list", nil).is("items.0.id", style).text, "pending")
}
