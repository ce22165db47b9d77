package command

import (
	"bytes"
	"encoding"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/spelling"
)

// Decode turns JSON arguments into the command's parameter struct, and checks them.
// Flags arrive as strings and models quote numbers, so a value is converted when that loses nothing.
func (c *Command) Decode(args json.RawMessage) (any, error) {
	params := reflect.New(c.paramsType).Elem()
	if len(bytes.TrimSpace(args)) == 0 {
		args = json.RawMessage("{}")
	}
	if err := decodeStruct(args, params, c.Params()); err != nil {
		return nil, errcode.Invalid("Invalid parameters: %v", err)
	}
	if validator, ok := params.Interface().(Validator); ok {
		if err := validator.Validate(); err != nil {
			if _, coded := errors.AsType[*errcode.Error](err); coded {
				return nil, err
			}
			return nil, errcode.Invalid("Invalid parameters: %v", err)
		}
	}
	return params.Interface(), nil
}

func decodeStruct(raw json.RawMessage, into reflect.Value, params []Param) error {
	var members map[string]json.RawMessage
	if json.Unmarshal(raw, &members) != nil {
		return errors.New("expected a JSON object")
	}
	given := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		param := FindParam(params, name)
		switch {
		case param == nil:
			return UnknownParam(name, params)
		case string(members[name]) == "null":
			continue
		case given[param.Name]:
			return fmt.Errorf("%s is given twice", param.Name)
		}
		given[param.Name] = true
		if err := decodeValue(members[name], into.FieldByIndex(param.index), param); err != nil {
			return fmt.Errorf("%s: %w", param.Name, err)
		}
	}
	for _, param := range params {
		if param.Required && !given[param.Name] {
			return fmt.Errorf("%s is required", param.Name)
		}
	}
	return nil
}

// UnknownParam is the error for a name that is none of params.
func UnknownParam(name string, params []Param) error {
	if len(params) == 0 {
		return fmt.Errorf("unknown parameter %q; this command takes none", name)
	}
	names := make([]string, len(params))
	for i, param := range params {
		names[i] = param.Name
	}
	if nearest := spelling.Nearest(name, names); nearest != "" {
		return fmt.Errorf("unknown parameter %q; did you mean %q?", name, nearest)
	}
	return fmt.Errorf("unknown parameter %q; known: %s", name, strings.Join(names, ", "))
}

func decodeValue(raw json.RawMessage, into reflect.Value, param *Param) error {
	if into.Kind() == reflect.Pointer {
		into.Set(reflect.New(into.Type().Elem()))
		return decodeValue(raw, into.Elem(), param)
	}
	text, quoted := string(raw), raw[0] == '"'
	if quoted {
		if err := json.Unmarshal(raw, &text); err != nil {
			return err
		}
	}
	switch TypeName(into.Type()) {
	case "any":
		return json.Unmarshal(raw, into.Addr().Interface())
	case "array":
		return decodeList(raw, text, into, param)
	case "object":
		if into.Kind() == reflect.Struct {
			return decodeStruct(json.RawMessage(text), into, ParamsOf(into.Type()))
		}
		if json.Unmarshal([]byte(text), into.Addr().Interface()) != nil {
			return errors.New("expected a JSON object")
		}
		return nil
	case "string":
		if !quoted && (raw[0] == '{' || raw[0] == '[' && !param.OrList) {
			return errors.New("expected a string")
		}
		return setString(text, into, param)
	case "boolean":
		value, err := strconv.ParseBool(text)
		if err != nil {
			return fmt.Errorf("expected true or false, got %.40q", text)
		}
		into.SetBool(value)
		return nil
	default:
		return setNumber(text, into, param)
	}
}

func decodeList(raw json.RawMessage, text string, into reflect.Value, param *Param) error {
	var items []json.RawMessage
	switch {
	case raw[0] == '[':
		if err := json.Unmarshal(raw, &items); err != nil {
			return err
		}
	case !strings.HasPrefix(text, "[") || json.Unmarshal([]byte(text), &items) != nil:
		items = []json.RawMessage{raw}
	}
	into.Set(reflect.MakeSlice(into.Type(), len(items), len(items)))
	for i, item := range items {
		if err := decodeValue(item, into.Index(i), param); err != nil {
			return fmt.Errorf("item %d: %w", i+1, err)
		}
	}
	return nil
}

func setString(text string, into reflect.Value, param *Param) (err error) {
	if param.Enum != nil {
		i := slices.IndexFunc(param.Enum, func(allowed string) bool { return spelling.Fold(allowed) == spelling.Fold(text) })
		if i < 0 {
			return fmt.Errorf("expected one of %s, got %.40q", strings.Join(param.Enum, ", "), text)
		}
		text = param.Enum[i]
	}
	switch target := into.Addr().Interface().(type) {
	case encoding.TextUnmarshaler:
		err = target.UnmarshalText([]byte(text))
	case *[]byte:
		*target, err = base64.StdEncoding.DecodeString(text)
	default:
		into.SetString(text)
	}
	return err
}

// Beyond this a float64 no longer holds every integer.
const maxExactInteger = 1 << 53

func setNumber(text string, into reflect.Value, param *Param) error {
	value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	switch {
	case err != nil || math.IsNaN(value) || math.Abs(value) > maxExactInteger:
		return fmt.Errorf("expected a number, got %.40q", text)
	case !into.CanFloat() && value != math.Trunc(value):
		return fmt.Errorf("expected a whole number, got %s", text)
	case param.Min != nil && value < *param.Min:
		return fmt.Errorf("must be at least %s", strconv.FormatFloat(*param.Min, 'f', -1, 64))
	case param.Max != nil && value > *param.Max:
		return fmt.Errorf("must be at most %s", strconv.FormatFloat(*param.Max, 'f', -1, 64))
	case into.CanInt() && into.OverflowInt(int64(value)), into.CanUint() && (value < 0 || into.OverflowUint(uint64(value))):
		return fmt.Errorf("%s is out of range", text)
	case into.CanInt():
		into.SetInt(int64(value))
	case into.CanUint():
		into.SetUint(uint64(value))
	default:
		into.SetFloat(value)
	}
	return nil
}

// AsList reads a string that is a JSON list of strings.
func AsList(text string) (list []string, is bool) {
	is = strings.HasPrefix(text, "[") && json.Unmarshal([]byte(text), &list) == nil
	if !is {
		return nil, false
	}
	return list, true
}
