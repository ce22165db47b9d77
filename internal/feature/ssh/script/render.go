package script

import (
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
	"text/template"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/feature/ssh/shell"
)

const mark = "\x00"

// A word is a caller's string. A template can compare it, but prints only a sealed form that holds
// no syntax. It is opened once the syntax around it has been read.
type word string

func (w word) String() string { return mark + hex.EncodeToString([]byte(w)) + mark }

// A number prints without an exponent.
type number float64

func (n number) String() string { return Text(float64(n)) }

func (s *Script) parse(data map[string]any) (*template.Template, error) {
	// ExecMCP's two quoting functions are no-ops, because values are always quoted.
	functions := template.FuncMap{
		"shellQuote": func(value any) any { return value },
		"raw":        func(name string) any { return data[name] },
	}
	return template.New(s.Name).Option("missingkey=error").Funcs(functions).Parse(s.Template)
}

// Render returns the words of the command. values come from [Script.Bind].
func (s *Script) Render(values map[string]any) ([]string, error) {
	sealed, err := s.fill(values)
	if err != nil {
		return nil, s.broken(err)
	}
	if err := s.checkPlaceholders(); err != nil {
		return nil, s.broken(err)
	}
	if s.UseShell {
		body, err := withVariables(sealed)
		if err != nil {
			return nil, s.broken(err)
		}
		return []string{"/bin/sh", "-c", body}, nil
	}
	words, err := shell.Split(sealed)
	if err != nil {
		return nil, s.broken(fmt.Errorf("without use_shell it must be one simple command, but %w", err))
	}
	for i := range words {
		words[i] = unseal(words[i], func(_, value string) string { return value })
	}
	return words, nil
}

func (s *Script) broken(cause error) error {
	return errcode.Invalid("the template of %s is broken, and only a person can mend it in the configuration: %v", s.Name, cause)
}

func (s *Script) fill(values map[string]any) (string, error) {
	data := map[string]any{}
	for _, p := range s.Parameters {
		switch value := values[p.Name].(type) {
		case nil:
			data[p.Name] = word("")
		case string:
			data[p.Name] = word(value)
		case float64:
			data[p.Name] = number(value)
		default:
			data[p.Name] = value
		}
	}
	parsed, err := s.parse(data)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	err = parsed.Execute(&text, data)
	return text.String(), err
}

// unseal replaces each sealed word by what open makes of it and of the text since the last one.
func unseal(sealed string, open func(before, value string) string) string {
	parts := strings.Split(sealed, mark)
	for i := 1; i < len(parts); i += 2 {
		value, _ := hex.DecodeString(parts[i]) // a template that cut a seal apart gets what is left of it
		parts[i] = open(parts[i-1], string(value))
	}
	return strings.Join(parts, "")
}

// withVariables passes values as variables. Pasted in quotes of their own, they would run as code
// wherever the template has put double quotes around them; an expansion is never read as code.
func withVariables(sealed string) (_ string, err error) {
	var assignments []string
	var quoting quoteState
	body := unseal(sealed, func(before, value string) string {
		name := fmt.Sprintf("deckhand_%d", len(assignments))
		assignments = append(assignments, name+"="+shell.Quote(value)+"; ")
		switch quoting.after(before) {
		case literalDocument:
			err = errors.New("nothing can be filled in inside a here-document whose delimiter is quoted")
			return ""
		case '"', document:
			return "${" + name + "}"
		case '\'':
			return `'"${` + name + `}"'`
		default:
			return `"${` + name + `}"`
		}
	})
	return strings.Join(assignments, "") + body, err
}
