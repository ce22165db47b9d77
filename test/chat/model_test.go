//go:build slow

package chat_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
)

type object = map[string]any

// A move is one answer of the model: text, and then a call.
type move struct {
	text string
	// tool and input are for Claude Code. Codex's model calls its tools from code.
	tool  string
	input object
	code  string
	// hangs leaves the answer unfinished.
	hangs bool
}

func ours(text, tool string, input object) move {
	arguments, _ := json.Marshal(input)
	name := "mcp__deckhand__" + tool
	return move{text: text, tool: name, input: input, code: fmt.Sprintf("text(await tools.%s(%s))", name, arguments)}
}

// A model answers the Messages API and the Responses API with its moves, in order.
type model struct {
	mu       sync.Mutex
	moves    []move
	requests []string
}

func (m *model) lastRequest() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.requests[len(m.requests)-1]
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	m.mu.Lock()
	number := len(m.requests)
	if r.Method != http.MethodPost || number >= len(m.moves) {
		m.mu.Unlock()
		http.Error(w, `{"error":{"message":"the mock has no such move"}}`, http.StatusBadRequest)
		return
	}
	m.requests = append(m.requests, string(body))
	m.mu.Unlock()
	w.Header().Set("Content-Type", "text/event-stream")
	emit := func(kind string, event object) {
		event["type"] = kind
		data, _ := json.Marshal(event)
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", kind, data)
		w.(http.Flusher).Flush()
	}
	pause := func() {
		if m.moves[number].hangs {
			<-r.Context().Done()
		}
	}
	if strings.HasSuffix(r.URL.Path, "/messages") {
		m.moves[number].asMessage(number, emit, pause)
	} else {
		m.moves[number].asResponse(number, emit, pause)
	}
}

func (v move) asMessage(number int, emit func(string, object), pause func()) {
	emit("message_start", object{"message": object{
		"id": fmt.Sprint("msg_", number), "type": "message", "role": "assistant", "model": "mock", "content": []any{},
		"usage": object{"input_tokens": 10, "output_tokens": 0},
	}})
	index, reason := 0, "end_turn"
	if v.text != "" {
		emit("content_block_start", object{"index": 0, "content_block": object{"type": "text", "text": ""}})
		for piece := range strings.SplitAfterSeq(v.text, ". ") {
			emit("content_block_delta", object{"index": 0, "delta": object{"type": "text_delta", "text": piece}})
		}
		pause()
		emit("content_block_stop", object{"index": 0})
		index++
	}
	if v.tool != "" {
		input, _ := json.Marshal(v.input)
		toolUse := object{"type": "tool_use", "id": fmt.Sprint("toolu_", number), "name": v.tool, "input": object{}}
		emit("content_block_start", object{"index": index, "content_block": toolUse})
		emit("content_block_delta", object{"index": index, "delta": object{"type": "input_json_delta", "partial_json": string(input)}})
		emit("content_block_stop", object{"index": index})
		reason = "tool_use"
	}
	emit("message_delta", object{"delta": object{"stop_reason": reason}, "usage": object{"output_tokens": 4}})
	emit("message_stop", object{})
}

func (v move) asResponse(number int, emit func(string, object), pause func()) {
	id := fmt.Sprint("resp_", number)
	emit("response.created", object{"response": object{"id": id}})
	if v.text != "" {
		item := object{"type": "message", "role": "assistant", "id": fmt.Sprint("msg_", number), "content": []any{}}
		emit("response.output_item.added", object{"item": item})
		for piece := range strings.SplitAfterSeq(v.text, ". ") {
			emit("response.output_text.delta", object{"delta": piece})
		}
		pause()
		item["content"] = []object{{"type": "output_text", "text": v.text}}
		emit("response.output_item.done", object{"item": item})
	}
	if v.code != "" {
		item := object{"type": "custom_tool_call", "call_id": fmt.Sprint("call_", number), "name": "exec", "input": v.code}
		emit("response.output_item.done", object{"item": item})
	}
	usage := object{"input_tokens": 10, "output_tokens": 4, "total_tokens": 14}
	emit("response.completed", object{"response": object{"id": id, "usage": usage}})
}
