package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/action"
	"github.com/deckhand/deckhand/internal/driver/page"
	"github.com/deckhand/deckhand/internal/session"
)

// A pair is two numbers of pixels, as in 40,-12.
type pair string

func (p pair) parse() (*page.Point, error) {
	if p == "" {
		return nil, nil
	}
	first, second, _ := strings.Cut(string(p), ",")
	x, xErr := strconv.ParseFloat(strings.TrimSpace(first), 64)
	y, yErr := strconv.ParseFloat(strings.TrimSpace(second), 64)
	if isFinite := math.Abs(x)+math.Abs(y) < maxPixels; xErr != nil || yErr != nil || !isFinite {
		return nil, fmt.Errorf("%s is not two numbers of pixels, such as 40,12", textfmt.Quote(textfmt.Shorten(string(p), 40)))
	}
	return &page.Point{X: x, Y: y}, nil
}

// point is nil for a pair that is not given. Validate has refused a bad one.
func (p pair) point() *page.Point {
	point, _ := p.parse()
	return point
}

const maxPixels = 1e7

type atParams struct {
	At pair `json:"at" is:"unlisted" help:"X,Y: a place inside the target, in pixels from its top left"`
}

func (p atParams) check() error {
	at, err := p.At.parse()
	if at != nil && (at.X < 0 || at.Y < 0) {
		return errors.New("at counts from the target's top left, so it cannot be negative")
	}
	return err
}

type buttonParams struct {
	atParams
	Button    string   `json:"button" enum:"left,right,middle" help:"left by default"`
	Delay     int      `json:"delay" is:"unlisted" min:"0" max:"10000" help:"how many milliseconds to hold the button down"`
	Modifiers []string `json:"modifiers" is:"unlisted" enum:"Alt,Control,Meta,Shift" help:"keys to hold meanwhile"`
	Force     bool     `json:"force" is:"unlisted" help:"click where the target is, whatever covers it"`
}

type clickParams struct {
	requiredTarget
	Count int `json:"count" alias:"clickCount" min:"1" max:"3" help:"2 for a double click"`
	buttonParams
}

type doubleClickParams struct {
	requiredTarget
	buttonParams
}

func (p clickParams) Validate() error { return errors.Join(p.require(), p.check()) }

func (p doubleClickParams) Validate() error { return errors.Join(p.require(), p.check()) }

func (p hoverParams) Validate() error { return errors.Join(p.require(), p.check()) }

type hoverParams struct {
	requiredTarget
	atParams
	Modifiers []string `json:"modifiers" is:"unlisted" enum:"Alt,Control,Meta,Shift" help:"keys to hold meanwhile"`
}

type dragParams struct {
	requiredTarget
	ToIndex    *int   `json:"to_index" min:"0" help:"the number of the element to drop on"`
	ToSelector string `json:"to_selector" alias:"to" help:"a selector for it"`
	At         pair   `json:"at" is:"unlisted" help:"X,Y: where to drop inside it, in pixels from its top left"`
	Place      string `json:"place" is:"unlisted" enum:"before,after" help:"drop beside it, in its list"`
	By         pair   `json:"by" is:"unlisted" help:"DX,DY: how many pixels to drag, in place of an element to drop on"`
}

func (p dragParams) goal() targetParams { return targetParams{p.ToIndex, p.ToSelector} }

func (p dragParams) Validate() error {
	_, byErr := p.By.parse()
	switch hasGoal := !p.goal().target().IsZero(); {
	case hasGoal == (p.By != ""):
		return errors.New("say where to drop, in one way: to_index, to_selector or by")
	case p.At != "" && p.Place != "" || p.By != "" && (p.At != "" || p.Place != ""):
		return errors.New("give only one of at, place and by")
	}
	return errors.Join(p.require(), byErr, atParams{p.At}.check())
}

type scrollParams struct {
	Direction string `json:"direction" enum:"up,down,left,right" help:"down by default"`
	Distance  *int   `json:"distance" alias:"amount" min:"0" help:"in pixels; 500 by default"`
	targetParams
}

