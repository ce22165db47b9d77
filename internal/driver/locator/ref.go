package locator

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/page"
	"github.com/deckhand/deckhand/internal/driver/snapshot"
)

func (f *Finder) resolveRef(ctx context.Context, target Target) (Match, error) {
	line, issued := f.Refs.Lookup(*target.Ref)
	switch {
	case !issued:
		return Match{}, errcode.Suggest(errcode.SeeRefs, errcode.Errorf(errcode.StaleRef, "no element has had %s in this session", target))
	case line.Doc == nil || line.Doc.IsGone():
		return Match{}, f.stale(ctx, target)
	case line.Doc.Page != f.Page:
		err := errcode.Errorf(errcode.StaleRef, "%s is in another tab, %s", target, textfmt.Shorten(line.Doc.Page.URL(), 100))
		return Match{}, errcode.Suggest(errcode.SwitchTab, err)
	}
	return Match{Element: line.Element}, nil
}

func (f *Finder) wasIssuedHere(ref int) bool {
	line, issued := f.Refs.Lookup(ref)
	return issued && (line.Doc == nil || line.Doc.Page == f.Page)
}

// StaleIfGone explains the loss of an element: a selector may match again, but a ref never does.
func (f *Finder) StaleIfGone(ctx context.Context, target Target, err error) error {
	if errors.Is(err, page.ErrGone) && target.Ref != nil {
		return f.stale(ctx, target)
	}
	return err
}

func (f *Finder) stale(ctx context.Context, target Target) error {
	old, _ := f.Refs.Lookup(*target.Ref)
	if old.Doc == nil {
		return errcode.Suggest(errcode.TakeSnapshot, errcode.Errorf(errcode.StaleRef, "%s is gone", target))
	}
	message := fmt.Sprintf("%s, %s, is gone or now stands for something else", target, old.Title())
	var namesakes []snapshot.Line
	if now, err := f.Snapshots.TakePage(ctx); err == nil {
		namesakes = slices.DeleteFunc(now.Lines, func(line snapshot.Line) bool { return !line.IsControl() || line.Title() != old.Title() })
	}
	if len(namesakes) == 1 {
		ref := f.Refs.Of(namesakes[0].Element, namesakes[0].Text)
		return errcode.Errorf(errcode.StaleRef, "%s; the likeliest replacement is number %d, of the same name", message, ref)
	}
	if len(namesakes) > 1 {
		message += fmt.Sprintf("; %d elements have that name now", len(namesakes))
	}
	return errcode.Suggest(errcode.TakeSnapshot, errcode.Errorf(errcode.StaleRef, "%s", message))
}
