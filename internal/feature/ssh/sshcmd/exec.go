package sshcmd

import (
	"cmp"
	"context"

	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/ssh"
	"github.com/deckhand/deckhand/internal/feature/ssh/inventory"
	"github.com/deckhand/deckhand/internal/feature/ssh/policy"
)

type timeoutParam struct {
	TimeoutSec float64 `json:"timeout_sec" alias:"timeout" min:"0" max:"86400" help:"seconds until the command is killed; 30 by default"`
}

type execParams struct {
	hostsParam
	lineParams
	timeoutParam
}

func (p execParams) Validate() error {
	if p.TimeoutSec != 0 && p.Options.TimeoutSec != 0 && p.TimeoutSec != p.Options.TimeoutSec {
		return disagree("timeout_sec", "timeout")
	}
	return p.lineParams.Validate()
}

type hostFacts struct {
	HostID          string `json:"host_id"`
	HostType        string `json:"host_type"`
	HostDescription string `json:"host_description"`
	SecurityGroup   string `json:"security_group"`
}

func factsOf(host *inventory.Host) hostFacts {
	return hostFacts{host.ID, host.Type, host.Description, host.SecurityGroup}
}

type execResult struct {
	runResult
	Command          string   `json:"command"`
	Args             []string `json:"args"`
	EffectiveCommand string   `json:"effective_command"`
	EffectiveArgs    []string `json:"effective_args"`
	Approved         bool     `json:"approved,omitempty"`
}

// beforeSend puts a call on record before it does anything.
func beforeSend(call *command.Call) func(approved bool) error {
	return func(approved bool) error {
		if approved {
			call.Audit("approved", true)
		}
		return call.AuditStart()
	}
}

func (s *stream) execOptions(timeoutSec float64) ssh.ExecOptions {
	opts := ssh.ExecOptions{
		TimeoutSec: timeoutSec, Raw: printsRaw(s.call), Redactor: s.call.Redactor,
		Stdin: s.call.Root().Stdin, IsStep: s.call.Parent != nil, BeforeSend: beforeSend(s.call),
	}
	if s.call.Progress != nil {
		opts.Report = s.report
	}
	return opts
}

func (t Toolset) execCommand() *command.Command {
	return command.Define(tool(command.Spec{
		Name: "ssh exec", Tool: "exec_command", Effect: command.Destructive, Args: lineArgs,
		Summary: "Run an allowed program on a host. Arguments are literal: no pipes, globs or variables.",
		Details: "A non-zero exit is a normal result for the tool, and a failure at the command line and in a chain.\n" +
			"The command line passes its standard input on, and keeps redirected output byte for byte or fails.",
		Examples: []string{"ssh exec web -- tail -n 20 /var/log/syslog", "ssh exec 'web*' -- uptime"},
	}), func(ctx context.Context, call *command.Call, p execParams) (execResult, error) {
		p.audit(call)
		call.Audit("host_id", p.HostID)
		call.Audit("exit_code", nil)
		out := &stream{call: call}
		opts := out.execOptions(cmp.Or(p.TimeoutSec, p.Options.TimeoutSec))
		opts.MergeStderr = p.Options.MergeStderr
		if p.Options.Stream != nil && !*p.Options.Stream && !printsRaw(call) {
			opts.Report = nil
		}
		outcome, err := t.Exec(ctx, call.Client, p.order(p.HostID), opts)
		if outcome.Approved {
			call.Audit("approved", true)
		}
		if err != nil {
			return execResult{}, out.failure(err)
		}
		result, err := out.finished(outcome)
		return execResult{result, p.Command, orEmpty(p.Args), outcome.Words[0], outcome.Words[1:], outcome.Approved}, err
	})
}

type pipelineParams struct {
	hostsParam
	Line        string `json:"line" is:"required" alias:"command,pipeline" help:"commands joined by | and &&, quoted as for a shell"`
	WorkingDir  string `json:"working_dir" alias:"cwd" help:"an absolute path; by default the login directory"`
	MergeStderr bool   `json:"merge_stderr" help:"put stderr into stdout"`
	timeoutParam
}

type pipelineResult struct {
	runResult
	Line     string `json:"line"`
	Approved bool   `json:"approved,omitempty"`
}

func (t Toolset) execPipeline() *command.Command {
	return command.Define(tool(command.Spec{
		Name: "ssh run", Tool: "exec_pipeline", Effect: command.Destructive, Args: "host_id line",
		Summary:  "Run a line of allowed programs with |, && and globs. No variables, substitutions or redirections.",
		Details:  "The line is parsed here, and every stage must pass the policy. As in a shell, the exit code is the last stage's.",
		Examples: []string{"ssh run web 'grep -h error /var/log/*.log | tail -n 5'"},
	}), func(ctx context.Context, call *command.Call, p pipelineParams) (pipelineResult, error) {
		order := ssh.ExecRequest{HostID: p.HostID, Request: policy.Request{Kind: policy.RunsPipeline, Command: p.Line, Dir: p.WorkingDir}}
		call.Audit("line", textfmt.Shorten(order.Masked(call.Redactor).Command, policy.MaxLineBytes))
		call.Audit("exit_code", nil)
		out := &stream{call: call}
		opts := out.execOptions(p.TimeoutSec)
		opts.MergeStderr = p.MergeStderr
		outcome, err := t.Pipeline(ctx, call.Client, order, opts)
		if err != nil {
			return pipelineResult{}, out.failure(err)
		}
		result, err := out.finished(outcome)
		return pipelineResult{result, p.Line, outcome.Approved}, err
	})
}

type scriptParams struct {
	hostsParam
	ScriptName string         `json:"script_name" is:"required" help:"the name of a script in the configuration"`
	Parameters map[string]any `json:"parameters" help:"its parameters, as a JSON object"`
	timeoutParam
	EnablePTY bool `json:"enable_pty" help:"run on a terminal, which merges stderr into stdout"`
}

type scriptResult struct {
	runResult
	ScriptName string         `json:"script_name"`
	Parameters map[string]any `json:"parameters"`
}

func (t Toolset) execScript() *command.Command {
	return command.Define(tool(command.Spec{
		Name: "ssh script", Tool: "exec_script", Effect: command.Destructive, Args: "host_id script_name [parameters]",
		Summary:  "Run one of the owner's scripts on a host.",
		Examples: []string{`ssh script web restart '{"unit":"nginx"}'`},
	}), func(ctx context.Context, call *command.Call, p scriptParams) (scriptResult, error) {
		// The rendered words stay out of the log, since there a parameter could not be masked by its name.
		call.Audit("command", p.ScriptName)
		call.Audit("args", []string{})
		call.Audit("exit_code", nil)
		order := ssh.ScriptRequest{HostID: p.HostID, Name: p.ScriptName, Parameters: p.Parameters, PTY: p.EnablePTY}
		out := &stream{call: call}
		outcome, values, err := t.Script(ctx, call.Client, order, out.execOptions(p.TimeoutSec))
		if err != nil {
			return scriptResult{}, out.failure(err)
		}
		result, err := out.finished(outcome)
		return scriptResult{result, p.ScriptName, values}, err
	})
}
