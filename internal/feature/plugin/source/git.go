package source

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/redact"
)

// clone leaves the files of one commit in dir. Links become plain files, and no hook or submodule is run or fetched.
func clone(ctx context.Context, s Source, dir string) error {
	args := []string{
		"-c", "protocol.ext.allow=never", "clone", "--quiet", "--depth", "1",
		"--config", "core.symlinks=false", "--config", "core.hooksPath=" + os.DevNull,
	}
	if s.Version != "" {
		args = append(args, "--branch="+s.Version)
	}
	watched, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	go func() {
		for ticks := time.Tick(200 * time.Millisecond); watched.Err() == nil; <-ticks {
			if err := checkSize(dir); err != nil {
				stop(err)
			}
		}
	}()
	cmd := exec.CommandContext(watched, "git", append(args, "--", s.Address, dir)...)
	cmd.Env, cmd.WaitDelay = append(os.Environ(), "GIT_TERMINAL_PROMPT=0", "GIT_LFS_SKIP_SMUDGE=1"), time.Second
	out, err := cmd.CombinedOutput()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return errcode.Errorf(errcode.Unsupported, "git is not installed; install it, or give the address of an archive")
	case watched.Err() != nil:
		return context.Cause(watched)
	case err != nil:
		output := strings.ReplaceAll(strings.TrimSpace(string(out)), s.Address, s.String())
		return errcode.Errorf(errcode.Network, "git could not clone %s: %.500s", s, redact.Credentials(output))
	}
	return errors.Join(os.RemoveAll(filepath.Join(dir, ".git")), checkSize(dir))
}

func checkSize(dir string) error {
	left := newBudget()
	return filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		var size int64
		if err == nil { // git is moving files about
			if info, err := entry.Info(); err == nil {
				size = info.Size()
			}
		}
		if err := left.spend(size); err != nil {
			return errcode.Invalid("the repository is too large for a plugin: %v", err)
		}
		return nil
	})
}
