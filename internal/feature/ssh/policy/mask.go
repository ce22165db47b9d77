package policy

import (
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/feature/ssh/shell"
)

// Masked is the request as it may be logged or stored: without known secrets, the values of variables and of options
// such as --password, or the texts of an edit.
func (r Request) Masked(redactor *redact.Redactor) Request {
	maskArg := func(previous, arg string) string {
		name, _, hasValue := strings.Cut(arg, "=")
		switch {
		case takesSecret(previous):
			return redact.Mask
		case hasValue && takesSecret(name):
			return name + "=" + redact.Mask
		}
		return redact.Content(redactor.Text(arg))
	}
	masked := r
	masked.Args, masked.Env = slices.Clone(r.Args), map[string]string{}
	for name := range r.Env {
		masked.Env[name] = redact.Mask
	}
	if r.Kind == RunsPipeline {
		masked.Command = shell.ReplaceArgs(r.Command, maskArg)
	}
	previous := ""
	for i, arg := range r.Args {
		if r.Kind == Edits { // a configuration file's passwords are none that a pattern could find
			masked.Args[i] = textfmt.Count(len(arg), "byte")
		} else {
			masked.Args[i] = maskArg(previous, arg)
		}
		previous = arg
	}
	return masked
}

func takesSecret(option string) bool {
	return strings.HasPrefix(option, "-") && !strings.ContainsAny(option, "= ") && redact.IsSensitive(option)
}
