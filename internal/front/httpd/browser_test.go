package httpd_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/deckhand/deckhand/internal/driver/browser"
	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
	"github.com/deckhand/deckhand/internal/testkit"
)

// A shopper makes calls in one session, by one of the ways in, and can end that session.
type shopper struct {
	call  func(tool string, args testkit.Args) string
	leave func()
}

func newShopper(server *testkit.Server, way, name string) shopper {
	if way == "REST" {
		return shopper{leave: func() { server.Expect(204, "DELETE /api/sessions/"+name, "") },
			call: func(tool string, args testkit.Args) string {
				body, _ := json.Marshal(args)
				return fmt.Sprint(server.Expect(200, "POST /api/commands/"+tool, string(body), "Deckhand-Session: "+name).JSON["text"])
			}}
	}
	agent, handle := server.Agent(way), ""
	call := func(tool string, args testkit.Args) string {
		if handle != "" {
			args["session"] = handle
		}
		result, text := agent.Try(tool, args)
		if result.IsError {
			server.T.Errorf("%s: %s", name, text)
		}
		handle += testkit.HandleIn(result)
		return text
	}
	return shopper{call: call, leave: func() {
		if handle != "" {
			call("browser_close", testkit.Args{})
		}
		_ = agent.Close()
	}}
}

func (s shopper) submit(field, value string) {
	s.call("browser_form_input_fill", testkit.Args{"selector": field, "value": value, "submit": true})
}

// wrapBrowser has the user's browser open a port beside deckhand's pipe. The log starts with its process id.
func wrapBrowser(t *testing.T, user *testkit.User) (log string) {
	program, err := browser.Find(os.Getenv("DECKHAND_BROWSER"), "", false)
	log = filepath.Join(user.WorkDir, "browser.log")
	wrapper := user.Write("browser",
		fmt.Sprintf("#!/bin/sh\nexec 2>'%s'\necho $$ >&2\nexec '%s' --remote-debugging-port=0 \"$@\"\n", log, program))
	if err != nil || os.Chmod(wrapper, 0o700) != nil {
		t.Fatal("no browser: ", err)
	}
	user.Env = append(user.Env, "DECKHAND_BROWSER="+wrapper)
	return log
}

// contextCounter returns what asks the browser itself for its contexts.
func contextCounter(t *testing.T, user *testkit.User) func() int {
	log := wrapBrowser(t, user)
	return func() int {
		said, _ := os.ReadFile(log)
		_, address, found := strings.Cut(string(said), "DevTools listening on ")
		if !found {
			t.Fatalf("the browser opened no port: %s", said)
		}
		transport, err := cdp.Dial(t.Context(), nil, strings.Fields(address)[0])
		if err != nil {
			return 0 // it has exited
		}
		conn := cdp.NewConn(transport, nil)
		defer conn.Close()
		contexts, _ := protocol.TargetGetBrowserContexts{}.Call(t.Context(), conn.Root()) // it may be exiting
		return len(contexts.BrowserContextIDs)
	}
}

func TestTwentyClientsShopAtOnce(t *testing.T) {
	const clients = 20
	shop, user := testkit.NewShop(t), testkit.NewUser(t)
	contexts := contextCounter(t, user)
	server := user.Serve()
	var shoppers []shopper
	for i := range clients {
		ways := []string{testkit.WithSessions, testkit.Stateless, testkit.LegacySSE, "REST"}
		shoppers = append(shoppers, newShopper(server, ways[i%len(ways)], fmt.Sprint("customer-", i)))
	}
	// Each step ends for all before the next begins, so a shared cookie would be overwritten by then.
	together := func(step func(s shopper, name, item string)) {
		var all sync.WaitGroup
		for i, s := range shoppers {
			all.Go(func() { step(s, fmt.Sprint("customer-", i), fmt.Sprint("item-", i)) })
		}
		all.Wait()
	}
	together(func(s shopper, _, _ string) { s.call("browser_navigate", testkit.Args{"url": shop.URL}) })
	together(func(s shopper, name, _ string) { s.submit("Name", name) })
	together(func(s shopper, name, item string) {
		s.submit("Item", item)
		tabs := s.call("browser_tab_list", testkit.Args{})
		testkit.Contains(t, tabs, "Hello "+name+`"`)
		if strings.Count(tabs, "Hello") != 1 || shop.Orders(name) != "["+item+"]" {
			t.Errorf("%s ordered %s, and has the tabs %s", name, shop.Orders(name), tabs)
		}
	})
	health := server.Expect(200, "GET /health", "", noToken)
	testkit.Lacks(t, health.Body, "customer", "127.0.0.1")
	if health.JSON["sessions"] != float64(clients) || contexts() != clients {
		t.Errorf("the browser has %d contexts; health: %s", contexts(), health.Body)
	}
	together(func(s shopper, _, _ string) { s.leave() })
	testkit.Eventually(t, "the contexts are gone", func() bool { return contexts() == 0 })
	// A stateless client cannot hang up, so its empty session stays until it has been idle.
	testkit.Eventually(t, "the other sessions are gone", func() bool {
		health := server.Send("GET /health", "").JSON
		return health["sessions"] == float64(clients/4) && health["contexts"] == 0.0
	})
}

