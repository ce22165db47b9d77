// What a person can see. Snapshots, text, tables and articles all descend the page through `enter`.

import { colorsIn } from './color.js';
import { coverOf } from './covers.js';
import { drawnParent } from './dom.js';
import { isLegible } from './legibility.js';
import { generatedText } from './stylesheets.js';

/**
 * @typedef {{left: number, top: number, right: number, bottom: number}} Area
 * @typedef {object} Box An element, with what it passes down to its content.
 * @property {Element} el
 * @property {Box | null} parent
 * @property {CSSStyleDeclaration} style
 * @property {string} display
 * @property {boolean} shown False under visibility: hidden, which a child can undo.
 * @property {Area} clip Where content can be seen, or be scrolled into sight.
 * @property {Area} absoluteClip The same for absolutely positioned content.
 * @property {boolean} scrolls
 * @property {number} opacity With that of its ancestors.
 * @property {number} blur In pixels.
 * @property {boolean} positioned
 * @property {boolean} movesApart Its content scrolls, or it stays while its parent's does.
 * @property {boolean} sunk It is in a negative z-index.
 * @property {boolean} [keepsLines] Whether its line breaks are drawn, once that is known.
 * @property {import('./color.js').Color | null} [backdrop] The colour behind it, once it is known.
 * @property {boolean} [showsText] Whether its own text could be read, once that is known.
 * @property {DOMRect} [textAt] Where its own text is, if that is known.
 */

const MIN_OPACITY = 0.05;
const MIN_TEXT_HEIGHT = 5;
const MIN_LETTER_AREA = 8;
const VISIBILITY = { checkVisibilityCSS: true };
const UNSKIPPED = { ...VISIBILITY, contentVisibilityAuto: true };
/** @type {Area} */
export const NOWHERE = { left: 0, top: 0, right: 0, bottom: 0 };
/** Elements that scroll by script, on the wheel. @type {WeakSet<Element>} */
export const wheeled = new WeakSet();
const textRange = new Range();

/** @returns {Area} */
export function viewport() {
  return { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
}

/** @param {Area} a @param {Area} b @returns {Area} */
export function intersect(a, b) {
  return {
    left: Math.max(a.left, b.left), top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right), bottom: Math.min(a.bottom, b.bottom),
  };
}

/** More than the one pixel that text for screen readers is given. @param {Area} a @param {Area} b */
export function overlaps(a, b) {
  return Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1.5 && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1.5;
}

/** @returns {Box} */
export function pageBox() {
  const el = document.documentElement, style = getComputedStyle(el);
  const bodyStyle = getComputedStyle(document.body ?? el);
  const { scrollWidth, scrollHeight } = document.scrollingElement ?? el;
  const left = (bodyStyle.direction === 'rtl' ? innerWidth - scrollWidth : 0) - scrollX;
  const clip = {
    left, top: -scrollY, right: left + Math.max(scrollWidth, innerWidth), bottom: Math.max(scrollHeight, innerHeight) - scrollY,
  };
  return {
    el, parent: null, style, display: 'block', shown: true, clip, absoluteClip: clip, scrolls: false, opacity: 1, blur: 0,
    positioned: false, movesApart: false, sunk: false,
  };
}

/**
 * The box of an element in the middle of the page, or null if nothing in it can be seen.
 * @param {Element} el @returns {Box | null}
 */
export function boxOf(el) {
  if (el === document.documentElement) return pageBox();
  const parent = drawnParent(el), outer = parent && boxOf(parent);
  return outer && enter(el, outer);
}

/** @param {Element} el @param {Box} parent @returns {Box | null} */
export function enter(el, parent) {
  const style = getComputedStyle(el), display = style.display;
  let shown = true;
  if (display === 'contents') shown = style.visibility === 'visible';
  else if (display === 'none') return null;
  else if (!el.$checkVisibility(UNSKIPPED)) {
    if (!el.$checkVisibility()) return null;
    shown = el.$checkVisibility(VISIBILITY);
  }
  /** @type {Box} */
  const box = {
    el, parent, style, display, shown, clip: parent.clip, absoluteClip: parent.absoluteClip, scrolls: false,
    opacity: parent.opacity * Number(style.opacity), blur: parent.blur, positioned: false, movesApart: false, sunk: parent.sunk,
    keepsLines: undefined, backdrop: undefined, showsText: undefined, textAt: undefined,
  };
  if (display === 'contents') return box;
  applyEffects(box);
  if (box.opacity < MIN_OPACITY) return null;
  if (display !== 'inline') applyClips(box);
  return box;
}

