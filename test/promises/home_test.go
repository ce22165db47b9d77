package promises_test

import (
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/deckhand/deckhand/internal/testkit"
)

const shop = `<title>Kettle shop</title><button id="cart" onclick="report('signed in')">Sign in</button>
<p>We sell copper kettles and teapots.</p>
	<input type="password" id="password" oninput="if (value.length == 16) report(value)">`

// moveIn gives a user a sample home, as if it had just been left in this place.
// A release wrote each sample, so none is ever edited: a new format gets a new one.
func moveIn(t *testing.T, sample string, site *testkit.Site) *testkit.User {
	user, files := testkit.NewUser(t, "DECKHAND_BROWSER_ARGS="), os.DirFS(filepath.Join("testdata", sample))
	stamp, _ := fs.ReadFile(files, "made")
	made, err := time.Parse(time.RFC3339, strings.TrimSpace(string(stamp)))
	if err != nil {
		t.Fatal(err)
	}
	age := time.Since(made)
	places := strings.NewReplacer("$ROOT", filepath.Dir(user.Home),
		"127.0.0.1:8911", strings.TrimPrefix(site.URL, "http://")+", MAP * ~NOTFOUND")
	renew := func(text string) string {
		if seconds, err := strconv.ParseInt(strings.TrimPrefix(text, `"expires":`), 10, 64); err == nil {
			return fmt.Sprint(`"expires":`, seconds+int64(age.Seconds()))
		}
		at, _ := time.Parse(time.RFC3339, text)
		return at.Add(age).UTC().Format(time.RFC3339)
	}
	moments := regexp.MustCompile(`\d{4}-\d\d-\d\dT[\d:.]+Z|"expires":\d+`)
	err = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if data, _ := fs.ReadFile(files, name); err == nil && !entry.IsDir() {
			user.Write("../.deckhand/"+name, moments.ReplaceAllStringFunc(places.Replace(string(data)), renew))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return user
}

func TestHomeOfFormat1(t *testing.T) {
	site := testkit.Page(t, shop)
	user := moveIn(t, "home-1", site)
	server := user.Serve("--tools", "flows")
	server.Token = "made-up-token-of-the-sample"
	testkit.Contains(t, server.Expect(http.StatusOK, "GET /api/openapi.json", "").Body, "flow_enter")
	run := regexp.MustCompile(`\d{8}-\d+-\w+`).FindString(user.Run("flow", "runs"))

	for _, c := range []struct {
		line string
		says []string
	}{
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
	} {
		t.Run(c.line, func(t *testing.T) {
			testkit.Contains(t, user.In(t).Run(strings.Fields(c.line)...), c.says...)
		})
	}
	site.Expect("made-up-password", "signed in")
	testkit.Contains(t, user.Try("xhs", "feeds").Err, "the site asked for a slider")
	manifest := user.Write("../chrome/NativeMessagingHosts/dev.deckhand.relay.json", "{}")
	testkit.Contains(t, user.Run("extension", "uninstall"), filepath.Base(manifest))
	audit, _ := os.ReadFile(filepath.Join(user.Home, "audit.jsonl"))
	testkit.Contains(t, string(audit), "secret set", "trigger fire")
}
