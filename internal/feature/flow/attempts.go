package flow

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/session"
)

// dropAttempts removes an earlier fill that this one corrects, with a submit between them that was refused.
// A form that stayed, and then got another password and nothing else new, counts as refused.
func (d *drafter) dropAttempts(step *Step) {
	if !d.is(step, command.Fills) || step.Args["clear"] != nil {
		return
	}
	_, isPassword := step.Args["value"].(credential)
	for i, earlier := range slices.Backward(d.flow.Steps) {
		isRetyped := isPassword && d.is(earlier, command.Fills) && d.repeatsValues(i+1)
		if !d.facts[earlier].stayed || d.submits(earlier) && !d.facts[earlier].refused && !isRetyped {
			return
		}
		if !d.is(earlier, command.Fills) || !sameField(earlier, step) {
			continue
		}
		if slices.ContainsFunc(d.flow.Steps[i:], d.submits) {
			d.notes = append(d.notes, fmt.Sprintf("a first try at %s seems to have been refused, and was left out", step.Label()))
		}
		kept := slices.DeleteFunc(slices.Clone(d.flow.Steps[i+1:]), func(later *Step) bool { return !d.is(later, command.Fills) })
		for _, later := range kept {
			delete(later.Args, "submit")
			later.Expect, later.Save, later.AllowErrors = nil, "", false
		}
		d.flow.Steps = append(d.flow.Steps[:i], kept...)
		return
	}
}

func (d *drafter) submits(step *Step) bool {
	return !d.is(step, command.Fills) || step.Args["submit"] != nil
}

func sameField(a, b *Step) bool {
	was, described := DescriptionOf(a.Args["target"])
	now, _ := DescriptionOf(b.Args["target"])
	// A complaint that appears beside a field moves it in the document.
	isOnlyOne := was.Name != "" && was.Among == 0 && was.Near == now.Near
	return described && was.Name == now.Name && was.Field == now.Field && was.ID == now.ID && was.Cell == now.Cell &&
		was.Within == now.Within && was.Frame == now.Frame && (was.CSS == now.CSS || was.Field+was.ID != "" || isOnlyOne)
}

// repeatsValues reports whether each step from there on enters what a step before did.
func (d *drafter) repeatsValues(from int) bool {
	return !slices.ContainsFunc(d.flow.Steps[from:], func(later *Step) bool {
		return !slices.ContainsFunc(d.flow.Steps[:from], func(earlier *Step) bool {
			return Text(earlier.Args["value"]) == Text(later.Args["value"])
		})
	})
}

// isRefusal reports whether the site answered a step with an HTTP error, or with a validation message.
func isRefusal(entry session.HistoryEntry, effect *Condition) bool {
	complaint := regexp.MustCompile(`(?i)\b(invalid|incorrect|wrong|required|must|not (a )?(valid|right)|already (taken|exists))\b|` +
		`错误|无效|不正确|不能为空|已存在`)
	return entry.Refused || slices.ContainsFunc(entry.Notices, complaint.MatchString) ||
		effect != nil && complaint.MatchString(Text(effect.Message))
}
