package mcp

import (
	"context"
	"encoding/json"
	"slices"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/front/conversation"
)

const handleParam = "session"

// A stateless server has no MCP session to tell its clients apart by. So the tools that need a
// session take a handle, which the first reply issues and the model passes back.
type stateless struct {
	registry *command.Registry
	client   *command.Client
	table    *conversation.Table
}

// A ticket carries a call's handle from the middleware, which sees the arguments and the result, to the router.
type ticket struct {
	handle string
	issued bool
	err    error
}

type ticketKey struct{}

func newStatelessServer(registry *command.Registry, client *command.Client, table *conversation.Table) *sdk.Server {
	s := &stateless{registry, client, table}
	server := NewServer(registry, client, s.route)
	server.AddReceivingMiddleware(s.handles)
	return server
}

func (s *stateless) handles(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		var held ticket
		if call, ok := request.(*sdk.CallToolRequest); ok && call.Params != nil {
			held = s.takeHandle(call.Params)
		}
		result, err := next(context.WithValue(ctx, ticketKey{}, &held), method, request)
		if err != nil {
			return result, err
		}
		switch result := result.(type) {
		case *sdk.ListToolsResult:
			for i, tool := range result.Tools {
				result.Tools[i] = s.withHandle(tool)
			}
		case *sdk.ListResourcesResult:
			if _, named, _ := namedIn(request); !named {
				result.Resources = []*sdk.Resource{} // each belongs to a session, and reading one takes no handle
			}
		case *sdk.CallToolResult:
			if held.issued && result.InputRequests == nil {
				// A block of its own, since the first may be JSON.
				notice := handleParam + ": " + held.handle + "\nPass it in every later call, to stay in this browser."
				result.Content = append(result.Content, &sdk.TextContent{Text: notice})
			}
		}
		return result, nil
	}
}

func needsSession(cmd *command.Command) bool { return cmd != nil && cmd.Scope != command.Project }

func (s *stateless) withHandle(tool *sdk.Tool) *sdk.Tool {
	cmd := s.registry.Named(tool.Name)
	if !needsSession(cmd) {
		return tool
	}
	schema := cmd.Schema(command.Terse)
	i := slices.IndexFunc(schema, func(member command.Member) bool { return member.Name == "properties" })
	schema[i].Value = append(schema[i].Value.(command.Object), command.Member{Name: handleParam, Value: command.Object{
		{Name: "type", Value: "string"}, {Name: "description", Value: "from the first reply"},
	}})
	listed := *tool
	listed.InputSchema = schema
	return &listed
}

// takeHandle removes the handle from the arguments. What is not an object is left for the pipeline to refuse.
func (s *stateless) takeHandle(params *sdk.CallToolParamsRaw) (held ticket) {
	cmd := s.registry.Named(params.Name)
	var args map[string]json.RawMessage
	if cmd == nil || command.FindParam(cmd.Params(), handleParam) != nil || json.Unmarshal(params.Arguments, &args) != nil ||
		args[handleParam] == nil {
		return held
	}
	if json.Unmarshal(args[handleParam], &held.handle) != nil {
		held.err = errcode.Invalid("Invalid parameters: %s: expected the string that the first reply gave", handleParam)
	}
	delete(args, handleParam)
	params.Arguments, _ = textfmt.JSON(args) // each member was just parsed
	return held
}

func (s *stateless) route(ctx context.Context, request sdk.Request) (_ command.Caller, err error) {
	if key, named, err := namedIn(request); named {
		return s.table.Caller(key, command.MCP), err
	}
	held := ctx.Value(ticketKey{}).(*ticket)
	call, isCall := request.(*sdk.CallToolRequest)
	switch {
	case held.err != nil:
		return nil, held.err
	case held.handle != "":
	case !isCall:
		return nil, errcode.Errorf(errcode.NotFound, "this request is in no session; name one in _meta[%q]", ConversationKey)
	case !needsSession(s.registry.Named(call.Params.Name)) || !s.client.May(s.registry.Named(call.Params.Name)):
		return oneCall{s.table}, nil
	default:
		held.handle, err = s.table.Issue()
		held.issued = err == nil
	}
	return s.table.Caller(conversation.Handle(held.handle), command.MCP), err
}

// oneCall runs each call in a conversation that ends with it.
type oneCall struct{ table *conversation.Table }

func (o oneCall) Call(ctx context.Context, request command.Request) command.Reply {
	key := conversation.Owned(&request)
	defer o.table.End(key)
	return o.table.Caller(key, command.MCP).Call(ctx, request)
}
