package derive

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
)

const maxDepth = 30

// A value is JSON whose objects keep the order of their members.
type value struct {
	// kind is null, boolean, number, string, array or object.
	kind string
	text string
	keys []string
	// items are an array's, or an object's in the order of keys.
	items []*value
}

// parseJSON returns nil for anything but JSON.
func parseJSON(data []byte) *value {
	if !json.Valid(data) {
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return parseValue(decoder, 0)
}

func parseValue(decoder *json.Decoder, depth int) *value {
	if depth > maxDepth {
		_ = decoder.Decode(new(json.RawMessage)) // all of it is valid
		return &value{kind: "null", text: "null"}
	}
	switch token, _ := decoder.Token(); token := token.(type) {
	case string:
		return &value{kind: "string", text: token}
	case json.Number:
		return &value{kind: "number", text: token.String()}
	case bool:
		return &value{kind: "boolean", text: strconv.FormatBool(token)}
	case json.Delim:
		v := &value{kind: "array"}
		if token == '{' {
			v.kind = "object"
		}
		for decoder.More() {
			if token == '{' {
				key, _ := decoder.Token()
				v.keys = append(v.keys, fmt.Sprint(key))
			}
			v.items = append(v.items, parseValue(decoder, depth+1))
		}
		_, _ = decoder.Token()
		return v
	}
	return &value{kind: "null", text: "null"}
}

// leaves calls visit for each string and number, with the name of the member that it is, or is listed in.
func (v *value) leaves(key string, visit func(key string, leaf *value)) {
	if v.kind == "string" || v.kind == "number" {
		visit(key, v)
	}
	for i, item := range v.items {
		if v.kind == "object" {
			key = v.keys[i]
		}
		item.leaves(key, visit)
	}
}