type scrollByParams struct {
	Amount int `json:"amount" hint:"px; negative is up" help:"in pixels, negative for up; one screen by default"`
	targetParams
}

type dialogParams struct {
	Accept  bool    `json:"accept" is:"required" words:"accept,dismiss" help:"true for OK, false for Cancel"`
	Text    *string `json:"text" is:"private" help:"the answer to a prompt"`
	Message string  `json:"message" is:"unlisted" help:"answer only a dialog whose text begins so"`
}

type mouseParams struct {
	Action    string   `json:"action" is:"required" enum:"move,down,up,click,dblclick,wheel" help:"what the mouse does"`
	X         float64  `json:"x" is:"required" help:"pixels from the viewport's left"`
	Y         float64  `json:"y" is:"required" help:"pixels from its top"`
	Button    string   `json:"button" enum:"left,right,middle" help:"left by default"`
	By        pair     `json:"by" help:"DX,DY: how many pixels the wheel turns"`
	Steps     int      `json:"steps" min:"1" max:"200" help:"how many moves the way is made of"`
	Count     int      `json:"count" min:"1" max:"3" help:"of a click: 3 for a triple one"`
	Modifiers []string `json:"modifiers" enum:"Alt,Control,Meta,Shift" help:"keys to hold during a click"`
}

func (p mouseParams) Validate() error {
	if (p.Action == "wheel") != (p.By != "") {
		return errors.New("the wheel needs by, such as 0,300, and no other action takes it")
	}
	_, err := p.By.parse()
	return err
}

func click(ctx context.Context, call *command.Call, p clickParams) (actionResult, error) {
	result, err := act(ctx, call, p.timeoutParams, func(ctx context.Context, a *action.Action) error {
		return a.Click(ctx, p.target(), action.ClickOptions{
			Button: p.Button, Count: p.Count, Hold: time.Duration(p.Delay) * time.Millisecond, Modifiers: p.Modifiers, Force: p.Force,
			At: p.At.point(),
		})
	})
	return result.with("selector", p.name()), err
}

