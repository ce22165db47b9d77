package chrome

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/action"
	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/driver/media"
	"github.com/deckhand/deckhand/internal/driver/page"
)

const pixelsPerTick = 100

type formField struct {
	Ref   string `json:"ref" is:"required"`
	Value any    `json:"value" type:"string" is:"required"`
}

type region struct {
	X0 float64 `json:"x0" is:"required" min:"0"`
	Y0 float64 `json:"y0" is:"required" min:"0"`
	X1 float64 `json:"x1" is:"required"`
	Y1 float64 `json:"y1" is:"required"`
}

type computerParams struct {
	Action string `json:"action" is:"required" enum:"left_click,right_click,double_click,triple_click,left_click_drag,hover,scroll,scroll_to,type,key,fill,fill_form,wait,resize_page,zoom,screenshot" help:"what to do"`
	element
	Coordinates      *coordinates `json:"coordinates" hint:"in the last screenshot" help:"a point of the last screenshot, or with none, of the viewport"`
	StartRef         string       `json:"startRef" help:"what to drag"`
	StartCoordinates *coordinates `json:"startCoordinates" help:"where a drag starts"`
	Modifiers        modifiers    `json:"modifiers" help:"keys to hold during a click"`
	ScrollDirection  string       `json:"scrollDirection" enum:"up,down,left,right" help:"down by default"`
	ScrollAmount     float64      `json:"scrollAmount" hint:"ticks of 100 px" min:"0.01" max:"1000" help:"in ticks of 100 pixels; 3 by default"`
	Text             string       `json:"text" is:"private" hint:"for key: chords separated by spaces" help:"what to type or wait for; for key, chords separated by spaces"`
	Repeat           int          `json:"repeat" min:"1" max:"100" help:"how many times to press the keys"`
	Value            any          `json:"value" type:"string" is:"private" help:"for fill"`
	Elements         []formField  `json:"elements" is:"private" help:"for fill_form: each a ref and a value"`
	Duration         float64      `json:"duration" hint:"seconds" min:"0" max:"30" help:"how many seconds to wait"`
	Appear           *bool        `json:"appear" help:"false waits for the text to go"`
	Timeout          *int         `json:"timeout" hint:"ms" min:"0" max:"120000" help:"how many milliseconds to wait for the text; 10000 by default"`
	Width            int          `json:"width" min:"50" max:"10000" help:"for resize_page"`
	Height           int          `json:"height" min:"50" max:"10000" help:"for resize_page"`
	Region           *region      `json:"region" help:"for zoom: the part to picture"`
	tabSelector
	backgroundParam
}

func (p computerParams) Wait() time.Duration {
	pauses := time.Duration(p.Duration+5*float64(len(p.Elements))) * time.Second
	typing := typingTime(p.Text, 0) * time.Duration(max(p.Repeat, 1))
	return millis(p.Timeout, 10*time.Second) + pauses + typing
}

func (j *job) computer(ctx context.Context, p computerParams) (result, error) {
	ref := cmp.Or(p.Ref, p.StartRef)
	if len(p.Elements) > 0 {
		ref = p.Elements[0].Ref
	}
	if err := j.enterFor(ctx, p.tabSelector, ref); err != nil {
		return result{}, err
	}
	run, special := map[string]handler[computerParams]{
		"left_click_drag": (*job).drag, "hover": (*job).hover, "scroll": (*job).scroll, "scroll_to": (*job).scrollTo,
		"type": (*job).typeAt, "key": (*job).keys,
		"fill": (*job).fillOne, "fill_form": (*job).fillForm, "wait": (*job).wait,
		"resize_page": (*job).resize, "zoom": (*job).zoom, "screenshot": (*job).capture,
	}[p.Action]
	if !special {
		run = (*job).clickAt
	}
	done, err := run(j, ctx, p)
	return done.with("action", p.Action), err
}

// point converts coordinates in the last screenshot to the viewport's. It returns nil if an element is given, which wins.
func (j *job) point(e element, given *coordinates) *page.Point {
	if given == nil || !e.isZero() {
		return nil
	}
	scale := cmp.Or(j.state.pictureScale[j.tab.ID], 1)
	return &page.Point{X: given.X / scale, Y: given.Y / scale}
}

