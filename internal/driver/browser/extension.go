package browser

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"sync"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/base/urlmatch"
	"github.com/deckhand/deckhand/internal/driver/browser/relay"
	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
)

// ThroughExtension is the value of the cdp setting that picks the person's own browser. A colon and a name may follow.
const ThroughExtension = "extension"

// relayProtocol is protocolVersion in the extension.
const relayProtocol = 1

// An Extension is a person's own browser, reached through deckhand's extension. The id of each of
// its tabs is the browser's own tab id, in decimal.
type Extension interface {
	Browser
	// API calls a chrome.* function by its dotted name, such as "tabs.query", and decodes what that
	// returns into result, which may be nil. web/extension/src/worker/api.ts lists those on offer.
	// Whatever belongs to a site that is off limits is left out of results, and refused in arguments.
	API(ctx context.Context, method string, result any, args ...any) error
}

// ErrNoExtension means that no running browser has the extension.
var ErrNoExtension = &errcode.Error{
	Code:    errcode.NotFound,
	Message: "no browser with deckhand's extension is running; a person can open it",
	Remedy:  errcode.InstallExtension,
}

// ExtensionState is what an extension says of itself.
type ExtensionState struct {
	Protocol   int
	Name       string
	Product    string
	FileAccess bool
	Stopped    bool
	OffLimits  []string
}

// Relayed is the [Extension].
type Relayed struct {
	conn *cdp.Conn
	root *cdp.Session
	downloads

	mu     sync.Mutex
	state  ExtensionState
	owners map[string]Owner // by tab
}

// Connect reaches the extension that [FindExtension] finds. It does not wait for one.
func Connect(ctx context.Context, home store.Home, name string, logger *slog.Logger) (*Relayed, error) {
	host, err := FindExtension(ctx, home, name)
	if err != nil {
		return nil, err
	}
	return ConnectTo(ctx, host, logger)
}

// ConnectTo reaches the extension of one host.
func ConnectTo(ctx context.Context, host relay.Record, logger *slog.Logger) (*Relayed, error) {
	b, err := connectTo(ctx, host, logger)
	if err == nil && b.State().Protocol != relayProtocol {
		b.Close()
		return nil, errcode.Suggest(errcode.UpdateExtension,
			errcode.Errorf(errcode.Unsupported, "the extension is of another version than this deckhand"))
	}
	return b, err
}

// EachExtension visits the extension in every browser that runs it, whatever its version, and counts them.
func EachExtension(ctx context.Context, home store.Home, visit func(context.Context, *Relayed)) (count int) {
	ctx, cancel := context.WithTimeout(ctx, helloTimeout)
	defer cancel()
	for _, host := range relay.Records(home) {
		if running, err := connectTo(ctx, host, nil); err == nil {
			visit(ctx, running)
			running.Close()
			count++
		}
	}
	return count
}

func connectTo(ctx context.Context, host relay.Record, logger *slog.Logger) (*Relayed, error) {
	socket, err := host.Dial(ctx)
	if err != nil {
		return nil, ErrNoExtension
	}
	conn := cdp.NewConn(cdp.Pipe(socket, socket), logger)
	b := &Relayed{conn: conn, root: conn.Root(), owners: map[string]Owner{}}
	b.root.Listen(b.onEvent)
	err = b.root.Then("Relay.hello", nil, func(raw cdp.Raw, _ error) { b.learn(raw) }).Wait(ctx, nil)
	if err != nil {
		conn.Close()
		if errors.Is(err, cdp.ErrClosed) {
			err = ErrNoExtension
		}
		return nil, err
	}
	return b, nil
}

// State is what the extension said last.
func (b *Relayed) State() ExtensionState {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.state
}

func (b *Relayed) learn(state cdp.Raw) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.state.OffLimits = nil         // others may still read the old list
	_ = cdp.Decode(state, &b.state) // what it does not say stays as it was
}

// Refusal says why the person does not allow an address, or is nil. The extension is what enforces that.
func (b *Relayed) Refusal(address string) error {
	if !urlmatch.CoversURL(b.State().OffLimits, address) {
		return nil
	}
	return errcode.Errorf(errcode.SecurityDeny,
		"the person has put %s off limits to agents, in the extension's popup", urlmatch.Host(address))
}

