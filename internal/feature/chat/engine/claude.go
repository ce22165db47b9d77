package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/deckhand/deckhand/internal/base/store"
)

const claudeProjectTools = "Read,Edit,Write,Glob,Grep,Bash,TodoWrite"

// claude is `claude -p` with stream-json both ways.
type claude struct {
	child
	asked      sync.Map // each open question's input
	interrupts atomic.Int64
	// lacksSettings is set if it was started without its settings files.
	lacksSettings bool

	// Only the reader uses these.
	passage   int // counts passages of text
	signedOut bool
	dollars   float64 // of this process so far
}

func startClaude(_ context.Context, kind Kind, launch Launch) (Engine, error) {
	// In files, since any user can read a command line.
	servers, instructions := filepath.Join(launch.Scratch, "mcp.json"), filepath.Join(launch.Scratch, "instructions.txt")
	config, err := json.Marshal(object{"mcpServers": object{ServerName: launch.Server}})
	err = errors.Join(err, store.WriteFile(servers, config), store.WriteFile(instructions, []byte(launch.Instructions)))
	if err != nil {
		return nil, err
	}
	args := []string{
		"-p", "--input-format=stream-json", "--output-format=stream-json", "--verbose", "--include-partial-messages",
		"--permission-prompt-tool=stdio", "--mcp-config=" + servers, "--append-system-prompt-file=" + instructions,
	}
	// With these it keeps its plan in one list, which the timeline can show.
	launch.Env = append([]string{"CLAUDE_CODE_ENABLE_TODO_TOOLS=1", "CLAUDE_CODE_ENABLE_TASKS=0"}, launch.Env...)
	c := &claude{child: child{kind: kind, onEvent: launch.OnEvent}, lacksSettings: launch.Reach != Everything}
	if err := c.start(launch, append(args, claudeFlags(launch)...), c.read); err != nil {
		return nil, err
	}
	return c, nil
}

// claudeFlags puts the person's options last, where they win.
func claudeFlags(launch Launch) (flags []string) {
	flags = []string{"--permission-mode=default"}
	if launch.AcceptEdits {
		flags = []string{"--permission-mode=acceptEdits"}
	}
	if launch.Reach != Everything {
		// Settings can hold hooks, and rules that allow tools unasked.
		tools := map[Reach]string{Project: claudeProjectTools}[launch.Reach]
		flags = append(flags, "--strict-mcp-config", "--disable-slash-commands", "--setting-sources=", "--tools="+tools)
	}
	if launch.Model != "" {
		flags = append(flags, "--model="+launch.Model)
	}
	if launch.Resume != "" {
		flags = append(flags, "--resume="+launch.Resume)
	}
	for _, option := range launch.Options {
		name, value, hasValue := splitOption(option)
		if hasValue {
			name += "=" + value
		}
		flags = append(flags, "--"+name)
	}
	return flags
}

func (c *claude) Send(message Message) {
	var content []object
	for _, image := range message.Images {
		content = append(content, object{"type": "image", "source": object{"type": "base64", "media_type": image.MIME, "data": image.Data}})
	}
	if message.Text != "" {
		content = append(content, object{"type": "text", "text": message.Text})
	}
	c.send(object{"type": "user", "message": object{"role": "user", "content": content}})
}

func (c *claude) Answer(question string, allow bool, reason string) {
	input, open := c.asked.LoadAndDelete(question)
	if !open {
		return
	}
	answer := object{"behavior": "deny", "message": reason}
	if allow {
		answer = object{"behavior": "allow", "updatedInput": input}
	}
	c.send(object{"type": "control_response", "response": object{"subtype": "success", "request_id": question, "response": answer}})
}

func (c *claude) Interrupt() {
	id := fmt.Sprint("interrupt-", c.interrupts.Add(1))
	c.send(object{"type": "control_request", "request_id": id, "request": object{"subtype": "interrupt"}})
}

