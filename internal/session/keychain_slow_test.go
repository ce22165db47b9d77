//go:build slow

package session_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/godbus/dbus/v5"

	"github.com/deckhand/deckhand/internal/testkit"
)

// A keyring is a real gnome-keyring, on a bus of its own that starts no service.
type keyring struct {
	t        *testing.T
	dir, bus string
	daemon   *exec.Cmd
	conn     *dbus.Conn
}

func startKeyring(t *testing.T) *keyring {
	k := &keyring{t: t, dir: testkit.ShortTempDir(t)}
	k.bus = "unix:path=" + filepath.Join(k.dir, "bus")
	settings := filepath.Join(k.dir, "bus.conf")
	err := os.WriteFile(settings, fmt.Appendf(nil, `<busconfig><type>session</type><listen>%s</listen><policy context="default">
<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`, k.bus), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	k.start("dbus-daemon", "--nofork", "--config-file", settings)
	testkit.Eventually(t, "the bus answers", func() bool {
		k.conn, err = dbus.Connect(k.bus)
		return err == nil
	})
	t.Cleanup(func() { _ = k.conn.Close() })
	k.restart()
	return k
}

func (k *keyring) start(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Env = []string{"HOME=" + k.dir, "XDG_RUNTIME_DIR=" + k.dir, "DBUS_SESSION_BUS_ADDRESS=" + k.bus}
	cmd.Stdin = strings.NewReader("made-up")
	if err := cmd.Start(); err != nil {
		k.t.Fatal(err)
	}
	k.t.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	return cmd
}

func (k *keyring) object(path dbus.ObjectPath) dbus.BusObject {
	return k.conn.Object("org.freedesktop.secrets", "/org/freedesktop/secrets"+path)
}

func (k *keyring) stop() {
	if k.daemon != nil {
		_, _ = k.daemon.Process.Kill(), k.daemon.Wait()
	}
}

// restart leaves it unlocked.
func (k *keyring) restart() {
	k.stop()
	k.daemon = k.start("gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets")
	testkit.Eventually(k.t, "the keyring is unlocked", func() bool {
		locked := true
		_ = k.object("/aliases/default").StoreProperty("org.freedesktop.Secret.Collection.Locked", &locked) // not there yet
		return !locked
	})
}

func (k *keyring) lock() {
	login := []dbus.ObjectPath{"/org/freedesktop/secrets/collection/login"}
	if err := k.object("").Call("org.freedesktop.Secret.Service.Lock", 0, login).Err; err != nil {
		k.t.Fatal(err)
	}
}

func TestKeychain(t *testing.T) {
	site := testkit.Page(t, `<input aria-label=Word onchange="report(this.value+' '+document.cookie)">`)
	k, stripped := startKeyring(t), testkit.NewUser(t)
	desktop := stripped.In(t)
	desktop.Env = append(slices.Clone(stripped.Env), "DBUS_SESSION_BUS_ADDRESS="+k.bus)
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
	k.lock()
	refuses("the keychain is locked")
	k.stop()
	refuses("no keychain answers")
	k.restart()
	stripped.Run("goto " + site.URL)
	testkit.Contains(t, stripped.Run("eval", "document.cookie"), "sid=crumb")
}
