package cli

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfile"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/command/argv"
	"github.com/deckhand/deckhand/internal/command/chain"
)

// A commandLine is what the arguments ask for.
type commandLine struct {
	command *command.Command
	args    json.RawMessage

	format        format
	settings      []config.Flag
	overlay       string
	standalone    bool
	help, version bool
	evals         []string
}

// parse keeps what it has read when it fails, so that the failure is printed in the right format.
func parse(process Process, registry *command.Registry) (commandLine, error) {
	var line commandLine
	words, err := line.takeGlobals(argv.Words(process.Args), registry)
	if err != nil {
		return line, err
	}
	switch {
	case line.version:
		words = argv.Words([]string{"version"})
	case line.help:
		cmd, _ := argv.Find(registry, words)
		words = words[:min(len(words), 1)]
		if cmd != nil {
			words = argv.Words([]string{cmd.Name})
		}
		words = append(argv.Words([]string{"help"}), words...)
	default:
		script, pipes, err := line.script(words, process, registry)
		if err != nil {
			return line, err
		}
		if script != "" {
			line.command = registry.WithRole(command.RunsChains)
			line.args, err = textfmt.JSON(map[string]any{"script": script, "pipes": pipes})
			return line, err
		}
		if len(words) == 0 {
			words = argv.Words([]string{"help"})
		}
	}
	cmd, rest := argv.Find(registry, words)
	if cmd == nil {
		return line, unknown(words, registry)
	}
	line.command = cmd
	line.args, err = argv.Bind(cmd, rest)
	return line, err
}

func unknown(words []argv.Word, registry *command.Registry) error {
	var verbs []string
	for _, cmd := range registry.Family(words[0].Text) {
		verbs = append(verbs, strings.TrimPrefix(cmd.Name, words[0].Text+" "))
	}
	if verbs == nil {
		return registry.Unknown(words[0].Text, &command.Client{Front: command.CLI, Person: true})
	}
	needs := "`deckhand " + words[0].Text + "` takes one of: " + strings.Join(verbs, ", ")
	if len(words) == 1 {
		return errcode.Invalid("%s", needs)
	}
	return &errcode.Error{Code: errcode.NotFound, Message: "Unknown command: " + needs, UnknownCommand: true}
}

// takeGlobals removes the flags that every command has. Where a command has a parameter of the
// same name, the flag is the command's.
func (l *commandLine) takeGlobals(words []argv.Word, registry *command.Registry) (rest []argv.Word, firstErr error) {
	start := 0 // of the command being read, in rest
	for i := 0; i < len(words); i++ {
		if words[i].Text == "--" {
			return append(rest, words[i:]...), firstErr
		}
		name, _, hasValue, isFlag := words[i].Flag()
		var own *command.Param
		if cmd, _ := argv.Find(registry, rest[start:]); cmd != nil && isFlag {
			own = command.FindParam(cmd.Params(), name)
		}
		used := 0
		if isFlag && own == nil {
			var err error
			used, err = l.takeGlobal(words[i:], len(rest) == 0)
			if firstErr == nil {
				firstErr = err
			}
		}
		switch {
		case used > 0:
			i += used - 1
		case own != nil && !hasValue && command.TypeName(own.Type) != "boolean" && i+1 < len(words):
			rest = append(rest, words[i], argv.Word{Text: words[i+1].Text, Literal: true})
			i++
		default:
			rest = append(rest, words[i])
			if isSeparator(words[i]) {
				start = len(rest)
			}
		}
	}
	return rest, firstErr
}

// takeGlobal returns how many words the flag took, or 0 if it is no global one.
func (l *commandLine) takeGlobal(words []argv.Word, leading bool) (int, error) {
	name, value, hasValue, _ := words[0].Flag()
	switch {
	case name == "json":
		l.format = asJSON
	case name == "yaml":
		l.format = asYAML
	case name == "standalone":
		l.standalone = true
	case name == "help" || name == "h":
		l.help = true
	case leading && (name == "version" || name == "v"):
		l.version = true
	case name == "headless":
		headed, _ := config.FindKey("headed")
		l.settings = append(l.settings, config.Flag{Key: headed, Value: strconv.FormatBool(value == "false")})
	default:
		return l.takeValued(words, name, value, hasValue, leading)
	}
	return 1, nil
}

