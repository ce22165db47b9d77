package page

// What code that knows a site needs: it waits for signs of its own, not for the page to come to rest.

import (
	"context"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/cdp"
)

// UntilCommit makes [Action.Navigate] return as soon as the new document has replaced the old.
const UntilCommit = "commit"

// A World is where a script runs.
type World int

// The worlds.
const (
	// Isolated sees the DOM, and the page cannot see it. Its globals last as long as the document.
	Isolated World = iota
	// Main is the page's own, with its variables.
	Main
)

// Probe calls a function in the tab's top document, and decodes what it returns into result.
// The function must be safe to repeat: if the document is replaced meanwhile, it runs in the next.
func (p *Page) Probe(ctx context.Context, world World, function string, result any, args ...any) error {
	_, err := read(ctx, p, func(ctx context.Context) (struct{}, error) {
		return struct{}{}, p.mainDocument().probe(ctx, world, function, result, args)
	})
	return err
}

func (d *document) probe(ctx context.Context, world World, function string, result any, args []any) error {
	a, err := d.install(ctx)
	if err != nil {
		return err
	}
	receiver := a.self
	if world == Main {
		receiver = a.document
	}
	var answer evaluation
	params := cdp.Params{"objectId": receiver, "functionDeclaration": function, "arguments": arguments(args...), "returnByValue": true, "awaitPromise": true, "silent": true}
	switch err := d.command(ctx, "Runtime.callFunctionOn", params, &answer); {
	case err != nil:
		return d.gone(ctx, err)
	case answer.ExceptionDetails != nil:
		return errcode.Errorf(errcode.ScriptError, "the script threw %s", textfmt.Quote(textfmt.Shorten(answer.ExceptionDetails.String(), 200)))
	case result == nil || answer.Result.Value == nil:
		return nil
	}
	return cdp.Decode(answer.Result.Value, result)
}

// NextChange waits until the document changes, or for a moment if it does not.
func (p *Page) NextChange(ctx context.Context) error { return p.use(ctx, p.nextChange) }

// SetTimeZone makes the page read and show times in an IANA zone.
func (p *Page) SetTimeZone(ctx context.Context, zone string) error {
	return p.use(ctx, func(ctx context.Context) error {
		return p.tab.Session.Call(ctx, "Emulation.setTimezoneOverride", cdp.Params{"timezoneId": zone}, nil)
	})
}

// Continue types at the end of a field: lead key by key, and then text whole. It reads nothing back,
// since it is for editors that turn what is typed into something else.
func (a *Action) Continue(ctx context.Context, target Target, lead, text string) error {
	ready, err := a.ready(ctx, target, need{Focus: "end", Edit: true})
	if err != nil {
		return err
	}
	what := "the text for " + ready.Title
	if err := a.typeKeys(ctx, what, lead, 0); err != nil {
		return err
	}
	_, err = a.send(ctx, what, a.page.insert(text))
	return err
}

// ProbeElement waits for a target, and calls a function in the agent's world with the element's key before args.
// It refuses an element in a frame.
func (p *Page) ProbeElement(ctx context.Context, target Target, patience Patience, function string, result any, args ...any) error {
	_, err := readTarget(ctx, p, target, patience, func(ctx context.Context, found element) (struct{}, error) {
		if found.doc != p.mainDocument() {
			return struct{}{}, errcode.Errorf(errcode.Unsupported, "the element is in a frame, and this works only in the top page; open the frame's own address")
		}
		return struct{}{}, found.doc.probe(ctx, Isolated, function, result, append([]any{found.id}, args...))
	})
	return err
}
