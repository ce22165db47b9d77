package mcp

import (
	"context"
	"reflect"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/front/conversation"
)

// ConversationKey is the member of a request's _meta by which a host application names the conversation.
const ConversationKey = "deckhand/session"

// NewSharedServer serves many clients. Each MCP session, and each conversation that a host names,
// acts in a session of its own.
func NewSharedServer(registry *command.Registry, client *command.Client, table *conversation.Table) *sdk.Server {
	var watched sync.Map
	return NewServer(registry, client, func(_ context.Context, request sdk.Request) (command.Caller, error) {
		if key, named, err := namedIn(request); named {
			return table.Caller(key, command.MCP), err
		}
		session := request.GetSession().(*sdk.ServerSession)
		key := conversation.Owned(session)
		if _, known := watched.LoadOrStore(session, true); !known {
			go func() {
				_ = session.Wait() // returns only after the session's last call
				table.End(key)
				watched.Delete(session)
			}()
		}
		return table.Caller(key, command.MCP), nil
	})
}

// namedIn refuses an unusable id, since falling back would put two conversations in one session.
func namedIn(request sdk.Request) (key conversation.Key, named bool, err error) {
	if params := reflect.ValueOf(request.GetParams()); !params.IsValid() || params.IsNil() {
		return key, false, nil // a list request may have none
	}
	value, named := request.GetParams().GetMeta()[ConversationKey]
	id, _ := value.(string)
	if named && id == "" {
		err = errcode.Invalid(`_meta[%q] must be a string that is not empty`, ConversationKey)
	}
	return conversation.Named(id), named, err
}
