package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/base/textfile"
	"github.com/deckhand/deckhand/internal/feature/search/encoder"
)

const (
	defaultEndpoint = "https://huggingface.co"
	newest          = "main"
	maxFileSize     = 4 << 30
	// A hub that sends nothing for this long has stalled.
	stallTimeout = 2 * time.Minute
	maxRedirects = 10
)

// A Hub is Hugging Face, or a mirror of it.
type Hub struct {
	// Endpoint is "" for Hugging Face itself.
	Endpoint string
	// Progress is called with how much of a file is there. total is 0 if the hub did not say.
	Progress func(file string, done, total int64)
}

// Pull downloads whatever of a model is missing or damaged, and says how many bytes that took.
func (h Hub) Pull(ctx context.Context, m Model) (fetched int64, err error) {
	if m.isLocal {
		return 0, errcode.Invalid("%s is a folder, so there is nothing to download; name a model, such as %s", m.Name, Default)
	}
	h.Endpoint = strings.TrimRight(cmp.Or(h.Endpoint, defaultEndpoint), "/")
	if parsed, err := url.Parse(h.Endpoint); err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return 0, errcode.Invalid("HF_ENDPOINT is no web address; write it as %s, or unset it", defaultEndpoint)
	}
	wanted := m.pinned
	if wanted.Files == nil {
		wanted, err = h.describe(ctx, m)
		if err != nil {
			return 0, err
		}
	}
	if err := os.MkdirAll(filepath.Join(m.Dir, filepath.Dir(encoder.PoolingFile)), 0o700); err != nil {
		return 0, err
	}
	lock := flock.New(filepath.Join(m.Dir, "pull.lock"))
	defer lock.Close()
	locked, err := lock.TryLock()
	if err != nil {
		return 0, err
	}
	if !locked {
		return 0, errcode.Errorf(errcode.Busy, "%s is being downloaded already; wait for that to end", m.Name)
	}
	unusable := func(why error) error {
		_ = lock.Close() // Windows removes no open file
		os.RemoveAll(m.Dir)
		return errcode.Errorf(errcode.Unsupported, "%s cannot be used: %v", m.Name, why)
	}
	for _, f := range wanted.Files {
		if f.Name == encoder.WeightsFile { // the last, and the only large one
			if err := encoder.Check(m.Dir); err != nil {
				return fetched, unusable(err)
			}
		}
		path := filepath.Join(m.Dir, f.Name)
		n, err := h.fetch(ctx, h.address(m, wanted.Revision, f.Name), f, path)
		if errcode.Of(err) == errcode.NotFound { // some mirrors know no revisions; the checksum still decides
			n, err = h.fetch(ctx, h.address(m, newest, f.Name), f, path)
		}
		fetched += n
		if err != nil {
			return fetched, err
		}
	}
	loaded, err := encoder.Load(m.Dir)
	if err != nil {
		return fetched, unusable(err)
	}
	loaded.Close()
	return fetched, store.WriteJSON(filepath.Join(m.Dir, manifestFile), wanted)
}

func (h Hub) address(m Model, revision, name string) string {
	return h.Endpoint + "/" + m.Name + "/resolve/" + url.PathEscape(revision) + "/" + name
}

// describe asks the hub for the newest revision and its checksums.
func (h Hub) describe(ctx context.Context, m Model) (manifest, error) {
	// The hub states a large file's checksum as it sends us on to its storage, which has tags of its own.
	client := &http.Client{Timeout: stallTimeout, CheckRedirect: func(next *http.Request, earlier []*http.Request) error {
		if next.Response.Header.Get("X-Linked-Etag") != "" || len(earlier) > maxRedirects {
			return http.ErrUseLastResponse
		}
		return nil
	}}
	found, isChecksum := manifest{Version: manifestVersion}, regexp.MustCompile(`^([0-9a-f]{40}|[0-9a-f]{64})$`)
	for _, name := range encoder.Files() {
		request, err := http.NewRequestWithContext(ctx, http.MethodHead, h.address(m, cmp.Or(found.Revision, newest), name), nil)
		if err != nil {
			return found, err
		}
		response, err := client.Do(request)
		if err != nil {
			return found, unreachable(ctx, err)
		}
		_ = response.Body.Close() // it is empty
		sum := strings.Trim(strings.TrimPrefix(cmp.Or(response.Header.Get("X-Linked-Etag"), response.Header.Get("Etag")), "W/"), `"`)
		switch {
		case response.StatusCode == http.StatusNotFound && encoder.IsOptional(name):
			continue
		case response.StatusCode >= http.StatusBadRequest:
			return found, refused(name, response)
		case !isChecksum.MatchString(sum):
			return found, errcode.Errorf(errcode.Network, "the hub gave no checksum for %s; check HF_ENDPOINT", name)
		}
		found.Revision = cmp.Or(found.Revision, response.Header.Get("X-Repo-Commit"), newest)
		found.Files = append(found.Files, file{name, sum})
	}
	return found, nil
}

