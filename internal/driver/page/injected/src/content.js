// The visible content of a page as plain text or clean HTML. A frame is left as a marker with its id.

import { boxOf, enter, isBlock, overlaps, pseudoText, textRect } from './box.js';
import { fallbackRows, screenOf, TERMINALS } from './canvas.js';
import { FRAME_MARKER } from './constants.js';
import { drawnChildren } from './dom.js';
import { identify } from './element_ids.js';
import { iconName } from './hints.js';
import { isLegible, paintsAnything } from './legibility.js';
import { tooltip } from './names.js';
import { isConcealed, isTextControl } from './roles.js';
import { styledIn } from './stylesheets.js';
import { tidy, withoutUnseen } from './text.js';

/** @typedef {import('./box.js').Box} Box */

const KEPT_ATTRIBUTES = /^(id|class|alt|title|role|rel|itemprop|datetime|colspan|rowspan|start|lang|dir)$/;

/** Set while a page or a target is read for its text, and not for a table's cell or for the search index. */
let isReadingPage = false;
/** The elements for which CSS may generate words. @type {Set<Element>} */
let generated = new Set();
/** The text of the code editors that draw only a part of it, as Go has fetched it for the next reading. @type {Map<Element, string>} */
export const wholeTexts = new Map();

/** Go puts the frame's content in its place. @param {Element} frame */
const frameMarker = frame => FRAME_MARKER + identify(frame, '').id + FRAME_MARKER;

