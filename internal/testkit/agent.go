package testkit

import (
	"context"
	"encoding/json"
	"strconv"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// Args is a tool's arguments.
type Args = map[string]any

// An Agent is the official MCP client, connected to deckhand.
type Agent struct {
	T testing.TB
	*sdk.ClientSession
	// Observer checks each action, if the agent is of a user from [NewObservedUser].
	Observer *Observer
}

// Agent starts `deckhand mcp` with the flags given.
func (u *User) Agent(flags ...string) *Agent {
	u.T.Helper()
	agent := Connect(u.T, &sdk.CommandTransport{Command: u.Command(append([]string{"mcp"}, flags...)...)}, nil)
	if u.isObserved {
		agent.Observer = newObserver(u)
	}
	return agent
}

// Connect makes an agent that hangs up when the test ends.
func Connect(t testing.TB, transport sdk.Transport, options *sdk.ClientOptions) *Agent {
	t.Helper()
	client := sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, options)
	session, err := client.Connect(context.Background(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return &Agent{T: t, ClientSession: session}
}

// Try calls a tool, and returns its result with the text of it.
func (a *Agent) Try(tool string, args Args) (result *sdk.CallToolResult, text string) {
	a.T.Helper()
	if a.Observer == nil {
		return a.send(tool, args)
	}
	faults := a.Observer.Check(stepsOf(tool, args), func() string {
		result, text = a.send(tool, args)
		return text
	})
	for _, fault := range faults {
		a.T.Errorf("%s %v: %s", tool, args, fault)
	}
	if a.Observer.verdict != nil {
		a.Observer.verdict.add(a.Observer.Judge())
	}
	return result, text
}

func (a *Agent) send(tool string, args Args) (*sdk.CallToolResult, string) {
	a.T.Helper()
	result, err := a.CallTool(context.Background(), &sdk.CallToolParams{Name: tool, Arguments: args})
	if err != nil {
		a.T.Fatalf("%s: %v", tool, err)
	}
	return result, result.Content[0].(*sdk.TextContent).Text
}

// Call calls a tool that must succeed, and returns what the agent reads.
func (a *Agent) Call(tool string, args Args) string {
	a.T.Helper()
	result, text := a.Try(tool, args)
	if result.IsError {
		a.T.Fatalf("%s %v failed: %s", tool, args, text)
	}
	return text
}

// Fails calls a tool that must fail with that code, and returns the message.
func (a *Agent) Fails(code, tool string, args Args) string {
	a.T.Helper()
	result, text := a.Try(tool, args)
	var failure struct{ Tool, Error, Message string }
	if !result.IsError || json.Unmarshal([]byte(text), &failure) != nil || failure.Tool != tool || failure.Error != code {
		a.T.Fatalf("%s %v should fail with %s, but answered: %s", tool, args, code, text)
	}
	return failure.Message
}

// Open navigates, and returns the page as the agent reads it.
func (a *Agent) Open(address string) string {
	a.T.Helper()
	return a.Call("browser_navigate", Args{"url": address})
}

// Run runs a chain that must succeed.
func (a *Agent) Run(script string) string {
	a.T.Helper()
	return a.Call("browser_run", Args{"script": script})
}

// Number is that of the first control in a reply whose line holds text.
func Number(t testing.TB, reply, text string) int {
	t.Helper()
	for line := range strings.Lines(reply) {
		if number, is := NumberOf(line); is && strings.Contains(line, text) {
			return number
		}
	}
	t.Fatalf("no numbered line holds %q in:\n%s", text, reply)
	return 0
}

// NumberOf reads the number that a line ends with.
func NumberOf(line string) (number int, is bool) {
	digits, closed := strings.CutSuffix(strings.TrimSpace(line[strings.LastIndexByte(line, '[')+1:]), "]")
	number, err := strconv.Atoi(digits)
	return number, closed && err == nil
}
