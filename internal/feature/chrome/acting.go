package chrome

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/driver/action"
	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/driver/page"
	"github.com/deckhand/deckhand/internal/reply"
)

const navigationTimeout = 5 * time.Second

type clickParams struct {
	element
	Coordinates       *coordinates `json:"coordinates" help:"a point of the viewport"`
	Double            bool         `json:"double" help:"a double click"`
	ClickCount        int          `json:"clickCount" is:"unlisted" min:"1" max:"3" help:"in place of double"`
	Button            string       `json:"button" enum:"left,right,middle" help:"left by default"`
	Modifiers         modifiers    `json:"modifiers" help:"keys to hold meanwhile"`
	WaitForNavigation bool         `json:"waitForNavigation" help:"wait for a navigation that begins late; one that begins at once is always waited for"`
	Timeout           *int         `json:"timeout" min:"0" max:"600000" help:"how many milliseconds to wait for the element, and for that; 5000 by default"`
	tabSelector
}

func (p clickParams) Wait() time.Duration { return 2 * millis(p.Timeout, navigationTimeout) }

func (j *job) clickElement(ctx context.Context, p clickParams) (result, error) {
	if err := j.enterFor(ctx, p.tabSelector, p.Ref); err != nil {
		return result{}, err
	}
	j.timeoutMs = p.Timeout
	if p.Double {
		p.ClickCount = max(p.ClickCount, 2)
	}
	shown, address := j.page.MainFrame().LoadedDocuments()[0], j.page.URL()
	navigated := func() bool { return j.page.MainFrame().LoadedDocuments()[0] != shown || j.page.URL() != address }
	method, at := "selector", (*page.Point)(p.Coordinates)
	if p.Ref != "" {
		method, at = "ref", nil
	} else if at != nil {
		method = "coordinates"
	}
	options := action.ClickOptions{Button: p.Button, Count: p.ClickCount, Modifiers: p.Modifiers.names()}
	said, facts, err := j.click(ctx, p.element, at, options)
	if err != nil {
		return result{}, err
	}
	if p.WaitForNavigation && !navigated() && j.turn.Current() == j.page && j.page.Dialog() == nil {
		hasMoved := func(now string) bool { return now != address }
		_, err := j.page.AwaitAddress(ctx, millis(p.Timeout, navigationTimeout), hasMoved)
		if err == nil && navigated() {
			arrival, err := j.act(ctx, action.CatchUp)
			said += "\n" + arrival
			if err != nil {
				said += "what came then is not known: " + j.reword(reply.Error(err))
			}
		}
	}
	return j.actionResult(said).with("elementInfo", elementInfo(facts), "navigationOccurred", navigated(), "clickMethod", method), nil
}

// actionResult makes the result of an action, with the id of any tab that it opened.
func (j *job) actionResult(said string) result {
	done := succeeded("message", said)
	if current := j.turn.Current(); current != nil && current != j.page && j.page.Ended() == nil {
		return done.with("newTabId", j.idOf(j.turn.CurrentNumber()))
	}
	return done
}

// click clicks a point if there is one, and else an element.
func (j *job) click(
	ctx context.Context, e element, at *page.Point, options action.ClickOptions,
) (said string, facts locator.Facts, err error) {
	how := []any{"button", cmp.Or(options.Button, "left"), "count", max(options.Count, 1), "modifiers", options.Modifiers}
	if at != nil {
		facts, err = j.page.Finder.InspectAt(ctx, *at)
		if err == nil {
			said, err = j.step(ctx, "mouse", append([]any{"action", "click", "x", at.X, "y", at.Y}, how...)...)
		}
		j.lastAction = &actionMark{"click", []page.Point{*at}}
		return said, facts, err
	}
	target, facts, err := j.inspect(ctx, e, "")
	if err == nil {
		said, err = j.step(ctx, "click", targetArgs(target, how...)...)
	}
	j.lastAction = &actionMark{"click " + facts.Text, []page.Point{j.page.Actions.Pointer()}}
	return said, facts, err
}

type fillParams struct {
	Value any `json:"value" type:"string" is:"required,private" hint:"text, an option, or true/false" help:"text, a number, an option, true or false, or secret:NAME"`
	element
	tabSelector
}

func (j *job) fillOrSelect(ctx context.Context, p fillParams) (result, error) {
	if err := j.enterFor(ctx, p.tabSelector, p.Ref); err != nil {
		return result{}, err
	}
	said, facts, err := j.fill(ctx, p.element, p.Value)
	return j.actionResult(said).with("elementInfo", elementInfo(facts)), err
}

func (j *job) fill(ctx context.Context, e element, value any) (said string, facts locator.Facts, err error) {
	target, facts, err := j.inspect(ctx, e, "fill")
	if err != nil {
		return "", facts, err
	}
	j.lastAction = &actionMark{"fill " + facts.Text, []page.Point{facts.Box.Centre()}}
	_, isList := value.([]any)
	switch {
	case facts.Tag == "input" && strings.EqualFold(facts.Type, "file"):
		said, err = j.step(ctx, "upload", targetArgs(target, "files", value)...)
	case isList:
		said, err = j.step(ctx, "select", targetArgs(target, "values", value)...)
	default:
		said, err = j.step(ctx, "fill", targetArgs(target, "value", value)...)
	}
	return said, facts, err
}
