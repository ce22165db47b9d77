package page

import (
	"encoding/json"

	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
)

// A deepValue is the browser's own serialization, which a page's toJSON cannot bend and a cycle cannot break.
type deepValue = protocol.RuntimeDeepSerializedValue

func deepSerialization() *protocol.RuntimeSerializationOptions {
	return &protocol.RuntimeSerializationOptions{Serialization: "deep", MaxDepth: new(16)}
}

// plainValue turns a deep value into one that marshals as plain JSON. The browser gives an object's content only
// where it first appears, so complete holds those that have been read, by their reference.
func plainValue(v *deepValue, complete map[int]any) any {
	if v == nil || v.Type == "undefined" || v.Type == "null" {
		return nil
	}
	reference := v.WeakLocalObjectReference
	switch {
	case v.Value != nil:
		value := plainContent(v, complete)
		if reference != 0 {
			complete[reference] = value
		}
		return value
	case complete[reference] != nil:
		return complete[reference]
	case reference != 0 && (v.Type == "object" || v.Type == "array"):
		return "[circular]"
	}
	return "[" + v.Type + "]"
}

// plainContent ignores decoding errors: each type's form is fixed by WebDriver BiDi, and a mismatch leaves it empty.
func plainContent(v *deepValue, complete map[int]any) any {
	switch v.Type {
	case "array", "set", "nodelist", "htmlcollection":
		var items []*deepValue
		_ = cdp.Decode(v.Value, &items)
		list := make([]any, len(items))
		for i, item := range items {
			list[i] = plainValue(item, complete)
		}
		return list
	case "object", "map":
		return plainMembers(v.Value, complete)
	case "node":
		var node struct{ LocalName, NodeValue string }
		_ = cdp.Decode(v.Value, &node)
		if node.LocalName == "" {
			return node.NodeValue
		}
		return "<" + node.LocalName + ">"
	case "window":
		return "[window]"
	case "string":
		var text string
		_ = cdp.Decode(v.Value, &text)
		return text
	}
	return json.RawMessage(v.Value)
}

func plainMembers(raw cdp.Raw, complete map[int]any) textfmt.Object {
	var pairs [][2]cdp.Raw
	_ = cdp.Decode(raw, &pairs)
	object := textfmt.Object{}
	for _, pair := range pairs {
		var name string
		var key, member deepValue
		if cdp.Decode(pair[0], &name) != nil && cdp.Decode(pair[0], &key) == nil {
			name = string(key.Value) // a Map's key that is no string
		}
		if cdp.Decode(pair[1], &member) == nil && member.Type != "undefined" {
			object = append(object, textfmt.Member{Name: name, Value: plainValue(&member, complete)})
		}
	}
	return object
}
