package ssh

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/ssh/policy"
	"github.com/deckhand/deckhand/internal/feature/ssh/remote"
)

const (
	maxEditBytes = 4 << 20
	maxPartBytes = 4 << 20
)

// FileOptions concern the call of a file tool.
type FileOptions struct {
	BeforeSend func(approved bool) error // as in [ExecOptions]
	// Progress is told how many of a transfer's bytes have been copied.
	Progress func(done, total int64)
}

// A fileCall is a file tool in its SFTP session, once its path has passed.
type fileCall struct {
	*remote.Files
	permit
	group      *policy.Group
	boundaries []remote.Boundary
	path       string // with its links resolved
}

// confine resolves a path, and applies the rules to where it leads.
func (c fileCall) confine(file string) (string, error) {
	resolved, err := c.Confine(file, c.boundaries)
	if err != nil {
		return "", err
	}
	if refusal := c.judge(resolved); refusal != nil {
		return "", &remote.OutsideError{Refusal: refusal}
	}
	return resolved, nil
}

func (c fileCall) judge(resolved string) *policy.Refusal {
	if c.lifted != nil {
		return nil
	}
	return c.group.JudgePath(resolved)
}

func (s *Service) withFiles(ctx context.Context, t target, timeout time.Duration, use func(context.Context, *remote.Files) error) error {
	return s.inSlot(ctx, t, func() error { return s.pool.WithFiles(ctx, t.Endpoint, timeout, use) })
}

// onFile runs a file tool under the policy. use must commit before it reads or writes any content.
func (s *Service) onFile(ctx context.Context, t target, call guardedCall, use func(context.Context, fileCall) error) error {
	if err := call.request.CheckShape(); err != nil {
		return err
	}
	file := call.request.RemotePath()
	call.verdict = t.Group.JudgeFile(call.request)
	_, err := s.guard(t, call, func(p permit) error {
		if err := p.count(); err != nil {
			return err
		}
		return s.withFiles(ctx, t, t.timeout(0), func(ctx context.Context, files *remote.Files) (err error) {
			opened := fileCall{Files: files, permit: p, group: t.Group}
			if p.lifted == nil {
				opened.boundaries, err = files.Boundaries(call.verdict.Rules()...)
			}
			if err == nil {
				opened.path, err = opened.confine(file)
			}
			if err != nil {
				return err
			}
			return use(ctx, opened)
		})
	})
	return err
}

// Read returns a part of a file.
func (s *Service) Read(ctx context.Context, client *command.Client, hostID, file string, span Span, opts FileOptions) (Part, error) {
	t, err := s.target(client, hostID)
	if err != nil {
		return Part{}, err
	}
	span.Limit = t.partLimit(span.Limit)
	var window remote.Window
	call := guardedCall{client: client, request: policy.Request{Kind: policy.Reads, Command: file}, beforeSend: opts.BeforeSend}
	err = s.onFile(ctx, t, call, func(_ context.Context, c fileCall) (err error) {
		if err := c.commit(); err != nil {
			return err
		}
		window, err = c.Read(c.path, span.Offset, span.Limit, partMargin)
		return err
	})
	return span.cut(window), err
}

func (t target) partLimit(wanted int64) int64 {
	return min(cmp.Or(wanted, maxPartBytes), maxPartBytes, int64(t.Group.MaxOutputBytes))
}

// An Edit is the one replacement to make in a file.
type Edit struct{ Path, Old, New string }

// Edited is a file before and after an edit.
type Edited struct {
	Path, Before, After string
	MaxOutputBytes      int
}

// Edit replaces the one place where a text stands in a file.
func (s *Service) Edit(ctx context.Context, client *command.Client, hostID string, edit Edit, opts FileOptions) (edited Edited, _ error) {
	t, err := s.target(client, hostID)
	if err != nil {
		return edited, err
	}
	// Two edits of one file would each start from the same content, and the first would be lost.
	if err := t.state.edits.enter(ctx, 1); err != nil {
		return edited, err
	}
	defer t.state.edits.leave()
	request := policy.Request{Kind: policy.Edits, Command: edit.Path, Args: []string{edit.Old, edit.New}}
	call := guardedCall{client: client, request: request, beforeSend: opts.BeforeSend}
	err = s.onFile(ctx, t, call, func(_ context.Context, c fileCall) (err error) {
		edited, err = c.edit(edit)
		return err
	})
	edited.MaxOutputBytes = t.Group.MaxOutputBytes
	return edited, err
}

func (c fileCall) edit(edit Edit) (Edited, error) {
	if err := c.commit(); err != nil {
		return Edited{}, err
	}
	before, err := c.Read(c.path, 0, maxEditBytes+1, 0)
	if err != nil {
		return Edited{}, err
	}
	at := strings.Index(before.Data, edit.Old)
	switch {
	case len(before.Data) > maxEditBytes:
		return Edited{}, errcode.Invalid("%.200q is over the %d MB that can be edited; download it, and upload it again",
			edit.Path, maxEditBytes>>20)
	case at < 0:
		return Edited{}, errcode.Errorf(errcode.NotFound,
			"the old text is not in %.200q, which was left as it is; spaces and line endings must match too", edit.Path)
	case strings.Contains(before.Data[at+1:], edit.Old):
		return Edited{}, errcode.Errorf(errcode.Ambiguous,
			"the old text is in %.200q %d times, so it was left as it is; give more of its lines",
			edit.Path, max(strings.Count(before.Data, edit.Old), 2))
	}
	info, err := c.Stat(c.path)
	if err == nil {
		err = c.CheckWritable(c.path)
	}
	if err != nil {
		return Edited{}, err
	}
	after := before.Data[:at] + edit.New + before.Data[at+len(edit.Old):]
	unchanged := func() error {
		now, err := c.Read(c.path, 0, maxEditBytes+1, 0)
		if err == nil && now.Data != before.Data {
			return errcode.Errorf(errcode.Busy, "%.200q changed during the edit, which was not made; read it again", edit.Path)
		}
		return err
	}
	err = c.Store(c.path, remote.Replacement{Content: strings.NewReader(after), Old: info, Verify: unchanged})
	return Edited{Path: c.path, Before: before.Data, After: after}, err
}
