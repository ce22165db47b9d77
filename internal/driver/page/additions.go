package page

import (
	"context"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/cdp"
)

// MarkerPrefix begins a selector that can only be a marker's name.
const MarkerPrefix = "marker="

// Additions are what a person has added to pages. Either may be nil, and neither may wait for a browser.
type Additions struct {
	// Markers lists those of the page at an address. Of two with one name, the first counts.
	Markers func(address string) []Marker
	Scripts func() []Script
}

// A Marker is a name for an element, or for a list of them.
type Marker struct {
	Name     string `json:"name"`
	Selector string `json:"selector"`
	List     bool   `json:"list"`
	// Frame is the path of the frame that holds it, or "".
	Frame string `json:"-"`
}

func (m *Marker) missing() error {
	return errcode.Errorf(errcode.SelectorNotFound, "the marker %s stands for %s, which matches nothing here; for text of that name, write text=%s",
		textfmt.Quote(m.Name), textfmt.Quote(textfmt.Shorten(m.Selector, 200)), m.Name)
}

func (p *Page) markers() []Marker {
	if p.options.Additions.Markers == nil {
		return nil
	}
	return p.options.Additions.Markers(p.URL())
}

// markersIn is nil, for the page's script too, if the document has none.
func (p *Page) markersIn(d *document) any {
	if own := slices.DeleteFunc(p.markers(), func(m Marker) bool { return m.Frame != d.framePath() }); len(own) > 0 {
		return own
	}
	return nil
}

// markerNamed puts a marker's selector in place of its name, which may be followed by >> and more.
func (p *Page) markerNamed(selector string) (*Marker, string) {
	first, _, _ := strings.Cut(selector, " >> ")
	name := strings.TrimPrefix(first, MarkerPrefix)
	for _, marker := range p.markers() {
		if marker.Name == name || textfmt.Quote(marker.Name) == name && name != first {
			return &marker, marker.Selector + selector[len(first):]
		}
	}
	return nil, selector
}

// A Script runs in each new document before the page's own.
type Script struct {
	Source string
	// World names an isolated world, or is "" for the page's own.
	World string
}

// preloaded is what one protocol session has been given.
type preloaded struct {
	scripts []Script
	ids     []string
}

// preload runs under the lock.
func (p *Page) preload(session *cdp.Session) (last *cdp.Pending) {
	if p.options.Additions.Scripts == nil {
		return nil
	}
	before, now := p.preloaded[session], &preloaded{scripts: p.options.Additions.Scripts()}
	if before == nil {
		before = &preloaded{}
	}
	if slices.Equal(before.scripts, now.scripts) {
		return nil
	}
	if p.preloaded == nil {
		p.preloaded = map[*cdp.Session]*preloaded{}
	}
	p.preloaded[session] = now
	remove := func(id string) *cdp.Pending {
		return session.Send("Page.removeScriptToEvaluateOnNewDocument", cdp.Params{"identifier": id})
	}
	for _, id := range before.ids {
		last = remove(id)
	}
	for _, script := range now.scripts {
		params := cdp.Params{"source": script.Source}
		if script.World != "" {
			params["worldName"] = script.World
		}
		last = session.Then("Page.addScriptToEvaluateOnNewDocument", params, func(raw cdp.Raw, _ error) {
			id := cdp.ParamsOf[struct{ Identifier string }](cdp.Event{Params: raw}).Identifier
			p.update(func() {
				if now.ids = append(now.ids, id); p.preloaded[session] != now {
					remove(id)
				}
			})
		})
	}
	return last
}

// Preload gives the documents to come the scripts as they are now. Anyone may call it.
func (p *Page) Preload(ctx context.Context) {
	var sent []*cdp.Pending
	p.update(func() {
		for session := range p.sessions {
			if last := p.preload(session); last != nil {
				sent = append(sent, last)
			}
		}
	})
	ctx, cancel := context.WithTimeout(ctx, frameAnswerLimit)
	defer cancel()
	_ = cdp.WaitAll(ctx, sent...) // a busy page takes them before its next document all the same
}
