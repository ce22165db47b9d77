package app

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/daemon/client"
	"github.com/deckhand/deckhand/internal/driver/content"
	"github.com/deckhand/deckhand/internal/feature/setup"
	"github.com/deckhand/deckhand/internal/feature/setup/extension"
	"github.com/deckhand/deckhand/internal/feature/ssh/inventory"
)

const daemonTimeout = 40 * time.Second

func (a *App) doctorCommand() *command.Command {
	return setup.Doctor{Home: a.home, Extension: extensionBundle(), Reach: a.reach, Further: []setup.Check{
		{Name: "keychain", Run: a.checkKeychain},
		{Name: "servers", Run: a.checkServers},
		{Name: "daemon", Run: a.checkDaemon},
	}}.Command()
}

// checkKeychain also encrypts what an earlier version has left, so that what it says is true of every file.
func (a *App) checkKeychain(context.Context, *command.Client) setup.Finding {
	protection, err := a.secrets.Protection()
	if err != nil {
		detail, remedy, _ := strings.Cut(err.Error(), "; ")
		return setup.Finding{Detail: detail, Remedy: cmp.Or(remedy, "repair keychain.json in deckhand's home")}
	}
	a.sessions.Pools.Profiles.EncryptAll()
	return setup.Finding{Detail: "secrets and saved cookies are " + protection}
}

func (a *App) checkServers(_ context.Context, person *command.Client) setup.Finding {
	servers, err := a.Servers().Inventory(person)
	switch {
	case err != nil:
		return setup.Finding{Detail: a.redactor.Text(err.Error()), Remedy: "correct that file; docs/ssh.md describes its SSH sections"}
	case len(servers.Warnings) > 0:
		return setup.Finding{
			Detail: fmt.Sprintf("hosts: %d; warnings: %d, which `deckhand ssh hosts` shows", len(servers.Hosts), len(servers.Warnings)),
		}
	}
	return setup.Finding{Detail: fmt.Sprintf("hosts: %d", len(servers.Hosts))}
}

// serverVariables names the variables that the SSH configuration reads, such as each password_env.
func (a *App) serverVariables(person *command.Client) []string {
	sources := inventory.NewSources(os.Getenv)
	_, _ = inventory.Load(a.home, person.Settings.ConfigFile, sources) // a broken one is reported where it is used
	return slices.Sorted(maps.Keys(sources.Env))
}

// checkDaemon asks for a command that does not exist: only a daemon that works says that it is unknown.
func (a *App) checkDaemon(ctx context.Context, person *command.Client) setup.Finding {
	if a.standalone {
		return setup.Finding{Detail: "not used"}
	}
	daemon := &client.Client{Home: a.home, Identity: *person, Registry: &a.registry}
	defer daemon.Close()
	asking, cancel := context.WithTimeout(ctx, daemonTimeout)
	defer cancel()
	reply := daemon.Call(asking, command.Request{})
	failure := reply.Err
	if slices.Contains(reply.Notices, client.OutdatedNotice) && (failure == nil || failure.UnknownCommand) {
		failure = &errcode.Error{Code: errcode.Unsupported, Message: "it runs another build of deckhand than this program, and is in use"}
	}
	switch {
	case failure == nil || failure.UnknownCommand:
		return setup.Finding{Detail: strings.Join(append([]string{"it answers"}, reply.Notices...), "; ")}
	case failure.Code == errcode.Unsupported:
		return setup.Finding{Detail: failure.Message, Remedy: "run `deckhand daemon stop`", Fix: func() (string, error) {
			_, err := client.Stop(ctx, a.home)
			return "one of another version was stopped", err
		}}
	default:
		return setup.Finding{
			Detail: failure.Message,
			Remedy: "run `deckhand daemon stop`, and end its process if that fails; --standalone works without a daemon",
		}
	}
}

func extensionBundle() extension.Bundle {
	return extension.Bundle{ExtractScript: content.ExtractScript}
}
