package flow

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/session"
)

func presses(step *Step, replay command.Replay) bool {
	return replay == command.Clicks || replay == command.Presses || step.Args["submit"] != nil
}

// effectOf returns a step's expect, from what the step caused: its write, its download, and the path that it led to or else the
// first line that it added. That line is whole until the variables are in it; see [drafter.trimMessages].
func (d *drafter) effectOf(entry session.HistoryEntry, step *Step, replay command.Replay) *Condition {
	if !canWrite(entry.Command, step) || isIntoField(step) {
		return nil
	}
	effect := Condition{Download: entry.Downloads > 0}
	for _, write := range entry.Writes {
		shape := shapeOf(write)
		isBetter := effect.Request == "" || preliminary.MatchString(effect.Request) && !preliminary.MatchString(shape)
		if isBetter && write.Succeeded() && !write.OnLoad && !d.ambient.shapes[shape] && requestForm.MatchString(shape) {
			effect.Request = shape
		}
	}
	switch {
	case !presses(step, replay) && replay != command.AnswersDialog:
	case entry.Readdressed && pathOf(entry.To) != pathOf(entry.From) && !commits(step):
		effect.Request = "" // a draft's first autosave gives it an address, in whichever step it falls
	case pathOf(entry.To) != pathOf(entry.From) && strings.HasPrefix(entry.To, "http"):
		effect.Path = ArrivalAt(entry.To).Path
	case entry.Message != "" && !entry.Pending: // what shows until the answer comes is no part of the result
		effect.Message = Escape(entry.Message)
	}
	return effect.orNil()
}

// preliminary matches a request that a page sends before the real write, and that succeeds without it.
var preliminary = regexp.MustCompile(`(?i)[/_-](validat(e|ion)|preview|search|filter|count)/?$`)

var commitWord = regexp.MustCompile(`(?i)\b(save|publish|create|submit|send|post|add|sign|log ?in|continue|next|ok|confirm|apply|done|` +
	`update|delete|remove|pay|order|rename)\b|保存|发布|提交|创建|登录|确[定认]|删除`)

// commits reports whether a step is of the kind by which a person sends something on purpose.
func commits(step *Step) bool {
	target, _ := DescriptionOf(step.Args["target"])
	return step.Command != clickCommand || commitWord.MatchString(target.Name)
}

// canWrite is false for steps during which a page's writes are chance, such as an autosave while a text is entered.
func canWrite(cmd *command.Command, step *Step) bool {
	switch cmd.Replay {
	case command.Fills, command.Types:
		return step.Args["submit"] != nil
	case command.AnswersDialog:
		return true
	}
	return cmd.Scope == command.Element && cmd.Effect != command.Read
}

func (c Condition) orNil() *Condition {
	if c.Message == nil && c.Path+c.Request == "" && !c.Download {
		return nil
	}
	return &c
}

var transient = regexp.MustCompile(`(?i)^\w+ing$|…$|\.{3}$|^(loading|please wait)|正在|中$`)

var confirmation = regexp.MustCompile(`(?i)\b(saved|added|created|updated|deleted|removed|sent|done|thank|success\w*)\b|已|成功`)

// endsJob reports whether the steps after this one only wait and read.
func (d *drafter) endsJob(index int) bool {
	return !slices.ContainsFunc(d.flow.Steps[index+1:], func(s *Step) bool {
		return !d.is(s, command.Waits) && !d.is(s, command.ReadsTable) && !d.is(s, command.ReadsText)
	})
}

// trimMessages cuts each expected message to the part that every run will show.
func (d *drafter) trimMessages(variables []Variable) {
	const minLength, maxLength = 4, 80
	for i, step := range d.flow.Steps {
		if step.Expect == nil || step.Expect.Message == nil {
			continue
		}
		phrase := stablePhrase(Text(step.Expect.Message), variables)
		step.Expect.Message = phrase
		// What a step on the way shows without asking the site, such as a menu, is checked by the next step's target.
		facts := d.facts[step]
		isResult := facts.sent || facts.asked || d.endsJob(i)
		// The first line of a whole new view is chance, and serves only as the last proof of a write.
		isOnlyProof := step.Expect.Request == "" && (facts.sent || d.endsJob(i))
		isResult = isResult && !onlyMoves(step) && (!facts.bringsView || isOnlyProof) || confirmation.MatchString(phrase)
		if !isResult || len(phrase) < minLength || len(phrase) > maxLength || transient.MatchString(phrase) {
			step.Expect.Message = nil
		}
		step.Expect = step.Expect.orNil()
	}
}

