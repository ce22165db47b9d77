package xiaohongshu

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/site"
)

// A managedNote is a row of the creator site's note manager.
type managedNote struct{ ID, Title, Time string }

// when is the zero time if the row shows no date.
func (n managedNote) when() time.Time {
	found := regexp.MustCompile(`(\d{4})\D(\d{1,2})\D(\d{1,2})\D+(\d{1,2}):(\d\d)`).FindStringSubmatch(n.Time)
	if found == nil {
		return time.Time{}
	}
	part := func(i int) int {
		number, _ := strconv.Atoi(found[i]) // the pattern admits only digits
		return number
	}
	return time.Date(part(1), time.Month(part(2)), part(3), part(4), part(5), 0, 0, siteZone())
}

// recoverNote looks in the note manager for a note whose outcome is unknown. It must be the only one
// with that title from the time of sending: an older or later one proves nothing.
func (t *tab) recoverNote(ctx context.Context, d *draft, entry site.Entry, why string) (string, error) {
	t.op.Report(command.Progress{Message: "looking in the note manager"})
	var notes []managedNote
	known, err := t.knownIDs()
	if err == nil {
		err = t.driver.Emulator.SetTimeZone(ctx, siteZoneName)
	}
	if err == nil {
		err = t.open(ctx, t.creator(pathNoteManager))
	}
	if err == nil {
		earliest := entry.Sent.Add(-clockSlack).Truncate(time.Minute)
		latest := entry.Sent.Add(submitTimeout + clockSlack)
		_, err = t.await(ctx, "read the note manager", t.timeout, nil, func(*view) (bool, error) {
			err := t.dom(ctx, &notes, "managedNotes", selManagedNote, selManagedTitle, selManagedTime)
			notes = slices.DeleteFunc(notes, func(n managedNote) bool {
				at := n.when()
				isNew := !at.Before(earliest) && (at.Before(latest) || at.Equal(d.schedule))
				return n.ID == "" || known[n.ID] || !sameText(n.Title, d.title) || !isNew
			})
			return len(notes) > 0, err
		})
	}
	switch {
	case err == nil && len(notes) == 1:
		t.warnIf(t.journal.Accept(entry, notes[0].ID))
		return notes[0].ID, nil
	case err == nil:
		why += ", and the note manager shows several new notes with that title"
	case isMissing(err):
		why += ", and the note manager does not show it yet"
	default:
		why += ", and the note manager could not be read (" + errcode.From(err).Message + ")"
	}
	return "", errcode.Errorf(errcode.OutcomeUnknown, "the note may have been published: %s. The same call again only looks for it. "+
		"Once the person has seen in the app that it is not there, allow_duplicate sends it anew", why)
}
