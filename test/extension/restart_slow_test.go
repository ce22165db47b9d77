//go:build slow

package extension_test

import (
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/deckhand/deckhand/internal/base/process"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/driver/browser/relay"
	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
	"github.com/deckhand/deckhand/internal/testkit"
)

func kill(t *testing.T, pid int) {
	if found, err := os.FindProcess(pid); err != nil || found.Kill() != nil {
		t.Fatal("cannot end process", pid)
	}
}

func (d desk) awaitNewHost(restart func(old relay.Record)) {
	d.T.Helper()
	old := relay.Records(store.Home(d.Home))[0]
	restart(old)
	testkit.Eventually(d.T, "a new host listens", func() bool {
		isNewer := func(host relay.Record) bool { return host.StartedAt.After(old.StartedAt) }
		return slices.ContainsFunc(relay.Records(store.Home(d.Home)), isNewer)
	})
}

func TestEachPartCanRestart(t *testing.T) {
	t.Parallel()
	d, site := newDesk(t), testkit.Page(t, `<title>Counter</title><button onclick="this.after('Counted')">Count</button>`)
	agent := d.Agent()
	works := func() string {
		t.Helper()
		reply := agent.Run("goto " + site.URL + " && click Count")
		testkit.Contains(t, reply, "Counted")
		return reply
	}
	withNewHost := func(restart func(host relay.Record)) {
		t.Helper()
		d.awaitNewHost(restart)
		testkit.Contains(t, works(), "starts afresh")
	}
	works()

	d.Run("daemon", "stop")
	works()

	kill(t, d.DaemonPID())
	// The extension lets go of a dead daemon's tab, so another session finds it free.
	testkit.Eventually(t, "the tab is free", func() bool { return strings.Contains(d.Try("--standalone", "tabs").Out, "Counter") })
	works()

	withNewHost(func(host relay.Record) { kill(t, host.PID) })
	withNewHost(func(host relay.Record) {
		tab, ending := d.chrome.Open(site.URL), new(sync.Once)
		stop := tab.Listen(func(event cdp.Event) {
			if event.Method == protocol.EventServiceWorkerWorkerVersionUpdated {
				ending.Do(func() { protocol.ServiceWorkerStopAllWorkers{}.Send(tab.Session) })
			}
		})
		defer stop()
		protocol.ServiceWorkerEnable{}.Send(tab.Session)
		testkit.Eventually(t, "the host has gone with the worker", func() bool { return !process.IsAlive(host.PID) })
		d.chrome.Open(site.URL) // any event wakes it, sooner than its alarm
	})
	withNewHost(func(relay.Record) {
		d.chrome.Quit()
		testkit.Contains(t, d.Agent().Fails("NOT_FOUND", "browser_navigate", args{"url": site.URL}),
			"no browser with deckhand's extension is running")
		d.chrome.Start()
	})
}
