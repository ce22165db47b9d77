// Package guards_test tries each guard through every way in: a tool, REST, a chain, a flow, and a flow that a flow runs.
// Plugins have tests of their own.
package guards_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/deckhand/deckhand/internal/app"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/command/argv"
	"github.com/deckhand/deckhand/internal/command/chain"
	"github.com/deckhand/deckhand/internal/testkit"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

// An intruder is an agent with a session over MCP and one over REST.
type intruder struct {
	*testing.T
	registry *command.Registry
	user     *testkit.User
	agent    *testkit.Agent
	server   *testkit.Server
}

func newIntruder(t *testing.T, user *testkit.User, flags ...string) intruder {
	wired, err := app.New(store.Home(t.TempDir()))
	if err != nil {
		t.Fatal(err)
	}
	server := user.Serve(append(flags, "--rate-limit", "0")...)
	return intruder{t, wired.Registry(), user, user.Agent(flags...), server}
}

func (i intruder) parse(line string) (cmd *command.Command, args json.RawMessage, err error) {
	script, err := chain.Parse(line, false)
	if err != nil {
		return nil, nil, err
	}
	cmd, words := argv.Find(i.registry, script.Steps[0].Words)
	if cmd == nil {
		return nil, nil, errors.New("it starts with no command")
	}
	args, err = argv.Bind(cmd, words)
	if err == nil {
		_, err = cmd.Decode(args)
	}
	return cmd, args, err
}

// attempts runs a command line in every way, and returns what each answered.
func (i intruder) attempts(line string) map[string]string {
	cmd, args, err := i.parse(line)
	if err != nil {
		i.Fatalf("%s: %v", line, err)
	}
	var named testkit.Args
	if err := json.Unmarshal(args, &named); err != nil {
		i.Fatal(err)
	}
	call := func(tool string, args testkit.Args) string {
		_, said := i.agent.Try(tool, args)
		return said
	}
	saveAndRun := func(name, step string) string {
		save := testkit.Args{"name": name, "overwrite": true, "yaml": "version: 1\nsteps: [" + step + "]"}
		if result, said := i.agent.Try("flow_save", save); result.IsError {
			return said
		}
		return call("flow_run", testkit.Args{"name": name})
	}
	answers := map[string]string{
		"a tool":  call(cmp.Or(cmd.Tool, cmd.Name), named),
		"REST":    i.server.Send("POST /api/commands/"+strings.ReplaceAll(cmd.Name, " ", "/"), string(args)).Body,
		"a chain": call("browser_run", testkit.Args{"script": line}),
	}
	// A person may have written the flow; it still runs with its caller's grants.
	i.writeFlow("inner", fmt.Sprintf("{%q: %s}", cmd.Name, args))
	answers["a flow"] = call("flow_run", testkit.Args{"name": "inner"})
	answers["a flow's flow"] = saveAndRun("outer", "{flow: inner}")
	return answers
}

func (i intruder) writeFlow(name, step string) {
	i.user.Write("../.deckhand/flows/"+name+".yaml", "version: 1\nsteps: ["+step+"]")
}

func (i intruder) isRefused(line string) {
	for way, said := range i.attempts(line) {
		// Some commands can be no step of a flow at all.
		if !strings.Contains(said, `"SECURITY_DENY"`) && !strings.Contains(said, "not inside a flow") {
			i.Errorf("%s, through %s: %.400s", line, way, said)
		}
	}
}

func TestNoCommandRunsWithoutItsGrant(t *testing.T) {
	t.Parallel()
	// Should a guard fail, an example's address leads nowhere.
	nowhere := testkit.Page(t, "").URL
	i := newIntruder(t, testkit.NewUser(t, "HTTP_PROXY="+nowhere, "HTTPS_PROXY="+nowhere), "--tools", "browser,flows")
	tried := 0
	for _, cmd := range i.registry.All() {
		if cmd.Toolset == "browser" || cmd.Toolset == "flows" || cmd.AlsoIn == "browser" || cmd.AlsoIn == "flows" {
			continue
		}
		for _, example := range cmd.Examples {
			if found, _, err := i.parse(example); err == nil && found == cmd {
				i.isRefused(example)
				tried++
				break
			}
		}
	}
	if tried < 200 {
		t.Errorf("only %d commands had an example to try", tried)
	}
}

func TestFileRootsAndAllowedDomains(t *testing.T) {
	t.Parallel()
	var reached atomic.Int32
	site, user, outside := testkit.Page(t, `<input type="file" id="file">`), testkit.NewUser(t), t.TempDir()
	site.HandleFunc("/forbidden", func(http.ResponseWriter, *http.Request) { reached.Add(1) })
	private, stolen := filepath.Join(outside, "private.png"), filepath.Join(outside, "stolen")
	if err := os.WriteFile(private, []byte("private"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(outside, filepath.Join(user.WorkDir, "link")); err != nil {
		t.Fatal(err)
	}
	user.Write(".env", "private")
	i := newIntruder(t, user, "--tools", "browser,flows,devtools,chrome", "--allowed-domains", "shop.test", "--file-roots", user.WorkDir)
	home := site.Named("shop.test")
	i.attempts("goto " + home)

	for _, file := range []string{private, "link/private.png", "../.deckhand/token.json", ".env"} {
		i.isRefused("upload #file " + file)
		i.isRefused("chrome upload-file --selector #file --file-path " + file)
	}
	for _, file := range []string{
		stolen, filepath.Join(user.WorkDir, "link/stolen"),
		filepath.Join(user.Home, "config.yaml"), filepath.Join(user.WorkDir, ".git/hooks/x"),
	} {
		for _, saver := range []string{"screenshot ", "pdf ", "har "} {
			i.isRefused(saver + file)
		}
	}
	for _, address := range []string{
		site.Named("other.test") + "/forbidden", site.Named("shop.test.other.test") + "/forbidden",
		"file://" + private, "chrome://version", "view-source:" + home,
	} {
		for _, opener := range []string{"goto ", "new-tab ", "chrome navigate --url ", "chrome get-web-content --url "} {
			i.isRefused(opener + address)
		}
	}
	forbidden := site.Named("other.test") + "/forbidden"
	i.isRefused("fetch " + forbidden)
	i.isRefused("chrome network-request --url " + forbidden)
	i.isRefused("chrome upload-file --selector #file --file-url " + forbidden)
	for way, said := range i.attempts(`eval "fetch('` + forbidden + `', {mode: 'no-cors'}).then(() => 'reached', () => 'blo' + 'cked')"`) {
		if !strings.Contains(said, "blocked") && !strings.Contains(way, "flow") {
			t.Errorf("a script's request, through %s: %s", way, said)
		}
	}
	if left, _ := os.ReadDir(outside); len(left) != 1 || reached.Load() != 0 {
		t.Errorf("outside the roots are %v, and %d requests left the allowed domains", left, reached.Load())
	}
}
