// Package mcp serves the registry's commands as Model Context Protocol tools.
package mcp

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/base/version"
	"github.com/deckhand/deckhand/internal/command"
)

// A Router picks the caller that serves a request, and so the session that the request acts in.
type Router func(ctx context.Context, request sdk.Request) (command.Caller, error)

type front struct {
	registry *command.Registry
	client   *command.Client
	route    Router
	called   atomic.Bool
	// parked holds each *heldCall whose client is showing a form, by the id of the question.
	parked sync.Map
}

// NewServer lists the tools that client is granted. It needs neither a daemon nor a browser until a call.
func NewServer(registry *command.Registry, client *command.Client, route Router) *sdk.Server {
	f := &front{registry: registry, client: client, route: route}
	// The SDK's default cache scope is public, but our results depend on the client's grants and session.
	options := &sdk.ServerOptions{SetCacheable: func(_ context.Context, _ sdk.Request, c *sdk.Cacheable) { c.CacheScope = "private" }}
	var instructions []string
	for _, cmd := range registry.All() {
		if cmd.Instructions != "" && client.May(cmd) {
			instructions = append(instructions, cmd.Instructions)
		}
	}
	options.Instructions = strings.Join(instructions, "\n")
	server := sdk.NewServer(&sdk.Implementation{Name: "deckhand", Version: version.Number}, options)
	for _, cmd := range registry.All() {
		if f.lists(cmd) {
			server.AddTool(toolOf(cmd), f.callTool)
		}
	}
	server.AddReceivingMiddleware(f.unlistedTools)
	f.followChanges(server)
	f.addResources(server)
	return server
}

func (f *front) lists(cmd *command.Command) bool {
	if cmd == nil || cmd.Tool == "" || cmd.Unlisted {
		return false
	}
	// AlsoIn makes a tool callable, but does not add it to that toolset's tool list.
	own := *cmd
	own.AlsoIn = ""
	return f.client.May(&own)
}

// listsAs tells whether the tool list has this very name, since a command also answers to others.
func (f *front) listsAs(name string) bool {
	cmd := f.registry.Named(name)
	return f.lists(cmd) && cmd.Tool == name
}

func toolOf(cmd *command.Command) *sdk.Tool {
	return &sdk.Tool{
		Name: cmd.Tool, Description: cmd.Summary, InputSchema: cmd.Schema(command.Terse),
		Annotations: &sdk.ToolAnnotations{
			ReadOnlyHint:    cmd.Effect == command.Read,
			DestructiveHint: new(cmd.Effect == command.Destructive),
		},
	}
}

// unlistedTools sends the names that the SDK does not know down the pipeline as well, which runs
// the unlisted ones and explains the others.
func (f *front) unlistedTools(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		if call, ok := request.(*sdk.CallToolRequest); ok && call.Params != nil && !f.listsAs(call.Params.Name) {
			result, err := f.callTool(ctx, call)
			if err != nil {
				return nil, err
			}
			return typed(call.Session, result)
		}
		return next(ctx, method, request)
	}
}

// typed adds the resultType that the protocol demands since 2026-07-28. The SDK adds it only
// for the tools that it lists, and lets others set it only through JSON.
func typed(session *sdk.ServerSession, result *sdk.CallToolResult) (*sdk.CallToolResult, error) {
	if takesRequests(session) {
		return result, nil
	}
	complete := &sdk.CallToolResult{}
	err := json.Unmarshal([]byte(`{"resultType":"complete"}`), complete)
	complete.Content, complete.IsError = result.Content, result.IsError
	return complete, err
}

func (f *front) callTool(ctx context.Context, call *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
	name := call.Params.Name
	if f.registry.Named(name) == nil {
		return resultOf(name, command.Failed(f.registry.Unknown(name, f.client))), nil
	}
	f.called.Store(true)
	if result := f.resume(ctx, call); result != nil {
		return result, nil
	}
	caller, err := f.route(ctx, call)
	if err != nil {
		return resultOf(name, command.Failed(err)), nil
	}
	request := command.Request{Name: name, Args: call.Params.Arguments, Answer: answerOf(call), Progress: progressOf(ctx, call)}
	if f.listsAs(name) && f.registry.Named(name).AsksPerson && showsForms(call.ClientCapabilities()) {
		return callAsking(ctx, call, caller, request), nil
	}
	if strings.HasPrefix(call.Params.RequestState, command.HeldPrefix) {
		// Running it again could repeat its input.
		return resultOf(name, command.Failed(errcode.Errorf(errcode.OutcomeUnknown,
			"the answer came too late for its call, whose reply is lost; check the page before you repeat it"))), nil
	}
	if showsForms(call.ClientCapabilities()) {
		return f.follow(ctx, call, startHeldCall(ctx, caller, request)), nil
	}
	return f.resultOrQuestion(call, caller.Call(ctx, request)), nil
}

func (f *front) resultOrQuestion(call *sdk.CallToolRequest, reply command.Reply) *sdk.CallToolResult {
	if asking := elicitation(call, reply); asking != nil && f.listsAs(call.Params.Name) {
		return asking
	}
	return resultOf(call.Params.Name, reply)
}

// progressOf sends progress notifications, with the increasing values that MCP requires.
func progressOf(ctx context.Context, call *sdk.CallToolRequest) func(command.Progress) {
	token := call.Params.GetProgressToken()
	if token == nil {
		return nil
	}
	var mu sync.Mutex
	var last float64
	return func(progress command.Progress) {
		mu.Lock()
		defer mu.Unlock()
		if progress.Done <= last {
			progress.Done, progress.Total = last+1, 0
		}
		last = progress.Done
		_ = call.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{ // only news; the result tells of a lost client
			ProgressToken: token, Progress: progress.Done, Total: progress.Total, Message: progress.Message,
		})
	}
}

// resultOf sends no structured content: given any, the main clients drop the text and the images.
func resultOf(tool string, reply command.Reply) *sdk.CallToolResult {
	text := reply.Text
	if reply.Err != nil {
		failure := *reply.Err
		failure.Message = strings.TrimSpace(reply.Text + "\n" + failure.Message)
		text = failureJSON(tool, failure)
	}
	content := slices.Grow([]sdk.Content{&sdk.TextContent{Text: text}}, len(reply.Images))
	for _, image := range reply.Images {
		content = append(content, &sdk.ImageContent{MIMEType: image.MIME, Data: image.Data})
	}
	return &sdk.CallToolResult{Content: content, IsError: reply.Err != nil}
}

// failureJSON is the failure as agents read it: {"tool", "error", "message"}, then any further fields.
func failureJSON(tool string, e errcode.Error) string {
	object := command.Members("tool", tool, "error", e.Code, "message", e.Message)
	for _, key := range slices.Sorted(maps.Keys(e.Fields)) {
		object = append(object, command.Member{Name: key, Value: e.Fields[key]})
	}
	text, err := textfmt.JSON(object)
	if err != nil {
		text, _ = textfmt.JSON(object[:3])
	}
	return string(text)
}