func (l *commandLine) takeValued(words []argv.Word, name, value string, hasValue, leading bool) (int, error) {
	key, isSetting := config.FindKey(name)
	isEval := name == "e" || name == "eval"
	used := 1
	switch {
	case !isSetting && !isEval && name != "config" && leading:
		return 1, errcode.Invalid("unknown flag %s; `deckhand help settings` lists those that come before a command",
			strings.TrimSuffix(words[0].Text, "="+value))
	case !isSetting && !isEval && name != "config":
		return 0, nil
	case hasValue:
	case isSetting && key.IsSwitch():
		value = "true"
	case len(words) == 1:
		return 1, errcode.Invalid("%s needs a value", words[0].Text)
	default:
		value, used = words[1].Text, 2
	}
	switch {
	case isSetting:
		l.settings = append(l.settings, config.Flag{Key: key, Value: value})
	case isEval:
		l.evals = append(l.evals, value)
	default:
		l.overlay = value
	}
	return used, nil
}

func isSeparator(word argv.Word) bool {
	return !word.Literal && slices.Contains([]string{"&&", "||", ";", ",", "+", "->"}, word.Text)
}

// script returns the chain that the arguments hold or point to, or "" if they are one command.
func (l *commandLine) script(words []argv.Word, process Process, registry *command.Registry) (script string, pipes bool, err error) {
	cmd, rest := argv.Find(registry, words)
	switch {
	case l.evals != nil && len(words) > 0:
		return "", false, errcode.Invalid("give commands either with -e or as arguments, not both; put quotes around each -e command")
	case l.evals != nil:
		return strings.Join(l.evals, "\n") + "\n", false, nil
	case len(words) == 0 && process.Piped:
		script, err = readScript("-", process)
		return script, true, err
	case cmd != nil && cmd.Role == command.RunsChains && len(rest) == 1 && !strings.HasPrefix(rest[0].Text, "--"):
		script, err = readScript(rest[0].Text, process)
		return script + "\n", true, err
	case cmd == nil && len(words) == 1 && strings.ContainsFunc(words[0].Text, isChainSyntax):
		return words[0].Text, false, nil
	case cmd != nil && cmd.Toolset == "":
		return "", false, nil
	}
	return joinChain(words, registry), false, nil
}

func isChainSyntax(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("&|;(", r) }

func readScript(path string, process Process) (script string, err error) {
	if path == "-" {
		path = "standard input"
		script, err = textfile.ReadAll(process.Terminal.In, chain.MaxBytes)
	} else {
		script, err = textfile.Read(config.AbsPath(path, process.WorkDir), chain.MaxBytes)
	}
	if err != nil {
		return "", errcode.Invalid("cannot read the chain in %s: %v", path, err)
	}
	return script, nil
}

// joinChain writes an unquoted chain as a script, quoting again what the shell unquoted. A separator
// counts only before a command's name, so `fill '#sign' +` and `eval 1 + 2` are single commands.
func joinChain(words []argv.Word, registry *command.Registry) string {
	var parts []string
	separated, literal := false, false
	for i, word := range words {
		startsCommand := func() bool {
			next, _ := argv.Find(registry, words[i+1:])
			return next != nil || i+1 < len(words) && words[i+1].Text == "("
		}
		alwaysSeparates := (word.Text == "&&" || word.Text == "||") && i+1 < len(words)
		switch name, value, hasValue, isFlag := word.Flag(); {
		case literal || word.Literal:
			parts = append(parts, chain.Quote(word.Text))
		case word.Text == "--":
			literal = true
		case isSeparator(word) && (alwaysSeparates || startsCommand()):
			parts, separated = append(parts, word.Text), true
		case isFlag && hasValue:
			parts = append(parts, "--"+name+"="+chain.Quote(value))
		case isFlag, word.Text == "(", word.Text == ")", isPlain(word.Text):
			parts = append(parts, word.Text)
		default:
			parts = append(parts, chain.Quote(word.Text))
		}
	}
	if !separated {
		return ""
	}
	return strings.Join(parts, " ")
}

func isPlain(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_.:/@", r)
	})
}
