package secret

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/process"
	"github.com/deckhand/deckhand/internal/base/textfmt"
)

const (
	// MaxLength is the limit of a value, in bytes.
	MaxLength = 64 << 10
	// MinLength keeps masking from blotting out ordinary words and numbers.
	MinLength = 4
	// commandTimeout leaves a person time to unlock their password manager, within a call's deadline.
	commandTimeout = 25 * time.Second
)

// A Command prints a secret's value. It runs where it was set, since the daemon's folder and PATH may be any client's.
type Command struct {
	Line string `json:"line"`
	Dir  string `json:"dir,omitempty"`
	Path string `json:"path,omitempty"`
}

// Resolve returns a secret whose Value is what a site gets now: a command's output, or a one-time code.
func (s *Store) Resolve(ctx context.Context, name string) (Secret, error) {
	secret, err := s.Get(name)
	if err != nil || secret.Command == nil && !secret.IsTOTP() {
		return secret, err
	}
	if secret.Command != nil {
		secret.Value, err = secret.Command.run(ctx)
	}
	masked := secret.sensitive()
	if err == nil && secret.IsTOTP() {
		secret.Value, err = secret.awaitCode(ctx)
		masked = append(masked, secret.Value)
	}
	if err != nil {
		return Secret{}, fmt.Errorf("the secret %q has no value: %w", name, err)
	}
	s.noteResolved(name, masked)
	return secret, nil
}

// cappedBuffer drops what goes past MaxLength and one byte, so that the writer can finish.
type cappedBuffer struct{ kept bytes.Buffer }

func (b *cappedBuffer) Write(data []byte) (int, error) {
	b.kept.Write(data[:min(len(data), MaxLength+1-b.kept.Len())])
	return len(data), nil
}

func (c *Command) run(ctx context.Context) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, commandTimeout)
	defer cancel()
	var output, complaint cappedBuffer
	cmd := process.Shell(ctx, c.Line)
	cmd.Env, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = process.CleanEnv(os.Environ()), &output, &complaint, time.Second
	if c.Path != "" {
		cmd.Env = append(cmd.Env, "PATH="+c.Path)
	}
	if _, err := os.Stat(c.Dir); err == nil {
		cmd.Dir = c.Dir
	}
	err := cmd.Run()
	value := strings.TrimRight(output.kept.String(), "\r\n")
	switch {
	case err != nil && ctx.Err() != nil:
		return "", errcode.Errorf(errcode.Timeout, "its command did not finish; the password manager may be waiting for a person")
	case err != nil && !errors.Is(err, exec.ErrWaitDelay): // an agent that it started may keep the pipes
		said := strings.TrimSpace(complaint.kept.String())
		if value != "" {
			said = strings.ReplaceAll(said, value, "***")
		}
		return "", errcode.Errorf(errcode.AuthRequired,
			"its command failed (%v), saying %s", err, textfmt.Quote(textfmt.Shorten(said, 300)))
	case len(value) < MinLength || output.kept.Len() > MaxLength:
		return "", errcode.Invalid("its command must print between %d bytes and %d KB", MinLength, MaxLength>>10)
	}
	return value, nil
}
