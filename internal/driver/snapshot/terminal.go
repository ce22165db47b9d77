package snapshot

import (
	"context"

	"github.com/deckhand/deckhand/internal/driver/page"
	"github.com/deckhand/deckhand/internal/driver/page/injected"
)

// xterm.js may draw on a canvas, and leaves no way from its element to its buffer but what its listeners hold on to: the terminal,
// or a part of it that has the buffer's service. linkTerminal finds that, and has the element answer an event with the screen's lines.
const linkTerminal = `function (element, event) {
	const valuesOf = object => Object.values(Object.getOwnPropertyDescriptors(object)).map(property => property.value);
	const held = this[0]?.object ? Array.from(this).slice(0, 2).flatMap(scope => valuesOf(scope.object)) : [this];
	const terminal = held.filter(value => value && typeof value === 'object' && !(value instanceof Node)).map(valuesOf)
		.filter(values => values.some(value => value instanceof Element && element.contains(value)))
		.flat().find(value => value?.rows && value.buffer?.lines);
	if (terminal) element.addEventListener(event, () => {
		const {lines, ydisp} = terminal.buffer, end = Math.min(ydisp + terminal.rows, lines.length);
		let screen = '';
		for (let y = ydisp; y < end; y++) {
			const goesOn = y + 1 < end && lines.get(y + 1).isWrapped;
			screen += lines.get(y).translateToString(!goesOn) + (goesOn ? '' : '\n');
		}
		element.dispatchEvent(new CustomEvent(event + '!', {detail: screen}));
	});
	return !!terminal;
}`

// linkTerminals links those that the last snapshot met, and reports whether it found any. The rest are read from their elements.
func linkTerminals(ctx context.Context, doc *page.Document) (linked bool) {
	defer doc.Release()
	terminals, _ := doc.CallForNodes(ctx, "takeUnlinked") // the next call meets the same failure
	for _, terminal := range terminals {
		found, _ := doc.SearchClosures(ctx, terminal.ID, linkTerminal, injected.TerminalEvent)
		linked = linked || found
	}
	return linked
}
