package writes_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/deckhand/deckhand/internal/testkit"
)

func TestAskingThroughTheClient(t *testing.T) {
	t.Parallel()
	user, s := testkit.NewUser(t), newShop(t)
	for _, version := range []string{"2025-11-25", "2026-07-28"} {
		answers, progress := make(chan *sdk.ElicitResult, 2), make(chan string, 100)
		client := sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, &sdk.ClientOptions{
			ProgressNotificationHandler: func(_ context.Context, r *sdk.ProgressNotificationClientRequest) { progress <- r.Params.Message },
			ElicitationHandler: func(ctx context.Context, _ *sdk.ElicitRequest) (*sdk.ElicitResult, error) {
				select {
				case answer := <-answers:
					return answer, nil
				case <-ctx.Done():
					return nil, ctx.Err()
				}
			},
		})
		connected, err := client.Connect(t.Context(), &sdk.CommandTransport{Command: user.Command("mcp", "--writes", "ask", "--isolated")},
			&sdk.ClientSessionOptions{ProtocolVersion: version})
		if err != nil {
			t.Fatal(err)
		}
		agent := &testkit.Agent{T: t, ClientSession: connected}
		say := func(answer string) {
			answers <- &sdk.ElicitResult{Action: "accept", Content: testkit.Args{"answer": answer}}
		}
		say("yes")
		say("yes")
		testkit.Contains(t, agent.Run("goto "+s.URL+" && click Fetch"), "saved fetch")
		answers <- &sdk.ElicitResult{Action: "decline"}
		testkit.Contains(t, agent.Fails("SECURITY_DENY", "browser_click", testkit.Args{"selector": "Fetch"}), "nothing was sent")
		say("no")
		agent.Fails("SECURITY_DENY", "browser_click", testkit.Args{"selector": "Fetch"})
		agent.Fails("SECURITY_DENY", "live answer", testkit.Args{"id": "any", "answer": "yes"})

		elsewhere := &waiting{user: user, done: make(chan testkit.Outcome, 1)}
		go func() {
			params := &sdk.CallToolParams{Name: "browser_click", Arguments: testkit.Args{"selector": "Item"}}
			params.SetProgressToken("item")
			result, err := agent.CallTool(t.Context(), params)
			elsewhere.done <- testkit.Outcome{Out: fmt.Sprint(result.Content[0].(*sdk.TextContent).Text, err)}
		}()
		elsewhere.next().say("yes")
		testkit.Eventually(t, "progress is reported", func() bool { return len(progress) > 0 })
		testkit.Contains(t, <-progress, "waiting for a person", elsewhere.id)
		if version == "2026-07-28" { // there the client has the call until its form is closed
			say("no")
		}
		testkit.Contains(t, (<-elsewhere.done).Out, "saved items/1")
		testkit.Contains(t, user.Try("live", "answer", elsewhere.id, "no").Err, "NOT_FOUND")
		s.expect("fetch", "items/1")
		_ = connected.Close()
	}
	audit, _ := os.ReadFile(filepath.Join(user.Home, "audit.jsonl"))
	if strings.Count(string(audit), `"tool":"held_write"`) != 10 {
		t.Errorf("the audit log lacks an answer:\n%s", audit)
	}
}

const orderFlow = `version: 1
steps:
  - goto: %s
  - fill: {selector: Note, value: two kettles}
  - click: Form
    on_error: continue
  - goto: %[1]s/w/after
`

func TestFlows(t *testing.T) {
	t.Parallel()
	user, s := testkit.NewUser(t), newShop(t)
	user.Run("flow", "import", user.Write("order.yaml", fmt.Sprintf(orderFlow, s.URL)))
	preview := user.Run("flow", "run", "order", "--dry-run")
	testkit.Contains(t, preview, "step 3", "POST", "/w/form", "note=two kettles", "password=***", "nothing was sent")
	testkit.Contains(t, user.Run("flow", "runs"), "no run")
	testkit.Contains(t, user.Run("click", "Fetch"), "saved fetch")
	s.expect("fetch")

	user.Run("flow", "publish", "order")
	denied := user.Agent("--writes", "deny", "--tools", "browser,flows", "--isolated", "--writes-allow", "POST 127.0.0.1/w/items/*")
	testkit.Contains(t, denied.Call("flow_order", nil), "writes is deny")
	denied.Run("goto " + s.URL + " && click Item")
	denied.Fails("SECURITY_DENY", "browser_evaluate", testkit.Args{"script": "1"})
	s.expect("after", "items/1")

	user.Agent("--writes", "ask", "--tools", "flows", "--isolated", "--writes-allow", "").Call("flow_order", nil)
	s.mu.Lock()
	testkit.Contains(t, strings.Join(s.got, " "), "form")
	s.mu.Unlock()
}

