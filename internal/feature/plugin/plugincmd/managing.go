package plugincmd

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/plugin"
	"github.com/deckhand/deckhand/internal/feature/plugin/manifest"
	"github.com/deckhand/deckhand/internal/feature/plugin/source"
)

type approval struct {
	Domain []string `json:"domain" help:"grant this domain too, although the plugin does not ask for it"`
	Yes    bool     `json:"yes" alias:"y" help:"agree to what the plugin asks for"`
}

type installParams struct {
	Source   string `json:"source" is:"required,private" help:"a folder, a file, a git repository (#tag), an archive, or an npm package (@version)"`
	Name     string `json:"name" help:"what to call the plugin; by default after its source"`
	Force    bool   `json:"force" help:"replace a plugin of that name"`
	Registry string `json:"registry" is:"private" help:"npm's address; by default the one in npm's own configuration"`
	approval
}

type nameParams struct {
	Name string `json:"name" is:"required" help:"the plugin"`
}

type reloadParams struct {
	nameParams
	approval
}

type trustParams struct {
	reloadParams
	Force bool `json:"force" help:"replace another plugin of that name"`
}

// Commands are those that manage plugins, which only a person runs, and the built-in plugin's.
func (t *Toolset) Commands() []*command.Command { return append(t.managing(), t.weibo()...) }

func (t *Toolset) managing() []*command.Command {
	spec := func(name, args, summary, details string, examples ...string) command.Spec {
		return command.Spec{
			Name: name, Args: args, Topic: "Set up", Local: true, Timeout: -1, Effect: command.Write,
			Summary: summary, Details: details, Examples: examples,
		}
	}
	list := spec("plugin list", "", "List the plugins, with their commands and grants.", "", "plugin list")
	list.Effect = command.Read
	create := spec("create", "name", "Write a new plugin from a template or a session, in a folder of that name.",
		"With --from-session it writes a command for each JSON answer that held text which the session read, or else from its steps, "+
			"and a masked recording. The plugin's profile gets the session's login for that site.",
		"create shop --from-session", "create shop --url https://shop.example", "create shop --template login --url https://shop.example")
	create.InDaemonWith, create.Writes = "from_session", command.Preapproved
	test := spec("plugin test", "name", "Run the examples of a plugin's read commands against its recording, offline.",
		"It tests the files as they are now, and the plugin need not be installed. It exits with 1 on a difference.",
		"plugin test shop", "plugin test shop --live", "plugin test shop --record")
	test.Local, test.Writes = false, command.Preapproved
	return []*command.Command{
		command.Define(create, t.create),
		command.Define(test, t.test),
		command.Define(spec("plugin install", "source", "Add a plugin, once you have agreed to what it asks for.",
			"A folder or a file is used where it is. No install script runs, and no dependency is fetched.",
			"plugin install ./shop", "plugin install https://git.example/shop.git --yes", "plugin install shop-plugin@1.2.0"), t.install),
		command.Define(list, t.list),
		command.Define(spec("plugin reload", "name", "Compile a plugin again after a change.",
			"It asks only if the plugin wants more than it has. If it fails, the plugin stays as it was.",
			"plugin reload shop", "plugin reload shop --domain cdn.example"),
			func(ctx context.Context, call *command.Call, p reloadParams) (command.Told, error) {
				record, err := t.library.Reload(ctx, t.installOptions(ctx, call, p.approval, p.Name, false))
				return announce(call, "reloaded", record, err)
			}),
		command.Define(spec("plugin trust", "name", "Let a plugin load that came with this project, in .xcli/plugins.",
			"It runs only in this project, and as it is now until it is reloaded.", "plugin trust shop"),
			func(ctx context.Context, call *command.Call, p trustParams) (command.Told, error) {
				record, err := t.library.Trust(ctx, call.Client.WorkDir, t.installOptions(ctx, call, p.approval, p.Name, p.Force))
				return announce(call, "trusted", record, err)
			}),
		command.Define(spec("plugin uninstall", "name", "Remove a plugin. Its logins and storage stay.", "",
			"plugin uninstall shop"), t.uninstall),
	}
}

func (t *Toolset) install(ctx context.Context, call *command.Call, p installParams) (command.Told, error) {
	from, err := source.Parse(p.Source, call.Client.WorkDir)
	if err != nil {
		return command.Told{}, err
	}
	fetcher := source.Fetcher{Registry: p.Registry, WorkDir: call.Client.WorkDir, Proxy: call.Client.Settings.ProxyFor}
	record, err := t.library.Install(ctx, from, fetcher, t.installOptions(ctx, call, p.approval, p.Name, p.Force))
	return announce(call, "installed", record, err)
}

func (t *Toolset) installOptions(ctx context.Context, call *command.Call, a approval, name string, force bool) plugin.InstallOptions {
	approve := func(record *plugin.Record, asked manifest.Grants) error {
		if a.Yes {
			return nil
		}
		return t.askApproval(ctx, call, record, asked)
	}
	return plugin.InstallOptions{Name: name, Domains: a.Domain, Force: force, Approve: approve}
}

// askApproval prompts at the terminal. Without one, it fails with what the person would have been asked.
func (t *Toolset) askApproval(ctx context.Context, call *command.Call, record *plugin.Record, asked manifest.Grants) error {
	request := fmt.Sprintf("the plugin %s, from %s, adds %s\n%s",
		record.Name, record.Source, commandsOf(record), grantsOf("and asks to", asked))
	if sites := t.library.Inherited(record); sites != nil {
		request += "\n  take over the logins and storage that a session or an earlier plugin left for " + strings.Join(sites, ", ")
	}
	if in, is := call.Terminal.In.(*os.File); !is || !term.IsTerminal(int(in.Fd())) {
		return errcode.Errorf(errcode.SecurityDeny, "%s\nnothing was changed; to agree, run this again with --yes", request)
	}
	fmt.Fprintf(call.Terminal.Err, "%s\nAllow it? [y/N] ", textfmt.ForTerminal(request))
	if !saysYes(ctx, call.Terminal.In) {
		return errcode.Errorf(errcode.Cancelled, "nothing was changed")
	}
	return nil
}

// saysYes takes Ctrl-C, and the end of the input, for a no.
func saysYes(ctx context.Context, in io.Reader) bool {
	answers := make(chan string, 1)
	go func() {
		answer, _ := bufio.NewReader(in).ReadString('\n')
		answers <- strings.ToLower(strings.TrimSpace(answer))
	}()
	select {
	case answer := <-answers:
		return answer == "y" || answer == "yes"
	case <-ctx.Done():
		return false
	}
}

func announce(call *command.Call, done string, record *plugin.Record, err error) (command.Told, error) {
	if err != nil {
		return command.Told{}, err
	}
	call.Audit("plugin", record.Name)
	call.Audit("source", record.Source)
	call.Audit("granted", record.Granted.Lines())
	words := fmt.Sprintf("%s %s: %s\n%s", done, record.Name, commandsOf(record), grantsOf("it may", record.Granted))
	return command.Tell(words, "ok", true, "name", record.Name, "source", record.Source, "path", record.Path, "grants", record.Granted), nil
}

func (t *Toolset) uninstall(_ context.Context, _ *command.Call, p nameParams) (command.Told, error) {
	record, err := t.library.Uninstall(p.Name)
	if err != nil {
		return command.Told{}, err
	}
	words := "uninstalled " + record.Name
	if record.Origin != plugin.Downloaded {
		words += "; its files are still in " + record.Path
	}
	return command.Tell(words, "ok", true, "name", record.Name), nil
}
