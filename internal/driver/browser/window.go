package browser

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/process"
)

// OpenWindow shows an address in an ordinary browser, with no debugging connection, and returns when that has exited.
// The end of ctx asks it to exit.
func OpenWindow(ctx context.Context, options LaunchOptions, address string) error {
	program, err := Find(options.Program, options.Home, true)
	if err != nil {
		return err
	}
	if err := options.Folder.checkVisible(snapOf(program)); err != nil {
		return err
	}
	options.Headed = true
	lock, err := options.Folder.take(ctx, options)
	if err != nil {
		return err
	}
	defer lock.Close()
	args := slices.DeleteFunc(flags(options, string(options.Folder)), func(flag string) bool {
		return strings.HasPrefix(flag, "--remote-debugging") || flag == "--no-startup-window"
	})
	var output startupOutput
	cmd := exec.CommandContext(ctx, program, append(args, "--disable-background-mode", "--", address)...)
	cmd.Env, cmd.Stderr, cmd.WaitDelay = environment(options), &output, shutdownTimeout
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	process.Inherit(cmd, lock)
	if err := cmd.Run(); err != nil && ctx.Err() == nil && !errors.Is(err, exec.ErrWaitDelay) {
		return launchFailure(program, err, output.String(), hasManagedPolicy)
	}
	return nil
}
