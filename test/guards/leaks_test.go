package guards_test

import (
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

// Each starts alike, so that one search finds any of them, whole or cut short.
const (
	planted        = "PLANTED"
	storedPassword = planted + "-stored-pw"
	typedPassword  = planted + "-typed-pw"
	cookie         = planted + "-cookie"
	token          = planted + "-token"
)

const signIn = `<title>Sign in</title><form method="post" action="/session"><label>Name <input name="user"></label>
	<label>Password <input type="password" name="password"></label><button>Sign in</button></form>`

const account = `<title>Account</title><h1>Welcome</h1><button onclick="ask()">Refresh</button><a href="/">Sign out</a>
<table><tr><th>A<tr><td>1</table>
	<script src="/app.js"></script>`

const application = `localStorage.access_token = '` + token + `';
	function ask() {
		const headers = {Authorization: 'Bearer ' + localStorage.access_token, 'X-Api-Key': localStorage.access_token};
		fetch('/refused?access_token=' + localStorage.access_token,
{method: 'POST', headers, body: JSON.stringify({session: {refresh_token: localStorage.access_token}})});
	}`

func TestPlantedCredentialsShowNowhere(t *testing.T) {
	t.Parallel()
	site := testkit.Pages(t, map[string]string{"index.html": signIn, "account.html": account, "app.js": application})
	site.HandleFunc("/session", func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "sid", Value: cookie, HttpOnly: true})
		http.Redirect(w, r, "/account.html", http.StatusSeeOther)
	})
	site.HandleFunc("/refused", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) })
	user := testkit.NewUser(t, "DECKHAND_LOG_LEVEL=debug", "DECKHAND_SESSION=default",
		"DECKHAND_SEARCH_MEMORY=true", "DECKHAND_ACTION_TIMEOUT=1s")
	user.Pipe(storedPassword, "secret", "set", "shop", "--domain", "127.0.0.1")
	agent := user.Agent("--tools", "browser,devtools,flows,chrome,search")
	check := func(what, text string) {
		t.Helper()
		if at := strings.Index(text, planted); at >= 0 {
			t.Errorf("%s shows …%s", what, text[max(0, at-150):min(len(text), at+40)])
		}
	}
	run := func(lines ...string) {
		t.Helper()
		for _, line := range lines {
			_, said := agent.Try("browser_run", testkit.Args{"script": line})
			check("the reply to "+line, said)
			testkit.Lacks(t, said, "is no command", "unknown command")
		}
	}
	// Not among them are the commands whose job is to show cookies and storage.
	reads := []string{
		"snapshot", "text", "markdown", "html", "links", "clickable", "structure", "table", "tabs",
		"console", "requests", "har", "search Welcome",
		"chrome read-page", "chrome get-web-content --html-content", "chrome get-interactive-elements",
		"chrome console", "chrome get-windows-and-tabs",
	}
	for _, password := range []string{"secret:shop", typedPassword} {
		run("goto "+site.URL, "fill Name ann Password "+password, "get-property Password value",
			"fill Password "+password+" Nowhere x", "type Password "+password)
		run(reads...)
		run("chrome network-capture --action start", "fill Password "+password+" --submit",
			"click Refresh", "chrome network-capture --action stop")
		run(reads...)
	}
	for _, id := range strings.Fields("1 2 3 4 5 6 7 8 9 10 11 12") {
		run("request " + id)
	}
	run("set-cookie sid "+cookie, "set-local-storage access_token "+token, "goto http://ann:"+typedPassword+"@127.0.0.1:1/?token="+token)
	check("the saved flow", agent.Call("flow_save", testkit.Args{"name": "visit"})+agent.Call("flow_show", testkit.Args{"name": "visit"}))
	for _, args := range [][]string{
		{"flow", "run", "visit"}, {"flow", "runs"}, {"doctor"}, {"config", "list"},
		{"secret", "list"}, {"profile", "list"}, {"session", "list"}, {"live", "list"},
		{"--session", "other", "--proxy", "http://ann:" + typedPassword + "@127.0.0.1:1", "goto", site.Named("shop.test")},
		{"--json", "fill", "Password", typedPassword, "--unknown"},
	} {
		outcome := user.Try(args...)
		check(strings.Join(args, " "), outcome.Out+outcome.Err)
	}
	user.Run("daemon", "stop")

	var holders []string
	err := filepath.WalkDir(user.Home, func(path string, _ fs.DirEntry, err error) error {
		name, _ := filepath.Rel(user.Home, path)
		if strings.HasPrefix(name, "profiles/default.browser/Default/Local Storage/") {
			return err // the site's own token
		}
		if data, _ := os.ReadFile(path); name != "secrets.json" && name != "profiles/default.json" {
			check(name, string(data))
		} else if strings.Contains(string(data), planted) {
			holders = append(holders, name)
		}
		return err
	})
	if err != nil || !slices.Equal(holders, []string{"profiles/default.json", "secrets.json"}) {
		t.Errorf("the credentials should be in the profile and the secrets, but are in %q; %v", holders, err)
	}
}
