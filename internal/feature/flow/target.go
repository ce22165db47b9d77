package flow

import (
	"errors"
	"fmt"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/session/secret"
)

// DescriptionOf reads a step's target. Its texts may still hold references.
func DescriptionOf(target any) (d locator.Description, is bool) {
	members, is := target.(map[string]any)
	return d, is && strictly(withTexts(members), &d) == nil
}

// withTexts lets a name such as 2024 be written without quotes.
func withTexts(target map[string]any) map[string]any {
	texts := map[string]any{}
	for key, value := range target {
		texts[key] = value
		if key != "exact" && key != "not" && key != "among" {
			texts[key] = Text(value)
		}
	}
	return texts
}

// Target is a description as a step holds it.
func Target(d locator.Description) (target map[string]any) {
	d.Conditions = nil
	_ = FromJSON([]byte(strings.TrimPrefix(d.Selector(), locator.DescribedPrefix)), &target) // our own JSON
	return target
}

func checkTarget(target any) error {
	var d locator.Description
	members, is := target.(map[string]any)
	if !is {
		return errors.New("a target is written as {role: button, name: Save}; for a text, use selector")
	}
	if _, given := members[conditionsKey]; given {
		return fmt.Errorf("a target has no %s", conditionsKey)
	}
	if err := strictly(withTexts(members), &d); err != nil {
		return fmt.Errorf("the target: %w", err)
	}
	if d.Name+d.TestID+d.ID+d.Field+d.Href+d.Placeholder+d.CSS == "" {
		return errors.New("the target needs a name, test_id, id, field, href, placeholder or css")
	}
	return nil
}

func takesTargets(cmd *command.Command) bool {
	return cmd.Scope >= command.Page && command.FindParam(cmd.Params(), "selector") != nil
}

// arguments are what a command gets for a step: references filled in, and targets as selectors.
func (s *scope) arguments(cmd *command.Command, written map[string]any, exact bool) (map[string]any, error) {
	expanded, err := mapTexts("", written, func(key, text string) (any, error) {
		value, err := s.values.expandText(text, key == "url" && cmd.Replay != command.Waits)
		namesSecret := strings.HasPrefix(Text(value), secret.Prefix)
		if err == nil && namesSecret && !strings.HasPrefix(text, secret.Prefix) && !s.isSecret(text) {
			return nil, errcode.Errorf(errcode.SecurityDeny, "%s begins with %q, and only a variable of the type secret may name one", text,
				secret.Prefix)
		}
		return value, err
	})
	if err != nil {
		return nil, err
	}
	args := expanded.(map[string]any)
	if list, given := args["args"]; given && cmd.Replay == command.CallsFunction {
		args["args"] = Text(list) // as one JSON text, its strings stay strings
	}
	if takesTargets(cmd) {
		err = lowerTargets(written, args, func(d *locator.Description, target map[string]any) error {
			d.Exact = d.Exact || exact
			return s.values.addConditions(d, target)
		})
	}
	return args, err
}

func (s *scope) isSecret(text string) bool {
	variable := s.flow.Variable(strings.TrimSuffix(strings.TrimPrefix(text, "${"), "}"))
	return variable != nil && variable.Type == Secret
}

// lowerTargets replaces each target in args by a selector. refine gets its description, and the target as it is written.
func lowerTargets(written, args map[string]any, refine func(*locator.Description, map[string]any) error) error {
	for key, selector := range map[string]string{"target": "selector", "to_target": "to_selector"} {
		if args[key] == nil {
			continue
		}
		if err := checkTarget(written[key]); err != nil {
			return err
		}
		if args[selector] != nil {
			return fmt.Errorf("give %s or %s, not both", key, selector)
		}
		d, _ := DescriptionOf(args[key])
		if err := refine(&d, written[key].(map[string]any)); err != nil {
			return err
		}
		args[selector] = d.Selector()
		delete(args, key)
	}
	writtenFields, _ := written["fields"].([]any)
	for i, field := range writtenFields {
		if members, is := field.(map[string]any); is {
			if err := lowerTargets(members, args["fields"].([]any)[i].(map[string]any), refine); err != nil {
				return err
			}
		}
	}
	return nil
}
