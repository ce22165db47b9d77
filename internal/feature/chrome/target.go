package chrome

import (
	"context"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/driver/page"
	"github.com/deckhand/deckhand/internal/feature/marker"
)

// selection is a selector, with how and where to read it.
type selection struct {
	Selector     string `json:"selector" hint:"CSS, XPath or a marker's name" help:"CSS, XPath, text=, role= or a marker's name; it reaches into frames and shadow roots"`
	SelectorType string `json:"selectorType" enum:"css,xpath" help:"css by default"`
	FrameID      *int   `json:"frameId" min:"0" help:"look only in this frame, counted from 0 in the order of the page"`
}

// element is a selection, or a ref, which wins.
type element struct {
	Ref string `json:"ref" hint:"from chrome_read_page" help:"an element's ref, such as ref_12"`
	selection
}

func (e element) isZero() bool { return e.Ref == "" && e.Selector == "" }

type coordinates struct {
	X float64 `json:"x" is:"required" help:"pixels from the left"`
	Y float64 `json:"y" is:"required" help:"pixels from the top"`
}

type modifiers struct {
	Alt   bool `json:"altKey"`
	Ctrl  bool `json:"ctrlKey"`
	Meta  bool `json:"metaKey"`
	Shift bool `json:"shiftKey"`
}

func (m modifiers) names() (names []string) {
	for i, held := range []bool{m.Alt, m.Ctrl, m.Meta, m.Shift} {
		if held {
			names = append(names, []string{"Alt", "Control", "Meta", "Shift"}[i])
		}
	}
	return names
}

func refOf(number int) string { return "ref_" + strconv.Itoa(number) }

func numberOf(ref string) (int, error) {
	number, err := strconv.ParseUint(strings.TrimPrefix(strings.TrimPrefix(ref, "@"), "ref_"), 10, 31)
	if err != nil {
		return 0, errcode.Invalid("%.40q is not a ref such as ref_12; %s shows them", ref, command.Mention("snapshot"))
	}
	return int(number), nil
}

// enterFor enters the tab that is named, or else the one that holds a ref, so that a person who
// changes tabs meanwhile does not misdirect it.
func (j *job) enterFor(ctx context.Context, w tabSelector, ref string) error {
	if number, err := numberOf(ref); err == nil && w.TabID == nil {
		if holder := j.turn.Holder(number); holder != nil && holder.Ended() == nil {
			w.TabID = new(j.idOf(j.turn.NumberOf(holder.ID())))
		}
	}
	return j.enter(ctx, w)
}

// target reads an element in the tab that has been entered.
func (j *job) target(e element) (locator.Target, error) {
	if e.Ref != "" {
		number, err := numberOf(e.Ref)
		return locator.Target{Ref: &number}, err
	}
	if e.FrameID != nil {
		frames := j.page.Frames()
		if *e.FrameID < 0 || *e.FrameID >= len(frames) {
			return locator.Target{}, errcode.Errorf(errcode.NotFound, "there is no frame %d; "+
				"leave frameId out, since selectors reach into every frame", *e.FrameID)
		}
		frames[*e.FrameID].Enter()
		j.undo = append(j.undo, frames[0].Enter)
	}
	selector := strings.TrimSpace(e.Selector)
	first, _, _ := strings.Cut(selector, " >> ")
	isMarker := slices.ContainsFunc(j.Markers.At(j.page.URL()), func(m marker.Marker) bool { return m.Name == first })
	switch {
	case selector == "", isMarker, regexp.MustCompile(`^(css|xpath|text|role|marker)=`).MatchString(selector):
	case e.SelectorType == "xpath" || strings.HasPrefix(strings.TrimLeft(selector, "(."), "/"):
		selector = "xpath=" + selector
	default:
		selector = "css=" + selector
	}
	return locator.Target{Selector: selector}, nil
}

// inspect waits for an element that must be given.
func (j *job) inspect(ctx context.Context, e element, intent locator.Intent) (locator.Target, locator.Facts, error) {
	if e.isZero() {
		return locator.Target{}, locator.Facts{}, errcode.Invalid("Invalid parameters: say which element, by ref or selector")
	}
	target, err := j.target(e)
	if err != nil {
		return target, locator.Facts{}, err
	}
	facts, err := j.page.Finder.Inspect(ctx, target, intent, j.turn.Timeout(j.timeoutMs))
	return target, facts, err
}

// targetArgs returns a target as a step's arguments, followed by more.
func targetArgs(target locator.Target, more ...any) []any {
	switch {
	case target.Ref != nil:
		return append([]any{"index", *target.Ref}, more...)
	case target.Selector != "":
		return append([]any{"selector", target.Selector}, more...)
	}
	return more
}

func rounded(at page.Point) page.Point { return page.Point{X: math.Round(at.X), Y: math.Round(at.Y)} }

func rectOf(box page.Box) page.Box {
	return page.Box{X: math.Round(box.X), Y: math.Round(box.Y), Width: math.Round(box.Width), Height: math.Round(box.Height)}
}

func elementInfo(f locator.Facts) command.Object {
	return command.Members("tagName", strings.ToUpper(f.Tag), "id", f.ID, "className", textfmt.Shorten(f.Class, 200),
		"text", f.Text,
		"href", textfmt.Shorten(redact.Credentials(f.Href), 500),
		"type", f.Type, "isVisible", f.Visible, "rect", rectOf(f.Box), "ref", refOf(f.Ref))
}
