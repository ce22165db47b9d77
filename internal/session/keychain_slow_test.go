//go:build slow

package session_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

func TestKeychain(t *testing.T) {
	site := testkit.Page(t, `<input aria-label=Word onchange="report(this.value+' '+document.cookie)">`)
	k, stripped := testkit.StartKeyring(t), testkit.NewUser(t)
	desktop := stripped.In(t)
	desktop.Env = append(slices.Clone(stripped.Env), "DBUS_SESSION_BUS_ADDRESS="+k.Bus)
	cookies := `{"version":1,"cookies":[{"name":"sid","value":"crumb","domain":"127.0.0.1","path":"/","expires":-1,"sameSite":"Lax"}]}`
	for name, content := range map[string]string{
		"profiles/default.json": cookies, "profiles/unused.json": cookies,
		"secrets.json": `{"version":1,"secrets":{"shop":{"value":"made-up-word","domains":["127.0.0.1"]}}}`,
	} {
		desktop.Write("../.deckhand/"+name, content)
	}
	stored := func() (all string) {
		for _, name := range []string{"keychain.json", "secrets.json", "profiles/default.json", "profiles/unused.json"} {
			content, _ := os.ReadFile(filepath.Join(desktop.Home, name))
			all += string(content)
		}
		return all
	}
	use := func(user *testkit.User) {
		t.Helper()
		user.Run("goto " + site.URL + " && fill Word secret:shop && press Tab")
		user.Run("daemon", "stop")
		site.Expect("made-up-word sid=crumb")
	}
	testkit.Contains(t, stripped.Try("doctor").Out, "in a private file, not encrypted")
	stripped.Run("daemon", "stop")
	use(desktop)
	testkit.Lacks(t, stored(), "crumb", "made-up")
	testkit.Contains(t, desktop.Try("doctor").Out, "encrypted with a key in the Secret Service")
	desktop.Run("daemon", "stop")
	testkit.Contains(t, stripped.Run("profile", "export", "unused"), "crumb")
	stripped.Run("daemon", "stop")

	before := stored()
	refuses := func(cause string) {
		t.Helper()
		for _, line := range [][]string{
			{"goto", site.URL}, {"secret", "set", "new", "made-up", "--domain", "a.test"},
			{"profile", "import", "default", desktop.Write("none.json", "[]"), "--force"},
		} {
			testkit.Contains(t, desktop.Try(line...).Err, cause)
		}
		if stored() != before {
			t.Errorf("the files changed while %s", cause)
		}
	}
	k.Lock()
	refuses("the keychain is locked")
	k.Stop()
	refuses("no keychain answers")
	k.Restart()
	stripped.Run("goto " + site.URL)
	testkit.Contains(t, stripped.Run("eval", "document.cookie"), "sid=crumb")
}
