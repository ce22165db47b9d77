package mcp

import (
	"context"
	"slices"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/deckhand/deckhand/internal/command"
)

// The polling interval for tools that another process adds or removes.
const changeInterval = 500 * time.Millisecond

// changingTools keeps a server's list in step with the commands that come and go. The SDK tells its clients.
type changingTools struct {
	front  *front
	server *sdk.Server

	mu      sync.Mutex
	listed  []*command.Command
	watched map[*sdk.ServerSession]bool
}

func (f *front) followChanges(server *sdk.Server) {
	if !f.client.May(&command.Command{Spec: command.Spec{Toolset: "flows"}}) && !f.registry.MayUseInstalled(f.client) {
		return
	}
	tools := &changingTools{front: f, server: server, watched: map[*sdk.ServerSession]bool{}}
	tools.update()
	server.AddReceivingMiddleware(func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
			if session, is := request.GetSession().(*sdk.ServerSession); is {
				tools.watchFor(session)
			}
			tools.update()
			return next(ctx, method, request)
		}
	})
}

func (t *changingTools) update() {
	t.mu.Lock()
	defer t.mu.Unlock()
	now := t.front.registry.Changing()
	if t.front.registry.MayUseInstalled(t.front.client) {
		now = append(now, t.front.registry.Installed()...)
	}
	now = slices.DeleteFunc(now, func(cmd *command.Command) bool { return !t.front.lists(cmd) })
	for _, cmd := range t.listed {
		if !slices.ContainsFunc(now, func(other *command.Command) bool { return other.Tool == cmd.Tool }) {
			t.server.RemoveTools(cmd.Tool)
		}
	}
	for _, cmd := range now {
		if !slices.Contains(t.listed, cmd) {
			t.server.AddTool(toolOf(cmd), t.front.callTool)
		}
	}
	t.listed = now
}

// watchFor looks for changes until the session ends.
func (t *changingTools) watchFor(session *sdk.ServerSession) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.watched[session] {
		return
	}
	t.watched[session] = true
	ended := make(chan error, 1)
	go func() { ended <- session.Wait() }()
	go func() {
		for ticks := time.Tick(changeInterval); ; {
			select {
			case <-ticks:
				t.update()
			case <-ended:
				t.mu.Lock()
				defer t.mu.Unlock()
				delete(t.watched, session)
				return
			}
		}
	}()
}
