package remote

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/pkg/sftp"
	"golang.org/x/crypto/ssh"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/feature/ssh/policy"
)

const (
	maxLinks = 40 // as in Linux
	// After a cancellation, a transfer has this long to remove its temporary file before its channel is closed.
	cleanUpGrace = 2 * time.Second
)

// Files is an SFTP session. It is for one goroutine.
type Files struct {
	client *sftp.Client
	host   string
	home   string
	temp   string // a temporary file that has been neither renamed nor removed
}

// WithFiles runs use in an SFTP session. timeout bounds the connecting; a host that goes silent later is found by the keep-alives.
func (p *Pool) WithFiles(ctx context.Context, e *Endpoint, timeout time.Duration, use func(context.Context, *Files) error) error {
	ctx, leave, err := p.enter(ctx)
	if err != nil {
		return err
	}
	defer leave()
	files := &Files{host: e.Name}
	err = p.runFiles(ctx, e, timeout, files, use)
	if files.temp == "" {
		return err
	}
	cleanUp, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanUpGrace)
	defer cancel()
	remove := func(_ context.Context, again *Files) error { return again.client.Remove(files.temp) }
	if failure := p.runFiles(cleanUp, e, cleanUpGrace, &Files{}, remove); failure != nil && !errors.Is(failure, fs.ErrNotExist) {
		return errcode.Errorf(errcode.Of(err), "%s; the temporary file %q may be left", errcode.From(err).Message, files.temp)
	}
	return err
}

func (p *Pool) runFiles(ctx context.Context, e *Endpoint, timeout time.Duration, f *Files, use func(context.Context, *Files) error) error {
	s, err := p.awaitSession(ctx, e, time.Now(), timeout)
	if err != nil {
		return err
	}
	defer s.close()
	go ssh.DiscardRequests(s.requests)
	go func() { _, _ = io.Copy(io.Discard, s.channel.Stderr()) }()
	// The client's calls take no context, and end only when its reader fails, which a frozen channel's does not.
	reader, writer := io.Pipe()
	defer reader.Close()
	go func() {
		_, err := io.CopyBuffer(writer, s.channel, make([]byte, 256<<10))
		writer.CloseWithError(err)
	}()
	stop := context.AfterFunc(ctx, func() {
		time.AfterFunc(cleanUpGrace, func() {
			_ = reader.Close()
			_ = s.channel.Close()
		})
	})
	defer stop()
	err = within(ctx, timeout, func() (err error) {
		if err := s.request("subsystem", struct{ Name string }{"sftp"}); err != nil {
			return err
		}
		f.client, err = sftp.NewClientPipe(bufio.NewReaderSize(reader, 256<<10), s.channel, sftp.UseFstat(true))
		if err == nil {
			f.home, err = f.client.Getwd()
		}
		return err
	})
	if err != nil {
		return cmp.Or(ctx.Err(), errcode.Errorf(errcode.SSHSession, "%s does not serve SFTP, which files and globs need: %v", e.Name, err))
	}
	err = use(ctx, f)
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

// failure words an error of the client.
func (f *Files) failure(verb, file string, err error) error {
	status, isStatus := errors.AsType[*sftp.StatusError](err)
	_, isCoded := errors.AsType[*errcode.Error](err)
	switch {
	case err == nil || isCoded:
		return err
	case errors.Is(err, fs.ErrNotExist):
		return errcode.Errorf(errcode.NotFound, "cannot %s %.200q on %s: no such file or folder", verb, file, f.host)
	case errors.Is(err, fs.ErrPermission):
		return errcode.Errorf(errcode.SSHCommandFailed, "cannot %s %.200q on %s: the account lacks the permission", verb, file, f.host)
	case isStatus:
		return errcode.Errorf(errcode.SSHCommandFailed, "cannot %s %.200q on %s: %v", verb, file, f.host, status)
	}
	return errcode.Errorf(errcode.SSHSession, "cannot %s %.200q: the session on %s was lost (%v)", verb, file, f.host, err)
}

// isAnswer tells what the host said about a file from the loss of the session.
func isAnswer(err error) bool {
	_, isStatus := errors.AsType[*sftp.StatusError](err)
	return isStatus || errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission)
}

