//go:build slow && linux

package setup_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/deckhand/deckhand/internal/driver/browser"
	"github.com/deckhand/deckhand/internal/testkit"
)

// confine gives the user a browser that, like a snap, has a /tmp of its own and cannot see deckhand's home.
func confine(user *testkit.User, comment string) {
	chromium, err := browser.Find(os.Getenv("DECKHAND_BROWSER"), "", false)
	if err != nil {
		user.T.Fatal(err)
	}
	script := user.Write("chromium-browser", fmt.Sprintf(`#!/bin/sh
# %s
exec bwrap --dev-bind / / --tmpfs /tmp --bind "$HOME" "$HOME" --tmpfs "$HOME/.deckhand" '%s' "$@"`, comment, chromium))
	if err := os.Chmod(script, 0o700); err != nil {
		user.T.Fatal(err)
	}
	user.Env = append(user.Env, "DECKHAND_BROWSER="+script)
}

func TestDoctorFindsABrowserThatCannotSeeOurFiles(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t)
	confine(user, "an unknown sandbox")
	testkit.Contains(t, user.Try("doctor").Out, "**call**, **FAULT**", "upload failed", "cannot read")
}

func TestASnapUploadsDownloadsAndKeepsLogins(t *testing.T) {
	t.Parallel()
	user, shop := testkit.NewUser(t), testkit.NewShop(t)
	confine(user, "stands in for /snap/bin/chromium")
	testkit.Contains(t, user.Run("doctor"), "a snap", "an upload and a download came through whole")
	user.Run("goto " + shop.URL + " && fill Name ann --submit")
	user.Run("daemon", "stop")
	testkit.Contains(t, user.Run("goto", shop.URL), "Hello ann", "the browser is a snap")
	user.Run("daemon", "stop")
	if left, _ := filepath.Glob(filepath.Join(user.Home, "../snap/chromium/common/*")); left != nil {
		t.Errorf("the snap's folder still has %q", left)
	}
}
