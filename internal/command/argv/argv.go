// Package argv binds the words of a command line to a command's parameters. The CLI and chains
// share it, so a command reads the same in both.
package argv

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/spelling"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
)

// A Word is one argument.
type Word struct {
	Text string
	// Literal words are never flags: they were quoted in a chain, or came after "--".
	Literal bool
}

// Words wraps the arguments that a shell has already unquoted.
func Words(args []string) []Word {
	words := make([]Word, len(args))
	for i, arg := range args {
		words[i] = Word{Text: arg}
	}
	return words
}

// Flag splits "--name=value", "--name" or "-n". Negative numbers and "-word" are no flags.
func (w Word) Flag() (name, value string, hasValue, isFlag bool) {
	switch text := w.Text; {
	case w.Literal:
	case len(text) == 2 && text[0] == '-' && unicode.IsLetter(rune(text[1])):
		return text[1:], "", false, true
	case len(text) > 2 && strings.HasPrefix(text, "--") && unicode.IsLetter(rune(text[2])):
		name, value, hasValue = strings.Cut(text[2:], "=")
		return name, value, hasValue, true
	}
	return "", "", false, false
}

// Find returns the command that the first one or two words name, and the words after them.
func Find(registry *command.Registry, words []Word) (*command.Command, []Word) {
	if len(words) > 1 {
		if cmd := registry.Named(words[0].Text + " " + words[1].Text); cmd != nil {
			return cmd, words[2:]
		}
	}
	if len(words) == 0 {
		return nil, nil
	}
	return registry.Named(words[0].Text), words[1:]
}

// Bind turns words into the command's JSON arguments. Values stay strings, because only the
// parameter's type can tell the postcode 01234 from a number.
func Bind(cmd *command.Command, words []Word) (json.RawMessage, error) {
	b := binder{params: cmd.Params(), values: map[string][]string{}}
	slots := parseSlots(cmd.Args)
	positionals, err := b.flags(words, slots)
	if err == nil {
		err = b.positionals(slots, positionals)
	}
	if err != nil {
		return nil, errcode.Invalid("Invalid parameters: %v (usage: %s)", err, Usage(cmd))
	}
	args := map[string]any{}
	for name, values := range b.values {
		args[name] = values
		if len(values) == 1 {
			args[name] = values[0]
		}
	}
	return textfmt.JSON(args)
}

type binder struct {
	params []command.Param
	values map[string][]string
}

// flags binds the flags and returns the other words. A list takes all the words after it, unless they may be meant for slots.
func (b *binder) flags(words []Word, slots []slot) ([]Word, error) {
	var positionals []Word
	hasRest := slices.ContainsFunc(slots, func(s slot) bool { return s.rest })
	for i := 0; i < len(words); i++ {
		if words[i] == (Word{Text: "--"}) {
			return append(positionals, words[i+1:]...), nil
		}
		name, value, hasValue, isFlag := words[i].Flag()
		if !isFlag {
			positionals = append(positionals, words[i])
			continue
		}
		param := command.FindParam(b.params, name)
		if positive, negated := strings.CutPrefix(name, "no-"); param == nil && negated && !hasValue {
			param = command.FindParam(b.params, positive)
			if param != nil && param.Type.Kind() != reflect.Bool {
				param = nil
			}
			value, hasValue = "false", true
		}
		if param == nil && len(positionals) < len(slots) {
			return nil, fmt.Errorf("%w; put -- before a value that starts with a dash", command.UnknownParam(name, b.params))
		} else if param == nil {
			return nil, command.UnknownParam(name, b.params)
		}
		values := []string{value}
		if !hasValue {
			var used int
			values, used = following(param, words[i+1:], !hasRest && (len(positionals) > 0 || len(slots) == 0))
			if values == nil {
				return nil, fmt.Errorf("%s needs a value", words[i].Text)
			}
			if param.OneWord && used > 1 {
				return nil, fmt.Errorf("%[1]s takes one word; join several with commas, and put other arguments before %[1]s",
					words[i].Text)
			}
			i += used
		}
		if b.values[param.Name] != nil && param.Type.Kind() != reflect.Slice {
			return nil, fmt.Errorf("%s is given twice", param.Name)
		}
		b.values[param.Name] = append(b.values[param.Name], values...)
	}
	return positionals, nil
}

func following(param *command.Param, next []Word, greedy bool) (values []string, used int) {
	if param.Type.Kind() == reflect.Bool {
		if len(next) > 0 && !next[0].Literal && (next[0].Text == "true" || next[0].Text == "false") {
			return []string{next[0].Text}, 1
		}
		return []string{"true"}, 0
	}
	for i, word := range next {
		_, _, _, isFlag := word.Flag()
		if i > 0 && (isFlag || word.Text == "--" || !greedy || param.Type.Kind() != reflect.Slice) {
			break
		}
		values = append(values, word.Text)
	}
	return values, len(values)
}

// A slot is one positional of a Spec's Args.
type slot struct {
	names          []string // alternatives: the first whose type fits takes the word
	optional, rest bool
}

func parseSlots(args string) []slot {
	var slots []slot
	for field := range strings.FieldsSeq(args) {
		names, rest := strings.CutSuffix(strings.Trim(field, "[]"), "...")
		slots = append(slots, slot{names: strings.Split(names, "|"), optional: field[0] == '[', rest: rest})
	}
	return slots
}

func (b *binder) positionals(slots []slot, words []Word) error {
	slots = slices.DeleteFunc(slots, func(s slot) bool {
		return slices.ContainsFunc(s.names, func(name string) bool { return b.values[name] != nil })
	})
	for i, slot := range slots {
		required := 0
		for _, later := range slots[i+1:] {
			if !later.optional {
				required++
			}
		}
		if len(words) == 0 || slot.optional && len(words) <= required {
			continue
		}
		name, text := b.choose(slot, words[0].Text)
		values := []string{text}
		words = words[1:]
		for ; slot.rest && len(words) > 0; words = words[1:] {
			values = append(values, words[0].Text)
		}
		if command.FindParam(b.params, name).Type.Kind() != reflect.Slice {
			values = []string{strings.Join(values, " ")}
		} else if len(values) == 1 && slot.rest {
			// Alone, a word such as [1] would be read as a whole list.
			list, _ := textfmt.JSON(values)
			values = []string{string(list)}
		}
		b.values[name] = values
	}
	if len(words) > 0 {
		return fmt.Errorf("%d arguments too many; put quotes around text that has spaces", len(words))
	}
	return nil
}

func (b *binder) choose(slot slot, text string) (name, value string) {
	digits := strings.TrimPrefix(text, "@")
	isNumber := digits != "" && strings.Trim(digits, "0123456789") == ""
	for _, name := range slot.names[:len(slot.names)-1] {
		if isNumber && command.FindParam(b.params, name).Type.Kind() == reflect.Int {
			return name, digits
		}
	}
	name = slot.names[len(slot.names)-1]
	if at := slices.Index(command.FindParam(b.params, name).Words, text); at >= 0 {
		return name, strconv.FormatBool(at == 0)
	}
	return name, text
}

// Usage is the command's name with its positionals.
func Usage(cmd *command.Command) string {
	usage := cmd.Name
	for _, slot := range parseSlots(cmd.Args) {
		name := strings.ToUpper(spelling.Kebab(slot.names[len(slot.names)-1]))
		name = strings.Replace(name, "SELECTOR", "TARGET", 1)
		if slot.rest {
			name += "..."
		}
		if slot.optional {
			name = "[" + name + "]"
		}
		usage += " " + name
	}
	return usage
}
