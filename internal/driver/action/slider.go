package action

import (
	"context"
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/driver/page"
)

const (
	maxSliderKeys  = 500
	maxSliderMoves = 14
	// With more arrow keys than this to go, the page keys are tried.
	manySteps = 20
)

// A sliderState is that of a slider or a spinbutton.
type sliderState struct {
	Now, Min, Max float64
	// Text is what it shows in place of the number, or "".
	Text string
}

// A slider steers a field towards a value, and reads it after each input.
type slider struct {
	field
	sliderState
	action *Action
	what   string
	keys   int
	// follows is set once the value has moved with the pointer.
	follows bool
}

// slide gives a slider or a spinbutton a number, or a text that it shows for one.
func slide(ctx context.Context, a *Action, f field, value string) error {
	s := &slider{field: f, action: a, what: "the input for " + f.Title}
	ready, err := a.prepare(ctx, f.Match, need{})
	if err != nil {
		return err
	}
	if ready.Locked {
		return locator.Retryable(notActionable(f.Title, "is disabled or read-only"))
	}
	var focusProblem string
	if err := errors.Join(f.Call(ctx, &focusProblem, "refocus", false), s.refresh(ctx)); err != nil {
		return err
	}
	wanted, err := strconv.ParseFloat(strings.TrimSpace(value), 64)
	// A slider over a list of steps counts them, and shows each step's own number as its text.
	shown, notNumber := strconv.ParseFloat(s.Text, 64)
	byText := s.Text != "" && (err != nil || notNumber == nil && shown != s.Now)
	switch {
	case byText && focusProblem == "":
		err = s.seekText(ctx, value)
	case err != nil:
		return errcode.Invalid("%s takes a number", f.Title)
	default:
		err = s.seekNumber(ctx, wanted, focusProblem == "")
	}
	if err == nil {
		_, err = a.send(ctx, s.what)
	}
	if err != nil {
		return final(err)
	}
	_ = s.refresh(ctx) // one that has left the page keeps its last reading
	got := strconv.FormatFloat(s.Now, 'f', -1, 64)
	if byText {
		got = s.Text
	}
	if byText && !s.shows(value) || !byText && !s.isAt(wanted) {
		return notActionable(f.Title, "does not go to %s, and now holds %s", textfmt.Quote(value), textfmt.Quote(got))
	}
	return recordFill(a, f, value, "", reading{Value: value})
}

func (s *slider) refresh(ctx context.Context) error { return s.Call(ctx, &s.sliderState, "range") }

func (s *slider) isAt(wanted float64) bool {
	return math.Abs(s.Now-wanted) < 1e-9*max(1, math.Abs(wanted))
}

func (s *slider) shows(text string) bool {
	return strings.EqualFold(strings.Join(strings.Fields(s.Text), ""), strings.Join(strings.Fields(text), ""))
}

// await waits for input, and returns how far it moved the value.
func (s *slider) await(ctx context.Context, sent ...*cdp.Pending) (moved float64, err error) {
	before := s.Now
	if err := s.action.deliver(ctx, s.what, sent...); err != nil {
		return 0, err
	}
	err = s.refresh(ctx)
	if err == nil && s.Now == before { // a framework may draw in the next frame
		err = errors.Join(s.Doc.NextFrame(ctx), s.refresh(ctx))
	}
	return s.Now - before, afterInput(s.what, err)
}

func (s *slider) press(ctx context.Context, key string) (moved float64, err error) {
	s.keys++
	return s.await(ctx, s.action.keyboard.Press(key)...)
}

func (s *slider) seekNumber(ctx context.Context, wanted float64, takesKeys bool) error {
	if s.IsNative {
		if err := s.approach(ctx, wanted); err != nil {
			return err
		}
	} else if s.Min < s.Max && (wanted < s.Min || wanted > s.Max) {
		return errcode.Invalid("%s takes a number from %g to %g", s.Title, s.Min, s.Max)
	}
	var step float64
	var err error
	if takesKeys && !s.isAt(wanted) {
		step, err = s.seekByKeys(ctx, wanted)
	}
	if err != nil || s.isAt(wanted) || s.IsSpinner || step != 0 && math.Abs(wanted-s.Now) < manySteps*step {
		return err
	}
	if err := s.seekByPointer(ctx, wanted); err != nil || step == 0 {
		return err
	}
	_, err = s.seekByKeys(ctx, wanted) // a pixel may be several steps
	return err
}

// approach takes a native slider to its value with one trusted key, unless the page handles the keys itself.
func (s *slider) approach(ctx context.Context, wanted float64) error {
	value := strconv.FormatFloat(wanted, 'f', -1, 64)
	var plan struct{ Problem, Key string }
	err := s.Call(ctx, &plan, "approach", value)
	switch {
	case err != nil || s.isAt(wanted):
		return err
	case plan.Problem != "":
		return errcode.Invalid("%s %s", s.Title, plan.Problem)
	case plan.Key == "":
		_, err = s.await(ctx, s.Doc.CallAsync("setFormatted", s.ID, value))
	default:
		_, err = s.press(ctx, plan.Key)
	}
	return err
}

