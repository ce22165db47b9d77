package session

import (
	"context"
	"fmt"
	"slices"

	"github.com/deckhand/deckhand/internal/base/clock"
	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/urlmatch"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/browser"
	"github.com/deckhand/deckhand/internal/driver/network"
	"github.com/deckhand/deckhand/internal/session/writes"
)

// CanHoldWrites says why the browser that the settings name cannot, or returns nil.
func CanHoldWrites(settings *config.Settings) error {
	if settings.Grid == "" && (settings.CDP == "" || UsesExtension(settings)) {
		return nil
	}
	return errcode.Errorf(errcode.Unsupported, "writes can be held only in a browser that deckhand launches, or through its extension; "+
		"leave out --cdp and --grid, use --cdp extension, or set writes to allow")
}

func (s *Session) newGuard() *writes.Guard {
	guard := &writes.Guard{Questions: s.manager.Questions, Grants: s.manager.grantsOf(s.key), Session: s.ID, Redactor: s.redactor}
	guard.SetPolicy(writes.PolicyOf(s.Settings(), s.Settings()))
	if UsesExtension(s.Settings()) {
		guard.PersonHasOpen = s.personHasOpen
	}
	return guard
}

// grantsOf returns the answers that last for the session with that key. A site's command may get some before it is open.
func (m *Manager) grantsOf(key string) *writes.Grants {
	grants, _ := m.grants.LoadOrStore(key, &writes.Grants{})
	return grants.(*writes.Grants)
}

func (s *Session) personHasOpen(ctx context.Context, site string) bool {
	held := s.currentLease()
	if held == nil {
		return false
	}
	tabs, _ := held.Context.Unowned(ctx) // if they are not known, the request is dropped
	return slices.ContainsFunc(tabs, func(tab browser.TabInfo) bool { return urlmatch.Site(tab.URL) == site })
}

// needsGate is also true of a session whose own settings allow writes, once a stricter call has come.
func (s *Session) needsGate() bool { return s.Settings().HoldsWrites() || s.guard.Policy().Holds() }

func (s *Session) openGate(ctx context.Context, held *lease) error {
	if !s.needsGate() {
		return nil
	}
	var open []*network.Monitor
	for _, p := range s.Pages() {
		open = append(open, p.Network)
	}
	return held.traffic.OpenGate(ctx, network.GateOptions{
		Judge: s.guard, Context: held.Context, Owner: s, Exclusive: s.Settings().HoldsWrites(), Watched: s.IsWatched(),
	}, open)
}

// PauseTimeouts is the stage before the deadline that lets a call's timeouts stop while it waits for a person.
func (m *Manager) PauseTimeouts(next command.Handler) command.Handler {
	asks := func(s *Session) bool { return s.Settings().Writes == config.WritesAsk }
	return func(ctx context.Context, call *command.Call) (any, error) {
		if call.Client.Settings.Writes == config.WritesAsk || slices.ContainsFunc(m.All(), asks) {
			ctx = clock.WithPause(ctx)
		}
		return next(ctx, call)
	}
}

// HoldWrites is the stage after [Manager.Stage] that makes a call answer for the writes that it causes.
func (m *Manager) HoldWrites(next command.Handler) command.Handler {
	return func(ctx context.Context, call *command.Call) (any, error) {
		turn, hasTurn := call.Session.(*Turn)
		if !hasTurn {
			return m.holdOutsideSession(ctx, call, next)
		}
		policy := writes.PolicyOf(turn.Settings(), &call.Client.Settings)
		holds := policy.Holds() || writes.DryRunOf(ctx) != nil
		if !turn.Exclusive || !holds && !turn.needsGate() {
			return next(ctx, call)
		}
		if err := CanHoldWrites(turn.Settings()); err != nil {
			return nil, err
		}
		// So that a session which closes takes its questions along.
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(turn.life, cancel)()
		ctx, held := turn.guard.Begin(ctx, call, policy)
		return conclude(held, func() (any, error) { return turn.runHeld(ctx, held, next) })
	}
}

func (t *Turn) runHeld(ctx context.Context, held *writes.Call, next command.Handler) (result any, err error) {
	if lease := t.currentLease(); lease != nil {
		err = t.openGate(ctx, lease)
	}
	switch rule := t.call.Command.Writes; {
	case err != nil:
	case rule == command.AsScript:
		err = held.ConfirmAsScript(ctx, t.Page)
	case rule == command.AsOneWrite:
		err = held.ConfirmAsWhole(ctx)
	}
	if err != nil {
		return nil, err
	}
	result, err = next(ctx, t.call)
	if lease := t.currentLease(); lease != nil && held.HasInput() {
		lease.traffic.AwaitStragglers(ctx)
	}
	return result, err
}

// holdOutsideSession gives a command that opens tabs of its own a guard of its own, with the answers of its caller's session.
func (m *Manager) holdOutsideSession(ctx context.Context, call *command.Call, next command.Handler) (any, error) {
	cmd, settings, isDryRun := call.Command, &call.Client.Settings, writes.DryRunOf(ctx) != nil
	// A dry run must not write in any other way either, as on a server.
	isOneWrite := cmd.Writes == command.AsOneWrite || isDryRun && cmd.Effect != command.Read
	if cmd.Writes == command.ByRequest && !isOneWrite {
		return next(ctx, call)
	}
	guard := &writes.Guard{Questions: m.Questions, Redactor: call.Redactor}
	policy, key := writes.PolicyOf(settings, settings), keyOf(NameOf(call.Client), call.Client.Conversation)
	if s := m.Serving(call); s != nil {
		guard.Session, policy, key = s.ID, writes.PolicyOf(s.Settings(), settings), s.key
	}
	if !policy.Holds() && !isDryRun {
		return next(ctx, call)
	}
	guard.Grants = m.grantsOf(key)
	ctx, held := guard.Begin(ctx, call, policy)
	return conclude(held, func() (any, error) {
		if isOneWrite {
			if err := held.ConfirmAsWhole(ctx); err != nil {
				return nil, err
			}
		}
		if held.IsApproved() {
			guard.SetPolicy(writes.Policy{}) // also for a tab that outlasts the call
		}
		return next(ctx, call)
	})
}

// conclude runs a call's work, and puts a write that was not sent in place of whatever the work made of that.
func conclude(held *writes.Call, work func() (any, error)) (result any, err error) {
	defer func() {
		unsent := held.End()
		acted, isAction := result.(interface {
			Acted
			command.Texter
		})
		switch {
		case unsent == nil:
		case err == nil && isAction:
			err = fmt.Errorf("%w\n%s", unsent, acted.Text()) // no later reply will show what has changed
		default:
			err = unsent
		}
	}()
	return work()
}

// useCallersGuard puts a scratch session under the guard of the call that opens it.
func (s *Session) useCallersGuard(ctx context.Context) {
	held := writes.CallOf(ctx)
	if held == nil {
		s.guard.SetPolicy(writes.Policy{}) // it is a person's own command
		return
	}
	s.guard = held.Guard()
	held.ApproveDomains(s.Settings().AllowedDomains)
}
