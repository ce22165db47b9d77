package browser

import (
	"context"
	"encoding/json"
	"time"

	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/action"
	"github.com/deckhand/deckhand/internal/reply"
	"github.com/deckhand/deckhand/internal/reply/paging"
	"github.com/deckhand/deckhand/internal/session"
)

type pageToolParams struct {
	Name    string         `json:"name" is:"required" help:"the tool's name"`
	Input   map[string]any `json:"input" help:"its input, as a JSON object"`
	Timeout *int           `json:"timeout" min:"0" max:"600000" help:"how many milliseconds it may take beyond the usual"`
}

func (p pageToolParams) Wait() time.Duration { return millis(p.Timeout, 0) }

// A pageTool is a tool as --json shows it.
type pageTool struct {
	Name        string         `json:"name"`
	Description string         `json:"description"`
	InputSchema map[string]any `json:"inputSchema,omitempty"`
	Origin      string         `json:"origin"`
}

func pageTools() []*command.Command {
	return []*command.Command{
		command.Define(command.Spec{
			Name: "page-tools", Scope: command.Page,
			Summary: "List the tools that the page offers through WebMCP.", Examples: []string{"page-tools"},
		}, listPageTools),
		command.Define(command.Spec{
			Name: "page-tool", Args: "name [input]", Scope: command.Page, Effect: command.Write, Writes: command.AsScript,
			Summary:  "Call one of the page's own tools.",
			Details:  "It counts as a write, whatever the page says of the tool.",
			Examples: []string{`page-tool add_to_basket '{"item": "Kettle", "count": 2}'`},
		}, callPageTool),
	}
}

func listPageTools(_ context.Context, call *command.Call, _ command.None) (command.Told, error) {
	tools := session.Of(call).Page.PageTools.List()
	data := make([]pageTool, len(tools))
	for i, tool := range tools {
		data[i] = pageTool{tool.Name, tool.Description, tool.InputSchema, tool.Doc.Origin}
	}
	return command.Tell(paging.Cap(call, reply.PageTools(tools)), "tools", data), nil
}

func callPageTool(ctx context.Context, call *command.Call, p pageToolParams) (actionResult, error) {
	tool, err := session.Of(call).Page.PageTools.Find(p.Name)
	if err != nil {
		return actionResult{}, err
	}
	if p.Input == nil {
		p.Input = map[string]any{}
	}
	var output json.RawMessage
	result, err := act(ctx, call, timeoutParams{}, func(ctx context.Context, a *action.Action) (err error) {
		output, err = a.CallTool(ctx, tool, p.Input)
		return err
	})
	if output != nil {
		result.text += "\n" + paging.Cap(call, reply.PageToolOutput(output))
	}
	return result.with("result", output), err
}
