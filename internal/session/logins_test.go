package session_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/deckhand/deckhand/internal/testkit"
)

type args = testkit.Args

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

// loginSite keeps a login in all three places, and says which of them it found when it loaded.
func loginSite(t *testing.T) *testkit.Site {
	return testkit.Page(t, `<title>Account</title><p id=state></p><button onclick="signIn()">Sign in</button>
<button onclick="localStorage.clear();document.cookie='sid=;max-age=0'">Sign out</button>
<a href="/" target=_blank>Help</a><script>
const answer=r=>new Promise(done=>r.onsuccess=()=>done(r.result)),opening=indexedDB.open('auth');
opening.onupgradeneeded=()=>opening.result.createObjectStore('keys');
const ready=answer(opening),store=async()=>(await ready).transaction('keys','readwrite').objectStore('keys'),say=found=>found?'yes':'no';
function show(){state.textContent='cookie '+say(document.cookie=='sid=1')+', item '+say(localStorage.token=='你好')}show();
store().then(s=>answer(s.get('user'))).then(user=>state.after('database '+say(user?.since instanceof Date&&user.key[1]==2)));
async function signIn(){document.cookie='sid=1';localStorage.token='你好';show();
await answer((await store()).put({since:new Date,key:new Uint8Array([1,2])},'user'));state.after('stored')}</script>`)
}

func TestProfiles(t *testing.T) {
	t.Parallel()
	site, user := loginSite(t), testkit.NewUser(t)
	visit := func(flags ...string) string {
		return user.Run(append(flags, "goto "+site.URL+" && wait --text database && text")...)
	}
	testkit.Contains(t, visit("--session", "work"), "cookie no, item no", "database no")
	user.Run("--session", "work", "click 'Sign in' && wait --text stored")
	testkit.Contains(t, visit(), "cookie no")
	testkit.Contains(t, user.Try("profile", "delete", "work").Err, "BUSY")
	testkit.Contains(t, user.Try("--standalone", "--profile", "work", "title").Err, `the profile "work" is in use`)
	user.Run("daemon", "stop")
	testkit.Contains(t, visit("--session", "work"), "cookie yes, item yes", "database yes")

	user.Run("profile", "export", "work", "state.json")
	exported, _ := os.ReadFile(filepath.Join(user.WorkDir, "state.json"))
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(string(exported), "\n", "\r\n"))
	testkit.Contains(t, user.Run("profile", "import", "copy", user.Write("saved by notepad.json", utf16)),
		"1 cookie and the storage of 1 origin")
	testkit.Contains(t, visit("--session", "copy"), "cookie yes, item yes", "database yes")
	user.Run("--session", "copy", "click", "Sign out")
	user.Run("session", "close", "--all")
	testkit.Contains(t, visit("--session", "copy"), "cookie no, item no")
	testkit.Contains(t, user.Try("profile", "import", "work", "state.json").Err, "--force")
	testkit.Contains(t, user.Try("profile", "import", "bad", user.Write("bad.json", "{\n\"cookies\": [,]}")).Err, "line 2")
	testkit.Contains(t, user.Try("profile", "export", "../config").Err, "INVALID_ARGUMENT")
	user.Run("profile", "delete", "work")
	testkit.Lacks(t, user.Run("profile", "list"), "work")
	if info, err := os.Stat(filepath.Join(user.Home, "profiles", "copy.json")); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the profile's file is %v, %v", info, err)
	}
}

func TestAgentsCarryOnFromAPersonsLogin(t *testing.T) {
	t.Parallel()
	site, user := loginSite(t), testkit.NewUser(t)
	// Another route to the network means another context, as a window means another browser.
	user.Run("--allowed-domains", "127.0.0.1", "goto "+site.URL+" && click 'Sign in'")
	testkit.Contains(t, user.Agent().Open(site.URL), "cookie yes, item yes")
	testkit.Contains(t, user.Agent("--isolated").Open(site.URL), "cookie no, item no")
}

