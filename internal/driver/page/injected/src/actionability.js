// Actionability: finds a point at which a click would hit an element, or says why there is none.

import { boxOf, intersect, isVisible, overlaps, viewport } from './box.js';
import { COMBOBOXES, wrapperOf } from './combobox.js';
import { closestDrawn, drawnParent, elementAt, holds } from './dom.js';
import { codeEditorOf } from './editors.js';
import { knownRole, titleOf } from './element_ids.js';
import { labelsOf } from './names.js';
import { controlRole, isField } from './roles.js';
import { isAnimated, nextFrame, noteScroll } from './settle.js';
import { hasStandIn } from './stand_in.js';

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {{problem: string, passing?: boolean}} Problem passing means that it will end by itself.
 */

/** Fractions of a box to try, the middle first. */
const SAMPLE_POINTS = [[0.5, 0.5], [0.25, 0.5], [0.75, 0.5], [0.5, 0.2], [0.5, 0.8], [0.06, 0.5], [0.94, 0.5], [0.03, 0.1], [0.97, 0.9]];
/** Sticky bars cover one edge or another. @type {ScrollLogicalPosition[]} */
const ALIGNMENTS = ['center', 'end', 'start'];

/** What a person would point at to use el. @param {Element} el @returns {Element} */
export function surfaceOf(el) {
  if (hasStandIn(el)) return labelsOf(el).find(isVisible) ?? (el.$getBoundingClientRect().width >= 3 ? el : drawnParent(el) ?? el);
  if (el.$matches(COMBOBOXES) && (el.$getBoundingClientRect().width < 20 || !isVisible(el))) return wrapperOf(el);
  return isField(controlRole(el)) && codeEditorOf(el) || el;
}

/** Transparent fields are used all the same, and so are buttons that fade in under the pointer. @param {Element} el */
function canBePointedAt(el) {
  if (isVisible(el)) return true;
  const parent = drawnParent(el), box = parent && boxOf(parent);
  return (
    !!box &&
    el.$matches('input,select') &&
    el.$checkVisibility({ visibilityProperty: true }) &&
    overlaps(el.$getBoundingClientRect(), box.clip)
  );
}

/**
 * Whether input that lands on hit reaches el, and nothing else that would act on it.
 * @param {Element} el @param {Element | null} hit
 * @param {boolean} [strictly] A control inside el does not count, as a row's Delete button must not.
 */
export function reaches(el, hit, strictly = false) {
  if (!hit) return false;
  const surface = surfaceOf(el), label = hit.$closest('label');
  const owner = holds(el, hit) ? el : holds(surface, hit) ? surface : label?.control === el ? label : null;
  if (owner) {
    const inner = closestDrawn(hit, outer => outer === owner || knownRole(outer));
    return inner === owner || inner === el || !strictly && owner.$localName !== 'label' || codeEditorOf(hit) !== null;
  }
  if (el.$matches(COMBOBOXES) && holds(wrapperOf(el), hit) && !strictly) {
    return !closestDrawn(hit, outer => outer !== el && controlRole(outer) === 'button' && holds(wrapperOf(el), outer));
  }
  if (!controlRole(el)) return hit === closestDrawn(el, controlRole);
  // A field may lie under its own placeholder or its own styled picture.
  const wrapper =
    el.$matches('input,textarea,select') &&
    !controlRole(hit) &&
    [el.$parentElement, el.$parentElement?.$parentElement].find(outer => outer?.$contains(hit));
  const height = el.$getBoundingClientRect().height;
  return (
    !!wrapper &&
    wrapper !== document.body &&
    wrapper.$getBoundingClientRect().height < 2 * height + 40 &&
    getComputedStyle(hit).position !== 'fixed'
  );
}

/** @param {Element} el @param {Element} surface @returns {{point?: Point, cover?: Element | null}} */
function probe(el, surface) {
  const content = new Range();
  content.selectNodeContents(surface);
  const areas = [...surface.getClientRects(), ...content.getClientRects()].slice(0, 6).filter(rect => overlaps(rect, viewport()));
  /** @type {Element | null} */
  let cover = null;
  for (const strictly of [true, false]) {
    for (const { left, top, right, bottom } of areas.map(rect => intersect(rect, viewport()))) {
      for (const [across = 0, down = 0] of SAMPLE_POINTS) {
        const x = Math.floor(left + (right - left) * across), y = Math.floor(top + (bottom - top) * down), hit = elementAt(x, y);
        if (reaches(el, hit, strictly)) return { point: { x, y } };
        cover ??= hit;
      }
    }
  }
  return { cover };
}

