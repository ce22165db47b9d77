// One direction in which a table's rows scroll. Positions are measured from the start of what scrolls.

import { drawnParent, elementAt } from './dom.js';

/** How far above a row a box that hides its overflow may be, and still count as its pane. */
const MAX_HIDDEN_HEIGHT = 4;

/** A row of a CSS grid has no box, and lies where its cells do. @param {Element} el */
export function rectOf(el) {
  const rect = el.$getBoundingClientRect();
  if (rect.width || rect.height) return rect;
  const range = new Range();
  range.selectNodeContents(el);
  return range.getBoundingClientRect();
}

export class Pane {
  /** @param {Element} el @param {'x' | 'y'} axis */
  constructor(el, axis) {
    this.el = el;
    this.isVertical = axis === 'y';
    /** Right-to-left content scrolls to negative offsets. */
    this.sign = axis === 'x' && getComputedStyle(el).direction === 'rtl' ? -1 : 1;
    this.original = this.offset;
  }

  get offset() { return this.isVertical ? this.el.scrollTop : this.sign * this.el.scrollLeft; }
  get size() { return this.isVertical ? this.el.clientHeight : this.el.clientWidth; }
  get extent() { return this.isVertical ? this.el.scrollHeight : this.el.scrollWidth; }
  get isAtEnd() { return this.offset + this.size >= this.extent - 1; }
  get isPage() { return this.el === document.scrollingElement; }

  /** Reports whether it moved. @param {number} offset */
  scrollTo(offset) {
    const before = this.offset;
    this.el.scrollTo({ [this.isVertical ? 'top' : 'left']: this.sign * offset, behavior: 'instant' });
    return this.offset !== before;
  }

  /** Makes a function that says where an element begins and ends, until the pane is scrolled again. */
  ruler() {
    const area = this.isPage ? new DOMRect(0, 0, innerWidth, innerHeight) : this.el.$getBoundingClientRect(), offset = this.offset;
    return (/** @type {Element} */ el) => {
      const rect = rectOf(el);
      const start = offset + (this.isVertical ? rect.top - area.top : this.sign > 0 ? rect.left - area.left : area.right - rect.right);
      return { start, end: start + (this.isVertical ? rect.height : rect.width) };
    };
  }
}

/**
 * The nearest box that scrolls any of the elements. Pinned cells are outside the one that scrolls sideways.
 * @param {Element[]} elements @param {'x' | 'y'} axis
 */
export function paneOf(elements, axis) {
  const canvas = elements[0]?.$closest('canvas');
  for (const start of canvas ? [coverOf(canvas)] : elements) {
    for (let /** @type {Element | null} */ el = start, height = 0; el && el !== document.documentElement; el = drawnParent(el), height++) {
      if (scrolls(el, axis, height <= MAX_HIDDEN_HEIGHT) && (canvas || el !== start)) return new Pane(el, axis);
    }
  }
  const page = document.scrollingElement && new Pane(document.scrollingElement, axis);
  return page && page.extent > page.size + 1 && !canvas ? page : null;
}

/** A canvas is scrolled by an empty box that lies over it. @param {Element} canvas */
function coverOf(canvas) {
  const rect = canvas.$getBoundingClientRect();
  for (let outer = drawnParent(canvas), height = 0; outer && height < MAX_HIDDEN_HEIGHT; outer = drawnParent(outer), height++) {
    const cover = [outer, ...outer.$querySelectorAll(':scope>*,:scope>*>*')].find(el => scrolls(el, 'y', false) || scrolls(el, 'x', false));
    if (cover) return cover;
  }
  return elementAt(rect.left + rect.width / 2, rect.top + rect.height / 2) ?? canvas;
}

/** @param {Element} el @param {'x' | 'y'} axis @param {boolean} mayHide A list with its own scrollbar hides far more than it shows. */
function scrolls(el, axis, mayHide) {
  const [size, extent] = axis === 'y' ? [el.clientHeight, el.scrollHeight] : [el.clientWidth, el.scrollWidth];
  if (extent <= size + 1 || !size) return false;
  if (el === document.body && getComputedStyle(document.documentElement).overflow === 'visible') return false; // the viewport has it
  const overflow = getComputedStyle(el)[axis === 'y' ? 'overflowY' : 'overflowX'];
  return overflow === 'hidden' ? mayHide && axis === 'y' && size > 100 && extent > 3 * size : /auto|scroll/.test(overflow);
}
