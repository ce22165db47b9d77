// Takes a snapshot: a line for each text and each control that is drawn.

import { boxOf } from './box.js';
import { LINE_HOVERED } from './constants.js';
import { beginSnapshot, endSnapshot } from './element_ids.js';
import { pairLabels } from './labelling.js';
import { markBlocked } from './modal.js';
import { keepIds } from './redraw.js';
import { SnapshotBuilder } from './snapshot_builder.js';

/** @typedef {import('./lines.js').Line} Line */

/** Those of the last snapshot of the whole page, until the document changes. @type {Line[]} */
let lastLines = [];
const firstChange = new MutationObserver(() => {
  firstChange.disconnect();
  lastLines = [];
});

let hasCanvas = false;

/** Whether the last snapshot of the whole page had a canvas in the viewport. */
export const showsCanvas = () => hasCanvas;

/** The lines around an element, from the last snapshot if that still holds. @param {Element} el */
export function linesWith(el) {
  return el.$getRootNode() === document && lastLines.some(line => line.el === el) ? lastLines : takeSnapshot(null);
}

/** @param {Element | null} scope */
function walk(scope) {
  const builder = new SnapshotBuilder(), root = scope ?? document.documentElement, box = root && boxOf(root);
  builder.survey(document);
  if (scope && scope.$getRootNode() !== document) builder.survey(/** @type {ShadowRoot} */ (scope.$getRootNode()));
  if (box?.parent) builder.element(root, box.parent);
  else if (box) builder.children(box, 'html');
  builder.out.flush();
  return builder;
}

/**
 * Returns the lines of the page, or of one element of it.
 * @param {Element | null} scope
 */
export function takeSnapshot(scope) {
  beginSnapshot();
  let builder = walk(scope);
  // A cover may come after its text in the document.
  if (builder.covers.finish(!scope)) builder = walk(scope);
  builder.units.markBold();
  const lines = pairLabels(builder.out.all, builder.unnamed);
  for (const line of builder.hovered.length ? lines : []) {
    if (line.unit && builder.hovered.some(el => el.$contains(line.el))) line.flags |= LINE_HOVERED;
  }
  if (!scope) {
    if (builder.dialogs.length) markBlocked(lines, builder.dialogs);
    keepIds(lines);
    endSnapshot();
    hasCanvas = builder.hasCanvas;
    lastLines = lines;
    firstChange.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  }
  return lines;
}
