package flow

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/session/policy"
)

// SiteVariable stands for the first site of a saved flow.
const SiteVariable = "site"

// A shorter figure inside other words is more often chance than a variable's value.
const minFigureLength = 3

// FreeName is the name that is wanted for a variable, or one like it.
func (f *Flow) FreeName(wanted string) string {
	name := wanted
	for n := 2; f.Variable(name) != nil; n++ {
		name = fmt.Sprintf("%s_%d", wanted, n)
	}
	return name
}

// generalise puts each variable in the place of its default, and makes one of the first site.
func (d *drafter) generalise(variables []Variable) error {
	f := d.flow
	f.Variables = slices.Clone(variables)
	isAddress := func(v Variable) bool { return strings.Contains(Text(v.Default), "://") }
	opensAddress := func(s *Step) bool { return s.Command == gotoCommand || s.Command == newTabCommand }
	first := slices.IndexFunc(f.Steps, opensAddress)
	// Every address is completed, or a run on another site would go back to this one midway.
	for i, step := range f.Steps {
		if !opensAddress(step) {
			continue
		}
		if inHost := d.completeAddress(step, variables); inHost != "" && i == first {
			d.notes = append(d.notes, inHost+" is part of the first address, so the flow has no variable site")
		}
	}
	if first >= 0 && !slices.ContainsFunc(variables, isAddress) {
		f.addSiteVariable(Text(f.Steps[first].Args["url"]))
	}
	byLength := func(a, b Variable) int { return len(Text(b.Default)) - len(Text(a.Default)) }
	longestFirst := slices.SortedStableFunc(slices.Values(f.Variables), byLength)
	for _, variable := range longestFirst {
		asked := slices.ContainsFunc(variables, func(v Variable) bool { return v.Name == variable.Name })
		var places []string
		for i, step := range f.Steps {
			if asked {
				bindToCard(step, d.facts[step].card, variable)
			}
			if step.substitute(variable) > 0 {
				places = append(places, fmt.Sprintf("%d (%s)", i+1, step.Command))
			}
		}
		switch {
		case asked && places == nil:
			return errcode.Invalid("no step holds the value of %s; give the text as it was typed, and leave passwords out", variable.Name)
		case asked:
			d.notes = append(d.notes, fmt.Sprintf("%s is in step %s", variable.Name, strings.Join(places, ", ")))
		}
	}
	for _, step := range f.Steps {
		if d.facts[step].isUnique {
			dropRecordedRow(step.Args["target"])
		}
		keepVaryingTexts(step.Args["target"])
		keepVaryingTexts(step.Args["to_target"])
	}
	return nil
}

func (f *Flow) addSiteVariable(address string) {
	parsed, err := url.Parse(address)
	if err == nil && parsed.Host != "" && parsed.User == nil && strings.HasPrefix(address, "http") {
		site := Variable{Name: f.FreeName(SiteVariable), Type: String, Default: parsed.Scheme + "://" + parsed.Host}
		f.Variables = slices.Insert(f.Variables, 0, site)
	}
}

// completeAddress gives an address the scheme that it was opened with, unless a variable stands for its host, or a label of it.
// Then it returns that variable's name.
func (d *drafter) completeAddress(step *Step, variables []Variable) (inHost string) {
	typed := Text(step.Args["url"])
	host, _, _ := strings.Cut(typed, "/")
	at := slices.IndexFunc(variables, func(v Variable) bool {
		value := Text(v.Default)
		isLabel := strings.ContainsFunc(value, unicode.IsLetter) && replaceWord(host, value, "") != host
		return strings.HasPrefix(value, host) || isLabel && !slices.Contains(d.typed(), value)
	})
	if at >= 0 && !strings.Contains(typed, "://") {
		return variables[at].Name
	}
	if address, err := policy.Address(&command.Client{}, typed); err == nil {
		step.Args["url"] = address
	}
	return ""
}

// dropRecordedRow drops the fixed texts around a link that a variable alone names, since another value has another row.
func dropRecordedRow(target any) {
	members, _ := target.(map[string]any)
	name := Text(members["name"])
	if members["role"] == "link" && slices.Equal(referencesIn(name), []string{name}) && referencesIn(Text(members["within"])) == nil {
		delete(members, "within")
		delete(members, "column")
	}
}

