//go:build slow && linux

package faults_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

const ownMounts = "DECKHAND_TEST_OWN_MOUNTS"

// withSmallDisk gives the user a home on a disk of its own. For that the test runs again, in a
// namespace whose mounts nobody else sees; it returns nil in the first run.
func withSmallDisk(t *testing.T) *testkit.User {
	if os.Getenv(ownMounts) == "" {
		again := exec.Command("unshare", "--map-root-user", "--mount", os.Args[0], "-test.run", "^"+t.Name()+"$")
		again.Env = append(os.Environ(), ownMounts+"=1")
		if output, err := again.CombinedOutput(); err != nil {
			t.Errorf("%v\n%s", err, output)
		}
		return nil
	}
	user := testkit.NewUser(t)
	must(t, os.Mkdir(user.Home, 0o700))
	must(t, syscall.Mount("tmpfs", user.Home, "tmpfs", 0, "size=64m,mode=700"))
	t.Cleanup(func() {
		user.Try("daemon", "stop")
		must(t, syscall.Unmount(user.Home, syscall.MNT_DETACH))
	})
	return user
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// furnish stores a login, a flow, a secret and a setting.
func furnish(user *testkit.User, b *bank) {
	user.Run("goto " + b.URL + " && click 'Sign in' && fill Note first && click Pay")
	user.Run("flow", "save", "pay")
	user.Run("secret", "set", "pin", "made-up-word", "--domain", "127.0.0.1")
	user.Run("config", "set", "viewport", "900x700")
}

func checkFurniture(t *testing.T, user *testkit.User, b *bank) {
	testkit.Contains(t, user.Run("goto", b.URL), "Signed in")
	kept := user.Run("flow", "run", "pay") + user.Run("secret", "list") + user.Run("config", "get", "viewport")
	testkit.Contains(t, kept, "pay succeeded", "pin", "900x700")
	checkFiles(t, user.Home)
}

func checkWritesAreRefused(t *testing.T, user *testkit.User, cause string) {
	for _, args := range [][]string{
		{"flow", "save", "pay", "--overwrite", "--yaml", "version: 1\nsteps: [title]"}, {"flow", "run", "pay"},
		{"secret", "set", "other", "made-up-too", "--domain", "127.0.0.1"}, {"config", "set", "viewport", "800x600"},
	} {
		outcome := user.Try(args...)
		t.Logf("%q: %s", args[:2], outcome.Err)
		if outcome.Code == 0 {
			t.Errorf("%q succeeded: %s", args, outcome.Out)
		}
		testkit.Contains(t, outcome.Out+outcome.Err, cause)
	}
}

func TestAFullDisk(t *testing.T) {
	user := withSmallDisk(t)
	if user == nil {
		return
	}
	b, filler := newBank(t), filepath.Join(user.Home, "filler")
	furnish(user, b)
	if os.WriteFile(filler, make([]byte, 64<<20), 0o600) == nil {
		t.Fatal("the disk did not fill")
	}
	checkWritesAreRefused(t, user, "no space left")
	// Browsing goes on, and says that the login could not be kept.
	for range 30 { // enough to fill the audit log's last page
		user.Try("click", "Sign in")
	}
	outcome := user.Try("fill Note second && click Pay")
	testkit.Contains(t, outcome.Out+outcome.Err, "the logins were not saved", "the audit log was not written", "no space left")

	must(t, os.Remove(filler))
	checkFurniture(t, user, b)
}

func TestAReadOnlyHome(t *testing.T) {
	user := withSmallDisk(t)
	if user == nil {
		return
	}
	b := newBank(t)
	furnish(user, b)
	daemon := user.DaemonPID()
	user.Run("daemon", "stop")
	testkit.Eventually(t, "its log is closed", func() bool { return !isRunning(daemon) })
	must(t, syscall.Mount("", user.Home, "", syscall.MS_REMOUNT|syscall.MS_RDONLY, ""))
	checkWritesAreRefused(t, user, "read-only")
	testkit.Contains(t, user.Run("flow", "check", "pay"), "no mistake")

	must(t, syscall.Mount("", user.Home, "", syscall.MS_REMOUNT, ""))
	checkFurniture(t, user, b)
}
