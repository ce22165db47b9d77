//go:build slow && linux

// Package grid_test runs deckhand against a real Selenium hub and two nodes on loopback.
// scripts/install-slow-tools installs them.
package grid_test

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

// A hub has nodes with one slot each, so that a second session must land on the other node.
type hub struct {
	t     *testing.T
	URL   string
	nodes map[string]*exec.Cmd // by URL
}

func freePort(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}

// startGrid gives each node a disk of its own: it sees an empty folder in place of hidden, and
// nobody else sees its temporary files.
func startGrid(t *testing.T, hidden string) *hub {
	driver, err := exec.LookPath("chromedriver")
	jars, _ := filepath.Abs("../../.tools/selenium")
	if _, missing := os.Stat(jars); err != nil || missing != nil {
		t.Fatalf("run scripts/install-slow-tools first: %v, %v", err, missing)
	}
	port := freePort(t)
	h := &hub{t: t, URL: "http://ann:hunter2@127.0.0.1:" + port, nodes: map[string]*exec.Cmd{}}
	bus := []string{"--publish-events", "tcp://127.0.0.1:" + freePort(t), "--subscribe-events", "tcp://127.0.0.1:" + freePort(t)}
	selenium := func(temp, role, port string, flags ...string) []string {
		return append(append([]string{
			"java", "-XX:TieredStopAtLevel=1", "-Djava.io.tmpdir=" + temp, "-cp", jars + "/*", "org.openqa.selenium.grid.Main",
			role, "--host", "127.0.0.1", "--port", port, "--tracing", "false",
		}, bus...), flags...)
	}
	h.start(selenium(t.TempDir(), "hub", port, "--username", "ann", "--password", "hunter2"))
	for range 2 {
		temp, err := os.MkdirTemp("", "node") // short, for the browser's sockets
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { os.RemoveAll(temp) })
		port := freePort(t)
		h.nodes["http://127.0.0.1:"+port] = h.start(append([]string{
			"unshare", "--map-root-user", "--mount", "--pid", "--kill-child", "--mount-proc", "sh", "-c",
			`mount -t tmpfs none "$1" && mount -t tmpfs none "$2" && export TMPDIR="$2" HOME="$2" && shift 2 && exec "$@"`,
			"node", hidden, temp,
		}, selenium(temp, "node", port, "--register-cycle", "1", "--detect-drivers", "false", "--driver-configuration",
			"display-name=Chromium", "max-sessions=1", "webdriver-executable="+driver, `stereotype={"browserName":"chrome"}`)...))
	}
	testkit.Eventually(t, "both nodes have joined", func() bool { return len(h.busyNodes()) == 2 })
	return h
}

func (h *hub) start(words []string) *exec.Cmd {
	log, err := os.CreateTemp("", "selenium-")
	if err != nil {
		h.t.Fatal(err)
	}
	defer log.Close()
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = log, log, &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	if err := cmd.Start(); err != nil {
		h.t.Fatal(err)
	}
	h.t.Cleanup(func() {
		_, _ = cmd.Process.Kill(), cmd.Wait()
		if output, _ := os.ReadFile(log.Name()); h.t.Failed() {
			h.t.Logf("%s said:\n%s", words[0], output[max(len(output)-2000, 0):])
		}
		os.RemoveAll(log.Name())
	})
	return cmd
}

// busyNodes says of each node that is up whether its slot is taken.
func (h *hub) busyNodes() map[string]bool {
	response, err := http.Get(h.URL + "/status")
	if err != nil {
		return nil
	}
	defer response.Body.Close()
	var status struct {
		Value struct {
			Nodes []struct {
				URI, Availability string
				Slots             []struct{ Session any }
			}
		}
	}
	_ = json.NewDecoder(response.Body).Decode(&status) // a hub that is starting has no nodes
	busy := map[string]bool{}
	for _, node := range status.Value.Nodes {
		if node.Availability == "UP" {
			busy[node.URI] = node.Slots[0].Session != nil
		}
	}
	return busy
}

// awaitQueued waits until a request for a browser is in the hub's queue.
func (h *hub) awaitQueued() {
	testkit.Eventually(h.t, "a request is queued", func() bool {
		response, err := http.Get(h.URL + "/se/grid/newsessionqueue/queue")
		if err != nil {
			h.t.Fatal(err)
		}
		defer response.Body.Close()
		var queue struct{ Value []any }
		return json.NewDecoder(response.Body).Decode(&queue) == nil && len(queue.Value) > 0
	})
}

// awaitTaken waits until that many slots are taken, and returns their nodes.
func (h *hub) awaitTaken(slots int) (nodes []string) {
	h.t.Helper()
	testkit.Eventually(h.t, fmt.Sprintf("%d slots are taken", slots), func() bool {
		nodes = nil
		for node, busy := range h.busyNodes() {
			if busy {
				nodes = append(nodes, node)
			}
		}
		return len(nodes) == slots
	})
	return nodes
}
