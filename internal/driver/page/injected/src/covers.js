// Finds text that lies wholly under an opaque box. A snapshot finds it, and every reader then leaves it out.

import { backgroundOf, colorsIn } from './color.js';
import { elementAt, holds } from './dom.js';

/**
 * @typedef {import('./box.js').Area} Area
 * @typedef {import('./box.js').Box} Box
 * @typedef {{box: Box, rect: Area}} Placed
 */

const OPAQUE = 0.95;
const BAND_HEIGHT = 256;
const MAX_BANDS = 200;
/** They leave when a person presses Escape, and what they hide has mostly been read. */
const POPUPS = 'dialog,[popover],[role$=dialog],[role=menu],[role=listbox],[role=tooltip]';
/** Where content that is not positioned is painted: over negative z-indexes, and under 0. */
const IN_FLOW = -0.5;

/** @type {WeakMap<Text, Element>} */
let coverByText = new WeakMap();

/** @param {Area} outer @param {Area} inner */
const encloses = (outer, inner) =>
  outer.left <= inner.left + 1 && outer.right >= inner.right - 1 && outer.top <= inner.top + 3 && outer.bottom >= inner.bottom - 3;

/** The element that was last found to hide a text, if it is still there. @param {Text} node @param {Area} rect */
export function coverOf(node, rect) {
  const cover = coverByText.get(node);
  const isThere = cover?.$checkVisibility({ opacityProperty: true, visibilityProperty: true }) &&
    encloses(cover.$getBoundingClientRect(), rect);
  return isThere ? cover : undefined;
}

/** @param {Box} box */
function isOpaque({ el, style, shown, opacity }) {
  if (!shown || opacity < OPAQUE) return false;
  const stops = style.backgroundImage.includes('url(') ? [] : colorsIn(style.backgroundImage);
  const isFilled = el instanceof HTMLImageElement && el.naturalWidth > 1 && /^(fill|cover)$/.test(style.objectFit) ||
    (backgroundOf(style)?.[3] ?? 0) >= OPAQUE ||
      stops.length > 0 && style.backgroundSize === 'auto' && stops.every(stop => stop[3] >= OPAQUE);
  return isFilled && style.clipPath === 'none' && style.maskImage === 'none' && style.mixBlendMode === 'normal' &&
    style.backgroundClip !== 'text' && /^(none|matrix\([\d.]+, 0, 0,.*)$/.test(style.transform) && !el.$closest(POPUPS);
}

/** The stacking contexts around a box, outermost first, and then the positioned box that it is painted with. @param {Box} box */
function layersOf(box) {
  /** @type {{el: Element, z: number}[]} */
  const layers = [];
  for (let outer = box; outer.parent; outer = outer.parent) {
    const { el, style, parent } = outer, isPlaced = style.position !== 'static', isItem = /grid|flex/.test(parent.display);
    const z = isPlaced || isItem ? parseInt(style.zIndex, 10) : NaN;
    const isContext = !isNaN(z) || /fixed|sticky/.test(style.position) || style.opacity !== '1' || style.isolation === 'isolate' ||
      style.transform !== 'none' || style.filter !== 'none' || /paint|layout|strict|content/.test(style.contain) ||
      /transform|opacity/.test(style.willChange);
    if (el.$matches(':modal,:popover-open')) return [{ el, z: Infinity }, ...layers];
    if (isContext || isPlaced && !layers.length) layers.unshift({ el, z: z || 0 });
  }
  return layers;
}

/** @param {Box} cover @param {Box} text */
function isPaintedOver(cover, text) {
  const over = layersOf(cover), under = layersOf(text);
  let fork = 0;
  while (over[fork] && over[fork]?.el === under[fork]?.el) fork++;
  const a = over[fork], b = under[fork];
  // A layer's own background is under all that is in it.
  if (!a && over.at(-1)?.el === cover.el) return false;
  if (a?.z !== b?.z) return (a?.z ?? IN_FLOW) > (b?.z ?? IN_FLOW);
  const follows = (b?.el ?? text.el).compareDocumentPosition(a?.el ?? cover.el) & Node.DOCUMENT_POSITION_FOLLOWING;
  return !!follows && (!!a || !!cover.parent?.display.endsWith('grid'));
}

/** @param {Box | null} box @returns {Box | null} */
const moverOf = box => !box || box.movesApart ? box : moverOf(box.parent);

/** @param {Placed} cover @param {Placed} text */
function hides(cover, { box, rect }) {
  if (!encloses(cover.rect, rect) || !encloses(cover.box.clip, rect)) return false;
  if (holds(cover.box.el, box.el) && !box.sunk) return false;
  // Scrolling parts them, unless the cover fills the viewport.
  const fillsViewport = cover.rect.right - cover.rect.left >= innerWidth - 20 && cover.rect.bottom - cover.rect.top >= innerHeight - 20;
  if (moverOf(cover.box) !== moverOf(box) && !fillsViewport || !isOpaque(cover.box) || !isPaintedOver(cover.box, box)) return false;
  const hit = elementAt((rect.left + rect.right) / 2, (rect.top + rect.bottom) / 2);
  return hit !== box.el || cover.box.style.pointerEvents === 'none';
}

export class CoverSearch {
  /** The boxes that may lie over something, by the horizontal bands that they reach into. @type {Map<number, Placed[]>} */
  #bands = new Map();
  /** @type {(Placed & {node: Text})[]} */
  #texts = [];

  /** @param {Box} box */
  noteBox(box) {
    if (!box.positioned && !box.parent?.display.endsWith('grid')) return;
    const rect = box.el.$getBoundingClientRect(), first = Math.floor(rect.top / BAND_HEIGHT);
    if (rect.width < 8 || rect.height < 8) return;
    for (let band = first; band * BAND_HEIGHT < rect.bottom && band < first + MAX_BANDS; band++) {
      const boxes = this.#bands.get(band) ?? [];
      boxes.push({ box, rect });
      this.#bands.set(band, boxes);
    }
  }

  /** @param {Text} node @param {Box} box @param {Area} rect */
  noteText(node, box, rect) {
    this.#texts.push({ node, box, rect });
  }

  /** Judges the texts, and says whether that differs from what the pass assumed. @param {boolean} isWholePage */
  finish(isWholePage) {
    const before = coverByText;
    let differs = false;
    if (isWholePage) coverByText = new WeakMap();
    for (const text of this.#texts) {
      const near = this.#bands.get(Math.floor((text.rect.top + text.rect.bottom) / 2 / BAND_HEIGHT)) ?? [];
      const cover = (text.box.sunk ? [...near, ...ancestorsOf(text.box)] : near).find(other => hides(other, text));
      if (cover) coverByText.set(text.node, cover.box.el);
      differs ||= (isWholePage || !!cover) && cover?.box.el !== before.get(text.node);
    }
    return differs;
  }
}

/** A text with a negative z-index is under its ancestors' backgrounds. @param {Box} box @returns {Placed[]} */
function ancestorsOf({ parent }) {
  return !parent ||
    parent.el.$matches('html,body') ? [] : [{ box: parent, rect: parent.el.$getBoundingClientRect() }, ...ancestorsOf(parent)];
}
