// Actionability: finds a point at which a click would hit an element, or says why there is none.

import { boxOf, intersect, isVisible, overlaps, placeOfText, viewport } from './box.js';
import { COMBOBOXES, wrapperOf } from './combobox.js';
import { closestDrawn, drawnParent, elementAt, focused, holds } from './dom.js';
import { codeEditorOf } from './editors.js';
import { entryOf, knownRole, titleOf } from './element_ids.js';
import { labelsOf } from './names.js';
import { areaRect, imageOf } from './pictures.js';
import { controlRole, isField } from './roles.js';
import { rangesOf } from './selection.js';
import { isAnimated, nextFrame, noteScroll } from './settle.js';
import { hasStandIn, hostOfSink, pictureOf } from './stand_in.js';

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {{problem: string, passing?: boolean, final?: boolean, byPopup?: boolean}} Problem
 *   passing will end by itself, and final will not.
 */

/** Fractions of a box to try, the middle first. */
const SAMPLE_POINTS = [[0.5, 0.5], [0.25, 0.5], [0.75, 0.5], [0.5, 0.2], [0.5, 0.8], [0.06, 0.5], [0.94, 0.5], [0.03, 0.1], [0.97, 0.9]];
/** Fractions of an outline to try, and the pixels around each that may be inside a thin shape. */
const OUTLINE_POINTS = [0.5, 0.3, 0.7, 0.15, 0.85, 0.4, 0.6];
const NUDGES = [[0, 0], [2, 2], [-2, 2], [2, -2], [-2, -2]];
const MAX_SHAPES = 6;
/** Sticky bars cover one edge or another. @type {ScrollLogicalPosition[]} */
const ALIGNMENTS = ['center', 'end', 'start'];

/** What a person would point at to use el. @param {Element} el @returns {Element} */
export function surfaceOf(el) {
  if (el.$localName === 'area') return imageOf(el) ?? el;
  if (hasStandIn(el)) return (el.$matches('[type=range]') ? null : labelsOf(el).find(isVisible)) ?? pictureOf(el);
  if (el.$matches(COMBOBOXES) && (el.$getBoundingClientRect().width < 20 || !isVisible(el))) return wrapperOf(el);
  const mayBeSink = el.$localName === 'textarea' || el.$localName === 'input' && el === focused();
  return isField(controlRole(el)) && codeEditorOf(el) || mayBeSink && !isVisible(el) && hostOfSink(el) || el;
}

/** Transparent fields are used all the same, and so are buttons that fade in under the pointer. @param {Element} el */
function canBePointedAt(el) {
  if (isVisible(el)) return true;
  const painted = closestDrawn(drawnParent(el), boxOf), clip = painted && boxOf(painted)?.clip;
  const isOffered = el.$matches('input,select') || !!entryOf(el)?.line?.isTransparent;
  return !!clip && isOffered && el.$checkVisibility({ visibilityProperty: true }) && overlaps(el.$getBoundingClientRect(), clip);
}

/**
 * Whether input that lands on hit reaches el, and nothing else that would act on it.
 * @param {Element} el @param {Element | null} hit
 * @param {boolean} [strictly] A control inside el does not count, as a row's Delete button must not.
 */
