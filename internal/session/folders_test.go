package session_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

// sealedSite keeps a login under a key that cannot be exported, and a note that any session can change.
const sealedSite = `<p id=state></p><button id=enter>Sign in</button><button id=note>Note</button><script>
const answer=r=>new Promise(done=>r.onsuccess=()=>done(r.result)),opening=indexedDB.open('auth');
opening.onupgradeneeded=()=>opening.result.createObjectStore('keys');
const ready=answer(opening),store=async()=>(await ready).transaction('keys','readwrite').objectStore('keys');
const read=async name=>answer((await store()).get(name));
const write=async(name,value)=>{const s=await store();s.put(value,name);await new Promise(done=>s.transaction.oncomplete=done)};
const draw=async()=>state.textContent='key '+(await read('key') instanceof CryptoKey)+', note '+await read('note')+' '+localStorage.note;
enter.onclick=async()=>{await write('key',await crypto.subtle.generateKey({name:'AES-GCM',length:256},false,['encrypt']));draw()};
note.onclick=async()=>{await write('note',localStorage.note='left');draw()};draw()</script>`

func TestProfileKeepsWhatABrowserKeeps(t *testing.T) {
	t.Parallel()
	site := testkit.Pages(t, map[string]string{
		"index.html": sealedSite + `<iframe src="{{OTHER}}/app.html"></iframe>`,
		"app.html": `<p id=who></p><button onclick="who.textContent='framed '+(localStorage.user='Wren')">Enter</button>
<script>who.textContent='framed '+localStorage.user</script>`,
	})
	user := testkit.NewUser(t)
	visit := "goto " + site.URL + " && wait --text 'key ' && wait --text framed && snapshot"
	user.Run(visit + " && click 'Sign in' && wait --text 'key true' && click Enter")
	testkit.Contains(t, user.Run("profile", "export", "default", "state.json"), "lacks 1 IndexedDB record of "+site.URL)

	// Another route cannot share the folder. What it writes gets there, and costs the folder nothing of its own.
	onCopy := user.Run("--session", "other", "--profile", "default", "--allowed-domains", "127.0.0.1", "goto "+site.URL+
		" && click Note && wait --text 'note left' && snapshot")
	testkit.Contains(t, onCopy, `a copy of the profile "default"`, "goes without non-extractable keys", "key false")
	user.Run("daemon", "stop")
	testkit.Contains(t, user.Run(visit), "key true, note left left", "framed Wren")

	user.Run("session", "close")
	testkit.Contains(t, user.Try("profile", "import", "default", user.Write("none.json", "[]")).Err, "--force")
	user.Run("profile", "delete", "default")
	if left, _ := filepath.Glob(filepath.Join(user.Home, "profiles", "default.[bj]*")); left != nil {
		t.Errorf("%q outlived the profile", left)
	}
}

func TestSessionCookiesOutliveTheLastTab(t *testing.T) {
	t.Parallel()
	site, user := loginSite(t), testkit.NewUser(t)
	user.Run("goto " + site.URL + " && click 'Sign in' && close-tab")
	testkit.Contains(t, user.Run("goto", site.URL), "cookie yes")
	if tabs := user.Run("tabs"); strings.Contains(tabs, "\n") {
		t.Errorf("a closed tab came back:\n%s", tabs)
	}
}

func TestServiceWorkerBehindOurProxy(t *testing.T) {
	t.Parallel()
	site := testkit.Pages(t, map[string]string{
		"index.html": `<script>navigator.serviceWorker.register('worker.js');
navigator.serviceWorker.ready.then(()=>document.body.append('ready'))</script><body>`,
		"next.html": "arrived", "worker.js": `onfetch=e=>e.respondWith(fetch(e.request))`,
	})
	user := testkit.NewUser(t)
	user.Run("goto " + site.URL + " && wait --text ready")
	user.Run("session", "close")
	proxy := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(*httputil.ProxyRequest) {}})
	defer proxy.Close()
	withLogin := strings.Replace(proxy.URL, "//", "//ann:made-up@", 1)
	testkit.Contains(t, user.Run("--proxy", withLogin, "--allowed-domains", "127.0.0.1", "goto", site.URL+"/next.html"), "arrived")
}

