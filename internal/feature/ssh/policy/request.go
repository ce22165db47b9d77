package policy

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/feature/ssh/shell"
)

// MaxLineBytes bounds a request, below the 128 KiB that Linux allows a single argument.
const MaxLineBytes = 120_000

// A Request is everything about a command that the rules judge, and that an approval is bound to.
type Request struct {
	Command string            `json:"command"`
	Args    []string          `json:"args,omitempty"`
	Dir     string            `json:"working_dir,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
	Shell   bool              `json:"use_shell,omitempty"`
	PTY     bool              `json:"enable_pty,omitempty"`
}

// Words is the command with its arguments.
func (r Request) Words() []string { return append([]string{r.Command}, r.Args...) }

// Equal reports whether both ask for exactly the same thing.
func (r Request) Equal(other Request) bool {
	return slices.Equal(r.Words(), other.Words()) && r.Dir == other.Dir && maps.Equal(r.Env, other.Env) &&
		r.Shell == other.Shell && r.PTY == other.PTY
}

// String shows the whole request to a person.
func (r Request) String() string {
	text := shell.Show(r.Words()...)
	if r.Dir != "" {
		text += " (in " + shell.Show(r.Dir) + ")"
	}
	for _, key := range slices.Sorted(maps.Keys(r.Env)) {
		text += " (with " + shell.Show(key+"="+r.Env[key]) + ")"
	}
	if r.PTY {
		text += " (on a terminal)"
	}
	return text
}

// CheckShape refuses what is no command at all. Neither a rule nor an approval overrides it.
func (r Request) CheckShape() error {
	parts := slices.Concat(r.Words(), []string{r.Dir}, slices.Collect(maps.Keys(r.Env)), slices.Collect(maps.Values(r.Env)))
	whole := strings.Join(parts, " ")
	switch {
	case r.Command == "":
		return errcode.Invalid("command is empty; give the name of a program, and its arguments in args")
	case strings.Contains(whole, "\x00"):
		return errcode.Invalid("the command line holds a NUL byte, which no program can be given")
	case len(whole) > MaxLineBytes:
		return errcode.Invalid("the command line is %d bytes long, and the limit is %d", len(whole), MaxLineBytes)
	case r.Command[0] == '-' || strings.ContainsFunc(r.Command, isSyntax):
		return errcode.Invalid(
			"command must be one plain word, without spaces or shell syntax, and %.80q is not; put the arguments in args", r.Command)
	}
	return nil
}

func isSyntax(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) && !strings.ContainsRune("_-+.,:/@%", r)
}
