package app

import (
	"os"

	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/browser/proxy"
	"github.com/deckhand/deckhand/internal/feature/search/searchcmd"
	"github.com/deckhand/deckhand/internal/feature/ssh"
	"github.com/deckhand/deckhand/internal/feature/ssh/sshcmd"
)

// A subsystem is a part of deckhand beside the browser. Making one must cost nothing.
type subsystem interface {
	Commands() []*command.Command
	// Sections lists the keys of config.yaml that it reads for itself.
	Sections() []string
	// Check runs in the client's process before its first call, and refuses settings that cannot work.
	Check(client *command.Client) error
	// Busy reports whether it holds anything that the daemon's exit would lose.
	Busy() bool
	Close()
}

func (a *App) newSubsystems() []subsystem {
	return []subsystem{
		sshcmd.Toolset{Service: ssh.New(a.home, &a.redactor, os.Stderr), Home: a.home, Registry: &a.registry, Logger: a.logger},
		a.newSites(),
		a.newFlows(),
		searchcmd.Toolset{Service: a.search, Home: a.home},
		a.newPlugins(),
		a.newChrome(),
	}
}

// Servers is the SSH subsystem, for what reaches it other than through a command.
func (a *App) Servers() *ssh.Service {
	for _, part := range a.subsystems {
		if toolset, ok := part.(sshcmd.Toolset); ok {
			return toolset.Service
		}
	}
	return nil
}

func (a *App) via(client *command.Client, host string) (proxy.DialFunc, error) {
	return a.Servers().Via(client, host)
}
