//go:build slow

package apps_test

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/command/chain"
	"github.com/deckhand/deckhand/internal/testkit"
)

// maxDisputes is how many lines of one job's snapshots the judges may dispute.
const maxDisputes = 3

// A job is a scripted agent. It is held to the rule, its actions are observed, its pages are judged, and what it pays is counted.
type job struct {
	t     *testing.T
	user  *testkit.User
	agent *testkit.Agent
	shown shown
	last  string // reply

	calls, failed int
}

// newJob makes an agent that has been told only the address of the application.
func newJob(t *testing.T, address string, flags ...string) *job {
	user := testkit.NewObservedUser(t)
	j := &job{t: t, user: user, agent: user.Agent(flags...), shown: shown{address: address}}
	j.agent.Observer.JudgeEachPage(maxDisputes)
	t.Cleanup(func() { t.Logf("%d calls, %d failed, %d bytes", j.calls, j.failed, len(j.shown.replies)) })
	return j
}

// limit fails the test if the job has taken more calls by its end.
func (j *job) limit(maxCalls int) {
	j.t.Cleanup(func() {
		if j.calls > maxCalls {
			j.t.Errorf("the job may take %d calls", maxCalls)
		}
	})
}

// run runs a chain that must succeed. Each %s in it stands for one word.
func (j *job) run(script string, words ...any) string {
	j.t.Helper()
	if !j.try(script, words...) {
		j.t.FailNow()
	}
	return j.last
}

// try is run for a chain that may fail.
func (j *job) try(script string, words ...any) (succeeded bool) {
	j.t.Helper()
	for i, word := range words {
		if text, isText := word.(string); isText {
			words[i] = chain.Quote(text)
		} else {
			words[i] = fmt.Sprint(word)
		}
	}
	script = fmt.Sprintf(script, words...)
	if err := j.shown.check(script); err != nil {
		j.t.Fatalf("%s breaks the rule: %v", script, err)
	}
	result, reply := j.agent.Try("browser_run", testkit.Args{"script": script})
	j.calls++
	if result.IsError {
		j.failed++
	}
	j.last, j.shown.replies = reply, j.shown.replies+reply+"\n"
	j.t.Logf("> %s (%d bytes)\n%s", script, len(reply), reply)
	return !result.IsError
}

// ref is that of the control that was shown last on a line which holds text.
func (j *job) ref(text string) int {
	j.t.Helper()
	found := 0
	for line := range strings.Lines(j.shown.replies) {
		if ref, has := testkit.NumberOf(line); has && strings.Contains(line, text) {
			found = ref
		}
	}
	if found == 0 {
		j.t.Fatalf("no reply has shown a ref for %q", text)
	}
	return found
}

// refAfter is that of the first control in the last reply whose line holds text, from the line that holds anchor on.
func (j *job) refAfter(anchor, text string) int {
	j.t.Helper()
	at := strings.Index(j.last, anchor)
	if at < 0 {
		j.t.Fatalf("the last reply lacks %q", anchor)
	}
	return testkit.Number(j.t, j.last[strings.LastIndexByte(j.last[:at], '\n')+1:], text)
}

// savedFile is the content of the file that the last reply says was saved or downloaded.
func (j *job) savedFile() string {
	j.t.Helper()
	path := regexp.MustCompile(`(?:saved|to) "(/[^"]+)"`).FindStringSubmatch(j.last)
	if path == nil {
		j.t.Fatal("the last reply names no file")
	}
	content, err := os.ReadFile(path[1])
	if err != nil {
		j.t.Fatal(err)
	}
	return string(content)
}
