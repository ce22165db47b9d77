// Package bridge does what a plugin's script asks, as far as its grants reach. Every grant is checked
// here or below, and none in the script's own engine.
package bridge

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/base/urlmatch"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver"
	"github.com/deckhand/deckhand/internal/driver/browser/proxy"
	"github.com/deckhand/deckhand/internal/driver/network"
	"github.com/deckhand/deckhand/internal/feature/plugin/manifest"
	"github.com/deckhand/deckhand/internal/feature/plugin/recording"
	"github.com/deckhand/deckhand/internal/feature/plugin/sandbox"
	"github.com/deckhand/deckhand/internal/feature/site"
	"github.com/deckhand/deckhand/internal/session/secret"
)

const (
	maxLogLines   = 100
	maxLineLength = 2000
	maxQueued     = 1000
	// maxQueuedBytes bounds the memory that a script's requests take in this process, which has no limit of its own.
	maxQueuedBytes = 128 << 20
)

// A Bridge serves one call of a plugin.
type Bridge struct {
	// Plugin is its name, for messages.
	Plugin    string
	Grants    manifest.Grants
	Operation *site.Operation
	Secrets   *secret.Store
	// Via returns what connects from an SSH host.
	Via func(client *command.Client, host string) (proxy.DialFunc, error)

	// Player is nil unless the plugin is being tested.
	Player *recording.Player

	// Log is the end of what the script wrote to its console, and Warnings what it may have overlooked.
	// Read them after Serve.
	Log, Warnings []string
	// Writes counts those of ctx.writeOnce that may have left, and LoginCode is what the script has to show, or nil.
	Writes    int
	LoginCode *LoginCode
	// Credentials are those that the script has handled.
	Credentials Credentials

	forPage     chan request
	fetches     fetches
	routes      routes
	media       checkedMedia
	saved       atomic.Int64 // bytes
	queuedBytes atomic.Int64

	used redact.Redactor // the stored secrets that the call has asked for
}

type request struct {
	op   string
	args json.RawMessage
	// hop takes their place for page.request.
	hop    *http.Request
	answer func(any, error)
}

// Serve runs a script, and handles its requests. A browser starts only if the script uses the page.
func (b *Bridge) Serve(ctx context.Context, script func(context.Context, sandbox.Handler) error) (err error) {
	b.forPage, b.routes.arrived = make(chan request, maxQueued), make(chan network.Paused, maxQueued)
	b.Credentials.addJSON("", b.Operation.Args)
	running, ended := context.WithCancel(ctx)
	var work sync.WaitGroup
	defer b.fetches.close()
	defer b.media.workspace.Clear()
	defer work.Wait()
	defer ended()
	work.Go(func() {
		defer ended()
		err = script(running, func(op string, args json.RawMessage, answer func(any, error)) {
			b.dispatch(running, &work, request{op: op, args: args, answer: answer})
		})
	})
	// The page has one user at a time, so its requests run here, in order.
	for {
		select {
		case first := <-b.forPage:
			if err := b.servePage(ctx, running, first); err != nil {
				first.answer(nil, err)
			}
		case <-running.Done():
			work.Wait()
			return err
		}
	}
}

func (b *Bridge) dispatch(ctx context.Context, work *sync.WaitGroup, r request) {
	var text string
	kind, op, _ := strings.Cut(r.op, ".")
	if kind == "page" || kind == "fetch" || kind == "route" || kind == "media" { // the others are answered at once
		var err error
		r.answer, err = b.reserve(r)
		if err != nil {
			r.answer(nil, err)
			return
		}
	}
	switch kind {
	case "page":
		b.enqueue(request{op: op, args: r.args, answer: r.answer})
	case "fetch":
		work.Go(b.prepareFetch(ctx, r))
	case "route":
		work.Go(func() { r.answer(b.route(ctx, op, r.args)) })
	case "abort":
		b.fetches.abort(r.args)
	case "storage":
		r.answer(b.store(op, r.args))
	case "media":
		work.Go(func() { r.answer(b.checkMedia(ctx, r.args)) })
	case "write":
		r.answer(b.journal(op, r.args))
	case "files":
		r.answer(b.file(op, r.args))
	case "log":
		_ = json.Unmarshal(r.args, &text) // the runtime sends a string
		b.Log = append(b.Log[max(len(b.Log)+1-maxLogLines, 0):], fmt.Sprintf("%.*s", maxLineLength, text))
	case "progress":
		_ = json.Unmarshal(r.args, &text)
		b.Operation.Report(command.Progress{Message: textfmt.Shorten(b.Credentials.Scrub(text), 500)})
	default:
		r.answer(nil, errcode.Errorf(errcode.Unsupported, "%.40q is not supported", r.op))
	}
}

