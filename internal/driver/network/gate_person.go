package network

import (
	"net/http"

	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
	"github.com/deckhand/deckhand/internal/driver/page"
)

// nextPress resolves at the next press or key that no script has made up.
const nextPress = `new Promise(resolve => {
	const done = new AbortController();
	for (const type of ['pointerdown', 'keydown']) {
		addEventListener(type, event => { if (event.isTrusted) resolve(done.abort()) }, {capture: true, signal: done.signal});
	}
})`

// watchForPerson tells the judge of each press in a document. The driver's own look the same, and the judge knows when those come.
func (g *gate) watchForPerson(doc *page.Document) {
	if g.Watched {
		inIsolatedWorld(doc, nextPress, func() {
			g.Judge.NotePerson(doc.Page)
			g.watchForPerson(doc)
		})
	}
}

// noteAddressBar tells the judge of a navigation that no page has asked for.
func (g *gate) noteAddressBar(m *Monitor, e protocol.NetworkRequestWillBeSent) {
	request, isTyped := e.Request, false
	m.withTab(func(_ *gate, tab *gatedTab) { isTyped = tab.typed == request.URL+request.URLFragment })
	isUncaused := e.Initiator.Type == "other" && request.Method == http.MethodGet && headerOf(request.Headers, "Referer") == ""
	if g.Watched && isTyped && isUncaused && e.Type == "Document" && e.FrameID == m.page.MainFrame().ID {
		m.withTab(func(_ *gate, tab *gatedTab) { tab.typed = "" })
		g.Judge.NotePerson(m.page)
	}
}
