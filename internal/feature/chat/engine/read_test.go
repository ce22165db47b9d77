package engine

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func sent() chan struct{} {
	done := make(chan struct{})
	close(done)
	return done
}

func FuzzRead(f *testing.F) {
	tapes, _ := filepath.Glob("../../../../test/chat/testdata/*-project.tape")
	for _, path := range tapes {
		tape, _ := os.ReadFile(path)
		for line := range strings.Lines(string(tape)) {
			if said, is := strings.CutPrefix(line, "< "); is && len(said) < 1500 {
				f.Add([]byte(said))
			}
		}
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		onEvent := func(event Event) {
			if called, is := event.(Called); is && called.Class == "" {
				t.Errorf("%+v has no class", called)
			} else if is {
				CountDiff(called.Diff)
			}
		}
		(&claude{child: child{onEvent: onEvent, written: sent()}}).read(line)
		c := newCodex(Kind{}, onEvent)
		c.written = sent()
		c.read(line)
	})
}

func TestDiffOfACallThatWaits(t *testing.T) {
	path := filepath.ToSlash(filepath.Join(t.TempDir(), "notes.md"))
	if err := os.WriteFile(path, []byte("-- a\nkept\n-- a\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		tool, input    string
		added, removed int
	}{
		{"Write", `"content":"kept\n++ b"`, 1, 2},
		{"Edit", `"old_string":"-- a","new_string":"b\nc"`, 2, 1},
		{"Edit", `"old_string":"-- a","new_string":"b\nc","replace_all":true`, 4, 2},
	} {
		call := claudeCall("", c.tool, []byte(`{"file_path":"`+path+`",`+c.input+`}`), true)
		if added, removed := CountDiff(call.Diff); added != c.added || removed != c.removed {
			t.Errorf("%s %s counts +%d -%d:\n%s", c.tool, c.input, added, removed, call.Diff)
		}
	}
}

// The person must be shown the call that they approve, although Codex does not name it.
func TestCodexQuestionFindsItsCall(t *testing.T) {
	var asked []Asked
	c := newCodex(Kind{}, func(event Event) {
		if question, is := event.(Asked); is {
			asked = append(asked, question)
		}
	})
	for _, id := range []string{"Order", "Empty"} {
		c.read([]byte(`{"method":"item/started","params":{"item":{"type":"mcpToolCall","id":"` + id + `",` +
			`"server":"deckhand","tool":"browser_click","arguments":{"selector":"` + id + `"}}}}`))
	}
	for _, selector := range []string{"Empty", "Pay"} {
		c.read([]byte(`{"id":1,"method":"mcpServer/elicitation/request","params":{"serverName":"deckhand",` +
			`"message":"Run \"browser_click\"?",
			"_meta":{"codex_approval_kind":"mcp_tool_call","tool_params":{"selector":"` + selector + `"}}}}`))
	}
	if len(asked) != 2 || asked[0].ID != "Empty" || asked[1].Ours || !strings.Contains(asked[1].Detail, "Pay") {
		t.Errorf("the questions are %+v", asked)
	}
}