func (b *Bridge) enqueue(r request) {
	select {
	case b.forPage <- r:
	default:
		r.answer(nil, errcode.Errorf(errcode.Busy, "%d requests are waiting for the page already", maxQueued))
	}
}

// reserve counts a request's size until the returned function answers it. It fails if too much is queued.
func (b *Bridge) reserve(r request) (answer func(any, error), err error) {
	size := int64(len(r.args))
	answer = func(value any, err error) {
		b.queuedBytes.Add(-size)
		r.answer(value, err)
	}
	queued := b.queuedBytes.Add(size)
	if queued > maxQueuedBytes {
		return answer, errcode.Errorf(errcode.Busy, "requests of %d MB are waiting already; await some first", maxQueuedBytes>>20)
	}
	return answer, nil
}

// servePage opens the page, and serves it until the script has ended. It fails if there is no page to be had.
func (b *Bridge) servePage(ctx, running context.Context, first request) error {
	domains, err := b.pageDomains()
	if err != nil {
		return err
	}
	b.Operation.Confine(domains, b.Grants.WriteFiles)
	return b.Operation.Visit(ctx, site.ToRead, func(ctx context.Context, driverTab *driver.Tab) error {
		served, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(running, cancel)()
		w, err := newWindow(served, b, driverTab)
		if err != nil {
			return err
		}
		for r := first; ; {
			if r.hop != nil {
				r.answer(w.send(r.hop)) //nolint:bodyclose // the client that asked closes it
			} else {
				r.answer(w.reply(served, r.op, r.args))
			}
			select {
			case r = <-b.forPage:
			case <-running.Done():
				w.finish(ctx)
				return nil
			}
		}
	})
}

// pageDomains are those that both the grants and the caller's settings allow, or nil for all.
func (b *Bridge) pageDomains() ([]string, error) {
	allowed, granted := b.Operation.Settings().AllowedDomains, b.Grants.Domains
	switch {
	case len(granted) == 0:
		return nil, errcode.Errorf(errcode.SecurityDeny,
			"the plugin %s was granted no domain, so it gets no page; give createSite a url", b.Plugin)
	case slices.Contains(granted, manifest.AnyDomain):
		return allowed, nil
	case len(allowed) == 0:
		return granted, nil
	}
	both := slices.DeleteFunc(slices.Concat(granted, allowed), func(name string) bool { return b.mayReach(name) != nil })
	if len(both) == 0 {
		return nil, b.mayReach(granted[0])
	}
	return both, nil
}

func (b *Bridge) mayReach(host string) error {
	if allowed := b.Operation.Settings().AllowedDomains; len(allowed) > 0 && !urlmatch.Covers(allowed, host) {
		return errcode.Errorf(errcode.SecurityDeny,
			"%.100q is outside the allowed domains, which are %s", host, strings.Join(allowed, ", "))
	}
	if !b.Grants.Covers(host) {
		return errcode.Errorf(errcode.SecurityDeny, "the plugin %s was not granted %.100q; %s", b.Plugin, host, b.howToGrant())
	}
	return nil
}

func (b *Bridge) howToGrant() string {
	return fmt.Sprintf("a person can allow it with `deckhand plugin reload %s --domain DOMAIN`", b.Plugin)
}

// secret returns a stored secret that the plugin was granted.
func (b *Bridge) secret(ctx context.Context, name string) (secret.Secret, error) {
	if !slices.Contains(b.Grants.Secrets, name) {
		return secret.Secret{}, b.notGranted("the secret "+name, fmt.Sprintf("secrets: [%q]", name))
	}
	stored, err := b.Secrets.Resolve(ctx, name)
	b.used.Add(stored.Value)
	return stored, err
}

// maskTyped keeps a plugin from reading back a secret that it has typed. Other text is its data, and stays whole.
func (t *tab) maskTyped(text string) string {
	if !t.driver.HoldsSecret() {
		return text
	}
	return t.used.Text(text)
}

func (b *Bridge) notGranted(what, declaration string) error {
	return errcode.Errorf(errcode.SecurityDeny,
		"the plugin %s was not granted %s; it must ask with `%s` in createSite, and then be reloaded", b.Plugin, what, declaration)
}

func decode[T any](op string, args json.RawMessage) (decoded T, err error) {
	if err := json.Unmarshal(args, &decoded); err != nil {
		return decoded, errcode.Invalid("%s got an argument of the wrong type: %.200v", op, err)
	}
	return decoded, nil
}
