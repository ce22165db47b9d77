package chains_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/deckhand/deckhand/internal/testkit"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

const home = `<title>Home</title><h1 onclick="1">Top</h1><h2>Second</h2><button id=b>B</button>` +
	`<ul><li onclick="1">One<li onclick="1">Two</ul>
<input id=q><input id=input><input id=zip><input id=n><input id=pw type=password><div style="height:900px"></div>`

type result struct {
	Success   bool
	StoppedAt int
	Message   string
	Steps     []struct {
		Command, Raw string
		Success      bool
		Data         json.RawMessage
	}
}

// trail names the steps that ran, with a ! after each that failed.
func (r result) trail() string {
	var names []string
	for _, step := range r.Steps {
		names = append(names, step.Command+map[bool]string{false: "!"}[step.Success])
	}
	return strings.Join(names, " ")
}

func decode(t *testing.T, outcome testkit.Outcome) (r result) {
	t.Helper()
	if err := json.Unmarshal([]byte(outcome.Out), &r); err != nil || r.Success != (outcome.Code == 0) {
		t.Fatalf("%v: %+v", err, outcome)
	}
	return r
}

// The examples of xbrowser's chains, read as a shell would read them.
func TestExamples(t *testing.T) {
	t.Parallel()
	site := testkit.Pages(t, map[string]string{"index.html": home, "p": "plain"})
	user := testkit.NewUser(t, "DECKHAND_ACTION_TIMEOUT=1ms")
	hosts := strings.NewReplacer("a.test", site.Named("a.test"), "b.test", site.Named("b.test"))
	for i, example := range []struct {
		chain, trail string
		code         int
		holds        string
	}{
		{"goto a.test && title , screenshot ; goto b.test", "goto title screenshot goto", 0, ""},
		{"title , url + text -> html", "title url text html", 0, ""},
		{"title&&url", "title url", 0, ""},
		{"title; url", "title url", 0, ""},
		{"click '#a' || click '#b'", "click! click", 0, ""},
		{"goto a.test || goto b.test && title", "goto title", 0, ""},
		{"goto a.test && click '#a' || click '#b'", "goto click! click", 0, ""},
		{"click '#a' || click '#b' ; title", "click! click title", 0, ""},
		{"click '#none' ; title", "click! title", 0, ""},
		{"goto a.test && (click '#a' || click '#b') && title", "goto click! click title", 0, ""},
		{"fill '#q' 'a && b; c, d' && title", "fill title", 0, `"value": "a && b; c, d"`},
		{"click 'h1, h2' && title", "click title", 0, `"selector": "h1, h2"`},
		{"click h1,h2 && title", "click title", 0, `"selector": "h1,h2"`},
		{"click h1, h2 && title", "", 3, `Unknown command: \"h2\"`},
		{"click li+li && title", "click title", 0, `"selector": "li+li"`},
		{"click li + li", "", 3, "column 12"},
		{"click li:nth-child(2n + 1) && title", "click title", 0, `"selector": "li:nth-child(2n + 1)"`},
		{"goto a.test/?q=a+b,c&x=1 && title", "goto title", 0, "/?q=a+b,c&x=1"},
		{"goto a.test/p;v=1 && title", "", 3, `\"v=1\"`},
		{"eval 1 + 2", "", 3, `\"2\"`},
		{"eval Math.max(1, 2) && title", "eval title", 0, `"result": 2`},
		{"fill '#q' ':)' && title", "fill title", 0, `"value": ":)"`},
		{"fill '#q' it's && title", "", 2, "column 13"},
		{"title->url", "", 3, "Unknown command"},
		{"title | url", "", 2, "Nothing ran"},
		{"title && && url ;", "", 2, "column 10"},
		{"fill '#input' 'hello' --timeout 5000", "fill", 0, `"value": "hello"`},
		{"fill -s '#zip' -v 01234", "fill", 0, `"value": "01234"`},
		{"fill '#n' -5", "fill", 0, `"value": "-5"`},
		{
			"screenshot --full-page --output all.png && eval 'document.documentElement.scrollHeight > 900'",
			"screenshot eval", 0, `"result": true`,
		},
	} {
		outcome := user.Try("--json", hosts.Replace(example.chain))
		r := decode(t, outcome)
		if r.trail() != example.trail || outcome.Code != example.code || !strings.Contains(outcome.Out, example.holds) {
			t.Errorf("example %d, %s: ran %q and exited with %d:\n%.1500s", i+1, example.chain, r.trail(), outcome.Code, outcome.Out)
		}
	}
}

