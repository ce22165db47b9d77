// The text of what is drawn on a canvas: its fallback content, or a terminal's screen.

import { TERMINAL_EVENT } from './constants.js';
import { tidy, withoutUnseen } from './text.js';

const SAMPLE_SIZE = 64;
const MAX_FALLBACK_LINES = 2000;
export const TERMINALS = '.xterm';

/** @param {HTMLCanvasElement} canvas */
function isPainted(canvas) {
  const pen = new OffscreenCanvas(SAMPLE_SIZE, SAMPLE_SIZE).getContext('2d', { willReadFrequently: true });
  if (!pen || !canvas.width || !canvas.height) return false;
  pen.imageSmoothingQuality = 'high';
  pen.drawImage(canvas, 0, 0, SAMPLE_SIZE, SAMPLE_SIZE);
  try {
    return new Set(new Uint32Array(pen.getImageData(0, 0, SAMPLE_SIZE, SAMPLE_SIZE).data.buffer)).size > 1;
  } catch {
    return true; // it holds a picture from another origin
  }
}

/** @param {Element} el @returns {string[][]} */
function rowsIn(el) {
  if (el.$matches('script,style,[hidden],[aria-hidden=true]')) return [];
  const children = [...el.$querySelectorAll(':scope>*')];
  if (el.$matches('tr,[role=row]')) return [children.map(cell => tidy(cell.$textContent))];
  if (children.length && !el.$matches('p,li,a,button,label')) return children.flatMap(rowsIn);
  const text = tidy(el.$textContent) || tidy(el.$getAttribute('aria-label') ?? '');
  return text ? [[text]] : [];
}

/** The rows of cells that a painted canvas keeps for screen readers. Bare text is only for old browsers. @param {Element} canvas */
export function fallbackRows(canvas) {
  const hasContent = canvas instanceof HTMLCanvasElement && canvas.$firstElementChild && isPainted(canvas);
  return hasContent ? rowsIn(canvas).filter(cells => cells.some(Boolean)).slice(0, MAX_FALLBACK_LINES) : [];
}

/** @type {WeakSet<Element>} */
const asked = new WeakSet();
/** The terminals that Go has yet to link to their buffers. @type {Element[]} */
let unlinked = [];

export const countUnlinked = () => unlinked.length;

export function takeUnlinked() {
  const taken = unlinked;
  unlinked = [];
  return taken;
}

/** The lines that an xterm.js terminal shows, or null. The listener that answers is in the page's own world. @param {Element} terminal */
export function screenOf(terminal) {
  /** @type {string[] | null} */
  let lines = null;
  /** @param {Event} event */
  const listener = event => lines = withoutUnseen(String(/** @type {CustomEvent} */ (event).detail)).trimEnd().split('\n');
  terminal.addEventListener(TERMINAL_EVENT + '!', listener);
  terminal.dispatchEvent(new Event(TERMINAL_EVENT));
  terminal.removeEventListener(TERMINAL_EVENT + '!', listener);
  if (!lines && !asked.has(terminal)) unlinked.push(terminal);
  asked.add(terminal);
  return /** @type {string[] | null} */ (lines);
}
