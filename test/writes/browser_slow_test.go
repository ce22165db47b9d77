//go:build slow

package writes_test

import (
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

func TestThroughTheExtension(t *testing.T) {
	t.Parallel()
	user, s := testkit.NewUser(t, "DECKHAND_WRITES=ask", "DECKHAND_CDP=extension"), newShop(t)
	chrome := user.Chrome()
	holdEveryWayOut(t, user, s)

	// The person's own press in the agent's tab is not held, and closing that tab releases nothing.
	user.Run("goto", s.URL+"/?watched")
	agents := chrome.Find("/?watched")
	agents.ClickOn("[onclick*=beacon]", 0)
	s.expect("beacon")
	user.Run("eval", "0") // covered by an earlier answer
	closing := ask(user, "click", "Beacon")
	agents.Eval(`navigator.sendBeacon = () => {}`)
	agents.Close()
	closing.say("no").outcome()

	// A socket that was open before the agent came is asked about at its first message.
	own := chrome.Open(s.URL + "/chat.html")
	own.Await(`document.title === 'open'`)
	own.Eval(`fetch('/w/own', {method: 'POST'})`)
	s.expect("chat", "own")
	ask(user, "click", "Say", "--session", "second").refuse()
	ask(user, "click", "Say", "--session", "second").allow("yes")
	s.expect("hi")

	user.Run("goto", s.URL, "--session", "second")
	own.Eval(`navigator.sendBeacon = () => {}`) // the tab stays open, and is the person's again when the browser quits
	ask(user, "click", "Fetch", "--session", "second")
	user.Run("daemon", "stop")
	chrome.Quit()
	s.expect()
}
