package page

// Scripts that are not the agent's: a picker that works beside it, and users' own, in worlds of their own.

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/driver/cdp"
)

// A Frame is what one frame shows, until that is replaced. Frames can be compared, and used side by side.
type Frame struct{ doc *document }

// Loaded lists what the tab's frames show, the main one first.
func (p *Page) Loaded() (frames []Frame) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, f := range p.main.below() {
		if f == p.main || f.going == nil && !f.doc.unreachable {
			frames = append(frames, Frame{f.doc})
		}
	}
	return frames
}

// URL is the frame's address.
func (f Frame) URL() string { return locked(f.doc.page, func() string { return f.doc.frame.url }) }

// Path is "" for the main frame, and else what a [Marker] or a [Description] knows the frame by.
func (f Frame) Path() string { return f.doc.framePath() }

// Probe calls a function in the agent's world, with the agent as its this.
func (f Frame) Probe(ctx context.Context, function string, result any, args ...any) error {
	return f.doc.page.use(ctx, func(ctx context.Context) error { return f.doc.probe(ctx, Isolated, function, result, args) })
}

// Describe tells of the element to which the agent has given a key, for now and for later.
func (f Frame) Describe(ctx context.Context, key int) (facts Facts, lasting Description, err error) {
	err = f.doc.page.use(ctx, func(ctx context.Context) error {
		var seen sighting
		el := element{f.doc, key}
		if err := el.call(ctx, &seen, "sighting"); err != nil {
			return err
		}
		lasting = seen.describe(f.Path()).Description
		facts, err = el.facts(ctx)
		return err
	})
	return facts, lasting, err
}

// Run runs statements as the body of an async function, and returns JSON, or nil for undefined.
func (f Frame) Run(ctx context.Context, script Script) (result json.RawMessage, err error) {
	d, p := f.doc, f.doc.page
	err = p.use(ctx, func(ctx context.Context) error {
		defer d.release()
		params := cdp.Params{
			"functionDeclaration": "async function(){return(async function(){" + script.Source + "\n}).call(globalThis)}",
			"awaitPromise":        true, "objectGroup": d.passing(), "serializationOptions": cdp.Params{"serialization": "deep", "maxDepth": 16},
		}
		if err := d.enter(ctx, script.World, params); err != nil {
			return err
		}
		var answer evaluation
		switch err := d.session.Call(ctx, "Runtime.callFunctionOn", params, &answer); {
		case errors.Is(err, context.DeadlineExceeded):
			_, _ = p.Unstick(context.WithoutCancel(ctx)) // if that fails, the next call says so
			return errcode.Errorf(errcode.Timeout, "the script did not finish in time, and may have run in part")
		case cdp.IsRefusal(err):
			return errcode.Errorf(errcode.OutcomeUnknown, "the page was replaced while the script ran, so its result is lost")
		case err != nil:
			return err
		}
		result, err = answer.outcome()
		return err
	})
	return result, err
}

// enter makes a call's params name a world.
func (d *document) enter(ctx context.Context, world string, params cdp.Params) error {
	if world == "" {
		installed, err := d.install(ctx)
		if err != nil || installed.document == "" {
			return cmp.Or(err, errcode.Errorf(errcode.Unsupported, "this frame runs no scripts"))
		}
		params["objectId"] = installed.document
		return nil
	}
	// Asked for a name again, the browser gives the same world.
	var made struct{ ExecutionContextID int }
	err := d.command(ctx, "Page.createIsolatedWorld", cdp.Params{"frameId": d.frame.id, "worldName": world}, &made)
	params["executionContextId"] = made.ExecutionContextID
	return d.gone(ctx, err)
}
