// Package cli is the command line: it turns arguments into one request, and prints the reply.
package cli

import (
	"context"
	"os"
	"time"

	"golang.org/x/term"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/command"
)

// A Process is one run of the program.
type Process struct {
	Args     []string
	Terminal command.Terminal
	Getenv   func(string) string
	WorkDir  string
	// Piped is whether standard input is something other than a terminal.
	Piped bool
	// Redirected is whether it is a pipe, a socket or a file, and so neither a terminal nor the null device.
	Redirected bool
	// Stdout and Stderr are where those streams lead.
	Stdout, Stderr command.Sink
}

// SinkOf says where an output stream leads.
func SinkOf(stream *os.File) command.Sink {
	if term.IsTerminal(int(stream.Fd())) {
		return command.ToTerminal
	}
	if info, err := stream.Stat(); err == nil && (info.Mode().IsRegular() || info.Mode()&os.ModeDevice != 0) {
		return command.ToFile
	}
	return command.ToPipe
}

// IsRedirected gives [Process.Redirected].
func IsRedirected(stdin *os.File) bool {
	info, err := stdin.Stat()
	if err != nil || term.IsTerminal(int(stdin.Fd())) {
		return false
	}
	null, err := os.Stat(os.DevNull)
	return err != nil || !os.SameFile(info, null)
}

// An App is the rest of the program, as the command line sees it.
type App interface {
	Registry() *command.Registry
	Home() store.Home
	// Sections lists the keys of config.yaml that subsystems read for themselves.
	Sections() []string
	// Open connects a client: to the engine in this process for a local command, and else to the daemon.
	// Standalone makes every command local.
	Open(client command.Client, local, standalone bool) (command.Connection, error)
}

// Run runs one command line and returns the exit code.
func Run(ctx context.Context, process Process, app App) int {
	began := time.Now()
	line, err := parse(process, app.Registry())
	var reply command.Reply
	live := &liveOutput{output: output{process.Terminal, line.format, process.Stdout, process.Stderr}}
	if err == nil {
		reply, err = call(ctx, process, app, line, live)
	}
	if err != nil {
		reply = command.Failed(err)
		reply.Err.Message = app.Registry().Word(reply.Err.Message, command.CLI)
	}
	if err := live.finish(reply.Err != nil); err != nil {
		reply = command.Failed(errcode.Errorf(errcode.OutputTruncated, "cannot write the output: %v", err))
	}
	return live.print(line.command, reply, time.Since(began))
}

func call(ctx context.Context, process Process, app App, line commandLine, live *liveOutput) (command.Reply, error) {
	settings, err := config.Load(config.Sources{
		Home: app.Home(), WorkDir: process.WorkDir, Getenv: process.Getenv,
		Flags: line.settings, Overlay: line.overlay, Sections: app.Sections(),
	})
	if err != nil && !line.command.IgnoresSettings {
		return command.Reply{}, errcode.Invalid("%v", err)
	}
	person := command.Client{Front: command.CLI, Person: true, WorkDir: process.WorkDir, Settings: settings, SettingsErr: err}
	person.Command = line.command
	connection, err := app.Open(person, line.command.IsLocal(line.args), line.standalone || line.overlay != "")
	if err != nil {
		return command.Reply{}, err
	}
	defer connection.Close()
	request := command.Request{
		Name: line.command.Name, Args: line.args, WantsData: line.format != asText,
		Terminal: &process.Terminal, Stdout: process.Stdout, Stderr: process.Stderr,
	}
	if process.Redirected {
		request.Stdin = command.InputFrom(process.Terminal.In)
	}
	if !line.command.IsLocal(line.args) {
		request.Progress = live.show
	}
	return connection.Call(ctx, request), nil
}
