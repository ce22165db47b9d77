package xiaohongshu

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/driver"
	"github.com/deckhand/deckhand/internal/driver/action"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/driver/network"
	"github.com/deckhand/deckhand/internal/driver/page"
	"github.com/deckhand/deckhand/internal/feature/site"
)

// `make generate` bundles these functions from the modules in js.
var (
	//go:embed dist/dom.js
	domScript string
	//go:embed dist/state.js
	stateScript string
)

const (
	mainland, overseas = "xiaohongshu.com", "rednote.com"
	sessionCookie      = "web_session"
	// dataTimeout is how long the site's servers get to send what a page shows.
	dataTimeout = 12 * time.Second
)

// A tab is a page of the site. Its steps have names, and each checks for a logout, a block or a page that is gone.
type tab struct {
	driver  *driver.Tab
	watcher *network.ResponseWatcher
	op      *site.Operation
	domain  string
	journal *site.Journal
	// timeout is how long a step waits for an element.
	timeout time.Duration
	// allowsGuests is set where being signed out is an answer, and no failure.
	allowsGuests bool
	// isHeadless and hadSession tell why the site may refuse the browser. A guest has a session cookie too.
	isHeadless, hadSession bool
	// opened is the watcher's mark at the last navigation.
	opened int
	// guard, if set, is a further check on each view.
	guard func(*view) error
}

// visit runs work on a fresh page, which starts blank.
func visit[R any](
	ctx context.Context, s *service, op *site.Operation, purpose site.Purpose, work func(context.Context, *tab) (R, error),
) (result R, err error) {
	if err := checkDomain(op); err != nil {
		return result, err
	}
	err = op.Visit(ctx, purpose, func(ctx context.Context, fresh *driver.Tab) error {
		t, err := newTab(ctx, op, fresh, purpose)
		if err == nil {
			result, err = work(ctx, t)
		}
		s.observe(err)
		return withoutAddresses(err)
	})
	return result, err
}

func checkDomain(op *site.Operation) error {
	if domain := op.Settings().XHSDomain; domain != mainland && domain != overseas {
		return errcode.Invalid("the setting xhs_domain is %q, but must be %s or %s", domain, mainland, overseas)
	}
	return nil
}

func newTab(ctx context.Context, op *site.Operation, fresh *driver.Tab, purpose site.Purpose) (*tab, error) {
	watcher, err := fresh.Network.WatchResponses(ctx, "*"+apiMainSite+"*", "*"+apiPublish+"*")
	settings := op.Settings()
	t := &tab{
		driver: fresh, watcher: watcher, op: op, domain: settings.XHSDomain,
		journal: op.Account().Journal, timeout: settings.ActionTimeout, isHeadless: isHeadless(settings) && purpose != site.ToShow,
	}
	if err == nil && t.isHeadless {
		var stored protocol.NetworkGetCookiesResult
		stored, err = protocol.NetworkGetCookies{URLs: []string{t.www("/")}}.Call(ctx, fresh.Session())
		t.hadSession = slices.ContainsFunc(stored.Cookies, func(c protocol.NetworkCookie) bool { return c.Name == sessionCookie })
	}
	return t, err
}

// withoutAddresses is for the driver's messages, which name pages by addresses that hold tokens.
func withoutAddresses(err error) error {
	if err == nil {
		return nil
	}
	if _, is := errors.AsType[headlessError](err); is {
		return err
	}
	failure := errcode.From(err)
	failure.Message = regexp.MustCompile(`https?://[^\s"]+`).ReplaceAllString(failure.Message, "the site")
	return failure
}

func (t *tab) www(path string) string     { return "https://www." + t.domain + path }
func (t *tab) creator(path string) string { return "https://creator." + t.domain + path }

// dom calls a probe of js/dom.js.
func (t *tab) dom(ctx context.Context, result any, probeAndArgs ...any) error {
	return t.driver.Probe(ctx, page.Isolated, domScript, result, probeAndArgs...)
}

// state calls a probe of js/state.js.
func (t *tab) state(ctx context.Context, result any, probeAndArgs ...any) error {
	return t.driver.Probe(ctx, page.Main, stateScript, result, probeAndArgs...)
}

// open returns once the new document is there, so that nothing is ever read from the one before.
func (t *tab) open(ctx context.Context, address string) error {
	_, err := t.driver.Actions.Do(ctx, action.Options{SkipDiff: true}, func(ctx context.Context, a *action.Action) error {
		t.opened = t.watcher.Mark()
		return a.Navigate(ctx, address, action.UntilCommit)
	})
	return err
}

// A missingError means that a step timed out before the page showed what it waited for.
type missingError struct{ error }

func (e missingError) Unwrap() error { return e.error }

