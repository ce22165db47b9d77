package cli

import (
	"encoding/json"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
)

const hostile = "a\u009b2J \u202egnp.exe\n\x1b[m\u2028\x7f שלום"

func printReply(reply command.Reply, as format, sink command.Sink) (stdout, stderr string) {
	var out, errs strings.Builder
	output{command.Terminal{Out: &out, Err: &errs}, as, sink, sink}.print(nil, reply, 0)
	return out.String(), errs.String()
}

func checkHarmless(t *testing.T, text string) {
	t.Helper()
	if strings.ContainsAny(text, "\u009b\u202e\x1b\u2028\x7f") || !strings.Contains(text, "שלום") {
		t.Errorf("printed %q", text)
	}
}

func TestControlCharactersReachOnlyFiles(t *testing.T) {
	failure := &errcode.Error{Code: errcode.ScriptError, Message: hostile, Fields: map[string]any{"stdout": hostile}}
	for _, sink := range []command.Sink{command.ToTerminal, command.ToPipe} {
		stdout, stderr := printReply(command.Reply{Text: hostile, Aside: hostile, Err: failure}, asText, sink)
		checkHarmless(t, stdout)
		checkHarmless(t, stderr)
	}
	raw := &command.RawOutput{Stdout: []byte(hostile), Stderr: []byte(hostile)}
	stdout, stderr := printReply(command.Reply{Raw: raw}, asText, command.ToTerminal)
	checkHarmless(t, stdout)
	checkHarmless(t, stderr)
	if stdout, _ := printReply(command.Reply{Text: hostile}, asText, command.ToFile); stdout != hostile+"\n" {
		t.Errorf("a file got %q", stdout)
	}
}

func TestDataIsEscapedWithoutLoss(t *testing.T) {
	for as, decode := range map[format]func([]byte, any) error{asJSON: json.Unmarshal, asYAML: yaml.Unmarshal} {
		for _, value := range []string{hostile, "\u202e שלום"} {
			data, _ := json.Marshal(map[string]string{value: value})
			stdout, _ := printReply(command.Reply{Data: data}, as, command.ToTerminal)
			checkHarmless(t, stdout)
			var got struct{ Data map[string]string }
			if err := decode([]byte(stdout), &got); err != nil || got.Data[value] != value {
				t.Errorf("%s was read back as %q, %v", stdout, got.Data, err)
			}
		}
	}
}