// Done implements [Browser].
func (b *Relayed) Done() <-chan struct{} { return b.root.Done() }

// Close implements [Browser]. The extension lets go of the tabs that were driven from here.
func (b *Relayed) Close() { b.conn.Close() }

// Version implements [Browser].
func (b *Relayed) Version(ctx context.Context) (string, error) {
	var state ExtensionState
	err := b.call(ctx, "Relay.hello", nil, &state)
	return state.Product, err
}

// NewContext implements [Browser]: an extension cannot make one.
func (b *Relayed) NewContext(context.Context, ContextOptions) (Context, error) {
	return nil, errcode.Errorf(errcode.Unsupported,
		"through the extension, a session has the person's own logins and no others; leave out --isolated and --profile, or --cdp")
}

// UserContext implements [Browser].
func (b *Relayed) UserContext(context.Context) (Context, error) { return relayedContext{b}, nil }

// API implements [Extension].
func (b *Relayed) API(ctx context.Context, method string, result any, args ...any) error {
	var answer struct{ Value cdp.Raw }
	if err := b.call(ctx, "Relay.api", cdp.Params{"method": method, "args": args}, &answer); err != nil || result == nil {
		return err
	}
	return cdp.Decode(answer.Value, result)
}

// Refresh makes the extension read the triggers again.
func (b *Relayed) Refresh(ctx context.Context) error { return b.call(ctx, "Relay.refresh", nil, nil) }

// SyncUserscripts makes the extension read the userscripts again, and reports whether the browser lets it run them.
func (b *Relayed) SyncUserscripts(ctx context.Context) (allowed bool, err error) {
	var answer struct{ Allowed bool }
	err = b.call(ctx, "Relay.userscripts", nil, &answer)
	return answer.Allowed, err
}

// Reload makes the extension read its files again, which ends this connection and every other.
func (b *Relayed) Reload(ctx context.Context) error { return b.call(ctx, "Relay.reload", nil, nil) }

func (b *Relayed) call(ctx context.Context, method string, params cdp.Params, result any) error {
	return relayError(b.root.Call(ctx, method, params, result))
}

// relayError gives the extension's refusals the codes that they stand for.
func relayError(err error) error {
	if errors.Is(err, cdp.ErrClosed) {
		return errcode.Errorf(errcode.BrowserCrashed,
			"the browser has exited, or its extension has restarted; the next call connects afresh")
	}
	if refusal := ExtensionRefusal(err); refusal != nil {
		return refusal
	}
	return err
}

// ExtensionRefusal is nil unless it was the extension, and not the browser, that refused a call.
func ExtensionRefusal(err error) error {
	codes := map[int]errcode.Code{
		400: errcode.InvalidArgument, 403: errcode.SecurityDeny, 404: errcode.NotFound, 409: errcode.Busy, 501: errcode.Unsupported,
	}
	if refusal, is := errors.AsType[*cdp.Error](err); is && codes[refusal.Code] != "" {
		return errcode.Errorf(codes[refusal.Code], "%s", refusal.Message)
	}
	return nil
}

func (b *Relayed) onEvent(event cdp.Event) {
	switch event.Method {
	case "Relay.policy":
		b.learn(event.Params)
	case "Relay.opened":
		opened := cdp.ParamsOf[relayedTab](event)
		b.mu.Lock()
		owned := b.owners[opened.Opener]
		b.mu.Unlock()
		if owned == nil {
			b.root.Send("Relay.release", cdp.Params{"sessionId": opened.SessionID})
			return
		}
		owned.Opened(b.own(opened, owned), opened.Opener)
	case protocol.EventBrowserDownloadWillBegin:
		began := cdp.ParamsOf[protocol.BrowserDownloadWillBegin](event)
		b.mu.Lock()
		candidates := slices.Collect(maps.Values(b.owners))
		b.mu.Unlock()
		for _, candidate := range candidates {
			if notify := offerDownload(candidate, began); notify != nil {
				b.follow(began, notify)
				return
			}
		}
	case protocol.EventBrowserDownloadProgress:
		b.progress(cdp.ParamsOf[protocol.BrowserDownloadProgress](event))
	}
}
