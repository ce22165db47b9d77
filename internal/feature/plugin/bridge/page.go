package bridge

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/urlmatch"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver"
	"github.com/deckhand/deckhand/internal/driver/action"
	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/driver/media"
	"github.com/deckhand/deckhand/internal/driver/page"
	"github.com/deckhand/deckhand/internal/reply"
	"github.com/deckhand/deckhand/internal/session"
	"github.com/deckhand/deckhand/internal/session/secret"
)

const maxHandles = 100_000

// A tab is one of the call's pages.
type tab struct {
	*window
	driver *driver.Tab
	opener *driver.Tab
	// isNewPopup is set for a popup until the script first uses it.
	isNewPopup bool
}

type locatorArg struct {
	locator.Chain
	Handle *int `json:"from"`
}

// pageArgs are those of every request to the page. The op says which of them count.
type pageArgs struct {
	Locator, To                         *locatorArg
	Timeout                             *float64
	URL, What, Name, Script, Path, Type string
	Text                                *string
	Values, Modifiers                   []string
	Arg                                 json.RawMessage
	Cookies                             []map[string]any
	Button                              string
	X, Y, Delay                         float64
	ClickCount, Steps, Quality, Number  int
	On, Force, FullPage                 bool
	Listening, SkipEarlier              bool
	Headers                             map[string]string
	Tab                                 int
}

func millis(count float64) time.Duration { return time.Duration(count * float64(time.Millisecond)) }

func (a pageArgs) text() string { return *cmp.Or(a.Text, new("")) }

func (l *locatorArg) target() locator.Target {
	if l == nil {
		return locator.Target{}
	}
	return l.Target()
}

func (t *tab) do(ctx context.Context, op string, args pageArgs) (any, error) {
	driverTab := t.driver
	if t.isNewPopup && op != "poll" {
		t.isNewPopup = false
		// What went wrong on its way shows in the request itself.
		_, _ = driverTab.Actions.Do(ctx, action.Options{SkipDiff: true}, action.AwaitFirstPage)
	}
	switch op {
	case "poll":
		return nil, nil
	case "open":
		return t.open(ctx)
	case "close":
		return nil, t.Operation.Scratch().CloseTab(ctx, driverTab)
	case "route":
		return nil, t.intercept(ctx, args.On)
	case "download":
		return t.download(ctx, args)
	case "initScript":
		return nil, driverTab.Preloader.Add(ctx, args.Script)
	case "headers":
		return nil, t.addHeaders(ctx, args.Headers)
	case "state":
		return nil, driverTab.Ended()
	case "reached":
		return driverTab.HasReached(args.What), driverTab.Ended()
	case "title":
		return driverTab.DocumentTitle(ctx)
	case "content":
		html, err := driverTab.Content.HTML(ctx, locator.Target{}, t.timeout(args), false)
		return t.maskTyped(html), err
	case "read", "hold":
		return t.read(ctx, op, args)
	case "evaluate":
		return t.evaluate(ctx, args)
	case "screenshot":
		return t.screenshot(ctx, args)
	case "viewport":
		if min(args.X, args.Y) < 1 || max(args.X, args.Y) > config.MaxViewportSide {
			return nil, errcode.Invalid("a viewport's sides are between 1 and %d", config.MaxViewportSide)
		}
		return nil, driverTab.Emulator.Resize(ctx, int(args.X), int(args.Y))
	case "dialog":
		_, err := driverTab.Actions.AnswerDialog(ctx, action.Options{SkipDiff: true}, args.On, args.Text)
		return nil, err
	case "body":
		return t.body(ctx, args.Number)
	case "cookies", "addCookies", "clearCookies":
		return t.cookies(ctx, op, args)
	}
	result, err := driverTab.Actions.Do(ctx, action.Options{Timeout: t.timeout(args), SkipDiff: true}, func(ctx context.Context, a *action.Action) error {
		err := t.act(ctx, a, op, args)
		if a.BeganDownload() && !t.Grants.WriteFiles {
			err = t.refuseDownload()
		}
		return err
	})
	if result.Concealed {
		t.Credentials.add(minPasswordLength, args.text())
	}
	// The script may mean to read why, so this is no error. But whoever reads its result must know.
	if rejection := reply.Rejection(result); rejection != "" && op != "goto" && op != "traverse" {
		t.Warnings = append(t.Warnings, rejection)
	}
	if err != nil {
		return nil, reply.Failure(result, err)
	}
	return result.Status, result.Setback()
}

func (t *tab) timeout(args pageArgs) locator.Timeout {
	if args.Timeout != nil {
		return locator.Timeout{Limit: millis(*args.Timeout), Exact: true}
	}
	return locator.Timeout{Limit: t.Operation.Settings().ActionTimeout}
}

