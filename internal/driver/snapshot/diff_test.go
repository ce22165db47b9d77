package snapshot

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/driver/page"
)

// snapshotOf reads lines in the injected script's format.
func snapshotOf(doc *page.Document, rows ...string) *Snapshot {
	return &Snapshot{Doc: doc, URL: "http://shop.test/", Lines: parseLines(doc, strings.Join(rows, "\n"))}
}

func text(words string) string { return fmt.Sprintf("0 0 0 0 0 %q", words) }

func control(id int, line string) string { return fmt.Sprintf("0 %d 0 0 0 %s", id, line) }

func summary(d *Diff) (lines []string) {
	for _, line := range d.Removed {
		lines = append(lines, "- "+line.Text)
	}
	for _, change := range d.Changes {
		lines = append(lines,
			map[ChangeKind]string{Added: "+ ", Modified: "~ ", InNewModal: "! "}[change.Kind]+d.After.Lines[change.Index].Text)
	}
	return lines
}

func TestCompare(t *testing.T) {
	save, cancel := control(1, `button "Save"`), control(2, `button "Cancel"`)
	modal := fmt.Sprintf(`%d 0 0 0 0 dialog "Sure?"`, Modal)
	for name, c := range map[string]struct{ before, after, want []string }{
		"nothing":          {[]string{save, text("a")}, []string{save, text("a")}, nil},
		"an added text":    {[]string{save}, []string{save, text("Saved")}, []string{`+ "Saved"`}},
		"a replaced text":  {[]string{text("1 item"), save}, []string{text("2 items"), save}, []string{`~ "2 items"`}},
		"a changed state":  {[]string{save}, []string{save + " disabled"}, []string{`~ button "Save" disabled`}},
		"a removal":        {[]string{save, cancel}, []string{cancel}, []string{`- button "Save"`}},
		"a redrawn button": {[]string{save}, []string{control(9, `button "Save"`)}, []string{`+ button "Save"`}},
		"a swap":           {[]string{save, cancel}, []string{cancel, save}, []string{`~ button "Cancel"`, `~ button "Save"`}},
		"one of equal texts": {
			[]string{text("a"), save, text("a"), cancel}, []string{text("a"), save, cancel}, []string{`- "a"`},
		},
		"a modal that opens": {
			[]string{save}, []string{fmt.Sprintf(`%d 1 0 0 0 button "Save"`, Blocked), modal, `0 3 0 1 0 button "Yes"`},
			[]string{`! dialog "Sure?"`, `! button "Yes"`},
		},
		"a modal that closes": {[]string{save, modal, `0 3 0 1 0 button "Yes"`}, []string{save}, []string{`- dialog "Sure?"`}},
	} {
		doc := &page.Document{}
		diff := Compare(snapshotOf(doc, c.before...), snapshotOf(doc, c.after...), nil)
		if got := summary(diff); !slices.Equal(got, c.want) || diff.NewPage || diff.Reordered != (name == "a swap") {
			t.Errorf("%s gives %q, reordered %t; want %q", name, got, diff.Reordered, c.want)
		}
	}
}

func TestCompareLeavesOutOnlyTheValueOfAFilledField(t *testing.T) {
	doc := &page.Document{}
	before, filled := snapshotOf(doc, control(1, `textbox "Name" placeholder="Ann"`)), []page.Element{doc.Element(1)}
	if diff := Compare(before, snapshotOf(doc, control(1, `textbox "Name" value="Bo"`)), filled); diff.Changes != nil {
		t.Errorf("the value is reported again: %q", summary(diff))
	}
	if diff := Compare(before, snapshotOf(doc, control(1, `textbox "Name" value="Bo" invalid`)), filled); len(diff.Changes) != 1 {
		t.Error("the field's new state is not reported")
	}
}

func TestAnotherDocumentOrMostlyNewContentIsANewPage(t *testing.T) {
	doc := &page.Document{}
	var links, buttons []string
	for i := 1; i <= 20; i++ {
		links, buttons = append(links, control(i, `link "Old"`)), append(buttons, control(100+i, `button "New"`))
	}
	for name, before := range map[string]*Snapshot{
		"no baseline": nil, "another document": snapshotOf(&page.Document{}, buttons...), "replaced content": snapshotOf(doc, links...),
	} {
		if !Compare(before, snapshotOf(doc, buttons...), nil).NewPage {
			t.Errorf("%s is no new page", name)
		}
	}
}

func TestScrollingRevealsOnlyLinesThatWereNeverShown(t *testing.T) {
	doc, baseline := &page.Document{}, NewBaseline(&Refs{})
	first := snapshotOf(doc, text("top"), `0 0 900 0 0 "below"`)
	baseline.Set(first)
	baseline.Show(first.Lines[0])
	scrolled := snapshotOf(doc, text("top"), text("below"))
	baseline.ForgetUnshown(scrolled)
	if got := summary(baseline.Advance(scrolled, false)); !slices.Equal(got, []string{`+ "below"`}) {
		t.Errorf("the diff is %q", got)
	}
}
