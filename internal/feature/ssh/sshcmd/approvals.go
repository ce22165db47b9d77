package sshcmd

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/ssh"
	"github.com/deckhand/deckhand/internal/feature/ssh/approval"
	"github.com/deckhand/deckhand/internal/feature/ssh/policy"
	"github.com/deckhand/deckhand/internal/feature/ssh/shell"
)

type termsParams struct {
	DurationSec *int   `json:"duration_sec" alias:"duration" min:"1" max:"86400" help:"for how many seconds it holds; 600 by default"`
	MaxUses     *int   `json:"max_uses" alias:"uses" min:"1" max:"1000" help:"how many times it may run; once by default"`
	Notes       string `json:"notes" hint:"why" help:"why it is needed"`
}

func (p termsParams) terms() ssh.Terms {
	return ssh.Terms{
		Duration: time.Duration(*cmp.Or(p.DurationSec, new(600))) * time.Second, Uses: *cmp.Or(p.MaxUses, new(1)), Notes: p.Notes,
	}
}

type askParams struct {
	HostID string `json:"host_id" alias:"host" help:"the id of a host; by default the one that refused this command"`
	subjectParams
	termsParams
	TimeoutSec float64 `json:"timeout_sec" is:"unlisted" help:"accepted so that a refused call can be repeated here; an approval holds for any time-out"`
}

type approveParams struct {
	hostParam
	subjectParams
	termsParams
}

type revokeParams struct {
	HostID string `json:"host_id" alias:"host" help:"the id of a host; all by default"`
}

type approved struct {
	Approved  bool      `json:"approved"`
	HostID    string    `json:"host_id"`
	Line      string    `json:"command_line"`
	UsesLeft  int       `json:"uses_left"`
	ExpiresAt time.Time `json:"expires_at"`
}

func approvedOf(a approval.Approval) approved {
	return approved{true, a.HostID, a.String(), a.UsesLeft, a.ExpiresAt.Truncate(time.Second)}
}

func (a approved) Print() string {
	return fmt.Sprintf("approved on %s until %s, uses left %d: %s", a.HostID, a.ExpiresAt.Local().Format(time.DateTime), a.UsesLeft, a.Line)
}

type approvedList []approved

func (l approvedList) Print() string {
	var lines []string
	for _, a := range l {
		lines = append(lines, a.Print())
	}
	return cmp.Or(strings.Join(lines, "\n"), "there are no approvals")
}

type revoked struct {
	Revoked int `json:"revoked"`
}

func (r revoked) Print() string { return fmt.Sprintf("approvals revoked: %d", r.Revoked) }

func (t Toolset) approvalCommands() []*command.Command {
	return []*command.Command{
		command.Define(tool(command.Spec{
			Name: "ssh ask", Tool: "approve_command", Effect: command.Write, Args: lineArgs,
			Summary:  "Ask the person to allow one refused command. Give it exactly as to exec_command.",
			Details:  "It only asks, and needs an MCP client that can show a question. At the command line, use `deckhand ssh approve`.",
			Examples: []string{"ssh ask web -- systemctl restart nginx"},
		}), t.ask),
		command.Define(personal(command.Spec{
			Name: "ssh approve", Effect: command.Write, Args: lineArgs,
			Summary: "Allow one exact command line on one host, for a limited time and number of uses.",
			Examples: []string{
				"ssh approve web --max-uses 2 -- systemctl restart nginx", "ssh approve web --tool read_file -- /etc/hosts",
			},
		}), func(_ context.Context, call *command.Call, p approveParams) (approved, error) {
			p.audit(call)
			granted, err := t.Approve(call.Client, p.order(p.HostID), p.terms())
			return approvedOf(granted), err
		}),
		command.Define(personal(command.Spec{
			Name: "ssh approvals", Summary: "List the approvals that can still be used.", Examples: []string{"ssh approvals"},
		}), func(context.Context, *command.Call, command.None) (approvedList, error) {
			all, err := t.Approvals().List()
			list := approvedList{}
			for _, a := range all {
				list = append(list, approvedOf(a))
			}
			return list, err
		}),
		command.Define(personal(command.Spec{
			Name: "ssh revoke", Effect: command.Write, Args: "[host_id]",
			Summary: "Withdraw the approvals for a host, or all of them.", Examples: []string{"ssh revoke web"},
		}), func(_ context.Context, _ *command.Call, p revokeParams) (revoked, error) {
			count, err := t.Approvals().Revoke(p.HostID)
			return revoked{count}, err
		}),
	}
}

func (t Toolset) ask(_ context.Context, call *command.Call, p askParams) (approved, error) {
	// ExecMCP's tool has no args, so its callers put the whole line in command.
	if words, err := shell.Split(p.Command); err == nil && len(p.Args) == 0 && p.order("").Kind == policy.RunsCommand {
		p.Command, p.Args = words[0], words[1:]
	}
	p.audit(call)
	granted, err := t.Ask(call, p.order(p.HostID), p.terms())
	if call.Answer != nil {
		call.Audit("approved", err == nil)
	}
	return approvedOf(granted), err
}
