package app

import (
	"context"

	"github.com/deckhand/deckhand/internal/chat"
	"github.com/deckhand/deckhand/internal/chat/engine"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/toolset/chats"
)

func (a *App) newChat() []subsystem {
	callAs := func(ctx context.Context, client *command.Client, request command.Request) command.Reply {
		return (&connection{app: a, client: client}).Call(ctx, request)
	}
	classOf := func(tool string) engine.Class { return chats.ClassOf(a.registry.Named(tool)) }
	return []subsystem{chats.Toolset{
		Service:  &chat.Service{Home: a.home, Logger: a.logger, ClassOf: classOf},
		Registry: &a.registry, Sessions: a.sessions, CallAs: callAs, IsStandalone: func() bool { return a.standalone },
	}}
}
