//go:build slow

package testkit

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/godbus/dbus/v5"
)

// A Keyring is a real gnome-keyring, on a bus of its own that starts no service.
type Keyring struct {
	Bus string // for DBUS_SESSION_BUS_ADDRESS

	t      testing.TB
	dir    string
	daemon *exec.Cmd
	conn   *dbus.Conn
}

// StartKeyring runs one, unlocked, until the test ends.
func StartKeyring(t testing.TB) *Keyring {
	k := &Keyring{t: t, dir: ShortTempDir(t)}
	k.Bus = "unix:path=" + filepath.Join(k.dir, "bus")
	settings := filepath.Join(k.dir, "bus.conf")
	err := os.WriteFile(settings, fmt.Appendf(nil, `<busconfig><type>session</type><listen>%s</listen><policy context="default">
<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`, k.Bus), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	k.start("dbus-daemon", "--nofork", "--config-file", settings)
	Eventually(t, "the bus answers", func() bool {
		k.conn, err = dbus.Connect(k.Bus)
		return err == nil
	})
	t.Cleanup(func() { _ = k.conn.Close() })
	k.Restart()
	return k
}

func (k *Keyring) start(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Env = []string{"HOME=" + k.dir, "XDG_RUNTIME_DIR=" + k.dir, "DBUS_SESSION_BUS_ADDRESS=" + k.Bus}
	cmd.Stdin = strings.NewReader("made-up")
	if err := cmd.Start(); err != nil {
		k.t.Fatal(err)
	}
	k.t.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	return cmd
}

func (k *Keyring) object(path dbus.ObjectPath) dbus.BusObject {
	return k.conn.Object("org.freedesktop.secrets", "/org/freedesktop/secrets"+path)
}

// Stop ends the keyring, and leaves the bus.
func (k *Keyring) Stop() {
	if k.daemon != nil {
		_, _ = k.daemon.Process.Kill(), k.daemon.Wait()
	}
}

// Restart leaves it unlocked.
func (k *Keyring) Restart() {
	k.Stop()
	k.daemon = k.start("gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets")
	Eventually(k.t, "the keyring is unlocked", func() bool {
		locked := true
		_ = k.object("/aliases/default").StoreProperty("org.freedesktop.Secret.Collection.Locked", &locked) // not there yet
		return !locked
	})
}

// Lock locks the default collection.
func (k *Keyring) Lock() {
	login := []dbus.ObjectPath{"/org/freedesktop/secrets/collection/login"}
	if err := k.object("").Call("org.freedesktop.Secret.Service.Lock", 0, login).Err; err != nil {
		k.t.Fatal(err)
	}
}

// Store adds an item to the default collection.
func (k *Keyring) Store(attributes map[string]string, value string) {
	const api = "org.freedesktop.Secret."
	secret := struct {
		Session           dbus.ObjectPath
		Parameters, Value []byte
		ContentType       string
	}{Value: []byte(value), ContentType: "text/plain"}
	err := k.object("").Call(api+"Service.OpenSession", 0, "plain", dbus.MakeVariant("")).Store(new(dbus.Variant), &secret.Session)
	if err == nil {
		properties := map[string]dbus.Variant{api + "Item.Attributes": dbus.MakeVariant(attributes)}
		err = k.object("/aliases/default").Call(api+"Collection.CreateItem", 0, properties, secret, false).Err
	}
	if err != nil {
		k.t.Fatal(err)
	}
}
