//go:build slow && linux

package faults_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/deckhand/deckhand/internal/testkit"
)

const (
	kills = 50
	// No call here waits for anything that takes this long, so one that does has hung.
	hung = 25 * time.Second
)

// A bank shows who is signed in, and counts what it is sent.
type bank struct {
	*testkit.Site
	mu   sync.Mutex
	paid map[string]int
}

func newBank(t *testing.T) *bank {
	b := &bank{paid: map[string]int{}, Site: testkit.Page(t, `<p id="state"></p>
<button onclick="document.cookie = 'sid=1'; localStorage.token = 'kept'">Sign in</button>
		<label>Note <input id="note"></label>
		<button onclick="localStorage.last = note.value; document.cookie = 'last=' + note.value;
fetch('/pay?note=' + note.value, {method: 'POST'})">Pay</button>
		<script>state.textContent = document.cookie.includes('sid=1') && localStorage.token === 'kept'
? 'Signed in' : 'A stranger'</script>`)}
	b.HandleFunc("/pay", func(_ http.ResponseWriter, r *http.Request) {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.paid[r.URL.Query().Get("note")]++
	})
	return b
}

func (b *bank) payments(note string) int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.paid[note]
}

func checkFiles(t *testing.T, home string) {
	err := filepath.WalkDir(home, func(path string, entry fs.DirEntry, err error) error {
		data, _ := os.ReadFile(path)
		switch {
		case err != nil || entry.IsDir():
		case strings.HasSuffix(path, ".json") && !json.Valid(data):
			t.Errorf("%s is damaged: %.200s", path, data)
		case strings.HasSuffix(path, ".jsonl"):
			for line := range strings.Lines(string(data)) {
				if !json.Valid([]byte(line)) {
					t.Errorf("%s has a damaged line: %.200s", path, line)
				}
			}
		}
		return err
	})
	if err != nil {
		t.Error(err)
	}
}

func TestKilledInMidCall(t *testing.T) {
	for _, victim := range []string{"renderer", "browser", "daemon", "client"} {
		t.Run(victim, func(t *testing.T) {
			temp := testkit.ShortTempDir(t)
			b, user, moments := newBank(t), testkit.NewUser(t, "TMPDIR="+temp), rand.New(rand.NewPCG(1, uint64(len(victim))))
			user.Run("goto " + b.URL + " && click 'Sign in'")
			user.Run("flow", "begin")
			user.Run("goto " + b.URL + " && fill Note first && click Pay")
			user.Run("flow", "save", "pay", "--var", "note=first")
			client := user.Command("mcp", "--tools", "browser,flows")
			agent := testkit.Connect(t, &sdk.CommandTransport{Command: client}, nil)
			began := time.Now()
			agent.Call("flow_run", testkit.Args{"name": "pay"})
			lasts, endings, daemons := time.Since(began), map[string]int{}, map[int]bool{}

			for round := range kills {
				note, daemon := fmt.Sprint("n", round), user.DaemonPID()
				daemons[daemon] = true
				pids := map[string][]int{
					"renderer": user.BrowserProcesses(daemon, "--type=renderer"), "browser": user.BrowserProcesses(daemon, "main"),
					"daemon": {daemon}, "client": {client.Process.Pid},
				}[victim]
				killed := make(chan struct{})
				time.AfterFunc(time.Duration(moments.Int64N(int64(lasts))), func() {
					defer close(killed)
					for _, pid := range pids {
						_ = syscall.Kill(pid, syscall.SIGKILL) // it may have ended with another
					}
				})
				ending := endingOf(t, agent, note)
				<-killed
				testkit.Eventually(t, "the victim is gone", func() bool { return !slices.ContainsFunc(pids, isRunning) })
				endings[ending]++

				if victim == "client" {
					client = user.Command("mcp", "--tools", "browser,flows")
					agent = testkit.Connect(t, &sdk.CommandTransport{Command: client}, nil)
				}
				testkit.Contains(t, agent.Open(b.URL), "Signed in")
				switch paid := b.payments(note); {
				case paid > 1, ending == "success" && paid != 1:
					t.Errorf("round %d ended with %s, and paid %d times", round, ending, paid)
				case !slices.Contains([]string{"success", "BROWSER_CRASHED", "OUTCOME_UNKNOWN", "hung up"}, ending):
					t.Errorf("round %d ended with %s", round, ending)
				}
			}
			t.Log(endings)
			agent.Call("flow_run", testkit.Args{"name": "pay"})
			testkit.Lacks(t, user.Run("flow", "runs", "--limit", "100"), "running")
			daemons[user.DaemonPID()] = true
			user.Run("daemon", "stop")
			checkFiles(t, user.Home)
			for daemon := range daemons {
				testkit.Eventually(t, "no browser is left", func() bool { return user.BrowserProcesses(daemon, "") == nil })
			}
			if left, _ := filepath.Glob(temp + "/*"); left != nil {
				t.Errorf("these were left behind: %q", left)
			}
		})
	}
}

// endingOf runs the flow, and returns "success", "hung up", or the failure's code with its message unless that is an expected one.
func endingOf(t *testing.T, agent *testkit.Agent, note string) string {
	ctx, cancel := context.WithTimeout(t.Context(), hung)
	defer cancel()
	args := testkit.Args{"name": "pay", "vars": testkit.Args{"note": note}}
	result, err := agent.CallTool(ctx, &sdk.CallToolParams{Name: "flow_run", Arguments: args})
	switch {
	case ctx.Err() != nil:
		return "no answer"
	case err != nil:
		return "hung up"
	case !result.IsError:
		return "success"
	}
	text := result.Content[0].(*sdk.TextContent).Text
	if code := regexp.MustCompile(`"error":"(BROWSER_CRASHED|OUTCOME_UNKNOWN)"`).FindStringSubmatch(text); code != nil {
		return code[1]
	}
	return text
}

func isRunning(pid int) bool {
	// Its files stay open until its last thread has gone.
	threads, _ := os.ReadDir(fmt.Sprintf("/proc/%d/task", pid))
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return err == nil && (len(threads) > 1 || !strings.Contains(string(stat), ") Z "))
}

func TestTenClientsStartAtOnce(t *testing.T) {
	site, user := testkit.Page(t, "<title>Hello</title>"), testkit.NewUser(t)
	for range 3 {
		var all sync.WaitGroup
		for i := range 10 {
			all.Go(func() {
				outcome := user.Try("--session", fmt.Sprint("s", i), "--profile", "shared", "goto", site.URL)
				testkit.Contains(t, outcome.Out+outcome.Err, `"Hello"`)
			})
		}
		all.Wait()
		if browsers := user.BrowserProcesses(user.DaemonPID(), "main"); len(browsers) != 1 {
			t.Errorf("%d browsers were launched", len(browsers))
		}
		user.Run("daemon", "stop")
	}
	if log, _ := os.ReadFile(filepath.Join(user.Home, "deckhand.log")); strings.Count(string(log), "the daemon started") != 3 {
		t.Errorf("three starts left this log:\n%s", log)
	}
}
