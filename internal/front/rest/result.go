package rest

import (
	"cmp"
	"encoding"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"time"
)

// resultSchema describes what encoding/json makes of a type. Unlike a parameter, a result may hold
// nulls, times, itself, and types that write their own JSON. within lists the types around this one.
func resultSchema(t reflect.Type, within []reflect.Type) object {
	implements := reflect.PointerTo(t).Implements
	switch {
	case t == reflect.TypeFor[time.Time]():
		return object{"type": "string", "format": "date-time"}
	case slices.Contains(within, t), implements(reflect.TypeFor[json.Marshaler]()), implements(reflect.TypeFor[encoding.TextMarshaler]()):
		return object{}
	}
	within = append(slices.Clip(within), t)
	switch value := reflect.Zero(t); {
	case t.Kind() == reflect.Pointer:
		return orNull(resultSchema(t.Elem(), within))
	case t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8:
		return orNull(object{"type": "string", "contentEncoding": "base64"})
	case t.Kind() == reflect.Slice, t.Kind() == reflect.Array:
		return orNull(object{"type": "array", "items": resultSchema(t.Elem(), within)})
	case t.Kind() == reflect.Map:
		return orNull(object{"type": "object", "additionalProperties": resultSchema(t.Elem(), within)})
	case t.Kind() == reflect.Struct:
		return object{"type": "object", "properties": propertiesOf(t, within)}
	case t.Kind() == reflect.String:
		return ofType("string")
	case t.Kind() == reflect.Bool:
		return ofType("boolean")
	case value.CanInt(), value.CanUint():
		return ofType("integer")
	case value.CanFloat():
		return ofType("number")
	default:
		return object{}
	}
}

func propertiesOf(t reflect.Type, within []reflect.Type) object {
	properties := object{}
	for field := range t.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "-" || !field.IsExported() && !field.Anonymous {
			continue
		}
		schema := resultSchema(field.Type, within)
		promoted, isStruct := schema["properties"].(object)
		if field.Anonymous && name == "" && isStruct {
			for name, schema := range promoted {
				if properties[name] == nil {
					properties[name] = schema
				}
			}
		} else if field.IsExported() {
			properties[cmp.Or(name, field.Name)] = schema
		}
	}
	return properties
}

func orNull(schema object) object {
	if name, single := schema["type"].(string); single {
		schema["type"] = []string{name, "null"}
	}
	return schema
}
