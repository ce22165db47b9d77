// Package devtools declares the toolset for looking under a page: its console, its requests, what it
// stores, and what it is told of its device.
package devtools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/command/files"
	"github.com/deckhand/deckhand/internal/driver/console"
	"github.com/deckhand/deckhand/internal/driver/media"
	"github.com/deckhand/deckhand/internal/reply/paging"
	"github.com/deckhand/deckhand/internal/session"
)

const defaultLimit = 50

// Commands declares the toolset.
func Commands(home store.Home) []*command.Command {
	commands := slices.Concat([]*command.Command{consoleCommands()}, requests(home), routes(), cookies(), storageCommands(), emulation(),
		recordings(home))
	for _, cmd := range commands {
		cmd.Toolset, cmd.Topic, cmd.Scope = "devtools", "Devtools", cmp.Or(cmd.Scope, command.Page)
	}
	return commands
}

type consoleParams struct {
	Level string `json:"level" enum:"all,warning,error" hint:"least severity" help:"the least severity to show; exceptions count as errors"`
	Find  string `json:"find" help:"show only messages that hold this text"`
	Limit int    `json:"limit" min:"1" max:"1000" help:"how many of the newest to show; 50 by default"`
	Clear bool   `json:"clear" help:"forget the messages afterwards"`
}

func consoleCommands() *command.Command {
	return command.Define(command.Spec{
		Name: "console", Tool: "browser_console", Scope: command.Browser,
		Summary: "Read console messages and uncaught exceptions.",
		Details: "The newest 1,000 are kept. " +
			"Without the devtools toolset in the session's settings, keeping starts at the first use, " +
			"with what the open pages have logged.",
		Examples: []string{"console", "console --level error --clear"},
	}, func(ctx context.Context, call *command.Call, p consoleParams) (command.Told, error) {
		all, dropped := session.Of(call).ReadConsole(ctx, p.Clear)
		severe := map[string][]string{
			"error": {"error", "assert", "exception"}, "warning": {"error", "assert", "exception", "warning"},
		}[p.Level]
		messages := slices.DeleteFunc(append([]console.Message{}, all...), func(message console.Message) bool {
			isTooMild := severe != nil && !slices.Contains(severe, message.Level)
			return isTooMild || !strings.Contains(strings.ToLower(message.Text), strings.ToLower(p.Find))
		})
		messages, text := newest(messages, p.Limit, dropped, "message", console.Message.String)
		return command.Tell(paging.Cap(call, text), "messages", messages), nil
	})
}

// newest keeps the last items, and words them with a note on those before.
func newest[T any](items []T, limit, dropped int, noun string, word func(T) string) ([]T, string) {
	var lines []string
	earlier := max(len(items)-cmp.Or(limit, defaultLimit), 0)
	if dropped > 0 {
		lines = append(lines, fmt.Sprintf("… %s no longer kept", textfmt.Count(dropped, "older "+noun)))
	}
	if earlier > 0 {
		lines = append(lines, fmt.Sprintf("… %s; raise limit to see them", textfmt.Count(earlier, "earlier "+noun)))
	}
	for _, item := range items[earlier:] {
		lines = append(lines, word(item))
	}
	return items[earlier:], cmp.Or(strings.Join(lines, "\n"), "no "+noun+"s")
}

type pdfParams struct {
	destination
	Format    string `json:"format" enum:"A4,Letter" help:"A4 by default"`
	Landscape bool   `json:"landscape" help:"turn the paper"`
}

type destination struct {
	Output    string `json:"output" alias:"path,o" hint:"file" help:"the file to write; by default a new one in the downloads folder"`
	Overwrite bool   `json:"overwrite" is:"unlisted" help:"replace the file if it exists"`
}

func (d destination) save(home store.Home, call *command.Call, defaultName string, data []byte) (command.Told, error) {
	access := files.Access{Home: home, Client: call.Client}
	var path string
	var err error
	if d.Output == "" {
		path, err = access.SaveAsNew(defaultName, data)
	} else {
		path, err = access.Save(d.Output, data, d.Overwrite)
	}
	call.Audit("saved", path)
	return command.Tell(fmt.Sprintf("saved %s, %s", textfmt.QuotePath(path), textfmt.Count(len(data), "byte")), "output", path,
		"size", len(data)), err
}

func recordings(home store.Home) []*command.Command {
	return []*command.Command{
		command.Define(command.Spec{
			Name: "pdf", Tool: "browser_pdf", Args: "[output]", Effect: command.Write, Timeout: time.Minute,
			Summary: "Save the page as a PDF.", Examples: []string{"pdf invoice.pdf", "pdf --format Letter --landscape"},
		}, func(ctx context.Context, call *command.Call, p pdfParams) (command.Told, error) {
			options := media.PDFOptions{Landscape: p.Landscape, Width: 8.27, Height: 11.69}
			if p.Format == "Letter" {
				options.Width, options.Height = 8.5, 11
			}
			data, err := session.Of(call).Page.Camera.PDF(ctx, options)
			if err != nil {
				return command.Told{}, err
			}
			return p.save(home, call, "page.pdf", data)
		}),
		command.Define(command.Spec{
			Name: "trace start", Tool: "browser_trace_start", Effect: command.Write,
			Summary: "Start a performance trace.", Examples: []string{"trace start"},
		}, func(ctx context.Context, call *command.Call, _ command.None) (command.Told, error) {
			err := session.Of(call).Page.Camera.StartTrace(ctx)
			return command.Tell("recording; end it with "+command.Mention("trace stop"), "recording", true), err
		}),
		command.Define(command.Spec{
			Name: "trace stop", Tool: "browser_trace_stop", Args: "[output]", Effect: command.Write, Timeout: time.Minute,
			Summary: "Save the trace, and sum it up.", Details: "The Performance panel of DevTools opens the file.",
			Examples: []string{"trace stop trace.json"},
		}, func(ctx context.Context, call *command.Call, p destination) (command.Told, error) {
			trace, lostData, err := session.Of(call).Page.Camera.StopTrace(ctx)
			if err != nil {
				return command.Told{}, err
			}
			saved, err := p.save(home, call, "trace.json", trace)
			if err != nil && p.Output != "" {
				// The browser hands a trace over only once.
				call.Note(err.Error() + "; so the trace is in the downloads folder")
				saved, err = destination{}.save(home, call, "trace.json", trace)
			}
			summary := Summarize(trace)
			saved.Words += "\n" + summary.String()
			if lostData {
				saved.Words += "\nthe buffer ran full, so the end is missing"
			}
			return saved.With("summary", summary), err
		}),
	}
}
