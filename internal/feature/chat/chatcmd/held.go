package chatcmd

import (
	"context"
	"slices"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/chat"
	"github.com/deckhand/deckhand/internal/session"
	"github.com/deckhand/deckhand/internal/session/writes"
)

// actsInPages reports whether a toolset does harm only through the requests of pages.
func actsInPages(toolset string) bool {
	return slices.Contains([]string{"browser", "vision", "chrome"}, toolset)
}

// holdWrites has the agent's writes put to the person in place of its clicks, where its browser allows that.
// A person who has opened the session with --writes allow is asked about the clicks.
func (t Toolset) holdWrites(launcher *chat.Launcher, name string, setup chat.Setup) {
	open := t.Sessions.Named(name)
	if open == nil || setup.Permissions != chat.Ask && setup.Permissions != chat.Edits || session.CanHoldWrites(open.Settings()) != nil {
		return
	}
	if open.Settings().IsExplicit("writes") && !open.Settings().HoldsWrites() {
		return
	}
	key, _ := config.FindKey("writes")
	launcher.Server.Env[key.Variable()] = config.WritesAsk
	if open.Settings().HoldsWrites() {
		launcher.Server.Env[key.Variable()] = open.Settings().Writes
	}
	// A chain can run the commands of every toolset that the agent has.
	hasOthers := slices.ContainsFunc(setup.Toolsets, func(toolset string) bool { return !actsInPages(toolset) && toolset != editGrant })
	for _, cmd := range t.Registry.Fixed().All() {
		reachesOthers := hasOthers && cmd.Role == command.RunsChains
		if cmd.Tool != "" && actsInPages(cmd.Toolset) && cmd.Effect != command.Destructive && !reachesOthers {
			launcher.Unasked = append(launcher.Unasked, cmd.Tool)
		}
	}
}

// showHeld keeps a session's questions in the timeline, until the turn that began after that revision has ended.
func (t Toolset) showHeld(c *chat.Conversation, turn int64, name string) {
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		c.Await(context.Background(), c.Header().Revision, func(header chat.Header) bool { return header.State == chat.Idle })
	}()
	for {
		open, changed := t.Sessions.Questions.List()
		var waiting []chat.Held
		for _, q := range open {
			if t.Sessions.IsOf(q.Session, name) {
				waiting = append(waiting, chat.Held{ID: q.ID, Summary: q.Subject(), Detail: q.Details()})
			}
		}
		if !c.ShowHeld(turn, waiting) {
			return
		}
		select {
		case <-changed:
		case <-ended:
			return
		}
	}
}

// AnswerHeld passes the person's answer in the chat on to the write that waits for it.
func AnswerHeld(questions *writes.Questions, id string, answer chat.Answer) error {
	said := writes.No
	switch {
	case answer.Allow && answer.Always:
		said = writes.ForKind
	case answer.Allow:
		said = writes.Yes
	}
	_, err := questions.Answer(id, said, answer.Front)
	return err
}
