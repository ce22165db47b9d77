package chrome_test

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

type args = testkit.Args

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

// An agent has the chrome toolset alone.
type agent struct {
	*testkit.Agent
	t       *testing.T
	user    *testkit.User
	chrome  *testkit.Chrome // nil on a launched browser
	browser string
	called  *sync.Map
}

// A reply is a tool's JSON.
type reply struct {
	t     *testing.T
	text  string
	value any
}

// do calls a tool that must succeed, and say which browser it used.
func (a agent) do(tool string, given args) reply {
	a.t.Helper()
	a.called.Store(tool, true)
	r := reply{t: a.t, text: a.Call(tool, given)}
	if err := json.Unmarshal([]byte(r.text), &r.value); err != nil {
		a.t.Fatalf("%s did not answer with JSON: %s", tool, r.text)
	}
	if tool != "search_tabs_content" {
		r.is("browser", a.browser)
	}
	return r
}

func (a agent) fails(code, tool string, given args) string {
	a.t.Helper()
	return a.Fails(code, tool, given)
}

// visit serves a page, and opens it in a new, active tab.
func (a agent) visit(html string) *testkit.Site {
	a.t.Helper()
	site := testkit.Page(a.t, html)
	a.do("chrome_navigate", args{"url": site.URL})
	return site
}

func (a agent) eval(expression string) string {
	a.t.Helper()
	return a.do("chrome_javascript", args{"code": "return " + expression}).at("result")
}

// ref is that of the first line of the page which holds text.
func (a agent) ref(text string) string {
	a.t.Helper()
	content := a.do("chrome_read_page", nil).at("pageContent")
	found := regexp.MustCompile(regexp.QuoteMeta(text) + `.*?\[ref=(ref_\d+)\]`).FindStringSubmatch(content)
	if found == nil {
		a.t.Fatalf("no ref for %q in:\n%s", text, content)
	}
	return found[1]
}

// at is the value at a path such as windows.0.tabs, as text.
func (r reply) at(path string) string {
	r.t.Helper()
	value := r.value
	for name := range strings.SplitSeq(path, ".") {
		found := false
		if object, is := value.(map[string]any); is {
			value, found = object[name]
		} else if list, is := value.([]any); is {
			if i, _ := strconv.Atoi(name); i < len(list) {
				value, found = list[i], true
			}
		}
		if !found {
			r.t.Fatalf("no %s in %.2000s", path, r.text)
		}
	}
	if text, is := value.(string); is {
		return text
	}
	text, _ := json.Marshal(value)
	return string(text)
}

func (r reply) number(path string) int {
	r.t.Helper()
	number, err := strconv.ParseFloat(r.at(path), 64)
	if err != nil {
		r.t.Fatal(err)
	}
	return int(number)
}

// is checks paths and values, given in turn.
func (r reply) is(pairs ...any) reply {
	r.t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		if got, want := r.at(pairs[i].(string)), fmt.Sprint(pairs[i+1]); got != want {
			r.t.Errorf("%s is %s, not %s, in %.2000s", pairs[i], got, want, r.text)
		}
	}
	return r
}

func (r reply) has(path string, parts ...string) reply {
	r.t.Helper()
	testkit.Contains(r.t, r.at(path), parts...)
	return r
}

func equal(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
