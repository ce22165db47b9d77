package cft

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/base/textfile"
)

const (
	versionsHost   = "https://googlechromelabs.github.io/chrome-for-testing"
	archivesHost   = "https://storage.googleapis.com/chrome-for-testing-public"
	maxArchiveSize = 1 << 30
	stallTimeout   = time.Minute
)

// An Installer downloads one kind of build.
type Installer struct {
	Home     store.Home
	Kind     Kind
	Platform string
	// Mirror, if set, serves LATEST_RELEASE_STABLE and the archives in place of Google's two hosts.
	Mirror string
	// Progress is told how much of the archive has come. total is -1 if the server did not say.
	Progress func(done, total int64)
	// Try starts the program. A build that fails is not kept, since it would take the place of a browser that works.
	Try func(ctx context.Context, program string) error
}

// Install makes a version the one in use, and reports whether that needed a download. "" is the newest stable version.
func (i Installer) Install(ctx context.Context, version string) (build Build, isNew bool, err error) {
	version, err = i.resolve(ctx, version)
	if err != nil {
		return Build{}, false, err
	}
	unlock, err := lock(i.Home)
	if err != nil {
		return Build{}, false, err
	}
	defer unlock()
	current, _ := Installed(i.Home, i.Kind)
	if _, err := os.Stat(current.Program); err == nil && current.Version == version {
		return current, false, nil
	}
	// The record is written last, so whatever goes wrong before leaves only what this removes.
	defer removeUnused(i.Home, i.Kind, current.Version)
	program := path.Join(string(i.Kind), version, i.Kind.ProgramIn(i.Platform))
	build = Build{version, i.Home.Path(folder, filepath.FromSlash(program))}
	if err := i.fetch(ctx, version); err != nil {
		return Build{}, false, err
	}
	if _, err := os.Stat(build.Program); err != nil {
		return Build{}, false, errcode.Errorf(errcode.Network, "the archive has no %s; check --mirror", i.Kind.ProgramIn(i.Platform))
	}
	if err := i.Try(ctx, build.Program); err != nil {
		return Build{}, false, fmt.Errorf("the download was not kept, since %w", err)
	}
	return build, true, store.WriteJSON(recordPath(i.Home, i.Kind), record{recordVersion, version, program})
}

// Uninstall removes the build of a kind, and reports whether there was one.
func Uninstall(home store.Home, kind Kind) (found bool, err error) {
	if _, found := Installed(home, kind); !found {
		return false, nil
	}
	unlock, err := lock(home)
	if err != nil {
		return true, err
	}
	defer unlock()
	return true, errors.Join(os.Remove(recordPath(home, kind)), os.RemoveAll(home.Path(folder, string(kind))))
}

func lock(home store.Home) (unlock func(), err error) {
	dir, err := home.Dir(folder)
	if err != nil {
		return nil, err
	}
	file := flock.New(filepath.Join(dir, "install.lock"))
	locked, err := file.TryLock()
	if err == nil && !locked {
		err = errcode.Errorf(errcode.Busy, "a browser is being downloaded already; wait for that to end")
	}
	return func() { _ = file.Close() }, err
}

// removeUnused keeps the build in use, and the one that it replaced, since a session may still be running that.
func removeUnused(home store.Home, kind Kind, replaced string) {
	current, _ := Installed(home, kind)
	entries, _ := os.ReadDir(home.Path(folder, string(kind))) // there may be no folder yet
	for _, entry := range entries {
		if entry.Name() != current.Version && entry.Name() != replaced {
			_ = os.RemoveAll(home.Path(folder, string(kind), entry.Name())) // the next install tries again
		}
	}
}

func (i Installer) resolve(ctx context.Context, version string) (string, error) {
	isVersion := regexp.MustCompile(`^\d{1,5}(\.\d{1,5}){3}$`).MatchString
	mirror, err := url.Parse(cmp.Or(i.Mirror, archivesHost))
	if err != nil || mirror.Host == "" || !strings.HasPrefix(mirror.Scheme, "http") {
		return "", errcode.Invalid("--mirror is no web address; write it like %s", archivesHost)
	}
	if version != "" {
		if !isVersion(version) {
			return "", errcode.Invalid("write a version with its four numbers, such as 131.0.6778.85, and not %.40q", version)
		}
		return version, nil
	}
	var answer strings.Builder
	if err := download(ctx, i.address(versionsHost, "LATEST_RELEASE_STABLE"), &answer, 1<<20, func(int64, int64) {}); err != nil {
		return "", err
	}
	version = strings.TrimSpace(answer.String())
	if !isVersion(version) {
		return "", errcode.Errorf(errcode.Network,
			"the server gave %.40q as the newest version; check --mirror, or name a version", version)
	}
	return version, nil
}

func (i Installer) address(host string, names ...string) string {
	return strings.TrimRight(cmp.Or(i.Mirror, host), "/") + "/" + path.Join(names...)
}

func (i Installer) fetch(ctx context.Context, version string) error {
	dir := i.Home.Path(folder, string(i.Kind), version)
	if err := errors.Join(os.RemoveAll(dir), os.MkdirAll(dir, 0o700)); err != nil {
		return err
	}
	archive, err := os.Create(filepath.Join(dir, "archive.zip"))
	if err != nil {
		return err
	}
	defer os.Remove(archive.Name()) //nolint:errcheck // it goes with the build at the latest
	address := i.address(archivesHost, version, i.Platform, fmt.Sprintf("%s-%s.zip", i.Kind, i.Platform))
	if err := errors.Join(download(ctx, address, archive, maxArchiveSize, i.Progress), archive.Close()); err != nil {
		return err
	}
	if err := unzip(archive.Name(), dir); err != nil {
		return errcode.Errorf(errcode.Network, "cannot unpack %s: %v", redact.Credentials(address), textfile.Cause(err))
	}
	return nil
}

func download(ctx context.Context, address string, to io.Writer, limit int64, progress func(done, total int64)) error {
	watched, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(stallTimeout, func() { cancel(errors.New("it has stalled")) })
	defer stall.Stop()
	failed := func(cause error) error {
		if wrapped, is := errors.AsType[*url.Error](cause); is {
			cause = wrapped.Err
		}
		return cmp.Or[error](ctx.Err(), errcode.Errorf(errcode.Network,
			"cannot download %s: %v; check the connection and HTTPS_PROXY, or give a --mirror", redact.Credentials(address), cause))
	}
	request, err := http.NewRequestWithContext(watched, http.MethodGet, address, nil)
	if err != nil {
		return failed(err)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return failed(err)
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusNotFound {
		return errcode.Errorf(errcode.NotFound, "there is no %s; check the version and --mirror", redact.Credentials(address))
	}
	if response.StatusCode != http.StatusOK {
		return failed(errors.New(response.Status))
	}
	buffer := make([]byte, 256<<10)
	for done := int64(0); max(done, response.ContentLength) <= limit; {
		n, readErr := response.Body.Read(buffer)
		if _, err := to.Write(buffer[:n]); err != nil {
			return fmt.Errorf("cannot store the download: %w", textfile.Cause(err))
		}
		done += int64(n)
		stall.Reset(stallTimeout)
		progress(done, response.ContentLength)
		if readErr == io.EOF {
			return nil
		}
		if readErr != nil {
			return failed(readErr)
		}
	}
	return failed(fmt.Errorf("it is larger than the limit of %d MB", limit>>20))
}
