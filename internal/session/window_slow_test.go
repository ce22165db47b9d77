//go:build slow

package session_test

import (
	"fmt"
	"os/exec"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

func TestLoginWindow(t *testing.T) {
	screen := testkit.Display(t)
	site := testkit.Page(t, `<title>Door</title><p id=state></p><script>
if (location.search) { document.cookie='sid=1'; localStorage.token='kept'; report('debugged '+navigator.webdriver+', '+localStorage.old) }
state.textContent=['found',document.cookie,localStorage.token].join()</script>`)
	user := testkit.NewUser(t, screen)
	user.Run("profile", "import", "default", user.Write("state.json", fmt.Sprintf(
		`{"cookies":[{"name":"old","value":"0","url":%[1]q}],"origins":[{"origin":%[1]q,"localStorage":[{"name":"old","value":"here"}]}]}`,
		site.URL)))
	agent := user.Agent()
	agent.Open("about:blank")
	testkit.Contains(t, user.Try("login", site.URL).Err, "BUSY", "1 session (an agent's own)", "--close-sessions")

	done := make(chan testkit.Outcome)
	go func() { done <- user.Try("login", site.URL+"/?in", "--close-sessions") }()
	testkit.Eventually(t, "the window has loaded its page", func() bool { return len(site.Reports()) > 0 }) // after two launches
	site.Expect("debugged false, here")
	agent.Fails("BUSY", "browser_navigate", args{"url": site.URL})
	closeWindow := exec.Command("xdotool", "search", "--sync", "--onlyvisible", "--name", "Door", "windowfocus", "--sync", "key", "ctrl+w")
	closeWindow.Env = []string{screen}
	if output, err := closeWindow.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	outcome := <-done
	testkit.Contains(t, outcome.Out+outcome.Err, "2 cookies and the storage of 1 origin")
	testkit.Contains(t, agent.Open(site.URL), "old=0", "sid=1", "kept")
	testkit.Contains(t, user.Run("profile", "export", "default"), "kept", "here")
	testkit.Contains(t, user.Run("--headed", "goto", site.URL), "a copy of the profile", "sid=1", "kept")
}
