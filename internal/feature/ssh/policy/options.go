package policy

import (
	"fmt"
	"slices"
	"strings"
)

const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

// An option is one that a command line gave.
type option struct {
	name, value  string
	separate     bool // the value was a word of its own
	afterOperand bool
}

// An unknownOption is one that is not on the list.
type unknownOption string

func (o unknownOption) Error() string {
	return fmt.Sprintf("the option %.80q is not allowed", string(o))
}

// parseOptions reads args as getopt does, but takes only the known options, spelt in full.
// In known, one that needs a value ends with "=". The value of a long one without it must be attached.
func parseOptions(known, args []string) (options []option, operands []string, err error) {
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if arg == "--" {
			return options, append(operands, args[i+1:]...), nil
		}
		if len(arg) < 2 || arg[0] != '-' {
			operands = append(operands, arg)
			continue
		}
		found, wantsValue, err := parseWord(known, arg)
		if err != nil {
			return nil, nil, err
		}
		if last := &found[len(found)-1]; wantsValue {
			i++
			if i == len(args) {
				return nil, nil, fmt.Errorf("the option %s needs a value", last.name)
			}
			last.value, last.separate, last.afterOperand = args[i], true, operands != nil
		}
		options = append(options, found...)
	}
	return options, operands, nil
}

func parseWord(known []string, word string) (found []option, wantsValue bool, err error) {
	if strings.HasPrefix(word, "--") {
		name, value, attached := strings.Cut(word, "=")
		needsValue := slices.Contains(known, name+"=")
		if !needsValue && !slices.Contains(known, name) {
			return nil, false, unknownOption(name)
		}
		return []option{{name: name, value: value}}, needsValue && !attached, nil
	}
	// Programs such as find spell long options with one dash.
	if len(word) > 2 && !strings.HasSuffix(word, "=") {
		if needsValue := slices.Contains(known, word+"="); needsValue || slices.Contains(known, word) {
			return []option{{name: word}}, needsValue, nil
		}
	}
	for i, letter := range word[1:] {
		name := "-" + string(letter)
		if slices.Contains(known, name+"=") {
			value := word[i+len(name):]
			return append(found, option{name: name, value: value}), value == "", nil
		}
		if !slices.Contains(known, name) {
			return nil, false, unknownOption(name)
		}
		found = append(found, option{name: name})
	}
	return found, false, nil
}