/** @param {string} text */
const escapeHTML = text => withoutUnseen(text).replace(/[&<>"\0]/g, c => `&#${c.charCodeAt(0)};`);

/**
 * @param {Box} box @param {(text: string) => void} onText @param {(box: Box) => void} onElement @param {() => boolean} [isDone]
 */
function eachVisible(box, onText, onElement, isDone) {
  if (generated.has(box.el)) onText(pseudoText(box, '::before', false));
  for (const node of drawnChildren(box.el)) {
    if (isDone?.()) return;
    if (node instanceof Text && (!node.data.trim() || textRect(node, box))) onText(withoutUnseen(node.data).replaceAll('\0', ''));
    const inner = node instanceof Element ? enter(node, box) : null;
    if (inner) onElement(inner);
  }
  if (generated.has(box.el)) onText(pseudoText(box, '::after', false));
}

/** The text of an element that does not hold it as children, or null. @param {Box} box */
function drawnText(box) {
  const { el } = box, whole = wholeTexts.get(el);
  if (whole !== undefined || !box.shown) return whole ?? null;
  if (el.$localName === 'canvas') return fallbackRows(el).map(cells => cells.join('\t')).join('\n');
  if (el.$localName === 'textarea' && isReadingPage) return overlaps(el.$getBoundingClientRect(), box.clip) ? fieldText(box) : '';
  return isReadingPage && el.$matches(TERMINALS) ? screenOf(el)?.join('\n') ?? null : null;
}

/** @param {Box} box */
const isFrame = box => /^i?frame$/.test(box.el.$localName) && box.shown && overlaps(box.el.$getBoundingClientRect(), box.clip);

/**
 * Like innerText, but through shadow roots, and without what nobody can see.
 * @param {Box} root @param {boolean} [withFields] as a cell needs: the values of fields, and what icons say
 * @param {(box: Box) => boolean} [leavesOut] @param {number} [enough] characters, after which it stops
 */
export function plainText(root, withFields = false, leavesOut = () => false, enough = Infinity) {
  let text = '', gap = '';
  /** @param {string} piece */
  const put = piece => {
    if (piece) text += (text ? gap : '') + piece;
    if (piece) gap = '';
  };
  /** @param {string} wanted */
  const separate = wanted => { if (' \t\n'.indexOf(wanted) > (gap ? ' \t\n'.indexOf(gap) : -1)) gap = wanted; };
  /** @param {Box} box */
  const read = box => {
    const { el } = box, edge = box.display === 'table-cell' ? '\t' : isBlock(box) || el.$localName === 'br' ? '\n' : '';
    if (edge) separate(edge);
    else if (el.$localName === 'tspan' && el.$matches('[x],[y],[dy]')) separate(' ');
    if (leavesOut(box)) return;
    const drawn = drawnText(box);
    if (drawn !== null) {
      separate('\n');
      put(drawn);
    } else if (isFrame(box)) put(withFields ? '' : '\n' + frameMarker(el) + '\n');
    else if (el.$matches('input,textarea,select')) put(withFields && box.shown || box === root ? fieldText(box) : '');
    else {
      const keepsSpace = box.style.whiteSpace.startsWith('pre');
      eachVisible(box, piece => {
        if (keepsSpace) return put(piece);
        if (/^\s/.test(piece)) separate(' ');
        put(tidy(piece));
        if (/\s$/.test(piece)) separate(' ');
      }, read, () => text.length > enough);
    }
    if (edge) separate(edge);
  };
  read(root);
  return text.trim() || !withFields ? text : iconText(root.el);
}

/** @param {Box} box */
function fieldText(box) {
  const { el } = box;
  if (el instanceof HTMLSelectElement) return [...el.selectedOptions].map(option => option.label).join(', ');
  if (isTextControl(el)) return isConcealed(el) || !isLegible(box, el.$getBoundingClientRect()) ? '' : withoutUnseen(el.value);
  const input = /** @type {HTMLInputElement} */ (el);
  return input.type === 'checkbox' || input.type === 'radio' ? (input.checked ? 'checked' : 'unchecked') : input.value;
}

/** What an element says when it has no text. @param {Element} el @returns {string} */
export function iconText(el) {
  /** @param {Element} icon */
  const said = icon =>
    tidy(icon.$getAttribute('aria-label') ?? '') || tooltip(icon) || tidy(icon.$querySelector(':scope>title')?.$textContent ?? '');
  const inner = [...drawnChildren(el)].flatMap(
    child => (child instanceof Element && getComputedStyle(child).display !== 'none' && iconText(child)) || [],
  );
  return said(el) && paintsAnything(el) && said(el) || inner.join(' ') || (el.$matches('svg,i,span') ? iconName(el) : '');
}

/** @param {Box} box @returns {string} */
function cleanHTML(box) {
  const { el } = box, tag = el.$localName;
  if (isFrame(box)) return `<div>${frameMarker(el)}</div>`;
  const drawn = drawnText(box);
  if (drawn) return `<pre>${escapeHTML(drawn)}</pre>`;
  if (/^(svg|input|select|textarea|canvas|video|audio|object|iframe)$/.test(tag)) return '';
  let attributes = el
    .$getAttributeNames()
    .filter(name => KEPT_ATTRIBUTES.test(name) && (tag === 'img' || name !== 'alt' && name !== 'title'))
    .map(name => ` ${name}="${escapeHTML(el.$getAttribute(name) ?? '')}"`)
    .join('');
  if (el instanceof HTMLAnchorElement && /^(https?|mailto|tel):/.test(el.href)) attributes += ` href="${escapeHTML(el.href)}"`;
  if (el instanceof HTMLImageElement) {
    return box.shown && /^http/.test(el.currentSrc || el.src) && el.width !== 1
      ? `<img${attributes} src="${escapeHTML(el.currentSrc || el.src)}">`
      : '';
  }
  if (tag === 'br' || tag === 'hr') return `<${tag}>`;
  let inner = '';
  eachVisible(box, text => inner += escapeHTML(text), child => inner += cleanHTML(child));
  const shownAs = /^(html|body|form|button|slot|dialog)$|-/.test(tag) ? (isBlock(box) ? 'div' : 'span') : tag;
  return `<${shownAs}${attributes}>${inner}</${shownAs}>`;
}

/** @param {Element} el @param {'text' | 'html'} format */
export function visibleContent(el, format) {
  const box = boxOf(el);
  isReadingPage = true;
  generated = new Set(styledIn(document).generated);
  try {
    return !box ? '' : format === 'text' ? plainText(box) : cleanHTML(box);
  } finally {
    isReadingPage = false;
    generated.clear();
    wholeTexts.clear();
  }
}

/** The parts of the head that say what an article is. */
export function metadataHTML() {
  return [...document.$querySelectorAll('head title,meta[name],meta[property],meta[itemprop],script[type="application/ld+json"]')]
    .map(el => el.outerHTML)
    .join('');
}

/** @param {Element | null} el @param {boolean} clean */
export function sourceHTML(el, clean) {
  // A copy in a document with no window loads nothing and runs nothing.
  const copy = document.implementation.createHTMLDocument('').importNode(el ?? document.documentElement, true);
  for (const password of copy.$querySelectorAll('input[type=password][value]')) password.setAttribute('value', '***');
  if (clean) for (const extra of copy.$querySelectorAll('script,style,noscript,link[rel=stylesheet]')) extra.remove();
  return el ? copy.innerHTML : (document.doctype ? `<!DOCTYPE ${document.doctype.name}>` : '') + copy.outerHTML;
}

/**
 * @typedef {{tag: string, role: string, text: string, children: Outline[]}} Outline
 * @param {Element} el @param {number} depth @returns {Outline}
 */
export function outline(el, depth) {
  const nodes = [...drawnChildren(el)];
  const children = nodes.filter(node => node instanceof Element).filter(child => !child.$matches('script,style,noscript,template'));
  const own = depth > 0 ? nodes.map(node => node instanceof Text ? node.data : ' ').join('') : el.$textContent ?? '';
  return {
    tag: el.$localName, role: el.$getAttribute('role') ?? '', text: tidy(own).slice(0, 100),
    children: depth > 0 ? children.map(child => outline(child, depth - 1)) : [],
  };
}
