// Finds what a person's wheel would scroll, and measures how far it went.

import { intersect, overlaps, viewport, wheeled } from './box.js';
import { closestDrawn, elementAt, holds, queryDeep } from './dom.js';
import { identify, titleOf } from './element_ids.js';
import { nextFrame, noteScroll } from './settle.js';

const MIN_PANE_HEIGHT = 40;
const QUIET_FRAMES = 4;
const MAX_FRAMES = 60;

const pagePane = () => document.scrollingElement ?? document.documentElement;

/** @param {Element} el @param {boolean} sideways */
function scrollsNatively(el, sideways) {
  const style = getComputedStyle(el), overflow = sideways ? style.overflowX : style.overflowY;
  const room = sideways ? el.scrollWidth - el.clientWidth : el.scrollHeight - el.clientHeight;
  if (el === pagePane()) return room > 1 && overflow !== 'hidden' && getComputedStyle(document.body).overflowY !== 'hidden';
  return room > 1 && (overflow === 'auto' || overflow === 'scroll');
}

/** @param {Element} el @param {boolean} sideways */
const takesWheel = (el, sideways) => scrollsNatively(el, sideways) || wheeled.has(el) || el.$matches('canvas,iframe,embed');

/** @param {Element} el */
function shownPart(el) {
  const { left, top, right, bottom } = intersect(el.$getBoundingClientRect(), viewport());
  return { x: (left + right) / 2, y: (top + bottom) / 2, size: Math.max(right - left, 0) * Math.max(bottom - top, 0) };
}

/** A pane in a background tab, or under a cover, gets no wheel. @param {Element} el */
function isOnTop(el) {
  const { x, y } = shownPart(el);
  return overlaps(el.$getBoundingClientRect(), viewport()) && holds(el, elementAt(x, y));
}

/** An application often keeps its window still and scrolls a pane. @param {boolean} sideways */
function mainPane(sideways) {
  const middle = elementAt(innerWidth / 2, innerHeight / 2), native = closestDrawn(middle, el => scrollsNatively(el, sideways));
  if (native?.$closest('dialog,[role$=dialog]')) return native;
  if (scrollsNatively(pagePane(), sideways)) return pagePane();
  const largest = () => queryDeep(document, 'body,body *')
    .filter(el => el.clientHeight > MIN_PANE_HEIGHT && takesWheel(el, sideways) && isOnTop(el))
    .sort((a, b) => shownPart(b).size - shownPart(a).size)[0];
  return native ?? closestDrawn(middle, el => takesWheel(el, sideways)) ?? largest() ?? pagePane();
}

/**
 * The scroll that is under way. A script may scroll by moving its content, of which anchor is a part.
 * @type {{pane: Element, sideways: boolean, start: number, anchor: Element | null, anchorAt: number} | null}
 */
let current = null;

/** @param {Element} el @param {boolean} sideways */
const positionOf = (el, sideways) => sideways ? el.scrollLeft : el.scrollTop;

/** @param {Element} el @param {boolean} sideways */
const edgeOf = (el, sideways) => el.$getBoundingClientRect()[sideways ? 'left' : 'top'];

/**
 * Scrolls a native pane. For any other, it returns where to turn the wheel, or the frame to ask instead.
 * @param {Element | null} target @param {boolean} sideways @param {number} pixels @param {number} screens
 */
export function beginScroll(target, sideways, pixels, screens) {
  const pane = target && closestDrawn(target, el => takesWheel(el, sideways)) || mainPane(sideways);
  const amount = pixels + screens * (sideways ? pane.clientWidth : pane.clientHeight);
  const isNative = pane === pagePane() || scrollsNatively(pane, sideways);
  if (!isNative && !isOnTop(pane)) pane.scrollIntoView({ block: 'nearest', behavior: 'instant' });
  const { x, y } = shownPart(pane), anchor = isNative ? null : elementAt(x, y);
  current = { pane, sideways, start: positionOf(pane, sideways), anchor, anchorAt: anchor ? edgeOf(anchor, sideways) : 0 };
  noteScroll();
  if (isNative) pane.scrollBy({ [sideways ? 'left' : 'top']: amount, behavior: 'instant' });
  return { wheelAt: isNative ? null : { x, y }, amount, frame: pane.$matches('iframe') ? identify(pane, '').id : 0 };
}

/** Resolves once a frame has passed with no scroll, since the wheel's is animated. */
export async function scrollEnded() {
  let quietFrames = 0;
  const listening = new AbortController();
  addEventListener('scroll', () => quietFrames = 0, { capture: true, passive: true, signal: listening.signal });
  for (let frames = 0; quietFrames++ < QUIET_FRAMES && frames < MAX_FRAMES; frames++) await nextFrame();
  listening.abort();
}

/** How far the pane has gone, and the room before and after it. moved is null if only the picture can tell. */
export function endScroll() {
  if (!current) return { moved: null };
  const { pane, sideways, start, anchor, anchorAt } = current, at = positionOf(pane, sideways);
  if (anchor && at === start) {
    const shift = anchor.$isConnected ? Math.round(anchorAt - edgeOf(anchor, sideways)) : 0;
    return { moved: shift || null, pane: titleOf(pane) };
  }
  const length = sideways ? pane.scrollWidth - pane.clientWidth : pane.scrollHeight - pane.clientHeight;
  return { moved: Math.round(at - start), room: [Math.round(Math.abs(at)), Math.round(length - Math.abs(at))] };
}
