package session_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/deckhand/deckhand/internal/testkit"
)

func TestPauseOutlastsTheIdleTimeouts(t *testing.T) {
	t.Parallel()
	site, user := testkit.Page(t, "Basket"), testkit.NewUser(t, "DECKHAND_IDLE_TIMEOUT=2s")
	user.Run("goto", site.URL)
	user.Run("live", "pause")
	user.Run("--session", "clock", "tabs")
	testkit.Eventually(t, "a younger session has timed out", func() bool { return !strings.Contains(user.Run("session", "list"), "clock") })
	testkit.Contains(t, user.Try("text").Err, "BUSY", "paused")
	user.Run("live", "resume")
	testkit.Eventually(t, "the resumed session has timed out", func() bool {
		return strings.Contains(user.Run("session", "list"), "no session")
	})
}

func TestIdleSessionClosesWhileATriggerPolls(t *testing.T) {
	t.Parallel()
	site := testkit.Page(t, `<script>setInterval(() => {
	const request = new XMLHttpRequest; request.open('GET', '/stall', false); request.send() }, 200)</script>`)
	stalls := make(chan time.Duration, 1)
	site.HandleFunc("/stall", func(http.ResponseWriter, *http.Request) {
		select {
		case stall := <-stalls:
			time.Sleep(stall) // the page stands still across its timeout, and so does the poll
		default:
		}
	})
	user := testkit.NewUser(t, "DECKHAND_IDLE_TIMEOUT=3s")
	user.Write("../.deckhand/flows/job.yaml", "version: 1\nsteps: [title]\n")
	user.Run("trigger", "add", "watch", "job", "--appears", "#never")
	user.Run("goto", site.URL)
	stalls <- 4 * time.Second
	testkit.Eventually(t, "the session has closed", func() bool { return strings.Contains(user.Run("session", "list"), "no session") })
}

func TestClosingBesideOtherTabCommands(t *testing.T) {
	t.Parallel()
	site, user := testkit.Page(t, "Basket"), testkit.NewUser(t)
	user.Run("--session", "keeper", "goto", site.URL)
	first, second := user.Agent("--session", "shared", "--profile", "keeper"), user.Agent("--session", "shared", "--profile", "keeper")
	try := func(agent *testkit.Agent, tool string, given args) {
		if _, reply := agent.Try(tool, given); strings.Contains(reply, "INTERNAL") {
			t.Errorf("%s: %s", tool, reply)
		}
	}
	for round := range 12 {
		var both sync.WaitGroup
		first.Open(site.URL)
		both.Go(func() { try(first, "browser_new_tab", args{"url": site.URL}) })
		both.Go(func() {
			time.Sleep(time.Duration(round) * 3 * time.Millisecond) // to land in another part of new-tab each time
			try(second, "browser_close", nil)
		})
		both.Wait()
		try(first, "browser_close_tab", nil)

		var index int
		if _, err := fmt.Sscanf(first.Call("browser_new_tab", args{"url": site.URL}), "tab %d", &index); err != nil {
			t.Fatal(err)
		}
		both.Go(func() { try(first, "browser_switch_tab", args{"index": index}) })
		both.Go(func() { try(second, "browser_close_tab", args{"index": index}) })
		both.Wait()
	}
}
