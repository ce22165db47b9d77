package flows_test

import (
	"encoding/json"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"go.yaml.in/yaml/v4"

	"github.com/deckhand/deckhand/internal/testkit"
)

func TestMistakesAreNamedBeforeAnythingRuns(t *testing.T) {
	user := newUser(t)
	for text, says := range map[string]string{
		"- clik: Save":                          `line 4: "clik" is not known here; did you mean "click"?`,
		"- click: {selecter: Save}":             `line 4: click: unknown parameter "selecter"`,
		"- text: #total":                        `line 4: YAML reads "#total" as a comment`,
		"- click: 12":                           "line 4: an element's number lasts only for one session",
		"- fill: [Name]":                        "line 4: fill: value is required",
		"- fill: [Name, '${who}']":              "line 4: nothing sets ${who}",
		"- fill: [Name, '${']":                  "write $${",
		"- click: {target: {role: link, x: 1}}": `line 4: the target: unknown field "x"`,
		"- click: a\n  fill: [b, c]":            "line 5: fill is a second command",
		"- click: a\n  next: nowhere":           "line 4: next must be",
		"- click: a\n  timeout: 5":              "line 5: timeout must be a time",
		"- assert: {equals: 1}":                 "line 4: the condition after assert: it compares, but has no value",
		"- while: {text: a}":                    "line 4: while needs steps",
		"- flow: absent":                        `line 4: there is no flow "absent"`,
		"- flow: bad.yaml":                      "a flow cannot run itself",
		"- secret list":                         "line 4: only a person",
		"- click: [a\n- b":                      "it is not YAML",
		"- back\n---\nversion: 1":               "a second YAML document",
		"- back\nvariables: {n: {type: number, default: x}}": "line 5: the default of n must be a number",
	} {
		user.Write("bad.yaml", "version: 1\nsteps:\n- goto: http://127.0.0.1/\n"+text+"\n")
		outcome := user.Try("flow", "run", "bad.yaml")
		testkit.Contains(t, outcome.Err, says)
		if outcome.Code != 2 {
			t.Errorf("%s: exit code %d", text, outcome.Code)
		}
	}
	user.Write("new.yaml", "version: 2\nsteps: [back]\n")
	testkit.Contains(t, fails(t, user, "flow", "check", "new.yaml"), "line 1: this deckhand reads version 1")
	testkit.Contains(t, user.Run("flow", "runs"), "no run is on record")
}

const tour = `version: 1
variables:
  site: {type: string}
  notes: ["01234", "a & b"]
outputs:
  gone: ${gone}
  first: ${said[0].echo.heard}
  problem: ${error.code}
steps:
  - goto: ${site}
  - for_each: {elements: li}
    as: row
    steps:
      - if: {value: "${row.text}", contains: old}
        then:
          - click: ${row.selector} >> Remove
        else:
          - set: {kept: "${row.text}"}
  - assert: {value: "${kept}", equals: Birch Remove}
  - while: {visible: More}
    steps: [{click: More}]
  - click: {selector: Absent, timeout: 0}
    retries: 1
    retry_delay: 10ms
    on_error: count
  - click: Never
  - id: count
    eval: document.querySelectorAll('li').length
    save: left
  - set: {gone: "${left.result}"}
  - for_each: ${notes}
    save: said
    steps:
      - flow: echo.yaml
        with: {words: "${item}"}
        save: echo
  - assert: {any: [{text: Nowhere}, {all: [{path: /}, {not: {value: "${gone}", above: 1}}]}]}
    next: end
  - click: Never
`

