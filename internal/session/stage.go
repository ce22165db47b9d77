package session

import (
	"context"
	"errors"
	"slices"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver"
	"github.com/deckhand/deckhand/internal/driver/page"
)

// A Turn is a call's use of its session.
type Turn struct {
	*Session
	// Page is the current tab, for a command whose scope is a page or an element.
	Page *driver.Tab
	// Exclusive is false for a call that passed the queue while another was running.
	Exclusive bool
	// LostTab says that the tab which was current has been closed since the last call.
	LostTab error
	call    *command.Call
	acted   bool
	// inherited is set for a step, whose chain or flow holds the queue.
	inherited bool
}

// Named is a parameter struct that can name another session than the client's own.
type Named interface{ SessionName() string }

// Of returns the turn of a call whose scope is at least the browser.
func Of(call *command.Call) *Turn { return call.Session.(*Turn) }

// Stage is the middleware that waits for the call's turn in its session's queue, and provides what its scope needs.
func (m *Manager) Stage(next command.Handler) command.Handler {
	return func(ctx context.Context, call *command.Call) (any, error) {
		if call.Command.Scope == command.Project {
			if s := m.Serving(call); s != nil {
				call.Redactor.Include(s.redactor)
				if err := s.Takeover.admit(call); err != nil {
					return nil, err
				}
			}
			return next(ctx, call)
		}
		turn, endTurn, err := m.takeTurn(ctx, call)
		if err != nil {
			return nil, err
		}
		defer endTurn()
		call.Session = turn
		call.Redactor.Include(turn.redactor)
		if err := turn.Takeover.admit(call); err != nil {
			return nil, err
		}
		// What has happened in the session is news for its own client, which a guest who only looks must not use up.
		hearsNews := turn.Exclusive && (!isGuest(call.Client) || call.Command.Scope > command.Browser)
		if hearsNews {
			err = turn.meetScope(ctx)
			call.Note(turn.takeNotices()...)
		}
		if err != nil {
			turn.closeIfNeverUsed()
			return nil, err
		}
		result, err := next(ctx, call)
		if err != nil && hearsNews {
			call.Note(turn.takeNotices()...) // they may hold the cause
		}
		if err == nil && call.Parent != nil && !turn.acted {
			turn.told()
		}
		if call.Command.Effect != command.Read && call.Parent == nil {
			// Before the reply, so that a login that was reported survives a kill.
			if failure := turn.saveLogins(context.WithoutCancel(ctx)); failure != nil {
				call.Note("warning: the logins were not saved: " + errcode.From(failure).Message)
			}
		}
		return result, err
	}
}

func (m *Manager) takeTurn(ctx context.Context, call *command.Call) (*Turn, func(), error) {
	if call.Parent != nil {
		if held, is := call.Parent.Session.(*Turn); is && !held.IsClosed() {
			return &Turn{Session: held.Session, Exclusive: true, call: call, inherited: true}, func() {}, nil
		}
	}
	client := *call.Client
	if named, is := call.Params.(Named); is && named.SessionName() != "" {
		client.Settings.Session = named.SessionName()
	}
	asChromeTool := call.Command.AlsoIn == m.OwnChromeToolset && slices.Contains(client.Settings.Tools, m.OwnChromeToolset)
	if (call.Command.OwnChrome || asChromeTool) && !isGuest(&client) {
		m.turnToOwnChrome(ctx, &client, call.Command)
	}
	for {
		s, err := m.For(&client)
		if err != nil {
			return nil, nil, err
		}
		entered := s.queue.TryEnter()
		switch {
		case entered:
		case call.Command.Turn == command.Ahead:
			return &Turn{Session: s, call: call}, func() {}, nil
		default:
			if current := s.Current(); current != nil && call.Command.Turn == command.Recovers && !current.IsLoading() {
				_, _ = current.StopHungScript(ctx) // tried again, and reported, when the turn has come
			}
			if err := s.queue.Enter(ctx); err != nil {
				return nil, nil, err
			}
		}
		if !s.IsClosed() {
			return &Turn{Session: s, Exclusive: true, call: call}, s.endTurn, nil
		}
		s.queue.Leave()
	}
}

// meetScope makes sure that what a command needs exists.
func (t *Turn) meetScope(ctx context.Context) (err error) {
	t.credentials.watchLogins(ctx)
	cmd := t.call.Command
	hadPage := t.Current() != nil
	closed := t.prune()
	scoper, narrows := t.call.Params.(command.Scoper)
	if cmd.Scope == command.Browser || narrows && scoper.Scope(cmd.Scope) == command.Browser {
		t.LostTab = closed
		if closed != nil {
			t.call.Note(closed.Error())
		}
		return nil
	}
	navigates := cmd.Turn == command.Recovers
	t.Page = t.Current()
	if t.Page != nil && navigates && closed == nil {
		if err := t.unstick(ctx); err != nil {
			return err
		}
		// An end that came just before the call shows only once the page has been asked.
		if t.Page.Ended() != nil {
			closed = t.prune()
			t.Page = t.Current()
		}
	}
	switch {
	case closed != nil && !navigates:
		return closed
	case closed != nil:
		t.Page, err = t.OpenTab(ctx)
	case t.Page == nil && cmd.Scope == command.Element && hadPage:
		return errcode.Suggest(errcode.ReopenPage,
			errcode.Errorf(errcode.BrowserCrashed, "the page was lost in a crash, so nothing was done"))
	case t.Page == nil && cmd.Scope == command.Element && t.client.Settings.CDP == "":
		return errcode.Suggest(errcode.OpenPage, errcode.Errorf(errcode.NotFound, "no page is open"))
	case t.Page == nil:
		t.Page, err = t.firstTab(ctx)
	}
	if held := t.currentLease(); err == nil && held != nil {
		held.Context.Prefer(t.Session)
	}
	return err
}

// unstick ends what keeps the current tab from navigating. If it cannot, the tab goes.
func (t *Turn) unstick(ctx context.Context) error {
	ended, err := t.Page.StopHungScript(ctx)
	if ended {
		t.call.Note("a script kept the page from answering, and was stopped")
	}
	if errors.Is(err, page.ErrHung) {
		t.call.Note("the tab hung, and a new one takes its place")
		t.discard(t.Page)
		t.Page, err = t.OpenTab(ctx)
	}
	return err
}

// closeIfNeverUsed keeps a session that could not get its browser from holding on to the settings at fault.
func (t *Turn) closeIfNeverUsed() {
	t.mu.Lock()
	unused := t.lease == nil && t.nextTab == 0 && t.call.Parent == nil && t.emulation == defaultEmulation(t.Settings())
	t.mu.Unlock()
	if unused {
		t.Close()
	}
}
