package app

import (
	"time"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/front/conversation"
	"github.com/deckhand/deckhand/internal/session"
)

// An idle session loses its tabs much sooner. Its conversation is small, and is kept this much
// longer so that a client that returns can go on with its handle or its MCP session.
const conversationGrace = 24 * time.Hour

// Share prepares the engine in this process for many agents at once, as HTTP and the Go package
// serve them. It returns what they are all granted, and the table that keeps them apart.
func (a *App) Share(settings config.Settings, workDir string) (*command.Client, *conversation.Table, error) {
	if settings.IsExplicit("session") {
		return nil, nil, errcode.Invalid("every client has a session of its own here, " +
			"so --session and DECKHAND_SESSION cannot be honoured; share logins with --profile")
	}
	if err := a.registry.CheckGrants(&command.Client{WorkDir: workDir, Settings: settings}); err != nil {
		return nil, nil, err
	}
	settings.Session, settings.Isolated = "", settings.Profile == "" && !session.UsesExtension(&settings)
	_ = a.logLevel.UnmarshalText([]byte(settings.LogLevel)) // checked when it was loaded
	agent := &command.Client{Front: command.MCP, WorkDir: workDir, Settings: settings}
	for _, part := range a.subsystems {
		if err := part.Check(agent); err != nil {
			return nil, nil, err
		}
	}
	table := &conversation.Table{Logger: a.logger, Connect: func() (conversation.Connection, error) {
		opened, err := a.Connect(*agent)
		if err != nil {
			return nil, err
		}
		return opened.(*connection), nil
	}}
	if settings.IdleTimeout > 0 {
		table.Forget = settings.IdleTimeout + conversationGrace
	}
	return agent, table, nil
}

// As acts in the connection's session, in the words of another front.
func (c *connection) As(front command.Front) command.Caller {
	client := *c.client
	client.Front = front
	return &connection{app: c.app, client: &client}
}
