package manifest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/base/spelling"
)

const maxParams = 100

// A Param is as much of a zod schema as flags and tool lists can show. zod itself checks the rest at each call.
type Param struct {
	Name string `json:"name,omitempty"`
	// Type is JSON Schema's, or "" for any value.
	Type        string          `json:"type,omitempty"`
	Description string          `json:"description,omitempty"`
	Required    bool            `json:"required,omitempty"`
	Default     json.RawMessage `json:"default,omitempty"`
	Enum        []string        `json:"enum,omitempty"`
	Min         *float64        `json:"min,omitempty"`
	Max         *float64        `json:"max,omitempty"`
	Items       *Param          `json:"items,omitempty"`
	// Fields are those of an object that takes no others.
	Fields []Param `json:"fields,omitempty"`
}

func normalizeParams(params []Param) error {
	if len(params) > maxParams {
		return fmt.Errorf("it has %d parameters, and may have %d", len(params), maxParams)
	}
	isName := regexp.MustCompile(`^[a-zA-Z_][\w-]{0,63}$`).MatchString
	for i := range params {
		param := &params[i]
		if !isName(param.Name) {
			return fmt.Errorf("the parameter %.70q cannot be a flag; name it with letters, digits, - and _", param.Name)
		}
		if slices.ContainsFunc(params[:i], func(other Param) bool { return spelling.Fold(other.Name) == spelling.Fold(param.Name) }) {
			return fmt.Errorf("the parameter %s is spelled too much like another", param.Name)
		}
		for inner := param; inner != nil; inner = inner.Items {
			inner.Description = oneLine(inner.Description)
			// An object whose keys could not be flags is accepted, with its fields left to zod.
			if normalizeParams(inner.Fields) != nil {
				inner.Fields = nil
			}
		}
	}
	return nil
}

// Struct is a parameter struct for the registry. Written as JSON, it leaves out what was not given.
func Struct(params []Param) reflect.Type {
	fields := make([]reflect.StructField, len(params))
	for i, param := range params {
		tag, hint := fmt.Sprintf("json:%q", param.Name+",omitempty"), param.Description
		var is []string
		if param.Required {
			is = append(is, "required")
		}
		if IsCredential(param.Name) {
			is = append(is, "private")
		}
		tag += fmt.Sprintf(" is:%q", strings.Join(is, ","))
		if param.Min != nil {
			tag += fmt.Sprintf(` min:"%v"`, *param.Min)
		}
		if param.Max != nil {
			tag += fmt.Sprintf(` max:"%v"`, *param.Max)
		}
		if param.fitsEnumTag() {
			tag += fmt.Sprintf(" enum:%q", strings.Join(param.Enum, ","))
		} else if choices := cmp.Or(param.Items, &param).Enum; choices != nil {
			hint += fmt.Sprintf(" (of %q)", choices)
		}
		if param.Default != nil {
			hint += fmt.Sprintf(" (default: %.100s)", param.Default)
		}
		tag += fmt.Sprintf(" hint:%q help:%[1]q", strings.TrimSpace(hint))
		fields[i] = reflect.StructField{Name: fmt.Sprintf("P%d", i), Type: reflect.PointerTo(param.goType()), Tag: reflect.StructTag(tag)}
	}
	return reflect.StructOf(fields)
}

// IsCredential reports whether a name suggests a credential. In a plugin, "key" is more often that of a map.
func IsCredential(name string) bool { return name != "key" && redact.IsSensitive(name) }

// The tag is split at commas, and its values are matched in any case.
func (p Param) fitsEnumTag() bool {
	for i, value := range p.Enum {
		differsInCase := func(other string) bool { return strings.EqualFold(other, value) }
		if value == "" || strings.Contains(value, ",") || slices.ContainsFunc(p.Enum[:i], differsInCase) {
			return false
		}
	}
	return p.Enum != nil
}

func (p Param) goType() reflect.Type {
	switch {
	case p.Type == "string":
		return reflect.TypeFor[string]()
	case p.Type == "integer":
		return reflect.TypeFor[int64]()
	case p.Type == "number":
		return reflect.TypeFor[float64]()
	case p.Type == "boolean":
		return reflect.TypeFor[bool]()
	case p.Type == "array":
		return reflect.SliceOf(cmp.Or(p.Items, &Param{}).goType())
	case p.Type == "object" && p.Fields != nil:
		return Struct(p.Fields)
	case p.Type == "object":
		return reflect.TypeFor[map[string]json.RawMessage]()
	}
	return reflect.TypeFor[json.RawMessage]()
}

// Positionals are the required parameters that one word can fill, as a command's Args.
func Positionals(params []Param) string {
	var names []string
	for _, param := range params {
		if param.Required && slices.Contains([]string{"string", "integer", "number"}, param.Type) {
			names = append(names, param.Name)
		}
	}
	return strings.Join(names, " ")
}