// fetch gives a file its name only once it is whole, and until then keeps what has come for the next try.
func (h Hub) fetch(ctx context.Context, address string, f file, path string) (int64, error) {
	if f.isAt(path) {
		return 0, nil
	}
	partial := path + "." + f.Checksum[:8] + ".part"
	fetched, resumed, err := h.resume(ctx, address, f.Name, partial)
	if err != nil {
		return fetched, err
	}
	if f.isAt(partial) {
		return fetched, os.Rename(partial, path)
	}
	if err := os.Remove(partial); err != nil {
		return fetched, err
	}
	if resumed { // the damage may be in the part that was kept
		more, err := h.fetch(ctx, address, f, path)
		return fetched + more, err
	}
	return fetched, errcode.Errorf(errcode.Network,
		"%s arrived with the wrong checksum, and was discarded; try again, or with another HF_ENDPOINT", f.Name)
}

// resume appends the rest of a file to partial. resumed is false if it had to start from the beginning.
func (h Hub) resume(ctx context.Context, address, name, partial string) (fetched int64, resumed bool, err error) {
	out, err := os.OpenFile(partial, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return 0, false, err
	}
	defer func() {
		if closeErr := out.Close(); err == nil {
			err = closeErr
		}
	}()
	kept, err := out.Seek(0, io.SeekEnd)
	if err != nil {
		return 0, false, err
	}
	limited, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stallTimer := time.AfterFunc(stallTimeout, func() { cancel(errors.New("it has stalled")) })
	defer stallTimer.Stop()
	request, err := http.NewRequestWithContext(limited, http.MethodGet, address, nil)
	if err != nil {
		return 0, false, err
	}
	if kept > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", kept))
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, false, unreachable(ctx, err)
	}
	defer response.Body.Close()
	switch status := response.StatusCode; {
	case status == http.StatusRequestedRangeNotSatisfiable && kept > 0:
		return 0, true, nil
	case status == http.StatusOK:
		kept = 0
		_, seekErr := out.Seek(0, io.SeekStart)
		truncateErr := out.Truncate(0)
		if seekErr != nil || truncateErr != nil {
			return 0, false, fmt.Errorf("cannot write %s afresh", name)
		}
	case status != http.StatusPartialContent:
		return 0, false, refused(name, response)
	}
	var total int64
	if response.ContentLength >= 0 {
		total = kept + response.ContentLength
	}
	for buffer := make([]byte, 256<<10); max(total, kept+fetched) <= maxFileSize; {
		n, readErr := response.Body.Read(buffer)
		if _, err := out.Write(buffer[:n]); err != nil {
			return fetched, false, fmt.Errorf("cannot store %s: %w", name, textfile.Cause(err))
		}
		fetched += int64(n)
		stallTimer.Reset(stallTimeout)
		if h.Progress != nil && n > 0 {
			h.Progress(name, kept+fetched, total)
		}
		switch {
		case readErr == io.EOF:
			return fetched, kept > 0, nil
		case readErr != nil && ctx.Err() != nil:
			return fetched, false, ctx.Err()
		case readErr != nil:
			return fetched, false, errcode.Errorf(errcode.Network,
				"the download of %s broke off (%v); run this again, and it goes on from there", name, readErr)
		}
	}
	return fetched, false, errcode.Errorf(errcode.Unsupported, "%s is larger than the limit of %d GB", name, maxFileSize>>30)
}

func unreachable(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if wrapped, is := errors.AsType[*url.Error](err); is {
		err = wrapped.Err // a mirror's address may hold a password
	}
	return errcode.Errorf(errcode.Network, "cannot reach the hub (%v); check the connection, or set HF_ENDPOINT to a mirror", err)
}

func refused(name string, response *http.Response) error {
	switch response.StatusCode {
	case http.StatusNotFound, http.StatusUnauthorized, http.StatusForbidden:
		return errcode.Errorf(errcode.NotFound,
			"the hub has no public %s for that model (%s); check its name and HF_ENDPOINT", name, response.Status)
	}
	return errcode.Errorf(errcode.Network,
		"the hub answered %s for %s; try again later, or set HF_ENDPOINT to a mirror", response.Status, name)
}
