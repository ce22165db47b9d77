package app_test

import (
	"bufio"
	"flag"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/app"
	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/command/argv"
	"github.com/deckhand/deckhand/internal/command/chain"
	"github.com/deckhand/deckhand/internal/front/cli"
	"github.com/deckhand/deckhand/internal/testkit"
)

var update = flag.Bool("update", false, "write the reference pages")

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

func registry(t *testing.T) *command.Registry {
	t.Helper()
	wired, err := app.New(store.Home(t.TempDir()))
	if err != nil {
		t.Fatal(err)
	}
	return wired.Registry()
}

func TestReferencePages(t *testing.T) {
	for name, want := range map[string]string{"commands.md": cli.Reference(registry(t)), "settings.md": cli.SettingsReference()} {
		path := filepath.Join("../../docs", name)
		if *update {
			if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if got, _ := os.ReadFile(path); string(got) != want {
			t.Errorf("docs/%s is out of date; run make docs", name)
		}
	}
}

func TestDeclarations(t *testing.T) {
	all := registry(t)
	for _, cmd := range all.All() {
		if cmd.Summary == "" || cmd.Topic == "" || len(cmd.Examples) == 0 || !regexp.MustCompile(`^[a-z0-9_]*$`).MatchString(cmd.Tool) {
			t.Errorf("%s lacks a summary, a topic or an example, or has a bad tool name", cmd.Name)
		}
		for _, example := range cmd.Examples {
			script, err := chain.Parse(example, false)
			if err != nil {
				t.Errorf("%s: %v", example, err)
				continue
			}
			found, words := argv.Find(all, script.Steps[0].Words)
			if found != cmd || usesGlobalFlags(cmd, words) {
				continue
			}
			args, err := argv.Bind(cmd, words)
			if err == nil {
				_, err = cmd.Decode(args)
			}
			if err != nil {
				t.Errorf("the example %q is wrong: %v", example, err)
			}
		}
	}
}

func usesGlobalFlags(cmd *command.Command, words []argv.Word) bool {
	for _, word := range words {
		name, _, _, _ := word.Flag()
		_, isSetting := config.FindKey(name)
		if command.FindParam(cmd.Params(), name) == nil && (isSetting || name == "json" || name == "config") {
			return true
		}
	}
	return false
}

func TestSettings(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t)
	path := user.Write("../.deckhand/config.yaml", "\ufeff# mine\r\nviewport: 800x600\r\n")
	testkit.Contains(t, user.Run("config", "get", "viewport"), "800x600")
	user.Run("config", "set", "browser.headless", "true")
	user.Run("config", "set", "action-timeout", "2s")
	testkit.Contains(t, user.Run("config", "list"), "action_timeout = 2s")
	user.Run("config", "unset", "action_timeout")
	if text, _ := os.ReadFile(path); !strings.Contains(string(text), "# mine") || strings.Contains(string(text), "2s") {
		t.Errorf("config.yaml is now:\n%s", text)
	}
	testkit.Contains(t, user.Try("config", "set", "viewprt", "1x1").Err, `"viewport"`)
	if title := user.Run("title"); title != "" {
		t.Errorf("a blank tab has the title %q", title)
	}
	testkit.Contains(t, user.Run("eval", "innerWidth"), "800")
	user.Env = append(user.Env, "DECKHAND_VIEWPORT=700x500")
	testkit.Contains(t, user.Try("eval", "innerWidth").Err, "open with another viewport")
	testkit.Contains(t, user.Run("--session", "a", "eval", "innerWidth"), "700")
	testkit.Contains(t, user.Run("--session", "b", "--viewport", "600x400", "eval", "innerWidth"), "600")
	user.Write("../.deckhand/config.yaml", "version: 1\nheaded: perhaps\n")
	testkit.Contains(t, user.Try("title").Err, "config.yaml line 2")
}

func TestLongHomeAndStrayLines(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t, "DECKHAND_HOME="+filepath.Join(t.TempDir(), strings.Repeat("很长的 folder ", 12)))
	server := user.Command("mcp")
	in, _ := server.StdinPipe()
	out, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	replies := bufio.NewReader(out)
	for _, exchange := range [][2]string{
		{`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18",` +
			`"capabilities":{},"clientInfo":{"name":"t","version":"1"}}}`, `"serverInfo"`},
		{`{"jsonrpc":"2.0","method":"notifications/initialized"}` + "\n" + `{"jsonrpc": oops`, "-32700"},
		{`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"browser_clik"}}`, `did you mean \\\"browser_click`},
		{`{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"browser_tab_list"}}` + "\r", "no tab is open"},
	} {
		if _, err := io.WriteString(in, exchange[0]+"\n"); err != nil {
			t.Fatal(err)
		}
		line, _ := replies.ReadString('\n')
		testkit.Contains(t, line, exchange[1])
	}
	_ = in.Close()
	if server.Wait() != nil {
		t.Error("the server did not exit cleanly when its input ended")
	}
	testkit.Contains(t, user.Run("daemon", "status"), "is running")
	testkit.Contains(t, user.Run("daemon", "stop")+user.Run("daemon", "stop"), "has stopped", "was not running")
}
