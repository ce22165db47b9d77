package app

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/browser"
	"github.com/deckhand/deckhand/internal/driver/browser/relay"
	"github.com/deckhand/deckhand/internal/feature/flow/trigger"
	"github.com/deckhand/deckhand/internal/reply"
)

// serveExtension is what the program does when a browser starts it, with the caller's origin as its argument.
func (a *App) serveExtension(ctx context.Context, origin string) int {
	err := fmt.Errorf("only deckhand's own extension may connect, and not %s", origin)
	if origin == relay.Origin {
		host := &relay.Host{
			Home: a.home, Greeting: a.greeting, Services: map[string]relay.Service{
				"fire": a.fireFromBrowser, "edit": a.editFromBrowser, "userscripts": a.userscriptsForBrowser,
			},
			Describe: func(err error) string { return a.registry.Word(reply.Error(err), command.CLI) },
		}
		err = a.withPanel(host).Run(ctx, os.Stdin, os.Stdout)
	}
	if err != nil {
		a.logger.Error("the extension's host has failed", "error", err)
		fmt.Fprintln(os.Stderr, "deckhand:", err)
		return 1
	}
	return 0
}

// personInBrowser is the client for whom this host's extension speaks.
func (a *App) personInBrowser(ctx context.Context) (command.Client, error) {
	workDir, _ := os.UserHomeDir() // without one, only absolute paths work
	settings, err := config.Load(config.Sources{Home: a.home, WorkDir: workDir, Getenv: os.Getenv, Sections: a.Sections()})
	settings.OwnBrowser = browser.HostedExtension(ctx, a.home)
	return command.Client{Person: true, WorkDir: workDir, Settings: settings}, err
}

// greeting lists the triggers that the extension offers to the person.
func (a *App) greeting() any {
	triggers, err := trigger.Load(a.home)
	if err != nil {
		a.logger.Error("the triggers cannot be read", "error", err)
	}
	offered := []command.Object{}
	for _, name := range slices.Sorted(maps.Keys(triggers)) {
		if t := triggers[name]; t.IsInBrowser() {
			offered = append(offered, command.Members("name", name, "menu", t.Menu, "shortcut", t.Shortcut))
		}
	}
	return command.Members("triggers", offered)
}

// fireFromBrowser has the daemon run a trigger's flow, and starts the daemon if need be.
func (a *App) fireFromBrowser(ctx context.Context, params json.RawMessage) (any, error) {
	var asked struct {
		Name string `json:"name"`
		Tab  int    `json:"tab_id"`
	}
	if err := json.Unmarshal(params, &asked); err != nil {
		return nil, err
	}
	triggers, err := trigger.Load(a.home)
	if err != nil {
		return nil, err
	}
	fired := triggers[asked.Name]
	if !fired.IsInBrowser() {
		return nil, errcode.Errorf(errcode.NotFound, "no shortcut or menu item has the trigger %q", asked.Name)
	}
	fired.Settings = fired.CurrentSettings(a.home)
	fired.Settings.CDP = browser.ExtensionSetting(browser.HostedExtension(ctx, a.home))
	// With this front the session is private, so the person has their tab back when the connection closes.
	daemon, err := a.reach(command.Client{Front: command.REST, Person: true, WorkDir: fired.WorkDir, Settings: fired.Settings})
	if err != nil {
		return nil, err
	}
	defer daemon.Close()
	if reply := daemon.Call(ctx, command.Request{Name: "trigger fire", Args: params}); reply.Err != nil {
		return nil, reply.Err
	}
	return nil, nil
}
