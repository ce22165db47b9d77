package page

import (
	"context"

	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
)

// A FileChooser is a file dialog that the page asked for, and that the browser handed to us.
type FileChooser struct {
	Doc      *Document
	Multiple bool
	node     int
}

// HasInput is false for the File System Access picker where package prompt has not replaced it: the browser lets
// no program answer it.
func (c *FileChooser) HasInput() bool { return c.node != 0 }

// Input is the chooser's element, which is valid until the document's next Release.
func (c *FileChooser) Input(ctx context.Context) (Handle, error) {
	return c.Doc.resolveOne(ctx, c.node)
}

// FileChooser returns the one that is open, or nil.
func (p *Page) FileChooser() *FileChooser { return locked(p, func() *FileChooser { return p.chooser }) }

// TakeFileChooser returns it, and forgets it.
func (p *Page) TakeFileChooser() (chooser *FileChooser) {
	p.change(func() { chooser, p.chooser = p.chooser, nil })
	return chooser
}

// InterceptFileChoosers takes the choosers of a shared browser from its person, until restore is called.
// In any other browser they always come to us.
func (p *Page) InterceptFileChoosers() (restore func()) {
	if !p.options.Shared {
		return func() {}
	}
	set := func(enabled bool) {
		for _, session := range p.Sessions() {
			protocol.PageSetInterceptFileChooserDialog{Enabled: enabled}.Send(session)
		}
	}
	set(true)
	return func() { set(false) }
}
