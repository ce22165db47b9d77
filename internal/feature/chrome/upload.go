package chrome

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command/files"
	"github.com/deckhand/deckhand/internal/driver/action"
	"github.com/deckhand/deckhand/internal/feature/site/mediafile"
)

// maxMegabytes is for what must pass through memory. An upload by its path has no limit.
const maxMegabytes = 50

// source is where a file's content comes from.
type source struct {
	FilePath   string `json:"filePath" help:"a file under the client's roots"`
	FileURL    string `json:"fileUrl" help:"an http or https address to download, without the browser's cookies"`
	Base64Data string `json:"base64Data" is:"private" help:"the content"`
}

func (s source) Validate() error {
	if len(slices.DeleteFunc([]string{s.FilePath, s.FileURL, s.Base64Data}, func(given string) bool { return given == "" })) != 1 {
		return errors.New("give one of filePath, fileUrl and base64Data")
	}
	return nil
}

func (j *job) load(ctx context.Context, s source) (name string, content []byte, err error) {
	tooLarge := errcode.Invalid("the file is larger than %d MB, which is the limit here", maxMegabytes)
	switch {
	case s.Validate() != nil:
		return "", nil, errcode.Invalid("Invalid parameters: %v", s.Validate())
	case s.FilePath != "":
		resolved, err := j.files().Readable(s.FilePath)
		if err != nil {
			return "", nil, err
		}
		if info, err := os.Stat(resolved); err != nil || info.Size() > maxMegabytes<<20 {
			return "", nil, cmp.Or(err, tooLarge)
		}
		content, err = os.ReadFile(resolved)
		return filepath.Base(s.FilePath), content, err
	case s.FileURL != "":
		address, err := url.Parse(s.FileURL)
		if err != nil || address.Scheme != "http" && address.Scheme != "https" {
			return "", nil, errcode.Invalid("fileUrl is an http or https address; for a file of this machine, give filePath")
		}
		err = j.turn.MayOpen(s.FileURL)
		if err == nil {
			content, err = mediafile.Fetch(ctx, &j.call.Client.Settings, s.FileURL, maxMegabytes)
		}
		return strings.Trim(path.Base(address.Path), "/."), content, err
	case len(s.Base64Data) > base64.StdEncoding.EncodedLen(maxMegabytes<<20):
		return "", nil, tooLarge
	}
	encoded := s.Base64Data[strings.IndexByte(s.Base64Data, ',')+1:] // it may be a data: URL
	content, err = base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "=\r\n"))
	if err != nil {
		return "", nil, errcode.Invalid("base64Data is not base64: %v", err)
	}
	return "", content, nil
}

type uploadParams struct {
	Selector string `json:"selector" is:"required" help:"a file input, a button that opens a chooser, or a drop zone"`
	source
	FileName string `json:"fileName" help:"the name that the page sees, for fileUrl and base64Data"`
	Multiple bool   `json:"multiple" help:"accepted, and without effect: each call gives one file"`
	tabSelector
}

func (j *job) uploadFile(ctx context.Context, p uploadParams) (result, error) {
	if err := j.enter(ctx, p.tabSelector); err != nil {
		return result{}, err
	}
	target, err := j.target(element{selection: selection{Selector: p.Selector}})
	said, shown := "", p.FilePath
	if err == nil && p.FilePath != "" {
		said, err = j.step(ctx, "upload", targetArgs(target, "files", []string{p.FilePath})...)
	} else if err == nil {
		var kept string
		kept, err = j.keepForUpload(ctx, p)
		if err == nil {
			shown = filepath.Base(kept)
			said, err = j.act(ctx, func(ctx context.Context, a *action.Action) error { return a.Upload(ctx, target, []string{kept}) })
		}
	}
	j.lastAction = &actionMark{label: "upload"}
	return j.actionResult(said).with("files", []string{shown}, "selector", p.Selector, "fileCount", 1), err
}

// keepForUpload makes a file that lasts as long as the session, since a page reads it only when it wants to.
func (j *job) keepForUpload(ctx context.Context, p uploadParams) (string, error) {
	name, content, err := j.load(ctx, p.source)
	if err == nil && j.state.uploads == "" {
		j.state.uploads, err = os.MkdirTemp("", "deckhand-uploads-")
	}
	if err != nil {
		return "", err
	}
	folder, err := os.MkdirTemp(j.state.uploads, "")
	if err != nil {
		return "", err
	}
	kept, err := files.Claim(folder, cmp.Or(p.FileName, name, "uploaded-file"))
	if err != nil {
		return "", err
	}
	return kept, os.WriteFile(kept, content, 0o600)
}
