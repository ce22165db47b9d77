// Notices the changes that can alter a snapshot without making the browser compute a style or a layout.
// recall.go counts those that do.

import { trail } from './dom.js';
import { walk } from './walker.js';

/** @typedef {{roots: (Document | ShadowRoot)[], panes: Element[], fields: Element[], state: string}} Seen */

/** @type {Seen | null} */
let lastSeen = null;
const firstMutation = new MutationObserver(forgetSeen);

export function forgetSeen() {
  firstMutation.disconnect();
  lastSeen = null;
}

/** @param {Element} field */
function heldBy(field) {
  if (field instanceof HTMLSelectElement) return [...field.selectedOptions].map(option => option.index);
  const { value, checked, indeterminate, files } = /** @type {HTMLInputElement} */ (field);
  return [value, checked, indeterminate, files && [...files].map(file => file.name)];
}

/** @param {Element[]} panes @param {Element[]} fields */
function looseState(panes, fields) {
  return JSON.stringify([scrollX, scrollY, innerWidth, innerHeight, panes.map(pane => [pane.scrollLeft, pane.scrollTop]), fields.map(heldBy)]);
}

/** Walks the whole page, and notes what the lines rest on. */
export function walkAndNote() {
  forgetSeen();
  const met = trail.met = { roots: new Set(), panes: new Set(), skipped: false };
  try {
    const lines = walk(null);
    // The browser puts off styling what it skips, so its counts say nothing of that.
    if (met.skipped) return lines;
    const roots = [document, .../** @type {Set<ShadowRoot>} */ (met.roots)], panes = [.../** @type {Set<Element>} */ (met.panes)];
    const fields = lines.filter(({ id, el }) => id && (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement || el instanceof HTMLSelectElement)).map(line => line.el);
    for (const root of roots) firstMutation.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
    lastSeen = { roots, panes, fields, state: looseState(panes, fields) };
    return lines;
  } finally {
    trail.met = null;
  }
}

/** It also brings style and layout up to date, so that whatever was pending gets counted. */
export function isAsSeen() {
  if (firstMutation.takeRecords().length) forgetSeen();
  if (!lastSeen) return false;
  document.documentElement.getBoundingClientRect();
  const moves = lastSeen.roots.some(root => root.getAnimations().some(animation => animation.playState === 'running'));
  return !moves && lastSeen.state === looseState(lastSeen.panes, lastSeen.fields);
}
