// Package script turns the owner's templates and a caller's values into commands.
package script

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/feature/ssh/policy"
)

// DefaultTag is the tag of a script, and of a host, that names none.
const DefaultTag = "default"

// A Script is one entry of `scripts`.
type Script struct {
	Name         string      `yaml:"name" json:"name"`
	Description  string      `yaml:"description" json:"description"`
	Prompt       string      `yaml:"prompt" json:"prompt,omitempty"`
	Template     string      `yaml:"template" json:"-"`
	Parameters   []Parameter `yaml:"parameters" json:"parameters"`
	AllowedHosts []string    `yaml:"allowed_hosts" json:"allowed_hosts"`
	TimeoutSec   float64     `yaml:"timeout_sec" json:"timeout_sec,omitempty"`
	UseShell     bool        `yaml:"use_shell" json:"use_shell"`
	Stdin        bool        `yaml:"stdin" json:"-"`
	WorkingDir   string      `yaml:"working_dir" json:"working_dir,omitempty"`
	Tag          string      `yaml:"tag" json:"tag"`
}

// A Parameter is a value that the caller gives.
type Parameter struct {
	Name        string         `yaml:"name" json:"name"`
	Type        string         `yaml:"type" json:"type"`
	Required    bool           `yaml:"required" json:"required"`
	Default     any            `yaml:"default" json:"default,omitempty"`
	Description string         `yaml:"description" json:"description,omitempty"`
	Validation  policy.Pattern `yaml:"validation" json:"validation,omitzero"`
}

// Complete fills in the defaults.
func (s *Script) Complete() error {
	if s.Name == "" {
		return errors.New("a script needs a name")
	}
	for _, glob := range s.AllowedHosts {
		if _, err := path.Match(glob, ""); err != nil {
			return fmt.Errorf("allowed_hosts: `%s` is not a glob", glob)
		}
	}
	s.Tag = cmp.Or(s.Tag, DefaultTag)
	s.AllowedHosts = append([]string{}, s.AllowedHosts...)
	s.Parameters = append([]Parameter{}, s.Parameters...)
	for i := range s.Parameters {
		s.Parameters[i].Type = strings.ToLower(cmp.Or(s.Parameters[i].Type, "string"))
	}
	return nil
}

// Warning says why the script will not work as its author expects, or is empty.
func (s *Script) Warning() string {
	if _, err := s.parse(nil); err != nil {
		return fmt.Sprintf("it cannot run: %v", err)
	}
	if err := s.checkPlaceholders(); err != nil {
		return fmt.Sprintf("it cannot run: %v", err)
	}
	return ""
}

// checkPlaceholders finds the form in ExecMCP's samples, which would reach the host unfilled.
func (s *Script) checkPlaceholders() error {
	for _, p := range s.Parameters {
		if strings.Contains(s.Template, "{"+p.Name+"}") && !strings.Contains(s.Template, "."+p.Name) {
			return fmt.Errorf("{%s} is no placeholder; write {{.%[1]s}} to get the parameter", p.Name)
		}
	}
	return nil
}

// Permit refuses a host that the script is not meant for.
func (s *Script) Permit(hostID string, hostTags []string) *policy.Refusal {
	matches := func(glob string) bool { matched, _ := path.Match(glob, hostID); return matched }
	if !slices.ContainsFunc(s.AllowedHosts, matches) {
		return &policy.Refusal{
			Rule: "allowed_hosts", Reason: fmt.Sprintf("%s does not run on %s, only on %q", s.Name, hostID, s.AllowedHosts),
		}
	}
	if !slices.Contains(hostTags, s.Tag) {
		return &policy.Refusal{
			Rule: "script_tags", Reason: fmt.Sprintf("%s has the tag %q, and %s takes only %q", s.Name, s.Tag, hostID, hostTags),
		}
	}
	return nil
}

// Bind checks the given values, and adds the defaults. Each is then a string, int64, float64 or bool.
func (s *Script) Bind(given map[string]any) (map[string]any, error) {
	var names []string
	for _, p := range s.Parameters {
		names = append(names, p.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(names, name) {
			return nil, errcode.Invalid("%s has no parameter %.80q; it takes %q", s.Name, name, names)
		}
	}
	values := map[string]any{}
	for _, p := range s.Parameters {
		value := given[p.Name]
		if value == nil {
			value = p.Default
		}
		if value == nil {
			if p.Required {
				return nil, errcode.Invalid("%s needs the parameter %s", s.Name, p.Name)
			}
			continue
		}
		var err error
		values[p.Name], err = p.convert(value)
		if err != nil {
			return nil, errcode.Invalid("the parameter %s of %s: %v", p.Name, s.Name, err)
		}
	}
	return values, nil
}

func (p Parameter) convert(given any) (any, error) {
	switch given.(type) {
	case []any, map[string]any:
		return nil, fmt.Errorf("expected one %s, not a list or an object", p.Type)
	}
	text := Text(given)
	var value any = text
	var err error
	switch p.Type {
	case "string":
		if strings.Contains(text, "\x00") {
			return nil, errors.New("it holds a NUL byte, which no program can be given")
		}
	case "integer", "int":
		value, err = strconv.ParseInt(text, 10, 64)
	case "float", "number":
		var number float64
		number, err = strconv.ParseFloat(text, 64)
		if math.IsNaN(number) || math.IsInf(number, 0) {
			err = strconv.ErrRange
		}
		value = number
	case "boolean", "bool":
		value, err = strconv.ParseBool(text)
	default:
		return nil, fmt.Errorf("the configuration gives it the type %q, which is none of string, integer, float and boolean", p.Type)
	}
	if err != nil {
		return nil, fmt.Errorf("expected a value of type %s, got %.80q", p.Type, text)
	}
	if p.Validation.Regexp != nil && !p.Validation.MatchString(Text(value)) {
		return nil, fmt.Errorf("%.80q does not match its validation `%s`", text, p.Validation)
	}
	return value, nil
}

// Text is a value as the command gets it.
func Text(value any) string {
	if number, ok := value.(float64); ok {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return fmt.Sprint(value)
}
