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

const maxPathBytes = 4096

// A Request is everything about a command that the rules judge, and that an approval is bound to.
type Request struct {
	// Kind is empty for a command. For the others, Command and Args are the operands of their command line.
	Kind    Kind              `json:"kind,omitempty"`
	Command string            `json:"command"`
	Args    []string          `json:"args,omitempty"`
	Dir     string            `json:"working_dir,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
	Shell   bool              `json:"use_shell,omitempty"`
	PTY     bool              `json:"enable_pty,omitempty"`
	// Overwrite and Digest belong to an upload. Digest covers the names and the content that it sends.
	Overwrite bool   `json:"overwrite,omitempty"`
	Digest    string `json:"digest,omitempty"`
}

// A Kind is the tool that a request is for.
type Kind string

// The kinds, with their operands.
const (
	RunsCommand  Kind = ""              // PROGRAM ARGS..., at once or as a job
	RunsPipeline Kind = "exec_pipeline" // LINE
	Reads        Kind = "read_file"     // PATH
	Downloads    Kind = "download_file" // REMOTE
	Uploads      Kind = "upload_file"   // LOCAL REMOTE
	Edits        Kind = "edit_file"     // PATH OLD NEW
)

// Words is the command with its arguments.
func (r Request) Words() []string { return append([]string{r.Command}, r.Args...) }

// Equal reports whether both ask for exactly the same thing.
func (r Request) Equal(other Request) bool {
	return slices.Equal(r.Words(), other.Words()) && r.Dir == other.Dir && maps.Equal(r.Env, other.Env) &&
		r.Shell == other.Shell && r.PTY == other.PTY && r.Kind == other.Kind && r.Overwrite == other.Overwrite && r.Digest == other.Digest
}

// String shows the whole request to a person.
func (r Request) String() string {
	text := shell.Show(r.Words()...)
	if r.Kind != RunsCommand {
		text = string(r.Kind) + ": " + text
	}
	if r.Overwrite {
		text += " (replacing what is there)"
	}
	if r.Digest != "" {
		text += " (with the content that it has now)"
	}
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
	case r.Kind != RunsCommand:
		return r.checkOperands()
	case r.Command == "":
		return errcode.Invalid("command is empty; give the name of a program, and its arguments in args")
	case strings.Contains(whole, "\x00"):
		return errcode.Invalid("the command line holds a NUL byte, which no program can be given")
	case len(whole) > MaxLineBytes:
		return errcode.Invalid("the command line is %d bytes long, and the limit is %d", len(whole), MaxLineBytes)
	case strings.ContainsAny(r.Command, "|&*"):
		return errcode.Invalid("command must be one plain word, and %.80q is not. %s", r.Command, pipelineAdvice())
	case r.Command[0] == '-' || strings.ContainsFunc(r.Command, isSyntax):
		return errcode.Invalid(
			"command must be one plain word, without spaces or shell syntax, and %.80q is not; put the arguments in args", r.Command)
	}
	return nil
}

func (r Request) checkOperands() error {
	names := map[Kind]string{
		RunsPipeline: "LINE", Reads: "PATH", Downloads: "REMOTE", Uploads: "LOCAL REMOTE", Edits: "PATH OLD NEW",
	}[r.Kind]
	switch {
	case len(r.Words()) != len(strings.Fields(names)) || r.Command == "":
		return errcode.Invalid("%s takes %s", r.Kind, names)
	case r.Shell || r.PTY || len(r.Env) > 0 || r.Dir != "" && r.Kind != RunsPipeline:
		return errcode.Invalid("%s takes no shell, terminal or variables, and only a pipeline has a working directory", r.Kind)
	case strings.Contains(r.Dir, "\x00"):
		return errcode.Invalid("the working directory holds a NUL byte")
	case r.Kind == Edits && (r.Args[0] == "" || r.Args[0] == r.Args[1]):
		return errcode.Invalid("the old text must not be empty, nor the same as the new")
	case r.Kind == RunsPipeline:
		return nil
	}
	if file := r.RemotePath(); file == "" || len(file) > maxPathBytes || strings.Contains(file, "\x00") {
		return errcode.Invalid("%.80q is not a path of 1 to %d bytes", file, maxPathBytes)
	}
	return nil
}

// RemotePath is the operand of a file tool that names a file on the host.
func (r Request) RemotePath() string {
	if r.Kind == Uploads {
		return r.Args[0]
	}
	return r.Command
}

func isSyntax(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) && !strings.ContainsRune("_-+.,:/@%", r)
}
