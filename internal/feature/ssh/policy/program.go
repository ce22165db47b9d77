package policy

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// A Program lists the good ways to call one program. Everything else is refused, because options
// cluster and abbreviate, and so slip past any list of bad ones.
type Program struct {
	// Subcommands are the allowed first operands. If there are any, one is needed.
	Subcommands []string `yaml:"subcommands"`
	// Options end with "=" if they take a value.
	Options []string `yaml:"options"`
	// Operands must match each further word.
	Operands Pattern `yaml:"operands"`
	// Forms stand in for the rest where a program has a syntax of its own. One must match the
	// arguments, joined by spaces.
	Forms Patterns `yaml:"forms"`
}

func (p Program) validate() error {
	if p.Forms != nil && (p.Subcommands != nil || p.Options != nil || p.Operands.Regexp != nil) {
		return errors.New("forms cannot be combined with subcommands, options or operands")
	}
	for _, known := range p.Options {
		name := strings.TrimSuffix(known, "=")
		if !strings.HasPrefix(name, "-") || strings.Trim(name, "-") == "" || strings.ContainsAny(name, "= ") {
			return fmt.Errorf("%q is not an option; write -x or --name, with = after one that takes a value", known)
		}
	}
	return nil
}

func (p Program) check(args []string) error {
	if p.Forms != nil {
		hasSpace := func(arg string) bool { return strings.ContainsFunc(arg, unicode.IsSpace) }
		if slices.ContainsFunc(args, hasSpace) || p.Forms.Match(strings.Join(args, " ")) == nil {
			return fmt.Errorf("the arguments fit none of the allowed forms: %s", list(p.Forms.Strings()))
		}
		return nil
	}
	options, operands, err := parseOptions(p.Options, args)
	if err != nil {
		return fmt.Errorf("%w; allowed options: %s", err, list(p.Options))
	}
	for _, given := range options {
		// Where the value is optional, as with journalctl -n, the program would take it for an option.
		if given.separate && strings.HasPrefix(given.value, "-") && !isCount(given.value) {
			return fmt.Errorf("the value %.80q could pass for an option; attach it to %s", given.value, given.name)
		}
	}
	if len(p.Subcommands) > 0 {
		if len(operands) == 0 || !slices.Contains(p.Subcommands, operands[0]) {
			return fmt.Errorf("the subcommand must be one of: %s", list(p.Subcommands))
		}
		operands = operands[1:]
	}
	for _, operand := range operands {
		if p.Operands.Regexp == nil {
			return fmt.Errorf("%.80q is an operand, and none is allowed; allowed options: %s", operand, list(p.Options))
		}
		if !p.Operands.MatchString(operand) {
			return fmt.Errorf("the operand %.80q does not match `%s`", operand, p.Operands)
		}
	}
	return nil
}

// String sums the rules up for a caller.
func (p Program) String() string {
	if p.Forms != nil {
		return "arguments matching " + strings.Join(p.Forms.Strings(), " or ")
	}
	var parts []string
	if len(p.Subcommands) > 0 {
		parts = append(parts, strings.Join(p.Subcommands, "|"))
	}
	if len(p.Options) > 0 {
		parts = append(parts, "["+strings.Join(p.Options, " ")+"]")
	}
	if p.Operands.Regexp != nil {
		parts = append(parts, "operands matching "+p.Operands.String())
	}
	if parts == nil {
		return "no arguments"
	}
	return strings.Join(parts, " ")
}

// isCount reports whether text is a number such as 20, +3 or -1K.
func isCount(text string) bool {
	digits := strings.TrimRight(strings.TrimLeft(text, "+-"), "bkKmMGTiB")
	return digits != "" && strings.Trim(digits, "0123456789") == "" && !strings.HasPrefix(text, "--")
}
