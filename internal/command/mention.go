package command

import (
	"regexp"
	"strings"

	"github.com/deckhand/deckhand/internal/base/spelling"
)

const (
	// Page text has its control characters escaped, so it cannot hold this one.
	mentionMark = "\x1a"
	// RESTPrefix begins the path at which the REST front has each command.
	RESTPrefix = "/api/commands/"
)

var optionMention = regexp.MustCompile(`^--[a-z][a-z_]*$`)

// Mention stands for a command in a message, until [Registry.Word] knows the reader's front.
func Mention(name string) string { return mentionMark + name + mentionMark }

// Option is a [Mention] of a parameter, which is a flag only at the command line.
func Option(name string) string { return Mention("--" + name) }

// RESTPath spells "ssh exec" as /api/commands/ssh/exec.
func (c *Command) RESTPath() string {
	return RESTPrefix + strings.ReplaceAll(spelling.Kebab(c.Name), " ", "/")
}

// Word replaces each [Mention] in text by what a user of that front would type.
// The UI gets them as they are: it names its own controls, in the reader's language.
func (r *Registry) Word(text string, front Front) string {
	if front == UI || !strings.Contains(text, mentionMark) {
		return text
	}
	parts := strings.Split(text, mentionMark)
	for i := 1; i < len(parts); i += 2 {
		if words := r.wordMention(parts[i], front); words != "" && i < len(parts)-1 {
			parts[i] = words
			continue
		}
		// The mark is a program's own output, so the next one may begin a mention.
		parts[i] = mentionMark + parts[i]
		i--
	}
	return strings.Join(parts, "")
}

// wordMention returns "" for what is neither a command nor an option.
func (r *Registry) wordMention(name string, front Front) string {
	if optionMention.MatchString(name) {
		if front == CLI {
			return strings.ReplaceAll(name, "_", "-")
		}
		return "`" + name[2:] + "`"
	}
	switch cmd := r.Named(name); {
	case cmd == nil:
		return ""
	case front == CLI || cmd.Toolset == "":
		return "`deckhand " + cmd.Name + "`"
	case front == REST:
		return "POST " + cmd.RESTPath()
	case front == MCP && cmd.Tool == "":
		return "`" + cmd.Name + "` in " + r.chainTool()
	default:
		return cmd.Label(front)
	}
}

func (r *Registry) chainTool() string {
	if cmd := r.WithRole(RunsChains); cmd != nil {
		return cmd.Tool
	}
	return "a chain"
}
