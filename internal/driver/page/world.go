package page

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/page/injected"
)

const (
	// Each frame gets a world of its own, so that a node looked at from its parent stays usable.
	worldName = "deckhand "
	// answerLimit is how long a page may be too busy to answer before it counts as hung.
	answerLimit = 12 * time.Second
)

var (
	errGone       = errcode.Errorf(errcode.StaleRef, "the page changed meanwhile; look again with %s", command.Mention("snapshot"))
	errUnanswered = errors.New("no answer")
)

// A document is one page load in one frame.
type document struct {
	page        *Page
	frame       *frame
	session     *cdp.Session
	loader      string
	world       string
	origin      string
	unreachable bool // the browser's own error page
	born        time.Time
	life        context.Context
	die         func()
	installing  chan struct{} // held while the agent is installed

	// Guarded by the page's lock.
	parsed      time.Time
	loaded      bool
	status      int
	failure     string
	holdsSecret bool
	agent       *agent

	// Only the caller whose turn it is uses these.
	listeners map[int]int // kinds by node
}

// An agent is js/agent.js, running in a document's isolated world.
type agent struct {
	context int
	self    handle
	// document is in the page's own world, or "" if that runs no scripts. Asked from any other world
	// about listeners, Chromium mixes up the two worlds' objects, and may crash.
	document handle
}

// A handle is the protocol's name for an object in the page.
type handle string

// An element is one that the agent has given an id.
type element struct {
	doc *document
	id  int
}

func (p *Page) newDocument(f *frame, session *cdp.Session, info frameInfo) *document {
	d := &document{
		page: p, frame: f, session: session, loader: info.LoaderID, origin: info.SecurityOrigin, unreachable: info.UnreachableURL != "",
		world: p.worldOf(f), born: time.Now(), installing: make(chan struct{}, 1), listeners: map[int]int{},
	}
	d.life, d.die = context.WithCancel(context.Background())
	if d.origin == "://" && f.parent != nil && strings.HasPrefix(info.URL, "about:") {
		d.origin = f.parent.doc.origin
	}
	if info.URL == "about:blank" {
		d.reach("load")
	}
	return d
}

func (p *Page) worldOf(f *frame) string { return worldName + f.id + strings.Repeat("+", p.breaks) }

func (d *document) reach(stage string) {
	if d.parsed.IsZero() && (stage == "DOMContentLoaded" || stage == "load") {
		d.parsed = time.Now()
	}
	d.loaded = d.loaded || stage == "load"
}

// await waits for an answer from the document, which may die or hang first.
func (d *document) await(ctx context.Context, sent *cdp.Pending, result any) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(d.life, func() { cancel(errGone) })()
	defer time.AfterFunc(answerLimit, func() { cancel(errUnanswered) }).Stop()
	switch err := sent.Wait(ctx, result); {
	case errors.Is(err, errUnanswered):
		return d.page.unanswered()
	case errors.Is(err, cdp.ErrDetached), errors.Is(err, cdp.ErrClosed), errors.Is(err, errGone):
		return cmp.Or(d.page.Ended(), errGone)
	default:
		return err
	}
}

func (d *document) command(ctx context.Context, method string, params cdp.Params, result any) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return d.await(ctx, d.session.Send(method, params), result)
}

// unanswered explains a silence. The browser holds back every command while it waits for a server.
func (p *Page) unanswered() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if going := p.main.going; going != nil && going.started {
		return errcode.Errorf(errcode.Timeout, "the tab is still waiting for %s; use %s, or go elsewhere", textfmt.Shorten(going.url, 200), command.Mention("wait"))
	}
	if p.options.Shared && p.main.doc.loader == "" {
		return errcode.Errorf(errcode.Timeout, "the tab has not answered since deckhand came to it; it may show an alert from before then, which only a person can answer. %s leaves it", command.Mention("goto"))
	}
	return errcode.Errorf(errcode.Timeout, "the page is too busy to answer, perhaps in an endless script; %s stops it", command.Mention("goto"))
}