func TestControlFlow(t *testing.T) {
	user := newUser(t)
	site := testkit.Page(t, `<ul onclick="report(event.target.parentNode.firstChild.data); event.target.parentNode.remove()">
		<li>old Alder <button>Remove</button><li>Birch <button>Remove</button><li>old Cedar <button>Remove</button></ul>
		<button onclick="report('more'); if (++this.value > 1) this.remove()">More</button>
		<button onclick="report('never')">Never</button><input aria-label="Note">`)
	user.Write("tour.yaml", "\ufeff"+strings.ReplaceAll(tour, "\n", "\r\n"))
	user.Write("echo.yaml", `version: 1
variables: {words: {type: string}}
outputs: {heard: "${field.value}"}
steps:
  - fill: [Note, "${words}"]
  - get-property: [Note, value]
    save: field
  - evaluate-fn: {fn: "report(typeof args[0] + args[0])", args: ["${words}"]}
`)
	testkit.Contains(t, user.Run("flow", "run", "tour.yaml", "--var", "site="+site.URL),
		`{"gone":1,"first":"01234","problem":"SELECTOR_NOT_FOUND"}`, "retried")
	site.Expect("old Alder ", "old Cedar ", "more", "more", "string01234", "stringa & b")

	var schema jsonschema.Schema
	var document any
	if err := json.Unmarshal([]byte(user.Run("flow", "schema")), &schema); err != nil {
		t.Fatal(err)
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	for text, valid := range map[string]bool{tour: true, strings.Replace(tour, "selector: Absent", "selecter: Absent", 1): false} {
		if err := yaml.Unmarshal([]byte(text), &document); err != nil || (resolved.Validate(document) == nil) != valid {
			t.Errorf("valid should be %v: %v, %v", valid, err, resolved.Validate(document))
		}
	}

	user.Write("loop.yaml", "version: 1\nmax_steps: 20\nsteps:\n- {id: again, set: {a: 1}, next: again, on_error: again}\n")
	testkit.Contains(t, fails(t, user, "flow", "run", "loop.yaml"), "max_steps")
	user.Write("on.yaml", "version: 1\nsteps:\n- assert: {value: false}\n- eval: report('went on')\n")
	testkit.Contains(t, fails(t, user, "flow", "run", "on.yaml", "--keep-going"), "CHECK_FAILED: step 1", "went on after it")
	testkit.Contains(t, user.Run("flow", "runs", "on.yaml"), "on.yaml failed")
}

func TestResumeInsideALoop(t *testing.T) {
	user := newUser(t)
	site := testkit.Page(t, `<p onclick="report(event.target.textContent)">
		<button>a</button><button id="b" hidden>b</button><button>c</button>`)
	user.Write("loop.yaml", "version: 1\nsteps:\n- goto: "+site.URL+"\n- for_each: [a, b, c]\n  steps:\n"+
		"  - evaluate-fn: {fn: report(args), args: ['before ${item}']}\n  - click: role=button[name=${item}]\n")
	failure := fails(t, user, "flow", "run", "loop.yaml")
	testkit.Contains(t, failure, "step 2.2 (line 7")
	user.Run("eval", "b.hidden = false")
	user.Run("flow", "resume", runOf(t, failure))
	site.Expect("before a", "a", "before b", "b", "before c", "c")
}

func TestACrashRepeatsNoWrite(t *testing.T) {
	user, site := newUser(t), testkit.Page(t, "Bank")
	var payments atomic.Int32
	site.HandleFunc("/pay", func(_ http.ResponseWriter, r *http.Request) {
		payments.Add(1)
		<-r.Context().Done()
	})
	user.Write("pay.yaml", "version: 1\nsteps:\n- goto: "+site.URL+"\n- eval: fetch('/pay', {method:'POST'})\n"+
		"- goto: "+site.URL+"\n- eval: report('after')\n")
	run := user.Command("--standalone", "flow", "run", "pay.yaml")
	if err := run.Start(); err != nil {
		t.Fatal(err)
	}
	testkit.Eventually(t, "the payment is under way", func() bool { return payments.Load() == 1 })
	testkit.Contains(t, user.Run("flow", "runs"), "pay.yaml running")
	_ = run.Process.Signal(os.Kill)
	_ = run.Wait()

	listed := user.Run("flow", "runs")
	testkit.Contains(t, listed, "pay.yaml interrupted")
	testkit.Contains(t, fails(t, user, "--isolated", "flow", "resume", runOf(t, listed)), "OUTCOME_UNKNOWN")
	user.Run("--isolated", "flow", "resume", runOf(t, listed), "--skip")
	site.Expect("after")
	if payments.Load() != 1 {
		t.Errorf("%d payments", payments.Load())
	}
}
