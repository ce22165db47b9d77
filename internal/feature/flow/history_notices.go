package flow

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/session"
)

var acknowledgement = regexp.MustCompile(`(?i)^(ok(ay)?|get started|(accept|allow|reject|decline)( all)?( cookies)?)[.!]?$`)

// firstRunOnly matches the name of a control that only a tip or a tour has.
var firstRunOnly = regexp.MustCompile(`(?i)^((ok(ay)?,? )?got it|skip (the )?(tour|intro|tutorial)|` +
	`don['’]t show( me)?( this)? again|我?知道了)[.!]?$`)

// makeOptional has a click that put away a tip, or a notice that came with the page, run only where that comes.
func (d *drafter) makeOptional(step *Step, entry session.HistoryEntry) {
	replay := d.facts[step].replay
	for _, seen := range entry.Seen {
		putsAway := dismissal.MatchString(seen.Name) || acknowledgement.MatchString(seen.Name)
		isOptional := putsAway && seen.InDialog && !d.pressed || firstRunOnly.MatchString(seen.Name)
		if replay == command.Clicks && isOptional && !entry.Loaded && step.Args["target"] != nil {
			step.If, step.Expect = &Condition{Visible: step.Args["target"]}, nil
			return
		}
	}
	d.pressed = !entry.Loaded && (d.pressed || presses(step, replay))
}

// relaxWaitsForNotices lets a wait for the words of an optional notice also end with the target of the step after it.
func (d *drafter) relaxWaitsForNotices() {
	steps := d.flow.Steps
	for i := 0; i+2 < len(steps); i++ {
		wait, closer, next := steps[i], steps[i+1], steps[i+2].Args["target"]
		text := Text(wait.Args["text"])
		if wait.Command != waitCommand || text == "" || wait.Args["state"] != nil || closer.If == nil || next == nil {
			continue
		}
		if notice, _ := DescriptionOf(closer.Args["target"]); strings.Contains(strings.ToLower(notice.Near), strings.ToLower(text)) {
			millis, _ := strconv.Atoi(Text(wait.Args["timeout"]))
			*wait = Step{
				Kind: KindAssert, Test: &Condition{Any: []*Condition{{Text: text}, {Visible: next}}},
				Timeout: time.Duration(millis) * time.Millisecond,
			}
		}
	}
}
