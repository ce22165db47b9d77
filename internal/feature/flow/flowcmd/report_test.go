package flowcmd

import (
	"testing"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/flow"
)

func TestAStoredMentionIsWordedForItsReader(t *testing.T) {
	stored := "pass " + command.Option("repeat")
	record := &flow.Record{Error: &errcode.Error{Message: stored}, Entries: []flow.Entry{{Message: stored}}}
	toolset := &Toolset{Options: Options{Registry: &command.Registry{}}}
	got := toolset.shown(&command.Call{Client: &command.Client{Front: command.CLI}}, record)
	if got.Error.Message != "pass --repeat" || got.Entries[0].Message != "pass --repeat" {
		t.Errorf("it shows %q and %q", got.Error.Message, got.Entries[0].Message)
	}
	if record.Error.Message != stored || record.Entries[0].Message != stored {
		t.Error("the record itself has changed")
	}
}
