// Where to let go of a dragged element, and where it ended up.

import { closestDrawn, drawnParent, holds, looksLike } from './dom.js';
import { titleOf } from './element_ids.js';

/** Lists that insert by the pointer's half need it past the middle, and trees that drop into a folder need it near. */
const PAST_MIDDLE = 0.1;
const NEAR_EDGE = 0.35;

/** @typedef {'' | 'before' | 'after'} Place */

/** The two items of one list that hold the elements, which may be handles or labels. @param {Element} source @param {Element} goal */
function itemsOf(source, goal) {
  const list = closestDrawn(source, outer => holds(outer, goal));
  const [from, to] = [source, goal].map(el => closestDrawn(el, outer => drawnParent(outer) === list));
  const isOneItem = !!from && !!to && from.$localName === to.$localName &&
    [[from, source], [to, goal]].every(([item, el]) => item && el && !holdsSeveral(item, el));
  return from && to && isOneItem ? { from, to } : null;
}

/** Whether a container is a list of its own, as a board's column is. @param {Element} container @param {Element} el */
function holdsSeveral(container, el) {
  const { height } = el.$getBoundingClientRect();
  return container !== el && (container.$getBoundingClientRect().height > 3 * height + 40 ||
    el.$localName !== 'td' && [el.$nextElementSibling, el.$previousElementSibling].some(other => other && isBelowOrAbove(el, other)));
}

/** @param {Element} el @param {Element} other */
function isBelowOrAbove(el, other) {
  return looksLike(el, other) && Math.abs(el.$getBoundingClientRect().top - other.$getBoundingClientRect().top) > 4;
}

/** Whether an item's list runs sideways. @param {Element} item */
function isInRow(item) {
  const neighbour = item.$nextElementSibling ?? item.$previousElementSibling;
  return !!neighbour && Math.abs(neighbour.$getBoundingClientRect().top - item.$getBoundingClientRect().top) < 4;
}

/** @param {Element} item @param {number} shift a share of its size, from its middle @param {number} [x] */
function pointIn(item, shift, x) {
  const { left, top, width, height } = item.$getBoundingClientRect();
  return isInRow(item)
    ? { x: left + width * (0.5 + shift), y: top + height / 2 }
    : { x: x ?? left + width / 2, y: top + height * (0.5 + shift) };
}

/** @param {Element} a @param {Element} b */
const precedes = (a, b) => !!(a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING);

/**
 * The point at which to let go, or null for the goal's own.
 * @param {Element | undefined} source none if it is in another frame @param {Element} goal @param {Place} place
 */
export function dropPoint(source, goal, place) {
  const items = source && itemsOf(source, goal), side = place === 'before' ? -1 : 1;
  if (!items) return place ? pointIn(goal, side * NEAR_EDGE) : null;
  const direction = precedes(items.from, items.to) ? 1 : -1, { left, width } = goal.$getBoundingClientRect();
  if (!place) return pointIn(items.to, direction * PAST_MIDDLE, left + width / 2);
  // Lists that swap put an item on the far side of the one that it is over, so the near side is reached from the neighbour.
  const over = side === direction ? items.to : side < 0 ? items.to.$previousElementSibling : items.to.$nextElementSibling;
  return pointIn(over ?? items.to, direction * NEAR_EDGE, left + width / 2);
}

/** The item of a list that an element is, or is the title or the handle of. @param {Element} el */
function cardOf(el) {
  const repeats = (/** @type {Element} */ item) =>
    [item.$nextElementSibling, item.$previousElementSibling].some(other => looksLike(item, other));
  return el.$closest('[draggable=true],li,tr') ?? closestDrawn(el, repeats) ?? el;
}

/** Says how the source fails to be at its place, or returns ''. @param {Element} source @param {Element} goal @param {Place} place */
export function misplacement(source, goal, place) {
  const items = itemsOf(source, goal), from = items?.from ?? cardOf(source), to = items?.to ?? cardOf(goal);
  const [first, second] = (place === 'before' ? [from, to] : [to, from]).map(el => el.$getBoundingClientRect());
  if (!first || !second) return '';
  // A list may sort by transforms, so the boxes decide and not the document's order.
  const gap = isInRow(to) ? second.left - first.right : second.top - first.bottom;
  const size = isInRow(to) ? Math.min(first.width, second.width) : Math.min(first.height, second.height);
  const isInLine = isInRow(to) || first.left < second.right && second.left < first.right;
  return isInLine && gap > -size / 2 && gap < size ? '' : `is not right ${place} ${titleOf(goal)}`;
}
