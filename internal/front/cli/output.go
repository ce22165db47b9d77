package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
)

type format int

const (
	asText format = iota
	asJSON
	asYAML
)

// The exit codes.
const (
	exitFailed         = 1
	exitWrongArguments = 2
	exitUnknownCommand = 3
)

type output struct {
	command.Terminal
	format         format
	stdout, stderr command.Sink
}

// print writes the reply and returns the exit code. cmd is nil if none was recognised.
func (o output) print(cmd *command.Command, reply command.Reply, took time.Duration) int {
	for _, notice := range reply.Notices {
		o.printErr("note: " + notice)
	}
	var err error
	if o.format == asText {
		err = o.printText(reply)
	} else {
		err = o.printData(envelope(cmd, reply, took))
	}
	switch {
	case err != nil:
		fmt.Fprintln(o.Err, "deckhand: cannot write the reply:", err)
		return exitFailed
	case reply.Err == nil:
		return 0
	case reply.Err.UnknownCommand:
		return exitUnknownCommand
	case reply.Err.Code == errcode.InvalidArgument:
		return exitWrongArguments
	default:
		return exitFailed
	}
}

// printText escapes control characters unless they go to a file: a pipe often ends at a terminal, as with head.
func (o output) printText(reply command.Reply) (err error) {
	switch {
	case reply.Raw != nil:
		o.printErr(reply.Text) // only notes, which must stay out of the data
		err = errors.Join(writeRaw(o.Out, o.stdout, reply.Raw.Stdout), writeRaw(o.Err, o.stderr, reply.Raw.Stderr))
	case reply.Text == "":
	case o.stdout == command.ToFile:
		_, err = fmt.Fprintln(o.Out, reply.Text)
	default:
		_, err = fmt.Fprintln(o.Out, textfmt.ForTerminal(reply.Text))
	}
	o.printErr(reply.Aside)
	if reply.Err != nil {
		if reply.Raw != nil && o.stderr != command.ToTerminal && lacksNewline(reply.Raw.Stderr) {
			fmt.Fprintln(o.Err)
		}
		o.printErr(fmt.Sprintf("%s: %s", reply.Err.Code, reply.Err.Message))
		for _, name := range slices.Sorted(maps.Keys(reply.Err.Fields)) {
			o.printErr(fmt.Sprintf("%s: %v", name, reply.Err.Fields[name]))
		}
	}
	return err
}

func (o output) printErr(text string) {
	if text != "" {
		fmt.Fprintln(o.Err, textfmt.ForTerminal(text))
	}
}

func writeRaw(stream io.Writer, sink command.Sink, data []byte) error {
	if len(data) == 0 {
		return nil
	}
	if sink == command.ToTerminal {
		data = []byte(textfmt.ForTerminal(string(data)))
		if lacksNewline(data) {
			data = append(data, '\n')
		}
	}
	_, err := stream.Write(data)
	return err
}

func lacksNewline(data []byte) bool { return len(data) > 0 && data[len(data)-1] != '\n' }

func envelope(cmd *command.Command, reply command.Reply, took time.Duration) command.Object {
	var object command.Object
	add := func(name string, value any) { object = append(object, command.Member{Name: name, Value: value}) }
	add("success", reply.Err == nil)
	if reply.Err == nil {
		add("data", reply.Data)
	} else {
		add("data", nil)
		add("error", reply.Err.Code)
		add("message", reply.Err.Message)
		for _, name := range slices.Sorted(maps.Keys(reply.Err.Fields)) {
			add(name, reply.Err.Fields[name])
		}
	}
	if reply.Tips != nil {
		add("tips", reply.Tips)
	}
	// xbrowser's scripts look for a chain's steps at the top, and a failure has no data to hold them.
	var members map[string]json.RawMessage
	if cmd != nil && cmd.Role == command.RunsChains && json.Unmarshal(reply.Data, &members) == nil {
		for _, name := range slices.Sorted(maps.Keys(members)) {
			add(name, members[name])
		}
	}
	add("duration", took.Milliseconds())
	return object
}

func (o output) printData(object command.Object) error {
	compact, err := textfmt.JSON(object)
	if err != nil {
		return err
	}
	var out bytes.Buffer
	if o.format == asJSON {
		err = json.Indent(&out, append(compact, '\n'), "", "  ")
	} else {
		err = writeYAML(&out, compact)
	}
	if err == nil {
		// Both formats have control characters only inside double quotes, where an escape keeps the value.
		_, err = io.WriteString(o.Out, textfmt.EscapeControls(out.String()))
	}
	return err
}

func writeYAML(out *bytes.Buffer, compact []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(compact))
	decoder.UseNumber()
	node, err := yamlNode(decoder)
	if err != nil {
		return err
	}
	encoder := yaml.NewEncoder(out)
	encoder.SetIndent(2)
	if err := encoder.Encode(node); err != nil {
		return err
	}
	return encoder.Close()
}

// yamlNode converts token by token, which keeps the order of members and the digits of numbers.
func yamlNode(decoder *json.Decoder) (*yaml.Node, error) {
	token, err := decoder.Token()
	if err != nil {
		return nil, err
	}
	node := new(yaml.Node)
	switch value := token.(type) {
	case json.Number:
		node.Kind, node.Value = yaml.ScalarNode, value.String()
	case json.Delim:
		node.Kind = yaml.SequenceNode
		if value == '{' {
			node.Kind = yaml.MappingNode
		}
		for decoder.More() {
			child, err := yamlNode(decoder)
			if err != nil {
				return nil, err
			}
			node.Content = append(node.Content, child)
		}
		_, err = decoder.Token()
	case string:
		if strings.ContainsFunc(value, textfmt.IsControl) {
			return &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: value}, nil
		}
		err = node.Encode(value)
	default:
		err = node.Encode(value)
	}
	return node, err
}
