package sshcmd

import (
	"context"
	"fmt"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/ssh/inventory"
)

type addParams struct {
	ID          string `json:"id" is:"required" help:"what to call the host"`
	Destination string `json:"destination" help:"USER@HOST[:PORT]; without it, the id is an alias in ~/.ssh/config"`
	Key         string `json:"key" alias:"i" help:"the private key's file; by default those that ssh would try"`
	Group       string `json:"group" help:"its security group; by default the first"`
	Jump        string `json:"jump" help:"the host to connect through"`
	Description string `json:"description" help:"what agents are told about it"`
}

func (t Toolset) addHost() *command.Command {
	return command.Define(personal(command.Spec{
		Name: "ssh add", Effect: command.Write, Args: "id [destination]", IgnoresSettings: true,
		Summary:  "Add a host to config.yaml, or to the file given with --config.",
		Examples: []string{"ssh add web deploy@web.example.com", "ssh add db --group locked"},
	}), func(_ context.Context, call *command.Call, p addParams) (command.Told, error) {
		entry := inventory.NewHost{ID: p.ID, Destination: p.Destination, Group: p.Group, Jump: p.Jump, Description: p.Description}
		if p.Key != "" {
			entry.Key = config.AbsPath(p.Key, call.Client.WorkDir)
		}
		overlay := call.Client.Settings.ConfigFile
		host, err := inventory.AddHost(t.Home, overlay, entry)
		if err != nil {
			return command.Told{}, errcode.Invalid("%s was not added: %v", textfmt.Shorten(p.ID, 80), err)
		}
		text := fmt.Sprintf("added %s (%s@%s) with the security group %s\nnext: `deckhand ssh trust %[1]s`",
			host.ID, host.Endpoint.User, host.Endpoint.Addr, host.SecurityGroup)
		if len(host.Group.AllowExact)+len(host.Group.AllowRegex) == 0 {
			text += ", and `deckhand ssh init` for a policy, since that group allows no command"
		}
		return command.Tell(text, "host_id", host.ID, "security_group", host.SecurityGroup), nil
	})
}
