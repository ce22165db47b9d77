// Package deckhand embeds deckhand in a Go application: the engine runs in the calling process, with
// no port, daemon or child server. Each conversation has a browser session of its own.
package deckhand

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/deckhand/deckhand/internal/app"
	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/daemon"
	"github.com/deckhand/deckhand/internal/front/conversation"
	"github.com/deckhand/deckhand/internal/front/mcp"
)

// ConversationKey is the member of an MCP request's _meta that holds the conversation's id.
const ConversationKey = mcp.ConversationKey

// Options count as flags do: they win over DECKHAND_* variables and config.yaml, and a zero value leaves the choice to those.
type Options struct {
	// Home is the folder for settings, profiles, downloads and logs; by default DECKHAND_HOME, or ~/.deckhand.
	Home string
	// Tools are the toolsets that conversations are granted; by default "browser".
	Tools []string
	// ShowWindow gives the browser a window.
	ShowWindow bool
	// IdleTimeout closes the tabs of a conversation that is unused for this long; by default 30 minutes.
	// A negative one never does.
	IdleTimeout time.Duration
	// Settings holds any others by their keys in config.yaml, such as "profile" or "allowed_domains".
	Settings map[string]string
	// Commands are the application's own. They are always granted.
	Commands []Command
}

// An Engine is a running deckhand. It is safe for concurrent use.
type Engine struct {
	app           *app.App
	conversations *conversation.Table
	server        *sdk.Server
}

// New checks the options and makes an engine. The browser starts with the first call that needs it.
func New(options Options) (_ *Engine, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("deckhand: %w", err)
		}
	}()
	home, err := options.home()
	if err != nil {
		return nil, err
	}
	inner, err := app.New(home)
	if err != nil {
		return nil, err
	}
	workDir, _ := os.Getwd() // without one, only absolute paths work
	settings, err := options.load(inner, workDir)
	if err != nil {
		return nil, err
	}
	for _, own := range options.Commands {
		if err := own.register(inner.Registry()); err != nil {
			return nil, err
		}
	}
	if len(options.Commands) > 0 {
		settings.Tools = append(settings.Tools, ownToolset)
	}
	agent, conversations, err := inner.Share(settings, workDir)
	if err != nil {
		return nil, err
	}
	return &Engine{app: inner, conversations: conversations, server: mcp.NewSharedServer(inner.Registry(), agent, conversations)}, nil
}

func (o Options) home() (store.Home, error) {
	if o.Home == "" {
		return store.FindHome(os.Getenv)
	}
	dir, err := filepath.Abs(o.Home)
	return store.Home(dir), err
}

func (o Options) load(inner *app.App, workDir string) (config.Settings, error) {
	given := map[string]string{}
	if o.Tools != nil {
		given["tools"] = strings.Join(o.Tools, ",")
	}
	if o.ShowWindow {
		given["headed"] = "true"
	}
	if o.IdleTimeout != 0 {
		given["idle_timeout"] = max(o.IdleTimeout, 0).String()
	}
	var flags []config.Flag
	for _, layer := range []map[string]string{o.Settings, given} {
		for _, name := range slices.Sorted(maps.Keys(layer)) {
			key, known := config.FindKey(name)
			if !known {
				return config.Settings{}, config.UnknownKey(name)
			}
			flags = append(flags, config.Flag{Key: key, Value: layer[name]})
		}
	}
	return config.Load(config.Sources{Home: inner.Home(), WorkDir: workDir, Getenv: os.Getenv, Flags: flags, Sections: inner.Sections()})
}

// MCPServer serves the granted tools on any transport, such as those of [sdk.NewInMemoryTransports].
// A request acts in the conversation that its _meta names under [ConversationKey], or else in one
// that ends with its MCP session.
func (e *Engine) MCPServer() *sdk.Server { return e.server }

// Call runs a tool, or a command by its name in the CLI, in the conversation with that id, which the
// first call opens. args is anything that encodes as a JSON object, or nil. A failure is an [*Error].
func (e *Engine) Call(ctx context.Context, conversationID, tool string, args any) (Result, error) {
	if conversationID == "" {
		return Result{}, &Error{Code: string(errcode.InvalidArgument), Message: "the conversation's id is empty"}
	}
	return run(ctx, tool, args, e.conversations.Caller(conversation.Named(conversationID), command.MCP).Call)
}

// EndConversation cancels a conversation's calls and closes its tabs. A later call with its id starts afresh.
// It waits for those calls, so one of them must not call it.
func (e *Engine) EndConversation(id string) { e.conversations.End(conversation.Named(id)) }

// Close gives running calls ten seconds to finish, saves logins, and ends the browser.
// Later calls fail. It may be called more than once.
func (e *Engine) Close() {
	e.conversations.Close(daemon.DrainTimeout)
	e.app.Close()
}

// A Result is what a call answered.
type Result struct {
	Text   string          // what a model should read
	Data   json.RawMessage // the same for a program, as in the CLI's --json
	Images []Image
}

// An Image is a picture in a [Result].
type Image struct {
	MIME string
	Data []byte
}

// An Error is a failed call. A [Command] may return one to choose its code.
type Error struct {
	Code    string         // such as "SELECTOR_NOT_FOUND"; see docs/errors.md
	Message string         // the cause, and the next step
	Fields  map[string]any // further facts, such as the output before a time-out
}

func (e *Error) Error() string { return e.Message }

// Is makes CANCELLED and TIMEOUT match the context package's errors.
func (e *Error) Is(target error) bool {
	return e.Code == string(errcode.Cancelled) && errors.Is(target, context.Canceled) ||
		e.Code == string(errcode.Timeout) && errors.Is(target, context.DeadlineExceeded)
}

func run(ctx context.Context, tool string, args any, call func(context.Context, command.Request) command.Reply) (Result, error) {
	encoded, err := textfmt.JSON(args)
	if err != nil {
		return Result{}, &Error{Code: string(errcode.InvalidArgument), Message: "the arguments cannot be written as JSON: " + err.Error()}
	}
	reply := call(ctx, command.Request{Name: tool, Args: encoded, WantsData: true})
	result := Result{Text: reply.Text, Data: reply.Data}
	for _, image := range reply.Images {
		result.Images = append(result.Images, Image(image))
	}
	if reply.Err != nil {
		return result, &Error{Code: string(reply.Err.Code), Message: reply.Err.Message, Fields: reply.Err.Fields}
	}
	return result, nil
}
