package command

import (
	"encoding"
	"encoding/json"
	"reflect"
	"slices"

	"github.com/deckhand/deckhand/internal/base/textfmt"
)

// An Object is a JSON object that keeps the order of its members.
type Object = textfmt.Object

// A Member is one name and value of an [Object].
type Member = textfmt.Member

// Members makes an object from names and values in turn.
func Members(pairs ...any) Object {
	object := make(Object, len(pairs)/2)
	for i := range object {
		object[i] = Member{Name: pairs[2*i].(string), Value: pairs[2*i+1]}
	}
	return object
}

// Detail is how much a schema tells.
type Detail int

// The levels of detail.
const (
	Terse Detail = iota // for the tool list, which a model pays for in every conversation
	Whole               // every parameter, with its help and bounds
)

// Schema is the JSON schema of the command's parameters. It has no $schema, $ref or unions,
// because some clients drop a tool that uses them.
func (c *Command) Schema(detail Detail) Object { return ObjectSchema(c.Params(), detail) }

// ObjectSchema is the JSON schema of an object that holds params.
func ObjectSchema(params []Param, detail Detail) Object {
	properties := Object{}
	var required []string
	for _, param := range params {
		if param.Unlisted && detail == Terse {
			continue
		}
		properties = append(properties, Member{Name: param.Name, Value: param.Schema(detail)})
		if param.Required {
			required = append(required, param.Name)
		}
	}
	schema := Members("type", "object", "properties", properties)
	if required != nil {
		schema = append(schema, Member{Name: "required", Value: required})
	}
	return schema
}

// Schema is the JSON schema of the parameter's value.
func (param Param) Schema(detail Detail) Object {
	schema := TypeSchema(param.Type, detail)
	if param.schemaType != "" && detail == Terse {
		schema = Members("type", param.schemaType)
	}
	if param.Enum != nil && param.Type.Kind() == reflect.String {
		schema = append(schema, Member{Name: "enum", Value: param.Enum})
	}
	description := param.Hint
	if detail == Whole {
		description = param.Help
		if param.Min != nil {
			schema = append(schema, Member{Name: "minimum", Value: *param.Min})
		}
		if param.Max != nil {
			schema = append(schema, Member{Name: "maximum", Value: *param.Max})
		}
	}
	if description != "" {
		schema = append(schema, Member{Name: "description", Value: description})
	}
	return schema
}

// TypeSchema is the JSON schema of a Go type that does not contain itself.
func TypeSchema(t reflect.Type, detail Detail) Object {
	t = deref(t)
	switch name := TypeName(t); {
	case name == "any":
		return Object{}
	case name == "array":
		return Members("type", name, "items", TypeSchema(t.Elem(), detail))
	case name == "object" && t.Kind() == reflect.Struct:
		return ObjectSchema(ParamsOf(t), detail)
	default:
		return Members("type", name)
	}
}

// TypeName is the JSON type that a Go type is written as.
func TypeName(t reflect.Type) string {
	if t == reflect.TypeFor[json.RawMessage]() {
		return "any"
	}
	if t == reflect.TypeFor[[]byte]() || reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()) {
		return "string"
	}
	switch t.Kind() {
	case reflect.String:
		return "string"
	case reflect.Bool:
		return "boolean"
	case reflect.Int, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64,
		reflect.Uint, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64:
		return "integer"
	case reflect.Float32, reflect.Float64:
		return "number"
	case reflect.Slice:
		return "array"
	case reflect.Struct, reflect.Map:
		return "object"
	default:
		return "any"
	}
}

// ContainsItself reports whether a type has no finite schema. outer are the types that hold it.
func ContainsItself(t reflect.Type, outer ...reflect.Type) bool {
	t = deref(t)
	switch name := TypeName(t); {
	case slices.Contains(outer, t):
		return true
	case name == "array":
		return ContainsItself(t.Elem(), append(outer, t)...)
	case name == "object" && t.Kind() == reflect.Struct:
		return slices.ContainsFunc(ParamsOf(t), func(param Param) bool { return ContainsItself(param.Type, append(outer, t)...) })
	}
	return false
}
