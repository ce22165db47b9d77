package reply

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/action"
	"github.com/deckhand/deckhand/internal/driver/page"
)

// steps words what was done. Fields that simply took their value share one phrase.
func steps(all []action.Step) (phrases []string) {
	joinable := false
	for _, step := range all {
		isPlainFill := step.Kind == action.Fill && step.Outcome == action.Done && step.Holds == nil
		switch phrase := Step(step); {
		case isPlainFill && joinable:
			phrases[len(phrases)-1] += ", " + step.Target
		case phrase != "":
			phrases = append(phrases, phrase)
		}
		if step.Unchosen {
			phrases = append(phrases, "nothing is chosen yet")
		}
		joinable = isPlainFill && !step.Unchosen
	}
	return phrases
}

// Step words one step. It is "" for one that failed, whose error says more, and for an arrival, which the page shows.
func Step(step action.Step) string {
	if step.Failed {
		return ""
	}
	switch step.Kind {
	case action.Navigate:
		if step.Outcome == action.MaybeDone {
			return "not there yet"
		}
	case action.AnswerDialog:
		return either(step.Accepted, "accepted ", "dismissed ") + step.Dialog.String()
	case action.Click, action.Hover, action.Mouse, action.Drag:
		return mouseStep(step)
	case action.Scroll:
		return scrolling(step.Scroll, step.Target)
	case action.Press:
		return "pressed " + step.Key + either(step.Count > 1, fmt.Sprintf(" %d times", step.Count), "")
	case action.Type:
		return "typed " + textfmt.Count(step.Count, "character") + either(step.Target != "", " into "+step.Target, "")
	case action.SelectText:
		which := either(step.Count > 1, fmt.Sprintf(" (the first of %d)", step.Count), "")
		return fmt.Sprintf("selected the text %s%s in %s", quoteAll(step.Values, 60), which, step.Target)
	case action.Fill, action.Blur, action.Clear, action.Select, action.Check:
		return fieldStep(step)
	case action.Submit:
		if step.Outcome == action.MaybeDone {
			return "that loaded another page by itself, so nothing was pressed"
		}
		return action.ValidationError(step.Invalid).Error()
	case action.Upload:
		return fmt.Sprintf("gave %s to %s", quoteAll(step.Values, 255), step.Target)
	case action.CallTool:
		return toolStep(step)
	case action.Wait:
		return fmt.Sprintf("the condition holds, after %d ms", step.Waited.Milliseconds())
	}
	return ""
}

func mouseStep(step action.Step) string {
	switch {
	case step.Kind == action.Hover:
		return "hovering over " + step.Target
	case step.Motion == action.MouseWheel:
		return fmt.Sprintf("turned the wheel by %s at %s, on %s", point(step.By), point(step.At), cmp.Or(step.Target, "nothing"))
	case step.Kind == action.Mouse:
		verb := map[action.Motion]string{
			action.MouseMove: "moved to", action.MouseDown: "pressed at", action.MouseUp: "released at",
			action.MouseClick: "clicked at", action.MouseDoubleClick: "double-clicked at",
		}[step.Motion]
		return fmt.Sprintf("%s %s, on %s", verb, point(step.At), cmp.Or(step.Target, "nothing"))
	case step.Kind == action.Drag && step.At != nil:
		return fmt.Sprintf("dragged from %s to %s, on %s", point(step.At), point(step.To), cmp.Or(step.Goal, "nothing"))
	case step.Kind == action.Drag && step.By != nil:
		return fmt.Sprintf("dragged %s by %s", step.Target, point(step.By))
	case step.Kind == action.Drag && step.Unchanged:
		return fmt.Sprintf("%s was already %s %s", step.Target, step.Place, step.Goal)
	case step.Kind == action.Drag && step.Place != "":
		return fmt.Sprintf("dragged %s %s %s", step.Target, step.Place, step.Goal)
	case step.Kind == action.Drag && step.To != nil:
		return fmt.Sprintf("dragged %s to %s in %s", step.Target, point(step.To), step.Goal)
	case step.Kind == action.Drag:
		return fmt.Sprintf("dragged %s to %s", step.Target, step.Goal)
	case step.Count == 2:
		return "double-clicked " + step.Target
	case step.Count == 3:
		return "triple-clicked " + step.Target
	case step.Button != "" && step.Button != "left":
		return step.Button + "-clicked " + step.Target
	}
	return "clicked " + step.Target
}

func fieldStep(step action.Step) string {
	state := either(step.Checked, "checked", "unchecked")
	switch {
	case step.Outcome == action.MaybeDone && step.Kind == action.Select:
		return fmt.Sprintf("clicked %s in %s, but could not read it back", quoteAll(step.Values, 60), step.Target)
	case step.Consumed && step.Kind == action.Select:
		return fmt.Sprintf("selected %s in %s, which passed the choice on and reset itself", quoteAll(step.Values, 60), step.Target)
	case step.Consumed && step.Holds.Length == 0:
		return fmt.Sprintf("typed into %s, which passed the text on", step.Target)
	case step.Consumed:
		return fmt.Sprintf("typed into %s, which passed the text on and now holds %s", step.Target, step.Holds)
	case step.Outcome == action.MaybeDone:
		return either(step.Kind == action.Check, "clicked ", "typed into ") + step.Target + ", but could not read it back"
	case step.Kind == action.Blur:
		return fmt.Sprintf("%s now holds %s", step.Target, step.Holds)
	case step.Kind == action.Clear:
		return "cleared " + step.Target
	case step.Kind == action.Select && step.Unchanged:
		return fmt.Sprintf("%s has %s already", step.Target, quoteAll(step.Values, 60))
	case step.Kind == action.Select:
		return fmt.Sprintf("selected %s in %s", quoteAll(step.Values, 60), step.Target)
	case step.Kind == action.Check && step.Unchanged:
		return step.Target + " was already " + state
	case step.Kind == action.Check:
		return state + " " + step.Target
	case step.Holds != nil:
		return fmt.Sprintf("filled %s, which now holds %s", step.Target, step.Holds)
	}
	return "filled " + step.Target
}

func scrolling(s action.Scrolling, pane string) string {
	direction, end := either(s.Forward, "down", "up"), either(s.Forward, "bottom", "top")
	if s.Sideways {
		direction = either(s.Forward, "right", "left")
		end = direction + " end"
	}
	switch moved := fmt.Sprintf("scrolled %s %d px", direction, s.Pixels); {
	case s.Unmeasured:
		return fmt.Sprintf("turned the wheel %s over %s", direction, cmp.Or(pane, "the page"))
	case s.Room < 0:
		return moved
	case s.Pixels == 0 && s.Room > 1:
		return "did not scroll: the page went back to where it was"
	case s.Pixels == 0:
		return "did not scroll: already at the " + end
	case s.Room <= 1:
		return moved + ", to the " + end
	default:
		return fmt.Sprintf("%s, with %d px to go", moved, s.Room)
	}
}

func point(at *page.Point) string { return fmt.Sprintf("%g,%g", at.X, at.Y) }

func quoteAll(values []string, maxLength int) string {
	quoted := make([]string, len(values))
	for i, value := range values {
		quoted[i] = textfmt.Quote(textfmt.Shorten(value, maxLength))
	}
	return strings.Join(quoted, ", ")
}

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}
