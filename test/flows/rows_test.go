package flows_test

import (
	"fmt"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/deckhand/deckhand/internal/feature/browser/document/office"
	"github.com/deckhand/deckhand/internal/testkit"
)

const guestBook = `<label>Name <input id=guest></label><button id=save>Save</button><p id=said></p><script>
	save.onclick = async () => {
		if (guest.value == 'ask') confirm('Really?');
		if (guest.value == 'bad' || guest.value == 'ask') return;
		await send(guest.value); said.textContent = 'Saved ' + guest.value; guest.value = '' };
	onbeforeunload = e => { if (guest.value) e.preventDefault() }</script>`

func read(t *testing.T, path string) string {
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func batchOf(t *testing.T, output string) string {
	found := regexp.MustCompile(`^run (\S+): `).FindStringSubmatch(output)
	if found == nil {
		t.Fatal("the run's id does not come first:", output)
	}
	return found[1]
}

func TestABadRowSpoilsNoOtherAndIsResumedAlone(t *testing.T) {
	user, d := newUser(t), newDesk(t, guestBook)
	d.record(user, "fill Name ann && click Save && text '#said'", "--var", "name=ann")
	user.Write("rows.csv", "id,name\n1,bad\n2,bob\n3,ask\n4,=cy\n")
	results := user.Write("results.csv", "")

	outcome := user.Try("flow", "run", "job", "--data", "rows.csv", "--output", "results.csv", "--keep-going")
	d.expect(t, "bob", "=cy")
	headline, _, _ := strings.Cut(outcome.Err, "\n")
	testkit.Contains(t, headline, "row 1", "the page sent no POST /send")
	testkit.Contains(t, read(t, results), "id,name,outcome,error,text\n1,bad,failed,", "2,bob,succeeded,,Saved bob\n", "4,'=cy,succeeded")

	run := batchOf(t, outcome.Out)
	user.Write("rows.csv", "id,name\n2,bob\n1,al\n3,di\n4,=cy\n")
	testkit.Contains(t, fails(t, user, "flow", "resume", run), "row 2 of the data has been changed or moved")
	user.Write("rows.csv", "id,name\n1,al\n2,bob\n3,di\n4,=cy\n")
	user.Run("flow", "resume", run)
	d.expect(t, "al", "di")
	testkit.Contains(t, read(t, results), "1,al,succeeded,,Saved al\n2,bob,succeeded,,Saved bob\n3,di,succeeded")
	testkit.Contains(t, user.Run("flow", "runs"), run+" job succeeded (the rows of rows.csv)")
	testkit.Contains(t, fails(t, user, "flow", "run", "job", "--data", "rows.csv", "--output", "rows.csv"), "would replace the data")
}

func TestAKilledBatchLeavesTheRowThatWasWriting(t *testing.T) {
	user := newUser(t)
	d := newDesk(t, `<label>Name <input id=guest></label>
		<button onclick="fetch('/slow?name=' + guest.value, {method: 'POST'})">Save</button>`)
	arrived := make(chan struct{})
	hold := sync.OnceFunc(func() { close(arrived) })
	d.HandleFunc("/slow", func(_ http.ResponseWriter, r *http.Request) {
		d.note(r.FormValue("name"))
		select {
		case <-arrived:
		default:
			if r.FormValue("name") == "bob" {
				hold()
				<-r.Context().Done()
			}
		}
	})
	d.record(user, "fill Name ann && click Save", "--var", "name=ann")
	user.Write("rows.csv", "name\nal\nbob\ncy\n")
	var output strings.Builder
	running := user.Command("flow", "run", "job", "--data", "rows.csv", "--output", "results.xlsx")
	running.Stdout = &output
	if err := running.Start(); err != nil {
		t.Fatal(err)
	}
	<-arrived
	daemon, err := os.FindProcess(user.DaemonPID())
	if err != nil || daemon.Kill() != nil {
		t.Fatal("the daemon was not killed:", err)
	}
	_ = running.Wait()
	run := batchOf(t, output.String())
	testkit.Contains(t, fails(t, user, "flow", "resume", run), "OUTCOME_UNKNOWN", "the write of row 2 may have happened")
	d.expect(t, "al", "bob", "cy")
	testkit.Contains(t, user.Run("table", "--file", "results.xlsx"), "al\tsucceeded", "bob\tunknown", "cy\tsucceeded")
	user.Run("flow", "resume", run, "--repeat")
	d.expect(t, "bob")
}

// The site answers only once three rows are at it together, and only to a visitor who is signed in.
func TestParallelRowsShareTheCallersLogins(t *testing.T) {
	t.Parallel()
	user, d := testkit.NewUser(t), newDesk(t, "")
	var together sync.WaitGroup
	together.Add(3)
	d.HandleFunc("/meet", func(w http.ResponseWriter, r *http.Request) {
		together.Done()
		together.Wait()
		d.note(r.FormValue("name") + " " + r.Header.Get("Cookie"))
		fmt.Fprint(w, "met")
	})
	workbook, err := office.WriteWorkbook([]string{"Name"}, [][]string{{"al"}, {"007"}, {"cy"}})
	if err != nil {
		t.Fatal(err)
	}
	user.Write("rows.xlsx", string(workbook))
	user.Write("job.yaml", "version: 1\nvariables: {name: x}\nsteps:\n- goto: "+d.URL+"/meet?name=${name}\n")
	session := []string{"--session", "own", "--isolated"}
	user.Run(append(session, "goto "+d.URL+`/shop && eval "document.cookie = 'who=ann'"`)...)
	user.Run(append(session, "flow", "run", "job.yaml", "--data", "rows.xlsx", "--parallel", "3")...)
	slices.Sort(d.log)
	d.expect(t, "007 who=ann", "al who=ann", "cy who=ann")
}
