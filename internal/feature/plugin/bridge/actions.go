package bridge

import (
	"context"
	"strings"

	"github.com/deckhand/deckhand/internal/base/clock"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/urlmatch"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/action"
	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/driver/page"
	"github.com/deckhand/deckhand/internal/reply"
	"github.com/deckhand/deckhand/internal/session/policy"
	"github.com/deckhand/deckhand/internal/session/secret"
)

// runAction sends input or navigates, and returns the HTTP status of the page afterwards.
func (t *tab) runAction(ctx context.Context, op string, args pageArgs) (any, error) {
	options := action.Options{Timeout: t.timeout(args), SkipDiff: true}
	result, err := t.driver.Actions.Do(ctx, options, func(ctx context.Context, a *action.Action) error {
		err := t.act(ctx, a, op, args)
		if a.BeganDownload() && !t.Grants.WriteFiles {
			err = t.refuseDownload()
		}
		return err
	})
	if result.Concealed {
		t.Credentials.add(minPasswordLength, args.text())
	}
	// A rejected write is only a warning, since the script may go on to read the page's explanation.
	if rejection := reply.Rejection(result); rejection != "" && op != "goto" && op != "traverse" {
		t.Warnings = append(t.Warnings, rejection)
	}
	if err != nil {
		return nil, reply.Failure(result, err)
	}
	return result.Status, result.Setback()
}

func (t *tab) act(ctx context.Context, a *action.Action, op string, args pageArgs) (err error) {
	target := args.Locator.target()
	switch op {
	case "goto", "traverse":
		return t.navigate(ctx, a, op, args)
	case "click":
		return a.Click(ctx, target, action.ClickOptions{
			Button: args.Button, Count: min(max(args.ClickCount, 1), 3), Hold: clock.Millis(args.Delay),
			Modifiers: args.Modifiers, Force: args.Force,
		})
	case "hover":
		return a.Hover(ctx, target, nil, nil)
	case "fill", "type":
		return t.fill(ctx, a, op == "type", args)
	case "insert":
		if name, is := strings.CutPrefix(args.text(), secret.Prefix); is && secret.IsName(name) {
			return errcode.Invalid("the keyboard types no secret; use fill")
		}
		options := action.TypeOptions{Delay: clock.Millis(args.Delay), Whole: !args.On, OnlyInField: true}
		return a.Type(ctx, action.Entry{Value: args.text()}, options)
	case "press":
		return a.Press(ctx, target, args.text(), action.PressOptions{Hold: clock.Millis(args.Delay)})
	case "check":
		return a.Check(ctx, target, args.On)
	case "select":
		return a.Select(ctx, target, args.Values)
	case "drag":
		return a.Drag(ctx, target, action.DragOptions{Goal: args.To.target()})
	case "upload":
		return t.upload(ctx, a, target, args.Values)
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

func (t *tab) fill(ctx context.Context, a *action.Action, byKeys bool, args pageArgs) error {
	entry := action.Entry{Target: args.Locator.target(), Value: args.text()}
	if name, is := strings.CutPrefix(entry.Value, secret.Prefix); is && secret.IsName(name) {
		stored, err := t.secret(ctx, name)
		if err != nil {
			return err
		}
		entry.Value, entry.Secret, entry.Domains = stored.Value, name, stored.Domains
	}
	return a.Fill(ctx, []action.Entry{entry}, action.FillOptions{Append: byKeys, ByKeys: byKeys, Delay: clock.Millis(args.Delay)})
}

func (t *tab) upload(ctx context.Context, a *action.Action, target locator.Target, given []string) error {
	paths := make([]string, len(given))
	for i, name := range given {
		if t.media.has(name) {
			paths[i] = name
			continue
		}
		path, err := t.readable(name)
		if err != nil {
			return err
		}
		paths[i] = path
	}
	return a.Upload(ctx, target, paths)
}

func (t *tab) navigate(ctx context.Context, a *action.Action, op string, args pageArgs) error {
	if args.Timeout != nil {
		a.LimitWaiting(clock.Millis(*args.Timeout))
	}
	if op == "traverse" {
		return a.Traverse(ctx, args.Steps, func(string) error { return nil })
	}
	// Whoever calls it, a plugin gets no file: or browser-internal address.
	address, err := policy.Address(&command.Client{}, args.URL)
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
	return errcode.Errorf(errcode.Unsupported,
		"that address is a download, and the tab stays where it was; get it with fetch, or click a link to it")
}