func (j *job) clickAt(ctx context.Context, p computerParams) (result, error) {
	options := action.ClickOptions{Count: map[string]int{"double_click": 2, "triple_click": 3}[p.Action], Modifiers: p.Modifiers.names()}
	if p.Action == "right_click" {
		options.Button = "right"
	}
	said, _, err := j.click(ctx, p.element, j.point(p.element, p.Coordinates), options)
	return j.actionResult(said).with("coordinates", rounded(j.page.Actions.Pointer())), err
}

func (j *job) hover(ctx context.Context, p computerParams) (result, error) {
	if p.isZero() && p.Coordinates == nil {
		return result{}, errcode.Invalid("Invalid parameters: say where, by ref, selector or coordinates")
	}
	target, err := j.target(p.element)
	var said string
	if at := j.point(p.element, p.Coordinates); at != nil {
		said, err = j.step(ctx, "mouse", "action", "move", "x", at.X, "y", at.Y)
	} else if err == nil {
		said, err = j.step(ctx, "hover", targetArgs(target)...)
	}
	j.lastAction = &actionMark{"hover", []page.Point{j.page.Actions.Pointer()}}
	return j.actionResult(said).with("coordinates", rounded(j.page.Actions.Pointer())), err
}

// end is one end of a drag.
func (j *job) end(ctx context.Context, e element, given *coordinates) (locator.Target, page.Point, error) {
	if at := j.point(e, given); at != nil {
		return locator.Target{}, *at, nil
	}
	if e.isZero() {
		err := errcode.Invalid("Invalid parameters: a drag needs startRef or startCoordinates, and ref or coordinates")
		return locator.Target{}, page.Point{}, err
	}
	_, facts, err := j.inspect(ctx, e, "")
	return locator.Target{Ref: &facts.Ref}, facts.Box.Centre(), err
}

func (j *job) drag(ctx context.Context, p computerParams) (result, error) {
	source, from, err := j.end(ctx, element{Ref: p.StartRef}, p.StartCoordinates)
	if err != nil {
		return result{}, err
	}
	goal, to, err := j.end(ctx, p.element, p.Coordinates)
	var said string
	if err == nil && !source.IsZero() && !goal.IsZero() {
		said, err = j.step(ctx, "drag", targetArgs(source, "to_index", *goal.Ref)...)
	} else if err == nil {
		said, err = j.act(ctx, func(ctx context.Context, a *action.Action) error { return a.DragBetween(ctx, from, to) })
	}
	j.lastAction = &actionMark{"drag", []page.Point{from, to}}
	return j.actionResult(said).with("start", rounded(from), "end", rounded(to)), err
}

func (j *job) scroll(ctx context.Context, p computerParams) (result, error) {
	target, err := j.target(p.element)
	if at := j.point(p.element, p.Coordinates); at != nil {
		var facts locator.Facts
		facts, err = j.page.Finder.InspectAt(ctx, *at)
		target = locator.Target{Ref: &facts.Ref}
	}
	if err != nil {
		return result{}, err
	}
	direction := cmp.Or(p.ScrollDirection, "down")
	args := targetArgs(target, "direction", direction, "distance", int(cmp.Or(p.ScrollAmount, 3)*pixelsPerTick))
	reply, err := j.request(ctx, "scroll", false, command.Members(args...), "browser")
	moved := dataOf[struct{ Scrolled int }](reply).Scrolled
	j.lastAction = &actionMark{label: "scroll " + direction}
	return j.actionResult(j.reword(reply.Text)).with(
		"deltaX", moved*map[string]int{"left": -1, "right": 1}[direction],
		"deltaY", moved*map[string]int{"up": -1, "down": 1}[direction]), err
}

func (j *job) scrollTo(ctx context.Context, p computerParams) (result, error) {
	target, _, err := j.inspect(ctx, p.element, "")
	if err != nil {
		return result{}, err
	}
	facts, err := j.page.Finder.Reveal(ctx, target, j.turn.Timeout(nil))
	j.lastAction = &actionMark{label: "scroll"}
	return succeeded("ref", refOf(facts.Ref), "coordinates", rounded(facts.Box.Centre())), err
}

func (j *job) typeAt(ctx context.Context, p computerParams) (result, error) {
	target, err := j.target(p.element)
	if err != nil {
		return result{}, err
	}
	said, err := j.typeText(ctx, target, p.Text, 0)
	return j.actionResult(said).with("length", utf8.RuneCountInString(p.Text)), err
}