// keepVaryingTexts drops the fixed texts from a within that has a variable, since they belong to the recorded row.
func keepVaryingTexts(target any) {
	members, _ := target.(map[string]any)
	texts := strings.Split(Text(members["within"]), locator.WithinSeparator)
	varying := slices.DeleteFunc(slices.Clone(texts), func(text string) bool {
		names, _ := References(text) // it was escaped
		return names == nil
	})
	if len(varying) > 0 {
		members["within"] = strings.Join(varying, locator.WithinSeparator)
		if varying[0] != texts[0] {
			delete(members, "column")
		}
	}
}

func (s *Step) substitute(variable Variable) (uses int) {
	value, reference := Text(variable.Default), Reference(variable.Name)
	replace := func(text, word string) string {
		replaced := replaceWord(text, word, reference)
		if replaced != text {
			uses++
		}
		return replaced
	}
	isSmallFigure := len(value) < minFigureLength && isNumber(value)
	args, _ := mapTexts("", s.Args, func(key, text string) (any, error) {
		switch key {
		case "role", "id", "field", "css", "not", "key", "placeholder", "column", "count", "at", "by", "place",
			"button", "delay", "timeout":
		case "url", "frame":
			return replace(replace(replace(text, value), url.PathEscape(value)), url.QueryEscape(value)), nil
		case "within":
			if !isSmallFigure || slices.Contains(strings.Split(text, locator.WithinSeparator), value) {
				return replace(text, value), nil
			}
		case "name", "under", "near", "href", "test_id", "selector", "text", "value", "message", "output", "words", "values", "files",
			"to_selector", "body":
			if !isSmallFigure {
				return replace(text, value), nil
			}
			fallthrough
		default:
			if text == Escape(value) {
				uses++
				return reference, nil
			}
		}
		return text, nil
	})
	s.Args = args.(map[string]any)
	if s.Expect == nil {
		return uses
	}
	if s.Expect.Message != nil {
		s.Expect.Message = replaceWord(Text(s.Expect.Message), value, reference) // an echo is no use of the value
	}
	s.Expect.Path = withoutSlug(s.Expect.Path, value)
	if method, path, has := strings.Cut(s.Expect.Request, " "); has {
		s.Expect.Request = method + " " + withoutSlug(path, value)
	}
	return uses
}

// withoutSlug puts a wildcard for each piece of a path that holds a value, of which a site makes its own slug.
func withoutSlug(path, value string) string {
	pieces := strings.Split(path, "/")
	for i, piece := range pieces {
		if plain := withoutMarks(value); plain != "" && strings.Contains(withoutMarks(piece), plain) {
			pieces[i] = "*"
		}
	}
	return strings.Join(pieces, "/")
}

func withoutMarks(text string) string {
	return regexp.MustCompile(`[^\p{L}\p{N}]`).ReplaceAllString(strings.ToLower(text), "")
}

// replaceWord leaves alone a longer word that holds this one, and the references that are there.
func replaceWord(text, word, reference string) string {
	continues := func(a, b byte) bool { return isAlphanumeric(a) && isAlphanumeric(b) }
	parts, _ := Parts(text) // it was escaped
	var out strings.Builder
	for _, part := range parts {
		if part.Path != nil {
			out.WriteString(Reference(strings.Join(part.Path, ".")))
		}
		from, literal := 0, part.Literal
		for at := 0; at < len(literal); at++ {
			end := at + len(word)
			if at >= from && strings.HasPrefix(literal[at:], word) &&
				(at == 0 || literal[at-1] != '$' && !continues(literal[at-1], word[0])) &&
				(end == len(literal) || !continues(literal[end-1], literal[end])) {
				out.WriteString(Escape(literal[from:at]) + reference)
				from = end
			}
		}
		out.WriteString(Escape(literal[from:]))
	}
	return out.String()
}

func isAlphanumeric(c byte) bool { return c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' }
