package browser_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

// dataOf is the data of a --json reply, as compact JSON.
func dataOf(t *testing.T, user *testkit.User, words ...string) string {
	t.Helper()
	var reply struct {
		Success  bool
		Data     json.RawMessage
		Duration *int
	}
	if out := user.Run(append(words, "--json")...); json.Unmarshal([]byte(out), &reply) != nil || !reply.Success || reply.Duration == nil {
		t.Fatalf("%q printed %s", words, out)
	}
	compact, _ := json.Marshal(reply.Data)
	return strings.NewReplacer(`\u003c`, "<", `\u003e`, ">").Replace(string(compact))
}

func TestCommandsOfXbrowser(t *testing.T) {
	t.Parallel()
	site := testkit.Pages(t,
		map[string]string{"two.html": "<title>Two</title>", "inner.html": "<p id=p>Inside</p>", "index.html": `<title>One</title>
<h1 id=h data-x=1>Hello <b>you</b></h1><input id=q><input id=c type=checkbox><select id=s><option value=a>A<option value=b>B</select>
<button id=btn>Go</button><iframe name=pane src=inner.html></iframe><div style="height:3000px"></div>`})
	user := testkit.NewUser(t)
	for _, step := range [][2]string{
		{"goto " + site.URL + "/two.html --waitUntil load", `{"url":"` + site.URL + `/two.html","status":200`},
		{"open " + site.URL + " --wait-until networkidle", `"status":200`},
		{"back", `{"url":"` + site.URL + `/two.html"`}, {"forward", `{"url":"` + site.URL + `/"`},
		{"refresh", `{"url":"` + site.URL + `/"`},
		{"title", `{"title":"One"}`}, {"queryUrl", `{"url":"` + site.URL + `/"}`},
		{"click btn --clickCount 2 --delay 5", `{"selector":"btn"`}, {"dblclick -s #btn", `{"selector":"#btn"`},
		{"hover #btn --modifiers Shift Alt", `{"selector":"#btn"`},
		{"fill -s #q -v 01234", `{"selector":"#q","value":"01234"`}, {"type #q -5 --delay 1", `{"selector":"#q"`},
		{"press #q Backspace", `{"key":"Backspace"`},
		{"getProperty #q value", `{"property":"value","selector":"#q","value":"01234-"}`}, {"get-property #h data-x", `"value":"1"`},
		{"getProperty #h lang", `"value":null`},
		{"select #s b", `{"selector":"#s","value":"b"`}, {"check #c", `{"selector":"#c"`}, {"getProperty #c checked", `"value":true`},
		{"uncheck #c", `unchecked`},
		{"html --selector #h", `{"html":"Hello <b>you</b>"}`},
		{"html --clean", `<!DOCTYPE html><html><head><meta charset=\"utf-8\"><title>`}, {"text -s h1", `{"text":"Hello you"}`},
		{"waitForSelector #h --state attached --timeout 100", `{"selector":"#h","found":true`},
		{"wait #none --state hidden", `"found":true`}, {"waitForTimeout 1", `{"waited":1}`},
		{"scroll", `{"direction":"down","distance":500`}, {"scroll up --amount 200", `"distance":200`},
		{"eval scrollY + 1", `{"result":301}`},
		{"mouse move 10 20 --steps 2", `{"action":"move","x":10,"y":20`}, {"evaluateFn return(args[0]+args[1]) --args 1 2", `{"result":3}`},
		{"setCookie theme dark --httpOnly --sameSite Strict", `{"name":"theme"}`},
		{"getCookies",
			`{"cookies":[{"name":"theme","value":"dark","domain":"127.0.0.1","path":"/","expires":-1,` +
				`"httpOnly":true,"secure":false,"sameSite":"Strict"}]}`},
		{"clear-cookies", `{"cleared":true}`}, {"get-cookies", `{"cookies":[]}`},
		{"setLocalStorage k v", `{"key":"k"}`}, {"getLocalStorage", `{"data":{"k":"v"}}`}, {"clearLocalStorage", `{"cleared":true}`},
		{"getLocalStorage --key k", `{"key":"k","value":null}`},
		{"setSessionStorage k v", `{"key":"k"}`}, {"getSessionStorage --key k", `{"key":"k","value":"v"}`},
		{"clearSessionStorage", `{"cleared":true}`},
		{"screenshot --type jpeg", `{"data":"/9j/`}, {"screenshot --full-page --output shot.png",
			`{"output":"` + filepath.Join(user.WorkDir, "shot.png") + `","format":"png","size":`},
		{"snapshot --interactive-only", `"tag":"button","role":"button","text":"Go","attrs":{"id":"btn"}}`},
		{"structure --selector h1 --depth 1",
			`{"structure":{"tag":"h1","role":"","text":"Hello","children":[{"tag":"b","role":"","text":"you","children":[]}]}}`},
		{"setViewport 400 300 --isMobile=false", `{"width":400,"height":300,"isMobile":false}`}, {"eval innerWidth", `{"result":400}`},
		{"frames", `{"index":1,"name":"pane","url":"` + site.URL + `/inner.html"}`}, {"frame --name pane", `{"name":"pane"`},
		{"eval p.textContent", `{"result":"Inside"}`},
		{"text", `{"text":"Inside"}`}, {"frame --index 0", `{"name":""`}, {"eval document.title", `{"result":"One"}`},
	} {
		testkit.Contains(t, dataOf(t, user, strings.Fields(step[0])...), step[1])
	}
	if shot, err := os.ReadFile(filepath.Join(user.WorkDir, "shot.png")); err != nil || !strings.HasPrefix(string(shot), "\x89PNG") {
		t.Errorf("shot.png is no PNG: %v", err)
	}
	testkit.Contains(t, user.Run("title", "--yaml"), "success: true\ndata:\n  title: One\n")
	testkit.Contains(t, user.Run("screenshot"), filepath.Join(user.Home, "downloads", "screenshot.png"))
	for words, code := range map[string]int{"click #none --timeout 1 --json": 1,
		"click": 2, "scroll sideways": 2, "title --colour": 2, "clik x": 3} {
		if outcome := user.Try(strings.Fields(words)...); outcome.Code != code || outcome.Out+outcome.Err == "" {
			t.Errorf("%s should exit with %d: %+v", words, code, outcome)
		}
	}
}

func TestHelp(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t)
	help := user.Run("--help")
	lines := strings.Split(help, "\n")
	for _, line := range lines {
		if len(line) > 80 || len(lines) > 24 {
			t.Fatalf("the help does not fit a screen:\n%s", help)
		}
	}
	testkit.Contains(t, user.Run("fill", "--help"), "Usage: deckhand fill TARGET VALUE", "--submit", "deckhand fill 4 ann@shop.test")
	testkit.Contains(t, user.Run("completion", "bash"), "complete ")
}

func TestATableInAFormatIsAloneOnStandardOutput(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t)
	user.Run("goto", testkit.Page(t, `<table><tr><th>Tree<th>Price<tr><td>Alder<td>5<tr><td>Birch<td>7</table>`).URL)
	if got := user.Try("table", "--format", "csv"); got != (testkit.Outcome{Out: "Tree,Price\nAlder,5\nBirch,7", Err: "2 rows"}) {
		t.Errorf("got %+v", got)
	}
	testkit.Contains(t, user.Run("table", "--format", "json", "--json"), `"count"`)
}
