// Package userscript keeps the JavaScript and CSS that run in the pages which they match. One that
// persists runs only in the form that a person has approved.
package userscript

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
)

// The limits.
const (
	MaxBytes     = 2 << 20
	maxRules     = 500
	maxTextBytes = 2000
)

// The values of a script's Kind and World.
const (
	JS       = "js"
	CSS      = "css"
	Isolated = "ISOLATED"
	Main     = "MAIN"
)

// Behaviour is all that a person approves.
type Behaviour struct {
	Source    string   `json:"script"`
	Kind      string   `json:"kind"`
	Matches   []string `json:"matches"`
	Includes  []string `json:"includes,omitempty"`
	Excludes  []string `json:"excludes,omitempty"`
	RunAt     string   `json:"runAt"`
	World     string   `json:"world"`
	AllFrames bool     `json:"allFrames"`
	Persist   bool     `json:"persist"`
}

// Revision changes with any part of the behaviour.
func (b Behaviour) Revision() string {
	text, _ := textfmt.JSON(b) // strings and booleans
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:12])
}

// Sites lists the patterns and rules of the pages that it is for.
func (b Behaviour) Sites() []string { return slices.Concat(b.Matches, b.Includes) }

// A Script is one that is stored.
type Script struct {
	ID          string   `json:"id"`
	Name        string   `json:"name"`
	Description string   `json:"description,omitempty"`
	Tags        []string `json:"tags,omitempty"`
	Behaviour
	Enabled bool `json:"enabled"`
	// Approved is the revision that a person approved.
	Approved string `json:"approved,omitempty"`
	// HeldBack is set while a person has it disabled, which no agent may undo.
	HeldBack bool      `json:"heldBack,omitempty"`
	Created  time.Time `json:"createdAt"`
	Updated  time.Time `json:"updatedAt"`
	// Channel names the event on which it takes commands. Pages cannot guess it.
	Channel string `json:"channel,omitempty"`
}

// The statuses.
const (
	Enabled   = "enabled"
	Disabled  = "disabled"
	Pending   = "pending"
	Transient = "transient"
)

// Status is Enabled if the script runs by itself, and else says why not.
func (s Script) Status() string {
	switch {
	case !s.Enabled:
		return Disabled
	case !s.Persist:
		return Transient
	case s.Approved != s.Revision():
		return Pending
	}
	return Enabled
}

// Fields are what a caller can set. Those left out come from the source's header, or stay as they are.
type Fields struct {
	Script      *string  `json:"script" is:"private" help:"JavaScript or CSS, with or without a Tampermonkey header"`
	Name        *string  `json:"name" help:"what to call it"`
	Description *string  `json:"description" help:"what it is for"`
	Matches     []string `json:"matches" alias:"match" help:"match patterns, such as https://*.shop.test/*"`
	Excludes    []string `json:"excludes" alias:"exclude" help:"patterns of pages to leave out"`
	RunAt       string   `json:"runAt" enum:"document_start,document_end,document_idle,auto" help:"document_idle by default, and document_start for CSS"`
	World       string   `json:"world" enum:"ISOLATED,MAIN,auto" help:"MAIN sees the page's variables; ISOLATED by default"`
	AllFrames   *bool    `json:"allFrames" help:"run in the frames that match too; true by default"`
	Kind        string   `json:"kind" is:"unlisted" enum:"js,css" help:"told from the source by default"`
	Tags        []string `json:"tags" help:"words to find it by"`
}

// apply sets the fields, and warns of header keys that are not supported.
func (s *Script) apply(f Fields) (warnings []string) {
	if f.Script != nil {
		s.Source = strings.ReplaceAll(strings.TrimPrefix(*f.Script, "\ufeff"), "\r\n", "\n")
		h, rest := splitHeader(s.Source)
		s.Kind, warnings = kindOf(rest), s.takeHeader(h)
	}
	s.Name = *cmp.Or(f.Name, &s.Name)
	s.Description = *cmp.Or(f.Description, &s.Description)
	s.AllFrames = *cmp.Or(f.AllFrames, &s.AllFrames)
	if f.Matches != nil {
		s.Matches, s.Includes = f.Matches, nil
	}
	if f.Excludes != nil {
		s.Excludes = f.Excludes
	}
	if f.Tags != nil {
		s.Tags = f.Tags
	}
	s.Kind = cmp.Or(f.Kind, s.Kind)
	s.World = cmp.Or(strings.TrimPrefix(f.World, "auto"), s.World, Isolated)
	s.RunAt = cmp.Or(strings.TrimPrefix(f.RunAt, "auto"), s.RunAt, map[string]string{JS: "document_idle", CSS: "document_start"}[s.Kind])
	return warnings
}

func (s *Script) check() error {
	texts := slices.Concat(s.Sites(), s.Excludes, s.Tags, []string{s.Name, s.Description})
	switch {
	case strings.TrimSpace(s.Source) == "":
		return errcode.Invalid("the script is empty")
	case len(s.Source) > MaxBytes:
		return errcode.Invalid("the script is larger than the limit of %d MB", MaxBytes>>20)
	case len(s.Sites()) == 0:
		return errcode.Invalid("say where the script runs: give matches, such as https://shop.test/*, or put @match in its header")
	case len(s.Sites())+len(s.Excludes)+len(s.Tags) > maxRules:
		return errcode.Invalid("a script may have %d patterns and tags at most", maxRules)
	case slices.ContainsFunc(texts, func(text string) bool { return len(text) > maxTextBytes }):
		return errcode.Invalid("a name, description, pattern or tag may have %d bytes at most", maxTextBytes)
	}
	if _, _, err := s.expressions(); err != nil || s.Kind != JS {
		return err
	}
	return CheckSyntax(s.Source)
}

func (b Behaviour) expressions() (include, exclude []*regexp.Regexp, err error) {
	add := func(to *[]*regexp.Regexp, texts []string, compile func(string) (*regexp.Regexp, error)) {
		for _, text := range texts {
			compiled, compileErr := compile(text)
			*to, err = append(*to, compiled), cmp.Or(err, compileErr)
		}
	}
	add(&include, b.Matches, Pattern)
	add(&include, b.Includes, rule)
	add(&exclude, b.Excludes, rule)
	return include, exclude, err
}

// Covers reports whether the script is for the page at an address.
func (b Behaviour) Covers(address string) bool {
	address, _, _ = strings.Cut(address, "#")
	include, exclude, err := b.expressions()
	fits := func(expression *regexp.Regexp) bool { return expression.MatchString(address) }
	return err == nil && strings.HasPrefix(address, "http") && slices.ContainsFunc(include, fits) && !slices.ContainsFunc(exclude, fits)
}

func (s Script) String() string {
	return fmt.Sprintf("%s %q, %s, %s, on %q", s.ID, s.Name, s.Kind, s.Status(), strings.Join(s.Sites(), " "))
}
