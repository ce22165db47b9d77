package webmcp

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
	"github.com/deckhand/deckhand/internal/driver/page"
)

const maxErrorLength = 500

// Check holds the input to the tool's schema, which the browser does not do. A schema that cannot be read demands nothing.
func (t Tool) Check(input map[string]any) error {
	var schema jsonschema.Schema
	encoded, _ := json.Marshal(t.InputSchema) // it was decoded from JSON
	isReadable := t.InputSchema != nil && json.Unmarshal(encoded, &schema) == nil
	schema.Schema = "" // the validator refuses every input under a draft that it does not know
	if resolved, err := schema.Resolve(nil); isReadable && err == nil {
		if err := resolved.Validate(input); err != nil {
			return errcode.Invalid("the input does not fit the schema of %s: %s", textfmt.Quote(t.Name), quoteError(err.Error()))
		}
	}
	return nil
}

// An Invocation is one call of a tool.
type Invocation struct {
	tool Tool
	id   string
	// Stop ends the watch for the response.
	Stop func()

	mu sync.Mutex
	// responses is by id, since a response can come before the id does.
	responses map[string]protocol.WebMCPToolResponded
}

// Invoke starts the tool. The caller must stop the invocation, unless there is an error.
func (t Tool) Invoke(ctx context.Context, input map[string]any) (*Invocation, error) {
	call := &Invocation{tool: t, responses: map[string]protocol.WebMCPToolResponded{}}
	call.Stop = t.Doc.Page.Observe(page.Hooks{Event: call.onEvent})
	command := protocol.WebMCPInvokeTool{FrameID: t.Doc.Frame.ID, ToolID: t.id, Input: input}
	if t.id == "" {
		command.ToolName = t.Name
	}
	started, err := command.Call(ctx, t.Doc.Session)
	if err != nil {
		call.Stop()
		return nil, err
	}
	call.id = started.InvocationID
	return call, nil
}

func (c *Invocation) onEvent(_ *cdp.Session, event cdp.Event) {
	if event.Method != protocol.EventWebMCPToolResponded {
		return
	}
	defer c.tool.Doc.Page.Wake()
	response := cdp.ParamsOf[protocol.WebMCPToolResponded](event)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.responses[response.InvocationID] = response
}

func (c *Invocation) response() (response protocol.WebMCPToolResponded, has bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	response, has = c.responses[c.id]
	return response, has
}

// HasEnded reports whether the tool has responded, or its document has gone.
func (c *Invocation) HasEnded() bool {
	_, has := c.response()
	return has || c.tool.Doc.IsGone()
}

// Cancel signals the tool to give up.
func (c *Invocation) Cancel() {
	protocol.WebMCPCancelInvocation{InvocationID: c.id}.Send(c.tool.Doc.Session)
}

// Output is what the tool returned, as JSON. It is nil if the tool has returned nothing.
func (c *Invocation) Output() (json.RawMessage, error) {
	response, has := c.response()
	output := json.RawMessage(response.Output)
	var mcpResult struct{ IsError bool }
	_ = json.Unmarshal(output, &mcpResult) // an output may have any shape
	switch {
	case !has:
		return nil, nil
	case response.Exception != nil:
		message, _, _ := strings.Cut(cmp.Or(response.Exception.Description, string(response.Exception.Value)), "\n    at ")
		return nil, c.failure(message)
	case response.Status != "Completed":
		return nil, c.failure(cmp.Or(response.ErrorText, response.Status))
	case mcpResult.IsError:
		return nil, c.failure(string(output))
	// The browser gives the first for no value, and the second in place of an answer that a navigation cut off.
	case string(output) == `"undefined"`, string(output) == "[]" && c.tool.Doc.IsGone():
		return nil, nil
	}
	return output, nil
}

func (c *Invocation) failure(message string) error {
	return errcode.Errorf(errcode.ScriptError, "the page's tool %s failed: %s", textfmt.Quote(c.tool.Name), quoteError(message))
}

func quoteError(message string) string {
	return textfmt.Quote(textfmt.Shorten(strings.TrimSpace(message), maxErrorLength))
}
