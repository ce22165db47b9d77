package bridge

import (
	"context"
	"encoding/json"
	"sync"
	"sync/atomic"

	"golang.org/x/net/http/httpguts"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/network"
)

// routes are the requests that wait for page.route. They bypass the page's queue, since the step that
// is running there waits for them. One that the grants refuse never gets here.
type routes struct {
	arrived chan network.Paused
	last    atomic.Int64
	taken   sync.Map // by number
}

type routeArgs struct {
	Number  int64
	Status  int
	Method  string
	Headers [][2]string
	Body    []byte
}

// intercept hands the pages' requests to the script's routes, or else straight to the player.
func (w *window) intercept(ctx context.Context, isRouted bool) error {
	w.traffic.Divert(func(paused network.Paused) {
		switch own := w.sending.Load(); {
		case own != nil && paused.IsFrom(own.Page):
			paused.Continue(network.Overrides{})
		case !isRouted:
			w.release(paused, network.Overrides{})
		default:
			select {
			case w.routes.arrived <- paused:
			default:
				paused.Fail("Failed")
			}
		}
	})
	for _, driverTab := range w.openTabs() {
		if err := driverTab.Network.Reroute(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (b *Bridge) route(ctx context.Context, op string, raw json.RawMessage) (any, error) {
	if op == "next" {
		return b.nextRoute(ctx)
	}
	args, err := decode[routeArgs]("route."+op, raw)
	if err != nil {
		return nil, err
	}
	var headers []network.Header
	for _, header := range args.Headers {
		// The browser would refuse it, and leave the request waiting.
		if !httpguts.ValidHeaderFieldName(header[0]) || !httpguts.ValidHeaderFieldValue(header[1]) || secretIn(header[1]) != "" {
			return nil, errcode.Invalid("the header %.60q is malformed or names a secret, which only fetch can send", header[0])
		}
		b.Credentials.addHeader(header[0], header[1])
		headers = append(headers, network.Header{Name: header[0], Value: header[1]})
	}
	if op == "fulfill" && (args.Status < 200 || args.Status > 599) {
		return nil, errcode.Invalid("a status is between 200 and 599")
	}
	taken, found := b.routes.taken.LoadAndDelete(args.Number)
	if !found {
		return nil, errcode.Invalid("the route has been answered already")
	}
	// The page may have dropped the request meanwhile, which is not an error of the script's.
	switch paused := taken.(network.Paused); op {
	case "fulfill":
		paused.Fulfill(args.Status, headers, args.Body)
	case "continue":
		b.release(paused, network.Overrides{Method: args.Method, Headers: headers, Body: args.Body})
	default:
		paused.Fail("Failed")
	}
	return nil, nil
}

func (b *Bridge) nextRoute(ctx context.Context) (any, error) {
	select {
	case paused := <-b.routes.arrived:
		number := b.routes.last.Add(1)
		b.routes.taken.Store(number, paused)
		b.Credentials.addHeaders(paused.Headers)
		return command.Members("number", number, "request", b.describe(paused.Outgoing, paused.Type)), nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
