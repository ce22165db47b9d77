//go:build slow && linux

// Package faults_test wears deckhand down, and breaks what it stands on.
package faults_test

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/deckhand/deckhand"
	"github.com/deckhand/deckhand/internal/testkit"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

type holdings struct{ goroutines, handles, heapKB int }

func measure() holdings {
	runtime.GC()
	runtime.GC() // pools empty in two
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	handles, _ := os.ReadDir("/proc/self/fd")
	return holdings{runtime.NumGoroutine(), len(handles), int(memory.HeapAlloc >> 10)}
}

// The engine runs in this process, so that what it holds can be counted.
func TestTenThousandCalls(t *testing.T) {
	const sessions, callsARound, roundsALap, laps = 20, 10, 10, 5
	site := testkit.Page(t, `<label>Name <input id="who"></label>
<button onclick="fetch('/delay?body=' + who.value).then(r => r.text())
.then(t => out.textContent = 'Hello ' + t)">Greet</button>
		<p id="out"></p><a href="/?next">Next</a><table><tr><th>A<th>B<tr><td>1<td>2</table>`)
	engine, err := deckhand.New(deckhand.Options{
		Home: t.TempDir(), Tools: []string{"browser", "devtools", "flows"}, Settings: map[string]string{"action_timeout": "30s"},
	})
	if err != nil {
		t.Fatal(err)
	}
	defer engine.Close()
	round := func(session, name string) {
		for _, c := range [callsARound]struct {
			tool, says string
			args       testkit.Args
		}{
			{"browser_navigate", "Greet", testkit.Args{"url": site.URL}},
			{"browser_form_input_fill", "Name", testkit.Args{"selector": "Name", "value": name}},
			{"browser_click", "Hello " + name, testkit.Args{"selector": "Greet"}},
			{"browser_snapshot", name, nil},
			{"browser_evaluate", name, testkit.Args{"script": "who.value"}},
			{"browser_get_text", "Hello " + name, nil},
			{"browser_table", "1\t2", nil},
			{"browser_press_key", "Tab", testkit.Args{"key": "Tab"}},
			{"browser_wait_for", "holds", testkit.Args{"text": name}},
			{"browser_tab_list", site.URL, nil},
		} {
			if result, err := engine.Call(t.Context(), session, c.tool, c.args); err != nil || !strings.Contains(result.Text, c.says) {
				t.Errorf("%s, %s: %v %s", name, c.tool, err, result.Text)
			}
		}
	}
	var warm, now holdings
	for lap := range laps {
		var all sync.WaitGroup
		for session := range sessions {
			all.Go(func() {
				for n := 0; n < roundsALap && !t.Failed(); n++ {
					round(fmt.Sprint(session), fmt.Sprintf("s%d-%d-%d", session, lap, n))
				}
			})
		}
		all.Wait()
		// Half of the sessions go on, and the others make way for new ones.
		for session := range sessions / 2 {
			engine.EndConversation(fmt.Sprint(session))
			// The history and the request log have limits that a lap does not reach, and would pass for a leak.
			args := testkit.Args{"script": "requests --clear && flow begin"}
			if _, err := engine.Call(t.Context(), fmt.Sprint(sessions/2+session), "browser_run", args); err != nil {
				t.Fatal(err)
			}
		}
		now = measure()
		t.Logf("after %d calls: %+v", (lap+1)*sessions*roundsALap*callsARound, now)
		if lap == 1 {
			warm = now
		}
	}
	if now.goroutines > warm.goroutines+sessions || now.handles > warm.handles+sessions || now.heapKB > warm.heapKB+1<<10 {
		t.Errorf("it held %+v when warm, and %+v at the end", warm, now)
	}
}
