package command

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/deckhand/deckhand/internal/base/spelling"
)

// A Param is one field of a parameter struct. Embedded structs are flattened. The tags are:
//
//	json     its name
//	help     what it means, for the help and the reference
//	hint     the few words that a model needs in the tool list; most names need none
//	enum     the allowed values, separated by commas
//	type     the JSON type that the schema gives a field which takes any value; some clients drop a tool that has none
//	min max  bounds of a number
//	words    what a boolean's place on a command line takes for true and for false, such as "accept,dismiss"
//	alias    other accepted names, separated by commas; one letter is a short flag
//	is       any of: required; unlisted (accepted, but left out of the tool list);
//	         private (its value is never logged); orlist (a string that may be given as a list; see [AsList]);
//	         oneword (a list whose flag must not be followed by a second word, which may be a private value);
//	         pairs (a list of names and values in turn, of which only the values are private)
type Param struct {
	Name, Help, Hint                    string
	Enum, Aliases, Words                []string
	Min, Max                            *float64
	Required, Unlisted, Private, OrList bool
	OneWord, Pairs                      bool
	Type                                reflect.Type // with pointers removed

	index      []int
	schemaType string
}

// ParamsOf reads the parameters that a struct type declares.
func ParamsOf(t reflect.Type) []Param {
	var params []Param
	for _, field := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if field.Anonymous || name == "" || name == "-" {
			continue
		}
		is := list(field.Tag.Get("is"))
		params = append(params, Param{
			Name: name, Help: field.Tag.Get("help"), Hint: field.Tag.Get("hint"),
			Enum: list(field.Tag.Get("enum")), Aliases: list(field.Tag.Get("alias")), Words: list(field.Tag.Get("words")),
			Min: bound(field.Tag.Get("min")), Max: bound(field.Tag.Get("max")),
			Required: slices.Contains(is, "required"),
			Unlisted: slices.Contains(is, "unlisted"),
			Private:  slices.Contains(is, "private"),
			OrList:   slices.Contains(is, "orlist"),
			OneWord:  slices.Contains(is, "oneword"),
			Pairs:    slices.Contains(is, "pairs"),
			Type:     deref(field.Type), index: field.Index, schemaType: field.Tag.Get("type"),
		})
	}
	return params
}

// FindParam returns the parameter that goes by name, in any spelling, or nil.
func FindParam(params []Param, name string) *Param {
	key := spelling.Fold(name)
	same := func(other string) bool { return spelling.Fold(other) == key }
	for i := range params {
		if same(params[i].Name) || slices.ContainsFunc(params[i].Aliases, same) {
			return &params[i]
		}
	}
	return nil
}

// Loggable returns the parameters that were given, without the values of private ones.
func (c *Call) Loggable() map[string]any {
	fields := map[string]any{}
	if c.Params == nil {
		return fields
	}
	for _, param := range c.Command.Params() {
		switch value := reflect.ValueOf(c.Params).FieldByIndex(param.index); {
		case value.IsZero():
		case param.Private:
			fields[param.Name] = "***"
		default:
			fields[param.Name] = value.Interface()
		}
	}
	return fields
}

func list(tag string) []string {
	if tag == "" {
		return nil
	}
	return strings.Split(tag, ",")
}

func bound(tag string) *float64 {
	value, err := strconv.ParseFloat(tag, 64)
	if err != nil {
		return nil
	}
	return &value
}

func deref(t reflect.Type) reflect.Type {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t
}
