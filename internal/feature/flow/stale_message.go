package flow

// A message that an earlier step left on the page is no proof that this one worked. It counts only if the
// step was seen to do something, since a page may well say the same thing twice.

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/clock"
	"github.com/deckhand/deckhand/internal/base/errcode"
)

// expectedLines is a digest of the lines that meet the step's expected message now, or "" if there are none.
func (r *runner) expectedLines(ctx context.Context, s *scope, step *Step) string {
	tab := r.Tab()
	if step.Kind != "" || step.Expect == nil || step.Expect.Message == nil || tab == nil {
		return ""
	}
	message, err := s.values.Expand(step.Expect.Message)
	if err != nil {
		return "" // the check itself reports that
	}
	lines, err := tab.Finder.Snapshots.NamesStartingWith(ctx, Text(message))
	if err != nil || lines == nil {
		return ""
	}
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(lines, "\n"))))
}

// refuseStaleMessage waits for the expected lines to differ from those before a step that the page ignored.
func (r *runner) refuseStaleMessage(ctx context.Context, s *scope, step *Step, place *Place) error {
	const interval = 100 * time.Millisecond
	for end := time.Now().Add(r.checkTimeout(step)); place.StaleMessage != ""; {
		if now := r.expectedLines(ctx, s, step); now != "" && now != place.StaleMessage {
			break
		}
		if !time.Now().Before(end) {
			return errcode.Errorf(errcode.CheckFailed,
				"it was done, but the page did not answer it, and showed the expected message before; "+
					"expect text instead, where an old line will do")
		}
		if err := clock.Sleep(ctx, interval); err != nil {
			return err
		}
	}
	return nil
}
