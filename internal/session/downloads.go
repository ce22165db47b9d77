package session

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/command/files"
	"github.com/deckhand/deckhand/internal/driver/browser"
)

const maxDownloads = 200

// A Download is a file that one of the session's pages sent to the disk.
type Download struct {
	GUID              string    `json:"guid"`
	URL               string    `json:"url"`
	SuggestedFilename string    `json:"suggestedFilename"`
	Path              string    `json:"resourceUri"` // once it is complete
	CreatedAt         time.Time `json:"createdAt"`
	Progress          int       `json:"progress"` // in percent, where the size is known
	State             string    `json:"state"`
	Bytes             int64     `json:"bytes"`

	total    int64
	overMB   int  // the limit that it went past
	reported bool // a reply has told of its end
	awaited  bool
	checked  bool // FinishDownloads has dealt with it
	cancel   func()
}

func (d Download) String() string {
	name := textfmt.Quote(textfmt.Shorten(d.SuggestedFilename, 100))
	switch {
	case d.State == browser.Completed:
		return fmt.Sprintf("downloaded %s, %s, to %s", name, textfmt.Count(int(d.Bytes), "byte"), textfmt.QuotePath(d.Path))
	case d.State == browser.Cancelled && d.overMB > 0:
		return fmt.Sprintf("the download of %s was stopped, since it is over max_download_mb, %d", name, d.overMB)
	case d.State == browser.Cancelled:
		return fmt.Sprintf("the download of %s failed after %s", name, textfmt.Count(int(d.Bytes), "byte"))
	case d.total > 0:
		return fmt.Sprintf("downloading %s: %d%% of %d bytes", name, d.Progress, d.total)
	}
	return fmt.Sprintf("downloading %s: %s so far", name, textfmt.Count(int(d.Bytes), "byte"))
}

// Downloading implements browser.Owner.
func (s *Session) Downloading(frame string, began browser.Download) func(browser.Download) {
	s.mu.Lock()
	defer s.mu.Unlock()
	source := s.tabOf(func(t *tab) bool { return t.page != nil && t.page.Frame(frame) != nil })
	if source == nil {
		return nil
	}
	d := &Download{
		GUID: began.GUID, URL: textfmt.Shorten(began.URL, 2000), SuggestedFilename: began.SuggestedFilename, CreatedAt: time.Now(),
		State: began.State,
	}
	s.downloads = append(s.downloads[max(len(s.downloads)-maxDownloads, 0):], d)
	source.page.Actions.NoteDownload(frame)
	return func(now browser.Download) {
		path := now.FilePath
		if now.State == browser.Completed && filepath.Base(path) == d.GUID {
			path = renameDownload(path, d.SuggestedFilename)
		}
		if now.State == browser.Cancelled && filepath.Base(path) == d.GUID {
			_ = os.Remove(path + ".crdownload") // the browser may have done so, or may do it only later
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		d.State = now.State
		if now.State != browser.Cancelled || now.ReceivedBytes > 0 { // an abandoned download keeps its last figures
			d.Bytes, d.total = int64(now.ReceivedBytes), int64(now.TotalBytes)
		}
		d.cancel = now.Cancel
		limit := s.Settings().MaxDownloadMB
		if limit > 0 && d.overMB == 0 && now.Cancel != nil && max(d.Bytes, d.total)>>20 >= int64(limit) {
			d.overMB = limit
			now.Cancel()
		}
		if d.total > 0 {
			d.Progress = int(100 * d.Bytes / d.total)
		}
		if d.State == browser.Completed {
			d.Path, d.Progress = path, 100
		}
		if d.State != browser.InProgress && d.awaited && !d.reported {
			s.announce("%s", d)
		}
		close(s.changed)
		s.changed = make(chan struct{})
	}
}

// renameDownload gives a finished download a free name close to the site's. If that fails, it keeps its id.
func renameDownload(path, suggested string) string {
	named, err := files.Claim(filepath.Dir(path), suggested)
	if err != nil {
		return path
	}
	if err := store.Rename(path, named); err != nil {
		_ = os.Remove(named)
		return path
	}
	return named
}

// Downloads lists the session's downloads, after waiting up to timeout for them to end.
func (t *Turn) Downloads(ctx context.Context, timeout time.Duration) []Download {
	return t.awaitDownloads(ctx, timeout, func(*Download) bool { return true })
}

// AwaitDownload waits until one of the session's downloads, past or to come, is wanted, and returns the newest such.
func (t *Turn) AwaitDownload(ctx context.Context, wanted func(Download) bool) (Download, error) {
	for {
		t.mu.Lock()
		for _, d := range slices.Backward(t.downloads) {
			if wanted(*d) {
				defer t.mu.Unlock()
				d.reported = d.State != browser.InProgress
				return *d, nil
			}
		}
		changed := t.changed
		t.mu.Unlock()
		select {
		case <-changed:
		case <-ctx.Done():
			return Download{}, context.Cause(ctx)
		}
	}
}

func (t *Turn) awaitDownloads(ctx context.Context, timeout time.Duration, wanted func(*Download) bool) []Download {
	if deadline, has := ctx.Deadline(); has {
		timeout = min(timeout, time.Until(deadline)-time.Second)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	chosen := slices.DeleteFunc(slices.Clone(t.downloads), func(d *Download) bool { return !wanted(d) })
	if len(chosen) == 0 {
		return []Download{}
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	for _, d := range chosen {
		d.awaited = false
		for d.State == browser.InProgress && ctx.Err() == nil {
			progress, changed := command.Progress{Done: float64(d.Bytes), Total: float64(d.total), Message: d.String()}, t.changed
			t.mu.Unlock()
			t.call.Report(progress)
			select {
			case <-changed:
			case <-ctx.Done():
			}
			t.mu.Lock()
		}
	}
	list := make([]Download, len(chosen))
	for i, d := range chosen {
		d.awaited, d.reported = true, d.State != browser.InProgress
		list[i] = *d
	}
	return list
}
