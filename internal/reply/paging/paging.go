// Package paging keeps long replies within what a model's client accepts, and says how to get the rest.
package paging

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/reply"
)

const (
	// A token is three bytes of Chinese, and about four of English.
	bytesPerToken = 3
	defaultBudget = 16 << 10
)

// Params choose a part of a long text.
type Params struct {
	MaxTokens *int `json:"max_tokens" min:"0" help:"about how long the reply may be; 0 gives everything"`
	Offset    int  `json:"offset" min:"0" help:"the character to start from"`
}

// Budget is the bytes that a reply may have.
func Budget(maxTokens *int, fallback int) int {
	switch {
	case maxTokens == nil:
		return fallback
	case *maxTokens == 0:
		return reply.Unlimited
	}
	return min(*maxTokens, reply.MaxBudget/bytesPerToken) * bytesPerToken
}

// Cut returns the chosen part of text, and a note if more follows. A person gets everything unless
// they ask for less, since their output may be going to a file.
func (p Params) Cut(call *command.Call, text string) (part, note string, err error) {
	text, secrets := prepare(call, text)
	budget, total := Budget(p.MaxTokens, defaultBudget), utf8.RuneCountInString(text)
	if call.Client.Person && p.MaxTokens == nil {
		budget = reply.Unlimited
	}
	if p.Offset > 0 && p.Offset >= total {
		return "", "", errcode.Invalid("offset %d is past the end; there are %d characters", p.Offset, total)
	}
	start := 0
	for range p.Offset {
		_, size := utf8.DecodeRuneInString(text[start:])
		start += size
	}
	start = spanAround(secrets, start).Start
	if len(text)-start <= budget {
		return text[start:], "", nil
	}
	end := spanAround(secrets, start+len(head(text[start:], budget))).End
	if end == len(text) {
		return text[start:], "", nil
	}
	next := utf8.RuneCountInString(text[:end])
	return text[start:end], fmt.Sprintf("\n… %d more characters (offset=%d)", total-next, next), nil
}

// prepare masks text before it is cut, since half a secret would not be recognised later. For an unmasked step it
// returns where the secrets are instead, so that no cut falls inside one.
func prepare(call *command.Call, text string) (string, []redact.Span) {
	if call.IsMasked() {
		return call.Mask(text), nil
	}
	return text, call.Redactor.Spans(text)
}

// spanAround returns the span that a cut at that byte would split, or else the empty span there.
func spanAround(spans []redact.Span, at int) redact.Span {
	for _, span := range spans {
		if span.Start < at && at < span.End {
			return span
		}
	}
	return redact.Span{Start: at, End: at}
}

// Tell is the result that shows a part of text, with that part as its member of the given name.
func (p Params) Tell(call *command.Call, name, text string, failure error) (command.Told, error) {
	if failure != nil {
		return command.Told{}, failure
	}
	part, note, err := p.Cut(call, text)
	told := command.Tell(Printable(part)+note, name, part)
	if note != "" {
		told = told.With("truncated", true)
	}
	return told, err
}

// head cuts at the end of a line if one is near, and never inside a character.
func head(text string, budget int) string {
	if end := strings.LastIndexByte(text[:budget], '\n'); end > budget*3/4 {
		return text[:end+1]
	}
	for budget < len(text) && !utf8.RuneStart(text[budget]) {
		budget++
	}
	return text[:budget]
}

// Cap bounds a reply that has no pages.
func Cap(call *command.Call, text string) string {
	text, secrets := prepare(call, text)
	if call.Client.Person || len(text) <= reply.MaxBudget {
		return text
	}
	kept := text[:spanAround(secrets, len(head(text, reply.MaxBudget))).End]
	return fmt.Sprintf("%s\n… cut here, %d bytes before the end; ask for less", kept, len(text)-len(kept))
}

// Printable drops the control characters with which a page could drive a terminal.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
}