func TestLoginsAreSharedAndSavedOnlyWithAProfile(t *testing.T) {
	t.Parallel()
	shop, user := testkit.NewShop(t), testkit.NewUser(t, "DECKHAND_TOKEN=for-both-starts")
	visit := func(server *testkit.Server) (shopper, string) {
		s := newShopper(server, testkit.WithSessions, "ann")
		return s, s.call("browser_navigate", testkit.Args{"url": shop.URL})
	}
	server := user.Serve("--profile", "default")
	ann, _ := visit(server)
	ann.submit("Name", "ann")
	_, page := visit(server)
	testkit.Contains(t, page, "Hello ann")
	server.Stop()

	_, page = visit(user.Serve())
	testkit.Lacks(t, page, "Hello")
	testkit.Contains(t, user.Run("goto", shop.URL), "Hello ann")
}

func TestAnAgentCannotOpenTheServerItself(t *testing.T) {
	t.Parallel()
	server := testkit.NewUser(t).Serve()
	agent := server.Agent(testkit.WithSessions)
	for _, host := range []string{"127.0.0.1", "localhost"} {
		agent.Fails("SECURITY_DENY", "browser_navigate", testkit.Args{"url": strings.Replace(server.URL, "127.0.0.1", host, 1) + "/health"})
	}
}

func TestHealthTellsWhetherABrowserAnswers(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t)
	log := wrapBrowser(t, user)
	server := user.Serve()
	testkit.Contains(t, server.Expect(200, "GET /health", "", noToken).Body,
		`"browser":"answering"`, `"status":"ok"`, `"sessions":0`, `"version":"`, `"heap_bytes":`, `"deepest":0`, `"sites":{}`)

	server.Expect(200, "POST /api/commands/goto?url=about:blank", "")
	said, _ := os.ReadFile(log)
	for _, step := range []struct {
		signal string
		status int
	}{{"STOP", 503}, {"CONT", 200}} {
		if err := exec.Command("sh", "-c", "kill -"+step.signal+" "+strings.Fields(string(said))[0]).Run(); err != nil {
			t.Fatal(err)
		}
		server.Expect(step.status, "GET /health", "", noToken)
	}

	broken := testkit.NewUser(t, "DECKHAND_BROWSER=false")
	testkit.Contains(t, broken.Serve().Expect(503, "GET /health", "", noToken).Body, `"browser":"not_answering"`, `"status":"failing"`)
	testkit.Contains(t, broken.Serve("--standalone", "--tools", "ssh").Expect(200, "GET /health", "", noToken).Body, `"browser":"unused"`)
}

func TestResourcesBelongToTheirSession(t *testing.T) {
	t.Parallel()
	server := testkit.NewUser(t).Serve()
	owner, other := server.Agent(testkit.WithSessions), server.Agent(testkit.LegacySSE)
	owner.Call("browser_navigate", testkit.Args{"url": testkit.NewShop(t).URL})
	owner.Call("browser_screenshot", testkit.Args{"name": "mine"})
	for agent, owns := range map[*testkit.Agent]bool{owner: true, other: false, server.Agent(testkit.Stateless): false} {
		if _, err := agent.ReadResource(t.Context(), &sdk.ReadResourceParams{URI: "screenshot://mine"}); (err == nil) != owns {
			t.Errorf("reading as the owner (%t): %v", owns, err)
		}
	}
	// The Go client always sends params, and others do not.
	listed := server.Expect(200, "POST /mcp", `{"jsonrpc":"2.0","id":99,"method":"resources/list"}`,
		"Mcp-Session-Id: "+owner.ID(), "Content-Type: application/json", "Accept: */*")
	testkit.Contains(t, listed.Body, "screenshot://mine")
}
