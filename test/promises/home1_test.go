package promises_test

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

const shop1 = `<title>Kettle shop</title><button id="cart" onclick="report('signed in')">Sign in</button>
<p>We sell copper kettles and teapots.</p>
	<input type="password" id="password" oninput="if (value.length == 16) report(value)">`

func TestHomeOfFormat1(t *testing.T) {
	t.Parallel()
	site, user := testkit.Page(t, shop1), testkit.NewUser(t, ownBrowserArgs)
	moveIn(user, "home-1", "127.0.0.1:8911", strings.TrimPrefix(site.URL, "http://")+", MAP * ~NOTFOUND")
	server := user.Serve("--tools", "flows")
	server.Token = "made-up-token-of-the-sample"
	testkit.Contains(t, server.Expect(http.StatusOK, "GET /api/openapi.json", "").Body, "flow_enter")
	run := regexp.MustCompile(`\d{8}-\d+-\w+`).FindString(user.Run("flow", "runs"))

	runChecks(t, user, []check{
		{"config list", []string{"viewport = 900x600"}},
		{"search copper kettles", []string{"Kettle shop", "We sell copper kettles"}},
		{"goto http://shop.test", []string{"(tidied)", `marker="Door"`}},
		{"eval [innerWidth, document.cookie, localStorage.token].join()", []string{"900,sid=1,kept"}},
		{"profile export default", []string{"basket", "teapot"}},
		{"fill #password secret:shop", []string{"filled"}},
		{"flow list", []string{"enter", "look"}},
		{"flow run enter", []string{"enter"}},
		{"flow runs " + run, []string{"failed", `does not show "absent"`}},
		{"flow resume " + run + " --here --skip", []string{"look"}},
		{"trigger list", []string{"nightly", "0 3 29 2 *"}},
		{"trigger fire by-hand", []string{"look"}},
		{"counter next", []string{`"count": 2`}},
		{"plugin reload counter", []string{"counter"}},
		{"ssh hosts", []string{"web"}},
		{"ssh approvals", []string{"systemctl restart nginx"}},
		{"chat list", []string{`"Hello"`}},
		{"chat show", []string{"> Hello", "signed out"}},
	})
	site.Expect("made-up-password", "signed in")
	testkit.Contains(t, user.Try("xhs", "feeds").Err, "the site asked for a slider")
	manifest := user.Write("../chrome/NativeMessagingHosts/dev.deckhand.relay.json", "{}")
	testkit.Contains(t, user.Run("extension", "uninstall"), filepath.Base(manifest))
	audit, _ := os.ReadFile(filepath.Join(user.Home, "audit.jsonl"))
	testkit.Contains(t, string(audit), "secret set", "trigger fire")
}
