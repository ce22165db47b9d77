package session

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/urlmatch"
)

// A Write is a request by which a page changes something on its own site. Status is 0 until it is answered.
type Write struct {
	Method, Path string
	Status       int
	Failure      string
	// OnLoad is set if a script sent it from a page that has loaded meanwhile.
	OnLoad bool
}

// EndpointOf is an address's path, and its route parameter if one script serves the whole site, as in /index.php?route=/table/create.
func EndpointOf(address *url.URL) string {
	var names []string
	switch {
	case strings.HasSuffix(address.Path, ".php"):
		names = []string{"route", "rest_route", "action", "_action", "task", "r"}
	case strings.HasSuffix(address.Path, "/"): // a folder stands for its index; elsewhere r is often a random number
		names = []string{"route", "rest_route", "action", "_action"}
	}
	for _, name := range names {
		if route := address.Query().Get(name); route != "" && !strings.Contains(route, " ") {
			return address.Path + "?" + name + "=" + route
		}
	}
	return address.Path
}

// Succeeded reports whether the site took it. A form is usually answered with a redirect.
func (w Write) Succeeded() bool { return w.Status >= 200 && w.Status < 400 }

// Effects are what a session's pages have done beside changing what they show.
type Effects struct {
	Writes    []Write
	Downloads int
}

// EffectsSince lists those that began after a time.
func (s *Session) EffectsSince(since time.Time) (effects Effects) {
	s.mu.Lock()
	held := s.lease
	for _, download := range s.downloads {
		if !download.CreatedAt.Before(since) {
			effects.Downloads++
		}
	}
	s.mu.Unlock()
	if held == nil {
		return effects
	}
	for _, r := range held.traffic.RequestsSince(since) {
		if slices.Contains([]string{http.MethodGet, http.MethodHead, http.MethodOptions}, r.Method) ||
			r.Status == http.StatusTemporaryRedirect { // the same write goes on to its next hop
			continue
		}
		isOwn := r.Type == "Document" || r.IsData() && r.Doc != nil && urlmatch.SameSite(r.URL, r.Doc.Origin)
		if address, err := url.Parse(r.URL); err == nil && isOwn {
			onLoad := r.IsData() && r.Doc.Created.After(since)
			effects.Writes = append(effects.Writes, Write{r.Method, EndpointOf(address), r.Status, r.Failure, onLoad})
		}
	}
	return effects
}
