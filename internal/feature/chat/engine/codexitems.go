package engine

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// codexParams has the members of every notification and request.
type codexParams struct {
	ThreadID, ItemID, Delta string
	Reason, Command         string
	ServerName, Message     string
	Meta                    struct {
		Kind      string          `json:"codex_approval_kind"`
		Arguments json.RawMessage `json:"tool_params"`
	} `json:"_meta"`
	RequestedSchema struct {
		Properties struct{ Answer json.RawMessage }
	}
	Item codexItem
	Plan []step
	Turn struct {
		ID, Status string
		Error      codexError
	}
	Error      codexError
	WillRetry  bool
	TokenUsage struct {
		Last struct{ InputTokens, OutputTokens int }
	}
}

type codexError struct {
	Message, AdditionalDetails string
	CodexErrorInfo             json.RawMessage
}

func (e codexError) isUnauthorised() bool {
	var byKind map[string]struct{ HTTPStatusCode int }
	decode(e.CodexErrorInfo, &byKind)
	for _, info := range byKind {
		if info.HTTPStatusCode == 401 {
			return true
		}
	}
	return string(e.CodexErrorInfo) == `"unauthorized"`
}

type codexItem struct {
	Type, ID, Text, Status    string
	Server, Tool              string
	Arguments                 json.RawMessage
	Result                    struct{ Content json.RawMessage }
	Error                     struct{ Message string }
	Command, AggregatedOutput string
	CommandActions            []struct{ Type string }
	ExitCode                  int
	Query, Path               string
	Changes                   []struct {
		Path, Diff string
		Kind       struct {
			Type     string
			MovePath string `json:"move_path"`
		}
	}
}

func (c *codex) readNotification(method string, p *codexParams) {
	c.state.Lock()
	isOurs := p.ThreadID == c.thread
	c.state.Unlock()
	if !isOurs && method != "item/started" && method != "item/completed" {
		return // of a sub-agent's thread only the tool calls are shown
	}
	switch method {
	case "turn/started":
		c.usage = Usage{}
		c.emit(Began{Thread: p.ThreadID, Model: c.model}) // a thread with no turn cannot be resumed
		c.state.Lock()
		c.turnID = p.Turn.ID
		interrupted := c.interrupted
		c.state.Unlock()
		if interrupted {
			c.Interrupt()
		}
	case "item/agentMessage/delta":
		c.emit(Said{ID: p.ItemID, Text: p.Delta})
	case "item/started":
		if call, is := p.Item.call(); is {
			c.emit(Called{call})
		}
		if p.Item.Type == "mcpToolCall" {
			c.unasked = append(c.unasked, p.Item)
		}
	case "item/completed":
		c.unasked = slices.DeleteFunc(c.unasked, func(item codexItem) bool { return item.ID == p.Item.ID })
		if call, is := p.Item.call(); is {
			c.emit(Called{call})
			c.emit(p.Item.returned())
		} else if p.Item.Type == "agentMessage" && isOurs {
			c.emit(Said{ID: p.Item.ID, Text: p.Item.Text, Whole: true})
		}
	case "turn/plan/updated":
		c.plans++
		call := planCall(fmt.Sprint("plan ", c.plans), "plan", p.Plan)
		c.emit(Called{call})
		c.emit(Returned{ID: call.ID})
	case "thread/tokenUsage/updated":
		c.usage.Input += p.TokenUsage.Last.InputTokens
		c.usage.Output += p.TokenUsage.Last.OutputTokens
	case "error":
		if p.WillRetry {
			c.emit(Warned{strings.TrimSpace("Codex cannot reach its model: " + p.Error.Message + " " + p.Error.AdditionalDetails)})
		}
	case "turn/completed":
		c.endTurn(p)
	}
}

func (c *codex) endTurn(p *codexParams) {
	ended := Ended{Interrupted: p.Turn.Status == "interrupted", Usage: c.usage}
	if p.Turn.Error.isUnauthorised() {
		ended.Err = c.kind.signedOut()
	} else if p.Turn.Status == "failed" {
		ended.Err = c.kind.failed(p.Turn.Error.Message)
	}
	c.unasked = nil
	c.state.Lock()
	clear(c.asked)
	c.state.Unlock()
	c.emit(ended)
}

// callAskedAbout finds the MCP call that a question is about, by its tool and its arguments, or returns "".
func (c *codex) callAskedAbout(p *codexParams) string {
	same := func(a, b json.RawMessage) bool {
		var x, y object
		decode(a, &x)
		decode(b, &y)
		return len(x)+len(y) == 0 || reflect.DeepEqual(x, y)
	}
	for i, item := range c.unasked {
		namesTool := item.Server == p.ServerName && strings.Contains(p.Message, `"`+item.Tool+`"`)
		if p.Meta.Kind == "mcp_tool_call" && namesTool && same(item.Arguments, p.Meta.Arguments) {
			c.unasked = slices.Delete(c.unasked, i, i+1)
			return item.ID
		}
	}
	return ""
}

func (item *codexItem) call() (call Call, is bool) {
	switch item.Type {
	case "mcpToolCall":
		return mcpCall(item.ID, item.Server, item.Tool, item.Arguments), true
	case "commandExecution":
		call = Call{ID: item.ID, Name: "shell", Class: Run, Summary: item.Command, Detail: item.Command}
		isUnknown := func(action struct{ Type string }) bool { return action.Type == "unknown" }
		if len(item.CommandActions) > 0 && !slices.ContainsFunc(item.CommandActions, isUnknown) {
			call.Class = Search
		}
		return call, true
	case "fileChange":
		return item.fileChange(), true
	case "webSearch", "imageView":
		return Call{ID: item.ID, Name: item.Type, Class: Search, Summary: item.Query + item.Path}, true
	case "plan":
		return Call{ID: item.ID, Name: "plan", Class: Plan, Detail: item.Text}, true
	case "dynamicToolCall", "collabAgentToolCall", "imageGeneration":
		call = Call{ID: item.ID, Name: cmp.Or(item.Tool, item.Type), Class: Run}
		call.Summary, call.Detail = summarize(item.Arguments)
		return call, true
	}
	return Call{}, false
}

// fileChange is a write if it only adds files. For one that is added or deleted, Codex gives its content as the diff.
func (item *codexItem) fileChange() Call {
	call := Call{ID: item.ID, Name: "apply_patch", Class: Write}
	var paths []string
	for _, change := range item.Changes {
		path, diff := change.Path, change.Diff
		switch change.Kind.Type {
		case "add":
			diff = hunks("", diff)
		case "delete":
			call.Class, path, diff = Edit, path+" (deleted)", hunks(diff, "")
		default:
			call.Class, diff = Edit, diff[max(strings.Index(diff, "@@"), 0):]
		}
		if change.Kind.MovePath != "" {
			path += " → " + change.Kind.MovePath
		}
		paths = append(paths, path)
		if len(item.Changes) > 1 {
			call.Diff += "@@ " + path + "\n"
		}
		call.Diff += strings.TrimSuffix(diff, "\n") + "\n"
	}
	call.Summary = strings.Join(paths, ", ")
	return call
}

func (item *codexItem) returned() Returned {
	output, images := outputOf(item.Result.Content)
	return Returned{
		ID: item.ID, Output: cmp.Or(output, item.AggregatedOutput, item.Error.Message), Images: images,
		Failed: item.Status == "failed" || item.Status == "declined" || item.ExitCode != 0,
	}
}
