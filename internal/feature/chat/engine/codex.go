package engine

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"strings"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/base/version"
)

// codexExtras are the features that give Codex tools beyond files and the shell.
const codexExtras = "apps plugins hooks browser_use computer_use image_generation multi_agent goals tool_suggest"

// codex is `codex app-server`, which speaks JSON-RPC.
type codex struct {
	child

	state       sync.Mutex
	lastID      int
	awaited     map[int]func(result json.RawMessage, err error)
	asked       map[string]codexQuestion
	thread      string
	turnID      string
	interrupted bool // before the turn had an id

	// Only the reader uses these.
	model string
	usage Usage
	// unasked holds the running MCP calls, since a question about one does not name it.
	unasked []codexItem
	plans   int
}

func startCodex(ctx context.Context, kind Kind, launch Launch) (Engine, error) {
	c := newCodex(kind, launch.OnEvent)
	if err := c.start(launch, []string{"app-server"}, c.read); err != nil {
		return nil, err
	}
	if err := c.open(ctx, launch); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

func newCodex(kind Kind, onEvent func(Event)) *codex {
	return &codex{
		child:   child{kind: kind, onEvent: onEvent},
		awaited: map[int]func(json.RawMessage, error){}, asked: map[string]codexQuestion{},
	}
}

func (c *codex) open(ctx context.Context, launch Launch) error {
	if err := c.call(ctx, "initialize", object{"clientInfo": object{"name": "deckhand", "version": version.Number}}, nil); err != nil {
		return err
	}
	c.send(object{"method": "initialized"})
	var login struct {
		Account            *struct{}
		RequiresOpenaiAuth bool
	}
	if c.call(ctx, "account/read", object{}, &login) == nil && login.RequiresOpenaiAuth && login.Account == nil {
		return c.kind.signedOut()
	}
	config, err := c.configure(ctx, launch)
	if err != nil {
		return err
	}
	// The person answers, even if their own settings leave that to a reviewing model.
	method, params := "thread/start", object{
		"cwd": launch.Dir, "sandbox": "read-only", "approvalPolicy": "untrusted", "approvalsReviewer": "user",
		"developerInstructions": launch.Instructions, "config": config,
	}
	if launch.AcceptEdits {
		params["sandbox"], params["approvalPolicy"] = "workspace-write", "on-request"
		config["sandbox_workspace_write.exclude_slash_tmp"], config["sandbox_workspace_write.exclude_tmpdir_env_var"] = true, true
	}
	if launch.Model != "" {
		params["model"] = launch.Model
	}
	if launch.Resume != "" {
		method, params["threadId"], params["excludeTurns"] = "thread/resume", launch.Resume, true
	}
	return c.await(ctx, method, params, func(result json.RawMessage) {
		var opened struct {
			Thread struct{ ID string }
			Model  string
		}
		decode(result, &opened)
		c.state.Lock()
		c.thread, c.model = opened.Thread.ID, opened.Model
		c.state.Unlock()
	})
}

// toolTimeout outlasts a call that waits for a person.
const toolTimeout = time.Hour

// configure returns what is laid over the person's config.toml, by dotted keys.
func (c *codex) configure(ctx context.Context, launch Launch) (object, error) {
	// A server of our name in the person's own settings is merged with this one, so each member is given.
	servers := object{ServerName: object{
		"command": launch.Server.Command, "args": launch.Server.Args, "env": launch.Server.Env,
		"enabled": true, "required": true, "default_tools_approval_mode": "prompt", "tool_timeout_sec": toolTimeout.Seconds(),
	}}
	config := object{"mcp_servers": servers, "tools.update_plan.enabled": true}
	if launch.Reach != Everything {
		var own struct {
			Config struct {
				Servers map[string]struct{} `json:"mcp_servers"`
			}
		}
		if err := c.call(ctx, "config/read", object{"cwd": launch.Dir}, &own); err != nil {
			return nil, err
		}
		for name := range own.Config.Servers {
			if name != ServerName {
				servers[name] = object{"enabled": false}
			}
		}
		config["web_search"], config["agents.enabled"] = "disabled", false
		for feature := range strings.FieldsSeq(codexExtras) {
			config["features."+feature] = false
		}
	}
	if launch.Reach == DeckhandOnly {
		config["features.shell_tool"], config["features.view_image"] = false, false
	}
	for _, option := range launch.Options {
		name, text, hasValue := splitOption(option)
		var value any = true
		if hasValue && json.Unmarshal([]byte(text), &value) != nil {
			value = text
		}
		config[name] = value
	}
	return config, nil
}

// request sends a JSON-RPC request. The reader goroutine calls answered with the response.
func (c *codex) request(method string, params object, answered func(json.RawMessage, error)) {
	c.state.Lock()
	defer c.state.Unlock()
	c.lastID++
	c.awaited[c.lastID] = answered
	c.send(object{"id": c.lastID, "method": method, "params": params})
}

func (c *codex) await(ctx context.Context, method string, params object, take func(json.RawMessage)) error {
	done := make(chan error, 1)
	c.request(method, params, func(result json.RawMessage, err error) {
		if err == nil {
			take(result)
		}
		done <- err
	})
	select {
	case err := <-done:
		return err
	case <-c.exited:
		return c.exitErr
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (c *codex) call(ctx context.Context, method string, params object, into any) error {
	return c.await(ctx, method, params, func(result json.RawMessage) {
		if into != nil {
			decode(result, into)
		}
	})
}

func (c *codex) Send(message Message) {
	var input []object
	for _, image := range message.Images {
		dataURL := "data:" + image.MIME + ";base64," + base64.StdEncoding.EncodeToString(image.Data)
		input = append(input, object{"type": "image", "url": dataURL})
	}
	if message.Text != "" {
		input = append(input, object{"type": "text", "text": message.Text})
	}
	c.state.Lock()
	thread := c.thread
	c.turnID, c.interrupted = "", false
	c.state.Unlock()
	c.request("turn/start", object{"threadId": thread, "input": input}, func(_ json.RawMessage, err error) {
		if err != nil {
			c.emit(Ended{Err: err})
		}
	})
}

func (c *codex) Interrupt() {
	c.state.Lock()
	thread, turnID := c.thread, c.turnID
	c.interrupted = turnID == ""
	c.state.Unlock()
	if turnID != "" {
		c.request("turn/interrupt", object{"threadId": thread, "turnId": turnID}, func(json.RawMessage, error) {})
	}
}

// A codexQuestion is a request of the server's, with the results that say yes and no.
type codexQuestion struct {
	id      json.RawMessage
	yes, no object
}

func (c *codex) Answer(question string, allow bool, _ string) {
	c.state.Lock()
	defer c.state.Unlock()
	asked, open := c.asked[question]
	delete(c.asked, question)
	if open {
		c.send(object{"id": asked.id, "result": map[bool]object{true: asked.yes, false: asked.no}[allow]})
	}
}

func (c *codex) read(data []byte) {
	var line struct {
		ID, Result json.RawMessage
		Method     string
		Params     codexParams
		Error      *struct{ Message string }
	}
	switch {
	case !decode(data, &line):
	case line.ID == nil:
		c.readNotification(line.Method, &line.Params)
	case line.Method != "":
		c.readRequest(line.ID, line.Method, &line.Params)
	default:
		var id int
		decode(line.ID, &id)
		c.state.Lock()
		answered := c.awaited[id]
		delete(c.awaited, id)
		c.state.Unlock()
		if answered != nil && line.Error != nil {
			answered(nil, c.kind.failed(line.Error.Message))
		} else if answered != nil {
			answered(line.Result, nil)
		}
	}
}

func (c *codex) readRequest(id json.RawMessage, method string, p *codexParams) {
	question := codexQuestion{id, object{"decision": "accept"}, object{"decision": "decline"}}
	asked := Asked{Question: string(id), Reason: p.Reason, Call: Call{ID: p.ItemID}}
	switch method {
	case "item/fileChange/requestApproval":
	case "item/commandExecution/requestApproval":
		if p.Command != "" {
			asked.Call = Call{ID: p.ItemID, Name: "shell", Class: Run, Summary: p.Command, Detail: p.Command}
		}
	case "mcpServer/elicitation/request":
		if p.ServerName == ServerName && p.RequestedSchema.Properties.Answer != nil {
			// It is about a held write, which the timeline shows already. A closed form leaves that open.
			c.send(object{"id": id, "result": object{"action": "cancel", "content": nil}})
			return
		}
		question.yes, question.no = object{"action": "accept", "content": object{}}, object{"action": "decline", "content": nil}
		asked.ID = c.callAskedAbout(p)
		if asked.ID == "" {
			// It is a server's own question, or is about a call that cannot be told from the others.
			asked.Call = Call{
				ID: "question " + string(id), Name: cmp.Or(p.ServerName, "question"), Class: Run,
				Summary: p.Message, Detail: p.Message + "\n" + string(p.Meta.Arguments),
			}
		}
	default:
		c.send(object{"id": id, "error": object{"code": -32601, "message": "deckhand does not offer this"}})
		return
	}
	c.state.Lock()
	c.asked[asked.Question] = question
	c.state.Unlock()
	c.emit(asked)
}
