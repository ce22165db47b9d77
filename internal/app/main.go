package app

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"golang.org/x/term"

	"github.com/deckhand/deckhand/internal/base/process"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/browser/document"
	"github.com/deckhand/deckhand/internal/feature/plugin/sandbox"
	"github.com/deckhand/deckhand/internal/front/cli"
)

// Main runs the program and returns its exit code.
func Main() int {
	if isMiddle, err := process.Respawn(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	} else if isMiddle {
		return 0
	}
	if len(os.Args) == 2 && os.Args[1] == sandbox.Argument {
		return sandbox.Main()
	}
	if len(os.Args) == 3 && os.Args[1] == document.WorkerArgument {
		return document.WorkerMain(os.Args[2])
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once

	home, err := store.FindHome(os.Getenv)
	var app *App
	if err == nil {
		app, err = New(home)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "deckhand:", err)
		return 1
	}
	defer app.Close()
	if len(os.Args) > 1 && strings.HasPrefix(os.Args[1], "chrome-extension://") {
		return app.serveExtension(ctx, os.Args[1])
	}
	app.useWorkers()
	workDir, _ := os.Getwd() // without one, only absolute paths work
	return cli.Run(ctx, cli.Process{
		Args: os.Args[1:], Getenv: os.Getenv, WorkDir: workDir,
		Terminal: command.Terminal{In: os.Stdin, Out: os.Stdout, Err: os.Stderr},
		Stdout:   cli.SinkOf(os.Stdout), Stderr: cli.SinkOf(os.Stderr), Redirected: cli.IsRedirected(os.Stdin),
		Piped: !term.IsTerminal(int(os.Stdin.Fd())),
	}, app)
}
