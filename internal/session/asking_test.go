package session_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/deckhand/deckhand/internal/testkit"
)

const gate = `<title>Gate</title><input autofocus aria-label=Code oninput="state.textContent='passed'"><p id=state>blocked</p>`

// ask calls the tool in the background, and returns once Live shows the request.
func ask(ctx context.Context, user *testkit.User, agent *testkit.Agent, reason string) <-chan string {
	answered := make(chan string, 1)
	go func() {
		params := &sdk.CallToolParams{Name: "browser_ask_person", Arguments: args{"reason": reason}}
		params.SetProgressToken(reason)
		if result, err := agent.CallTool(ctx, params); err != nil {
			answered <- err.Error()
		} else {
			answered <- result.Content[0].(*sdk.TextContent).Text
		}
	}()
	awaitRequest(user, reason)
	return answered
}

func awaitRequest(user *testkit.User, reason string) {
	testkit.Eventually(user.T, "the request shows", func() bool { return strings.Contains(user.Run("live", "list"), reason) })
}

func TestAskingForAPerson(t *testing.T) {
	t.Parallel()
	site, user, programs := testkit.Page(t, gate), testkit.NewUser(t), t.TempDir()
	notifier := filepath.Join(programs, "notify-send")
	if err := os.WriteFile(notifier, []byte("#!/bin/sh\necho \"$@\" >>\"$0.log\"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	user.Env[0] = strings.Replace(user.Env[0], "PATH=", "PATH="+programs+":", 1)
	progress := make(chan string, 100)
	agent := testkit.Connect(t, &sdk.CommandTransport{Command: user.Command("mcp", "--session", "job")}, &sdk.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, r *sdk.ProgressNotificationClientRequest) { progress <- r.Params.Message },
	})
	agent.Run("goto " + site.URL + " && click Code")

	brief, giveUp := context.WithCancel(t.Context())
	first := ask(brief, user, agent, "Enter the code")
	testkit.Contains(t, <-progress, "waiting for a person", "Enter the code")
	giveUp()
	<-first
	testkit.Contains(t, agent.Fails("BUSY", "browser_snapshot", nil), "waiting for a person")
	second := ask(t.Context(), user, agent, "Enter the code")
	user.Run("live", "input", "job", "--events", `[{"type":"text","text":"4"}]`)
	user.Run("live", "resume", "--note", "it came late")
	testkit.Contains(t, <-second, "the person handed back, and wrote: it came late", "passed")
	var notified []byte
	testkit.Eventually(t, "the desktop is told", func() bool { notified, _ = os.ReadFile(notifier + ".log"); return len(notified) > 0 })
	if strings.Count(string(notified), "Enter the code") != 1 {
		t.Errorf("the notifications were %q", notified)
	}

	refused := ask(t.Context(), user, agent, "Pay?")
	user.Run("live", "resume", "job", "--refuse", "--note", "too dear")
	testkit.Contains(t, <-refused, "SECURITY_DENY", "the person refused, and wrote: too dear")
	testkit.Contains(t, agent.Fails("TIMEOUT", "browser_ask_person", args{"reason": "Anyone?", "timeout": 50}), "no person answered")
	agent.Call("browser_snapshot", nil)

	closed := ask(t.Context(), user, agent, "Still there?")
	user.Run("session", "close", "job")
	testkit.Contains(t, <-closed, "the session was closed")
}

func TestAskingThroughTheClient(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t)
	for _, version := range []string{"2025-11-25", "2026-07-28"} {
		answers := make(chan *sdk.ElicitResult, 1)
		client := sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, &sdk.ClientOptions{
			ElicitationHandler: func(ctx context.Context, r *sdk.ElicitRequest) (*sdk.ElicitResult, error) {
				testkit.Contains(t, r.Params.Message, "Which size")
				select {
				case answer := <-answers:
					return answer, nil
				case <-ctx.Done():
					return nil, ctx.Err()
				}
			},
		})
		connected, err := client.Connect(t.Context(), &sdk.CommandTransport{Command: user.Command("mcp")},
			&sdk.ClientSessionOptions{ProtocolVersion: version})
		if err != nil {
			t.Fatal(err)
		}
		agent := &testkit.Agent{T: t, ClientSession: connected}
		answers <- &sdk.ElicitResult{Action: "accept", Content: args{"note": "large"}}
		testkit.Contains(t, agent.Call("browser_ask_person", args{"reason": "Which size?"}), "wrote: large")
		answers <- &sdk.ElicitResult{Action: "decline"}
		agent.Fails("SECURITY_DENY", "browser_ask_person", args{"reason": "Which size?"})
		if version == "2026-07-28" { // there the client has the call until its form is closed
			answers <- &sdk.ElicitResult{Action: "cancel"}
		}
		elsewhere := ask(t.Context(), user, agent, "Which size now?")
		user.Run("live", "resume", "--note", "small")
		testkit.Contains(t, <-elsewhere, "wrote: small")
		_ = connected.Close()
	}
}

func TestAskingInAFlowAndWaitingInATakeOver(t *testing.T) {
	t.Parallel()
	site, user := testkit.Page(t, gate), testkit.NewUser(t)
	done := make(chan testkit.Outcome)
	helped := func(line ...string) {
		go func() { done <- user.Try(line...) }()
		awaitRequest(user, "Enter the code")
		user.Run("live", "input", "--events", `[{"type":"text","text":"4"}]`)
		user.Run("live", "resume")
		if outcome := <-done; outcome.Code != 0 {
			t.Fatal(outcome)
		}
	}
	helped("goto " + site.URL + " && click Code && ask-person 'Enter the code' --timeout 90000 && wait --text passed")
	user.Run("flow", "save", "enter")
	testkit.Contains(t, user.Run("flow", "show", "enter"), "ask-person", "90000")
	helped("flow", "run", "enter")

	user.Run("goto " + site.URL + " && click Code")
	user.Run("live", "pause")
	testkit.Contains(t, user.Try("wait", "--text", "passed", "--timeout", "100").Err, "TIMEOUT")
	go func() { done <- user.Try("wait", "--text", "passed") }()
	user.Run("live", "input", "--events", `[{"type":"text","text":"4"}]`)
	if outcome := <-done; outcome.Code != 0 {
		t.Error(outcome)
	}
}
