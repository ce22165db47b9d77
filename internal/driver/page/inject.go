package page

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
	"github.com/deckhand/deckhand/internal/driver/page/injected"
)

// WorldPrefix begins the names of our isolated worlds.
const WorldPrefix = "deckhand "

// Sending the injected script takes as long as loading a small page, so the browser keeps it for a tab's top documents.
// A page can name an element for any string, but for no symbol.
const (
	storedScript      = "globalThis[Symbol.for('injected')]"
	startStoredScript = "function(channel){return " + storedScript + "?.(channel)}"
)

// A script is [injected.Main], running in a document's isolated world.
type script struct {
	contextID int
	self      Handle
	// document is in the page's own world, or "" if that runs no scripts. Asked from any other world
	// about listeners, Chromium mixes up the two worlds' objects, and may crash.
	document Handle
}

// worldOf gives each frame a world of its own, so that a node looked at from its parent stays usable. It runs under the lock.
func worldOf(f *Frame) string { return WorldPrefix + f.ID + strings.Repeat("+", f.page.reattached) }

func preloadScripts(p *Page, session *cdp.Session) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.options.TrackTimers {
		source := injected.Call(injected.Timers, p.timerChannel)
		protocol.PageAddScriptToEvaluateOnNewDocument{Source: source, RunImmediately: p.reattached == 0}.Send(session)
	}
	if session == p.tab.Session {
		source := storedScript + "=" + injected.Main
		protocol.PageAddScriptToEvaluateOnNewDocument{Source: source, WorldName: worldOf(p.tree.main)}.Send(session)
	}
}

// injected returns the document's script, and starts it if need be.
func (d *Document) injected(ctx context.Context) (*script, error) {
	select {
	case d.injecting <- struct{}{}:
		defer func() { <-d.injecting }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	running := locked(d.Page, func() *script { return d.script })
	if running == nil && !d.IsGone() {
		var err error
		running, err = startScript(ctx, d)
		if err != nil {
			return nil, d.goneIfRefused(ctx, err)
		}
		d.Page.change(func() {
			d.script = running
			queueWith(d.Page, d, func(h *Hooks) func(*Document) { return h.Inject })
		})
	}
	if d.IsGone() {
		return nil, d.Page.Explain(ErrGone)
	}
	return running, nil
}

// injectEarly has the script ready by the time that the document is parsed. It gives way soon, so that
// whoever needs the script finds out for themselves why a page does not answer.
func (d *Document) injectEarly() {
	ctx, cancel := context.WithTimeout(d.alive, time.Second/2)
	defer cancel()
	_, _ = d.injected(ctx)
}

func startScript(ctx context.Context, d *Document) (*script, error) {
	world, err := protocol.PageCreateIsolatedWorld{FrameID: d.Frame.ID, WorldName: d.world}.Call(ctx, d.CDP())
	if err != nil {
		return nil, err
	}
	if d.IsGone() {
		return nil, ErrGone
	}
	start := protocol.RuntimeCallFunctionOn{
		FunctionDeclaration: injected.Main, ExecutionContextID: world.ExecutionContextID, Arguments: arguments(d.Page.timerChannel),
	}
	first := start
	if d.Frame.IsMain() {
		first.FunctionDeclaration = startStoredScript
	}
	starting := first.Send(d.Session)
	document, err := mainWorldDocument(ctx, d, world.ExecutionContextID)
	if err != nil {
		return nil, err
	}
	var self protocol.RuntimeCallFunctionOnResult
	err = d.Await(ctx, starting.Pending, &self)
	if err == nil && self.Result.ObjectID == "" {
		self, err = start.Call(ctx, d.CDP()) // the document is older than the stored script
	}
	if err != nil {
		return nil, err
	}
	if self.ExceptionDetails != nil {
		return nil, fmt.Errorf("this browser cannot run deckhand's script, which needs Chrome 120 or later: %s",
			Thrown(self.ExceptionDetails))
	}
	return &script{world.ExecutionContextID, Handle(self.Result.ObjectID), document}, nil
}

// mainWorldDocument is a way into the page's own world that does not need Runtime.enable, which a page can detect.
func mainWorldDocument(ctx context.Context, d *Document, isolatedWorld int) (Handle, error) {
	if d.Frame.IsMain() {
		found, err := protocol.RuntimeEvaluate{Expression: "document"}.Call(ctx, d.CDP())
		return Handle(found.Result.ObjectID), err
	}
	found, err := protocol.RuntimeEvaluate{Expression: "document", ContextID: isolatedWorld}.Call(ctx, d.CDP())
	if err != nil {
		return "", err
	}
	described, err := protocol.DOMDescribeNode{ObjectID: found.Result.ObjectID}.Call(ctx, d.CDP())
	if err != nil {
		return "", err
	}
	resolved, err := protocol.DOMResolveNode{BackendNodeID: described.Node.BackendNodeID}.Call(ctx, d.CDP())
	if cdp.IsRefusal(err) {
		return "", nil // a sandboxed frame
	}
	return Handle(resolved.Object.ObjectID), err
}
