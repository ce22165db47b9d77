// Inputs that a page hides, and draws a label or a picture for.

import { isVisible } from './box.js';
import { drawnParent } from './dom.js';

const MIN_SIZE = 3;
const MAX_WRAPPERS = 2;

/** @param {Element} el */
function isTiny(el) {
  const { width, height } = el.$getBoundingClientRect();
  return width < MIN_SIZE && height < MIN_SIZE && el.$checkVisibility();
}

/** The wrapper of one pixel that hides an input from the eye, but not from a screen reader. @param {Element} el */
function clippedWrapperOf(el) {
  for (let outer = drawnParent(el), height = 0; outer && height < MAX_WRAPPERS; outer = drawnParent(outer), height++) {
    if (isTiny(outer) && getComputedStyle(outer).overflow !== 'visible') return outer;
  }
  return null;
}

/** Whether a person works this input through something else that is drawn in its place. @param {Element} el */
export function hasStandIn(el) {
  if (!(el instanceof HTMLInputElement) || el.type !== 'checkbox' && el.type !== 'radio' && el.type !== 'file' && el.type !== 'range') {
    return false;
  }
  const rect = el.$getBoundingClientRect();
  return rect.width < MIN_SIZE || rect.height < MIN_SIZE || rect.right < 0 || clippedWrapperOf(el) !== null ||
    !el.$checkVisibility({ opacityProperty: true, visibilityProperty: true }) ||
    getComputedStyle(el).position === 'absolute' && !isVisible(el);
}

/** What is drawn around a hidden input: a slider's thumb, or the picture of a box. @param {Element} el */
export function pictureOf(el) {
  const wrapper = clippedWrapperOf(el);
  return !wrapper && el.$getBoundingClientRect().width >= MIN_SIZE ? el : drawnParent(wrapper ?? el) ?? el;
}

/** The painted box that takes the clicks for a text field that nobody sees, as a terminal does. @param {Element} el */
export function hostOfSink(el) {
  let host = drawnParent(el);
  for (let height = 0; host && height < 3 && host.$getBoundingClientRect().height < 20; height++) host = drawnParent(host);
  return host && host !== document.body && isVisible(host) ? host : null;
}
