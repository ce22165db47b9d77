package browser

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/deckhand/deckhand/internal/base/textfile"
	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
)

// A gridSlot is one session in a Grid. It carries files to and from the disk of the node.
type gridSlot struct {
	grid
	browser *cdp.Session
	// profileDir is the one folder known to be writable there, and the driver deletes it with the session.
	profileDir string
}

func (s *gridSlot) reachable(ctx context.Context, path string) (copied string, err error) {
	archive, err := zipped(path)
	if err == nil {
		err = s.ask(ctx, http.MethodPost, "se/file", map[string]any{"file": archive}, &copied)
	}
	if err != nil {
		return "", fmt.Errorf("cannot copy %q to the Grid's node: %w", filepath.Base(path), textfile.Cause(err))
	}
	return copied, nil
}

func zipped(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	entry, err := writer.Create(filepath.Base(path))
	if err == nil {
		_, err = io.Copy(entry, file)
	}
	err = errors.Join(err, writer.Close())
	return archive.Bytes(), err
}

// inDownloads is a path on the node, whose system may not be ours.
func (s *gridSlot) inDownloads(names ...string) string {
	separator := "/"
	if !strings.HasPrefix(s.profileDir, "/") {
		separator = `\`
	}
	return strings.Join(append([]string{s.profileDir, "deckhand-downloads"}, names...), separator)
}

func (s *gridSlot) deliver(download Download, notify func(Download)) {
	if err := s.fetch(context.Background(), s.inDownloads(download.GUID), download.FilePath, int64(download.ReceivedBytes)); err != nil {
		_ = os.Remove(download.FilePath)
		download.State = Cancelled
	}
	notify(download)
}

// fetch has the browser read the file, through a file input in a tab of its own. The Grid's
// managed downloads would need an option on every node, and see only the browser's default context.
func (s *gridSlot) fetch(ctx context.Context, remote, local string, size int64) error {
	tab, err := protocol.TargetCreateTarget{URL: "about:blank", Background: true}.Call(ctx, s.browser)
	if err != nil {
		return err
	}
	defer protocol.TargetCloseTarget(tab).Send(s.browser)
	attached, err := protocol.TargetAttachToTarget{TargetID: tab.TargetID, Flatten: true}.Call(ctx, s.browser)
	if err != nil {
		return err
	}
	reader := s.browser.Child(attached.SessionID)
	handle, err := openBlob(ctx, reader, remote)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(local), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(local, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	copied, err := copyBlob(ctx, file, reader, handle)
	if err == nil && copied != size {
		err = io.ErrUnexpectedEOF
	}
	return errors.Join(err, file.Close())
}

func openBlob(ctx context.Context, tab *cdp.Session, path string) (handle string, err error) {
	input, err := protocol.RuntimeEvaluate{Expression: `Object.assign(document.createElement("input"), {type: "file"})`}.Call(ctx, tab)
	if err != nil {
		return "", err
	}
	err = protocol.DOMSetFileInputFiles{ObjectID: input.Result.ObjectID, Files: []string{path}}.Call(ctx, tab)
	if err != nil {
		return "", err
	}
	// The browser passes a blob of text through a UTF-8 decoder, unless it is given another type.
	const asBytes = `function () { return this.files[0].slice(0, undefined, "application/octet-stream") }`
	file, err := protocol.RuntimeCallFunctionOn{ObjectID: input.Result.ObjectID, FunctionDeclaration: asBytes}.Call(ctx, tab)
	if err != nil {
		return "", err
	}
	blob, err := protocol.IOResolveBlob{ObjectID: file.Result.ObjectID}.Call(ctx, tab)
	return "blob:" + blob.UUID, err
}

func copyBlob(ctx context.Context, out io.Writer, tab *cdp.Session, handle string) (copied int64, err error) {
	for {
		chunk, err := protocol.IORead{Handle: handle, Size: 1 << 20}.Call(ctx, tab)
		if err != nil {
			return copied, err
		}
		var data io.Reader = strings.NewReader(chunk.Data)
		if chunk.Base64Encoded {
			data = base64.NewDecoder(base64.StdEncoding, data)
		}
		n, err := io.Copy(out, data)
		copied += n
		if err != nil || chunk.EOF {
			return copied, err
		}
	}
}