func mouseCommands() []*command.Command {
	return []*command.Command{
		command.Define(command.Spec{
			Name: "click", Tool: "browser_click", Args: "index|selector", Scope: command.Element, Effect: command.Write,
			Replay:  command.Clicks,
			Summary: "Click.", Details: "It waits until the target would really get the click, and answers with what changed.",
			Examples: []string{"click 12", "click 'Add to basket'", "click '#menu' --button right", "click 9 --at 40,12"},
		}, click),
		command.Define(command.Spec{
			Name: "dblclick", Args: "index|selector", Scope: command.Element, Effect: command.Write, Replay: command.Presses,
			Summary: "Double-click.", Examples: []string{"dblclick 12"},
		}, func(ctx context.Context, call *command.Call, p doubleClickParams) (actionResult, error) {
			return click(ctx, call, clickParams{p.requiredTarget, 2, p.buttonParams})
		}),
		command.Define(command.Spec{
			Name: "hover", Tool: "browser_hover", Args: "index|selector", Scope: command.Element, Effect: command.Write,
			Summary: "Hover.", Examples: []string{"hover Account"},
		}, func(ctx context.Context, call *command.Call, p hoverParams) (actionResult, error) {
			result, err := act(ctx, call, p.timeoutParams, func(ctx context.Context, a *action.Action) error {
				return a.Hover(ctx, p.target(), p.At.point(), p.Modifiers)
			})
			return result.with("selector", p.name()), err
		}),
		command.Define(command.Spec{
			Name: "drag", Tool: "browser_drag", Args: "index|selector [to_index|to_selector]", Scope: command.Element,
			Effect:   command.Write,
			Summary:  "Drag onto another target.",
			Examples: []string{"drag 7 12", "drag Cherry Apple --place after", "drag inject 31 --at 200,80", "drag 7 --by 120,-40"},
		}, func(ctx context.Context, call *command.Call, p dragParams) (actionResult, error) {
			result, err := act(ctx, call, p.timeoutParams, func(ctx context.Context, a *action.Action) error {
				return a.Drag(ctx, p.target(), action.DragOptions{
					Goal: p.goal().target(), At: p.At.point(), Place: action.Place(p.Place), By: p.By.point(),
				})
			})
			return result.with("selector", p.name(), "to", p.goal().name()), err
		}),
		command.Define(command.Spec{
			Name: "scroll", Args: "[direction] [distance]", Scope: command.Page, Effect: command.Write,
			Summary:  "Scroll the page, or the pane that holds a target.",
			Examples: []string{"scroll down", "scroll up --distance 200 --selector .list"},
		}, scroll),
		command.Define(command.Spec{
			Name: "scroll-by", Tool: "browser_scroll", Args: "[amount]", Scope: command.Page, Effect: command.Write,
			Summary: "Scroll the page or a target's pane; one screen by default.", Examples: []string{"scroll-by -300"},
		}, func(ctx context.Context, call *command.Call, p scrollByParams) (actionResult, error) {
			var moved, screens int
			if p.Amount == 0 {
				screens = 1
			}
			result, err := act(ctx, call, timeoutParams{}, func(ctx context.Context, a *action.Action) (err error) {
				moved, err = a.Scroll(ctx, p.target(), false, p.Amount, screens)
				return err
			})
			return result.with("scrolled", moved), err
		}),
		command.Define(command.Spec{
			Name: "mouse", Args: "action x y", Scope: command.Page, Effect: command.Write,
			Summary:  "Use the mouse at a point, whatever is there.",
			Examples: []string{"mouse click 200 340", "mouse move 500 100 --steps 10", "mouse wheel 640 360 --by 0,-120"},
		}, mouse),
		command.Define(command.Spec{
			Name: "dialog", Tool: "browser_dialog", Args: "accept [text]", Scope: command.Browser, Effect: command.Write,
			Turn:     command.Ahead,
			Replay:   command.AnswersDialog,
			Summary:  "Answer an alert, confirm or prompt.",
			Examples: []string{"dialog accept", "dialog dismiss", "dialog true Groceries", "dialog --no-accept"},
		}, func(ctx context.Context, call *command.Call, p dialogParams) (actionResult, error) {
			if err := expectDialog(ctx, call, p.Message); err != nil {
				return actionResult{}, err
			}
			result, err := worded(session.Of(call).AnswerDialog(ctx, p.Accept, p.Text))
			return result.with("accept", p.Accept), err
		}),
	}
}

// expectDialog fails if a dialog opens whose text begins otherwise.
func expectDialog(ctx context.Context, call *command.Call, start string) error {
	current := session.Of(call).Current()
	if current == nil || start == "" {
		return nil
	}
	if dialog := current.AwaitDialog(ctx, call.Client.Settings.ActionTimeout); dialog != nil && !strings.HasPrefix(dialog.Message, start) {
		return errcode.Errorf(errcode.DialogOpen, "%s does not begin with %s, so it was not answered", dialog, textfmt.Quote(start))
	}
	return nil
}

func scroll(ctx context.Context, call *command.Call, p scrollParams) (actionResult, error) {
	direction, distance, moved := cmp.Or(p.Direction, "down"), *cmp.Or(p.Distance, new(500)), 0
	pixels := distance
	if direction == "up" || direction == "left" {
		pixels = -distance
	}
	result, err := act(ctx, call, timeoutParams{}, func(ctx context.Context, a *action.Action) (err error) {
		moved, err = a.Scroll(ctx, p.target(), direction == "left" || direction == "right", pixels, 0)
		return err
	})
	return result.with("direction", direction, "distance", distance, "scrolled", moved), err
}

func mouse(ctx context.Context, call *command.Call, p mouseParams) (actionResult, error) {
	options := action.MouseOptions{
		Motion: action.Motion(p.Action), At: page.Point{X: p.X, Y: p.Y}, Button: p.Button, Steps: p.Steps, Count: p.Count,
		Modifiers: p.Modifiers,
	}
	if by := p.By.point(); by != nil {
		options.By = *by
	}
	result, err := act(ctx, call, timeoutParams{}, func(ctx context.Context, a *action.Action) error { return a.Mouse(ctx, options) })
	return result.with("action", p.Action, "x", p.X, "y", p.Y), err
}
