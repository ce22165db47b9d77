package ui

import (
	"cmp"
	"context"
	"os/exec"
	"runtime"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/process"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
)

type linkParams struct {
	Port int `json:"port" min:"0" max:"65535" help:"the loopback port to listen on, as for an SSH tunnel; any free one otherwise"`
}

type openParams struct {
	linkParams
	PrintURL bool `json:"print_url" help:"print the link, and open no browser"`
}

// Commands declares `deckhand ui`. reach connects to the process that owns the browsers, and so the server.
func Commands(server *Server, reach func(command.Client) (command.Connection, error)) []*command.Command {
	return []*command.Command{
		command.Define(command.Spec{
			Name: "ui", Topic: "Serve", Local: true, Summary: "Open the web application: watch and steer sessions, and build flows.",
			Details:  "The link works once, within five minutes. The tab that opens it can do all that you can at the command line.",
			Examples: []string{"ui", "ui --print-url --port 8700"},
		}, func(ctx context.Context, call *command.Call, p openParams) (command.Told, error) {
			daemon, err := reach(*call.Client)
			if err != nil {
				return command.Told{}, err
			}
			defer daemon.Close()
			args, _ := textfmt.JSON(p.linkParams) // a number
			reply := daemon.Call(ctx, command.Request{Name: "ui link", Args: args})
			switch {
			case reply.Err != nil:
				return command.Told{}, reply.Err
			case p.PrintURL:
				return command.Tell(reply.Text, "url", reply.Text), nil
			case !browse(reply.Text, call.Client.Settings.Display):
				return command.Tell("no browser could be opened here; this link works once:\n"+reply.Text, "url", reply.Text), nil
			}
			return command.Tell("asked your browser to open this link, which works once:\n"+reply.Text, "url", reply.Text), nil
		}),
		command.Define(command.Spec{
			Name: "ui link", Topic: "Serve", AlwaysAudited: true,
			Summary: "Make a one-time link to the web application.", Examples: []string{"ui link"},
		}, func(_ context.Context, call *command.Call, p linkParams) (command.Told, error) {
			link, err := server.Invite(*call.Client, p.Port)
			return command.Tell(link, "url", link), err
		}),
	}
}

// browse reports whether the system's opener started.
func browse(link string, display []string) bool {
	openers := map[string]string{"darwin": "open", "windows": "rundll32 url.dll,FileProtocolHandler"}
	opener := strings.Fields(cmp.Or(openers[runtime.GOOS], "xdg-open"))
	if opener[0] == "xdg-open" &&
		!slices.ContainsFunc(display, func(variable string) bool { return strings.Contains(variable, "DISPLAY=") }) {
		return false
	}
	cmd := exec.Command(opener[0], append(opener[1:], link)...)
	process.Detach(cmd)
	return cmd.Start() == nil && cmd.Process.Release() == nil
}
