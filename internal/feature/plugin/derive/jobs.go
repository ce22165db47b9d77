package derive

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/session"
	"github.com/deckhand/deckhand/internal/session/secret"
)

// A step is one thing that the session did to a page.
type step struct {
	// verb is the locator's method, or "type" and "press" for the keyboard if there is no target.
	verb   string
	target *locator.Described
	// selector is as it was given.
	selector string
	input    input
	key      string
}

// A job is what the session did from one page on, up to the reading of its result.
type job struct {
	start string
	steps []step
	// end is the address afterwards, and isLoaded is set if the steps loaded it.
	end      string
	isLoaded bool
	writes   []session.Write
	// hasMessage is set if a step sent one over a socket, which may be a write too.
	hasMessage bool
	// read is the entry that read the result, or nil if an action's reply showed it.
	read         *session.HistoryEntry
	began, ended time.Time
}

func (j job) typed() (inputs []input) {
	for _, s := range j.steps {
		if s.input.value != "" {
			inputs = append(inputs, s.input)
		}
	}
	return inputs
}

func (j job) spans(at time.Time) bool { return !at.Before(j.began) && at.Before(j.ended) }

// target is as commands take one.
type target struct {
	Index    *json.Number
	Selector string
}

func (t target) in(entry session.HistoryEntry) step {
	key := strings.TrimSpace(t.Selector)
	if t.Index != nil {
		key = "@" + t.Index.String()
	}
	if seen, found := entry.Seen[key]; found {
		return step{target: &seen, selector: t.Selector}
	}
	return step{selector: t.Selector}
}

// given holds the parameters of the commands that a job can repeat.
type given struct {
	target
	Value, Text *string
	Key         string
	More        []string
	Submit      bool
	Fields      []struct {
		target
		Value *string
	}
}

// givenTo reads an entry's arguments through its command, which knows their aliases and the command line's strings.
func givenTo(entry session.HistoryEntry) (g given) {
	if params, err := entry.Command.Decode(entry.Args); err == nil {
		data, _ := json.Marshal(params) // plain fields only
		_ = json.Unmarshal(data, &g)    // one of another type belongs to a command that is not repeated
	}
	return g
}

// stepsOf returns none for an entry that a command need not or cannot repeat.
func stepsOf(entry session.HistoryEntry) (steps []step) {
	g := givenTo(entry)
	enter := func(verb string, t target, text *string) {
		if text == nil {
			return
		}
		s := t.in(entry)
		s.verb, s.input = verb, input{value: *text}
		if s.target != nil {
			s.input.label = cmp.Or(s.target.Name, s.target.Placeholder, s.target.Field)
			if s.target.Checked != nil {
				s.verb, s.input, s.key = "setChecked", input{}, strconv.FormatBool(*text == "true")
			}
		}
		steps = append(steps, s)
	}
	act := func(verb, key string) {
		s := g.in(entry)
		s.verb, s.key = verb, key
		steps = append(steps, s)
	}
	switch cmd := entry.Command; {
	case cmd.Replay == command.Fills:
		enter("fill", g.target, g.Value)
		for pair := range slices.Chunk(g.More, 2) {
			if _, err := strconv.Atoi(pair[0]); err == nil {
				pair = []string{"@" + pair[0], pair[len(pair)-1]}
			}
			enter("fill", target{Selector: pair[0]}, &pair[len(pair)-1])
		}
		for _, field := range g.Fields {
			enter("fill", field.target, field.Value)
		}
		if g.Submit && steps != nil {
			last := steps[len(steps)-1]
			steps = append(steps, step{verb: "press", target: last.target, selector: last.selector, key: "Enter"})
		}
	case cmd.Replay == command.Types:
		enter("type", g.target, g.Text)
	case g.Key != "" && cmd.Replay == command.Presses:
		act("press", g.Key)
	case cmd.Replay == command.Clicks:
		act("click", "")
	case cmd.Name == "select":
		enter("selectOption", g.target, g.Value)
	case slices.Contains([]string{"check", "uncheck", "hover", "dblclick"}, cmd.Name):
		act(cmd.Name, "")
	}
	return steps
}

func isSecret(entry session.HistoryEntry) bool {
	return entry.Concealed || slices.ContainsFunc(stepsOf(entry), func(s step) bool {
		return strings.HasPrefix(s.input.value, secret.Prefix) || s.target != nil && s.target.Concealed
	})
}

// typedBefore lists what was typed on the way to a request, the latest first. What went into a sign-in form is left out.
func (s Session) typedBefore(at time.Time) (inputs []input) {
	for _, j := range s.jobs() {
		if j.began.Before(at) {
			inputs = append(inputs, j.typed()...)
		}
	}
	slices.Reverse(inputs)
	return inputs
}

// jobs splits the history. A job ends where its page does, or with a reading, or where a field is filled anew.
func (s Session) jobs() (jobs []job) {
	var j job
	signsIn := false
	finish := func(next string, at time.Time) {
		j.ended = at
		if !signsIn && s.isOnSite(j.start) && (j.read != nil || len(j.typed()) > 0) {
			jobs = append(jobs, j)
		}
		j, signsIn = job{start: next, end: next, began: at}, false
	}
	for _, entry := range s.Entries {
		replay, steps := entry.Command.Replay, stepsOf(entry)
		switch {
		case entry.Failed && entry.Filled == 0:
		case replay == command.Navigates:
			finish(entry.To, entry.Began)
		case replay == command.ReadsText || replay == command.ReadsTable:
			if j.start == "" || signsIn {
				finish(entry.From, entry.Began)
			}
			j.read = &entry
		case steps != nil:
			if j.start == "" || j.read != nil || j.isLoaded || j.refills(steps[0]) || signsIn && entry.From != j.start {
				finish(entry.From, entry.Began)
			}
			signsIn = signsIn || isSecret(entry)
			j.steps, j.end, j.isLoaded, j.writes = append(j.steps, steps...), entry.To, entry.Loaded, append(j.writes, entry.Writes...)
			j.hasMessage = j.hasMessage || entry.Sent
			// A form that sends itself when its field changes leaves the fill nothing to submit.
			j.isLoaded = j.isLoaded || entry.Failed && entry.To != entry.From
			// A link, or a sign-in that is over, only leads to where the job starts.
			if entry.To != entry.From && len(j.typed()) == 0 || signsIn && (entry.Writes != nil || entry.Loaded) {
				finish(entry.To, entry.Began)
			}
		case entry.To != j.end:
			finish(entry.To, entry.Began)
		}
	}
	if len(jobs) == 0 && len(j.typed()) == 0 && j.read == nil && !signsIn {
		j.read = &session.HistoryEntry{} // the last reply showed the page
	}
	finish("", time.Now())
	return jobs
}

func (j job) refills(next step) bool {
	return next.verb == "fill" && slices.ContainsFunc(j.steps, func(s step) bool {
		return s.verb == "fill" && s.target != nil && next.target != nil && s.target.CSS == next.target.CSS
	})
}
