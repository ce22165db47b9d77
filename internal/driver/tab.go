// Package driver puts together the parts that drive one tab. They return facts, and package reply words them.
package driver

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/driver/action"
	"github.com/deckhand/deckhand/internal/driver/browser"
	"github.com/deckhand/deckhand/internal/driver/console"
	"github.com/deckhand/deckhand/internal/driver/content"
	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/driver/media"
	"github.com/deckhand/deckhand/internal/driver/network"
	"github.com/deckhand/deckhand/internal/driver/page"
	"github.com/deckhand/deckhand/internal/driver/prompt"
	"github.com/deckhand/deckhand/internal/driver/recorder"
	"github.com/deckhand/deckhand/internal/driver/remote"
	"github.com/deckhand/deckhand/internal/driver/snapshot"
	"github.com/deckhand/deckhand/internal/driver/storage"
	"github.com/deckhand/deckhand/internal/driver/webmcp"
)

// Options are what the tabs of one session have in common.
type Options struct {
	page.Options
	Refs      *snapshot.Refs
	Traffic   *network.Traffic
	Emulation Emulation
	Prompts   *prompt.Lease
	// The rest may be nil.
	Console   *console.Log
	Recorder  *recorder.Recorder
	Storage   storage.Watcher
	Additions Additions
	// Redactor is told what is typed into password fields.
	Redactor *redact.Redactor
}

// Additions are what a person has added to pages. Either may be nil, and neither may wait for a browser.
type Additions struct {
	// Labels lists those of the page at an address.
	Labels func(address string) []snapshot.Label
	// Scripts run in each new document before the page's own.
	Scripts func() []page.Script
}

// A Tab is a page with everything that works on it. Each part has a lock of its own.
type Tab struct {
	*page.Page
	Actions   *action.Runner
	Finder    *locator.Finder
	Content   content.Reader
	Baseline  *snapshot.Baseline
	Network   *network.Monitor
	Camera    *media.Camera
	Remote    remote.Control
	Emulator  *Emulator
	Preloader *Preloader
	PageTools *webmcp.Registry
	// Console is nil if the options have no log.
	Console *console.Listener
}

// NewTab takes over a browser's tab. It does not wait for the browser, so an event listener may call it.
func NewTab(from *browser.Tab, options Options) *Tab {
	p := page.New(from, options.Options)
	passwords := action.Passwords{Redactor: options.Redactor}
	t := &Tab{Page: p, Baseline: snapshot.NewBaseline(options.Refs)}
	t.Remote = remote.Control{Page: p, Traffic: options.Traffic, Passwords: passwords}
	t.Network = options.Traffic.Attach(p)
	t.Finder = &locator.Finder{
		Page: p, Snapshots: snapshot.NewTaker(p, options.Additions.Labels), Refs: options.Refs, IsBusy: t.Network.IsBusy,
	}
	prompts := prompt.Attach(p, options.Options, options.Prompts)
	t.Network.DismissesPrompts = prompts.Dismisses
	t.Actions = action.NewRunner(t.Finder, t.Baseline, t.Network, prompts, passwords)
	t.Content = content.Reader{Finder: t.Finder, Baseline: t.Baseline, Network: t.Network}
	t.Camera = media.NewCamera(t.Finder)
	t.PageTools = webmcp.Attach(p)
	t.Emulator = newEmulator(p, t.Network, options.Emulation)
	if options.Storage != nil {
		storage.Watch(p, options.Storage)
	}
	if options.Console != nil {
		t.Console = options.Console.Attach(p)
	}
	if options.Recorder != nil {
		options.Recorder.Attach(p)
	}
	t.Preloader = newPreloader(p, options.Additions.Scripts)
	p.Start()
	return t
}

// Evaluate runs a caller's script in the frame that is the page's scope.
func (t *Tab) Evaluate(ctx context.Context, source string, args []json.RawMessage) (json.RawMessage, error) {
	t.Network.NoteInput(ctx, network.Input{Control: "a script"})
	return t.ScopeFrame().Document().Evaluate(ctx, source, args)
}

// Probe calls a function in the main document, and decodes what it returns into result.
// The function must be safe to repeat: if the document is replaced meanwhile, it runs in the next.
func (t *Tab) Probe(ctx context.Context, world page.World, function string, result any, args ...any) error {
	_, err := page.Read(ctx, t.Page, func(ctx context.Context) (struct{}, error) {
		return struct{}{}, t.MainDocument().Probe(ctx, world, function, result, args...)
	})
	return err
}

// DocumentTitle asks the page itself, which knows of a change before the browser does.
func (t *Tab) DocumentTitle(ctx context.Context) (string, error) {
	if t.Dialog() != nil || t.IsLoading() {
		return t.Title(ctx)
	}
	return page.Read(ctx, t.Page, func(ctx context.Context) (title string, err error) {
		err = t.MainDocument().Call(ctx, &title, "title")
		return title, err
	})
}

// ViewportSize is in CSS pixels.
func (t *Tab) ViewportSize(ctx context.Context) (width, height float64, err error) {
	layout, err := page.Read(ctx, t.Page, func(ctx context.Context) (page.Layout, error) { return t.MainDocument().Layout(ctx) })
	return layout.Viewport.Width, layout.Viewport.Height, err
}

// AwaitAddress waits until the tab's address passes a test, and returns the address that it has then.
func (t *Tab) AwaitAddress(ctx context.Context, timeout time.Duration, passes func(string) bool) (string, error) {
	err := t.WaitFor(ctx, timeout, func() bool { return passes(t.URL()) })
	return t.URL(), err
}

// HasReached reports whether the page is at domcontentloaded, load or networkidle, and on its way to no other.
func (t *Tab) HasReached(loadState string) bool {
	state := t.MainDocument().State()
	if t.IsLoading() || state.Parsed.IsZero() {
		return false
	}
	return loadState == "domcontentloaded" || state.Loaded && (loadState == action.UntilLoad || t.Network.IdleAt().Before(time.Now()))
}

// HoldsSecret reports whether a stored secret was typed into one of the page's documents.
func (t *Tab) HoldsSecret() bool {
	return t.Ended() == nil && slices.ContainsFunc(t.Frames(), func(frame *page.Frame) bool { return frame.Document().State().HoldsSecret })
}