// seekByKeys returns the size of an arrow key's step, or 0 if they do nothing. It leaves a way that is too long.
func (s *slider) seekByKeys(ctx context.Context, wanted float64) (step float64, err error) {
	pairs := [][2]string{{"ArrowLeft", "ArrowRight"}, {"ArrowDown", "ArrowUp"}}
	if s.IsSpinner {
		pairs = pairs[1:]
	}
	for _, arrows := range pairs {
		step, err = s.stepWith(ctx, &arrows, wanted, 1)
		if err != nil {
			return 0, err
		}
		if step == 0 {
			continue
		}
		if math.Abs(wanted-s.Now) > manySteps*step {
			if _, err := s.stepWith(ctx, &[2]string{"PageDown", "PageUp"}, wanted, maxSliderKeys); err != nil {
				return step, err
			}
		}
		if math.Abs(wanted-s.Now) <= maxSliderKeys*step {
			_, err = s.stepWith(ctx, &arrows, wanted, maxSliderKeys)
		}
		return step, err
	}
	return 0, nil
}

// stepWith presses one of two keys, which lower and raise the value, while that brings it nearer. It swaps keys that do the opposite.
func (s *slider) stepWith(ctx context.Context, keys *[2]string, wanted float64, limit int) (step float64, err error) {
	for n := 0; n < limit && !s.isAt(wanted) && math.Abs(wanted-s.Now) > step/2*(1+1e-9); n++ {
		key, direction := keys[0], -1.0
		if wanted > s.Now {
			key, direction = keys[1], 1
		}
		moved, err := s.press(ctx, key)
		if err != nil || moved == 0 {
			return step, err
		}
		if moved*direction < 0 {
			keys[0], keys[1] = keys[1], keys[0]
		}
		step = math.Abs(moved)
	}
	return step, nil
}

// seekText goes up through the steps and then down, until the slider shows a text.
func (s *slider) seekText(ctx context.Context, text string) error {
	keys := []string{"ArrowRight", "ArrowLeft"}
	if s.IsSpinner {
		keys = []string{"ArrowUp", "ArrowDown"}
	}
	for _, key := range keys {
		for moved := 1.0; moved != 0 && !s.shows(text) && s.keys < maxSliderKeys; {
			var err error
			moved, err = s.press(ctx, key)
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// seekByPointer drags the thumb, and corrects its aim by the value before it lets go.
func (s *slider) seekByPointer(ctx context.Context, wanted float64) (err error) {
	ready, err := s.action.prepare(ctx, s.Match, need{})
	if err != nil {
		return err
	}
	var track struct {
		Low, High page.Point
		HasThumb  bool
	}
	if err := s.Call(ctx, &track, "track"); err != nil {
		return err
	}
	low, lowErr := s.Doc.ToViewport(ctx, track.Low)
	high, highErr := s.Doc.ToViewport(ctx, track.High)
	if err := errors.Join(lowErr, highErr); err != nil || s.Min >= s.Max {
		return err
	}
	mouse, share := s.action.mouse, (wanted-s.Min)/(s.Max-s.Min)
	start := ready.Point
	if !track.HasThumb {
		start = between(low, high, min(max(share, 0.01), 0.99))
	}
	if _, err := s.await(ctx, mouse.Move(start, 0), mouse.Down("left")); err != nil {
		mouse.Up("left")
		return err
	}
	dragTo := func(at page.Point) []*cdp.Pending { return []*cdp.Pending{mouse.Move(at, 0)} }
	dragErr := s.bisect(ctx, wanted, low, high, dragTo)
	if _, err := s.await(ctx, mouse.Up("left")); err != nil || dragErr != nil || s.isAt(wanted) || s.follows {
		return errors.Join(dragErr, err)
	}
	// Its thumb is only a picture, and its track takes clicks.
	return s.bisect(ctx, wanted, low, high, func(at page.Point) []*cdp.Pending { return mouse.Click(ctx, at, "left", 1, 0, 0) })
}

// bisect sends input to points of the track. The first aim can be far off: one thumb's limit may be the other's value.
func (s *slider) bisect(ctx context.Context, wanted float64, low, high page.Point, send func(page.Point) []*cdp.Pending) error {
	const overshoot = 0.05
	from, to, share := -overshoot, 1+overshoot, min(max((wanted-s.Min)/(s.Max-s.Min), 0.002), 0.998)
	for n := 0; n < maxSliderMoves && !s.isAt(wanted); n++ {
		moved, err := s.await(ctx, send(between(low, high, share))...)
		s.follows = s.follows || moved != 0
		if err != nil || !s.follows { // it may show its value only once it is let go
			return err
		}
		if s.Now < wanted {
			from = share
		} else {
			to = share
		}
		share = (from + to) / 2
	}
	return nil
}

func between(from, to page.Point, share float64) page.Point {
	return page.Point{X: from.X + (to.X-from.X)*share, Y: from.Y + (to.Y-from.Y)*share}
}
