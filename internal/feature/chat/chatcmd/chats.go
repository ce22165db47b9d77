// Package chatcmd declares `deckhand chat ...`, which only a person may run.
package chatcmd

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/command/files"
	"github.com/deckhand/deckhand/internal/feature/chat"
	"github.com/deckhand/deckhand/internal/feature/chat/engine"
	"github.com/deckhand/deckhand/internal/reply/paging"
	"github.com/deckhand/deckhand/internal/session"
)

// A Toolset is the chat service with its commands.
type Toolset struct {
	*chat.Service
	Registry *command.Registry
	Sessions *session.Manager
	// CallAs runs a command as a call of its own.
	CallAs func(ctx context.Context, client *command.Client, request command.Request) command.Reply
	// IsStandalone reports whether this process keeps its sessions from the daemon, where an engine's tools act.
	IsStandalone func() bool
}

// Commands declares the chat commands.
func (t Toolset) Commands() []*command.Command {
	commands := slices.Concat([]*command.Command{t.sendCommand()}, t.steering(), t.reading(), []*command.Command{tabCommand()})
	for _, cmd := range commands {
		cmd.Topic = "Serve"
	}
	return commands
}

// Sections lists no key of config.yaml.
func (Toolset) Sections() []string { return nil }

// Check gives the daemon those of a person's variables that an engine needs.
func (Toolset) Check(client *command.Client) error {
	if !client.Person {
		return nil
	}
	if client.Env == nil {
		client.Env = map[string]string{}
	}
	for _, kind := range engine.Kinds() {
		for _, name := range variablesOf(client, kind) {
			if value := os.Getenv(name); value != "" {
				client.Env[name] = value
			}
		}
	}
	return nil
}

// ClassOf classes one of deckhand's tools by its declaration.
func ClassOf(cmd *command.Command) engine.Class {
	switch {
	case cmd == nil:
		return engine.Run
	case cmd.Effect == command.Read:
		return engine.Search
	case cmd.Toolset == editGrant:
		return engine.Edit
	}
	return engine.Run
}

type idParams struct {
	ID string `json:"id" help:"the conversation; by default the latest"`
}

type detachable struct {
	Detach bool `json:"detach" help:"return at once, and let the agent work on"`
}

type callParams struct {
	idParams
	Item int `json:"item" min:"1" help:"the call's number; needed only if several wait"`
	detachable
}

type approveParams struct {
	callParams
	Always bool `json:"always" help:"ask no more about this kind of request, or this tool of deckhand's"`
}

type denyParams struct {
	callParams
	Reason string `json:"reason" help:"what to tell the agent; Codex takes none"`
}

func (t Toolset) steering() []*command.Command {
	spec := func(name, args, summary string, examples ...string) command.Spec {
		return command.Spec{Name: "chat " + name, Args: args, Effect: command.Write, Timeout: -1, Summary: summary, Examples: examples}
	}
	remove := spec("delete", "id", "Delete a conversation.", "chat delete CHAT_ID")
	remove.Effect = command.Destructive
	return []*command.Command{
		command.Define(spec("approve", "[id] [item]", "Let the call that waits run.", "chat approve", "chat approve CHAT_ID 4 --always"),
			func(ctx context.Context, call *command.Call, p approveParams) (transcript, error) {
				return t.answer(ctx, call, p.callParams, chat.Answer{Item: p.Item, Allow: true, Always: p.Always})
			}),
		command.Define(spec("deny", "[id] [item]", "Refuse the call that waits.", "chat deny --reason 'Use the staging site.'"),
			func(ctx context.Context, call *command.Call, p denyParams) (transcript, error) {
				return t.answer(ctx, call, p.callParams, chat.Answer{Item: p.Item, Reason: p.Reason})
			}),
		command.Define(spec("stop", "[id]", "Interrupt the agent.", "chat stop"),
			func(ctx context.Context, _ *command.Call, p idParams) (transcript, error) {
				c, err := t.Get(p.ID)
				if err != nil {
					return transcript{}, err
				}
				return transcript{View: c.Await(ctx, c.Interrupt(), func(h chat.Header) bool { return h.State == chat.Idle })}, ctx.Err()
			}),
		command.Define(remove, func(_ context.Context, _ *command.Call, p struct {
			ID string `json:"id" is:"required" help:"the conversation"`
		}) (command.Told, error) {
			return command.Tell("deleted "+p.ID, "id", p.ID), t.Delete(p.ID)
		}),
		command.Define(spec("discard", "", "Drop the visual editor's changes that wait to be sent. The page keeps them.", "chat discard"),
			func(context.Context, *command.Call, command.None) (command.Told, error) {
				t.Offer(nil)
				return command.Tell("no changes wait", "ok", true), nil
			}),
	}
}

