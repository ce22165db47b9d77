package flow

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/session/secret"
)

// The types of variable.
const (
	String  = "string"
	Number  = "number"
	Boolean = "boolean"
	List    = "list"
	Secret  = "secret"
)

// A Variable is an input of a flow. One with no default must be given.
type Variable struct {
	Name        string   `json:"-"`
	Type        string   `json:"type,omitempty"`
	Default     any      `json:"default,omitempty"`
	Description string   `json:"description,omitempty"`
	Enum        []string `json:"enum,omitempty"`
	Pattern     string   `json:"pattern,omitempty"`
}

// convert takes a value as JSON, a flag or a spreadsheet gives it.
func (v Variable) convert(value any) (any, error) {
	text := Text(value)
	trimmed := strings.TrimSpace(text)
	switch v.Type {
	case Number:
		if !isNumber(trimmed) {
			return nil, fmt.Errorf("%s must be a number such as 1234.5, and is %.40q", v.Name, text)
		}
		value = json.Number(trimmed)
	case Boolean:
		words := map[string]bool{"true": true, "yes": true, "1": true, "false": false, "no": false, "0": false}
		truth, known := words[strings.ToLower(trimmed)]
		if !known {
			return nil, fmt.Errorf("%s must be true or false, and is %.40q", v.Name, text)
		}
		value = truth
	case List:
		var list []any
		if FromJSON([]byte(text), &list) != nil {
			return nil, fmt.Errorf(`%s must be a list such as ["a", "b"]`, v.Name)
		}
		if err := checkLimits(list); err != nil {
			return nil, fmt.Errorf("%s: %w", v.Name, err)
		}
		return list, nil
	default:
		value = text
	}
	if v.Enum != nil && !slices.Contains(v.Enum, Text(value)) {
		return nil, fmt.Errorf("%s must be one of %s", v.Name, strings.Join(v.Enum, ", "))
	}
	fits, err := regexp.MatchString(v.Pattern, text)
	if err != nil {
		return nil, err
	}
	if !fits {
		return nil, fmt.Errorf("%s does not fit the pattern %s", v.Name, v.Pattern)
	}
	return value, nil
}

func isNumber(text string) bool {
	return text != "" && strings.ContainsAny(text[:1], "-0123456789") && json.Valid([]byte(text))
}

// Variable returns the one of that name, or nil.
func (f *Flow) Variable(name string) *Variable {
	if at := slices.IndexFunc(f.Variables, func(v Variable) bool { return v.Name == name }); at >= 0 {
		return &f.Variables[at]
	}
	return nil
}

// VariableNames lists them in their order.
func (f *Flow) VariableNames() []string {
	names := []string{}
	for _, variable := range f.Variables {
		names = append(names, variable.Name)
	}
	return names
}

// Bind checks what was given against the variables, and adds the defaults.
func (f *Flow) Bind(given map[string]any) (_ Values, err error) {
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if f.Variable(name) == nil {
			return nil, errcode.Invalid("the flow %s has no variable %q; it has %s", f.Name, name,
				cmp.Or(strings.Join(f.VariableNames(), ", "), "none"))
		}
	}
	values := Values{}
	for _, variable := range f.Variables {
		value := given[variable.Name]
		if value == nil {
			value = variable.Default
		}
		if value == nil {
			return nil, errcode.Invalid("the flow %s needs a value for its variable %s", f.Name, variable.Name)
		}
		values[variable.Name], err = variable.convert(value)
		if err != nil {
			return nil, errcode.Invalid("the variable %v", err)
		}
	}
	return values, nil
}
func (p *parser) variable(m pair) Variable {
	v, value := Variable{Name: m.key}, p.value(m.value)
	members, isLong := value.(map[string]any)
	if !isLong {
		v.Default = value
	} else if allowed, has := members["enum"].([]any); has {
		for i := range allowed {
			allowed[i] = Text(allowed[i])
		}
	}
	if err := strictly(members, &v); err != nil {
		p.fail(m.line, "the variable %s: %v", m.key, err)
	}
	if v.Type == "" {
		v.Type = TypeOf(v.Default)
	}
	_, badPattern := regexp.Compile(v.Pattern)
	switch _, err := v.convert(v.Default); {
	case !IsVariableName(m.key):
		p.fail(m.line, "%q is no name for a variable; use letters, digits and _", m.key)
	case !slices.Contains([]string{String, Number, Boolean, List, Secret}, v.Type):
		p.fail(m.line, "the type of %s must be string, number, boolean, list or secret", m.key)
	case badPattern != nil:
		p.fail(m.line, "the pattern of %s: %v", m.key, badPattern)
	case v.Default == nil:
	case err != nil:
		p.fail(m.line, "the default of %v", err)
	case v.Type == Secret && !strings.HasPrefix(Text(v.Default), secret.Prefix):
		p.fail(m.line, "the default of a secret must be secret:NAME, and never the secret itself")
	}
	return v
}

// TypeOf is the type of a variable that has only a default.
func TypeOf(value any) string {
	switch value.(type) {
	case json.Number:
		return Number
	case bool:
		return Boolean
	case []any:
		return List
	}
	return String
}