export function reaches(el, hit, strictly = false) {
  if (!hit || el.$localName === 'area') return hit === el;
  const surface = surfaceOf(el), label = hit.$closest('label');
  const owner = holds(el, hit) ? el : holds(surface, hit) ? surface : label?.control === el ? label : null;
  if (owner) {
    const inner = closestDrawn(hit, outer => outer === owner || knownRole(outer));
    return inner === owner || inner === el || !strictly && owner.$localName !== 'label' || codeEditorOf(hit) !== null;
  }
  if (el.$matches(COMBOBOXES) && holds(wrapperOf(el), hit) && !strictly) {
    return !closestDrawn(hit, outer => outer !== el && controlRole(outer) === 'button' && holds(wrapperOf(el), outer));
  }
  if (isLabelOver(el, hit)) return true;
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

/** A diagram's label lets clicks through to the shape that it names. @param {Element} el @param {Element} hit */
function isLabelOver(el, hit) {
  if (controlRole(el) || el.$checkVisibility() && getComputedStyle(el).pointerEvents !== 'none') return false;
  const group = closestDrawn(el, outer => getComputedStyle(outer).pointerEvents !== 'none');
  return group !== null && group !== document.body && holds(group, hit) && !hit.$matches('svg');
}

/** @typedef {{el: Element, words: string} | null} Aim */

/** The words by which an element was last found, since a click on a text must land on them. @type {Aim} */
let aim = null;

/** @param {Aim} found */
export function aimAt(found) {
  aim = found;
}

/** @param {Element} el */
export const aimedWords = el => (aim?.el === el && rangesOf(el, aim.words).length ? aim.words : '');

/** Points on the outlines of a drawing, whose box is mostly not part of it. @param {Element} el @returns {Point[]} */
function outlinePoints(el) {
  const shapes = [el, ...el.$querySelectorAll('*')].filter(shape => shape instanceof SVGGeometryElement).filter(isVisible);
  return shapes.slice(0, MAX_SHAPES).flatMap(shape => OUTLINE_POINTS.flatMap(share => {
    const { x, y } = shape.getPointAtLength(shape.getTotalLength() * share).matrixTransform(shape.getScreenCTM() ?? undefined);
    return NUDGES.map(([dx = 0, dy = 0]) => ({ x: Math.round(x) + dx, y: Math.round(y) + dy }));
  }));
}

/** An icon's words are often clipped away. @param {Range} range */
function isDrawn({ startContainer: node }) {
  const box = node.$parentElement && boxOf(node.$parentElement);
  return !!box && node instanceof Text && !!placeOfText(node, box);
}

/** @param {Element} surface @param {Element} el @returns {Point[]} */
function samplePoints(surface, el) {
  const content = new Range();
  content.selectNodeContents(surface);
  const words = aim?.el === el ? rangesOf(el, aim.words).find(isDrawn) : undefined;
  const own = el instanceof HTMLAreaElement ? [areaRect(el, surface)] : words?.getClientRects();
  const areas = [...own ?? [...surface.getClientRects(), ...content.getClientRects()]].slice(0, 6);
  return areas.filter(rect => overlaps(rect, viewport())).map(rect => intersect(rect, viewport())).flatMap(({ left, top, right, bottom }) =>
    SAMPLE_POINTS.map(([x = 0, y = 0]) => ({ x: Math.floor(left + (right - left) * x), y: Math.floor(top + (bottom - top) * y) })));
}

/**
 * @param {Element} el @param {Element} surface @param {Point} [at] the only point to try, from the surface's top left
 * @returns {{point?: Point, cover?: Element | null}}
 */
export function probe(el, surface, at) {
  const { left, top } = surface.$getBoundingClientRect();
  const points = at ? [{ x: left + at.x, y: top + at.y }] : samplePoints(surface, el);
  if (!at && surface instanceof SVGElement) points.push(...outlinePoints(surface));
  /** @type {Element | null} */
  let cover = null;
  for (const strictly of [true, false]) {
    for (const point of points) {
      const hit = elementAt(point.x, point.y);
      if (reaches(el, hit, strictly)) return { point };
      cover ??= hit;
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

/** Whether a cover is part of a small layer that the resting pointer may be holding open. @param {Element} cover @param {Element} el */
function mayBeHoverPopup(cover, el) {
  const layer = closestDrawn(cover, outer => /absolute|fixed/.test(getComputedStyle(outer).position));
  if (!layer || holds(layer, el)) return false;
  const { width, height } = layer.$getBoundingClientRect();
  return width * height < innerWidth * innerHeight / 2;
}

/** @param {DOMRect | null} a @param {DOMRect} b */
function hasNotMoved(a, b) {
  return a !== null && Math.abs(a.x - b.x) + Math.abs(a.y - b.y) + Math.abs(a.width - b.width) + Math.abs(a.height - b.height) < 1;
}

/**
 * @param {import('./element_ids.js').Entry} entry
 * @param {number} attempt Above 0, scroll even if nothing in this frame is in the way.
 * @param {Point} [at] from the element's top left
 * @returns {Promise<Point | Problem>}
 */
export async function findClickPoint(entry, attempt, at) {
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
  if (at && (at.x > rect.width || at.y > rect.height)) {
    return { problem: `is ${Math.round(rect.width)}x${Math.round(rect.height)}, so ${at.x},${at.y} is outside it`, final: true };
  }
  let found = attempt ? {} : probe(el, surface, at);
  for (let i = 0; !found.point && i < ALIGNMENTS.length; i++) {
    surface.scrollIntoView({
      block: ALIGNMENTS[(i + Math.max(attempt - 1, 0)) % ALIGNMENTS.length], inline: i ? 'center' : 'nearest', behavior: 'instant',
    });
    const before = rect;
    rect = surface.$getBoundingClientRect();
    // Menus that close on scroll, and headers that appear on it, do so in the next frame.
    if (attempt || !hasNotMoved(before, rect)) await nextFrame();
    noteScroll();
    found = probe(el, surface, at);
  }
  entry.rect = surface.$getBoundingClientRect();
  return found.point ?? { problem: coverProblem(el, found.cover), byPopup: !!found.cover && mayBeHoverPopup(found.cover, el) };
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
