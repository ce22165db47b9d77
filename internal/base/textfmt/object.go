package textfmt

import (
	"bytes"
)

// An Object is a JSON object that keeps the order of its members.
type Object []Member

// A Member is one name and value of an [Object].
type Member struct {
	Name  string
	Value any
}

// MarshalJSON implements json.Marshaler.
func (o Object) MarshalJSON() ([]byte, error) {
	members := make([][]byte, len(o))
	for i, member := range o {
		name, err := JSON(member.Name)
		if err != nil {
			return nil, err
		}
		value, err := JSON(member.Value)
		if err != nil {
			return nil, err
		}
		members[i] = append(append(name, ':'), value...)
	}
	return append(append([]byte{'{'}, bytes.Join(members, []byte{','})...), '}'), nil
}
