// Whether a text stands out from what is painted behind it.

import { backgroundOf, blend, colorsIn, parseColor, showsOn, WHITE } from './color.js';
import { drawnChildren } from './dom.js';

/**
 * @typedef {import('./box.js').Area} Area
 * @typedef {import('./box.js').Box} Box
 * @typedef {import('./color.js').Color} Color
 */

const MIN_ALPHA = 0.05;
/** A blur of this share of the font's size leaves no letter to read. */
const MAX_BLUR = 0.2;
const MAX_NEIGHBOURS = 400;
const MAX_SHAPES_BEHIND = 8;
const PICTURES = 'img,picture,video,canvas,svg,iframe,object,embed';
/** @type {Color} */
const DARK_CANVAS = [18, 18, 18, 1];

/** Whether the page is drawn on plain white. A frame is transparent, so it must be told. */
let onWhite = window === window.top;

/** @param {boolean} white */
export function setOnWhite(white) {
  onWhite = white || window === window.top;
}

/** @param {Box} box */
export function isOnWhite(box) {
  const backdrop = backdropOf(box);
  return backdrop !== null && !showsOn(backdrop, WHITE) && !hasOtherBackdrop(box, box.el.$getBoundingClientRect(), WHITE);
}

/** @param {CSSStyleDeclaration} style that of the root @returns {Color | null} */
function canvasColor({ colorScheme }) {
  // eslint-disable-next-line no-restricted-properties -- it is a media query, not an element
  const prefersDark = matchMedia('(prefers-color-scheme:dark)').matches;
  if (colorScheme.includes('dark') && (prefersDark || !colorScheme.includes('light'))) return DARK_CANVAS;
  return onWhite ? WHITE : null;
}

/** The colour that a box's ancestors put behind it, or null if that is no one colour. @param {Box} box @returns {Color | null} */
function backdropOf(box) {
  if (box.backdrop !== undefined) return box.backdrop;
  const own = box.display === 'contents' ? parseColor('transparent') : backgroundOf(box.style);
  const below = !own || own[3] === 1 ? own : box.parent ? backdropOf(box.parent) : canvasColor(box.style);
  return box.backdrop = own && below && blend(own, below);
}

/** @param {Area} outer @param {Area} inner */
export function holdsMiddleOf(outer, inner) {
  const x = (inner.left + inner.right) / 2, y = (inner.top + inner.bottom) / 2;
  return x >= outer.left && x <= outer.right && y >= outer.top && y <= outer.bottom;
}

/** @param {CSSStyleDeclaration} style @returns {Color | null} null for a pattern or a gradient */
function fillOf({ fill, fillOpacity }) {
  if (fill.startsWith('url(')) return null;
  const [red, green, blue, alpha] = parseColor(fill);
  return [red, green, blue, alpha * Number(fillOpacity)];
}

/** @param {CSSStyleDeclaration} style @param {Color} ink */
function setsOff(style, ink) {
  const background = backgroundOf(style);
  return !background || showsOn(background, ink) || colorsIn(style.boxShadow).some(shadow => showsOn(shadow, ink));
}

/** @param {Element} el @param {Color} ink */
const pseudoSetsOff = (el, ink) => ['::before', '::after'].map(part => getComputedStyle(el, part))
  .some(style => style.content !== 'none' && (setsOff(style, ink) || style.content.includes('url(')));

/**
 * Whether an element, or one in it, paints at a text's place in a way that the ink shows on.
 * @param {Element} el @param {Area} rect @param {Color} ink
 */
function paintsAt(el, rect, ink) {
  const pending = [el];
  for (let count = 0, next; count < MAX_NEIGHBOURS && pending.length; count++) {
    next = /** @type {Element} */ (pending.pop());
    const area = next.$getBoundingClientRect(), isThere = holdsMiddleOf(area, rect), style = getComputedStyle(next);
    if (isThere && next.$checkVisibility({ opacityProperty: true, visibilityProperty: true })) {
      const fill = next instanceof SVGGeometryElement ? fillOf(style) : ink;
      if (next.$matches(PICTURES + ',image') || !fill || showsOn(fill, ink) || setsOff(style, ink) || pseudoSetsOff(next, ink)) return true;
    }
    // A wrapper of positioned content has no size of its own.
    if (isThere || !area.height || !area.width) pending.push(...[...drawnChildren(next)].filter(child => child instanceof Element));
  }
  return false;
}

/**
 * Whether something other than the ancestors' colour lies behind a text, such as a positioned photograph.
 * @param {Box} box @param {Area} rect @param {Color} ink
 */
