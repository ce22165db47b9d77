package sshcmd

import (
	"cmp"
	"context"

	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/ssh"
	"github.com/deckhand/deckhand/internal/feature/ssh/inventory"
)

type timeoutParam struct {
	TimeoutSec float64 `json:"timeout_sec" alias:"timeout" min:"0" max:"86400" help:"seconds until the command is killed; 30 by default"`
}

type execParams struct {
	hostParam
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

func streamTo(call *command.Call) func(string) {
	if call.Progress == nil {
		return nil
	}
	sent := 0
	return func(text string) {
		sent += len(text)
		call.Report(command.Progress{Done: float64(sent), Message: text})
	}
}

func execOptionsOf(call *command.Call, timeoutSec float64) ssh.ExecOptions {
	return ssh.ExecOptions{
		TimeoutSec: timeoutSec, Report: streamTo(call), Raw: printsRaw(call),
		Stdin: call.Root().Stdin, IsStep: call.Parent != nil,
		BeforeSend: func(approved bool) error {
			if approved {
				call.Audit("approved", true)
			}
			return call.AuditStart()
		},
	}
}

func (t Toolset) execCommand() *command.Command {
	return command.Define(tool(command.Spec{
		Name: "ssh exec", Tool: "exec_command", Effect: command.Destructive, Args: lineArgs,
		Summary: "Run an allowed program on a host. Arguments are literal: no pipes, globs or variables.",
		Details: "A non-zero exit is a normal result for the tool, and a failure at the command line and in a chain.\n" +
			"The command line passes its standard input on, and keeps redirected output byte for byte or fails.",
		Examples: []string{"ssh exec web -- tail -n 20 /var/log/syslog"},
	}), func(ctx context.Context, call *command.Call, p execParams) (execResult, error) {
		p.audit(call)
		call.Audit("host_id", p.HostID)
		call.Audit("exit_code", nil)
		opts := execOptionsOf(call, cmp.Or(p.TimeoutSec, p.Options.TimeoutSec))
		opts.MergeStderr = p.Options.MergeStderr
		if p.Options.Stream != nil && !*p.Options.Stream {
			opts.Report = nil
		}
		outcome, err := t.Exec(ctx, call.Client, p.order(p.HostID), opts)
		if outcome.Approved {
			call.Audit("approved", true)
		}
		if err != nil {
			return execResult{}, err
		}
		result, err := finished(call, outcome)
		return execResult{result, p.Command, orEmpty(p.Args), outcome.Words[0], outcome.Words[1:], outcome.Approved}, err
	})
}

type scriptParams struct {
	hostParam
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
		outcome, values, err := t.Script(ctx, call.Client, order, execOptionsOf(call, p.TimeoutSec))
		if err != nil {
			return scriptResult{}, err
		}
		result, err := finished(call, outcome)
		return scriptResult{result, p.ScriptName, values}, err
	})
}
