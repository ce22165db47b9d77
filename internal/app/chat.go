package app

import (
	"context"
	"encoding/json"

	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/chat"
	"github.com/deckhand/deckhand/internal/feature/chat/chatcmd"
	"github.com/deckhand/deckhand/internal/feature/chat/engine"
	"github.com/deckhand/deckhand/internal/feature/editor"
	"github.com/deckhand/deckhand/internal/feature/userscript"
	"github.com/deckhand/deckhand/internal/session"
)

// newChat makes the chat, and the visual editor that hands it changes.
func (a *App) newChat() []subsystem {
	callAs := func(ctx context.Context, client *command.Client, request command.Request) command.Reply {
		return (&connection{app: a, client: client}).Call(ctx, request)
	}
	classOf := func(tool string) engine.Class { return chatcmd.ClassOf(a.registry.Named(tool)) }
	answerHeld := func(id string, answer chat.Answer) error { return chatcmd.AnswerHeld(a.sessions.Questions, id, answer) }
	conversations := chatcmd.Toolset{
		Service:  &chat.Service{Home: a.home, Logger: a.logger, ClassOf: classOf, AnswerHeld: answerHeld},
		Registry: &a.registry, Sessions: a.sessions, CallAs: callAs, IsStandalone: func() bool { return a.standalone },
	}
	edits := editor.Toolset{
		Chat: conversations, Userscripts: userscript.Toolset{Library: &a.userscripts, Sessions: a.sessions}, CallAs: callAs,
	}
	return []subsystem{conversations, stateless(edits.Commands())}
}

// editFromBrowser toggles the visual editor in a tab, in the session that the side panel's chat works in.
func (a *App) editFromBrowser(ctx context.Context, params json.RawMessage) (any, error) {
	person, err := a.personInBrowser(ctx)
	if err != nil {
		return nil, err
	}
	person.Front, person.Settings = command.UI, session.InOwnChrome(person.Settings)
	daemon, err := a.reach(person)
	if err != nil {
		return nil, err
	}
	defer daemon.Close()
	if reply := daemon.Call(ctx, command.Request{Name: "edit toggle", Args: params}); reply.Err != nil {
		return nil, reply.Err
	}
	return nil, nil
}