// gone explains a refusal by the end of the document, of which the news may come a moment later.
func (d *document) gone(ctx context.Context, refusal error) error {
	if !cdp.IsRefusal(refusal) {
		return refusal
	}
	if err := d.page.waitFor(ctx, time.Second, func() bool { return d.life.Err() != nil }); err != nil {
		return err
	}
	d.page.update(func() {
		if f := d.frame; d.life.Err() == nil {
			// A javascript: URL replaces a document without a word.
			d.page.commit(f, d.session, frameInfo{LoaderID: d.loader, Name: f.name, URL: f.url, SecurityOrigin: d.origin})
			f.doc.reach("load")
		}
	})
	return errGone
}

type remoteObject struct {
	Type, Subtype, Description, UnserializableValue string
	ObjectID                                        handle
	Value                                           cdp.Raw
	DeepSerializedValue                             *deepValue
}

type evaluation struct {
	Result           remoteObject
	ExceptionDetails *exception
}

type exception struct {
	Text, URL                string
	LineNumber, ColumnNumber int
	Exception                remoteObject
}

func (e *exception) String() string {
	if e.Exception.Description != "" {
		return e.Exception.Description
	}
	return strings.TrimSpace(e.Text + " " + string(e.Exception.Value))
}

func (d *document) install(ctx context.Context) (*agent, error) {
	select {
	case d.installing <- struct{}{}:
		defer func() { <-d.installing }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	if installed := locked(d.page, func() *agent { return d.agent }); installed != nil || d.life.Err() != nil {
		return installed, d.ifDead()
	}
	var world struct{ ExecutionContextID int }
	if err := d.command(ctx, "Page.createIsolatedWorld", cdp.Params{"frameId": d.frame.id, "worldName": d.world}, &world); err != nil || d.life.Err() != nil {
		return nil, cmp.Or(d.gone(ctx, err), errGone)
	}
	start := func(source string) *cdp.Pending {
		return d.session.Send("Runtime.callFunctionOn", cdp.Params{"functionDeclaration": source, "executionContextId": world.ExecutionContextID, "arguments": arguments(d.page.channel)})
	}
	source := startStoredAgent
	if d.frame.parent != nil {
		source = injected.Main
	}
	first := start(source)
	root, err := d.pageWorldDocument(ctx, world.ExecutionContextID)
	var self evaluation
	if err = cmp.Or(d.await(ctx, first, &self), err); err == nil && self.Result.ObjectID == "" {
		// The document is older than the stored agent.
		err = d.await(ctx, start(injected.Main), &self)
	}
	if err != nil {
		return nil, d.gone(ctx, err)
	}
	if self.ExceptionDetails != nil {
		return nil, fmt.Errorf("this browser cannot run deckhand's script, which needs Chrome 120 or later: %s", self.ExceptionDetails)
	}
	installed := &agent{world.ExecutionContextID, self.Result.ObjectID, root}
	d.page.update(func() { d.agent = installed })
	return installed, d.ifDead()
}

// installEarly has the agent ready by the time that the document is parsed. It gives way soon, so that
// whoever needs the agent finds out for themselves why a page does not answer.
func (d *document) installEarly() {
	ctx, cancel := context.WithTimeout(d.life, time.Second/2)
	defer cancel()
	_, _ = d.install(ctx)
}

// pageWorldDocument is a way into the page's own world that does not need Runtime to be on.
func (d *document) pageWorldDocument(ctx context.Context, ourWorld int) (handle, error) {
	var found evaluation
	if d.frame.parent == nil {
		err := d.command(ctx, "Runtime.evaluate", cdp.Params{"expression": "document"}, &found)
		return found.Result.ObjectID, err
	}
	var described struct{ Node struct{ BackendNodeID int } }
	var resolved struct{ Object remoteObject }
	err := d.command(ctx, "Runtime.evaluate", cdp.Params{"expression": "document", "contextId": ourWorld}, &found)
	if err == nil {
		err = d.command(ctx, "DOM.describeNode", cdp.Params{"objectId": found.Result.ObjectID}, &described)
	}
	if err == nil {
		if err = d.command(ctx, "DOM.resolveNode", cdp.Params{"backendNodeId": described.Node.BackendNodeID}, &resolved); cdp.IsRefusal(err) {
			err = nil
		}
	}
	return resolved.Object.ObjectID, err
}

func (d *document) ifDead() error {
	if d.life.Err() != nil {
		return cmp.Or(d.page.Ended(), errGone)
	}
	return nil
}

func arguments(values ...any) []cdp.Params {
	args := make([]cdp.Params, len(values))
	for i, value := range values {
		if object, is := value.(handle); is {
			args[i] = cdp.Params{"objectId": object}
		} else {
			args[i] = cdp.Params{"value": value}
		}
	}
	return args
}

func (a *agent) invocation(method string, args []any, options cdp.Params) cdp.Params {
	options["functionDeclaration"], options["objectId"] = "function(name,...args){return this[name](...args)}", a.self
	options["arguments"], options["awaitPromise"], options["silent"] = arguments(append([]any{method}, args...)...), true, true
	return options
}

func (d *document) invoke(ctx context.Context, method string, args []any, options cdp.Params) (remoteObject, error) {
	a, err := d.install(ctx)
	if err != nil {
		return remoteObject{}, err
	}
	var answer evaluation
	if err := d.command(ctx, "Runtime.callFunctionOn", a.invocation(method, args, options), &answer); cdp.IsTooLarge(err) {
		return remoteObject{}, errcode.Errorf(errcode.Unsupported, "the page holds more than the limit of 64 MB of that; ask for a part, with a target")
	} else if err != nil {
		return remoteObject{}, d.gone(ctx, err)
	}
	switch thrown := answer.ExceptionDetails; {
	case thrown == nil:
		return answer.Result, nil
	case thrown.Exception.Type == "string":
		return remoteObject{}, errGone
	case strings.HasPrefix(thrown.String(), "RangeError: Maximum call stack"):
		return remoteObject{}, errcode.Errorf(errcode.Unsupported, "the page's elements are nested too deeply to be read; %s can still reach them", command.Mention("eval"))
	default:
		message, _, _ := strings.Cut(thrown.String(), "\n")
		return remoteObject{}, fmt.Errorf("deckhand's script failed on this page, in %s: %s", method, message)
	}
}

// call runs a method of the agent. result may be nil.
func (d *document) call(ctx context.Context, result any, method string, args ...any) error {
	object, err := d.invoke(ctx, method, args, cdp.Params{"returnByValue": true})
	if err != nil || result == nil || object.Value == nil {
		return err
	}
	return cdp.Decode(object.Value, result)
}

// tell runs a method of an agent that is already there, and does not wait.
func (d *document) tell(method string, args ...any) {
	if a := locked(d.page, func() *agent { return d.agent }); a != nil && d.life.Err() == nil {
		d.session.Send("Runtime.callFunctionOn", a.invocation(method, args, cdp.Params{"returnByValue": true}))
	}
}

func (e element) call(ctx context.Context, result any, method string, args ...any) error {
	return e.doc.call(ctx, result, method, append([]any{e.id}, args...)...)
}

// handle is valid until the document's next release.
func (e element) handle(ctx context.Context) (handle, error) {
	object, err := e.doc.invoke(ctx, "element", []any{e.id}, cdp.Params{"objectGroup": e.doc.passing()})
	return object.ObjectID, err
}

// passing names the group of handles that are released after use. Frames of one process are read at
// the same time, so each has a group of its own.
func (d *document) passing() string { return "passing " + d.frame.id }

func (d *document) release() {
	d.session.Send("Runtime.releaseObjectGroup", cdp.Params{"objectGroup": d.passing()})
}

// resolve makes handles in our world. A node that is gone gets an empty one.
func (d *document) resolve(ctx context.Context, nodes []int) ([]handle, error) {
	a, err := d.install(ctx)
	if err != nil {
		return nil, err
	}
	sent := make([]*cdp.Pending, len(nodes))
	for i, node := range nodes {
		sent[i] = d.session.Send("DOM.resolveNode", cdp.Params{"backendNodeId": node, "executionContextId": a.context, "objectGroup": d.passing()})
	}
	handles := make([]handle, len(nodes))
	for i, pending := range sent {
		var answer struct{ Object remoteObject }
		if err := d.await(ctx, pending, &answer); err != nil && !cdp.IsRefusal(err) {
			return nil, err
		}
		handles[i] = answer.Object.ObjectID
	}
	return handles, nil
}