func (t Toolset) answer(ctx context.Context, call *command.Call, p callParams, answer chat.Answer) (transcript, error) {
	c, err := t.Get(p.ID)
	if err != nil {
		return transcript{}, err
	}
	answer.Front = call.Client.Front
	tool, before, err := c.Answer(answer)
	if err != nil {
		return transcript{}, err
	}
	call.Audit("call", tool.Name)
	return follow(ctx, call, c, before, p.Detach)
}

type showParams struct {
	idParams
	After   int64 `json:"after" min:"0" help:"only what has changed since this revision"`
	Timeout int   `json:"timeout" min:"0" max:"600000" help:"how many milliseconds to wait for such a change"`
}

func (p showParams) Wait() time.Duration { return time.Duration(p.Timeout) * time.Millisecond }

type imageParams struct {
	ID   string `json:"id" is:"required" help:"the conversation"`
	Name string `json:"name" is:"required" help:"the image, as chat show names it"`
	files.Destination
}

// A picture is an image for a program, or the words that say where it was saved.
type picture struct {
	command.Image
	words string
}

func (p picture) Text() string { return p.words }

func (t Toolset) reading() []*command.Command {
	return []*command.Command{
		command.Define(command.Spec{Name: "chat list", Summary: "List the conversations.", Examples: []string{"chat list"}}, t.list),
		command.Define(command.Spec{Name: "chat show", Args: "[id]", Summary: "Show a conversation.", Examples: []string{"chat show"}},
			func(ctx context.Context, _ *command.Call, p showParams) (transcript, error) {
				c, err := t.Get(p.ID)
				if err != nil {
					return transcript{}, err
				}
				ctx, cancel := context.WithTimeout(ctx, p.Wait())
				defer cancel()
				return transcript{View: c.Await(ctx, p.After, func(h chat.Header) bool { return h.Revision > p.After }), whole: true}, nil
			}),
		command.Define(command.Spec{
			Name: "chat image", Args: "id name", Summary: "Save an image of a conversation.",
			Examples: []string{"chat image CHAT_ID 0c41f7d2a9b3e856.png --output shot.png"},
		}, t.image),
		command.Define(command.Spec{
			Name: "chat engines", Summary: "Say which agent programs are installed.", Examples: []string{"chat engines"},
		}, engines),
	}
}

func (t Toolset) list(_ context.Context, call *command.Call, _ command.None) (command.Told, error) {
	headers, problems := t.List()
	call.Note(problems...)
	var lines []string
	for _, h := range headers {
		updated := h.Updated.Local().Format("2006-01-02 15:04")
		lines = append(lines, fmt.Sprintf("%s  %s  %-6s  %-7s  %s", h.ID, updated, h.Engine, h.State, textfmt.Quote(h.Title)))
	}
	offered := t.Offered()
	if offered != nil {
		lines = append(lines, fmt.Sprintf("changes to %s wait: deckhand chat send --changes --folder DIR", offered.Site))
	}
	text := cmp.Or(paging.Printable(strings.Join(lines, "\n")), "no conversations")
	return command.Tell(text, "conversations", append([]chat.Header{}, headers...), "offered", offered), nil
}

func (t Toolset) image(_ context.Context, call *command.Call, p imageParams) (picture, error) {
	c, err := t.Get(p.ID)
	if err != nil {
		return picture{}, err
	}
	image, err := c.Image(p.Name)
	if err != nil || p.Output == "" {
		return picture{image, fmt.Sprintf("%s, %d bytes; save it with --output", image.MIME, len(image.Data))}, err
	}
	path, err := files.Access{Home: t.Home, Client: call.Client}.Save(p.Output, image.Data, p.Overwrite)
	return picture{image, "saved " + textfmt.QuotePath(path)}, err
}

func engines(_ context.Context, call *command.Call, _ command.None) (command.Told, error) {
	var lines []string
	var list []command.Object
	for _, kind := range engine.Kinds() {
		program, err := find(call.Client, kind)
		problem := ""
		if err != nil {
			problem = err.Error()
		}
		lines = append(lines, kind.Name+": "+program+problem)
		list = append(list, command.Members("name", kind.Name, "title", kind.Title,
			"program", program, "problem", problem, "install", kind.Install))
	}
	return command.Tell(strings.Join(lines, "\n"), "engines", list), nil
}
