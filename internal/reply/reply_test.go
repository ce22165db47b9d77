package reply

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/action"
	"github.com/deckhand/deckhand/internal/driver/page"
	"github.com/deckhand/deckhand/internal/driver/snapshot"
)

// idReader gives each control its id as its ref.
type idReader struct{}

func (idReader) Show(line snapshot.Line) int        { return line.ID }
func (idReader) IsRepeated(line snapshot.Line) bool { return line.Repeats }

func done(step action.Step) action.Step {
	step.Outcome = action.Done
	return step
}

func filled(name string) action.Step { return done(action.Step{Kind: action.Fill, Target: name}) }

func TestAction(t *testing.T) {
	const origin = "http://shop.test"
	click := []action.Step{done(action.Step{Kind: action.Click, Target: "Save"})}
	post := func(status int) []action.Request {
		return []action.Request{{Method: "POST", URL: origin + "/save?token=x", Origin: origin, Status: status}}
	}
	after := &snapshot.Snapshot{Lines: []snapshot.Line{{Text: `"Saved"`}, {Element: page.Element{ID: 7}, Text: `link "Undo"`}}}
	changes := []snapshot.Change{{Index: 0, Kind: snapshot.Modified}, {Index: 1, Kind: snapshot.Added}}
	for want, result := range map[string]action.Result{
		"clicked Save; nothing visible changed":                 {Steps: click, Diff: &snapshot.Diff{After: after}},
		"clicked Save; POST /save 200; nothing visible changed": {Steps: click, Requests: post(200)},
		"clicked Save; POST /save 500":                          {Steps: click, Requests: post(500)},
		"clicked Save; POST /save is still unanswered":          {Steps: click, Requests: post(0)},
		"clicked Save": {Steps: click, DiffSkipped: true},
		"clicked Save; what changed is not known: it hangs": {Steps: click, DiffErr: errors.New("it hangs")},
		"clicked Save\n~ \"Saved\"\n+ link \"Undo\" [7]":    {Steps: click, Diff: &snapshot.Diff{After: after, Changes: changes}},
		"clicked Save; now at http://shop.test/a (HTTP 404)": {
			Steps: click, DiffSkipped: true, Status: 404, Navigation: &action.Navigation{URL: origin + "/a"},
		},
	} {
		result.Origin, result.ExpectsChange = origin, true
		if got := Action(idReader{}, result); got != want {
			t.Errorf("the reply is %q, want %q", got, want)
		}
	}
}

func TestSteps(t *testing.T) {
	password := done(action.Step{Kind: action.Fill, Target: "B", Holds: &action.FieldValue{Length: 4, Concealed: true}})
	invalid := action.Step{Kind: action.Submit, Invalid: []action.InvalidField{{Title: "A", Reason: "is empty"}}}
	for want, all := range map[string][]action.Step{
		"filled A, B": {filled("A"), filled("B")},
		"filled A; filled B, which now holds 4 characters; filled C": {filled("A"), password, filled("C")},
		"typed into A, but could not read it back":                   {{Kind: action.Fill, Outcome: action.MaybeDone, Target: "A"}},
		"the form was not submitted: A is empty":                     {invalid},
		"A was already checked": {done(action.Step{Kind: action.Check, Target: "A", Checked: true,
			Unchanged: true})},
		"did not scroll: already at the left end": {done(action.Step{Kind: action.Scroll,
			Scroll: action.Scrolling{Sideways: true}})},
	} {
		if got := strings.Join(steps(all), "; "); got != want {
			t.Errorf("the steps read %q, want %q", got, want)
		}
	}
}

func TestAFailureKeepsItsCodeAndGetsItsAdviceOnce(t *testing.T) {
	result := action.Result{Steps: []action.Step{filled("A"), {Kind: action.Fill, Failed: true}}}
	cause := errcode.Suggest(errcode.UseUpload, errcode.Errorf(errcode.NotActionable, "B takes files"))
	err := WithAdvice(WithAdvice(Failure(result, cause)))
	if want := "filled A; but B takes files; use " + command.Mention("upload"); err.Error() != want ||
		errcode.Of(err) != errcode.NotActionable {
		t.Errorf("the failure is %s %q", errcode.Of(err), err)
	}
}

func TestEveryRemedyHasAdvice(t *testing.T) {
	for remedy := errcode.TakeSnapshot; remedy <= errcode.ReinstallExtension; remedy++ {
		if adviceFor(remedy).command == "" {
			t.Errorf("remedy %d has none", remedy)
		}
	}
}

func TestSnapshotShowsTheViewportFirstAndSaysWhatItLeftOut(t *testing.T) {
	s := &snapshot.Snapshot{URL: "http://shop.test/"}
	for i := range 100 {
		s.Lines = append(s.Lines, snapshot.Line{Text: fmt.Sprintf(`"row %02d"`, i), Distance: (i - 50) * 100})
	}
	text, shown, err := Snapshot(idReader{}, s, SnapshotOptions{Budget: 28})
	want := "http://shop.test/\n… 50 lines left out (offset=0)\n\"row 50\"\n\"row 51\"\n… 48 lines left out (offset=52)\nfor more"
	if err != nil || len(shown) != 2 || !strings.HasPrefix(text, want) {
		t.Errorf("the reply is %q, %v", text, err)
	}
	if _, _, err := Snapshot(idReader{}, s, SnapshotOptions{Budget: 28, Offset: new(100)}); errcode.Of(err) != errcode.InvalidArgument {
		t.Errorf("an offset past the end gives %v", err)
	}
}
