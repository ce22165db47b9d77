package setup

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/process"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/setup/install"
	"github.com/deckhand/deckhand/internal/session"
)

// launchOf builds the server's command line from our flags. It leaves out environment variables, which may be set only in this shell.
func launchOf(home store.Home, call *command.Call) (install.Launch, error) {
	program, err := process.OwnPath()
	launch := install.Launch{Program: program, Args: []string{"mcp"}}
	if os.Getenv("DECKHAND_HOME") != "" {
		launch.Home = string(home)
	}
	settings := &call.Client.Settings
	for _, key := range config.Keys() {
		var inherited config.Settings
		variable := os.Getenv(key.Variable())
		switch {
		case !settings.IsExplicit(key.Name):
		case variable != "" && key.Set(&inherited, variable, call.Client.WorkDir) == nil && key.Format(&inherited) == key.Format(settings):
			call.Note(fmt.Sprintf("note: %s is not written into the entry; `deckhand config set %s` makes it last",
				key.Variable(), key.Name))
		case key.IsSwitch():
			launch.Args = append(launch.Args, strings.TrimSuffix(key.Flag()+"="+key.Format(settings), "=true"))
		default:
			launch.Args = append(launch.Args, key.Flag(), key.Format(settings))
		}
	}
	if !slices.Contains(launch.Args, "--writes") {
		launch.Args = append(launch.Args, writesFlag(call)...)
	}
	if settings.ConfigFile != "" {
		launch.Args = append(launch.Args, "--config", settings.ConfigFile)
	}
	return launch, err
}

// writesFlag has the person asked about each write of an agent that gets their own browser, unless they have chosen otherwise.
func writesFlag(call *command.Call) []string {
	s := &call.Client.Settings
	hasChromeTools := slices.Contains(s.Tools, "chrome") || slices.Contains(s.Tools, command.AllToolsets)
	hasOtherBrowser := s.Isolated || s.Headed || len(s.AllowedDomains) > 0 || s.CDP+s.Grid+s.Profile+s.Proxy+s.Via != ""
	switch {
	case s.Writes == config.WritesDeny:
	case session.UsesExtension(s) || hasChromeTools && !hasOtherBrowser:
		call.Note("this agent gets your own browser, so it must ask before it writes to a site; --writes allow turns that off")
		return []string{"--writes", config.WritesAsk}
	case s.CDP != "" && !s.Isolated && s.Profile == "":
		call.Note("warning: this agent can write to any site as you; with --cdp extension, it would have to ask first")
	}
	return nil
}
