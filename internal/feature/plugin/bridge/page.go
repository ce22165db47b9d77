package bridge

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/deckhand/deckhand/internal/base/clock"
	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver"
	"github.com/deckhand/deckhand/internal/driver/action"
	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/driver/media"
)

const (
	maxHandles   = 100_000
	maxTableRows = 5000
)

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
	Picture                             []byte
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
		// If the popup did not load, the request itself fails and says so.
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
	case "loginCode":
		return t.showLoginCode(args.Picture)
	case "table":
		return t.table(ctx, args)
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
	return t.runAction(ctx, op, args)
}

func (t *tab) timeout(args pageArgs) locator.Timeout {
	if args.Timeout != nil {
		return locator.Timeout{Limit: clock.Millis(*args.Timeout), Exact: true}
	}
	return locator.Timeout{Limit: t.Operation.Settings().ActionTimeout}
}

func (t *tab) read(ctx context.Context, op string, args pageArgs) (any, error) {
	if args.Locator == nil {
		return nil, errors.New("there is no locator to read")
	}
	if op == "hold" {
		return t.holdHandles(ctx, &args.Locator.Chain)
	}
	values, err := t.driver.Finder.ReadAll(ctx, &args.Locator.Chain, args.What, args.Name)
	for i, value := range values {
		if text, is := value.(string); is {
			values[i] = t.maskTyped(text)
		}
	}
	return values, err
}

// table reads rows as the table command does, from one page.
func (t *tab) table(ctx context.Context, args pageArgs) (any, error) {
	var table action.Table
	_, err := t.driver.Actions.Do(ctx, action.Options{Timeout: t.timeout(args), SkipDiff: true},
		func(ctx context.Context, a *action.Action) (err error) {
			table, err = a.Table(ctx, action.TableOptions{
				Target: locator.Target{Selector: args.text()}, MaxPages: 1, MaxRows: maxTableRows, Progress: func(int, int) {},
			})
			return err
		})
	for _, row := range table.Rows {
		for i, cell := range row {
			row[i] = t.maskTyped(cell)
		}
	}
	header, rows := append([]string{}, table.Header...), append([][]string{}, table.Rows...)
	return command.Members("header", header, "rows", rows, "complete", table.Incomplete == nil), err
}

// holdHandles keeps a handle to each match, and returns the numbers by which the script refers to them.
func (t *tab) holdHandles(ctx context.Context, chain *locator.Chain) ([]int, error) {
	handles, err := t.driver.Finder.Handles(ctx, chain)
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
