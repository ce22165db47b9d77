package action

import (
	"context"
	"errors"
	"io"
	"mime"
	"os"
	"path/filepath"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
	"github.com/deckhand/deckhand/internal/driver/page"
)

// chunkSize is how much of a file one CDP message carries.
const chunkSize = 4 << 20

// A stagedFile is a local file, with the path by which the browser can read it.
type stagedFile struct {
	name, path string
	size       int64
	isFolder   bool
}

type stagedFiles []stagedFile

// A receivedFile is a File object as the page has it.
type receivedFile struct {
	Size     int64
	Readable bool
}

func stageFiles(ctx context.Context, p *page.Page, paths []string) (stagedFiles, error) {
	reachable, err := p.BrowserTab().Reachable(ctx, paths)
	if err != nil {
		return nil, err
	}
	files := make(stagedFiles, len(paths))
	for i, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return nil, err
		}
		if info.IsDir() && p.BrowserTab().ReadsNoFiles() {
			return nil, errcode.Errorf(errcode.Unsupported, "to give a folder, turn on \"Allow access to file URLs\" for the extension")
		}
		files[i] = stagedFile{filepath.Base(path), reachable[i], info.Size(), info.IsDir()}
	}
	return files, nil
}

func (files stagedFiles) names() (names []string) {
	for _, file := range files {
		names = append(names, file.name)
	}
	return names
}

func (files stagedFiles) paths() (paths []string) {
	for _, file := range files {
		paths = append(paths, file.path)
	}
	return paths
}

// firstMissing returns the first file that is not among those received, whole and in order, or nil.
func (files stagedFiles) firstMissing(received []receivedFile) *stagedFile {
	for i, file := range files {
		if i >= len(received) || !received[i].Readable || received[i].Size != file.size {
			return &file
		}
	}
	return nil
}

// prepare makes sure that a document can have the files, before the page is told of any.
func (files stagedFiles) prepare(ctx context.Context, doc *page.Document) error {
	if files.hasFolder() {
		return nil
	}
	if doc.Page.BrowserTab().ReadsNoFiles() {
		return files.copyInto(ctx, doc)
	}
	// CDP accepts any path, so they are tried on an input that the page cannot see.
	probe, err := doc.CallForHandle(ctx, "detachedFileInput")
	if err != nil {
		return err
	}
	doc.CallAsync("watchFiles", probe)
	if err := doc.Await(ctx, files.give(doc, probe), nil); err != nil {
		return err
	}
	var received []receivedFile
	if err := doc.Call(ctx, &received, "receivedFiles"); err != nil {
		return err
	}
	if missing := files.firstMissing(received); missing != nil {
		return errcode.Errorf(errcode.Unsupported, "the browser cannot read %s, so the page was given nothing; "+
			"it may run on another machine or in a sandbox, or with a locale that lacks the name's characters", textfmt.Quote(missing.name))
	}
	return nil
}

// give must only get a file input: anything else kills the renderer.
func (files stagedFiles) give(doc *page.Document, input page.Handle) *cdp.Pending {
	if doc.Page.BrowserTab().ReadsNoFiles() {
		return doc.CallAsync("setInputFiles", input)
	}
	return protocol.DOMSetFileInputFiles{ObjectID: string(input), Files: files.paths()}.Send(doc.Session)
}

// copyInto builds the files in the document, for a tab that the browser keeps from local ones. Their events are not trusted.
func (files stagedFiles) copyInto(ctx context.Context, doc *page.Document) error {
	if err := doc.Call(ctx, nil, "beginUpload"); err != nil {
		return err
	}
	for _, file := range files {
		if err := file.copyInto(ctx, doc); err != nil {
			return err
		}
	}
	return nil
}

func (f stagedFile) copyInto(ctx context.Context, doc *page.Document) error {
	file, err := os.Open(f.path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	for chunk := make([]byte, chunkSize); ; {
		n, err := file.Read(chunk)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return err
		}
		if err := doc.Call(ctx, nil, "addChunk", chunk[:n]); err != nil {
			return err
		}
	}
	kind, _, _ := strings.Cut(mime.TypeByExtension(filepath.Ext(f.name)), ";")
	return doc.Call(ctx, nil, "endFile", f.name, kind, info.ModTime().UnixMilli())
}