// A claudeLine has the members of every type of line.
type claudeLine struct {
	Type, Subtype, Model, Error, Result string
	Errors                              []string
	SessionID                           string `json:"session_id"`
	Parent                              string `json:"parent_tool_use_id"`
	Attempt                             int
	ErrorStatus                         int                             `json:"error_status"`
	Servers                             []struct{ Name, Status string } `json:"mcp_servers"`
	Event                               struct{ Delta struct{ Text string } }
	Message                             struct{ Content []claudeBlock }
	ToolResult                          struct{ StructuredPatch []patchHunk } `json:"tool_use_result"`
	RequestID                           string                                `json:"request_id"`
	Request                             struct {
		Subtype   string
		ToolName  string `json:"tool_name"`
		ToolUseID string `json:"tool_use_id"`
		Reason    string `json:"decision_reason"`
		Input     json.RawMessage
	}
	IsError        bool    `json:"is_error"`
	TerminalReason string  `json:"terminal_reason"`
	Dollars        float64 `json:"total_cost_usd"`
	Usage          struct {
		Input        int `json:"input_tokens"`
		CacheRead    int `json:"cache_read_input_tokens"`
		CacheWritten int `json:"cache_creation_input_tokens"`
		Output       int `json:"output_tokens"`
	}
}

type claudeBlock struct {
	Type, Text, ID, Name string
	Input, Content       json.RawMessage
	ToolUseID            string `json:"tool_use_id"`
	IsError              bool   `json:"is_error"`
}

func (c *claude) read(data []byte) {
	var line claudeLine
	if !decode(data, &line) {
		return
	}
	switch line.Type {
	case "system":
		c.readSystem(&line)
	case "stream_event":
		if text := line.Event.Delta.Text; text != "" && line.Parent == "" {
			c.emit(Said{ID: strconv.Itoa(c.passage), Text: text})
		}
	case "assistant", "user":
		c.signedOut = c.signedOut || line.Error == "authentication_failed"
		for _, b := range line.Message.Content {
			c.readBlock(&line, b)
		}
	case "control_request":
		c.readRequest(&line)
	case "result":
		c.readResult(&line)
	}
}

func (c *claude) readSystem(line *claudeLine) {
	switch line.Subtype {
	case "init":
		c.emit(Began{Thread: line.SessionID, Model: line.Model})
		for _, server := range line.Servers {
			if server.Name == ServerName && server.Status == "failed" {
				c.emit(Warned{"Claude Code could not start deckhand's tools; `deckhand doctor` may say why"})
			}
		}
	case "api_retry":
		why := line.Error
		if why == "authentication_failed" {
			why = "its login or key was refused"
		}
		c.emit(Warned{fmt.Sprintf("Claude Code cannot reach its model (%s), and tries again; this is attempt %d", why, line.Attempt)})
	}
}

func (c *claude) readBlock(line *claudeLine, b claudeBlock) {
	switch b.Type {
	case "text":
		// An error comes again as the result, and a sub-agent's words as its tool's.
		if line.Type == "assistant" && line.Error == "" && line.Parent == "" {
			c.emit(Said{ID: strconv.Itoa(c.passage), Text: b.Text, Whole: true})
			c.passage++
		}
	case "tool_use":
		c.emit(Called{claudeCall(b.ID, b.Name, b.Input, false)})
	case "tool_result":
		output, images := outputOf(b.Content)
		c.emit(Returned{ID: b.ToolUseID, Output: output, Images: images, Failed: b.IsError, Diff: patchOf(line.ToolResult.StructuredPatch)})
	}
}

func (c *claude) readRequest(line *claudeLine) {
	request := line.Request
	if request.Subtype != "can_use_tool" {
		refusal := object{"subtype": "error", "request_id": line.RequestID, "error": "deckhand does not offer this"}
		c.send(object{"type": "control_response", "response": refusal})
		return
	}
	c.asked.Store(line.RequestID, request.Input)
	call := claudeCall(cmp.Or(request.ToolUseID, line.RequestID), request.ToolName, request.Input, true)
	c.emit(Asked{Question: line.RequestID, Reason: request.Reason, Call: call})
}

func (c *claude) readResult(line *claudeLine) {
	used := line.Usage
	ended := Ended{
		Interrupted: strings.HasPrefix(line.TerminalReason, "aborted"),
		Usage: Usage{
			Input: used.Input + used.CacheRead + used.CacheWritten, Output: used.Output,
			Dollars: max(line.Dollars-c.dollars, 0),
		},
	}
	switch {
	case ended.Interrupted || !line.IsError:
	case c.signedOut && c.lacksSettings:
		ended.Err = fmt.Errorf("%w. If the key is in its settings.json, add `--option setting-sources=user`", c.kind.signedOut())
	case c.signedOut:
		ended.Err = c.kind.signedOut()
	default:
		ended.Err = c.kind.failed(cmp.Or(line.Result, strings.Join(line.Errors, "; "), line.Subtype))
	}
	c.passage, c.signedOut, c.dollars = c.passage+1, false, max(line.Dollars, c.dollars)
	c.asked.Clear()
	c.emit(ended)
}
