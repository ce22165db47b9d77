package chrome

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"runtime"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/deckhand/deckhand/internal/base/clock"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver"
	"github.com/deckhand/deckhand/internal/driver/action"
	"github.com/deckhand/deckhand/internal/driver/input"
	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/driver/page"
	"github.com/deckhand/deckhand/internal/reply"
	"github.com/deckhand/deckhand/internal/session/secret"
)

const (
	maxPresses   = 1000
	maxTextBytes = 100_000

	navigationTimeout = 5 * time.Second
)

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
	Value any `json:"value" is:"required,private" hint:"text, an option, or true/false" help:"text, a number, an option, true or false, or secret:NAME"`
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

type keyboardParams struct {
	Keys string `json:"keys" is:"required,private" help:"presses separated by commas, with + in a chord; anything else is typed as text"`
	selection
	Delay int `json:"delay" min:"0" max:"5000" help:"milliseconds between keys; each is waited for in any case"`
	tabSelector
}

func (p keyboardParams) Wait() time.Duration { return typingTime(p.Keys, p.Delay) }

func typingTime(text string, delay int) time.Duration {
	return time.Duration(min(utf8.RuneCountInString(text), maxTextBytes)*(delay+100)) * time.Millisecond
}

// parsePresses returns no presses for what is text.
func parsePresses(keys string) (presses []string, err error) {
	// A comma is a key too, alone or at the end of a chord.
	for _, part := range regexp.MustCompile(`(?:[^,+]*\+\s*)+,|[^,]+|^,$`).FindAllString(keys, -1) {
		if part != " " {
			part = strings.TrimSpace(part)
		}
		chord, failure := chordOf(part)
		if held, _, isChord := strings.Cut(part, "+"); isChord && utf8.RuneCountInString(strings.TrimSpace(held)) == 1 {
			return nil, nil // such as 1+1
		}
		presses, err = append(presses, chord), cmp.Or(err, failure)
	}
	if err != nil && !regexp.MustCompile(`(?i)(^|,\s*)(ctrl|control|alt|option|shift|meta|cmd|command)\s*\+`).MatchString(keys) {
		return nil, nil
	}
	return presses, err
}

// chordOf reads the A of Ctrl+A as the key, not as a capital.
func chordOf(text string) (string, error) {
	if last := strings.LastIndexByte(text, '+'); last > 0 && utf8.RuneCountInString(strings.TrimSpace(text[last+1:])) == 1 {
		text = text[:last] + strings.ToLower(text[last:])
	}
	// Prompts are written on Macs, and mean these shortcuts on any system.
	if editing := regexp.MustCompile(`(?i)^(?:cmd|command)(\+(?:shift\+)?[acvxz])$`); runtime.GOOS != "darwin" {
		text = editing.ReplaceAllString(text, "Control$1")
	}
	_, err := input.ParseChord(text)
	return text, err
}

func (j *job) keyboard(ctx context.Context, p keyboardParams) (result, error) {
	presses, err := parsePresses(p.Keys)
	if err == nil {
		err = j.enter(ctx, p.tabSelector)
	}
	if err != nil {
		return result{}, err
	}
	var target locator.Target
	var info any
	if p.Selector != "" {
		var facts locator.Facts
		target, facts, err = j.inspect(ctx, element{selection: p.selection}, "fill")
		if err != nil {
			return result{}, err
		}
		info = elementInfo(facts)
	}
	if presses == nil {
		said, err := j.typeText(ctx, target, p.Keys, p.Delay)
		results := []command.Object{command.Members("keyCombination", "text", "success", true)}
		return j.actionResult(said).with("targetElement", info, "results", results), err
	}
	said, err := j.press(ctx, target, presses, p.Delay)
	results := make([]command.Object, len(presses))
	for i, chord := range presses {
		results[i] = command.Members("keyCombination", chord, "success", true)
	}
	return j.actionResult(said).with("targetElement", info, "results", results), err
}

// press reports what changed only once, after the last chord.
func (j *job) press(ctx context.Context, target locator.Target, chords []string, delay int) (string, error) {
	if len(chords) > maxPresses {
		return "", errcode.Invalid("that is %d presses, and the limit is %d", len(chords), maxPresses)
	}
	j.lastAction = &actionMark{label: "press keys"}
	var reply command.Reply
	for i, chord := range chords {
		var err error
		if i > 0 {
			target, err = locator.Target{}, clock.Sleep(ctx, millis(&delay, 0))
		}
		if err == nil {
			reply, err = j.request(ctx, "press", i < len(chords)-1, command.Members(targetArgs(target, "key", chord)...), "browser")
		}
		if err != nil && i > 0 {
			return "", fmt.Errorf("%d of the %d keys were pressed; but %w", i, len(chords), err)
		} else if err != nil {
			return "", err
		}
	}
	return j.reword(reply.Text), nil
}

func (j *job) typeText(ctx context.Context, target locator.Target, text string, delay int) (string, error) {
	j.lastAction = &actionMark{label: "type"}
	name, isSecret := strings.CutPrefix(text, secret.Prefix)
	switch {
	case text == "" || len(text) > maxTextBytes:
		return "", errcode.Invalid("the text to type has 1 to %d bytes", maxTextBytes)
	case !target.IsZero():
		return j.step(ctx, "type", targetArgs(target, "text", text, "delay", delay)...)
	case isSecret && secret.IsName(name):
		return "", errcode.Invalid("a secret goes only into a field that is named; give its ref or selector")
	}
	return j.act(ctx, func(ctx context.Context, a *action.Action) error { return a.Type(ctx, text, millis(&delay, 0)) })
}

type dialogParams struct {
	Action     string  `json:"action" is:"required" enum:"accept,dismiss" help:"OK or Cancel"`
	PromptText *string `json:"promptText" is:"private" help:"the answer to a prompt"`
	TabID      *int    `json:"tabId" is:"unlisted" help:"only this tab's"`
}

// handleDialog answers the dialog of whichever tab has one, and of the current one if several do.
func (j *job) handleDialog(ctx context.Context, p dialogParams) (result, error) {
	var asking *driver.Tab
	for _, open := range j.turn.Pages() {
		if open.Dialog() != nil && j.isMeant(p.TabID, open) && (asking == nil || open == j.turn.Current()) {
			asking = open
		}
	}
	if asking == nil {
		return result{}, errcode.Errorf(errcode.NotFound, "no dialog is open in a tab that this session has used")
	}
	answer := j.answerInTurn
	if !j.turn.Exclusive {
		answer = answerAhead
	}
	said, err := answer(ctx, asking, p)
	return succeeded("message", said, "action", p.Action, "promptText", p.PromptText), err
}

// answerInTurn answers a dialog with the dialog command, which also reports what the page did next.
func (j *job) answerInTurn(ctx context.Context, tab *driver.Tab, p dialogParams) (string, error) {
	if err := j.enter(ctx, tabSelector{TabID: new(j.idOf(j.turn.NumberOf(tab.ID())))}); err != nil {
		return "", err
	}
	return j.step(ctx, "dialog", "accept", p.Action == "accept", "text", p.PromptText)
}

// answerAhead answers a dialog while another call has the session.
func answerAhead(ctx context.Context, tab *driver.Tab, p dialogParams) (string, error) {
	dialog, err := tab.AnswerDialog(ctx, p.Action == "accept", p.PromptText)
	if err != nil {
		return "", err
	}
	return reply.Step(action.Answered(dialog, p.Action == "accept")), nil
}
