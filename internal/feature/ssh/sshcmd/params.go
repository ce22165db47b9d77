package sshcmd

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/ssh"
	"github.com/deckhand/deckhand/internal/feature/ssh/policy"
	"github.com/deckhand/deckhand/internal/feature/ssh/shell"
)

const (
	lineArgs = "host_id command [args...]"
	// A line that is refused for its size does not go into the audit log whole.
	maxAuditedWordLength = 4096
)

type hostParam struct {
	HostID string `json:"host_id" is:"required" alias:"host" help:"the id of a host"`
}

// hostsParam is for the commands that can run on several hosts.
type hostsParam struct {
	HostID string `json:"host_id" is:"required" alias:"host" hint:"or several: a,b or web*" help:"the id of a host, or several: web1,web2 or a pattern such as web*"`
}

// subjectParams describe a call of any tool, to approve or to check.
type subjectParams struct {
	lineParams
	Tool      string `json:"tool" enum:"exec_command,start_job,exec_pipeline,read_file,download_file,upload_file,edit_file" hint:"command and args are then: line; path; local, remote; or path, old, new" help:"the tool, if not exec_command; the words are then LINE, PATH, LOCAL REMOTE, or PATH OLD NEW"`
	Overwrite bool   `json:"overwrite" help:"for upload_file: it may replace what is there"`
}

func (p subjectParams) order(hostID string) ssh.ExecRequest {
	order := p.lineParams.order(hostID)
	switch p.Tool {
	case "":
		if p.isPipeline() {
			order.Kind = policy.RunsPipeline
		}
	case "exec_command":
	case "start_job":
		order.IsJob = true
	default:
		order.Kind = policy.Kind(p.Tool)
	}
	order.Overwrite = p.Overwrite && order.Kind == policy.Uploads
	return order
}

// isPipeline reports whether command is a whole line of several commands, which only exec_pipeline could run.
func (p subjectParams) isPipeline() bool {
	steps, err := shell.ParseLine(p.Command)
	return len(p.Args) == 0 && err == nil && len(slices.Concat(steps...)) > 1
}

// lineParams describe a command. Running, checking and approving take the same ones.
type lineParams struct {
	Command    string   `json:"command" is:"required" hint:"one word; the rest goes in args" help:"the program: one word"`
	Args       []string `json:"args" help:"its arguments, which arrive byte for byte"`
	WorkingDir string   `json:"working_dir" alias:"cwd" help:"an absolute path; by default the login directory"`
	UseShell   *bool    `json:"use_shell" hint:"needed for, and only for, allow_shell_for" help:"needed for the programs in allow_shell_for, and refused for others"`
	EnablePTY  *bool    `json:"enable_pty" help:"run on a terminal, which merges stderr into stdout"`
	Options    options  `json:"options" help:"a JSON object with env and merge_stderr, and other spellings of these flags"`
}

// options is the nested spelling of ExecMCP's design.
type options struct {
	Cwd         string            `json:"cwd" is:"unlisted"`
	TimeoutSec  float64           `json:"timeout_sec" alias:"timeout" is:"unlisted" min:"0" max:"86400"`
	UseShell    *bool             `json:"use_shell" is:"unlisted"`
	AllocatePTY *bool             `json:"allocate_pty" alias:"enable_pty" is:"unlisted"`
	Stream      *bool             `json:"stream" is:"unlisted"`
	Env         map[string]string `json:"env"`
	MergeStderr bool              `json:"merge_stderr"`
}

// Validate refuses two spellings that disagree, rather than drop one.
func (p lineParams) Validate() error {
	differ := func(a, b *bool) bool { return a != nil && b != nil && *a != *b }
	switch {
	case p.WorkingDir != "" && p.Options.Cwd != "" && p.WorkingDir != p.Options.Cwd:
		return disagree("working_dir", "cwd")
	case differ(p.UseShell, p.Options.UseShell):
		return disagree("use_shell", "use_shell")
	case differ(p.EnablePTY, p.Options.AllocatePTY):
		return disagree("enable_pty", "allocate_pty")
	}
	return nil
}

func disagree(flat, nested string) error {
	return fmt.Errorf("%s and options.%s disagree; give one", flat, nested)
}

func (p lineParams) order(hostID string) ssh.ExecRequest {
	shell, pty := cmp.Or(p.UseShell, p.Options.UseShell), cmp.Or(p.EnablePTY, p.Options.AllocatePTY)
	return ssh.ExecRequest{HostID: hostID, ShellGiven: shell != nil, Request: policy.Request{
		Command: p.Command, Args: p.Args, Dir: cmp.Or(p.WorkingDir, p.Options.Cwd), Env: p.Options.Env,
		Shell: shell != nil && *shell, PTY: pty != nil && *pty,
	}}
}

func (p lineParams) audit(call *command.Call) { p.auditAs(call, p.order("").Request) }

func (p subjectParams) audit(call *command.Call) { p.auditAs(call, p.order("").Request) }

// auditAs records the masked request in place of the parameters that it came from.
func (p lineParams) auditAs(call *command.Call, request policy.Request) {
	masked := request.Masked(call.Redactor)
	args := orEmpty(masked.Args)
	for i, arg := range args {
		if len(arg) > policy.MaxLineBytes {
			args[i] = fmt.Sprintf("%.*s... (%d bytes)", maxAuditedWordLength, arg, len(arg))
		}
	}
	call.Audit("command", fmt.Sprintf("%.*s", maxAuditedWordLength, masked.Command))
	call.Audit("args", args)
	if _, given := call.Loggable()["options"]; given {
		call.Audit("options", map[string]any{
			"cwd": p.Options.Cwd, "env": orEmpty(slices.Sorted(maps.Keys(p.Options.Env))),
			"use_shell": p.Options.UseShell, "allocate_pty": p.Options.AllocatePTY,
		})
	}
}