func TestDamagedProfileIsLeftAlone(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t)
	for name, content := range map[string]string{"torn": `{"version":1,"cookies":[{"na`, "newer": `{"version":99}`} {
		path := user.Write("../.deckhand/profiles/"+name+".json", content)
		testkit.Contains(t, user.Try("--session", name, "title").Err, "left as it is")
		if now, _ := os.ReadFile(path); string(now) != content {
			t.Errorf("%s became %s", name, now)
		}
	}
}

func TestSecrets(t *testing.T) {
	t.Parallel()
	const value = `made-up "word" & more`
	site := testkit.Pages(t, map[string]string{"frame.html": `<input aria-label=Inner>`, "index.html": `<form action=/echo>
<input name=word aria-label=Word oninput="copy.textContent=this.value"></form>
<p id=copy></p><iframe src="{{OTHER}}/frame.html"></iframe>`})
	site.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "<!doctype html><p>right: %t</p><p>%s</p>", r.FormValue("word") == value, r.FormValue("word"))
	})
	user := testkit.NewUser(t)
	if outcome := user.Pipe(value+"\r\n", "secret", "set", "shop", "--domain", "shop.test"); outcome.Code != 0 {
		t.Fatal(outcome)
	}
	agent, read := user.Agent("--tools", "all"), user.Run("secret", "list")
	agent.Open(site.URL)
	agent.Fails("SECURITY_DENY", "browser_form_input_fill", args{"selector": "Word", "value": "secret:shop"})
	agent.Open(site.Named("www.shop.test"))
	agent.Fails("SECURITY_DENY", "browser_form_input_fill", args{"selector": "Inner", "value": "secret:shop"})
	agent.Fails("NOT_FOUND", "browser_form_input_fill", args{"selector": "Word", "value": "secret:other"})
	read += agent.Call("browser_form_input_fill", args{"selector": "Word", "value": "secret:shop"})
	agent.Fails("SECURITY_DENY", "browser_evaluate", args{"script": "btoa(copy.textContent)"})
	agent.Fails("SECURITY_DENY", "browser_run", args{"script": "secret list"})
	read += agent.Run("snapshot && text && html && markdown && get-property Word value && press Word Enter")
	testkit.Contains(t, read, "right: true")
	read += agent.Run("url && requests && har all.har && eval document.body.innerText")
	for _, name := range []string{"audit.jsonl", "deckhand.log", "downloads/all.har"} {
		content, err := os.ReadFile(filepath.Join(user.Home, name))
		read += string(content)
		if err != nil {
			t.Error(err)
		}
	}
	testkit.Lacks(t, read, "made-up")
}

func TestAllowedDomains(t *testing.T) {
	t.Parallel()
	site := testkit.Page(t, `<a href="{{OTHER}}/outside">Away</a><img src="{{OTHER}}/outside"><iframe src="{{OTHER}}/outside"></iframe>
<button onclick="window.open('{{OTHER}}/outside')">Popup</button>`)
	site.HandleFunc("/outside", func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s was reached", r.Host) })
	agent := testkit.NewUser(t).Agent("--allowed-domains", "shop.test")
	home := site.Named("www.shop.test")
	agent.Open(home)
	attempts := fmt.Sprintf(`Promise.all([new Promise(done => new WebSocket('%s/outside').onerror = () => done('refused')),
		new Promise(done => new Worker(URL.createObjectURL(new Blob(["fetch('%s/outside').catch(() => postMessage(0))"])))
			.onmessage = () => done('refused'))])`,
		strings.Replace(site.URL, "http", "ws", 1), site.Other)
	testkit.Contains(t, agent.Call("browser_evaluate", args{"script": attempts}), `["refused","refused"]`)
	testkit.Contains(t, agent.Run("click Popup && close-tab && click Away"), "outside this session's allowed domains")
	for _, address := range []string{site.Named("evilshop.test") + "/outside", home + "/redirect?to=" + site.Other + "/outside"} {
		testkit.Contains(t, agent.Fails("SECURITY_DENY", "browser_navigate", args{"url": address}), "shop.test")
	}
}

func TestProxy(t *testing.T) {
	t.Parallel()
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if login := r.Header.Get("Proxy-Authorization"); r.URL.Host == "private.example" && login != "Basic YW5uOnA6dw==" {
			w.WriteHeader(http.StatusProxyAuthRequired)
			return
		}
		fmt.Fprintf(w, "<!doctype html>proxied %s", r.URL)
	}))
	defer proxy.Close()
	site, user := testkit.Page(t, "direct"), testkit.NewUser(t)
	open := user.Agent("--proxy", proxy.URL, "--proxy-bypass", "near.test")
	testkit.Contains(t, open.Open("http://far.example/a?b"), "proxied http://far.example/a?b")
	testkit.Contains(t, open.Open(site.Named("near.test")), "direct")
	withLogin := func(login string) *testkit.Agent {
		return user.Agent("--proxy", strings.Replace(proxy.URL, "//", "//"+login+"@", 1))
	}
	testkit.Contains(t, withLogin("ann:p%3Aw").Open("http://private.example/"), "proxied")
	testkit.Contains(t, withLogin("ann:wrong").Fails("NETWORK", "browser_navigate", args{"url": "http://private.example/"}),
		"refused the user name or password")
}

