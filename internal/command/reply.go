package command

import (
	"encoding/json"
	"slices"

	"github.com/deckhand/deckhand/internal/base/errcode"
)

// A Reply is a finished call: redacted, rendered, and ready for a front to frame.
// A failed call may still have text and data, as a chain does for the steps that ran.
type Reply struct {
	Text   string          `json:"text,omitempty"`
	Data   json.RawMessage `json:"data,omitempty"`
	Tips   []string        `json:"tips,omitempty"` // for a reader of Data; Text has them too
	Images []Image         `json:"images,omitempty"`
	Err    *errcode.Error  `json:"error,omitempty"`
	// Aside is for the command line's standard error.
	Aside string `json:"aside,omitempty"`
	// Raw takes the place of Text on the command line's standard output.
	Raw *RawOutput `json:"raw,omitzero"`
	// Result is what the handler returned, for a caller in the same process that needs its fields. It is not masked.
	Result any `json:"-"`
	// Notices are about the daemon rather than the call. Only the command line gets them apart from the text.
	Notices []string `json:"-"`
}

// Failed is the reply to a call that ended in err.
func Failed(err error) Reply { return Reply{Err: errcode.From(err)} }

// An Image is sent to models as an image block, never as text.
type Image struct {
	MIME string `json:"mime"`
	Data []byte `json:"data"`
}

// A Texter is a result with words of its own.
type Texter interface{ Text() string }

// A Printer is a result that agents read as JSON, and that has words for the command line.
type Printer interface{ Print() string }

// A Splitter is a result that has one text for the command line's standard output and another for its standard error.
// A chain's report, which is one text, has what it prints instead.
type Splitter interface{ Split() (out, aside string) }

// An Imager is a result that holds pictures.
type Imager interface{ Images() []Image }

// A Tipper is a result with advice that is no part of its data.
type Tipper interface{ Tips() []string }

// A Partial is a result that is shown even beside an error, if the call got anywhere.
type Partial interface{ GotSomewhere() bool }

// Silent is the result of a command that has already written all that it had to say.
type Silent struct{}

// Text implements [Texter].
func (Silent) Text() string { return "" }

// Told is a result with words for a reader, and members for a program.
type Told struct {
	Words   string
	Members Object
}

// Tell makes a result from its words, and then names and values in turn.
func Tell(words string, pairs ...any) Told { return Told{words, Members(pairs...)} }

// With adds names and values, in turn.
func (t Told) With(pairs ...any) Told {
	return Told{t.Words, slices.Concat(t.Members, Members(pairs...))}
}

// Text implements [Texter].
func (t Told) Text() string { return t.Words }

// MarshalJSON implements json.Marshaler.
func (t Told) MarshalJSON() ([]byte, error) { return t.Members.MarshalJSON() }
