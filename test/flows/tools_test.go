package flows_test

import (
	"context"
	"encoding/json"
	"sync/atomic"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/deckhand/deckhand/internal/testkit"
)

func toolsOf(t *testing.T, agent *testkit.Agent) string {
	listed, err := agent.ListTools(context.Background(), nil)
	if err != nil {
		t.Fatal(err)
	}
	text, _ := json.Marshal(listed.Tools)
	return string(text)
}

func TestFlowsAsTools(t *testing.T) {
	user := newUser(t)
	s := saveOrder(t, user)
	var changes atomic.Int32
	agent := testkit.Connect(t, &sdk.CommandTransport{Command: user.Command("mcp", "--tools", "flows", "--isolated")},
		&sdk.ClientOptions{ToolListChangedHandler: func(context.Context, *sdk.ToolListChangedRequest) { changes.Add(1) }})
	testkit.Lacks(t, toolsOf(t, agent), "flow_order", "browser_")
	testkit.Contains(t, agent.Call("flow_list", nil), `order: 6 steps`)
	testkit.Contains(t, agent.Fails("SECURITY_DENY", "flow_run", testkit.Args{"name": "order"}), "needs the browser toolset", "Nothing ran")
	agent.Fails("SECURITY_DENY", "flow publish", testkit.Args{"name": "order"})

	testkit.Contains(t, user.Run("flow", "publish", "order"), "flow_order", "grants: browser")
	testkit.Eventually(t, "the agent is told", func() bool { return changes.Load() > 0 })
	testkit.Contains(t, toolsOf(t, agent), `"name":"flow_order"`, "Order a tree.",
		`"tree":{"description":"(default: Birch)","type":"string"}`)

	// What an agent writes afterwards gains nothing from the person's approval.
	agent.Fails("SECURITY_DENY", "flow_save", testkit.Args{"name": "order", "overwrite": true,
		"yaml": "version: 1\nsteps: [{goto: '" + s.URL + "/wrong'}]"})
	agent.Call("flow_save", testkit.Args{"name": "order", "overwrite": true, "yaml": "version: 1\nsteps: [{set: {a: 1}}]"})
	testkit.Contains(t, user.Run("flow", "list"), "published as flow_order, before its last change")
	testkit.Contains(t, agent.Call("flow_order", testkit.Args{"tree": "Alder"}), "order succeeded")
	s.expect(t, "add Alder", "order Alder for Ann, Large, gift on")
	agent.Fails("INVALID_ARGUMENT", "flow_order", testkit.Args{"shrub": "Alder"})
	agent.Fails("INVALID_ARGUMENT", "flow_order", testkit.Args{"site": s.Other})

	// Its caller can go on with a run, although the steps are not its own to take.
	s.change(t, `id="gift"`, `id="gift" disabled`)
	run := runOf(t, agent.Fails("NOT_ACTIONABLE", "flow_order", nil))
	testkit.Contains(t, agent.Call("flow_resume", testkit.Args{"run": run, "skip": true}), "order succeeded")
	s.expect(t, added, "order Birch for Ann, Large, gift off")

	ungranted := user.Agent("--isolated")
	testkit.Lacks(t, toolsOf(t, ungranted), "flow_")
	ungranted.Fails("SECURITY_DENY", "flow_order", nil)

	user.Run("flow", "unpublish", "order")
	testkit.Eventually(t, "the agent is told again", func() bool { return changes.Load() > 1 })
	testkit.Lacks(t, toolsOf(t, agent), "flow_order")
	agent.Fails("NOT_FOUND", "flow_order", nil)
}
