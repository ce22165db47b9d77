package page

// What a plugin's script needs beside locators. Nobody reads the words of its actions, so what they
// would tell a reader must be had as values.

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
)

// Traffic is the log and the rules of the page's session, or nil.
func (p *Page) Traffic() *Traffic { return p.options.Traffic }

// Visit differs after every navigation, be it to the same address or within the document. Anyone may call it.
func (p *Page) Visit() string {
	return locked(p, func() string { return p.main.doc.loader + " " + p.main.url })
}

// A TreeFrame is a frame under the id that a [Locator] takes.
type TreeFrame struct {
	ID     string `json:"id"`
	Parent string `json:"parent"`
	Name   string `json:"name"`
	URL    string `json:"url"`
}

// FrameTree lists the frames, the main one first.
func (p *Page) FrameTree() (frames []TreeFrame) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, f := range p.main.below() {
		frames = append(frames, TreeFrame{f.id, cmp.Or(f.parent, &frame{}).id, f.name, f.url})
	}
	return frames
}

// IsChoosing reports whether a file chooser waits for [Action.Upload].
func (p *Page) IsChoosing() bool { return locked(p, func() bool { return p.chooser != nil }) }

// Reached reports whether the page is at domcontentloaded, load or networkidle, and on its way to no other.
func (p *Page) Reached(state string) bool {
	return locked(p, func() bool {
		d := p.main.doc
		if going := p.main.going; going != nil && going.started || d.parsed.IsZero() {
			return false
		}
		return state == "domcontentloaded" || d.loaded && (state == "load" || p.idleFrom().Before(time.Now()))
	})
}

// Resize changes the viewport, and no other part of the emulation.
func (p *Page) Resize(ctx context.Context, width, height int) error {
	emulation := locked(p, func() Emulation { return p.options.Emulation })
	emulation.Screen.Width, emulation.Screen.Height = width, height
	return p.Emulate(ctx, emulation)
}

// Setback is an error for input that was delivered and came to nothing: the browser held back the
// form, or the page that it led to did not load.
func (a *Action) Setback() error {
	p := a.page
	p.mu.Lock()
	defer p.mu.Unlock()
	if d := p.main.doc; d.unreachable && d.born.After(a.began) {
		return p.loadFailure(p.main.url, d)
	}
	if a.unsubmitted != "" {
		return errcode.Errorf(errcode.NotActionable, "%s", a.unsubmitted)
	}
	return nil
}

// BeganDownload reports whether a step of the action has led to one.
func (a *Action) BeganDownload() bool {
	return locked(a.page, func() bool { return a.observed.downloads > 0 })
}

// The first notes the field that has the focus, and the second says whether typing has left it as it was.
const (
	noteFocus = `() => { let el = document.activeElement; while (el?.shadowRoot?.activeElement) el = el.shadowRoot.activeElement;
		const read = () => el.value ?? el.textContent, isField = !!el?.matches(':read-write'), before = isField && read();
		globalThis.ignored = text => isField && el.isConnected && read() === before && !before.includes(text);
		return isField || el?.localName === 'iframe' }`
	wasIgnored = `text => globalThis.ignored?.(text) ?? false`
)

// Insert puts text where the caret is: key by key, or else whole, as an input method does.
func (a *Action) Insert(ctx context.Context, text string, byKeys bool, gap time.Duration) error {
	var takesText, ignored bool
	if err := a.watchFocus(ctx); err != nil {
		return err
	}
	if err := a.page.mainDocument().probe(ctx, Isolated, noteFocus, &takesText, nil); err != nil {
		return err
	}
	if !takesText {
		return notActionable("the focus", "is in no text field; click one first")
	}
	var err error
	if !byKeys {
		_, err = a.send(ctx, "the text", a.page.insert(text))
	} else if err = a.typeKeys(ctx, "the text", text, gap); err == nil {
		_, err = a.send(ctx, "the text")
	}
	a.page.maskFocusedPassword(ctx)
	// A field that sends on Enter empties itself, and a page that has gone cannot be asked.
	if err == nil && !strings.Contains(text, "\n") && a.page.mainDocument().probe(ctx, Isolated, wasIgnored, &ignored, []any{text}) == nil && ignored {
		return notActionable("the field with the focus", "did not take the text")
	}
	return err
}
