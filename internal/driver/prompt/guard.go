// Package prompt keeps the browser's own prompts from opening, and tells what a page asked for. CDP can neither see nor close
// such a prompt, and while a modal one is open the browser drops all input to its tab.
package prompt

import (
	"crypto/rand"
	"slices"
	"strings"
	"sync"

	"github.com/deckhand/deckhand/internal/driver/browser"
	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
	"github.com/deckhand/deckhand/internal/driver/network"
	"github.com/deckhand/deckhand/internal/driver/page"
	"github.com/deckhand/deckhand/internal/driver/page/injected"
)

const maxUntold = 10

// A Kind is what a page asked for, as prompts.js names it.
type Kind string

// The kinds. Those of permissions have their names in the Permissions API.
const (
	App           Kind = "app"
	Passkey       Kind = "passkey"
	NewPasskey    Kind = "new-passkey"
	Identity      Kind = "identity"
	Screen        Kind = "screen"
	Payment       Kind = "payment"
	Share         Kind = "share"
	Color         Kind = "color"
	Device        Kind = "device"
	Print         Kind = "print"
	Save          Kind = "save"
	Login         Kind = "login"
	Location      Kind = "geolocation"
	Notifications Kind = "notifications"
	Camera        Kind = "camera"
	Microphone    Kind = "microphone"
	Clipboard     Kind = "clipboard-read"
	MIDI          Kind = "midi"

	// download is no prompt: the page has closed a file that a picker gave it.
	download Kind = "download"
)

// A Prompt is one that the page asked for.
type Prompt struct {
	Kind Kind
	// URL is the link that is meant for another app, or the request that needs a login.
	URL string
	// Open is set if the browser could not be kept from showing it.
	Open bool
}

// A Guard dismisses the prompts of one page.
type Guard struct {
	page    *page.Page
	options page.Options
	lease   *Lease
	// channel begins the names of the DOM events on which prompts.js talks.
	channel string

	mu         sync.Mutex
	untold     []Prompt
	onDownload func()
}

// Attach guards a page that has not started. lease is that of the page's session, and only needed in a shared browser.
func Attach(p *page.Page, options page.Options, lease *Lease) *Guard {
	g := &Guard{page: p, options: options, lease: lease, channel: rand.Text()}
	p.Observe(page.Hooks{Attach: g.setUp, Inject: g.listen, Event: g.onEvent})
	if options.Shared {
		p.Observe(page.Hooks{End: func() { lease.remove(g) }})
		lease.add(g)
	}
	return g
}

// Dismisses reports whether prompts are ours to dismiss now, and not a person's to answer.
func (g *Guard) Dismisses() bool { return !g.options.Shared || g.lease.isHeld() }

// Hold is called for the time of an action. onDownload hears of a download that is about to begin.
func (g *Guard) Hold(onDownload func()) (release func()) {
	g.setOnDownload(onDownload)
	end := func() {}
	if g.options.Shared {
		end = g.lease.hold(g)
	}
	return func() {
		end()
		g.setOnDownload(nil)
	}
}

func (g *Guard) setOnDownload(onDownload func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.onDownload = onDownload
}

// Take returns the prompts since it was last called.
func (g *Guard) Take() (prompts []Prompt) {
	g.mu.Lock()
	defer g.mu.Unlock()
	prompts, g.untold = g.untold, nil
	return prompts
}

// Note adds a prompt to those that Take returns.
func (g *Guard) Note(prompt Prompt) {
	g.mu.Lock()
	defer g.mu.Unlock()
	switch {
	case prompt.Kind == download:
		g.untold = slices.DeleteFunc(g.untold, func(other Prompt) bool { return other.Kind == Save })
		if g.onDownload != nil {
			g.onDownload()
		}
	case len(g.untold) < maxUntold && !slices.Contains(g.untold, prompt):
		g.untold = append(g.untold, prompt)
	}
}

func (g *Guard) setUp(session *cdp.Session) {
	options := map[string]any{
		"channel": g.channel, "shared": g.options.Shared, "wraps": g.options.TrackTimers, "schemes": browser.WebSchemes,
	}
	protocol.PageAddScriptToEvaluateOnNewDocument{Source: injected.Call(injected.Prompts, options), RunImmediately: true}.Send(session)
	switch {
	case g.options.Shared && g.lease.isHeld():
		g.grant(session, leaseTime)
	case !g.options.Shared && !g.options.TrackTimers:
		// With no authenticator and no UI, a request for a passkey stays open and blocks nothing.
		protocol.WebAuthnEnable{}.Send(session)
	}
}

// listen keeps one call open in the document, which is answered at its next prompt.
func (g *Guard) listen(doc *page.Document) {
	doc.CallThen(func(result cdp.Raw) {
		var lines string
		if cdp.Decode(result, &lines) != nil {
			return
		}
		for line := range strings.Lines(lines) {
			kind, address, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
			g.Note(Prompt{Kind: Kind(kind), URL: address})
		}
		g.listen(doc)
	}, "nextPrompts", g.channel)
}

// onEvent finds the links to other apps that prompts.js cannot see: redirects, new tabs, and a frame's first page.
func (g *Guard) onEvent(_ *cdp.Session, event cdp.Event) {
	var link string
	var isStopped bool
	switch event.Method {
	case protocol.EventFetchRequestPaused:
		link, isStopped = network.AppRedirect(cdp.ParamsOf[protocol.FetchRequestPaused](event)), true
	case protocol.EventPageWindowOpen:
		link, isStopped = cdp.ParamsOf[protocol.PageWindowOpen](event).URL, true
	case protocol.EventPageFrameStartedNavigating:
		link, isStopped = cdp.ParamsOf[protocol.PageFrameStartedNavigating](event).URL, !g.options.Shared
	}
	if network.IsAppLink(link) && g.Dismisses() {
		g.Note(Prompt{Kind: App, URL: link, Open: !isStopped})
	}
}
