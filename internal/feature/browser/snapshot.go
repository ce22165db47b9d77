package browser

import (
	"cmp"
	"context"
	"strconv"

	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/content"
	"github.com/deckhand/deckhand/internal/driver/page"
	"github.com/deckhand/deckhand/internal/driver/snapshot"
	"github.com/deckhand/deckhand/internal/reply"
	"github.com/deckhand/deckhand/internal/reply/paging"
	"github.com/deckhand/deckhand/internal/session"
)

// An element is a line of a snapshot as --json shows it.
type element struct {
	Ref   string            `json:"ref,omitempty"`
	Tag   string            `json:"tag"`
	Role  string            `json:"role"`
	Text  string            `json:"text"`
	Attrs map[string]string `json:"attrs"`
	Box   *page.Box         `json:"box,omitempty"`
}

func (d documents) takeSnapshot(ctx context.Context, call *command.Call, p snapshotParams) (command.Told, error) {
	turn := session.Of(call)
	tab := turn.Page
	if dialog := tab.Dialog(); dialog != nil {
		return command.Tell(textfmt.Shorten(tab.URL(), 300)+"\n"+reply.Error(dialog.Err()), "elements", []element{}), nil
	}
	options := reply.SnapshotOptions{
		Find: p.Find, Budget: paging.Budget(p.MaxTokens, reply.DefaultBudget), Offset: p.Offset, OnlyControls: p.InteractiveOnly,
	}
	if call.WantsData && call.Parent == nil && p.MaxTokens == nil {
		options.Budget = reply.Unlimited // a program would not read the note on what was left out
	}
	return page.Read(ctx, tab.Page, func(ctx context.Context) (command.Told, error) {
		taken, err := tab.Content.Snapshot(ctx, p.target(), turn.Timeout(nil))
		if err != nil {
			return command.Told{}, err
		}
		if p.Find != "" || p.MaxTokens != nil && *p.MaxTokens == 0 {
			taken, err = content.WithWholeValues(ctx, taken)
			if err != nil {
				return command.Told{}, err
			}
		}
		var boxes map[page.Element]page.Box
		if p.Boxes {
			boxes, err = snapshot.BoxesOf(ctx, taken.Lines)
			if err != nil {
				return command.Told{}, err
			}
			taken = reply.WithBoxes(taken, boxes)
		}
		if !p.InteractiveOnly {
			taken = d.withPDFText(ctx, taken)
		}
		text, shown, err := reply.Snapshot(tab.Baseline, taken, options)
		if offer := reply.OffersTools(len(tab.PageTools.List())); offer != "" {
			text += "\n" + offer
		}
		var elements []element
		if err == nil && call.WantsData {
			elements, err = elementsOf(ctx, tab.Finder.Refs, shown, boxes)
		}
		return command.Tell(text, "elements", elements), err
	})
}

func elementsOf(ctx context.Context, refs *snapshot.Refs, lines []snapshot.Line, boxes map[page.Element]page.Box) ([]element, error) {
	details, err := snapshot.DetailsOf(ctx, lines)
	if err != nil {
		return nil, err
	}
	elements := make([]element, len(lines))
	for i, line := range lines {
		role, _, _ := line.Parts()
		elements[i] = element{Role: cmp.Or(role, "text"), Text: line.Name(), Attrs: map[string]string{}}
		if line.IsControl() {
			elements[i].Ref = "@" + strconv.Itoa(refs.Of(line.Element, line.Text))
			elements[i].Tag, elements[i].Attrs = details[line.Element].Tag, details[line.Element].Attrs
		}
		if box, known := boxes[line.Element]; known {
			elements[i].Box = &box
		}
	}
	return elements, nil
}
