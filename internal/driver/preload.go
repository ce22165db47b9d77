package driver

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
	"github.com/deckhand/deckhand/internal/driver/page"
)

// A Preloader keeps a changing list of scripts registered to run in a page's new documents.
type Preloader struct {
	page    *page.Page
	scripts func() []page.Script

	mu         sync.Mutex
	registered map[*cdp.Session]*registration
}

// A registration is what one CDP session has been given. The ids come with the answers.
type registration struct {
	scripts []page.Script
	ids     []string
}

func newPreloader(p *page.Page, scripts func() []page.Script) *Preloader {
	l := &Preloader{page: p, scripts: scripts, registered: map[*cdp.Session]*registration{}}
	p.Observe(page.Hooks{
		Attach: func(session *cdp.Session) { l.register(session) },
		Event: func(session *cdp.Session, event cdp.Event) {
			if event.Method == cdp.Ended {
				l.mu.Lock()
				defer l.mu.Unlock()
				delete(l.registered, session)
			}
		},
	})
	return l
}

// Refresh gives the documents to come the scripts as they are now.
func (l *Preloader) Refresh(ctx context.Context) {
	var sent []*cdp.Pending
	for _, session := range l.page.Sessions() {
		sent = append(sent, l.register(session)...)
	}
	ctx, cancel := context.WithTimeout(ctx, page.FrameTimeout)
	defer cancel()
	_ = cdp.WaitAll(ctx, sent...) // a busy page takes them before its next document all the same
}

// Add registers one more script in the tab's own process, for good.
func (l *Preloader) Add(ctx context.Context, source string) error {
	_, err := protocol.PageAddScriptToEvaluateOnNewDocument{Source: source}.Call(ctx, l.page.Session())
	return err
}

func (l *Preloader) register(session *cdp.Session) (sent []*cdp.Pending) {
	if l.scripts == nil {
		return nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	before, now := cmp.Or(l.registered[session], &registration{}), &registration{scripts: l.scripts()}
	if slices.Equal(before.scripts, now.scripts) {
		return nil
	}
	l.registered[session] = now
	for _, id := range before.ids {
		sent = append(sent, protocol.PageRemoveScriptToEvaluateOnNewDocument{Identifier: id}.Send(session))
	}
	for _, script := range now.scripts {
		add := protocol.PageAddScriptToEvaluateOnNewDocument{Source: script.Source, WorldName: script.World}
		sent = append(sent, add.Then(session, func(added protocol.PageAddScriptToEvaluateOnNewDocumentResult, _ error) {
			l.mu.Lock()
			defer l.mu.Unlock()
			now.ids = append(now.ids, added.Identifier)
			if l.registered[session] != now { // the list changed again before the id came
				protocol.PageRemoveScriptToEvaluateOnNewDocument(added).Send(session)
			}
		}))
	}
	return sent
}
