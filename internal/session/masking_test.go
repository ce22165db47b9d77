package session_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

func setSecret(t *testing.T, user *testkit.User, name, value string) {
	t.Helper()
	if outcome := user.Pipe(value, "secret", "set", name, "--domain", "bank.example"); outcome.Code != 0 {
		t.Fatal(outcome)
	}
}

func readFile(t *testing.T, path ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

const orderPage = `<script src=/report.js></script><p id=n>Order 2024-1234 of 1234.50</p><input id=ref aria-label=Ref>
<button onclick="report(ref.value)">Send</button><table><tr><th>Order<th>Sum<tr><td>2024-1234<td>1<tr><td>7<td>2</table>`

func TestDataIsNeverMasked(t *testing.T) {
	t.Parallel()
	site, user := testkit.Page(t, orderPage), testkit.NewUser(t)
	setSecret(t, user, "pin", "1234")
	flow := func(between string) string {
		return user.Write("job.yaml", fmt.Sprintf(`version: 1
steps:
  - goto: %s
  - {text: "#n", save: t}
%s  - fill: [Ref, "${t.text}"]
  - click: Send
outputs: {read: "${t.text}"}
`, site.URL, between))
	}
	testkit.Contains(t, user.Run("flow", "run", flow("")), "Order 2024-*** of ***.50")
	const order = "Order 2024-1234 of 1234.50"
	site.Expect(order)

	t.Log("nor in a run that is resumed")
	testkit.Contains(t, user.Try("flow", "run", flow("  - {click: Missing, timeout: 100ms}\n")).Err, "step 3")
	user.Run("flow", "resume", latestRun(t, user), "--skip")
	site.Expect(order, order)

	t.Log("nor in an export, or a saved flow")
	testkit.Lacks(t, user.Run("table", "--output", "orders.csv", "--json"), "2024-1234")
	testkit.Contains(t, readFile(t, user.WorkDir, "orders.csv"), "2024-1234")
	user.Run("session", "close")
	user.Run("goto " + site.URL + " && fill Ref No-1234 && click Send")
	site.Expect(order, order, "No-1234")
	user.Run("flow", "save", "typed")
	user.Run("flow", "run", "typed")
	site.Expect(order, order, "No-1234", "No-1234")

	t.Log("a deleted secret is not masked")
	testkit.Contains(t, user.Run("text"), "2024-***")
	user.Run("secret", "delete", "pin")
	testkit.Contains(t, user.Run("text"), "2024-1234")
}

func latestRun(t *testing.T, user *testkit.User) string {
	t.Helper()
	records, _ := filepath.Glob(filepath.Join(user.Home, "flows", "runs", "*.json"))
	if len(records) == 0 {
		t.Fatal("no run was recorded")
	}
	return strings.TrimSuffix(filepath.Base(records[len(records)-1]), ".json")
}

func TestAStepCannotCutASecretInTwo(t *testing.T) {
	t.Parallel()
	site, user := testkit.Page(t, `<p>Key: quartz-walrus-77, and more</p>`), testkit.NewUser(t)
	setSecret(t, user, "key", "quartz-walrus-77")
	shown := user.Run("flow", "run", user.Write("job.yaml", fmt.Sprintf(`version: 1
steps:
  - goto: %s
  - {text: {max_tokens: 4}, save: head}
  - {text: {offset: 9}, save: tail}
outputs: {head: "${head.text}", tail: "${tail.text}"}
`, site.URL)))
	testkit.Contains(t, shown, `"Key: ***"`, `"***, and more"`)
	testkit.Lacks(t, readFile(t, user.Home, "flows", "runs", latestRun(t, user)+".json"), "quartz", "walrus")
}

func TestARunsSecretIsMaskedInItsOwnSession(t *testing.T) {
	t.Parallel()
	site, user := testkit.Page(t, `<p>Order 864209 shipped</p>`), testkit.NewUser(t)
	job := user.Write("job.yaml", "version: 1\nvariables: {code: {type: secret}}\nsteps:\n  - goto: "+site.URL+"\n")
	user.Run("--session", "a", "flow", "run", job, "--var", "code=864209")
	testkit.Contains(t, user.Run("--session", "a", "text"), "Order *** shipped")
	testkit.Contains(t, user.Run("--session", "b", "goto", site.URL), "Order 864209 shipped")
	user.Run("session", "close", "a")
	testkit.Contains(t, user.Run("--session", "a", "goto", site.URL), "Order 864209 shipped")
	testkit.Lacks(t, readFile(t, user.Home, "audit.jsonl"), "864209")
}

func TestTypedPasswordsAreMasked(t *testing.T) {
	t.Parallel()
	const field = `<input type=password id=pw name="user[pass]" aria-label=Word><button>Go</button></form>`
	site, user := testkit.Pages(t, map[string]string{
		"get.html":   `<form action=/enter>` + field,
		"post.html":  `<form action=/enter method=post>` + field,
		"parts.html": `<form action=/enter method=post enctype=multipart/form-data>` + field,
		"json.html":  `<form onsubmit="fetch('/enter', {method: 'POST', body: JSON.stringify({a: pw.value})}); return false">` + field,
		"frame.html": `<iframe src="{{OTHER}}/get.html"></iframe>`,
	}), testkit.NewUser(t)
	site.HandleFunc("/enter", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "<!doctype html><p>Welcome, zqx</p><img src=/status?code=200>")
	})
	shown := ""
	for _, page := range []string{"get", "post", "parts", "json"} {
		for _, password := range []string{"zqx", `Kiwi "ü" &` + page} {
			user.Run("goto", site.URL+"/"+page+".html")
			shown += user.Run("fill", "Word", password, "--submit") + user.Run("url")
			shown += user.Run("session", "list") + user.Run("live", "list")
		}
	}
	shown += user.Run("goto " + site.URL + "/frame.html && click Word && press j && press v && press w && press Enter")
	testkit.Contains(t, shown, "Welcome, zqx") // a short one is an ordinary word on a page
	user.Run("har", "all.har")
	shown = strings.ReplaceAll(shown, "Welcome, zqx", "") + user.Run("requests", "--limit", "200") + readFile(t, user.WorkDir, "all.har")
	testkit.Contains(t, shown, "/enter?user%5Bpass%5D=***")
	testkit.Lacks(t, shown, "zqx", "Kiwi", "jvw")
}

func TestSecretSetTakesNoPasswordForADomain(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t)
	refused := user.Pipe("hunter22", "secret", "set", "shop", "--domain", "shop.example", "hunter22")
	testkit.Contains(t, refused.Err, "--domain takes one word")
	user.Run("secret", "set", "shop", "hunter22", "--domain", "shop.example,pay.example", "--domain", "id.example")
	listed := user.Run("secret", "list")
	testkit.Contains(t, listed, "shop.example, pay.example, id.example")
	testkit.Lacks(t, refused.Err+listed+readFile(t, user.Home, "audit.jsonl"), "hunter22")
}

func TestDamagedSecretsNameTheRemedy(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t)
	user.Write("../.deckhand/secrets.json", `{"version":1,"secrets":{"sh`)
	for _, line := range [][]string{{"tabs"}, {"secret", "list"}} {
		failure := user.Try(line...).Err
		testkit.Contains(t, failure, "secrets.json is damaged", "deckhand secret set")
		testkit.Lacks(t, failure, "INTERNAL")
	}
}
