package browser_test

import (
	"os"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

type args = testkit.Args

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

// together runs tests side by side in one browser, each as an agent with a session of its own.
// A refusal comes after one second of waiting, not five.
func together(t *testing.T, tests map[string]func(*testing.T, *testkit.Agent)) {
	t.Parallel()
	user := testkit.NewObservedUser(t, "DECKHAND_ACTION_TIMEOUT=1s")
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, user.In(t).Agent("--isolated"))
		})
	}
}