func (t *tab) act(ctx context.Context, a *action.Action, op string, args pageArgs) (err error) {
	target := args.Locator.target()
	switch op {
	case "goto", "traverse":
		return t.navigate(ctx, a, op, args)
	case "click":
		return a.Click(ctx, target, action.ClickOptions{Button: args.Button, Count: min(max(args.ClickCount, 1), 3), Hold: millis(args.Delay), Modifiers: args.Modifiers, Force: args.Force})
	case "hover":
		return a.Hover(ctx, target, nil)
	case "fill", "type":
		entry := action.Entry{Target: target, Value: args.text()}
		if name, is := strings.CutPrefix(entry.Value, secret.Prefix); is && secret.IsName(name) {
			stored, err := t.secret(name)
			if err != nil {
				return err
			}
			entry.Value, entry.Secret, entry.Domains = stored.Value, name, stored.Domains
		}
		return a.Fill(ctx, []action.Entry{entry}, action.FillOptions{Append: op == "type", ByKeys: op == "type", Delay: millis(args.Delay)})
	case "insert":
		if name, is := strings.CutPrefix(args.text(), secret.Prefix); is && secret.IsName(name) {
			return errcode.Invalid("the keyboard types no secret; use fill")
		}
		return a.Insert(ctx, args.text(), args.On, millis(args.Delay))
	case "press":
		return a.Press(ctx, target, args.text(), millis(args.Delay))
	case "check":
		return a.Check(ctx, target, args.On)
	case "select":
		return a.Select(ctx, target, args.Values)
	case "drag":
		return a.Drag(ctx, target, args.To.target())
	case "upload":
		for i, path := range args.Values {
			if args.Values[i], err = t.readable(path); err != nil {
				return err
			}
		}
		return a.Upload(ctx, target, args.Values)
	case "mouse":
		return a.Mouse(ctx, action.MouseOptions{
			Motion: action.Motion(args.What), At: page.Point{X: args.X, Y: args.Y}, Button: args.Button, Steps: min(args.Steps, 1000),
		})
	case "wheel":
		if args.X != 0 {
			_, err = a.Scroll(ctx, target, true, int(args.X), 0)
		}
		if err == nil && args.Y != 0 {
			_, err = a.Scroll(ctx, target, false, int(args.Y), 0)
		}
		return err
	}
	return errcode.Errorf(errcode.Unsupported, "page.%.40s is not supported", op)
}

func (t *tab) navigate(ctx context.Context, a *action.Action, op string, args pageArgs) error {
	if args.Timeout != nil {
		a.LimitWaiting(millis(*args.Timeout))
	}
	if op == "traverse" {
		return a.Traverse(ctx, args.Steps, func(string) error { return nil })
	}
	// Whoever calls it, a plugin gets no file: or browser-internal address.
	address, err := session.Address(&command.Client{}, args.URL)
	if err == nil && !strings.HasPrefix(address, "data:") && address != "about:blank" {
		err = t.mayReach(urlmatch.Host(address))
	}
	if err != nil {
		return err
	}
	before := navigationID(t.driver)
	if err := a.Navigate(ctx, address, args.What); err != nil || navigationID(t.driver) != before || !a.BeganDownload() {
		return err
	}
	return errcode.Errorf(errcode.Unsupported, "that address is a download, and the tab stays where it was; get it with fetch, or click a link to it")
}

func (t *tab) read(ctx context.Context, op string, args pageArgs) (any, error) {
	if args.Locator == nil {
		return nil, errors.New("there is no locator to read")
	}
	if op == "read" {
		values, err := t.driver.Finder.ReadAll(ctx, &args.Locator.Chain, args.What, args.Name)
		for i, value := range values {
			if text, is := value.(string); is {
				values[i] = t.maskTyped(text)
			}
		}
		return values, err
	}
	handles, err := t.driver.Finder.Handles(ctx, &args.Locator.Chain)
	if len(t.handles)+len(handles) > maxHandles {
		return nil, errcode.Invalid("a call may hold %d elements; use locators or $$eval", maxHandles)
	}
	numbers := make([]int, len(handles))
	for i := range handles {
		numbers[i] = len(t.handles) + i
	}
	t.handles = append(t.handles, handles...)
	return numbers, err
}

// evaluate leaves the result out if it is undefined.
func (t *tab) evaluate(ctx context.Context, args pageArgs) (_ any, err error) {
	if err := t.Operation.Scratch().RefuseWhileSecretIsHeld(); err != nil {
		return nil, err
	}
	t.scripted = true
	var answer struct {
		Result json.RawMessage `json:"result,omitempty"`
	}
	switch {
	case args.Locator != nil:
		answer.Result, err = t.driver.Finder.EvaluateAll(ctx, &args.Locator.Chain, args.Script, args.Arg)
	case args.Arg != nil:
		answer.Result, err = t.driver.Evaluate(ctx, args.Script, []json.RawMessage{args.Arg})
	default:
		answer.Result, err = t.driver.Evaluate(ctx, args.Script, nil)
	}
	return answer, err
}

func (t *tab) screenshot(ctx context.Context, args pageArgs) (any, error) {
	format := "png"
	if args.Type == "jpeg" || args.Type == "" && (strings.HasSuffix(args.Path, ".jpg") || strings.HasSuffix(args.Path, ".jpeg")) {
		format = "jpeg"
	}
	picture, err := t.driver.Camera.Screenshot(ctx, media.ScreenshotOptions{
		Target: args.Locator.target(), Timeout: t.timeout(args), FullPage: args.FullPage, Format: format, Quality: args.Quality,
	})
	if err == nil && args.Path != "" {
		_, err = t.save(args.Path, picture.Data)
	}
	return picture.Data, err
}
