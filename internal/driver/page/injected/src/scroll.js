// Scrolling whatever a person's wheel would scroll.

import { wheeled } from './box.js';
import { closestDrawn, elementAt, queryDeep } from './dom.js';
import { noteScroll } from './settle.js';

/** @param {Element} el @param {boolean} sideways */
function canScroll(el, sideways) {
  const style = getComputedStyle(el), overflow = sideways ? style.overflowX : style.overflowY;
  const room = sideways ? el.scrollWidth - el.clientWidth : el.scrollHeight - el.clientHeight;
  if (el === document.scrollingElement) return room > 1 && overflow !== 'hidden' && getComputedStyle(document.body).overflowY !== 'hidden';
  return room > 1 && (overflow === 'auto' || overflow === 'scroll' || wheeled.has(el));
}

/** An application often keeps its window still and scrolls a pane. @param {boolean} sideways */
function mainScroller(sideways) {
  const page = document.scrollingElement ?? document.documentElement;
  const middle = closestDrawn(elementAt(innerWidth / 2, innerHeight / 2), el => canScroll(el, sideways));
  if (middle?.$closest('dialog,[role$=dialog]')) return middle;
  if (canScroll(page, sideways)) return page;
  const panes = queryDeep(document, 'body,body *').filter(el => el.clientHeight > 40 && canScroll(el, sideways));
  return middle ?? panes.sort((a, b) => b.clientWidth * b.clientHeight - a.clientWidth * a.clientHeight)[0] ?? page;
}

/** @type {Element | null} */
let lastScroller = null;

/**
 * Returns how far it went.
 * @param {Element | null} target @param {boolean} sideways @param {number} pixels @param {number} screens
 */
export function scrollPane(target, sideways, pixels, screens) {
  const pane = lastScroller = target && closestDrawn(target, el => canScroll(el, sideways)) || mainScroller(sideways);
  const position = () => sideways ? pane.scrollLeft : pane.scrollTop, before = position();
  const amount = pixels + screens * (sideways ? pane.clientWidth : pane.clientHeight);
  pane.scrollBy({ [sideways ? 'left' : 'top']: amount, behavior: 'instant' });
  noteScroll();
  return Math.round(position() - before);
}

/** The room left before and after the pane last scrolled, which may have grown since. @param {boolean} sideways */
export function scrollRoom(sideways) {
  if (!lastScroller) return [0, 0];
  const { scrollLeft, scrollTop, scrollWidth, scrollHeight, clientWidth, clientHeight } = lastScroller;
  const at = sideways ? scrollLeft : scrollTop, room = sideways ? scrollWidth - clientWidth : scrollHeight - clientHeight;
  return [Math.round(Math.abs(at)), Math.round(room - Math.abs(at))];
}