func TestSources(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t, "DECKHAND_ACTION_TIMEOUT=1ms")
	user.Run("goto", testkit.Page(t, home).URL)
	const script = "# a comment\n\nfill '#q' '你好 #1' | eval q.value\n  title\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(script, "\n", "\r\n"))
	clean := user.Pipe(script).Out
	testkit.Contains(t, clean, "[OK] eval q.value\n     \"你好 #1\"\n[OK] title\n     Home")
	files := map[string]string{"bom": "\ufeff" + script, "crlf": strings.ReplaceAll(script, "\n", "\r\n"), "utf16": utf16}
	for name, content := range files {
		if out := user.Run("run", user.Write(name, content)); out != clean {
			t.Errorf("the %s file printed:\n%s", name, out)
		}
	}
	if outcome := user.Try("run", user.Write("empty", "# nothing\n")); outcome.Code != 2 {
		t.Errorf("an empty file: %+v", outcome)
	}
	for _, words := range [][]string{{"-e", "title", "--eval", "url"}, {"title", ",", "url"}, {"title", "&&", "url"}} {
		if r := decode(t, user.Try(append(words, "--json")...)); r.trail() != "title url" {
			t.Errorf("%q ran %q", words, r.trail())
		}
	}
	testkit.Contains(t, user.Run("eval", "1 + 2"), "3")

	stopped := user.Try("fill '#pw' made-up-word && click '#none' && title")
	testkit.Contains(t, stopped.Out, "[OK] fill '#pw' ***")
	testkit.Contains(t, stopped.Err, "SELECTOR_NOT_FOUND: [FAIL] click '#none'", "Stopped: 1 later step did not run")
	several := user.Try("fill '#pw' made-up-word '#pw' other-word && title")
	testkit.Contains(t, several.Out, "[OK] fill '#pw' *** '#pw' ***")
	asJSON := user.Try("fill '#pw' made-up-word && click '#none' && title", "--json")
	if r := decode(t, asJSON); r.StoppedAt != 2 || r.trail() != "fill click!" {
		t.Errorf("%+v", r)
	}
	audit, _ := os.ReadFile(user.Home + "/audit.jsonl")
	testkit.Lacks(t, stopped.Out+stopped.Err+asJSON.Out+string(audit), "made-up-word")
}

func TestAgentsChain(t *testing.T) {
	t.Parallel()
	site := testkit.Page(t, `<input aria-label=Name oninput="o.textContent='Hello '+this.value">`+
		`<button onclick="report('paid')">Pay</button><p id=o></p>`)
	agent := testkit.NewUser(t).Agent()
	reply := agent.Run("goto " + site.URL + " && fill Name Ann")
	testkit.Contains(t, reply, `filled textbox "Name"`, `"Hello Ann"`)
	if strings.Count(reply, `button "Pay"`) != 1 {
		t.Errorf("the page should be shown once:\n%s", reply)
	}
	for script, code := range map[string]string{
		"click Pay && get-cookies":            "SECURITY_DENY",
		"click Pay && config set headed true": "SECURITY_DENY",
		"click Pay && session list":           "SECURITY_DENY",
		"click Pay && fill Name":              "INVALID_ARGUMENT",
		"click Pay && (title":                 "INVALID_ARGUMENT",
		"click Pay && run title":              "INVALID_ARGUMENT",
	} {
		testkit.Contains(t, agent.Fails(code, "browser_run", testkit.Args{"script": script}), "Nothing ran")
	}
	agent.Run("click Pay")
	site.Expect("paid")
}