/** @param {Box} box */
function applyEffects(box) {
  const { filter, maskImage } = box.style;
  if (filter !== 'none') {
    for (const [, name, amount] of filter.matchAll(/(opacity|blur)\(([\d.e-]+)/g)) {
      if (name === 'blur') box.blur += Number(amount);
      else box.opacity *= Number(amount);
    }
  }
  if (maskImage !== 'none' && !maskImage.includes('url(')) box.opacity *= Math.max(0, ...colorsIn(maskImage).map(color => color[3]));
}

/** Whether a card that has been turned over shows its other side. @param {Box} box */
function facesAway(box) {
  let matrix = new DOMMatrix();
  for (let /** @type {Box | null} */ outer = box; outer;
    outer = outer.parent?.style.transformStyle === 'preserve-3d' ? outer.parent : null) {
    const { transform, rotate } = outer.style, [, axis, angle] = /^([xy]) (.+)$/.exec(rotate) ?? [];
    matrix = new DOMMatrix(axis ? `rotate${axis}(${angle})` : 'none').multiply(new DOMMatrix(transform)).multiply(matrix);
  }
  return matrix.m33 < 0;
}

/**
 * The box around what a clip-path leaves, or null if that is not known.
 * @param {string} path @param {DOMRect} rect @returns {Area | null}
 */
function clipPathArea(path, rect) {
  const [, shape, list = ''] = /^(inset|circle|ellipse|polygon)\(([^()]*?)(?: (?:round|at) [^()]*)?\)/.exec(path) ?? [];
  const lengths = list.match(/-?[\d.]+(px|%)/g) ?? [];
  /** @param {string | undefined} length @param {number} whole */
  const pixels = (length, whole) => parseFloat(length ?? '0') * (length?.endsWith('%') ? whole / 100 : 1);
  if (shape === 'inset') {
    const [top, right = top, bottom = top, left = right] = lengths;
    return {
      left: rect.left + pixels(left, rect.width), top: rect.top + pixels(top, rect.height),
      right: rect.right - pixels(right, rect.width), bottom: rect.bottom - pixels(bottom, rect.height),
    };
  }
  if (shape !== 'polygon') return lengths.some(radius => pixels(radius, rect.height) < 2) ? NOWHERE : null;
  const xs = lengths.filter((_, i) => i % 2 === 0).map(x => rect.left + pixels(x, rect.width));
  const ys = lengths.filter((_, i) => i % 2).map(y => rect.top + pixels(y, rect.height));
  return { left: Math.min(...xs), top: Math.min(...ys), right: Math.max(...xs), bottom: Math.max(...ys) };
}

/** @param {Box} box */
function applyClips(box) {
  const { el, style } = box, position = style.position;
  box.positioned = position !== 'static';
  box.movesApart = position === 'fixed' || position === 'sticky';
  if (box.positioned && style.zIndex.startsWith('-')) box.sunk = true;
  if (position === 'absolute' || position === 'fixed') {
    // A fixed element has an offset parent only inside a transform, where it moves with the page.
    box.clip = position === 'fixed' && !(el instanceof HTMLElement && el.offsetParent) ? viewport() : box.absoluteClip;
    const [top = 0, right = Infinity, bottom = Infinity, left = 0] =
      style.getPropertyValue('clip').match(/-?[\d.]+|auto(?=[,)])/g)?.map(Number) ?? [];
    if (right - left < 2 || bottom - top < 2) box.clip = NOWHERE;
  }
  if (style.backfaceVisibility === 'hidden' && facesAway(box)) box.clip = NOWHERE;
  const clipPath = style.clipPath, overflow = style.overflow;
  const area = clipPath === 'none' ? null : clipPathArea(clipPath, el.$getBoundingClientRect());
  if (area) box.clip = overlaps(area, box.clip) ? intersect(area, box.clip) : NOWHERE;
  // A field or a picture clips only itself. The body's overflow is the viewport's, unless the body really scrolls.
  if (
    overflow !== 'visible' &&
    !(el instanceof HTMLInputElement || el instanceof HTMLImageElement) &&
    (el !== document.body || box.parent?.style.overflow !== 'visible')
  ) {
    clipToOverflow(box);
  }
  if (position !== 'static') box.absoluteClip = box.clip;
}

