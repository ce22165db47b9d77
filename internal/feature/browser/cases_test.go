package browser_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

// A step of a case in testdata/cases. Targets are found by name in a fresh snapshot, as an agent
// would find them, and nothing waits or tries again: that is deckhand's job.
type step struct {
	Do, Name, Role, Value, Key, File, To, URL, As, Ref string
	Text                                               *string
	Nth                                                int
	Accept, Submit, Shortest                           bool
	MustFail                                           bool `json:"must_fail"`
}

func TestCases(t *testing.T) {
	t.Parallel()
	user := testkit.NewObservedUser(t, "DECKHAND_FILE_ROOTS="+casesRoot(t))
	for _, name := range caseNames(t) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			playCase(t, user.In(t).Agent("--isolated"), name)
		})
	}
}

func casesRoot(t *testing.T) string {
	root, err := filepath.Abs("testdata/cases")
	if err != nil {
		t.Fatal(err)
	}
	return root
}

func caseNames(t *testing.T) (names []string) {
	folders, err := os.ReadDir(casesRoot(t))
	if err != nil || len(folders) == 0 {
		t.Fatal("no cases:", err)
	}
	for _, folder := range folders {
		names = append(names, folder.Name())
	}
	return names
}

func playCase(t *testing.T, agent *testkit.Agent, name string) {
	dir := filepath.Join(casesRoot(t), name)
	var spec struct {
		Steps   []step
		Reports []string
	}
	if text, err := os.ReadFile(filepath.Join(dir, "case.json")); err != nil || json.Unmarshal(text, &spec) != nil {
		t.Fatal("case.json cannot be read:", err)
	}
	p := player{t: t, agent: agent, site: testkit.Serve(t, os.DirFS(dir)), dir: dir, remembered: map[string]int{}}
	p.agent.Open(p.site.URL + "/index.html")
	for i, step := range spec.Steps {
		if failure := p.play(step); (failure != "") != step.MustFail {
			t.Fatalf("step %d, %s %s (must fail: %t): %s", i+1, step.Do, step.Name, step.MustFail, failure)
		}
	}
	p.site.Expect(spec.Reports...)
}

type player struct {
	t          *testing.T
	agent      *testkit.Agent
	site       *testkit.Site
	dir        string
	remembered map[string]int
}

func (p player) snapshot() string { return p.agent.Call("browser_snapshot", args{"max_tokens": 0}) }

func (p player) number(s step, name string) int {
	if s.Ref != "" {
		return p.remembered[s.Ref]
	}
	fields := strings.Fields("textbox searchbox combobox spinbutton slider listbox")
	var ranks [3][]int
	lines := slices.Collect(strings.Lines(p.snapshot()))
	if s.Shortest {
		slices.SortStableFunc(lines, func(a, b string) int { return len(a) - len(b) })
	}
	for _, line := range lines {
		number, numbered := testkit.NumberOf(line)
		switch role := strings.Fields(line)[0]; {
		case !numbered || !strings.Contains(line, name) || !strings.Contains(line, s.Role):
		case slices.Contains(fields, role) && (s.Do == "fill" || s.Do == "select"):
			ranks[0] = append(ranks[0], number)
		case !strings.HasSuffix(role, "able") && role != "dropzone":
			ranks[1] = append(ranks[1], number)
		default:
			ranks[2] = append(ranks[2], number)
		}
	}
	if all := slices.Concat(ranks[:]...); s.Nth < len(all) {
		return all[s.Nth]
	}
	return 0
}

// play returns why the step failed, or "".
func (p player) play(s step) (failure string) {
	tool, given := "browser_"+s.Do, args{}
	if s.Name != "" || s.Ref != "" {
		given["index"] = p.number(s, s.Name)
		if given["index"] == 0 {
			return "no line offers it:\n" + p.snapshot()
		}
	}
	switch s.Do {
	case "remember":
		p.remembered[s.As] = given["index"].(int)
		return ""
	case "see", "not_see":
		if shown := p.snapshot(); strings.Contains(shown, *s.Text) != (s.Do == "see") {
			return *s.Text + " in:\n" + shown
		}
		return ""
	case "dblclick":
		tool, given["count"] = "browser_click", 2
	case "fill":
		tool, given["value"], given["submit"] = "browser_form_input_fill", s.Value, s.Submit
	case "select":
		given["value"] = s.Value
	case "press":
		tool, given["key"] = "browser_press_key", s.Key
	case "upload":
		given["files"] = []string{filepath.Join(p.dir, s.File)}
	case "drag":
		given["to_index"] = p.number(step{}, s.To)
	case "dialog":
		given["accept"], given["text"] = s.Accept, s.Text
	case "goto":
		tool, given["url"] = "browser_navigate", p.site.URL+"/"+s.URL
		if path, isOther := strings.CutPrefix(s.URL, "{{OTHER}}"); isOther {
			given["url"] = p.site.Other + path
		}
	case "back":
		tool = "browser_go_back"
	case "wait":
		tool, given["text"] = "browser_wait_for", s.Text
	case "newest_tab":
		tabs := strings.Split(p.agent.Call("browser_tab_list", nil), "\n")
		tool, given["index"] = "browser_switch_tab", strings.Trim(strings.Fields(tabs[len(tabs)-1])[0], "[]")
	}
	result, text := p.agent.Try(tool, given)
	if p.t.Logf("%s %s: %s", s.Do, s.Name, text); result.IsError {
		return text
	}
	return ""
}
