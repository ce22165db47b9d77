package session

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver"
)

// A Takeover is a person's hold on a session that is an agent's.
type Takeover struct {
	session *Session
	touched atomic.Bool

	mu sync.Mutex
	// held is set while a person has the session. A request for one pauses it too.
	held    bool
	request *helpRequest // the latest, if any
}

// Pause refuses the session's calls until Resume, but for the UI's, and keeps it from closing when idle.
// A call that has begun goes on to its end, and a chain or a flow to the end of its step.
func (t *Takeover) Pause() error {
	if t.session.IsScratch() {
		return errcode.Errorf(errcode.Unsupported, "this tab is a site's, whose calls cannot be paused; it takes your input all the same")
	}
	t.mu.Lock()
	t.held = true
	t.mu.Unlock()
	t.session.prompts.Yield()
	return nil
}

// Resume hands the session back. It saves the logins, since the person may have signed in.
func (t *Takeover) Resume(ctx context.Context, said HandBack) error {
	err := t.session.saveLogins(ctx)
	t.session.MarkUsed()
	t.session.guard.HandBack()
	t.mu.Lock()
	defer t.mu.Unlock()
	t.held = false
	switch {
	case said.Refused && t.request.isOpen():
		t.request.end("", errcode.Errorf(errcode.SecurityDeny, "the person refused%s", withNote(said.Note)))
	case t.request.isOpen():
		t.request.end(said.Note, nil)
	case said.Refused:
		t.session.announce("the person refused%s", withNote(said.Note))
	case said.Note != "":
		t.session.announce("%s", HandedBack(said.Note))
	}
	return err
}

// abandon ends the request of a session that is closing.
func (t *Takeover) abandon() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.request.end("", errClosed)
}

// IsPaused reports whether a person holds the session, or has been asked to.
func (t *Takeover) IsPaused() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.held || t.request.isOpen()
}

// NoteInput records that a person has sent input to a tab: the session is in use, and its agent must be told.
// One who answers a request keeps the session even if that times out.
func (t *Takeover) NoteInput(tab *driver.Tab) {
	t.session.guard.NotePerson(tab.Page)
	t.session.MarkUsed()
	t.touched.Store(true)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.held = t.held || t.request.isOpen()
}

// admit rejects calls while the session is paused, and tells the next one if a person has used the tabs.
func (t *Takeover) admit(call *command.Call) error {
	// A person may still run what only they can.
	if call.Client.Front == command.UI || call.Command.Toolset == "" || call.Command.WhilePaused {
		return nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.request.isOpen() {
		return errcode.Suggest(errcode.WaitForPerson,
			errcode.Errorf(errcode.Busy, "this session is waiting for a person, so the call did not run"))
	}
	if t.held {
		return errcode.Errorf(errcode.Busy, "a person has paused this session, and may be using its tabs, so the call did not run. "+
			"Tell them that you are waiting, and try again when they have handed it back in deckhand's UI")
	}
	if call.Command.Scope == command.Project {
		return nil
	}
	t.tellAnswer(call)
	wasTouched := t.touched.Swap(false)
	if wasTouched {
		call.Note("a person has used this session's tabs since your last call, so the page may have changed")
	}
	return nil
}
