package flow

import (
	"cmp"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/base/errcode"
)

const (
	agree, pay, ship = "- click: Agree\n", "- click: Pay\n", "- click: Ship\n"
	// Each of these stops a run, and leaves its step done, of unknown outcome, or unsent.
	payUnconfirmed, hang, absent = "- {click: Pay, expect: {text: Receipt}}\n", "- click: Hang\n", "- click: Absent\n"

	stepChanged, ranChanged = "has been moved, changed, copied or deleted", "that had run have been changed"
)

func loopOver(items, body string) string {
	return "- for_each: " + items + "\n  steps:\n  " + strings.ReplaceAll(strings.TrimSpace(body), "\n", "\n  ") + "\n"
}

type resumeCase struct {
	name, before, after string
	how                 Resumption
	// clicks are those of the resumption alone.
	clicks, refusal string
}

// check runs the first flow until it stops, and resumes its stored record with the second.
func (c resumeCase) check(t *testing.T, alter func(*Record)) {
	t.Parallel()
	site := &fakeSite{faults: map[string]errcode.Code{"Hang": errcode.Timeout, "Absent": errcode.SelectorNotFound}}
	host, record := site.host(t), NewRecord("main")
	if host.Run(t.Context(), mustLoad(t, c.before), Values{}, record) == nil {
		t.Fatal("the first run did not stop")
	}
	record, err := host.Store.Record(record.ID)
	if err != nil {
		t.Fatal(err)
	}
	alter(record)
	*site = fakeSite{shown: []string{"Receipt"}}
	checkError(t, host.Resume(t.Context(), mustLoad(t, cmp.Or(c.after, c.before)), record, nil, c.how), c.refusal)
	if got := strings.Join(site.clicks, " "); got != c.clicks {
		t.Errorf("clicks = %q, want %q", got, c.clicks)
	}
}

func TestAMarkStaysWithItsStep(t *testing.T) {
	const item, callsSub = "- click: ${item}\n", "- flow: sub\n"
	for _, c := range []resumeCase{
		{name: "unchanged", before: payUnconfirmed + ship, clicks: "Ship"},
		{name: "check removed", before: payUnconfirmed + ship, after: "# mended\n" + pay + ship, clicks: "Ship"},
		{name: "later steps changed", before: payUnconfirmed + ship, after: pay + agree + ship, clicks: "Agree Ship"},
		{name: "moved", before: payUnconfirmed + ship, after: ship + pay, refusal: stepChanged},
		{name: "inserted before", before: payUnconfirmed + ship, after: agree + pay + ship, refusal: stepChanged},
		{name: "deleted", before: payUnconfirmed + ship, after: ship, refusal: stepChanged},
		{name: "deleted, with repeat", before: payUnconfirmed + ship, after: ship, how: Repeat, clicks: "Ship"},
		{name: "deleted, and was last", before: agree + payUnconfirmed, after: agree, refusal: ranChanged},
		{name: "edited", before: payUnconfirmed, after: "- click: Pay now\n", refusal: stepChanged},
		{name: "copied", before: payUnconfirmed + ship, after: pay + payUnconfirmed + ship, refusal: stepChanged},
		{name: "its twin is left", before: payUnconfirmed + pay, after: pay, refusal: stepChanged},
		{name: "earlier step changed", before: agree + payUnconfirmed, after: ship + pay, refusal: ranChanged},
		{name: "unknown", before: hang + ship, refusal: "may have had its effect"},
		{name: "unknown, skipped", before: hang + ship, how: Skip, clicks: "Ship"},
		{name: "unknown, repeated", before: hang + ship, how: Repeat, clicks: "Hang Ship"},
		{name: "unknown, moved and skipped", before: hang + ship, after: ship + hang, how: Skip, refusal: stepChanged},
		{name: "unsent, mended", before: agree + absent + ship, after: agree + pay + ship, clicks: "Pay Ship"},
		{name: "unsent, inserted before and skipped", before: absent, after: agree + absent, how: Skip, refusal: stepChanged},
		{name: "loop", before: loopOver("[A, Absent, B]", item+ship), clicks: "Absent Ship B Ship"},
		{name: "loop, mended", before: loopOver("[A, Absent]", item+ship), after: loopOver("[A, Absent]", pay+ship), clicks: "Pay Ship"},
		{
			name: "loop, reordered", before: loopOver("[A, Absent]", item+ship), after: loopOver("[A, Absent]", ship+item),
			refusal: ranChanged,
		},
		{
			name: "loop, step moved out", before: loopOver("[A, Absent]", item+ship),
			after: loopOver("[A, Absent]", item) + ship, refusal: ranChanged,
		},
		{
			name: "another loop inserted", before: loopOver("[A, Absent]", item),
			after: loopOver("[X, Y]", item) + loopOver("[A, Absent]", item), refusal: ranChanged,
		},
		{name: "sub-flow", before: callsSub + ship + "== sub\n" + payUnconfirmed + agree, clicks: "Agree Ship"},
		{
			name: "moved in a sub-flow", before: callsSub + "== sub\n" + payUnconfirmed + ship,
			after: callsSub + "== sub\n" + ship + pay, refusal: stepChanged,
		},
		{
			name: "moved out of a finished sub-flow", before: callsSub + absent + "== sub\n" + agree + pay,
			after: callsSub + pay + "== sub\n" + agree, refusal: ranChanged,
		},
		{
			name: "added to a sub-flow that is done", before: "- {flow: sub, expect: {text: Receipt}}\n== sub\n" + pay,
			after: callsSub + "== sub\n" + pay + ship, refusal: ranChanged,
		},
	} {
		t.Run(c.name, func(t *testing.T) { c.check(t, func(*Record) {}) })
	}
}

func TestResumingARecordWithoutStepDigests(t *testing.T) {
	const fillUnconfirmed = "- {fill: [Name, Ann], expect: {text: Receipt}}\n"
	for _, c := range []resumeCase{
		{name: "unchanged", before: payUnconfirmed + ship, clicks: "Ship"},
		{name: "moved", before: payUnconfirmed + ship, after: ship + pay, refusal: stepChanged},
		{name: "deleted and skipped", before: hang + ship, after: ship, how: Skip, refusal: stepChanged},
		{name: "unsent, mended", before: absent + ship, after: pay + ship, clicks: "Pay Ship"},
		{name: "a label without the value", before: fillUnconfirmed + ship, refusal: "too old to show"},
		{name: "a label without the value, skipped", before: fillUnconfirmed + ship, how: Skip, clicks: "Ship"},
	} {
		t.Run(c.name, func(t *testing.T) {
			c.check(t, func(record *Record) {
				for _, place := range record.Places {
					place.StepDigest, place.RanDigest = "", ""
				}
			})
		})
	}
}
