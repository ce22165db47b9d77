package sshcmd

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/reply/paging"
)

type answerParams struct {
	ID     string `json:"id" is:"required" help:"from ssh requests"`
	Answer string `json:"answer" is:"required" enum:"yes,no" help:"yes approves it on the terms that it shows"`
}

// requestCommands run in the daemon, where agents have asked.
func (t Toolset) requestCommands() []*command.Command {
	return []*command.Command{
		command.Define(command.Spec{
			Name: "ssh requests", Topic: topic,
			Summary:  "List what agents have asked to run in the last ten minutes, and nobody has answered.",
			Examples: []string{"ssh requests"},
		}, func(context.Context, *command.Call, command.None) (command.Told, error) {
			open := t.Requests()
			var parts []string
			for _, request := range open {
				parts = append(parts, fmt.Sprintf("%s: %s", request.ID, request.Question))
			}
			return command.Tell(cmp.Or(paging.Printable(strings.Join(parts, "\n\n")), "no request waits"), "requests", orEmpty(open)), nil
		}),
		command.Define(command.Spec{
			Name: "ssh answer", Args: "id answer", Topic: topic, Effect: command.Write,
			Summary:  "Approve or refuse one of those requests.",
			Examples: []string{"ssh answer K7QX2M4PLA yes"},
		}, func(_ context.Context, call *command.Call, p answerParams) (command.Told, error) {
			request, err := t.Answer(p.ID, p.Answer == "yes")
			call.Audit("host_id", request.HostID)
			call.Audit("command_line", request.MaskedLine(call.Redactor))
			if p.Answer == "yes" {
				return command.Tell("approved; the agent can run it now", "approved", true), err
			}
			return command.Tell("refused", "approved", false), err
		}),
	}
}
