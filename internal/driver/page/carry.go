package page

// For a tab that the browser keeps from local files: their content goes to js/carry.js, whose events are not trusted ones.

import (
	"cmp"
	"context"
	"errors"
	"io"
	"mime"
	"os"
	"path/filepath"
	"strings"

	"github.com/deckhand/deckhand/internal/driver/cdp"
)

const carriedPiece = 4 << 20

// carry builds the files in the document, and returns the agent that has them.
func (d *document) carry(ctx context.Context, paths []string) (*agent, error) {
	if err := d.call(ctx, nil, "beginCarrying"); err != nil {
		return nil, err
	}
	for _, path := range paths {
		if err := d.carryFile(ctx, path); err != nil {
			return nil, err
		}
	}
	return d.install(ctx)
}

func (d *document) carryFile(ctx context.Context, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	for piece := make([]byte, carriedPiece); err == nil; {
		var n int
		if n, err = file.Read(piece); n > 0 {
			err = cmp.Or(d.call(ctx, nil, "carryPiece", piece[:n]), err)
		}
	}
	if !errors.Is(err, io.EOF) {
		return err
	}
	kind, _, _ := strings.Cut(mime.TypeByExtension(filepath.Ext(path)), ";")
	return d.call(ctx, nil, "carryFile", filepath.Base(path), kind, info.ModTime().UnixMilli())
}

func (d *document) giveCarried(ctx context.Context, input handle, paths []string) (*cdp.Pending, error) {
	carrier, err := d.carry(ctx, paths)
	if err != nil {
		return nil, err
	}
	return d.session.Send("Runtime.callFunctionOn", carrier.invocation("giveCarried", []any{input}, cdp.Params{})), nil
}

func (e element) dragCarried(ctx context.Context, paths []string) (dragger, error) {
	carrier, err := e.doc.carry(ctx, paths)
	return func(kind string) *cdp.Pending {
		event := strings.Replace(strings.ToLower(kind), "cancel", "leave", 1)
		return e.doc.session.Send("Runtime.callFunctionOn", carrier.invocation("dragCarried", []any{e.id, event}, cdp.Params{}))
	}, err
}
