//go:build slow

package session_test

import (
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

func TestTheHeadlessShellKeepsLoginsAndSeparatesSessions(t *testing.T) {
	t.Parallel()
	site, user := loginSite(t), testkit.NewUser(t, "DECKHAND_BROWSER=chromium-headless-shell")
	user.Run("goto " + site.URL + " && click 'Sign in' && wait --text stored")
	user.Run("daemon", "stop")
	testkit.Contains(t, user.Run("goto", site.URL), "cookie yes, item yes")
	for range 2 {
		testkit.Contains(t, user.Agent("--isolated").Open(site.URL), "cookie no, item no")
	}
	user.Run("doctor")
}
