// Package flow reads, checks, writes and runs flows: lists of commands that run without a model.
package flow

import (
	"fmt"
	"iter"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
)

// Version is that of the format.
const Version = 1

// The kinds of step that are no command.
const (
	KindSet     = "set"
	KindAssert  = "assert"
	KindBranch  = "then"
	KindForEach = "for_each"
	KindWhile   = "while"
	KindFlow    = "flow"
)

// The commands that flows write as steps, or run for a condition, by themselves.
const (
	gotoCommand    = "goto"
	newTabCommand  = "new-tab"
	clickCommand   = "click"
	dialogCommand  = "dialog"
	pressCommand   = "press"
	waitCommand    = "wait"
	selectCommand  = "select"
	checkCommand   = "check"
	uncheckCommand = "uncheck"
)

// Where next and on_error may lead, beside a step's id.
const (
	End      = "end"
	Stop     = "stop"
	Continue = "continue"
)

// A Flow is one file.
type Flow struct {
	Name        string // from where it is stored
	Description string
	Variables   []Variable
	Outputs     command.Object
	MaxSteps    int
	Timeout     time.Duration
	Steps       []*Step
	// AllowResponses lists the HTTP errors that fail no step, each as "METHOD /path STATUS".
	AllowResponses []string `json:",omitempty"`

	outputsLine int
}

// A Step is a command, or else of a Kind.
type Step struct {
	Line    int `json:"-"`
	column  int
	Command string
	Kind    string
	// Args are the command's parameters, the values that set assigns, or a sub-flow's variables.
	Args map[string]any
	// Test is the condition of an assert or a while.
	Test *Condition
	// Items is what for_each goes through, unless Elements is a selector.
	Items      any
	Elements   string
	As         string
	Flow       string
	Body, Else []*Step

	ID, Next, OnError string
	If, Expect        *Condition
	Save              string
	Timeout           time.Duration
	Retries           int
	RetryDelay        time.Duration
	// Repeatable lets a write be tried again although it may have happened.
	Repeatable bool
	// AllowErrors lets the step go on after an error message, or a failure once its input was sent.
	AllowErrors bool `json:",omitempty"`
	// State is what a click must bring its toggle to. If it is there already, nothing is clicked.
	State string `json:",omitempty"`
}

// All yields steps and those inside them, in the order in which they are written.
func All(steps []*Step) iter.Seq[*Step] {
	return func(yield func(*Step) bool) { walkSteps(steps, yield) }
}

func walkSteps(steps []*Step, yield func(*Step) bool) bool {
	for _, step := range steps {
		if !yield(step) || !walkSteps(step.Body, yield) || !walkSteps(step.Else, yield) {
			return false
		}
	}
	return true
}

// Label names a step for a reader. It holds no value that is typed.
func (s *Step) Label() string {
	switch s.Kind {
	case "":
	case KindFlow:
		return "flow " + s.Flow
	case KindBranch:
		return "if"
	default:
		return s.Kind
	}
	if target, described := DescriptionOf(s.Args["target"]); described {
		return s.Command + " " + target.String()
	}
	if selector, given := s.Args["selector"]; given {
		return fmt.Sprintf("%s %q", s.Command, Text(selector))
	}
	if key, given := s.Args["key"]; given && s.Command == pressCommand {
		return s.Command + " " + Text(key)
	}
	return s.Command
}

func lineError(line int, format string, args ...any) error {
	return errcode.Invalid("line %d: %s", line, fmt.Sprintf(format, args...))
}
