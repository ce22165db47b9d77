package testkit_test

import (
	"os"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

const observedPage = `<style>.row:hover { background: gold }</style>
<canvas id=sheet width=200 height=100></canvas>
<button onclick="sheet.getContext('2d').fillRect(20, 20, 30, 1)">Underline</button>
<p class=row><button>Save</button> <button>Delete</button></p>
<label>Name <input></label> <label>City <input></label> <label><input type=checkbox> Gift</label>
<p><progress></progress></p>
<iframe src="{{OTHER}}/frame.html"></iframe>`

// Each case tells the observer of one chain and runs another, as a driver with that fault would.
func TestObserver(t *testing.T) {
	t.Parallel()
	site := testkit.Pages(t, map[string]string{"index.html": observedPage, "frame.html": "<button>Pay</button>"})
	agent := testkit.NewObservedUser(t).Agent()
	observer := agent.Observer
	agent.Open(site.URL)
	agent.Observer = nil
	for _, c := range []struct{ asked, sent, fault string }{
		{"click Save", "click Save", ""},
		{"click Name", "click Name", ""},
		{"click City", "click City", ""},
		{"click Underline", "click Underline", "but the pixels in (28,28)-(58,29) did"},
		{"click Save", "dblclick Save", "2 presses arrived"},
		{"click Pay", "dblclick Pay", "2 presses arrived"},
		{"click Save", "click Delete", `arrived at another element, ["Delete"]`},
		{"fill Gift true", "click Gift && click Gift", "was pressed twice"},
		{"press Tab", "press Tab && press Tab", "2 keys arrived"},
		{"fill Name Ann", "press Name Enter && press Enter", "Enter arrived 2 times"},
		{"type Name Ann", "type Name Ann", ""},
		{"type Name Bob", "type Name Bob && type Name Bob", `the text "BobBob" arrived`},
		{"type Name Oslo", "type City Oslo", `text for ["name"] arrived at another element`},
	} {
		steps, err := testkit.ParseSteps(c.asked)
		if err != nil {
			t.Fatal(err)
		}
		faults := strings.Join(observer.Check(steps, func() string {
			agent.Run(c.sent)
			if c.asked == c.sent && strings.HasPrefix(c.sent, "click") {
				return "clicked; nothing visible changed"
			}
			return "done"
		}), "\n")
		if !strings.Contains(faults, c.fault) || c.fault == "" && faults != "" {
			t.Errorf("%q in place of %q: the faults are %q, want %q", c.sent, c.asked, faults, c.fault)
		}
	}
}
