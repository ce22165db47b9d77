package chatcmd

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/chat"
	"github.com/deckhand/deckhand/internal/feature/userscript"
	"github.com/deckhand/deckhand/internal/reply/paging"
)

// A transcript is a view of a conversation, with words for the command line.
type transcript struct {
	chat.View
	// whole also prints what the person said, and the failures, which are otherwise the call's own.
	whole bool
}

// follow waits until the agent has finished or asks something. A turn that failed fails the call.
func follow(ctx context.Context, call *command.Call, c *chat.Conversation, since int64, detach bool) (transcript, error) {
	for seen := since; !detach; {
		update := c.Await(ctx, seen, func(h chat.Header) bool { return h.Revision > seen || h.State != chat.Working })
		seen = update.Revision
		if ctx.Err() != nil {
			return transcript{}, errcode.Errorf(errcode.Cancelled, "the agent works on; %s stops it", command.Mention("chat stop"))
		}
		if update.State != chat.Working {
			break
		}
		for _, item := range update.Items {
			latest := []rune(cmp.Or(item.Tool.Name, item.Text))
			call.Report(command.Progress{Message: string(latest[max(len(latest)-70, 0):])})
		}
	}
	shown := transcript{View: c.Await(ctx, since, func(chat.Header) bool { return true })}
	if failed := slices.IndexFunc(shown.Items, isFailure); failed >= 0 && !detach {
		return shown, errcode.Errorf(shown.Items[failed].Code, "%s", paging.Printable(shown.Items[failed].Text))
	}
	return shown, nil
}

func isFailure(item chat.Item) bool { return item.Kind == chat.Notice && item.Severity == chat.Failure }

// GotSomewhere implements [command.Partial].
func (t transcript) GotSomewhere() bool { return t.ID != "" }

// Text implements [command.Texter].
func (t transcript) Text() string {
	var lines []string
	for _, item := range t.Items {
		if t.whole || item.Kind != chat.FromPerson && !isFailure(item) {
			lines = append(lines, t.line(item))
		}
	}
	return paging.Printable(strings.Join(append(lines, fmt.Sprintf("(conversation %s is %s)", t.ID, t.State)), "\n"))
}

func (t transcript) line(item chat.Item) (text string) {
	switch tool := item.Tool; item.Kind {
	case chat.FromPerson:
		text = "> " + strings.ReplaceAll(item.Text, "\n", "\n> ")
		if item.Changes != nil {
			text += " [changes to " + item.Changes.Site + "]"
		}
	case chat.Notice:
		text = "[" + item.Severity + "] " + item.Text
	case chat.ToolCall:
		text = fmt.Sprintf("[%s] %s", tool.Class, tool.Name)
		if tool.Summary != "" {
			text += " " + textfmt.Quote(tool.Summary)
		}
		if tool.Diff != "" {
			text += fmt.Sprintf(" +%d -%d", tool.Added, tool.Removed)
		}
		text += ": " + tool.Status
		if tool.Status == chat.Asking {
			asked := strings.TrimSpace(tool.Reason + "\n" + tool.Detail + tool.Diff)
			asked = userscript.EscapeUnprintable(strings.ReplaceAll(asked, "\r\n", "\n"))
			text += fmt.Sprintf("\n%s\ndeckhand chat approve %s %d, or deckhand chat deny %[2]s %[3]d", asked, t.ID, item.ID)
		}
	default:
		text = item.Text
	}
	for _, name := range item.Images {
		text += " [image " + name + "]"
	}
	return text
}