func (j *job) keys(ctx context.Context, p computerParams) (result, error) {
	target, err := j.target(p.element)
	chords, repeat := strings.Fields(p.Text), max(p.Repeat, 1)
	for i := 0; i < len(chords) && err == nil; i++ {
		chords[i], err = chordOf(chords[i])
	}
	if err != nil || len(chords) == 0 {
		return result{}, cmp.Or(err, errcode.Invalid("Invalid parameters: give the keys as text, such as \"ctrl+a Backspace\""))
	}
	said, err := j.press(ctx, target, slices.Repeat(chords, repeat), 0)
	return j.actionResult(said).with("keys", chords, "repeat", repeat), err
}

func (j *job) fillOne(ctx context.Context, p computerParams) (result, error) {
	said, facts, err := j.fill(ctx, p.element, p.Value)
	return j.actionResult(said).with("elementInfo", elementInfo(facts)), err
}

func (j *job) fillForm(ctx context.Context, p computerParams) (result, error) {
	if len(p.Elements) == 0 {
		return result{}, errcode.Invalid("Invalid parameters: give elements, each with a ref and a value")
	}
	var fields, results []command.Object
	for _, field := range p.Elements {
		number, err := numberOf(field.Ref)
		if err != nil {
			return result{}, err
		}
		fields = append(fields, command.Members("index", number, "value", field.Value))
		results = append(results, command.Members("ref", field.Ref, "ok", true))
	}
	said, err := j.step(ctx, "fill", "fields", fields)
	j.lastAction = &actionMark{label: "fill form"}
	return j.actionResult(said).with("filled", len(fields), "total", len(fields), "results", results), err
}

func (j *job) wait(ctx context.Context, p computerParams) (result, error) {
	if p.Text == "" && p.Duration == 0 {
		return result{}, errcode.Invalid("Invalid parameters: give text to wait for, or a duration in seconds")
	}
	if p.Text == "" {
		_, err := j.step(ctx, "wait-for-timeout", "timeout", int(p.Duration*1000))
		return succeeded("duration", p.Duration), err
	}
	began, state := time.Now(), map[bool]string{true: "visible", false: "hidden"}[*cmp.Or(p.Appear, new(true))]
	said, err := j.step(ctx, "wait", "text", p.Text, "state", state, "timeout", millis(p.Timeout, 10*time.Second).Milliseconds())
	return j.actionResult(said).with("matched", true, "tookMs", time.Since(began).Milliseconds()), err
}

func (j *job) resize(ctx context.Context, p computerParams) (result, error) {
	if p.Width == 0 || p.Height == 0 {
		return result{}, errcode.Invalid("Invalid parameters: give width and height")
	}
	_, err := j.step(ctx, "set-viewport", "width", p.Width, "height", p.Height)
	j.state.unzoomed, j.state.pictureScale = nil, nil
	return succeeded("width", p.Width, "height", p.Height), err
}

func (j *job) capture(ctx context.Context, _ computerParams) (result, error) {
	return j.picture(ctx, media.ScreenshotOptions{Format: "jpeg", InCSSPixels: true}, 0, 0)
}

func (j *job) zoom(ctx context.Context, p computerParams) (result, error) {
	r := cmp.Or(p.Region, &region{})
	from, to := j.point(element{}, &coordinates{r.X0, r.Y0}), j.point(element{}, &coordinates{r.X1, r.Y1})
	width, height, err := j.page.ViewportSize(ctx)
	if err != nil {
		return result{}, err
	}
	box := page.Box{X: from.X, Y: from.Y, Width: min(to.X, width) - from.X, Height: min(to.Y, height) - from.Y}
	if box.Width < 1 || box.Height < 1 {
		return result{}, errcode.Invalid("Invalid parameters: give a region of the viewport, with x1 beyond x0 and y1 beyond y0")
	}
	magnify := max(min(width/box.Width, height/box.Height, 3), 1)
	return j.picture(ctx, media.ScreenshotOptions{Format: "png", Region: &box, Magnify: magnify}, 0, 0)
}

type scrollParams struct {
	Direction string  `json:"direction" alias:"scrollDirection" enum:"up,down,left,right" help:"down by default"`
	Amount    float64 `json:"amount" alias:"distance,pixels" min:"1" max:"100000" help:"in pixels; 300 by default"`
	element
	tabSelector
}

func (p scrollParams) asComputer() computerParams {
	return computerParams{
		Action: "scroll", ScrollDirection: p.Direction, ScrollAmount: p.Amount / pixelsPerTick,
		element: p.element, tabSelector: p.tabSelector,
	}
}
