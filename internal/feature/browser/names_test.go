package browser_test

import (
	"os"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

func TestNamesAreChromes(t *testing.T) {
	t.Parallel()
	html, err := os.ReadFile("testdata/names.html")
	if err != nil {
		t.Fatal(err)
	}
	agent := testkit.NewObservedUser(t).Agent()
	agent.Open(testkit.Page(t, string(html)).URL)
	verdict := agent.Observer.Judge()
	if cases := strings.Count(string(html), "<li>"); verdict.Disputes != nil || verdict.Controls < cases {
		t.Errorf("%d controls of %d cases were compared:\n%s", verdict.Controls, cases, strings.Join(verdict.Disputes, "\n"))
	}
}