// absolute starts a relative path, or one with ~, at the login directory.
func (f *Files) absolute(file string) string {
	switch {
	case file == "~" || strings.HasPrefix(file, "~/"):
		return f.home + file[1:]
	case path.IsAbs(file):
		return file
	}
	return f.home + "/" + file
}

var errUnresolved = errors.New("its links form a loop, or lead nowhere")

// resolve follows the links in as much of a path as exists. It does not ask for the real path, because
// servers other than OpenSSH only clean the name.
func (f *Files) resolve(file string) (string, error) {
	resolved, rest := "/", strings.Split(f.absolute(file), "/")
	for links := 0; len(rest) > 0; {
		next := path.Join(resolved, rest[0])
		rest = rest[1:]
		if next == resolved {
			continue
		}
		info, err := f.client.Lstat(next)
		switch {
		case err != nil && !isAnswer(err):
			return "", f.failure("look up", file, err)
		case err != nil && slices.Contains(rest, ".."):
			return "", errUnresolved // cleaning it could step back to a link that was not followed
		case err != nil:
			return path.Join(next, path.Join(rest...)), nil
		case info.Mode()&fs.ModeSymlink == 0:
			resolved = next
			continue
		}
		links++
		target, err := f.client.ReadLink(next)
		if err != nil && !isAnswer(err) {
			return "", f.failure("look up", file, err)
		}
		if err != nil || links > maxLinks {
			return "", errUnresolved
		}
		if path.IsAbs(target) {
			resolved = "/"
		}
		rest = append(strings.Split(target, "/"), rest...)
	}
	return resolved, nil
}

// A Boundary is a rule whose folders have been resolved.
type Boundary struct {
	rule  policy.PathRule
	roots []string
}

// Boundaries resolves the folders of each rule.
func (f *Files) Boundaries(rules ...policy.PathRule) ([]Boundary, error) {
	var boundaries []Boundary
	for _, rule := range rules {
		boundary := Boundary{rule: rule}
		for _, root := range rule.Roots {
			resolved, err := f.resolve(root)
			switch {
			case root == "" || errors.Is(err, errUnresolved):
			case err != nil:
				return nil, err
			default:
				boundary.roots = append(boundary.roots, resolved)
			}
		}
		boundaries = append(boundaries, boundary)
	}
	return boundaries, nil
}

// Confine returns the real path of a file that lies inside every boundary. Its refusal is the same whether or not the file exists.
func (f *Files) Confine(file string, boundaries []Boundary) (string, error) {
	resolved, err := f.resolve(file)
	if err != nil && !errors.Is(err, errUnresolved) {
		return "", err
	}
	for _, boundary := range boundaries {
		if err != nil || !policy.Holds(boundary.roots, resolved) {
			return "", &OutsideError{boundary.rule.Refuse(file)}
		}
	}
	if err != nil {
		return "", errcode.Invalid("cannot follow %.200q: %v", file, err)
	}
	return resolved, nil
}

// Stat describes a file, or a link itself. It returns nil if there is none.
func (f *Files) Stat(file string) (fs.FileInfo, error) {
	info, err := f.client.Lstat(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return info, f.failure("look up", file, err)
}

// List returns a folder's entries by name. Links are not followed.
func (f *Files) List(ctx context.Context, dir string) ([]fs.FileInfo, error) {
	entries, err := f.client.ReadDirContext(ctx, dir)
	slices.SortFunc(entries, func(a, b fs.FileInfo) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, f.failure("list", dir, err)
}

// Mkdir makes one folder.
func (f *Files) Mkdir(dir string, mode fs.FileMode) error {
	if err := f.client.Mkdir(dir); err != nil {
		return f.failure("create", dir, err)
	}
	if mode&0o077 == 0o055 {
		return nil // the host's default serves, and keeps any set-group-ID bit
	}
	return f.failure("set the mode of", dir, f.client.Chmod(dir, mode))
}
