package app

import (
	"context"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/command/middleware"
)

// A connection runs one client's calls in this process.
type connection struct {
	app    *App
	client *command.Client
}

func (c *connection) Call(ctx context.Context, request command.Request) command.Reply {
	if request.Name == "" && request.Answer != nil {
		if err := c.app.sessions.Questions.AnswerFromClient(*request.Answer, c.client.Front); err != nil {
			return command.Failed(err)
		}
		return command.Reply{}
	}
	return c.call(ctx, request, nil, false)
}

func (c *connection) Close() { c.app.sessions.EndConversation(c.client.Conversation) }

func (c *connection) call(ctx context.Context, request command.Request, parent *command.Call, brief bool) command.Reply {
	cmd := c.app.registry.Named(request.Name)
	if cmd == nil {
		return command.Failed(c.app.registry.Unknown(request.Name, c.client))
	}
	call := &command.Call{Request: request, Command: cmd, Client: c.client, Parent: parent, Brief: brief}
	if parent != nil {
		call.Redactor = parent.Redactor
	} else {
		c.app.secrets.Refresh()
		call.Redactor = redact.Including(&c.app.redactor)
	}
	call.Step = func(ctx context.Context, step command.Request, brief bool) command.Reply {
		return c.call(ctx, step, call, brief)
	}
	if report := request.Progress; report != nil {
		call.Progress = func(progress command.Progress) {
			progress.Message = call.Mask(progress.Message)
			progress.Data = call.Redactor.JSON(progress.Data)
			report(progress)
		}
	}
	began := time.Now()
	result, err := c.app.pipeline(ctx, call)
	c.app.logger.Debug("call", "command", cmd.Name, "ms", time.Since(began).Milliseconds(), "result", string(errcode.Of(err)))
	rendered := c.app.render(call, result, err)
	rendered.Result = result
	c.app.sessions.NoteReading(call, rendered.Text)
	return rendered
}

// render is the one place where a result becomes what a client reads, and so where secrets are masked.
func (a *App) render(call *command.Call, result any, failure error) (reply command.Reply) {
	defer func() {
		if cause := recover(); cause != nil {
			reply = command.Failed(middleware.ReportPanic(a.logger, call, cause))
		}
	}()
	redactor := call.Redactor
	if !call.IsMasked() {
		redactor = &redact.Redactor{}
	}
	reply, err := show(call, result, failure)
	if err != nil {
		failure = err
	}
	words := func(text string) string {
		return strings.ToValidUTF8(redactor.Text(a.registry.Word(text, call.Client.Front)), "\ufffd")
	}
	withNotes := func(text string) string {
		return strings.TrimSuffix(strings.Join(append(call.Notes(), text), "\n"), "\n")
	}
	if failure == nil && call.Notes() != nil {
		reply.Text = withNotes(reply.Text)
	}
	if wording(call, result) == nil && call.Notes() == nil {
		// Masked as text, a secret such as 1234 could take a number out of the JSON.
		reply.Text = strings.ToValidUTF8(string(redactor.JSON([]byte(reply.Text))), "\ufffd")
	} else {
		reply.Text = words(reply.Text)
	}
	reply.Data, reply.Aside = redactor.JSON(reply.Data), words(reply.Aside)
	if tipper, is := result.(command.Tipper); is && call.WantsData {
		for _, tip := range tipper.Tips() {
			reply.Tips = append(reply.Tips, words(tip))
		}
	}
	if failure != nil {
		reply.Err = errcode.From(failure)
		if reply.Err.Code == errcode.Internal {
			a.logger.Error("a call failed", "command", call.Command.Name, "error", call.Mask(failure.Error()))
		}
		reply.Err.Message = words(withNotes(reply.Err.Message))
		for name, value := range reply.Err.Fields {
			if text, ok := value.(string); ok {
				reply.Err.Fields[name] = words(text)
			}
		}
	}
	return reply
}

func show(call *command.Call, result any, failure error) (reply command.Reply, err error) {
	if partial, ok := result.(command.Partial); failure != nil && (!ok || !partial.GotSomewhere()) {
		return reply, nil
	}
	wordsOf := wording(call, result)
	hasWords := wordsOf != nil
	if call.WantsData || !hasWords {
		reply.Data, err = textfmt.JSON(result)
		if err != nil {
			return command.Reply{}, err
		}
	}
	if splitter, is := result.(command.Splitter); is && call.Client.Front == command.CLI && call.Parent == nil {
		reply.Text, reply.Aside = splitter.Split()
	} else if hasWords {
		reply.Text = wordsOf()
	} else {
		reply.Text = string(reply.Data)
		if !call.WantsData {
			reply.Data = nil
		}
	}
	if raw, ok := result.(command.RawResult); ok {
		reply.Raw = raw.RawOutput()
	}
	if imager, ok := result.(command.Imager); ok {
		reply.Images = imager.Images()
	}
	return reply, nil
}

// wording returns what gives the result's words for this client, or nil if it is shown as JSON.
func wording(call *command.Call, result any) func() string {
	if printer, ok := result.(command.Printer); ok && call.Client.Front == command.CLI {
		return printer.Print
	}
	if texter, ok := result.(command.Texter); ok {
		return texter.Text
	}
	return nil
}
