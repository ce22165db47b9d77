package remote

import (
	"context"
	"runtime"
	"slices"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/driver/action"
	"github.com/deckhand/deckhand/internal/driver/input"
	"github.com/deckhand/deckhand/internal/driver/page"
)

// The browser draws a select's list and a file chooser outside the page, and so outside the screencast.

const (
	findOptions = `let el = document.activeElement; while (el?.shadowRoot?.activeElement) el = el.shadowRoot.activeElement;
		const offered = [...el?.options ?? []].filter(o => !o.matches(':disabled') && !o.hidden && o.style.display !== 'none');`
	// A select that the page styles draws its list in the page.
	readOpenList = `function(){` + findOptions + `
		const isOpen = el?.localName === 'select' && CSS.supports('selector(:open)') && el.matches(':open') &&
			getComputedStyle(el).appearance !== 'base-select';
		const describe = o => ({index: o.index, label: o.label.slice(0, 200).toWellFormed(), chosen: o.selected});
		return {inFrame: !!el?.matches('iframe,frame'), options: isOpen ? offered.slice(0, 5000).map(describe) : []}}`
	// It leaves the last step to an arrow key where it can, since a recording takes only trusted events.
	chooseInList = `function(index, byKey){` + findOptions + `
		const at = offered.findIndex(o => o.index === index), neighbour = byKey && (offered[at - 1] ?? offered[at + 1]);
		if (at < 0 || el.selectedIndex === index) return '';
		(neighbour || offered[at]).selected = true;
		if (neighbour) return at > 0 ? 'ArrowDown' : 'ArrowUp';
		for (const type of ['input', 'change']) el.dispatchEvent(new Event(type, {bubbles: true, composed: type === 'input'}));
		return ''}`
)

// A Picker is the list of a native select or, with no options, a file chooser.
type Picker struct {
	Options  []Option `json:"options,omitempty"`
	Multiple bool     `json:"multiple,omitempty"`
}

// An Option is one that can be chosen.
type Option struct {
	Index  int    `json:"index"`
	Label  string `json:"label"`
	Chosen bool   `json:"chosen"`
}

// PickerAfter returns what is open after a person's input, or nil.
func (c Control) PickerAfter(ctx context.Context, events []input.Event) *Picker {
	if slices.ContainsFunc(events, mayOpenList) {
		if _, options := c.openList(ctx); len(options) > 0 {
			return &Picker{Options: options}
		}
	}
	if chooser := c.Page.FileChooser(); chooser != nil && chooser.HasInput() {
		return &Picker{Multiple: chooser.Multiple}
	}
	return nil
}

func mayOpenList(e input.Event) bool {
	return e.Type == "up" || e.Type == "keyup" && slices.Contains([]string{" ", "Enter", "ArrowDown", "ArrowUp", "F4"}, e.Key)
}

// openList follows the focus down the frames. A page that does not answer has no list open.
func (c Control) openList(ctx context.Context) (*page.Document, []Option) {
	ctx, cancel := context.WithTimeout(ctx, inputTimeout)
	defer cancel()
	for queue := []*page.Frame{c.Page.MainFrame()}; len(queue) > 0; queue = queue[1:] {
		var found struct {
			InFrame bool
			Options []Option
		}
		doc := queue[0].Document()
		if doc.Probe(ctx, page.Isolated, readOpenList, &found) == nil && found.InFrame {
			queue = append(queue, doc.Frame.Children()...)
		}
		if len(found.Options) > 0 {
			return doc, found.Options
		}
	}
	return nil, nil
}

// PickOption chooses from the list that is open.
func (c Control) PickOption(ctx context.Context, index int) error {
	doc, options := c.openList(ctx)
	if !slices.ContainsFunc(options, func(option Option) bool { return option.Index == index }) {
		return errcode.Errorf(errcode.NotFound, "no list with that option is open any more; click the field again")
	}
	if err := c.keyDown(ctx, "Escape"); err != nil {
		return err
	}
	var key string
	// On macOS an arrow key opens the list, where elsewhere it moves the choice.
	err := doc.Probe(ctx, page.Isolated, chooseInList, &key, index, runtime.GOOS != "darwin")
	switch {
	case key != "":
		return c.keyDown(ctx, key)
	case page.IsInterruption(err):
		return nil // the choice has opened a dialog
	}
	return err
}

// keyDown sends no keyup, which the page would get after its list has taken the keydown.
func (c Control) keyDown(ctx context.Context, key string) error {
	keyCode := map[string]int{"Escape": 27, "ArrowUp": 38, "ArrowDown": 40}[key]
	return c.Send(ctx, []input.Event{{Type: "keydown", Key: key, Code: key, KeyCode: keyCode}})
}

// PickFiles answers the file chooser that is open.
func (c Control) PickFiles(ctx context.Context, paths []string) error {
	chooser := c.Page.FileChooser()
	switch {
	case chooser == nil || !chooser.HasInput():
		return errcode.Errorf(errcode.NotFound, "the page no longer asks for a file; click its button again")
	case len(paths) > 1 && !chooser.Multiple:
		return errcode.Invalid("the page takes one file at a time")
	}
	if err := action.AnswerFileChooser(ctx, chooser, paths); !page.IsInterruption(err) {
		return err
	}
	return nil
}

// PickNothing closes the list or the file chooser.
func (c Control) PickNothing(ctx context.Context) error {
	c.Page.TakeFileChooser()
	if _, options := c.openList(ctx); len(options) > 0 {
		return c.keyDown(ctx, "Escape")
	}
	return nil
}
