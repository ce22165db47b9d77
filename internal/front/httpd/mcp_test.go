package httpd_test

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/deckhand/deckhand/internal/testkit"
)

func inEveryWay(t *testing.T, test func(t *testing.T, l *lab, way string)) {
	t.Parallel()
	for _, way := range []string{testkit.WithSessions, testkit.Stateless, testkit.LegacySSE, "/mcp/sse"} {
		t.Run(way, func(t *testing.T) {
			t.Parallel()
			test(t, newLab(t), way)
		})
	}
}

func TestEachClientKeepsASessionOfItsOwn(t *testing.T) {
	inEveryWay(t, func(t *testing.T, l *lab, way string) {
		seen := map[string]bool{}
		for range 2 {
			agent := l.Agent(way)
			result, first := agent.Try("lab_whoami", nil)
			args := testkit.Args{}
			if handle := testkit.HandleIn(result); handle != "" {
				args["session"] = handle
			}
			if (len(args) > 0) != (way == testkit.Stateless) {
				t.Errorf("only stateless clients get a handle; this one got %v", args)
			}
			if result, again := agent.Try("lab_whoami", args); again != first || seen[first] || testkit.HandleIn(result) != "" {
				t.Errorf("sessions %q, then %q; others had %v", first, again, seen)
			}
			seen[first] = true
		}
	})
}

func TestOnlyStatelessToolsThatNeedASessionListTheHandle(t *testing.T) {
	inEveryWay(t, func(t *testing.T, l *lab, way string) {
		agent := l.Agent(way)
		for range 2 { // the first listing must leave no trace in the second
			listed, err := agent.ListTools(t.Context(), nil)
			if err != nil || len(listed.Tools) != 7 {
				t.Fatalf("tools = %v, %v", listed, err)
			}
			for _, tool := range listed.Tools {
				schema, _ := json.Marshal(tool.InputSchema)
				if strings.Contains(string(schema), `"session"`) != (way == testkit.Stateless && tool.Name == "lab_whoami") {
					t.Errorf("%s has the schema %s", tool.Name, schema)
				}
			}
		}
	})
}

func TestAHostNamesItsConversations(t *testing.T) {
	inEveryWay(t, func(t *testing.T, l *lab, way string) {
		agent := l.Agent(way)
		whoami := func(id any) string {
			result, err := agent.CallTool(t.Context(), &sdk.CallToolParams{Name: "lab_whoami", Meta: sdk.Meta{"deckhand/session": id}})
			if err != nil || len(result.Content) != 1 {
				t.Fatalf("result = %v, %v", result, err)
			}
			return result.Content[0].(*sdk.TextContent).Text
		}
		ann := whoami("ann")
		if whoami("bob") == ann || whoami("ann") != ann ||
			l.Send("POST /api/commands/whoami", "", "Deckhand-Session: ann").JSON["data"] != ann {
			t.Error("sessions do not follow their ids")
		}
		testkit.Contains(t, whoami(7), "INVALID_ARGUMENT")
	})
}

func TestAHandleCannotBeMadeUp(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	l.Expect(200, "POST /api/commands/whoami", "", "Deckhand-Session: ann")
	agent := l.Agent(testkit.Stateless)
	testkit.Contains(t, agent.Fails("NOT_FOUND", "lab_whoami", testkit.Args{"session": "ann"}), "leave out session")
	agent.Fails("INVALID_ARGUMENT", "lab_whoami", testkit.Args{"session": 7})
}

func TestAPanicFailsOnlyItsCall(t *testing.T) {
	inEveryWay(t, func(t *testing.T, l *lab, way string) {
		agent := l.Agent(way)
		for _, tool := range []string{"lab_panic", "lab_garble"} {
			testkit.Lacks(t, agent.Fails("INTERNAL", tool, nil), "goroutine", ".go")
			l.Expect(500, "POST /api/commands/"+tool, "")
		}
		agent.Call("lab_whoami", nil)
		testkit.Contains(t, l.read("deckhand.log"), "in a handler", "in rendering")
	})
}

func TestProgressQuestionsAndCancellationGetThrough(t *testing.T) {
	inEveryWay(t, func(t *testing.T, l *lab, way string) {
		news := make(chan string, 1)
		agent := l.AgentWith(way, &sdk.ClientOptions{
			ProgressNotificationHandler: func(_ context.Context, request *sdk.ProgressNotificationClientRequest) {
				news <- request.Params.Message
			},
			ElicitationHandler: func(context.Context, *sdk.ElicitRequest) (*sdk.ElicitResult, error) {
				return &sdk.ElicitResult{Action: "accept", Content: map[string]any{"approve": true}}, nil
			},
		})
		if _, err := agent.CallTool(t.Context(), &sdk.CallToolParams{Name: "lab_whoami", Meta: sdk.Meta{"progressToken": 1}}); err != nil {
			t.Fatal(err)
		}
		testkit.Contains(t, <-news, "looking")
		testkit.Contains(t, agent.Call("lab_ask", nil), "true")

		ctx, cancel := context.WithCancel(t.Context())
		go func() { _, _ = agent.CallTool(ctx, &sdk.CallToolParams{Name: "lab_hold"}) }()
		<-l.holding
		cancel()
		<-l.gaveUp
	})
}

func TestAClientThatHangsUpCancelsItsCall(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	ctx, hangUp := context.WithCancel(t.Context())
	go func() {
		request, _ := http.NewRequestWithContext(ctx, http.MethodPost, l.URL+"/api/commands/hold", strings.NewReader("{}"))
		if response, err := l.RoundTrip(request); err == nil {
			t.Errorf("the call ended by itself: %v, %v", response.Status, response.Body.Close())
		}
	}()
	<-l.holding
	hangUp()
	<-l.gaveUp

	ctx, hangUp = context.WithCancel(t.Context())
	transport := &sdk.SSEClientTransport{Endpoint: l.URL + "/sse", HTTPClient: &http.Client{Transport: l}}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(ctx, transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	go func() { _, _ = session.CallTool(t.Context(), &sdk.CallToolParams{Name: "lab_hold"}) }()
	<-l.holding
	hangUp()
	<-l.gaveUp
}

func TestShutdownFinishesRunningCallsAndRefusesNewOnes(t *testing.T) {
	inEveryWay(t, func(t *testing.T, l *lab, way string) {
		agent, answered := l.Agent(way), make(chan string)
		go func() {
			defer close(answered)
			answered <- agent.Call("lab_hold", nil)
		}()
		<-l.holding
		l.signal()
		testkit.Eventually(t, "the server drains", func() bool { return l.Send("GET /health", "").Status == 503 })
		testkit.Contains(t, l.Expect(503, "POST /api/commands/whoami", "").Body, "shutting down")
		close(l.release)
		testkit.Contains(t, <-answered, "released")
		<-l.Ended
	})
}