const itemFlow = `version: 1
variables: {note: none}
steps:
  - goto: %s
  - click: Item
  - fill: {selector: Note, value: "${note}"}
  - click: Form
`

func TestRowsAndTriggers(t *testing.T) {
	t.Parallel()
	user, s := testkit.NewUser(t, "DECKHAND_WRITES=ask", "DECKHAND_WRITES_ALLOW=GET 127.0.0.1,POST 127.0.0.1/w/items/*"), newShop(t)
	user.Run("flow", "import", user.Write("order.yaml", fmt.Sprintf(itemFlow, s.URL)))
	preview := user.Run("flow", "run", "order", "--dry-run", "--data", user.Write("rows.csv", "note\nrope\ntar\n"), "--from-row", "2")
	testkit.Contains(t, preview, "note=tar", "sent only 1 request that writes_allow covers")
	s.expect("items/1")

	user.Run("trigger", "add", "daily", "order", "--every", "24h")
	testkit.Contains(t, user.Try("trigger", "run", "daily", "--writes", "deny").Err, "SECURITY_DENY", "nothing ran")
	user.Run("config", "set", "writes", "deny")
	testkit.Contains(t, user.Try("trigger", "run", "daily").Err, "writes is deny")
	s.expect("items/1")
}

const plugin = `export default function (api) {
  const site = api.createSite({ name: 'shop', url: '%[1]s' });
  const twice = async (_, ctx) => {
    await fetch('%[1]s/w/own', { method: 'POST', body: 'a' });
    await ctx.page.request.post('%[1]s/w/request', { data: 'b' });
    await ctx.page.goto('%[1]s/inner.html');
    await ctx.page.click('button');
    return { success: true, data: 'done' };
  };
  site.command('order', { description: 'Order.', effect: 'write', handler: twice });
  site.command('look', { description: 'Look.', effect: 'read', handler: twice });
}`

func TestPlugins(t *testing.T) {
	t.Parallel()
	user, s := testkit.NewUser(t), newShop(t)
	user.Write("shop/index.ts", fmt.Sprintf(plugin, s.URL))
	user.Run("plugin", "install", "./shop", "--yes")
	for _, name := range []string{"order", "look"} {
		testkit.Contains(t, user.Try("shop", name, "--writes", "deny").Err, "SECURITY_DENY", "nothing was sent")
		ask(user, "shop", name, "--writes", "ask").refuse()
	}
	s.expect()
	ask(user, "shop", "order", "--writes", "ask").allow("yes")
	s.expect("own", "request", "frame")
	look := ask(user, "shop", "look", "--writes", "ask").say("yes").next().say("no")
	testkit.Contains(t, look.outcome().Err, "SECURITY_DENY", "1 request that the person allowed")
	s.expect("own")
}

func TestTheSetting(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t)
	testkit.Contains(t, user.Try("title", "--writes", "never").Err, "allow, ask or deny")
	testkit.Contains(t, user.Try("title", "--writes-allow", "POST").Err, "POST shop.example/search")
	testkit.Contains(t, user.Try("goto", "about:blank", "--writes", "ask", "--cdp", "ws://127.0.0.1:9").Err, "UNSUPPORTED", "writes")
	for _, flags := range []string{"--cdp extension", "--tools chrome"} {
		testkit.Contains(t, user.Run(strings.Fields("install cursor --dry-run "+flags)...), `"--writes"`, `"ask"`)
		testkit.Lacks(t, user.Run(strings.Fields("install cursor --dry-run --writes allow "+flags)...), `"ask"`)
	}
	testkit.Lacks(t, user.Run("install", "cursor", "--dry-run"), "--writes")
}
