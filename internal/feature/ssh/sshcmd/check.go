package sshcmd

import (
	"cmp"
	"context"
	"path"
	"slices"

	"github.com/deckhand/deckhand/internal/command"
)

type checkParams struct {
	hostParam
	subjectParams
}

type decision struct {
	// Decision is allowed, refused, or undecided when only the host can know.
	Decision string `json:"decision"`
	Rule     string `json:"rule"`
	Note     string `json:"note,omitempty"`
}

func (d decision) GotSomewhere() bool { return d.Decision != "" }

func (d decision) Print() string {
	if d.Note != "" {
		return d.Decision + " by " + d.Rule + "; " + d.Note
	}
	return d.Decision + " by " + d.Rule
}

func (t Toolset) check() *command.Command {
	return command.Define(personal(command.Spec{
		Name: "ssh check", Args: lineArgs,
		Summary: "Name the rule that decides a command. It runs nothing, and does not connect.",
		Details: "The exit code is 1 for a refusal. Paths are judged as they are spelt; when the command runs, " +
			"the host resolves their links.",
		Examples: []string{"ssh check web -- systemctl restart nginx"},
	}), func(_ context.Context, call *command.Call, p checkParams) (decision, error) {
		if err := t.Check(call.Client); err != nil { // a misspelt key changes the verdict, and a local command has not been checked
			return decision{}, err
		}
		order := p.order(p.HostID)
		verdict, isApproved, err := t.Judge(call.Client, order)
		if err != nil {
			return decision{}, err
		}
		refusal := cmp.Or(verdict.Refusal, verdict.BySpelling())
		relative := func(file string) bool { return !path.IsAbs(file) }
		switch {
		case refusal != nil && isApproved:
			return decision{"allowed", "a person's approval", "without it, " + refusal.Rule + " refuses"}, nil
		case refusal != nil:
			p.audit(call)
			return decision{Decision: "refused", Rule: refusal.Rule}, refusal.Err()
		case order.Dir == "" && slices.ContainsFunc(verdict.Files.Paths, relative):
			return decision{"undecided", verdict.Files.Rule, "it reads from the login directory, which only the host knows"}, nil
		case len(verdict.Dir.Paths)+len(verdict.Rules()) > 0:
			return decision{"allowed", verdict.AllowedBy, "the host will check that no link leads out of the allowed folders"}, nil
		}
		return decision{Decision: "allowed", Rule: verdict.AllowedBy}, nil
	})
}
