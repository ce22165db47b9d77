package flows_test

import (
	"fmt"
	"regexp"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

func TestAFlowIsMendedWithAnotherElement(t *testing.T) {
	user := newUser(t)
	s := saveOrder(t, user)
	user.Run("flow", "publish", "order")
	s.change(t, `class="add" onclick`, `onclick`, ">Add<", ">Buy now<")

	failure := fails(t, user, "flow", "run", "order", "--var", "tree=Cedar")
	testkit.Contains(t, failure, "step 2", "it looked for", `"within":"Cedar"`, "the likeliest: ", "set to the right element")
	first := regexp.MustCompile(`the likeliest: (\d+) is button "Buy now"`).FindStringSubmatch(failure)
	if first == nil {
		t.Fatal("the renamed button is not the likeliest:", failure)
	}
	before := user.Run("flow", "show", "order")
	testkit.Contains(t, fails(t, user, "flow", "resume", runOf(t, failure), "--use", "Nothing"), "SELECTOR_NOT_FOUND")
	testkit.Contains(t, user.Run("flow", "resume", runOf(t, failure), "--use", "tr:nth-child(3) button"), "in this run only", "succeeded")
	s.expect(t, "add Cedar", "order Cedar for Ann, Large, gift on")
	if user.Run("flow", "show", "order") != before {
		t.Error("the flow changed without keep")
	}

	failure = fails(t, user, "flow", "run", "order", "--var", "tree=Cedar")
	ref := regexp.MustCompile(`the likeliest: (\d+)`).FindStringSubmatch(failure)[1]
	testkit.Contains(t, user.Run("flow", "resume", runOf(t, failure), "--use", ref, "--keep"),
		"changed the flow order", `"name":"Add"`, `"name":"Buy now"`, "${tree}", "still run by the published tool flow_order")
	user.Run("flow", "run", "order", "--var", "tree=Alder")
	s.expect(t, "add Cedar", "order Cedar for Ann, Large, gift on", "add Alder", "order Alder for Ann, Large, gift on")

	s.change(t, `class="add" onclick`, `onclick`, ">Add<", ">Take<")
	failure = fails(t, user, "flow", "run", "order", "--var", "tree=Cedar")
	testkit.Contains(t, user.Run("flow", "resume", runOf(t, failure), "--use", "tr:nth-child(1) button", "--keep"),
		"did not change the flow: it does not show the value of ${tree}")
	s.expect(t, "add Alder", "order Alder for Ann, Large, gift on")

	// An agent that may only run the tool cannot aim its steps.
	agent := user.Agent("--tools", "flows")
	refusal := agent.Fails("SELECTOR_NOT_FOUND", "flow_order", testkit.Args{})
	agent.Fails("SECURITY_DENY", "flow_resume", testkit.Args{"run": runOf(t, refusal), "use": "Place order"})
	s.expect(t)
}

func TestMendingKeepsTheRestOfAFile(t *testing.T) {
	user := newUser(t)
	d := newDesk(t, `<button onclick="send('one')">Store</button>`)
	user.Write("job.yaml", fmt.Sprintf("# Monday's job\nversion: 1\nsteps:\n  - goto: %s/shop\n  - for_each: [a, b]\n    steps:\n"+
		"      - click: Save # the green one\n", d.URL))
	failure := fails(t, user, "flow", "run", "job.yaml")
	user.Run("flow", "resume", runOf(t, failure), "--use", "Store", "--keep")
	d.expect(t, "one", "one")
	testkit.Contains(t, user.Run("text", "--file", "job.yaml"), "# Monday's job", "# the green one", "name: Store")
	user.Run("flow", "run", "job.yaml")
	d.expect(t, "one", "one")
}
