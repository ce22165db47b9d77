//go:build unix

package promises_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/feature/ssh/sshtest"
	"github.com/deckhand/deckhand/internal/testkit"
)

const shop2 = `<title>Kettle shop</title><h2>Kettles</h2>
<button aria-expanded="false" onclick="ariaExpanded = true">Delivery</button>
<input aria-label="Item" id="item"><button onclick="order(item.value)">Order</button><output></output>
<button onclick="fetch('/drafts', {method: 'POST'})">Draft</button>
<a href="/download?name=prices.txt&body=Kettle+9">Price list</a>
<input type="password" aria-label="Password" onchange="report(value)">
<script>
async function order(name) {
  const { ok } = await fetch('/orders', { method: 'POST', body: name });
  document.querySelector('output').textContent = ok ? 'Thank you' : '';
  report('ordered ' + name);
}
</script>`

// moveIn2 gives a new user home-2, with its shop and its server. The server's home is the user's, so it has the sample's job.
func moveIn2(t *testing.T, env ...string) (*testkit.User, *testkit.Site) {
	site, sshd := testkit.Page(t, shop2), sshtest.Start(t)
	site.HandleFunc("POST /orders", func(http.ResponseWriter, *http.Request) {})
	site.HandleFunc("POST /drafts", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadRequest) })
	site.HandleFunc("/wiki", func(w http.ResponseWriter, r *http.Request) {
		if name, password, _ := r.BasicAuth(); password != "made-up-wiki-word" {
			w.Header().Set("WWW-Authenticate", "Basic")
			w.WriteHeader(http.StatusUnauthorized)
		} else {
			fmt.Fprintf(w, "<title>Hello %s, of %s</title>", name, r.Header.Get("X-Shop"))
		}
	})
	user := testkit.NewUserIn(t, sshd.Dir, append(env, ownBrowserArgs)...)
	moveIn(user, "home-2", "$SITE", strings.TrimPrefix(site.URL, "http://"),
		"$SSH_ADDR", sshd.Addr, "$SSH_USER", sshd.User, "$SSH_KEY", sshd.Key.Path)
	return user, site
}

// checkLogins2 uses the profile and the stored secrets, which home-2 has in clear and home-2-encrypted has not.
func checkLogins2(t *testing.T, user *testkit.User, site *testkit.Site) {
	runChecks(t, user, []check{
		{"secret list", []string{"one-time codes", "HTTP login of ann"}},
		{"goto http://shop.test/wiki", []string{"Hello ann, of sample"}},
		{"goto http://shop.test", []string{"Kettle shop"}},
		{"eval [localStorage.token, localStorage.late, document.cookie].join()", []string{"kept,7,", "sid=1"}},
		{"profile export default", []string{"basket", "teapot"}},
	})
	user.Run("fill Password secret:shop && press Tab && fill Password secret:code && press Tab")
	testkit.Eventually(t, "the page has both secrets", func() bool { return len(site.Reports()) >= 2 })
	if typed := strings.Join(site.Reports(), " "); !regexp.MustCompile(`^made-up-password \d{6}$`).MatchString(typed) {
		t.Errorf("the page got %q", typed)
	}
}

func TestHomeOfFormat2(t *testing.T) {
	t.Parallel()
	const batch, download, job = "20261231-122952578-rjqd", "20261231-122951621-7kx2", "jjv2g6cdgw"
	user, site := moveIn2(t)
	notified := make(chan string, 1)
	site.HandleFunc("POST /notify", func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		notified <- string(body)
	})
	checkLogins2(t, user, site)
	secrets := site.Reports()

	user.Run("fill Password secret:printed && press Tab")
	runChecks(t, user, []check{
		{"config list", []string{"POST shop.test/drafts", "X-Shop"}},
		{"ui preferences", []string{"dark", "zh"}},
		{"flow list", []string{"look", "order", "flow_order"}},
		{"flow runs " + download, []string{"succeeded", `downloaded "prices.txt"`}},
		{"flow rows " + batch, []string{"succeeded", "unknown", "HTTP 422"}},
		{"flow resume " + batch + " --repeat", []string{"2 of 2 resumed rows succeeded"}},
		{"flow run look", []string{`"title":"Kettle shop"`, "prices.txt"}},
		{"trigger list", []string{`menu "Clip"`, "0 3 29 2 *", "failed: step 4"}},
		{"trigger run nightly", []string{"order succeeded"}},
		{"plugin test shop", []string{"1 example passed"}},
		{"shop search --help", []string{"--query"}},
		{"reviews post --text Fine", []string{"review1"}},
		{"reviews post --text Good", []string{"review2"}},
		{"ssh jobs", []string{job, "exited", "echo backed up"}},
		{"ssh logs " + job, []string{"backed up"}},
		{"ssh approvals", []string{"read_file: /etc/motd"}},
		{"chat list", []string{`"Rename it"`}},
		{"chat show", []string{"+2 -1: done", `"rm index.html": failed`, "The heading is changed."}},
		{"browser uninstall", []string{"chrome-headless-shell"}},
	})
	// The batch's first row was done, and is not ordered again.
	site.Expect(append(secrets, "made-up-42-words", "ordered Anvil", "ordered Lamp", "ordered Anvil")...)
	testkit.Eventually(t, "the trigger notifies", func() bool { return len(notified) > 0 })
	testkit.Contains(t, <-notified, `"change":"recovered"`)
	audit, _ := os.ReadFile(filepath.Join(user.Home, "audit.jsonl"))
	testkit.Contains(t, string(audit), `"result":"started"`, "trigger run")
}
