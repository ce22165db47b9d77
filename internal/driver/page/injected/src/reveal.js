// Follows what the pointer brings into view, so that a recording hovers where the person had to.

import { closestDrawn, drawnChildren, drawnParent, holds } from './dom.js';

/** A menu may fade in, or open after a pause. */
const REVEAL_DELAYS = [80, 300, 700];
const RESURVEY_AFTER = 1000;
const MAX_UNSHOWN = 3000;
const POPUP_GAP = 40;

/** @param {Element} el */
const isDrawn = el =>
  el.$checkVisibility({ visibilityProperty: true, opacityProperty: true }) || getComputedStyle(el).display === 'contents';

/**
 * Whether what appeared belongs with what was hovered: in the document, or as a popup beside it.
 * @param {Element} hovered @param {Element} shown
 */
function belongsWith(hovered, shown) {
  const holder = drawnParent(shown);
  if (holder && !holder.$matches('html,body,main') && holds(holder, hovered) && holder.$matches(':hover')) return true;
  if (hovered.$closest('li,tr,[role=row]')?.$contains(shown)) return true;
  const a = hovered.$getBoundingClientRect();
  return [shown, shown.$firstElementChild, shown.$firstElementChild?.$firstElementChild].some(popup => {
    if (!popup || !/absolute|fixed/.test(getComputedStyle(popup).position)) return false;
    const b = popup.$getBoundingClientRect();
    return (
      b.height > 0 && b.width < innerWidth && Math.max(a.left - b.right, b.left - a.right, a.top - b.bottom, b.top - a.bottom) < POPUP_GAP
    );
  });
}

export class Reveals {
  /** The outermost elements that have been hidden, or were added. @type {Set<Element>} */
  #unshown = new Set();
  /**
   * Of those that are in view now, what was hovered when they came; null if something else brought them.
   * @type {Map<Element, Element | null>}
   */
  #causes = new Map();
  /** @type {Element | null} */
  #hovered = null;
  /** @type {Element | null} */
  #pressed = null;
  #surveyed = 0;

  constructor() {
    new MutationObserver(changes => {
      if (document.readyState === 'loading' || !this.#hovered) return;
      for (const node of changes.flatMap(change => [...change.addedNodes])) if (node instanceof Element) this.#watch(node);
      this.#checkRevealed(this.#hovered);
    }).observe(document, { childList: true, subtree: true });
    if (document.readyState === 'loading') addEventListener('DOMContentLoaded', () => this.#survey(document.documentElement));
    else this.#survey(document.documentElement);
  }

  /** @param {Element} el */
  #watch(el) {
    if (this.#unshown.size < MAX_UNSHOWN && !el.$matches('head,script,style,template,link,option')) this.#unshown.add(el);
  }

  /** @param {Element} el */
  #survey(el) {
    if (!isDrawn(el)) return this.#watch(el);
    for (const child of drawnChildren(el)) if (child instanceof Element) this.#survey(child);
  }

  /** @param {Element | null} hovered @param {Element | null} [before] What the pointer has just left. */
  #checkRevealed(hovered, before = null) {
    for (const el of this.#unshown) {
      if (!el.$isConnected) this.#unshown.delete(el);
      if (!el.$isConnected || !isDrawn(el)) this.#causes.delete(el);
      else if (!this.#causes.has(el)) {
        const cause = holds(el, hovered) ? before ?? drawnParent(el) : hovered;
        this.#causes.set(el, cause && !cause.$matches('html,body') && belongsWith(cause, el) ? cause : null);
        this.#survey(el);
      }
    }
  }

  /** @param {Element} el */
  entered(el) {
    if (this.#pressed && holds(this.#pressed, el)) return;
    this.#checkRevealed(el, this.#hovered);
    this.#hovered = el;
    this.#pressed = null;
    for (const delay of REVEAL_DELAYS) setTimeout(() => this.#hovered === el && this.#checkRevealed(el), delay);
    if (Date.now() - this.#surveyed < RESURVEY_AFTER) return;
    this.#surveyed = Date.now();
    this.#survey(document.documentElement);
  }

  /** What must be hovered, in order, for el to be in view. @param {Element} el @returns {Element[]} */
  #wayTo(el) {
    const shown = closestDrawn(el, outer => this.#causes.get(outer)), cause = shown && this.#causes.get(shown);
    if (!cause) return [];
    this.#causes.set(shown, null);
    return [...this.#wayTo(cause), cause];
  }

  /** What appears from here until the pointer leaves el is caused by the press. @param {Element} el */
  pressed(el) {
    this.#checkRevealed(this.#hovered);
    const way = this.#wayTo(el);
    this.#hovered = null;
    this.#pressed = el;
    for (const delay of [0, ...REVEAL_DELAYS]) setTimeout(() => this.#pressed === el && this.#checkRevealed(null), delay);
    return way;
  }
}
