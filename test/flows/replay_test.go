package flows_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/simplifiedchinese"

	"github.com/deckhand/deckhand/internal/testkit"
)

const wrong = `type="button" onclick="fetch('/wrong')"`

func TestReplayOnAChangedSite(t *testing.T) {
	user := newUser(t)
	saveOrder(t, user)
	text := user.Run("flow", "show", "order")
	testkit.Contains(t, text, "within: ${tree}", "value: ${customer}", "message: In your basket", "path: /order")
	testkit.Lacks(t, text, "Nothing", "Anne", "snapshot", "index")

	renamed := []string{`id="name"`, `id="f-1"`, `for="name"`, `for="f-1"`, `id="size"`, `id="f-2"`, `for="size"`, `for="f-2"`, `id="gift"`,
		``, `id="place"`, `id="go"`}
	for _, c := range []struct {
		name    string
		changes []string
		says    string
		stops   string // the failure's code
		did     []string
	}{
		{name: "nothing"},
		{name: "ids renamed", changes: renamed, says: `"Place order" has another id now; took the one clear match`},
		{name: "classes renamed",
			changes: []string{`class="add"`, `class="x9"`, `class="primary"`, `class="add"`}}, {
			name: "wrappers added",
			changes: []string{place, "<div><span>" + place + "</span></div>", "<table>", "<main><div><table>", "</table>",
				"</table></div></main>"}, says: "another place",
		},
		{name: "rows reordered",
			changes: []string{alder + birch + cedar, birch + cedar + alder}},
		{name: "fields reordered", changes: []string{name + size, size + name}},
		{name: "label reworded",
			changes: []string{"Your name", "Recipient"}, says: `took the one clear match, textbox "Recipient"`},
		{name: "button reworded", changes: []string{"Place order", "Buy now"}, says: `took the one clear match, button "Buy now"`},
		{
			name: "reworded and renamed", changes: append([]string{"Place order", "Place your order"}, renamed...),
			says: `button "Place your order"`,
		},
		{name: "look-alike button",
			changes: []string{place, "<button " + wrong + ">Place order</button>" + place}}, {
			name:    "look-alike field",
			changes: []string{"<h1>", `<aside><label>Your name <input oninput="fetch('/wrong')"></label></aside><h1>`},
		},
		{
			name:    "look-alike row",
			changes: []string{alder, `<tr><td>Birch bark</td><td>$7</td><td><button ` + wrong + `>Add</button></td></tr>` + alder},
		},
		{name: "slow replies",
			changes: []string{"await fetch(", "await fetch('/delay?ms=1500'); await fetch("}}, {
			name: "cards for rows",
			changes: []string{"<table><tbody>", "<div>", "</tbody></table>", "</div>", "<tr>", `<div class="card">`, "</tr>", "</div>",
				"<td>", "<p>", "</td>", "</p>"},
		},
		{
			name:    "link for button",
			changes: []string{place, `<a id="place" href="#" onclick="document.forms[0].submit(); return false">Place order</a>`},
			says:    "another role",
		},

		{name: "row gone",
			changes: []string{birch, ""}, stops: "SELECTOR_NOT_FOUND"}, {
			name:    "only another row left",
			changes: []string{birch + cedar, `<tr><td>Birch</td><td>Sold out</td></tr>`}, stops: "SELECTOR_NOT_FOUND",
		},
		{name: "row twice",
			changes: []string{cedar, birch}, stops: "AMBIGUOUS"}, {
			name:    "two fit",
			changes: []string{place, "<button " + wrong + ">Place order</button><button>Place order</button>"}, stops: "AMBIGUOUS",
			did: []string{added},
		},
		{
			name:    "name and id disagree",
			changes: []string{place, "<button " + wrong + `>Place order</button><button id="place">Buy now</button>`}, stops: "AMBIGUOUS",
			did: []string{added},
		},
		{
			name:    "opposite in its place",
			changes: []string{place, `<button id="place" ` + wrong + ">Cancel order</button>"}, stops: "SELECTOR_NOT_FOUND",
			did: []string{added},
		},
		{
			name:    "no effect",
			changes: []string{place, `<button id="place" type="button">Place order</button>`}, stops: "CHECK_FAILED", did: []string{added},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			s, user := newShop(t, c.changes...), user.In(t)
			args := []string{"--session", strings.ReplaceAll(c.name, " ", "-"), "--isolated", "flow", "run", "order", "--var",
				"site=" + s.URL}
			defer user.Try("session", "close", args[1])
			if c.stops != "" {
				testkit.Contains(t, fails(t, user, args...), c.stops+": step ")
				s.expect(t, c.did...)
				return
			}
			said := user.Run(args...)
			testkit.Contains(t, said, c.says, "order succeeded")
			if c.changes == nil {
				testkit.Lacks(t, said, "clear match")
			}
			s.expect(t, added, ordered)
		})
	}
}

