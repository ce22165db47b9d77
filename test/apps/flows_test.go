//go:build slow

package apps_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

// A savedJob is a job that was saved with `flow save` and no edit.
type savedJob struct {
	*job
	runs int
}

func saveJob(j *job, variables map[string]string) *savedJob {
	j.t.Log(j.agent.Call("flow_save", testkit.Args{"name": "job", "vars": variables}))
	saved := j.user.Run("flow", "show", "job")
	testkit.Lacks(j.t, saved, password)
	j.t.Log(saved)
	return &savedJob{job: j}
}

// runOn runs the flow in a new session, and returns all that it said.
func (s *savedJob) runOn(a *app, succeeds bool, variables ...string) string {
	s.t.Helper()
	s.runs++
	session := []string{"--session", fmt.Sprint("replay-", s.runs), "--isolated"}
	args := append(slices.Clone(session), "flow", "run", "job", "--var", "site="+a.url)
	for _, variable := range variables {
		args = append(args, "--var", variable)
	}
	outcome := s.user.Try(args...)
	s.t.Log(outcome.Out, outcome.Err)
	if (outcome.Code == 0) != succeeds {
		s.t.Fatalf("the run exited with %d", outcome.Code)
	}
	s.user.Run(append(session, "session", "close")...)
	return outcome.Out + outcome.Err
}

// block puts a folder where the application saves a file.
func (a *app) block(name string) {
	path := filepath.Join(a.dir, name)
	if err := errors.Join(os.RemoveAll(path), os.MkdirAll(filepath.Join(path, "taken"), 0o700)); err != nil {
		a.t.Fatal(err)
	}
}

func TestNodeREDAsAFlow(t *testing.T) {
	a := startNodeRED(t)
	j := newJob(t, a.url, "--tools", "browser,flows")
	j.run("goto %s && wait --text inject && snapshot --boxes", a.url)
	sheet := j.refAfter(`link "Flow 1"`, "scrollable")
	j.run("drag inject %s --at 150,100", sheet)
	j.run("drag %s %s --at 350,200", j.ref(`clickable "function"`), sheet)
	j.run("drag debug %s --at 550,100", sheet)
	j.run("drag 'timestamp output' 'function 1 input'")
	j.run("drag 'function 1 output' 'debug 1 input'")
	j.run(`dblclick 'clickable "function 1"'`)
	j.run("fill Name Answer %s %s && click Done", j.ref("return msg;"), "msg.payload = 6 * 7;\nreturn msg;")
	j.run("click Deploy")
	saved := saveJob(j, map[string]string{"node": "Answer", "sum": "6 * 7"})

	fresh := startNodeRED(t)
	saved.runOn(fresh, true)
	testkit.Contains(t, fresh.get("/flows"), `"name":"Answer"`, "6 * 7", `"wires":[["`)

	fresh = startNodeRED(t)
	saved.runOn(fresh, true, "node=Dozen", "sum=3 * 4")
	testkit.Contains(t, fresh.get("/flows"), `"name":"Dozen"`, "3 * 4", `"wires":[["`)

	fresh = startNodeRED(t)
	fresh.block("flows.json")
	testkit.Contains(t, saved.runOn(fresh, false), `"Deploy") failed`)
}

func TestStreamlitAsAFlow(t *testing.T) {
	a := startStreamlit(t, "app.py")
	j := newJob(t, a.url, "--tools", "browser,flows")
	j.run("goto %s && wait --text Password && snapshot", a.url)
	j.run("fill User ann Password wrong --submit")
	signInAndFilterSales(j)
	j.run("click 'Download sales'")
	j.run("click Save")
	saved := saveJob(j, map[string]string{"region": "South"})

	fresh := startStreamlit(t, "app.py")
	saved.runOn(fresh, true, "password="+password)
	saved.runOn(fresh, true, "password="+password, "region=North")
	want := a.read("saved.jsonl")
	if stored := fresh.read("saved.jsonl"); want == "" || stored != want+strings.Replace(want, "South", "North", 1) {
		t.Errorf("the runs saved %sand the job %s", stored, want)
	}

	fresh.block("saved.jsonl")
	testkit.Contains(t, saved.runOn(fresh, false, "password="+password), `"Save") failed`)
}
