package writes

import (
	"regexp"
	"sync"

	"github.com/deckhand/deckhand/internal/base/urlmatch"
)

// pathID is a part of a path that is a number, a hash or a UUID.
var pathID = regexp.MustCompile(`/(\d+|[0-9a-fA-F-]{20,})(/|$)`)

// A write is something that needs a person's approval, as far as patterns and earlier answers can tell it from others.
type write struct {
	kind Kind
	// method is a command's name, if it is no request. Such a write has an address only if it runs in a page.
	method, address, site string
	// operation tells apart the requests to one address that name what they do in their body.
	operation string
}

// shape is the same for writes of one kind.
func (w write) shape() string {
	switch parts := urlmatch.Split(w.address); w.kind {
	case Visit:
		return "visit " + w.site
	case Script, Command:
		return "command " + w.method + " " + w.site
	default:
		// Twice, since two ids in a row share a slash.
		path := pathID.ReplaceAllString(pathID.ReplaceAllString(parts.Path, "/*$2"), "/*$2")
		return w.method + " " + parts.Authority() + path + w.operation
	}
}

// Grants are the answers that last for a session. The zero value has none.
type Grants struct {
	shapes, sites sync.Map
	// refused holds the shapes of the WebSockets that a person said no to, which every page of a site would try again.
	refused sync.Map
}

func (g *Grants) add(w write, answer Answer) {
	if answer == No && w.kind == Socket {
		g.refused.Store(w.shape(), true)
	}
	if !answer.isYes() {
		return
	}
	if answer != Yes || w.kind == Visit || w.kind == Socket {
		g.shapes.Store(w.shape(), true)
	}
	if answer == ForSite && w.kind != Visit {
		g.sites.Store(w.site, true)
	}
}

func (g *Grants) covers(w write) bool {
	_, byShape := g.shapes.Load(w.shape())
	_, bySite := g.sites.Load(w.site)
	return byShape || bySite
}

func (g *Grants) hasRefused(w write) bool {
	_, has := g.refused.Load(w.shape())
	return has
}