/** @param {Box} box */
function clipToOverflow(box) {
  const { el, style } = box, rect = el.$getBoundingClientRect();
  if (!overlaps(rect, box.clip)) {
    box.clip = NOWHERE;
    return;
  }
  const clip = { ...box.clip }, x = style.overflowX, y = style.overflowY;
  /** @param {string} overflow */
  const scrolls = overflow => overflow === 'auto' || overflow === 'scroll' || overflow === 'hidden' && wheeled.has(el);
  // A reversed box scrolls backwards from its end, so the slack goes both ways.
  // A grid's header is scrolled by a script, to follow its body.
  if (scrolls(x) || x === 'hidden' && el.scrollWidth > el.clientWidth + 20 && el.$querySelector('th,[role=columnheader]')) {
    const slack = el.scrollWidth - el.clientWidth;
    [clip.left, clip.right] = [rect.left - slack, rect.right + slack];
  } else if (x !== 'visible') [clip.left, clip.right] = [Math.max(clip.left, rect.left), Math.min(clip.right, rect.right)];
  if (scrolls(y)) {
    const slack = el.scrollHeight - el.clientHeight;
    [clip.top, clip.bottom] = [rect.top - slack, rect.bottom + slack];
    box.scrolls = slack > 20;
    box.movesApart ||= box.scrolls;
  } else if (y !== 'visible') [clip.top, clip.bottom] = [Math.max(clip.top, rect.top), Math.min(clip.bottom, rect.bottom)];
  box.clip = clip;
}

/**
 * Where a text is drawn, or null if nobody could read it. It may still be under a cover.
 * @param {Text} node @param {Box} box
 * @param {DOMRect} [rect] where it is, if that is known: measuring is the slowest part of a snapshot
 */
export function placeOfText(node, box, rect) {
  if (!box.shown || box.clip === NOWHERE) return null;
  if (!rect) textRange.selectNodeContents(node);
  rect ??= textRange.getBoundingClientRect();
  if (rect.height < MIN_TEXT_HEIGHT || !overlaps(rect, box.clip)) return null;
  const area = rect.width * rect.height;
  if (area < MIN_LETTER_AREA * node.length && area < MIN_LETTER_AREA * node.data.replace(/\s+|\p{C}|\p{M}/gu, '').length) return null;
  box.showsText ??= !(box.display !== 'inline' && isFolded(box)) && isLegible(box, rect);
  return box.showsText ? rect : null;
}

/** Where a text is seen, or null. @param {Text} node @param {Box} box */
export function textRect(node, box) {
  const rect = placeOfText(node, box);
  return rect && !coverOf(node, rect) ? rect : null;
}

/** The words that CSS draws before or after an element. @param {Box} box @param {string} part @param {boolean} isName */
export function pseudoText(box, part, isName) {
  const style = getComputedStyle(box.el, part), { drawn, spoken } = generatedText(style), text = isName ? spoken : drawn;
  if (!/[\p{L}\p{N}]/u.test(text) || style.visibility !== 'visible' || parseFloat(style.fontSize) < MIN_TEXT_HEIGHT) return '';
  const rect = box.el.$getBoundingClientRect(), opacity = box.opacity * Number(style.opacity);
  const isAway = style.position === 'absolute' && (parseFloat(style.left) < -999 || parseFloat(style.width) < 2) ||
    style.transform.startsWith('matrix(0, 0');
  if (isAway || !overlaps(rect, box.clip) || !isLegible({ ...box, parent: box, style, opacity, backdrop: undefined }, rect)) return '';
  return style.display === 'inline' && text === drawn ? text : ` ${text} `;
}

/** Text under content-visibility: hidden is laid out when asked for its size. @param {Box} box */
function isFolded({ el, style }) {
  return el instanceof HTMLDetailsElement ? !el.open : style.contentVisibility === 'hidden';
}

/** @param {Box} box */
export function isBlock({ display }) {
  return !display.startsWith('inline') && display !== 'contents' && !display.startsWith('ruby');
}

/** A straight line's box has no height, but its stroke has. @param {Element} el */
export function paintedRect(el) {
  const rect = el.$getBoundingClientRect();
  if (!(el instanceof SVGElement) || Math.min(rect.width, rect.height) > 2 || Math.max(rect.width, rect.height) < 2) return rect;
  return new DOMRect(rect.x - 1, rect.y - 1, rect.width + 2, rect.height + 2);
}

/** Whether a person could see the element, perhaps after scrolling. @param {Element} el */
export function isVisible(el) {
  const box = el.$isConnected ? boxOf(el) : null;
  if (!box?.shown) return false;
  if (overlaps(paintedRect(el), box.clip)) return true;
  // A wrapper of floated or positioned content has no size of its own.
  textRange.selectNodeContents(el);
  return overlaps(textRange.getBoundingClientRect(), box.clip);
}
