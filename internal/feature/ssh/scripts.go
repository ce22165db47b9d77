package ssh

import (
	"context"
	"maps"
	"slices"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/ssh/policy"
	"github.com/deckhand/deckhand/internal/feature/ssh/remote"
	"github.com/deckhand/deckhand/internal/feature/ssh/script"
)

// A ScriptRequest asks for one of the owner's scripts.
type ScriptRequest struct {
	HostID, Name string
	Parameters   map[string]any
	PTY          bool
}

// Script runs a script. It returns the parameters too, with their defaults.
func (s *Service) Script(
	ctx context.Context, client *command.Client, order ScriptRequest, opts ExecOptions,
) (Outcome, map[string]any, error) {
	t, err := s.target(client, order.HostID)
	if err != nil {
		return Outcome{}, nil, err
	}
	found := t.inv.Script(order.Name)
	if found == nil {
		return Outcome{}, nil, errcode.Invalid("there is no script %.80q; %s shows them", order.Name, command.Mention("ssh commands"))
	}
	if refusal := found.Permit(t.ID, t.ScriptTags); refusal != nil {
		return Outcome{}, nil, refusal.Err()
	}
	values, err := found.Bind(order.Parameters)
	if err != nil {
		return Outcome{}, nil, err
	}
	cmd, err := scriptCommand(t, found, order, values)
	if err != nil {
		return Outcome{}, nil, err
	}
	// A caller may shorten the owner's limit, and not lengthen it.
	if limit := found.TimeoutSec; limit > 0 && (opts.TimeoutSec == 0 || opts.TimeoutSec > limit) {
		opts.TimeoutSec = limit
	}
	cmd.Commit = func() error { return opts.BeforeSend(false) }
	cmd.Stdin, err = t.stdinFor(ctx, opts, judgeScriptStdin(found, order))
	if err != nil {
		return Outcome{}, nil, err
	}
	if err := t.count(); err != nil {
		return Outcome{}, nil, err
	}
	outcome, err := s.run(ctx, t, cmd, opts)
	return outcome, values, err
}

func judgeScriptStdin(found *script.Script, order ScriptRequest) *policy.Refusal {
	if found.Stdin && !order.PTY {
		return nil
	}
	return &policy.Refusal{
		Rule: "scripts." + found.Name, Reason: "a script gets standard input only with `stdin: true`, and not on a terminal",
	}
}

func scriptCommand(t target, found *script.Script, order ScriptRequest, values map[string]any) (remote.Command, error) {
	if found.UseShell && !t.HasShell() {
		return remote.Command{}, errcode.Invalid("%s needs a shell, and %s is a %s host", found.Name, t.ID, t.Type)
	}
	words, err := found.Render(values)
	if err != nil {
		return remote.Command{}, err
	}
	if err := (policy.Request{Command: words[0], Args: words[1:]}).CheckShape(); err != nil {
		return remote.Command{}, err
	}
	var given []string
	for _, name := range slices.Sorted(maps.Keys(order.Parameters)) {
		given = append(given, script.Text(values[name]))
	}
	program := words[0]
	if found.UseShell {
		program = ""
	}
	if refusal := t.Group.JudgeScript(program, given, order.PTY); refusal != nil {
		return remote.Command{}, refusal.Err()
	}
	return t.command(policy.Request{Command: words[0], Args: words[1:], Dir: found.WorkingDir, PTY: order.PTY}), nil
}
