package plugins_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/deckhand/deckhand"
	"github.com/deckhand/deckhand/internal/testkit"
)

func created(t *testing.T, template string, flags ...string) *testkit.User {
	t.Helper()
	t.Parallel()
	user := testkit.NewUser(t)
	user.Run(append(line("create", "shop", "--template", template), flags...)...)
	user.Run("plugin", "install", "./shop", "--yes")
	return user
}

func TestStaticTemplate(t *testing.T) {
	site := testkit.Page(t, `<title>Kettles</title><h1>Sale</h1><p>Two left`)
	user := created(t, "static")
	testkit.Contains(t, user.Run("shop", "scrape", "--url", site.URL), `"title": "Kettles"`, "Two left")
	agent := user.Agent("--tools", "shop")
	if got := agent.Call("shop_scrape", testkit.Args{"url": site.URL, "selector": "h1"}); got != `{"title":"Kettles","text":"Sale"}` {
		t.Errorf("the agent reads %s", got)
	}
	testkit.Contains(t, agent.Fails("PLATFORM_ERROR", "shop_scrape", testkit.Args{"url": site.URL + "/missing"}), "HTTP 404")
	user.Agent().Fails("SECURITY_DENY", "shop_scrape", nil)
	fails(user, line("create", "shop"), "not empty", "--force")
	fails(user, line("create", "goto"), "built-in")
}

func TestDynamicTemplate(t *testing.T) {
	site := testkit.Pages(t, map[string]string{
		"index.html": "start",
		"form.html":  `<input oninput="if (value.length == 6) report(value)"><button onclick="textContent='Bought'">Buy</button>`,
	})
	user := created(t, "dynamic", "--url", site.Named("shop.test"))
	user.Run("shop", "navigate", "/form.html")
	testkit.Contains(t, user.Run("shop", "interact", "button"), "Bought")
	agent := user.Agent("--tools", "shop")
	agent.Call("shop_navigate", testkit.Args{"url": "/form.html"})
	agent.Call("shop_interact", testkit.Args{"selector": "input", "action": "fill", "value": "kettle"})
	site.Expect("kettle")
}

func TestAPITemplateOnEveryFront(t *testing.T) {
	site := testkit.Page(t, "")
	site.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"got":%q}`, r.Method+string(body))
	})
	user := created(t, "api", "--url", site.URL)
	user.Env = append(user.Env, "DECKHAND_BROWSER=/no/browser/is/needed")
	testkit.Contains(t, user.Run("shop", "fetch", "/echo", "--method", "POST", "--body", `{"n":1}`), `POST{\"n\":1}`)
	testkit.Contains(t, user.Agent("--tools", "shop").Call("shop_fetch", testkit.Args{"endpoint": "/echo"}), `{"got":"GET"}`)
	testkit.Contains(t, user.Run("shop list-endpoints && shop fetch /echo"), "The start page", "GET")
	fails(user, line("shop", "fetch", "/status?code=500"), "HTTP 500")
	fails(user, line("shop"), "takes one of: fetch, list-endpoints")

	user.Write("../.deckhand/flows/ask.yaml",
		"version: 1\nsteps:\n  - shop fetch: {endpoint: /echo}\n    save: answer\noutputs:\n  said: ${answer.got}\n")
	testkit.Contains(t, user.Run("flow", "run", "ask"), "GET")
	user.Run("flow", "publish", "ask")
	testkit.Contains(t, user.Agent("--tools", "flows").Call("flow_ask", nil), "GET")

	server := user.Serve("--standalone", "--tools", "shop")
	testkit.Contains(t, server.Expect(200, "POST /api/commands/shop/fetch", `{"endpoint":"/echo"}`).Body, `"data":{"got":"GET"}`)
	testkit.Contains(t, server.Expect(200, "GET /api/openapi.json", "").Body, "/api/commands/shop/list-endpoints")
}

func TestGoPackageRunsPluginsInItsOwnProcess(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t)
	install(user, "shop", "", `site.command('hello', { handler: () => 'hi' }).command('spin', { timeout: 1000, handler() { for (;;); } });`)
	hands, err := deckhand.New(deckhand.Options{Home: user.Home, Tools: []string{"shop"}})
	if err != nil {
		t.Fatal(err)
	}
	defer hands.Close()
	if _, err := hands.Call(t.Context(), "chat", "shop_spin", nil); err == nil || !strings.Contains(err.Error(), "endless loop") {
		t.Errorf("an endless loop ends in %v", err)
	}
	if result, err := hands.Call(t.Context(), "chat", "shop_hello", nil); err != nil || result.Text != `"hi"` {
		t.Errorf("got %v, %v", result, err)
	}
}

func TestAConnectedClientHearsOfAReload(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t)
	user.Write("shop/index.ts", greeter("shop", "old"))
	user.Run("plugin", "install", "./shop", "--yes")
	changed := make(chan struct{}, 10)
	agent := testkit.Connect(t, &sdk.CommandTransport{Command: user.Command("mcp", "--tools", "shop")}, &sdk.ClientOptions{
		ToolListChangedHandler: func(context.Context, *sdk.ToolListChangedRequest) { changed <- struct{}{} },
	})
	testkit.Contains(t, agent.Call("shop_hello", nil), "old")
	user.Write("shop/index.ts", pluginOf("shop", "", `site.group('cart').command('addItem', { description: 'Add.', effect: 'destructive',
		parameters: z.object({ item: z.string().describe('its name'), count: z.number().int().default(1) }), handler: p => p });`))
	testkit.Contains(t, agent.Call("shop_hello", nil), "old")
	user.Run("plugin", "reload", "shop")
	select {
	case <-changed:
	case <-time.After(20 * time.Second):
		t.Fatal("the client was not told")
	}
	list, err := agent.ListTools(t.Context(), nil)
	if err != nil || len(list.Tools) != 1 {
		t.Fatalf("the list is %v, %v", list, err)
	}
	tool, _ := json.Marshal(list.Tools[0])
	testkit.Contains(t, string(tool), `"name":"shop_cart_add_item"`, `"destructiveHint":true`, `"required":["item"]`,
		`"count":{"description":"(default: 1)","type":"integer"}`, `"item":{"description":"its name","type":"string"}`)
	testkit.Contains(t, agent.Call("shop_cart_add_item", testkit.Args{"item": "tea"}), `{"item":"tea","count":1}`)
	testkit.Contains(t, user.Run("shop", "cart.add-item", "tea"), `"count": 1`)
}

func TestTheGuideWorksAsWritten(t *testing.T) {
	t.Parallel()
	guide, err := os.ReadFile("../../docs/plugins.md")
	if err != nil {
		t.Fatal(err)
	}
	site := testkit.Pages(t, map[string]string{
		"index.html":  `<form action=/search.html><input name=q aria-label=Search></form>`,
		"search.html": `<p class=result>Red kettle<p class=result>Blue kettle`,
	})
	user := testkit.NewUser(t)
	user.Run("create", "shop", "--url", site.URL)
	user.Run("plugin", "install", "./shop", "--yes")
	source := regexp.MustCompile("(?s)```ts\n(.*?)```").FindSubmatch(guide)[1]
	user.Write("shop/index.ts", strings.ReplaceAll(string(source), "https://shop.example", site.URL))
	user.Run("plugin", "reload", "shop")
	found := user.Run("shop", "search", "kettle", "--limit", "1")
	testkit.Contains(t, found, "Red kettle")
	testkit.Lacks(t, found, "Blue")
}
