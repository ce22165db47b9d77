package browser

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/base/textfile"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/command/files"
	"github.com/deckhand/deckhand/internal/driver/browser"
	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/driver/page"
	"github.com/deckhand/deckhand/internal/feature/browser/document"
	"github.com/deckhand/deckhand/internal/session"
)

// downloadTimeout is how long a reading waits for a download that is under way.
const downloadTimeout = 15 * time.Second

// fileParams choose a document, and a part of it.
type fileParams struct {
	File  string `json:"file" help:"read this in place of the page: a download's name, in which * matches anything, or a path"`
	Pages string `json:"pages" is:"unlisted" help:"of a PDF, such as 3, 2-5, 7- or 1,4"`
	Sheet string `json:"sheet" is:"unlisted" help:"of a workbook, by name or number; for table, also the number of a document's table"`
}

// Scope implements [command.Scoper]: a file needs no browser.
func (p fileParams) Scope(declared command.Scope) command.Scope {
	if p.File != "" {
		return command.Browser
	}
	return declared
}

func (p fileParams) refuseTarget(target locator.Target) error {
	if p.File != "" && !target.IsZero() {
		return errors.New("give file or a target, not both")
	}
	return nil
}

// documents serves the commands that can read a file, or a PDF in the tab.
type documents struct {
	home   store.Home
	reader *document.Reader
}

func (d documents) access(call *command.Call) files.Access {
	return files.Access{Home: d.home, Client: call.Client}
}

// readFileOrTab reads the file, or with none, the first PDF that the tab shows.
func (d documents) readFileOrTab(
	ctx context.Context, call *command.Call, file string, request document.Request,
) (*document.Document, error) {
	if file != "" {
		return d.readFile(ctx, call, file, request)
	}
	shown, err := session.Of(call).Page.Content.PDFs(ctx, locator.Target{}, locator.Timeout{})
	if err != nil {
		return nil, err
	}
	if shown == nil {
		return nil, errNoPDF()
	}
	return d.readShown(ctx, shown[0], request)
}

func errNoPDF() error { return errcode.Invalid("the tab shows no PDF, so pages and sheet need a file") }

func (d documents) readShown(ctx context.Context, shown *page.Document, request document.Request) (_ *document.Document, err error) {
	request.Name = "document.pdf"
	if address, err := url.Parse(shown.Frame.URL()); err == nil && strings.EqualFold(path.Ext(address.Path), ".pdf") {
		request.Name = path.Base(address.Path)
	}
	request.Data, err = shown.PDF(ctx, document.MaxFileSize)
	if err != nil {
		return nil, err
	}
	return d.reader.Read(ctx, request)
}

func (d documents) readFile(ctx context.Context, call *command.Call, name string, request document.Request) (*document.Document, error) {
	found, err := d.findFile(ctx, call, name)
	if err != nil {
		return nil, err
	}
	request.Name = filepath.Base(found)
	request.Data, err = readBounded(found)
	if err != nil {
		return nil, errcode.Invalid("cannot read %s: %v", textfmt.Quote(request.Name), textfile.Cause(err))
	}
	return d.reader.Read(ctx, request)
}

func readBounded(name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, document.MaxFileSize+1))
	if len(data) > document.MaxFileSize {
		return nil, fmt.Errorf("it is larger than the limit of %d MB", document.MaxFileSize>>20)
	}
	return data, err
}

// findFile prefers the session's latest download of that name. One that failed does not give way to an older one.
func (d documents) findFile(ctx context.Context, call *command.Call, name string) (string, error) {
	escaped, isURI := strings.CutPrefix(name, "download://")
	if unescaped, err := url.PathUnescape(escaped); isURI && err == nil {
		name = unescaped
	}
	turn := session.Of(call)
	download, found := latestDownload(turn.Downloads(ctx, 0), name)
	if found && download.State == browser.InProgress {
		download, found = latestDownload(turn.Downloads(ctx, downloadTimeout), name)
	}
	switch {
	case found && download.State == browser.InProgress:
		return "", errcode.Errorf(errcode.Busy, "it is not there yet: %s", download)
	case found && download.Path == "":
		return "", errcode.Errorf(errcode.NotFound, "%s", download)
	case found:
		return download.Path, nil
	case isURI || strings.Contains(name, "*"):
		return "", errcode.Errorf(errcode.NotFound, "this session has no download %s", textfmt.Quote(name))
	}
	resolved, err := d.access(call).Readable(name)
	if err != nil && filepath.Base(name) == name {
		// An earlier session may have downloaded it, or an agent saved it there.
		if saved, savedErr := d.access(call).Readable(filepath.Join(call.Client.Settings.Downloads, name)); savedErr == nil {
			return saved, nil
		}
	}
	return resolved, err
}

func latestDownload(all []session.Download, name string) (session.Download, bool) {
	pattern := strings.NewReplacer(`\`, `\\`, "[", `\[`, "?", `\?`).Replace(name)
	for _, download := range slices.Backward(all) {
		matches, _ := path.Match(pattern, download.SuggestedFilename) // only * is left to be special
		if matches || download.Path != "" && filepath.Base(download.Path) == name {
			return download, true
		}
	}
	return session.Download{}, false
}