func runOf(t *testing.T, failure string) string {
	t.Helper()
	id := regexp.MustCompile(`\d{8}-\d{9}-\w{4}`).FindString(failure)
	if id == "" {
		t.Fatalf("no run is named in:\n%s", failure)
	}
	return id
}

func TestResumeAndRows(t *testing.T) {
	user := newUser(t)
	s := saveOrder(t, user)

	s.change(t, place, `<button id="place" hidden>Place order</button>`)
	failure := fails(t, user, "flow", "run", "order", "--var", "tree=Cedar")
	testkit.Contains(t, failure, `step 6 (line `, `click button "Place order"`)
	if png, err := os.ReadFile(regexp.MustCompile(`/\S+\.png`).FindString(failure)); err != nil ||
		!strings.HasPrefix(string(png), "\x89PNG") {
		t.Error("no screenshot was kept:", err)
	}
	user.Run("eval", "place.hidden = false")
	testkit.Contains(t, user.Run("flow", "resume", runOf(t, failure)), "order succeeded")
	s.expect(t, "add Cedar", "order Cedar for Ann, Large, gift on")
	testkit.Contains(t, fails(t, user, "flow", "resume", runOf(t, failure)), "no step left")

	s.change(t)
	rows, _ := simplifiedchinese.GBK.NewEncoder().String("订单表;\r\n;\r\nTree;Customer\r\nAlder;\"张三; ${site}\"\r\nElm;Bo\r\nCedar;李四\r\n")
	user.Write("rows.csv", rows)
	testkit.Contains(t, fails(t, user, "flow", "run", "order", "--data", "rows.csv"), "row 1: order succeeded", "row 2: step 2",
		"1 row did not run, from row 3 on")
	s.expect(t, "add Alder", "order Alder for 张三; ${site}, Large, gift on")
	testkit.Contains(t, fails(t, user, "flow", "run", "order", "--data", "rows.csv", "--from-row", "2", "--keep-going"),
		"1 of 2 rows failed: 2")
	s.expect(t, "add Cedar", "order Cedar for 李四, Large, gift on")

	user.Write("rows.csv", "tree,customer\nAlder,Bo\nCedar,Smith, Jo\n")
	testkit.Contains(t, fails(t, user, "flow", "run", "order", "--data", "rows.csv"), "line 3 has 3 cells", "Nothing ran")
	s.expect(t)
	testkit.Contains(t, fails(t, user, "flow", "run", "order", "--var", "customer=secret:bank"), "SECURITY_DENY")
}

func TestPasswordsAreNotSaved(t *testing.T) {
	user := newUser(t)
	site := testkit.Pages(t, map[string]string{
		"index.html": `<iframe src="{{OTHER}}/form.html"></iframe>`,
		"form.html": `<form onsubmit="report(who.value + ' ' + word.value); return false">
			<label>User <input id="who"></label><label>Password <input id="word" type="password"></label><button>Sign in</button></form>`,
	})
	user.Run("goto " + site.URL + " && fill User ann Password too-short --submit && fill Password made-up-word --submit")
	testkit.Contains(t, user.Run("flow", "save", "login"), "a password was not saved", "with 3 steps")
	testkit.Contains(t, fails(t, user, "flow", "run", "login"), `there is no secret "127.0.0.1-password"`, "Nothing ran")
	user.Run("flow", "run", "login", "--var", "password=another-word")
	user.Run("secret", "set", "127.0.0.1-password", "stored-word", "--domain", "localhost")
	user.Run("flow", "run", "login")
	plain := user.Write("plain.yaml", `{version: 1, variables: {who: '', word: ''},
steps: [{fill: {selector: Password, value: '${word}', submit: true}}]}`)
	ran := user.Run("--json", "flow", "run", plain, "--var", "who=kept-name", "--var", "word=untyped-word")
	testkit.Contains(t, ran, "kept-name")
	site.Expect("ann too-short", "ann made-up-word", "ann another-word", "ann stored-word", "ann untyped-word")
	stored := ran + user.Run("flow", "show", "login") + user.Run("--json", "flow", "runs")
	audit, _ := os.ReadFile(user.Home + "/audit.jsonl")
	testkit.Lacks(t, stored+string(audit), "too-short", "made-up-word", "another-word", "stored-word", "untyped-word")
}
