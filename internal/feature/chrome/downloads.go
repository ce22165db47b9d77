package chrome

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"mime"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/clock"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/browser"
	"github.com/deckhand/deckhand/internal/session"
)

const (
	// A download that the person began this shortly before the session did still counts.
	recentDownload = time.Minute
	// chrome.downloads has no event for progress, so it is polled.
	downloadPollInterval = 100 * time.Millisecond
)

// A download has the members of chrome.downloads.DownloadItem.
type download struct {
	ID        any    `json:"id"`
	Filename  string `json:"filename"`
	URL       string `json:"url"`
	MIME      string `json:"mime"`
	FileSize  int64  `json:"fileSize"`
	State     string `json:"state"`
	Danger    string `json:"danger,omitempty"`
	StartTime string `json:"startTime"`
	EndTime   string `json:"endTime,omitempty"`
	Exists    bool   `json:"exists"`
	Error     string `json:"error,omitempty"`
}

func downloadOf(d session.Download) download {
	states := map[string]string{browser.InProgress: "in_progress", browser.Completed: "complete", browser.Cancelled: "interrupted"}
	item := download{
		ID: d.GUID, Filename: cmp.Or(d.Path, d.SuggestedFilename), URL: d.URL,
		MIME: mime.TypeByExtension(filepath.Ext(d.SuggestedFilename)), FileSize: d.Bytes,
		State:     states[d.State],
		StartTime: d.CreatedAt.UTC().Format(time.RFC3339Nano),
	}
	if info, err := os.Stat(d.Path); err == nil {
		item.Exists, item.EndTime = true, info.ModTime().UTC().Format(time.RFC3339Nano)
	}
	return item
}

type downloadParams struct {
	FilenameContains string `json:"filenameContains" help:"a part of the file's name or address"`
	TimeoutMs        *int   `json:"timeoutMs" min:"0" max:"300000" help:"60000 by default"`
	WaitForComplete  *bool  `json:"waitForComplete" help:"false answers as soon as it has begun"`
}

func (p downloadParams) Wait() time.Duration { return millis(p.TimeoutMs, time.Minute) }

// handleDownload takes the newest download that no call has returned as finished, since an action has usually begun it already.
func (j *job) handleDownload(ctx context.Context, p downloadParams) (result, error) {
	var running *download
	wanted := func(d download) bool {
		matches := strings.Contains(strings.ToLower(filepath.Base(d.Filename)+" "+d.URL), strings.ToLower(p.FilenameContains))
		if d.Filename == "" || !matches || slices.Contains(j.state.reported, fmt.Sprint(d.ID)) {
			return false
		}
		if d.State == "in_progress" && *cmp.Or(p.WaitForComplete, new(true)) {
			running = &d
		}
		return running == nil || running.ID == d.ID && d.State != "in_progress"
	}
	limited, cancel := context.WithTimeout(ctx, p.Wait())
	defer cancel()
	found, err := j.awaitDownload(ctx, limited, wanted)
	switch timedOut := errors.Is(err, context.DeadlineExceeded); {
	case timedOut && running != nil:
		name := textfmt.Quote(filepath.Base(running.Filename))
		return result{}, errcode.Errorf(errcode.Timeout, "%s is still downloading; call again to wait longer", name)
	case timedOut:
		return result{}, errcode.Errorf(errcode.Timeout, "no such download began in %s", p.Wait())
	case err != nil:
		return result{}, err
	case found.State != "in_progress":
		j.state.reported = append(j.state.reported, fmt.Sprint(found.ID))
	}
	found.URL = textfmt.Shorten(redact.Credentials(found.URL), 500)
	if found.State == "interrupted" {
		err := errcode.Errorf(errcode.Network, "the download of %s failed", textfmt.Quote(filepath.Base(found.Filename)))
		return result{}, withFields(err, "download", found)
	}
	return succeeded("download", found), nil
}

// awaitDownload offers wanted the newest first, at least once, and until limited ends.
func (j *job) awaitDownload(ctx, limited context.Context, wanted func(download) bool) (download, error) {
	if j.extension == nil {
		own, err := j.turn.AwaitDownload(limited, func(d session.Download) bool { return wanted(downloadOf(d)) })
		return downloadOf(own), err
	}
	since := j.turn.Created.Add(-recentDownload).UTC().Format(time.RFC3339)
	search := query{"startedAfter": since, "orderBy": []string{"-startTime"}, "limit": 200}
	for {
		var items []download
		if err := j.extension.API(ctx, "downloads.search", &items, search); err != nil {
			return download{}, err
		}
		for _, item := range items {
			// A page's own files have its address after blob:.
			if (strings.HasPrefix(item.URL, "blob:null") || j.turn.MayOpen(strings.TrimPrefix(item.URL, "blob:")) == nil) && wanted(item) {
				return item, nil
			}
		}
		if err := clock.Sleep(limited, downloadPollInterval); err != nil {
			return download{}, err
		}
	}
}
