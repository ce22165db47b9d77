package devtools_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

type args = testkit.Args

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

func open(t *testing.T, html string) (*testkit.User, *testkit.Agent, *testkit.Site) {
	t.Parallel()
	user, site := testkit.NewUser(t), testkit.Page(t, html)
	site.HandleFunc("/api", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"method":%q,"signedIn":%t,"bytes":%d,"note":%q}`, r.Method, len(r.Cookies()) > 0, len(body),
			r.Header.Get("X-Note"))
	})
	agent := user.Agent("--tools", "browser,devtools")
	agent.Open(site.URL)
	return user, agent, site
}

func saved(t *testing.T, user *testkit.User, name string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(user.Home, "downloads", name))
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func TestConsole(t *testing.T) {
	_, agent, _ := open(t, `<script>console.log('ready', [1, 'a'], {n: 2})</script><button onclick="missing()">Break</button>`)
	agent.Call("browser_click", args{"index": 1})
	testkit.Contains(t, agent.Call("browser_console", nil), `log "ready [1, \"a\"] {n: 2}"`,
		`exception "ReferenceError: missing is not defined`)
	testkit.Lacks(t, agent.Call("browser_console", args{"level": "error", "clear": true}), "ready")
	agent.Call("browser_evaluate", args{"script": "for (let n = 0; n < 1200; n++) console.log('line', n)"})
	testkit.Contains(t, agent.Call("browser_console", args{"limit": 1}), "200 older messages no longer kept", "999 earlier messages",
		`"line 1199"`)
}

func TestRequests(t *testing.T) {
	user, agent, site := open(t, `<script>document.cookie='sid=made-up-1';fetch('/status?code=503')</script>
<button onclick="fetch('/api?token=made-up-2',{method:'POST',body:JSON.stringify({user:'ann',password:'made-'+'up-3'})})
.then(r=>r.text())">Send</button>`)
	agent.Call("browser_click", args{"index": 1})
	failed := agent.Call("browser_requests", args{"status": "5xx", "type": "xhr"})
	if strings.Contains(failed, "\n") || !strings.Contains(failed, "/status?code=") {
		t.Errorf("the failed requests are:\n%s", failed)
	}
	post := agent.Call("browser_requests", args{"method": "post", "url": "*/api*"})
	detail := agent.Call("browser_request", args{"id": strings.Fields(post)[0]})
	testkit.Contains(t, detail, "> Cookie: ***", `\"user\":\"ann\"`, "< Content-Type: application/json", `"signedIn":true`)
	testkit.Contains(t, agent.Call("browser_har", args{"url": "/api", "bodies": true}), "requests.har", "1 request")
	var archive struct {
		Log struct {
			Version string
			Entries []struct {
				Response struct{ Content struct{ Text string } }
			}
		}
	}
	har := saved(t, user, "requests.har")
	if err := json.Unmarshal(har, &archive); err != nil || archive.Log.Version != "1.2" ||
		!strings.Contains(archive.Log.Entries[0].Response.Content.Text, "signedIn") {
		t.Errorf("%v: %s", err, har)
	}
	testkit.Lacks(t, detail+string(har), "made-up-1", "made-up-3", "token=made")
	agent.Fails("SECURITY_DENY", "browser_har", args{"output": "requests.har"})
	agent.Fails("SECURITY_DENY", "browser_har", args{"output": "../config.yaml"})

	testkit.Contains(t, agent.Call("browser_fetch", args{"url": "/api", "body": "你好", "headers": args{"X-Note": "n"}}), "HTTP 200",
		`{"method":"POST","signedIn":true,"bytes":6,"note":"n"}`)
	agent.Fails("INVALID_ARGUMENT", "browser_fetch", args{"url": "/api", "headers": args{"X-Note": "n\r\nX-More: 1"}})
	agent.Fails("OUTCOME_UNKNOWN", "browser_fetch", args{"url": site.Other + "/api", "body": "x"})
}

func TestRoutes(t *testing.T) {
	_, agent, site := open(t, "")
	const ask = "fetch('/api').then(r => r.text().then(text => r.status + text), () => 'failed')"
	answer := func() string { return agent.Call("browser_evaluate", args{"script": ask}) }
	agent.Call("browser_mock", args{"pattern": "/api", "body": "made", "status": 418})
	testkit.Contains(t, answer(), "418made")
	agent.Call("browser_block", args{"pattern": "*/ap*"})
	agent.Call("browser_new_tab", args{"url": site.URL})
	testkit.Contains(t, answer(), "failed")
	agent.Fails("NOT_FOUND", "browser_unroute", args{"pattern": "other"})
	agent.Call("browser_unroute", nil)
	testkit.Contains(t, answer(), "200{")
	agent.Fails("INVALID_ARGUMENT", "browser_set_cookie", args{"name": "a", "value": "b; Domain=other.test"})
}

func TestEmulation(t *testing.T) {
	_, agent, site := open(t, `<meta name=viewport content="width=device-width">`)
	facts := func() string {
		return agent.Call("browser_evaluate", args{"script": "[innerWidth, devicePixelRatio, /iPhone/.test(navigator.userAgent), " +
			"matchMedia('(prefers-color-scheme: dark)').matches, navigator.onLine]"})
	}
	agent.Call("browser_emulate", args{"device": "iphone", "color_scheme": "dark", "latitude": 59.5, "longitude": 24.75})
	agent.Call("browser_new_tab", args{"url": site.URL})
	testkit.Contains(t, facts(), "[393,3,true,true,true]")
	testkit.Contains(t, agent.Call("browser_screenshot", nil), "923x2000")
	testkit.Contains(t,
		agent.Call("browser_evaluate", args{
			"script": "new Promise((done, fail) => navigator.geolocation.getCurrentPosition(p => done(p.coords.latitude), fail))",
		}), "59.5")
	agent.Call("browser_emulate", args{"reset": true, "offline": true})
	testkit.Contains(t, facts(), "[1280,1,false,false,false]")
	testkit.Contains(t, agent.Fails("NETWORK", "browser_navigate", args{"url": site.URL + "/api"}), "offline")
}

func TestRecordings(t *testing.T) {
	user, agent, site := open(t, `<h1>Invoice</h1><script>for (const end = Date.now() + 120; Date.now() < end;);</script>`)
	agent.Call("browser_pdf", args{"output": "out/invoice.pdf"})
	if pdf := saved(t, user, "out/invoice.pdf"); !strings.HasPrefix(string(pdf), "%PDF-") {
		t.Errorf("the file begins %.20q", pdf)
	}
	agent.Fails("NOT_FOUND", "browser_trace_stop", nil)
	summary := agent.Run("trace start && goto " + site.URL + " && screenshot && trace stop")
	testkit.Contains(t, summary, "the longest", "first paint of content at")
	if trace := saved(t, user, "trace.json"); !json.Valid(trace) || !strings.Contains(string(trace), "EvaluateScript") {
		t.Errorf("the trace begins %.200q", trace)
	}
}
