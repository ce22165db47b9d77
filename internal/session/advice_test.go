package session_test

import (
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

func TestTheRemediesOfLowerLayersAreWorded(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t)
	fails := func(want string, line ...string) {
		t.Helper()
		testkit.Contains(t, user.Try(line...).Err, want)
	}
	fails("a javascript: address is a script; run it with `deckhand eval`", "goto", "javascript:void(0)")
	fails("a person can open it, or set it up with `deckhand extension install`", "--session", "own", "--cdp", "extension", "tabs")
	fails("no page is open; open one with `deckhand goto`", "click", "Save")
	user.Run("goto", testkit.Page(t, "<p>Hello").URL)
	fails("there is no tab 9; `deckhand tabs` lists them", "switch-tab", "9")
	fails("; close it with `deckhand session close`, or choose another with --session", "--allowed-domains", "127.0.0.1", "tabs")
}