func missing(step string) error {
	return missingError{errcode.Errorf(errcode.SelectorNotFound,
		"at the step %q, the page did not show what was expected; the site may have been redesigned, or be slow", step,
	)}
}

func isMissing(err error) bool {
	_, is := errors.AsType[missingError](err)
	return is
}

// watch reads the page after each change until done. The timeout starts only once the page has loaded.
// Unlike await, it ignores a logout, a block or a page that is gone.
func (t *tab) watch(
	ctx context.Context, step string, timeout time.Duration, selectors []string, done func(*view) (bool, error),
) (*view, error) {
	var deadline time.Time
	for {
		v, err := t.readView(ctx, selectors...)
		finished := false
		if err == nil {
			finished, err = done(v)
		}
		switch {
		case errcode.Of(err) == errcode.StaleRef: // between two documents
		case err != nil || finished:
			return v, atStep(step, err)
		case !v.Loaded:
		case deadline.IsZero():
			deadline = time.Now().Add(timeout)
		case time.Now().After(deadline):
			return v, missing(step)
		}
		if err := t.driver.NextChange(ctx); err != nil {
			return v, atStep(step, err)
		}
	}
}

// await is watch, but fails at the first sign of a logout, a block or a page that is gone.
func (t *tab) await(
	ctx context.Context, step string, timeout time.Duration, selectors []string, done func(*view) (bool, error),
) (*view, error) {
	return t.watch(ctx, step, timeout, selectors, func(v *view) (bool, error) {
		if err := t.blocker(v); err != nil {
			return false, err
		}
		return done(v)
	})
}

// check reads the page once, and fails as await would.
func (t *tab) check(ctx context.Context, step string, selectors ...string) (*view, error) {
	return t.await(ctx, step, 0, selectors, func(*view) (bool, error) { return true, nil })
}

// awaitVisible waits for a selector's first visible match.
func (t *tab) awaitVisible(ctx context.Context, step, selector string) (*view, error) {
	return t.await(ctx, step, t.timeout, []string{selector}, func(v *view) (bool, error) { return v.shows(selector), nil })
}

func atStep(step string, err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return errcode.Errorf(errcode.Timeout, "the call ran out of time at the step %q", step)
	}
	return err
}

// input sends input, and does not wait for what it sets off: the next step knows what to wait for.
func (t *tab) input(ctx context.Context, steps func(context.Context, *action.Action) error) error {
	options := action.Options{Timeout: locator.Timeout{Limit: t.timeout, Exact: true}, SkipDiff: true}
	_, err := t.driver.Actions.Do(ctx, options, func(ctx context.Context, a *action.Action) error {
		a.LimitWaiting(0)
		return steps(ctx, a)
	})
	return err
}

// act is input with its failure explained.
func (t *tab) act(ctx context.Context, step string, steps func(context.Context, *action.Action) error) error {
	return t.explain(ctx, step, t.input(ctx, steps))
}

// explain names the step in a driver's error. If the page now shows a logout or a block, that is the better cause.
func (t *tab) explain(ctx context.Context, step string, err error) error {
	if err == nil || ctx.Err() != nil {
		return atStep(step, err)
	}
	if _, blocker := t.check(ctx, step); blocker != nil {
		return blocker
	}
	if errcode.Of(err) == errcode.SelectorNotFound {
		return missing(step)
	}
	failure := errcode.From(err)
	failure.Message = fmt.Sprintf("at the step %q, %s", step, failure.Message)
	return failure
}

func (t *tab) click(ctx context.Context, step string, target locator.Target) error {
	return t.act(ctx, step, clicking(target))
}

func clicking(target locator.Target) func(context.Context, *action.Action) error {
	return func(ctx context.Context, a *action.Action) error { return a.Click(ctx, target, action.ClickOptions{}) }
}

func (t *tab) fill(ctx context.Context, step, selector, value string) error {
	return t.act(ctx, step, func(ctx context.Context, a *action.Action) error {
		return a.Fill(ctx, []action.Entry{{Target: first(selector), Value: value}}, action.FillOptions{})
	})
}

// first is a selector's first visible match.
func first(selector string) locator.Target {
	if !strings.HasPrefix(selector, "xpath=") {
		selector = "css=" + selector
	}
	return locator.Target{Selector: selector}
}

// nth is one of the elements that a view holds for a selector.
func nth(selector string, el *element) locator.Target {
	return locator.Target{Selector: fmt.Sprintf("%s >> nth=%d", first(selector).Selector, el.Index)}
}

// wasNotSent reports whether a driver's error means that the input never reached its target.
func wasNotSent(err error) bool {
	code := errcode.Of(err)
	return code == errcode.SelectorNotFound || code == errcode.NotActionable
}
