package page

// What the browser draws outside the page, and so outside the picture of a person who steers from afar.

import (
	"context"
	"runtime"
	"slices"

	"github.com/deckhand/deckhand/internal/base/errcode"
)

const (
	findFocused = `let el = document.activeElement; while (el?.shadowRoot?.activeElement) el = el.shadowRoot.activeElement;`
	findOffered = `const offered = [...el?.options ?? []].filter(o => !o.matches(':disabled') && !o.hidden && o.style.display !== 'none');`
	// A select that the page styles draws its list in the page.
	readOpenList = `function(){` + findFocused + findOffered + `
		const isOpen = el?.localName === 'select' && CSS.supports('selector(:open)') && el.matches(':open') && getComputedStyle(el).appearance !== 'base-select';
		const options = isOpen ? offered.slice(0, 5000).map(o => ({index: o.index, label: o.label.slice(0, 200).toWellFormed(), chosen: o.selected})) : [];
		return {inFrame: !!el?.matches('iframe,frame'), options}}`
	// It leaves the last step to an arrow key where it can, since a recording takes only trusted events.
	chooseInList = `function(index, byKey){` + findFocused + findOffered + `
		const at = offered.findIndex(o => o.index === index), neighbour = byKey && (offered[at - 1] ?? offered[at + 1]);
		if (at < 0 || el.selectedIndex === index) return '';
		(neighbour || offered[at]).selected = true;
		if (neighbour) return at > 0 ? 'ArrowDown' : 'ArrowUp';
		for (const type of ['input', 'change']) el.dispatchEvent(new Event(type, {bubbles: true, composed: type === 'input'}));
		return ''}`
)

// A Picker is the list of a native select or, with no options, a file chooser.
type Picker struct {
	Options  []PickerOption `json:"options,omitempty"`
	Multiple bool           `json:"multiple,omitempty"`
}

// A PickerOption is one that can be chosen.
type PickerOption struct {
	Index  int    `json:"index"`
	Label  string `json:"label"`
	Chosen bool   `json:"chosen"`
}

// PickerAfter returns what is open after a person's input, or nil.
func (p *Page) PickerAfter(ctx context.Context, touches []Touch) *Picker {
	if slices.ContainsFunc(touches, func(t Touch) bool {
		return t.Type == "up" || t.Type == "keyup" && slices.Contains([]string{" ", "Enter", "ArrowDown", "ArrowUp", "F4"}, t.Key)
	}) {
		if _, options := p.openList(ctx); len(options) > 0 {
			return &Picker{Options: options}
		}
	}
	if open := locked(p, func() *chooser { return p.chooser }); open != nil && open.BackendNodeID != 0 {
		return &Picker{Multiple: open.Mode == "selectMultiple"}
	}
	return nil
}

// openList follows the focus down the frames. A page that does not answer has no list open.
func (p *Page) openList(ctx context.Context) (in *document, options []PickerOption) {
	ctx, cancel := context.WithTimeout(ctx, handPatience)
	defer cancel()
	_ = p.use(ctx, func(ctx context.Context) error {
		for left := []*document{p.mainDocument()}; len(left) > 0 && len(options) == 0; left = left[1:] {
			var found struct {
				InFrame bool
				Options []PickerOption
			}
			if in = left[0]; in.probe(ctx, Isolated, readOpenList, &found, nil) == nil && found.InFrame {
				p.mu.Lock()
				for _, child := range in.frame.children {
					left = append(left, child.doc)
				}
				p.mu.Unlock()
			}
			options = found.Options
		}
		return nil
	})
	return in, options
}

// PickOption chooses from the list that is open.
func (p *Page) PickOption(ctx context.Context, index int) error {
	in, options := p.openList(ctx)
	if !slices.ContainsFunc(options, func(option PickerOption) bool { return option.Index == index }) {
		return errcode.Errorf(errcode.NotFound, "no list with that option is open any more; click the field again")
	}
	if err := p.tap(ctx, "Escape"); err != nil {
		return err
	}
	var key string
	// On macOS an arrow key opens the list, where elsewhere it moves the choice.
	err := p.use(ctx, func(ctx context.Context) error {
		return in.probe(ctx, Isolated, chooseInList, &key, []any{index, runtime.GOOS != "darwin"})
	})
	switch {
	case key != "":
		return p.tap(ctx, key)
	case isInterruption(err):
		return nil // the choice has opened a dialog
	}
	return err
}

// tap sends no release, which the page would hear after its list has taken the press.
func (p *Page) tap(ctx context.Context, key string) error {
	return p.Relay(ctx, []Touch{{Type: "keydown", Key: key, Code: key, KeyCode: map[string]int{"Escape": 27, "ArrowUp": 38, "ArrowDown": 40}[key]}})
}

// PickFiles answers the file chooser that is open.
func (p *Page) PickFiles(ctx context.Context, paths []string) error {
	open := locked(p, func() *chooser { return p.chooser })
	switch {
	case open == nil || open.BackendNodeID == 0:
		return errcode.Errorf(errcode.NotFound, "the page no longer asks for a file; click its button again")
	case len(paths) > 1 && open.Mode != "selectMultiple":
		return errcode.Invalid("the page takes one file at a time")
	}
	paths, err := p.tab.Reachable(ctx, paths)
	if err != nil {
		return err
	}
	_, d := p.takeChooser()
	defer d.release()
	err = p.use(ctx, func(ctx context.Context) error {
		input, err := open.input(ctx, d)
		if err != nil {
			return err
		}
		sent, err := p.giveFiles(ctx, d, input, paths)
		if err != nil {
			return err
		}
		return sent.Wait(ctx, nil)
	})
	if isInterruption(err) {
		return nil
	}
	return err
}

// PickNothing closes the list or the file chooser.
func (p *Page) PickNothing(ctx context.Context) error {
	p.update(func() { p.chooser = nil })
	if _, options := p.openList(ctx); len(options) > 0 {
		return p.tap(ctx, "Escape")
	}
	return nil
}
