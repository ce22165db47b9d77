package flow

import (
	"reflect"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/locator"
)

// Schema is the JSON schema of a flow, with a step for each command. It checks names and shapes; a
// parameter's value is left open, since any of them may be a reference.
func Schema(registry *command.Registry) command.Object {
	object := command.Members
	of := func(kind any) command.Object { return object("type", kind) }
	ref := func(name string) command.Object { return object("$ref", "#/$defs/"+name) }
	closed := func(properties command.Object) command.Object {
		return object("type", "object", "properties", properties, "additionalProperties", false)
	}
	listOf := func(name string) command.Object { return object("type", "array", "items", ref(name)) }
	text, count, anything := of("string"), object("type", "integer", "minimum", 0), command.Object{}
	duration := object("type", "string", "pattern", `^([\d.]+(ms|s|m|h))+$`)
	scalar := of(strings.Fields("string number boolean"))
	target := object("anyOf", []any{scalar, ref("target")})

	step := object(
		"id", scalar, "next", scalar, "on_error", scalar, "if", ref("condition"), "expect", ref("condition"), "save", text,
		"timeout", duration, "retries", count, "retry_delay", duration, "repeatable", of("boolean"),
		"allow_errors", of("boolean"), "state", object("enum", toggleStates),
		"set", of("object"), "assert", ref("condition"), "then", listOf("step"), "else", listOf("step"), "while", ref("condition"),
		"for_each", object("anyOf", []any{text, of("array"), closed(object("elements", text))}), "as", text, "steps", listOf("step"),
		"flow", text, "with", of("object"),
	)
	var names []string
	for _, cmd := range slices.Concat(registry.All(), registry.Installed()) {
		if !canBeStep(cmd) {
			continue
		}
		params := command.Object{}
		for _, param := range cmd.Params() {
			params = append(params, command.Member{Name: param.Name, Value: object("description", param.Help)})
			if takesTargets(cmd) && strings.HasSuffix(param.Name, "selector") {
				params = append(params, command.Member{Name: strings.TrimSuffix(param.Name, "selector") + "target", Value: ref("target")})
			}
		}
		names = append(names, cmd.Name)
		step = append(step, command.Member{Name: cmd.Name,
			Value: object("description", cmd.Summary, "properties", params, "additionalProperties", false)})
	}
	traits := command.Object{}
	for _, trait := range command.ParamsOf(reflect.TypeFor[locator.Description]()) {
		if trait.Name == conditionsKey {
			continue
		}
		traits = append(traits, command.Member{Name: trait.Name, Value: scalar})
		if trait.Type.Kind() != reflect.String {
			traits[len(traits)-1].Value = trait.Schema(command.Whole)
		}
	}
	variable := closed(object(
		"type", object("enum", []string{String, Number, Boolean, List, Secret}), "default", anything, "description", text,
		"enum", of("array"), "pattern", text,
	))
	whole := closed(object(
		"version", object("const", Version), "description", text,
		"variables", object("type", "object", "additionalProperties", object("anyOf", []any{object("not", of("object")), variable})),
		"outputs", of("object"), "max_steps", count, "timeout", duration, "steps", listOf("step"),
		"allow_responses", object("type", "array", "items", object("type", "string", "pattern", responseForm.String())),
	))
	return append(append(object("$schema", "https://json-schema.org/draft/2020-12/schema", "title", "deckhand flow"), whole...), object(
		"required", []string{"version", "steps"},
		"$defs", object(
			"step", object("anyOf", []any{object("enum", names), closed(step)}),
			"target", closed(traits),
			"condition", closed(object(
				"text", scalar, "message", scalar, "visible", target, "hidden", target, "url", text, "path", text, "value", anything,
				"request", text, "download", of("boolean"), "equals", anything, "contains", anything,
				"matches", text, "above", scalar, "below", scalar, "not", ref("condition"), "all", listOf("condition"), "any",
				listOf("condition"),
			)),
		),
	)...)
}
