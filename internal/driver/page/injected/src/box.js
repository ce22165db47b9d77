// What a person can see. Snapshots, text, tables and articles all descend the page through `enter`.

import { drawnParent } from './dom.js';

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
 * @property {string} [paint] The nearest background colour, once it is known.
 * @property {boolean} [showsText] Whether its own text could be read, once that is known.
 * @property {DOMRect} [textAt] Where its own text is, if that is known.
 */

const MIN_OPACITY = 0.05;
const WHITE = 'rgb(255, 255, 255)';
const TRANSPARENT = 'rgba(0, 0, 0, 0)';
const VISIBILITY = { checkVisibilityCSS: true };
const UNSKIPPED = { ...VISIBILITY, contentVisibilityAuto: true };
/** @type {Area} */
export const NOWHERE = { left: 0, top: 0, right: 0, bottom: 0 };
/** Elements that scroll by script, on the wheel. @type {WeakSet<Element>} */
export const wheeled = new WeakSet();
const textRange = new Range();
let defaultColor = '';
/** Whether the page is drawn on plain white. A frame is transparent, so it must be told. */
let onWhite = window === window.top;

/** @param {boolean} white */
export function setOnWhite(white) {
  onWhite = white || window === window.top;
}

/** @param {Box} box */
export const isOnWhite = box => paintOf(box) === WHITE && isPlainBehind(box);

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
  defaultColor = bodyStyle.color;
  channels.clear();
  return { el, parent: null, style, display: 'block', shown: true, clip, absoluteClip: clip, scrolls: false };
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
  const opacity = style.opacity;
  if (opacity !== '1' && Number(opacity) < MIN_OPACITY) return null;
  /** @type {Box} */
  const box = {
    el, parent, style, display, shown, clip: parent.clip, absoluteClip: parent.absoluteClip, scrolls: false, paint: undefined,
    showsText: undefined, textAt: undefined,
  };
  if (display !== 'inline' && display !== 'contents') applyClips(box);
  return box;
}

/** @param {Box} box */
function applyClips(box) {
  const { el, style } = box, position = style.position;
  if (position === 'absolute' || position === 'fixed') {
    // A fixed element has an offset parent only inside a transform, where it moves with the page.
    box.clip = position === 'fixed' && !(el instanceof HTMLElement && el.offsetParent) ? viewport() : box.absoluteClip;
    if (/^rect\((\dpx)(, \1){3}\)$/.test(style.getPropertyValue('clip'))) box.clip = NOWHERE;
  }
  if (style.filter === 'opacity(0)') box.clip = NOWHERE;
  const clipPath = style.clipPath, overflow = style.overflow;
  if (clipPath !== 'none' && /^(inset\((5\d|[6-9]\d|100)%\)|circle\(0(px|%)?[ )]|polygon\((0px 0px,? ?)+\))/.test(clipPath)) {
    box.clip = NOWHERE;
  }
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
  if (scrolls(x)) {
    const slack = el.scrollWidth - el.clientWidth;
    [clip.left, clip.right] = [rect.left - slack, rect.right + slack];
  } else if (x !== 'visible') [clip.left, clip.right] = [Math.max(clip.left, rect.left), Math.min(clip.right, rect.right)];
  if (scrolls(y)) {
    const slack = el.scrollHeight - el.clientHeight;
    [clip.top, clip.bottom] = [rect.top - slack, rect.bottom + slack];
    box.scrolls = slack > 20;
  } else if (y !== 'visible') [clip.top, clip.bottom] = [Math.max(clip.top, rect.top), Math.min(clip.bottom, rect.bottom)];
  box.clip = clip;
}

/**
 * Where a text is drawn, or null if nobody could read it.
 * @param {Text} node @param {Box} box
 * @param {DOMRect} [rect] where it is, if that is known: measuring is the slowest part of a snapshot
 */
export function textRect(node, box, rect) {
  if (!box.shown || box.clip === NOWHERE) return null;
  if (!rect) textRange.selectNodeContents(node);
  rect ??= textRange.getBoundingClientRect();
  if (rect.height < 3 || !overlaps(rect, box.clip)) return null;
  box.showsText ??= showsText(box);
  return box.showsText ? rect : null;
}

/** @param {Box} box */
function showsText(box) {
  if (box.display !== 'inline' && isFolded(box)) return false;
  const color = box.style.color;
  return color === defaultColor || isLegible(color, box);
}

/** Text under content-visibility: hidden is laid out when asked for its size. @param {Box} box */
function isFolded({ el, style }) {
  return el instanceof HTMLDetailsElement ? !el.open : style.contentVisibility === 'hidden';
}

/** @param {string} color @param {Box} box */
function isLegible(color, box) {
  if (!/^rgba\(.*, 0(\.0[0-4]\d*)?\)$/.test(color) && (!isAlike(color, paintOf(box)) || !isPlainBehind(box))) return true;
  for (let /** @type {Box | null} */ outer = box; outer; outer = outer.parent) {
    if (outer.style.backgroundClip === 'text') return true;
  }
  return box.el instanceof SVGElement || box.style.textShadow !== 'none' || box.style.webkitTextStrokeWidth !== '0px';
}

/** A page has few colours, and much text in each. @type {Map<string, number[]>} */
const channels = new Map();

/** @param {string} color */
function channelsOf(color) {
  let known = channels.get(color);
  if (!known) channels.set(color, known = color.slice(4, -1).split(',').map(Number));
  return known;
}

/** Whether the eye could not tell two opaque colours apart. @param {string} a @param {string} b */
function isAlike(a, b) {
  if (a === b) return true;
  if (!a.startsWith('rgb(') || !b.startsWith('rgb(')) return false;
  const mine = channelsOf(a), others = channelsOf(b);
  return mine.every((channel, i) => Math.abs(channel - (others[i] ?? 0)) < 6);
}

/** The nearest background colour. @param {Box} box @returns {string} */
function paintOf(box) {
  if (box.paint !== undefined) return box.paint;
  const color = box.style.backgroundColor;
  return box.paint = color !== TRANSPARENT ? color : box.parent ? paintOf(box.parent) : WHITE;
}

/** Whether nothing could put a picture or another box between a text and that colour. @param {Box} box @returns {boolean} */
function isPlainBehind({ style, parent, display }) {
  if (style.backgroundImage !== 'none' || style.position !== 'static') return false;
  if (style.backgroundColor !== TRANSPARENT) return true;
  if (!parent) return style.colorScheme === 'normal' && onWhite;
  return !display.endsWith('grid') && style.transform === 'none' && !style.marginTop.startsWith('-') && isPlainBehind(parent);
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
