package ssh

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/base/textfile"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/command/files"
	"github.com/deckhand/deckhand/internal/feature/ssh/policy"
)

// Download copies a file or a folder from a host.
func (s *Service) Download(ctx context.Context, client *command.Client, order TransferRequest, opts FileOptions) (Transfer, error) {
	t, err := s.target(client, order.HostID)
	if err != nil {
		return Transfer{}, err
	}
	d := download{order: order, access: files.Access{Home: s.home, Client: client}, maxBytes: int64(client.Settings.MaxDownloadMB) << 20}
	var transfer Transfer
	call := guardedCall{client: client, request: policy.Request{Kind: policy.Downloads, Command: order.Remote}, beforeSend: opts.BeforeSend}
	err = s.onFile(ctx, t, call, func(ctx context.Context, c fileCall) (err error) {
		d.fileCall = c
		if err := d.makePlan(ctx); err != nil {
			return err
		}
		if err := c.commit(); err != nil {
			return err
		}
		transfer, err = d.plan.copyAll(ctx, opts, d.copy)
		return err
	})
	return transfer, transfer.explain(err)
}

type download struct {
	fileCall
	order    TransferRequest
	access   files.Access
	maxBytes int64 // zero means no limit
	plan     plan
}

func (d *download) makePlan(ctx context.Context) error {
	info, err := d.Stat(d.path)
	switch {
	case err != nil:
		return err
	case info == nil:
		return errcode.Errorf(errcode.NotFound, "there is no file or folder %.200q on %s", d.order.Remote, d.order.HostID)
	case whyNotCopied(info.Mode()) != "":
		return errcode.Invalid("%.200q is neither a regular file nor a folder", d.order.Remote)
	}
	given := cmp.Or(d.order.Local, ".")
	local, err := d.access.Writable(given)
	if err != nil {
		return err
	}
	existing, _ := os.Stat(local) // writing reports any failure that matters
	if goesInside(given, info, existing) {
		name := path.Base(d.order.Remote)
		if name == "." || name == "~" {
			name = path.Base(d.path)
		}
		if !isPlainName(name) {
			return errcode.Invalid("%.200q has no name that can be used here; give the local one", d.order.Remote)
		}
		local, err = d.access.Writable(filepath.Join(local, name))
		if err != nil {
			return err
		}
	}
	if err := d.walk(ctx, &entry{name: ".", local: local, remote: d.path, info: info}); err != nil {
		return err
	}
	return d.checkSize(d.plan.total)
}

// isPlainName reports whether a name that the host chose stays in the folder that it is joined to.
func isPlainName(name string) bool {
	return name != "." && filepath.IsLocal(name) && filepath.Base(name) == name
}

func (d *download) checkSize(size int64) error {
	if d.maxBytes > 0 && size > d.maxBytes {
		return errcode.Invalid("%.200q is larger than max_download_mb (%d)", d.order.Remote, d.maxBytes>>20)
	}
	return nil
}

func (d *download) walk(ctx context.Context, e *entry) error {
	e.existing, _ = os.Lstat(e.local) // writing reports any failure that matters
	if err := e.checkConflict(e.local, d.order.Overwrite); err != nil {
		return err
	}
	if err := d.plan.add(e); err != nil || !e.info.IsDir() {
		return err
	}
	children, err := d.List(ctx, e.remote)
	if err != nil {
		return err
	}
	for _, info := range children {
		child := &entry{name: path.Join(e.name, info.Name()), remote: path.Join(e.remote, info.Name()), info: info}
		if reason := d.locate(child, e.local); reason != "" {
			d.plan.skip(child.name, reason)
			continue
		}
		if err := d.walk(ctx, child); err != nil {
			return err
		}
	}
	return nil
}

// locate sets where a folder's entry goes, or says why it is left out.
func (d *download) locate(e *entry, dir string) (reason string) {
	if reason := whyNotCopied(e.info.Mode()); reason != "" {
		return reason
	}
	if refusal := d.judge(e.remote); refusal != nil {
		return "it is refused by " + refusal.Rule
	}
	if !isPlainName(e.info.Name()) {
		return "its name cannot be used here"
	}
	var err error
	e.local, err = d.access.Writable(filepath.Join(dir, e.info.Name()))
	if err != nil {
		return errcode.From(err).Message
	}
	return ""
}

func (d *download) copy(e *entry, counted *meter) error {
	if e.info.IsDir() {
		return localFailure("create", e.local, os.MkdirAll(e.local, newMode(e.info)))
	}
	mode := newMode(e.info) | 0o600
	if e.existing != nil {
		mode = e.existing.Mode().Perm()
	}
	err := store.WriteStream(e.local, e.existing != nil, mode, func(file io.Writer) error {
		return d.Fetch(e.remote, writerFunc(func(chunk []byte) (int, error) {
			if err := d.checkSize(counted.done + int64(len(chunk))); err != nil {
				return 0, err
			}
			if _, err := file.Write(chunk); err != nil {
				return 0, localFailure("write", e.local, err)
			}
			return counted.Write(chunk)
		}))
	})
	return localFailure("write", e.local, err)
}

type writerFunc func([]byte) (int, error)

func (w writerFunc) Write(chunk []byte) (int, error) { return w(chunk) }

func localFailure(verb, file string, err error) error {
	if _, isCoded := errors.AsType[*errcode.Error](err); err == nil || isCoded {
		return err
	}
	return errcode.Invalid("cannot %s %q: %v", verb, file, textfile.Cause(err))
}