// stablePhrase is how a message begins, up to its first figure, date, or piece of a variable's value.
func stablePhrase(message string, variables []Variable) string {
	parts, _ := Parts(message) // it was escaped
	var phrase strings.Builder
	for _, part := range parts {
		if part.Path != nil {
			phrase.WriteString(Reference(part.Path[0]))
			continue
		}
		end := phraseEnd(part.Literal)
		for _, variable := range variables {
			end = min(end, pieceAt(part.Literal, Text(variable.Default)))
		}
		phrase.WriteString(Escape(part.Literal[:end]))
		if end < len(part.Literal) {
			break
		}
	}
	return strings.TrimRight(phrase.String(), " :,")
}

// pieceAt is where a text has a word of a value, in any case, or how the value begins; or else the text's length.
// A page that shortens a value, or changes its case, leaves such a piece.
func pieceAt(text, value string) int {
	pieces := regexp.MustCompile(`\p{Han}{2}|\p{L}{4,}`).FindAllString(value, -1)
	if first := regexp.MustCompile(`^\p{L}{2,}`).FindString(value); first != "" {
		pieces = append(pieces, first)
	}
	if pieces == nil {
		return len(text)
	}
	for i, piece := range pieces {
		if letters := []rune(piece); len(letters) >= 4 {
			pieces[i] = string(letters[:4])
		} else if len(letters) == len(piece) {
			pieces[i] += `\b`
		}
		if isAlphanumeric(piece[0]) {
			pieces[i] = `\b` + pieces[i]
		}
	}
	if at := regexp.MustCompile("(?i)" + strings.Join(pieces, "|")).FindStringIndex(text); at != nil {
		return at[0]
	}
	return len(text)
}

var phraseBreak = regexp.MustCompile(`[!-~]*\d|\*\*\*| \| |\n`)

// phraseEnd is where a text has its first figure, date or masked secret.
func phraseEnd(text string) int {
	end := len(phraseBreak.Split(text, 2)[0])
	if at := locator.VolatileAt(text); at >= 0 {
		return min(at, end)
	}
	return end
}

func firstPhrase(text string) string { return strings.TrimRight(text[:phraseEnd(text)], " :,") }

// ArrivalAt holds at any address with a path like this one's.
func ArrivalAt(address string) *Condition { return &Condition{Path: pathShape(pathOf(address))} }

func pathShape(path string) string {
	return Escape(regexp.MustCompile(`[^/]*[\d#][^/]*`).ReplaceAllStringFunc(cmp.Or(path, "/"), func(piece string) string {
		if regexp.MustCompile(`^([a-z]+[-_]?)?\d+(\.[a-z]+)?$`).MatchString(piece) {
			return "#"
		}
		return "*" // the next such id may have no figure
	}))
}

// noteUnchecked names the steps that sent something, or end the job, and whose effect nothing proves.
func (d *drafter) noteUnchecked() {
	var unchecked []string
	steps := d.flow.Steps
	for i, step := range steps {
		facts := d.facts[step]
		isAwaited := i+1 < len(steps) && steps[i+1].Command == waitCommand
		mayWrite := presses(step, facts.replay) || facts.replay == command.Types || facts.replay == command.AnswersDialog
		if mayWrite && (facts.sent || d.endsJob(i)) && step.Expect == nil && step.If == nil && !isAwaited && !onlyMoves(step) {
			unchecked = append(unchecked, fmt.Sprintf("%d (%s)", i+1, step.Label()))
		}
	}
	if unchecked != nil {
		d.notes = append(d.notes, fmt.Sprintf("nothing proves the effect of step %s, so a run cannot tell if that fails; "+
			"wait for a sign of it before you save, or give the step an expect", strings.Join(unchecked, ", ")))
	}
}

var caretKey = regexp.MustCompile(`(^|\+)(Arrow\w+|Tab|Home|End|Page(Up|Down))$`)

// onlyMoves reports whether a step moves the caret or opens a section, which some pages tell their server too.
func onlyMoves(step *Step) bool {
	return step.State == "expanded" || isIntoField(step) || caretKey.MatchString(Text(step.Args["key"]))
}

func isIntoField(step *Step) bool {
	target, _ := DescriptionOf(step.Args["target"])
	return step.Command == clickCommand && target.Role == "textbox"
}
