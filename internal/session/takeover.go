package session

import (
	"context"
	"sync/atomic"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
)

// A Takeover is a person's hold on a session that is an agent's.
type Takeover struct {
	session         *Session
	paused, touched atomic.Bool
}

// Pause refuses the session's calls until Resume, but for the UI's, and keeps it from closing when idle.
// A call that has begun goes on to its end, and a chain or a flow to the end of its step.
func (t *Takeover) Pause() error {
	if t.session.IsScratch() {
		return errcode.Errorf(errcode.Unsupported, "this tab is a site's, whose calls cannot be paused; it takes your input all the same")
	}
	t.paused.Store(true)
	t.session.prompts.Yield()
	return nil
}

// Resume hands the session back. It saves the logins, since the person may have signed in.
func (t *Takeover) Resume(ctx context.Context) error {
	err := t.session.saveLogins(ctx)
	t.session.MarkUsed()
	t.paused.Store(false)
	return err
}

// IsPaused reports whether a person holds the session.
func (t *Takeover) IsPaused() bool { return t.paused.Load() }

// NoteInput records that a person has sent input to a tab: the session is in use, and its agent must be told.
func (t *Takeover) NoteInput() {
	t.session.MarkUsed()
	t.touched.Store(true)
}

// admit rejects calls while the session is paused, and tells the next one if a person has used the tabs.
func (t *Takeover) admit(call *command.Call) error {
	// A person may still run what only they can.
	if call.Client.Front == command.UI || call.Command.Toolset == "" || call.Command.WhilePaused {
		return nil
	}
	if t.IsPaused() {
		return errcode.Errorf(errcode.Busy, "a person has paused this session, and may be using its tabs, so the call did not run. "+
			"Tell them that you are waiting, and try again when they have handed it back in deckhand's UI")
	}
	if call.Command.Scope == command.Project {
		return nil
	}
	wasTouched := t.touched.Swap(false)
	if wasTouched {
		call.Note("a person has used this session's tabs since your last call, so the page may have changed")
	}
	return nil
}
