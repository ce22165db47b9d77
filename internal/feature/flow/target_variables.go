package flow

// A variable in a target is a condition. The target's other traits are those of the element that was recorded, so
// if they could outweigh the variable, a run for Oak would act on Birch.

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/urlmatch"
	"github.com/deckhand/deckhand/internal/driver/locator"
)

// conditionsKey is the member of a description that a run derives, and that a flow cannot hold.
const conditionsKey = "conditions"

// addConditions makes d, which is the written target with its references filled in, refuse an element that lacks their values.
func (v Values) addConditions(d *locator.Description, written map[string]any) error {
	conditions := ConditionTraits(written)
	for _, trait := range slices.Sorted(maps.Keys(written)) {
		text, _ := written[trait].(string)
		references := referencesIn(text)
		if references == nil {
			continue
		}
		filled, err := v.expandText(text, false)
		if err != nil {
			return err
		}
		if strings.TrimSpace(Text(filled)) == "" || trait == "within" && slices.Contains(d.WithinTexts(), "") {
			return errcode.Invalid("the target's %s, %s, is empty", trait, references[0])
		}
		d.Exact = d.Exact || trait == "name"
		if !slices.Contains(conditions, trait) {
			continue
		}
		if d.Conditions == nil {
			d.Conditions = map[string]string{}
		}
		d.Conditions[trait] = v.conditionPattern(trait, text, Text(filled))
	}
	return nil
}

// ConditionTraits lists the traits of a target that hold a variable which neither its name nor its within does.
// The driver matches those two in full, so a variable there needs no second proof.
func ConditionTraits(target any) (traits []string) {
	written, _ := target.(map[string]any)
	proven := slices.Concat(referencesIn(Text(written["name"])), referencesIn(Text(written["within"])))
	isUnproven := func(reference string) bool { return !slices.Contains(proven, reference) }
	for _, trait := range slices.Sorted(maps.Keys(written)) {
		if text, _ := written[trait].(string); slices.ContainsFunc(referencesIn(text), isUnproven) {
			traits = append(traits, trait)
		}
	}
	return traits
}

func referencesIn(text string) (references []string) {
	parts, _ := Parts(text) // the flow was checked
	for _, part := range parts {
		if part.Path != nil {
			references = append(references, Reference(strings.Join(part.Path, ".")))
		}
	}
	return references
}

func (v Values) conditionPattern(trait, written, filled string) string {
	switch trait {
	case "css":
		return "^$" // the driver gives an empty value for an element that the selector matches
	case "href", "frame":
		return "^(?:" + regexp.QuoteMeta(filled) + "|" + regexp.QuoteMeta(urlmatch.Unescape(filled)) + ")$"
	case "near", "under", "column", "cell":
		return v.textPattern(written)
	}
	return "^" + regexp.QuoteMeta(filled) + "$"
}

var figure = regexp.MustCompile(`\d+(?:(?:\\\.|,)\d+)*`) // in a quoted pattern

// textPattern matches a text in any case. A figure in a word without a variable, such as a price or a count, may differ.
func (v Values) textPattern(written string) string {
	var words []string
	for _, word := range splitWords(written) {
		filled, _ := v.expandText(word, false) // the whole text was filled in before
		pattern := regexp.QuoteMeta(strings.Join(strings.Fields(Text(filled)), " "))
		if referencesIn(word) == nil {
			pattern = figure.ReplaceAllLiteralString(pattern, `\d[\d.,]*`)
		}
		if pattern != "" {
			words = append(words, pattern)
		}
	}
	return `(?i)^` + strings.Join(words, " ") + `[ *:：….]*$`
}

var templateWord = regexp.MustCompile(`(?:\$\{[^}]*\}|\S)+`)

// splitWords splits a text at the spaces that are outside its references.
func splitWords(text string) []string { return templateWord.FindAllString(text, -1) }

// bindToCard puts a variable into a step's target where the row or card of the recorded element showed its value.
// The description alone may not hold that text: an only result, or a button with an id, needed none to be told apart.
func bindToCard(step *Step, card []string, variable Variable) {
	target, described := step.Args["target"].(map[string]any)
	value := Text(variable.Default)
	if !described || value == "" || len(value) < minFigureLength && isNumber(value) {
		return
	}
	holdsValue := func(text string) bool { return replaceWord(text, value, Reference(variable.Name)) != text }
	if holdsValue(Text(target["name"])) || holdsValue(Text(target["within"])) {
		return
	}
	if slices.Contains(card, value) && target["within"] == nil {
		target["within"] = Escape(value)
		return
	}
	at := slices.IndexFunc(card, func(text string) bool { return holdsValue(Escape(text)) })
	if at >= 0 && referencesIn(Text(target["near"])) == nil {
		target["near"] = Escape(card[at])
	}
}
