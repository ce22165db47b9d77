// Package cli is the command line: it turns arguments into one request, and prints the reply.
package cli

import (
	"context"
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/config"
	"github.com/deckhand/deckhand/internal/store"
)

// A Process is one run of the program.
type Process struct {
	Args     []string
	Terminal command.Terminal
	Getenv   func(string) string
	WorkDir  string
	// Piped is whether standard input is something other than a terminal.
	Piped bool
	// Watched is whether standard error is a terminal, where a person would like to see progress.
	Watched bool

	// delegated is set in the daemon, which has neither the client's input nor its open files.
	delegated bool
}

// A Host is the rest of the program, as the command line sees it.
type Host interface {
	Registry() *command.Registry
	Home() store.Home
	// Sections lists the keys of config.yaml that subsystems read for themselves.
	Sections() []string
	// Open connects a client: to the engine in this process for a local command, and else to the daemon.
	// Standalone makes every command local.
	Open(client command.Client, local, standalone bool) (command.Connection, error)
}

// A Job is a command line that has been read.
type Job struct {
	process Process
	host    Host
	line    commandLine
	mistake error
	began   time.Time
}

func newJob(process Process, host Host) Job {
	job := Job{process: process, host: host, began: time.Now()}
	job.line, job.mistake = parse(process, host.Registry())
	return job
}

// Run runs one command line and returns the exit code.
func Run(ctx context.Context, process Process, host Host) int { return newJob(process, host).Run(ctx) }

// Delegated reads another process's command line. It does not fit if that process must run it itself.
func Delegated(process Process, host Host) (job Job, fits bool) {
	process.delegated, process.Piped = true, true
	job = newJob(process, host)
	return job, job.mistake == nil && !job.line.command.Local && !job.line.standalone && job.line.overlay == ""
}

// Command is what the job would run.
func (j Job) Command() *command.Command { return j.line.command }

// Run returns the exit code.
func (j Job) Run(ctx context.Context) int {
	if j.mistake != nil {
		return j.PrintFailure(j.process.Terminal, j.mistake)
	}
	reply, err := call(ctx, j.process, j.host, j.line)
	if err != nil {
		return j.PrintFailure(j.process.Terminal, err)
	}
	return output{j.process.Terminal, j.line.format}.print(j.line.command, reply, time.Since(j.began))
}

// PrintFailure writes in the format that the line asks for, and returns the exit code.
func (j Job) PrintFailure(to command.Terminal, err error) int {
	reply := command.Failed(err)
	reply.Err.Message = j.host.Registry().Word(reply.Err.Message, command.CLI)
	return output{to, j.line.format}.print(j.line.command, reply, time.Since(j.began))
}

func call(ctx context.Context, process Process, host Host, line commandLine) (command.Reply, error) {
	settings, err := config.Load(config.Sources{
		Home: host.Home(), WorkDir: process.WorkDir, Getenv: process.Getenv,
		Flags: line.settings, Overlay: line.overlay, Sections: host.Sections(),
	})
	if err != nil && !line.command.IgnoresSettings {
		return command.Reply{}, command.Invalid("%v", err)
	}
	person := command.Client{Front: command.CLI, Person: true, WorkDir: process.WorkDir, Settings: settings, SettingsFault: err}
	if process.delegated {
		person.Shell = &command.Shell{Getenv: process.Getenv, Warnings: process.Terminal.Err}
	}
	connection, err := host.Open(person, line.command.Local, line.standalone || line.overlay != "")
	if err != nil {
		return command.Reply{}, err
	}
	defer connection.Close()
	request := command.Request{Name: line.command.Name, Args: line.args, WantsData: line.format != asText}
	if !process.delegated {
		request.Terminal = &process.Terminal
	}
	if process.Watched && !line.command.Local {
		const clearLine = "\r\x1b[K"
		defer fmt.Fprint(process.Terminal.Err, clearLine)
		request.Progress = func(progress command.Progress) {
			fmt.Fprintf(process.Terminal.Err, "%s%.70s", clearLine, strings.Map(withoutControls, progress.Message))
		}
	}
	return connection.Call(ctx, request), nil
}

func withoutControls(r rune) rune {
	if unicode.IsControl(r) {
		return ' '
	}
	return r
}