function hasOtherBackdrop(box, rect, ink) {
  for (let /** @type {Box | null} */ outer = box, /** @type {Element | null} */ inner = null; outer; inner = outer.el,
    outer = outer.parent) {
    const { el, style } = outer, others = [...drawnChildren(el)].filter(child => child instanceof Element && child !== inner);
    if (style.mixBlendMode !== 'normal' || pseudoSetsOff(el, ink) || style.boxShadow.includes('inset') && setsOff(style, ink)) return true;
    if (others.slice(0, MAX_NEIGHBOURS).some(other => paintsAt(/** @type {Element} */ (other), rect, ink))) return true;
    const background = backgroundOf(style), isBehind = el.$matches('html,body') || holdsMiddleOf(el.$getBoundingClientRect(), rect);
    if (isBehind && (!background || background[3] === 1)) return !background || showsOn(background, ink);
    if (!outer.parent) return showsOn(canvasColor(style) ?? ink, ink);
  }
  return false;
}

/** The colour of the plain shape on which an SVG text is drawn. @param {Box} box @param {Area} rect @returns {Color | undefined} */
function shapeBehind(box, rect) {
  for (let /** @type {Box | null} */ outer = box; outer?.el instanceof SVGElement; outer = outer.parent) {
    let shape = outer.el.$previousElementSibling;
    for (let count = 0; shape && count < MAX_SHAPES_BEHIND; count++, shape = shape.$previousElementSibling) {
      if (!shape.$matches('rect,circle,ellipse') || !holdsMiddleOf(shape.$getBoundingClientRect(), rect)) continue;
      const style = getComputedStyle(shape), fill = fillOf(style);
      return fill?.[3] === 1 && style.opacity === '1' && style.visibility === 'visible' ? fill : undefined;
    }
  }
  return undefined;
}

/** Whether a shadow, an outline or a clipped background draws the letters. @param {Box} box @param {Color} backdrop */
function isDrawnOtherwise(box, backdrop) {
  const { el, style } = box;
  const stroke = el instanceof SVGElement ? style.stroke : style.webkitTextStrokeWidth === '0px' ? '' : style.webkitTextStrokeColor;
  if (colorsIn(`${style.textShadow} ${stroke}`).some(color => showsOn(color, backdrop, box.opacity))) return true;
  for (let /** @type {Box | null} */ outer = box; outer; outer = outer.parent) {
    if (outer.style.backgroundClip === 'text') return setsOff(outer.style, (outer.parent && backdropOf(outer.parent)) ?? WHITE);
  }
  return false;
}

/** @param {Box} box the text's element @param {Area} rect */
export function isLegible(box, rect) {
  const { el, style } = box, isSVG = el instanceof SVGElement && el.$localName !== 'foreignObject';
  if (box.blur && box.blur >= MAX_BLUR * parseFloat(style.fontSize)) return false;
  const ink = isSVG ? fillOf(style) : parseColor(style.webkitTextFillColor);
  if (!ink) return true;
  const shape = isSVG ? shapeBehind(box, rect) : undefined, backdrop = shape ?? backdropOf(box), hasInk = ink[3] * box.opacity >= MIN_ALPHA;
  if (hasInk && (!backdrop || showsOn(ink, backdrop, box.opacity))) return true;
  return isDrawnOtherwise(box, backdrop ?? WHITE) || hasInk && !shape && hasOtherBackdrop(box, rect, [ink[0], ink[1], ink[2], 1]);
}

/** Whether an element with no words draws a picture, a border, a background or a glyph. @param {Element} el @returns {boolean} */
export function paintsAnything(el) {
  /** @param {CSSStyleDeclaration} style */
  const isDecorated = style => style.backgroundImage !== 'none' || parseColor(style.backgroundColor)[3] > 0 || style.boxShadow !== 'none' ||
    style.borderWidth !== '0px' && colorsIn(style.borderColor).some(color => color[3] > 0) || style.content.includes('url(');
  return [el, ...el.$querySelectorAll('*')].slice(0, MAX_SHAPES_BEHIND * 3).some(inner => {
    if (inner instanceof HTMLSlotElement) return inner.assignedElements({ flatten: true }).some(paintsAnything);
    if (!inner.$checkVisibility({ visibilityProperty: true })) return false;
    if (inner.$matches(PICTURES) && (inner.$localName !== 'svg' || inner.$querySelector(':not(title,desc,g,defs)')) || inner.$shadowRoot) {
      return true;
    }
    if (inner instanceof SVGGraphicsElement) return !inner.$matches('svg,g,a,text,tspan');
    return isDecorated(getComputedStyle(inner)) || ['::before', '::after'].map(part => getComputedStyle(inner, part))
      .some(style => style.content !== 'none' && (style.content !== '""' || isDecorated(style)));
  });
}
