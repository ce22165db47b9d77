package ssh

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/command/files"
	"github.com/deckhand/deckhand/internal/feature/ssh/policy"
	"github.com/deckhand/deckhand/internal/feature/ssh/remote"
)

// Upload copies a file or a folder to a host.
func (s *Service) Upload(ctx context.Context, client *command.Client, order TransferRequest, opts FileOptions) (Transfer, error) {
	t, err := s.target(client, order.HostID)
	if err != nil {
		return Transfer{}, err
	}
	sources, err := s.listLocal(client, order.Local)
	if err != nil {
		return Transfer{}, err
	}
	request := policy.Request{Kind: policy.Uploads, Command: order.Local, Args: []string{order.Remote}, Overwrite: order.Overwrite}
	call := guardedCall{client: client, request: request, complete: sources.bind, beforeSend: opts.BeforeSend}
	var transfer Transfer
	err = s.onFile(ctx, t, call, func(ctx context.Context, c fileCall) (err error) {
		if err := c.placeUpload(sources, order); err != nil {
			return err
		}
		if err := c.commit(); err != nil {
			return err
		}
		transfer, err = sources.copyAll(ctx, opts, c.upload)
		return err
	})
	return transfer, transfer.explain(err)
}

// listLocal plans an upload's local side, from what the client may read.
func (s *Service) listLocal(client *command.Client, given string) (*plan, error) {
	access, sources := files.Access{Home: s.home, Client: client}, &plan{}
	top, err := access.ReadablePath(given)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(top); err != nil || !info.IsDir() {
		if _, err := access.Readable(given); err != nil {
			return nil, err
		}
	}
	err = filepath.WalkDir(top, func(local string, found fs.DirEntry, err error) error {
		var info fs.FileInfo
		if err == nil {
			info, err = found.Info()
		}
		if err != nil {
			return localFailure("read", local, err)
		}
		relative, _ := filepath.Rel(top, local) // it lies below
		name, reason := filepath.ToSlash(relative), whyNotCopied(info.Mode())
		if _, err := access.ReadablePath(local); reason == "" && err != nil {
			reason = errcode.From(err).Message
		}
		if reason == "" {
			return sources.add(&entry{name: name, local: local, info: info})
		}
		sources.skip(name, reason)
		if info.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
	if err == nil && len(sources.entries) == 0 {
		err = errcode.Invalid("%q changed as it was read", given)
	}
	return sources, err
}

// bind ties an upload's approval to the content, which the agent could otherwise change once it has one.
func (p *plan) bind(request *policy.Request) error {
	whole := sha256.New()
	for _, e := range p.entries {
		if !e.info.IsDir() {
			file, err := os.Open(e.local)
			if err != nil {
				return localFailure("read", e.local, err)
			}
			content := sha256.New()
			_, err = io.Copy(content, file)
			if err := errors.Join(err, file.Close()); err != nil {
				return localFailure("read", e.local, err)
			}
			e.digest = content.Sum(nil)
		}
		fmt.Fprintf(whole, "%q %o %x\n", e.name, newMode(e.info), e.digest)
	}
	request.Command, request.Digest = p.entries[0].local, hex.EncodeToString(whole.Sum(nil))
	return nil
}

// placeUpload finds where each entry goes on the host, and checks that it may.
func (c fileCall) placeUpload(sources *plan, order TransferRequest) (err error) {
	top := sources.entries[0]
	if err := c.place(top, c.path); err != nil {
		return err
	}
	if goesInside(order.Remote, top.info, top.existing) {
		// The name is that of the real path, which is what an approval shows.
		if err := c.place(top, path.Join(c.path, filepath.Base(top.local))); err != nil {
			return err
		}
	}
	parent, err := c.Stat(path.Dir(top.remote))
	if err != nil {
		return err
	}
	if parent == nil || !parent.IsDir() {
		return errcode.Errorf(errcode.NotFound, "there is no folder %.200q on %s, so nothing was copied",
			path.Dir(top.remote), order.HostID)
	}
	folders := map[string]string{}
	for _, e := range sources.entries {
		if e != top {
			err = c.place(e, path.Join(folders[path.Dir(e.name)], path.Base(e.name)))
		}
		if err == nil {
			err = e.checkConflict(e.remote, order.Overwrite)
		}
		if err == nil && e.existing != nil && !e.info.IsDir() {
			err = c.CheckWritable(e.remote)
		}
		if err != nil {
			return err
		}
		folders[e.name] = e.remote
	}
	return nil
}

// place sets an entry's destination, whose folder has been resolved and has passed.
func (c fileCall) place(e *entry, destination string) (err error) {
	if refusal := c.judge(destination); refusal != nil {
		return &remote.OutsideError{Refusal: refusal}
	}
	e.remote = destination
	e.existing, err = c.Stat(destination)
	if err != nil || e.existing == nil || e.existing.Mode()&fs.ModeSymlink == 0 {
		return err
	}
	e.remote, err = c.confine(destination)
	if err == nil {
		e.existing, err = c.Stat(e.remote)
	}
	return err
}

func (c fileCall) upload(e *entry, counted *meter) error {
	switch {
	case e.info.IsDir() && e.existing != nil:
		return nil
	case e.info.IsDir():
		return c.Mkdir(e.remote, newMode(e.info))
	}
	file, err := os.Open(e.local)
	if err != nil {
		return localFailure("read", e.local, err)
	}
	defer file.Close()
	if now, err := file.Stat(); err != nil || !os.SameFile(now, e.info) {
		return errcode.Errorf(errcode.Busy, "%q was replaced after it was checked, and was not sent", e.local)
	}
	sent, observer := sha256.New(), io.Writer(counted)
	if e.digest != nil {
		observer = io.MultiWriter(sent, counted)
	}
	verify := func() error {
		if e.digest != nil && !bytes.Equal(e.digest, sent.Sum(nil)) {
			return errcode.Errorf(errcode.SecurityDeny, "%q changed after it was approved, and was not put in place", e.local)
		}
		return counted.cancelled()
	}
	content := io.TeeReader(file, observer)
	return c.Store(e.remote, remote.Replacement{Content: content, Mode: newMode(e.info), Old: e.existing, Verify: verify})
}
