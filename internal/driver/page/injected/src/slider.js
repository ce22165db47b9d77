// Reads a slider or a spinbutton, and finds the track that a slider's thumb moves on.

import { surfaceOf } from './actionability.js';
import { closestDrawn } from './dom.js';

const MIN_TRACK_RATIO = 3;
const MIN_TRACK_LENGTH = 40;

/** @param {Element} el */
export function rangeOf(el) {
  const native = el instanceof HTMLInputElement ? el : null;
  /** @param {string} name @param {string | undefined} own @param {number | null} otherwise */
  const number = (name, own, otherwise) => {
    const text = own || el.$getAttribute('aria-value' + name);
    return text && Number.isFinite(Number(text)) ? Number(text) : otherwise;
  };
  const defaultMax = el.$getAttribute('role') === 'spinbutton' ? -Number.MAX_VALUE : 100; // a spinbutton may have no limits
  return {
    now: number('now', native?.value, 0), min: number('min', native?.min, 0), max: number('max', native?.max, defaultMax),
    text: el.$getAttribute('aria-valuetext') ?? '',
  };
}

/** @param {DOMRect} rect */
const isOblong = ({ width, height }) => Math.max(width, height) >= Math.max(MIN_TRACK_RATIO * Math.min(width, height), MIN_TRACK_LENGTH);

/** The points of the lowest and the highest value. @param {Element} el the thumb, or the whole slider */
export function trackOf(el) {
  const thumb = surfaceOf(el), size = thumb.$getBoundingClientRect();
  const track = isOblong(size) ? thumb : closestDrawn(thumb, outer => {
    const { width, height } = outer.$getBoundingClientRect();
    return width >= MIN_TRACK_RATIO * size.width || height >= MIN_TRACK_RATIO * size.height;
  }) ?? thumb;
  const { left, top, right, bottom, width, height } = track.$getBoundingClientRect();
  const x = size.left + size.width / 2, y = size.top + size.height / 2, hasThumb = track !== thumb;
  if (el.$getAttribute('aria-orientation') === 'vertical' || height > width) {
    return { low: { x, y: bottom }, high: { x, y: top }, hasThumb };
  }
  const [low, high] = getComputedStyle(track).direction === 'rtl' ? [right, left] : [left, right];
  return { low: { x: low, y }, high: { x: high, y }, hasThumb };
}

/**
 * Puts a native slider one step from a value, with no event, so that one arrow key gives the page a trusted change.
 * @param {HTMLInputElement} el @param {string} value
 */
export function approach(el, value) {
  const trial = /** @type {HTMLInputElement} */ (el.cloneNode());
  trial.value = value;
  if (!value.trim() || Number(trial.value) !== Number(value)) {
    return { problem: `takes a number from ${Number(el.min || 0)} to ${Number(el.max || 100)} in steps of ${Number(el.step) || 1}` };
  }
  if (Number(el.value) === Number(value) || el.step === 'any') return {};
  const rises = Number(value) > Number(el.value);
  if (rises) trial.stepDown();
  else trial.stepUp();
  el.value = trial.value;
  return { key: rises ? 'ArrowUp' : 'ArrowDown' };
}
