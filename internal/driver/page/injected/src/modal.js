// Finds the dialog that blocks the page, and marks the lines that are out of reach behind it.

import { intersect, overlaps, viewport } from './box.js';
import { LINE_BLOCKED, LINE_LIVE, LINE_MODAL } from './constants.js';
import { elementAt, holds } from './dom.js';

/** @typedef {import('./lines.js').Line} Line */

const MAX_PROBES = 300;

/** @param {Line} line */
function isOnTop(line) {
  const { left, top, right, bottom } = intersect(line.rect, viewport());
  const hit = elementAt((left + right) / 2, (top + bottom) / 2);
  return holds(line.el, hit);
}

/** Whether one backdrop, or the dialog itself, is under each corner that has no toast. @param {Element} dialog */
function hasBackdrop(dialog) {
  const right = document.documentElement.clientWidth - 24, bottom = innerHeight - 24;
  const hits = [elementAt(4, 4), elementAt(right, 4), elementAt(4, bottom), elementAt(right, bottom)];
  const others = new Set(hits.filter(hit => !holds(dialog, hit) && !hit?.$closest('[role=alert],[role=status],[aria-live]')));
  if (others.has(document.body) || others.has(document.documentElement)) return getComputedStyle(document.body).pointerEvents === 'none';
  return others.size <= 1;
}

/**
 * Pages often say aria-modal of banners that block nothing, so the hit test decides.
 * @param {Line[]} lines @param {Line[]} dialogs
 */
export function markBlocked(lines, dialogs) {
  const view = viewport();
  const dialog = dialogs.findLast(
    line => overlaps(line.rect, view) && isOnTop(line) && (line.el.$matches(':modal') || hasBackdrop(line.el)),
  );
  const start = dialog ? lines.indexOf(dialog) : -1;
  if (!dialog || start < 0) return;
  let end = start + 1;
  while ((lines[end]?.depth ?? 0) > dialog.depth) end++;
  const outside = [...lines.slice(0, start), ...lines.slice(end)];
  const inView = outside.filter(line => overlaps(line.rect, view));
  // Menus and toasts that a dialog opens are drawn over it, from the end of the page.
  const reachable = new Set(inView.slice(-MAX_PROBES).filter(isOnTop));
  if (!dialog.el.$matches(':modal') && inView.length > 0 && reachable.has(/** @type {Line} */ (inView[0]))) return;
  dialog.flags |= LINE_MODAL;
  dialog.state += ' (the page behind it is blocked)';
  for (const line of outside) {
    if (!reachable.has(line) && !(line.flags & LINE_LIVE)) line.flags |= LINE_BLOCKED;
  }
}
