package xiaohongshu

import (
	"context"
	"slices"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/session"
)

// A storedDraft is a record of the creator site's IndexedDB, where alone it keeps drafts.
type storedDraft struct {
	ID string
	// Saved is in Unix milliseconds, or 0 if the record has no time.
	Saved float64
}

// save presses the button that saves a draft and leaves the form. No server answers that, so the proof is the stored draft.
func (f *form) save(ctx context.Context, began time.Time) (Published, error) {
	const step = "save the draft"
	f.report("saving the draft")
	f.guard = func(*view) error { return nil } // leaving the form is now to be expected
	if err := f.click(ctx, step, locator.Target{Selector: selSaveButton}); err != nil {
		return Published{}, err
	}
	var drafts []storedDraft
	_, err := f.await(ctx, step, dataTimeout, []string{selTitle}, func(v *view) (bool, error) {
		// The page also saves by itself while the form is being filled, so a draft counts only once the form has gone.
		if v.shows(selTitle) || !v.Loaded {
			return false, nil
		}
		err := f.dom(ctx, &drafts, "drafts", draftDatabases, f.title)
		drafts = slices.DeleteFunc(drafts, func(d storedDraft) bool { return d.Saved != 0 && d.Saved < float64(began.UnixMilli()) })
		return len(drafts) > 0, err
	})
	if isMissing(err) {
		return Published{}, errcode.Errorf(errcode.OutcomeUnknown,
			"the button was pressed, but the browser's drafts do not show this one. Nothing was published")
	}
	if err != nil {
		return Published{}, err
	}
	place := "the profile " + f.op.Account().Profile + "; " + mention("window") + " with --creator opens it"
	if session.UsesExtension(f.op.Settings()) {
		place = "the person's own browser"
	}
	note := "nothing was published. The site keeps a draft only in the browser that saved it, and not in the app: here, " + place
	result := f.result("", f.op.Word(note))
	result.Status, result.DraftID = "draft", drafts[0].ID
	return result, nil
}