func TestProxyVariablesOfALaterClient(t *testing.T) {
	t.Parallel()
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "<!doctype html>proxied %s", r.URL)
	}))
	defer proxy.Close()
	user := testkit.NewUser(t)
	user.Run("session", "open", "--isolated", testkit.Page(t, "direct").URL)
	user.Env = append(user.Env, "HTTP_PROXY="+proxy.URL)
	testkit.Contains(t, user.Run("--session", "later", "--isolated", "goto", "http://far.example/a"), "proxied http://far.example/a")
}

func TestSessions(t *testing.T) {
	t.Parallel()
	site := testkit.Page(t, `<title>Shop</title><a href="/?next" target=_blank>Next</a>`)
	user := testkit.NewUser(t)
	testkit.Contains(t, user.Run("session", "open", site.URL, "--name", "one", "--json"), `"ok": true`, `"name": "one"`,
		`"url": "`+site.URL)
	testkit.Contains(t, user.Run("session", "ls", "--json"), `"name": "one"`, `"isHeadless": true`)
	agent := user.Agent("--session", "one")
	testkit.Contains(t, agent.Call("browser_click", args{"index": 1}), "tab 1 opened, and is the current one", `link "Next" [2]`)
	testkit.Contains(t, agent.Fails("STALE_REF", "browser_click", args{"index": 1}), "another tab")
	leave := make(chan struct{})
	site.HandleFunc("/leave", func(http.ResponseWriter, *http.Request) { <-leave })
	agent.Call("browser_evaluate", args{"script": "void fetch('/leave').then(() => window.close())"})
	close(leave)
	testkit.Eventually(t, "the tab has closed itself", func() bool { return strings.Contains(user.Run("session", "list"), "1 tab,") })
	testkit.Contains(t, agent.Fails("NOT_FOUND", "browser_click", args{"selector": "Next"}), "tab 1 has been closed; tab 0")
	testkit.Contains(t, agent.Call("browser_new_tab", args{"url": site.URL}), "tab 2 opened")
	testkit.Contains(t, agent.Call("browser_switch_tab", args{"index": 0}), `link "Next" [1]`)
	agent.Fails("NOT_FOUND", "browser_switch_tab", args{"index": 1})
	agent.Call("browser_close", nil)
	testkit.Lacks(t, agent.Open(site.URL), "[1]")
	testkit.Contains(t, user.Run("session", "kill", "--name", "one", "--json"), `"killed": true`)
	testkit.Contains(t, user.Try("session", "close", "one").Err, "NOT_FOUND")

	user.Run("--idle-timeout", "200ms", "tabs")
	testkit.Eventually(t, "the idle session has been closed", func() bool {
		return strings.Contains(user.Run("session", "list"), "no session")
	})
}