func TestFolderMakesNoConnectionOfItsOwn(t *testing.T) {
	t.Parallel()
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Host != "shop.test" {
			t.Errorf("the browser asked for %s", r.Host)
		}
		fmt.Fprint(w, `<!doctype html><form><input name=user aria-label=User>
<input type=password aria-label=Word><button>Go</button></form>`)
	}))
	defer proxy.Close()
	user := testkit.NewUser(t)
	user.Run("--proxy", proxy.URL, "goto http://shop.test && fill User ann Word made-up-word --submit")
	user.Run("session", "close")
}

func TestProfileOfFormat1MovesIntoAFolder(t *testing.T) {
	t.Parallel()
	site, user := loginSite(t), testkit.NewUser(t)
	user.Write("../.deckhand/profiles/default.json", fmt.Sprintf(`{"version":1,
"cookies":[{"name":"sid","value":"1","domain":"127.0.0.1","path":"/","expires":-1,"sameSite":"Lax"}],
"origins":[{"origin":%q,"localStorage":[{"name":"token","value":"你好"}],"indexedDB":[{"name":"auth","version":1,"stores":[
{"name":"keys","autoIncrement":false,"indexes":[],"records":[{"key":"user","valueEncoded":{"o":[
{"k":"since","v":{"d":"2026-01-01T00:00:00.000Z"}},{"k":"key","v":{"ta":{"b":"AQI=","k":"ui8"}}}]}}]}]}]}]}`, site.URL))
	user.Run("goto", "about:blank") // the first browser in the folder never sees the site
	for range 2 {
		user.Run("session", "close")
		testkit.Contains(t, user.Run("goto "+site.URL+" && wait --text database && text"), "cookie yes, item yes", "database yes")
	}
}

func TestImportingCookies(t *testing.T) {
	t.Parallel()
	site, user := testkit.Page(t, "here"), testkit.NewUser(t)
	site.HandleFunc("/a/cookies", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "<!doctype html>%q", slices.Sorted(strings.SplitSeq(r.Header.Get("Cookie"), "; ")))
	})
	for name, c := range map[string]struct{ content, want string }{
		"netscape": {"# Netscape HTTP Cookie File\r\n\r\n#HttpOnly_.shop.test\tTRUE\t/\tFALSE\t0\twide\t1\r\n" +
			"shop.test\tFALSE\t/\tFALSE\t0\tnarrow\t2\r\nwww.shop.test\tFALSE\t/a\tFALSE\t4102444800\tempty\r\n" +
			"www.shop.test\tFALSE\t/\tFALSE\t1\texpired\t3\r\n", `["empty=" "wide=1"]`},
		"playwright": {`[{"name":"near","value":"1","url":"http://www.shop.test/a/page"},
			{"name":"far","value":"2","url":"http://www.shop.test/b/page"}]`, `["near=1"]`},
	} {
		user.Run("profile", "import", "default", user.Write(name, c.content), "--force")
		testkit.Contains(t, user.Run("goto "+site.Named("www.shop.test")+"/a/cookies && text"), c.want)
		user.Run("session", "close")
	}
	testkit.Contains(t, user.Try("profile", "import", "bad", user.Write("bad.txt", "# cookies\nshop.test\tTRUE\n")).Err, "line 2")
}

func TestLoginWithNoDisplay(t *testing.T) {
	t.Parallel()
	site, user := loginSite(t), testkit.NewUser(t)
	testkit.Contains(t, user.Run("login", site.URL), "no display", "Live", "http://127.0.0.1:")
	testkit.Contains(t, user.Run("live", "list"), site.URL)
	testkit.Contains(t, user.Try("login", site.URL, "--isolated").Err, "leave out --isolated")
}
