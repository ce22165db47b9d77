package install

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/deckhand/deckhand/internal/base/textfmt"
)

// jsonWithComments is JSON, with the comments and trailing commas that several clients allow.
type jsonWithComments struct{}

// parse adds a line end, without which the parser refuses a last line that is a comment. pack takes it off.
func (jsonWithComments) parse(text string) (hujson.Value, error) {
	if hujson.Extra(text + "\n").IsValid() { // nothing but space and comments
		text = strings.TrimSpace(text)
		if text != "" {
			text += "\n"
		}
		text += "{}\n"
	}
	root, err := hujson.Parse([]byte(text + "\n"))
	if err != nil {
		return root, fmt.Errorf("it is not valid JSON: %s", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	if root.Value.Kind() != '{' {
		return root, errors.New("it holds no JSON object")
	}
	return root, nil
}

func pack(root hujson.Value) string { return strings.TrimSuffix(root.String(), "\n") }

func (j jsonWithComments) decode(text string) (document map[string]any, err error) {
	root, err := j.parse(text)
	if err != nil {
		return nil, err
	}
	root.Standardize()
	decoder := json.NewDecoder(bytes.NewReader(root.Pack()))
	decoder.UseNumber()
	err = decoder.Decode(&document)
	return document, err
}

func indexOf(object *hujson.Object, name string) int {
	return slices.IndexFunc(object.Members, func(member hujson.ObjectMember) bool {
		return member.Name.Value.(hujson.Literal).String() == name
	})
}

func (j jsonWithComments) set(text string, path []string, value any) (string, error) {
	root, err := j.parse(text)
	if err != nil {
		return "", err
	}
	at, step := &root, indentStep(root.Value.(*hujson.Object))
	for depth, name := range path {
		if at.Value.Kind() == 'n' {
			at.Value = &hujson.Object{}
		}
		object, isObject := at.Value.(*hujson.Object)
		if !isObject {
			return "", fmt.Errorf("%s is not an object", strings.Join(path[:depth], "."))
		}
		if indexOf(object, name) < 0 {
			appendMember(object, name, strings.Repeat(step, depth), step)
		}
		at = &object.Members[indexOf(object, name)].Value
	}
	encoded, err := textfmt.JSON(value)
	if err != nil {
		return "", err
	}
	parsed, err := hujson.Parse(encoded)
	if list, isList := parsed.Value.(*hujson.Array); isList {
		for i := 1; i < len(list.Elements); i++ {
			list.Elements[i].BeforeExtra = hujson.Extra(" ")
		}
	}
	at.Value = parsed.Value
	return pack(root), err
}

func indentStep(root *hujson.Object) string {
	if len(root.Members) > 0 {
		if _, last := splitLastLine(root.Members[0].Name.BeforeExtra); strings.HasPrefix(last, "\n") && len(last) > 1 {
			return last[1:]
		}
	}
	return "  "
}

// splitLastLine separates comments from the line end and indentation after them.
func splitLastLine(extra hujson.Extra) (comments, last string) {
	text := string(extra)
	cut := len(strings.TrimRight(text, " \t"))
	if strings.HasSuffix(text[:cut], "\n") {
		cut--
	}
	return text[:cut], text[cut:]
}

// appendMember adds a null member. Comments before the closing brace go ahead of it, where they stay
// beside the member that they were about.
func appendMember(object *hujson.Object, name, indent, step string) {
	comments, closing := splitLastLine(object.AfterExtra)
	member := hujson.ObjectMember{
		Name:  hujson.Value{BeforeExtra: hujson.Extra(comments + "\n" + indent + step), Value: hujson.String(name)},
		Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: hujson.Literal("null")},
	}
	if last := len(object.Members) - 1; last < 0 {
		closing = "\n" + indent
	} else if object.Members[last].Value.AfterExtra != nil {
		member.Value.AfterExtra = hujson.Extra{} // the file's trailing comma
	}
	object.Members, object.AfterExtra = append(object.Members, member), hujson.Extra(closing)
}

func (j jsonWithComments) remove(text string, path []string) (string, error) {
	root, err := j.parse(text)
	if err != nil {
		return "", err
	}
	parent := root.Find("/" + strings.Join(path[:len(path)-1], "/"))
	if parent == nil {
		return text, nil
	}
	object, isObject := parent.Value.(*hujson.Object)
	if !isObject || indexOf(object, path[len(path)-1]) < 0 {
		return text, nil
	}
	i := indexOf(object, path[len(path)-1])
	gone := object.Members[i]
	trailingComma := gone.Value.AfterExtra != nil
	object.Members = slices.Delete(object.Members, i, i+1)
	following := &object.AfterExtra
	if i < len(object.Members) {
		following = &object.Members[i].Name.BeforeExtra
	} else if i > 0 {
		// The last member gets a comma exactly if its AfterExtra is not nil, and strict JSON forbids one.
		last := &object.Members[i-1].Value
		gone.Name.BeforeExtra, last.AfterExtra = slices.Concat(last.AfterExtra, gone.Name.BeforeExtra), nil
		if trailingComma {
			last.AfterExtra = hujson.Extra{}
		}
	}
	comments, _ := splitLastLine(gone.Name.BeforeExtra)
	if strings.Contains(comments, "//") && !bytes.HasPrefix(*following, []byte("\n")) {
		comments += "\n"
	}
	*following = slices.Concat(hujson.Extra(comments), *following)
	if len(object.Members) == 0 && len(bytes.TrimSpace(*following)) == 0 {
		*following = nil
	}
	return pack(root), nil
}
