package main

import (
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

// An exchange is a command line of the tutorial, and the reply that is quoted below it.
type exchange struct{ line, reply string }

func exchangesIn(page string) (exchanges []exchange) {
	for _, block := range regexp.MustCompile("(?s)```console\n(.*?)```").FindAllStringSubmatch(page, -1) {
		for _, text := range regexp.MustCompile(`(?m)^\$ `).Split(block[1], -1)[1:] {
			line, reply, _ := strings.Cut(text, "\n")
			exchanges = append(exchanges, exchange{line, reply})
		}
	}
	return exchanges
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestTheTutorialGetsTheRepliesThatItQuotes(t *testing.T) {
	site := httptest.NewServer(newShop())
	defer site.Close()
	user := testkit.NewUser(t, "BINARY="+testkit.Binary())
	user.Write("examples/shop/orders.csv", readFile(t, "orders.csv"))
	local := strings.NewReplacer("127.0.0.1:8780", site.Listener.Addr().String(), "~/.deckhand", user.Home)
	exchanges := exchangesIn(local.Replace(readFile(t, "../../docs/tutorial.md")))
	if len(exchanges) == 0 {
		t.Fatal("the tutorial has no commands")
	}
	for _, want := range exchanges {
		shell := exec.Command("sh", "-c", `deckhand() { "$BINARY" "$@"; }; `+want.line)
		shell.Env, shell.Dir = user.Env, user.WorkDir
		got, err := shell.CombinedOutput()
		got = regexp.MustCompile(`\d{8}-\d{9}-\w{4}`).ReplaceAll(got, []byte("20260105-093000123-abcd"))
		if err != nil || string(got) != want.reply {
			t.Fatalf("$ %s\n%s\nerror: %v\nthe tutorial quotes:\n%s", want.line, got, err, want.reply)
		}
	}
}