/** @param {Element} el @param {Element | null | undefined} cover */
export function coverProblem(el, cover) {
  const modal = document.$querySelector('dialog:modal');
  if (modal && !holds(modal, el)) return `is blocked by ${titleOf(modal)}; close that first`;
  if (!cover) return 'cannot be scrolled into view';
  if (getComputedStyle(el).pointerEvents === 'none') return 'takes no pointer input';
  if (holds(cover, el)) return 'is cut off by what surrounds it';
  const layer = closestDrawn(
    cover, outer => outer.$matches('dialog,[role$=dialog]') || /fixed|sticky/.test(getComputedStyle(outer).position),
  );
  return `is covered by ${titleOf(layer && !holds(layer, el) ? layer : cover)}; close that first`;
}

/** @param {DOMRect | null} a @param {DOMRect} b */
function hasNotMoved(a, b) {
  return a !== null && Math.abs(a.x - b.x) + Math.abs(a.y - b.y) + Math.abs(a.width - b.width) + Math.abs(a.height - b.height) < 1;
}

/**
 * @param {import('./element_ids.js').Entry} entry
 * @param {number} attempt Above 0, scroll even if nothing in this frame is in the way.
 * @returns {Promise<Point | Problem>}
 */
export async function findClickPoint(entry, attempt) {
  const { el } = entry, surface = surfaceOf(el);
  if (!canBePointedAt(surface)) return { problem: 'is not visible', passing: isAnimated(surface) };
  if (isAnimated(surface)) return { problem: 'is still moving', passing: true };
  // Where it has stayed since the last snapshot, no frame need pass to show that it is at rest.
  let rect = surface.$getBoundingClientRect();
  if (!hasNotMoved(entry.rect, rect)) {
    const before = rect;
    await nextFrame();
    rect = surface.$getBoundingClientRect();
    // An endless pulse never rests, but leaves the middle where it is.
    const drift = Math.hypot(rect.left + rect.right - before.left - before.right, rect.top + rect.bottom - before.top - before.bottom) / 2;
    if (drift > 1 || !el.$isConnected) return { problem: 'is still moving' };
  }
  let found = attempt ? {} : probe(el, surface);
  for (let i = 0; !found.point && i < ALIGNMENTS.length; i++) {
    surface.scrollIntoView({
      block: ALIGNMENTS[(i + Math.max(attempt - 1, 0)) % ALIGNMENTS.length], inline: i ? 'center' : 'nearest', behavior: 'instant',
    });
    const before = rect;
    rect = surface.$getBoundingClientRect();
    // Menus that close on scroll, and headers that appear on it, do so in the next frame.
    if (attempt || !hasNotMoved(before, rect)) await nextFrame();
    noteScroll();
    found = probe(el, surface);
  }
  entry.rect = surface.$getBoundingClientRect();
  return found.point ?? { problem: coverProblem(el, found.cover) };
}

/**
 * Takes a point in a frame's viewport to ours, through borders, zoom and transforms.
 * @param {HTMLElement} frame @param {Point} point @returns {Point}
 */
export function outOfFrame(frame, { x, y }) {
  let matrix = new DOMMatrix();
  for (let /** @type {Element | null} */ el = frame; el; el = drawnParent(el)) {
    const { transform, rotate, scale, zoom } = getComputedStyle(el);
    const [scaleX = 1, scaleY = scaleX] = scale === 'none' ? [] : scale.split(' ').map(Number);
    matrix = new DOMMatrix()
      .scale(Number(zoom) || 1)
      .rotate(parseFloat(rotate) || 0)
      .scale(scaleX, scaleY)
      .multiply(new DOMMatrix(transform))
      .multiply(matrix);
  }
  const style = getComputedStyle(frame), rect = frame.$getBoundingClientRect();
  const dx = x + frame.clientLeft + parseFloat(style.paddingLeft) - frame.offsetWidth / 2;
  const dy = y + frame.clientTop + parseFloat(style.paddingTop) - frame.offsetHeight / 2;
  return { x: rect.left + rect.width / 2 + matrix.a * dx + matrix.c * dy, y: rect.top + rect.height / 2 + matrix.b * dx + matrix.d * dy };
}
