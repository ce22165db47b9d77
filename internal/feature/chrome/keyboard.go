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
	"github.com/deckhand/deckhand/internal/driver/action"
	"github.com/deckhand/deckhand/internal/driver/input"
	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/session/secret"
)

const (
	maxPresses   = 1000
	maxTextBytes = 100_000
)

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
	return j.act(ctx, func(ctx context.Context, a *action.Action) error {
		return a.Type(ctx, action.Entry{Value: text}, action.TypeOptions{Delay: millis(&delay, 0)})
	})
}
