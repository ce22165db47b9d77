package sshcmd

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/ssh"
	"github.com/deckhand/deckhand/internal/feature/ssh/inventory"
	"github.com/deckhand/deckhand/internal/feature/ssh/remote"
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

type ran struct {
	Success    bool   `json:"success"`
	ExitCode   int    `json:"exit_code"`
	Stdout     string `json:"stdout"`
	Stderr     string `json:"stderr"`
	Truncated  bool   `json:"truncated"`
	Code       string `json:"code,omitempty"`
	DurationMS int64  `json:"duration_ms"`
	hostFacts
	ElevationMode    string `json:"elevation_mode"`
	ElevationApplied bool   `json:"elevation_applied"`
}

// finished also completes the call's audit line.
func finished(call *command.Call, outcome ssh.Outcome) ran {
	call.Audit("exit_code", outcome.ExitCode)
	result := ran{
		Success: outcome.ExitCode == 0, ExitCode: outcome.ExitCode, Stdout: outcome.Stdout, Stderr: outcome.Stderr,
		Truncated: outcome.Truncated, DurationMS: outcome.Duration.Milliseconds(), hostFacts: factsOf(outcome.Host),
		ElevationMode: "none", ElevationApplied: outcome.Elevated,
	}
	if outcome.Truncated {
		result.Code = "OUTPUT_TRUNCATED"
	}
	if outcome.Elevated {
		result.ElevationMode = "sudo"
		call.Audit("sudo", true)
	}
	return result
}

const truncatedNote = "[truncated at max_output_bytes]"

func (r ran) Print() string {
	var parts []string
	if r.Stdout != "" {
		parts = append(parts, strings.TrimSuffix(r.Stdout, "\n"))
	}
	if r.Stderr != "" {
		parts = append(parts, "[stderr]\n"+strings.TrimSuffix(r.Stderr, "\n"))
	}
	if r.Truncated {
		parts = append(parts, truncatedNote)
	}
	return strings.Join(parts, "\n")
}

// Split keeps a pipe or a file free of all but the program's standard output.
func (r ran) Split() (out, aside string) {
	aside = strings.TrimSuffix(r.Stderr, "\n")
	if r.Truncated {
		aside = strings.TrimPrefix(aside+"\n"+truncatedNote, "\n")
	}
	return strings.TrimSuffix(r.Stdout, "\n"), aside
}

// GotSomewhere lets the output be shown beside the failure.
func (r ran) GotSomewhere() bool { return r.ExitCode != 0 }

// failure makes a non-zero exit stop a chain or a shell's &&. An agent that calls the tool reads exit_code itself.
func (r ran) failure(call *command.Call) error {
	if r.ExitCode == 0 || call.Parent == nil && call.Client.Front != command.CLI {
		return nil
	}
	failure := &errcode.Error{Code: remote.CommandFailed, Message: fmt.Sprintf("the command exited with %d", r.ExitCode)}
	if call.AsksForData() {
		failure.Fields = map[string]any{"exit_code": r.ExitCode, "stdout": r.Stdout, "stderr": r.Stderr, "truncated": r.Truncated}
	}
	return failure
}

type execResult struct {
	ran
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

func (t Toolset) execCommand() *command.Command {
	return command.Define(tool(command.Spec{
		Name: "ssh exec", Tool: "exec_command", Effect: command.Destructive, Args: lineArgs,
		Summary:  "Run an allowed program on a host. Arguments are literal: no pipes, globs or variables.",
		Details:  "A non-zero exit is a normal result for the tool, and a failure at the command line and in a chain.",
		Examples: []string{"ssh exec web -- tail -n 20 /var/log/syslog"},
	}), func(ctx context.Context, call *command.Call, p execParams) (execResult, error) {
		p.audit(call)
		call.Audit("host_id", p.HostID)
		call.Audit("exit_code", nil)
		handling := ssh.Handling{TimeoutSec: cmp.Or(p.TimeoutSec, p.Options.TimeoutSec), MergeStderr: p.Options.MergeStderr}
		if p.Options.Stream == nil || *p.Options.Stream {
			handling.Report = streamTo(call)
		}
		outcome, err := t.Exec(ctx, call.Client, p.order(p.HostID), handling)
		if outcome.Approved {
			call.Audit("approved", true)
		}
		if err != nil {
			return execResult{}, err
		}
		result := finished(call, outcome)
		return execResult{result, p.Command, orEmpty(p.Args), outcome.Words[0], outcome.Words[1:], outcome.Approved}, result.failure(call)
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
	ran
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
		order := ssh.ScriptOrder{HostID: p.HostID, Name: p.ScriptName, Parameters: p.Parameters, PTY: p.EnablePTY}
		outcome, values, err := t.Script(ctx, call.Client, order, ssh.Handling{TimeoutSec: p.TimeoutSec, Report: streamTo(call)})
		if err != nil {
			return scriptResult{}, err
		}
		result := finished(call, outcome)
		return scriptResult{result, p.ScriptName, values}, result.failure(call)
	})
}
