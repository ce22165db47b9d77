// Facts about an element for a program: what it is, where it is, and selectors that lead to it alone.

import { surfaceOf } from './actionability.js';
import { isVisible } from './box.js';
import { queryCSS } from './css.js';
import { holds, outerOf } from './dom.js';
import { identify } from './element_ids.js';
import { isConcealed, isDisabled } from './roles.js';
import { query } from './selectors.js';
import { quote, shorten, tidy } from './text.js';

const NAMING_ATTRIBUTES = ['data-testid', 'data-test', 'data-qa', 'data-cy', 'id', 'name', 'aria-label'];
/** Names that a framework generates, and that differ at the next load. */
const GENERATED = /\d{3}|^[:«_]|^(ember|radix|react|mui|css|sc)-?\w*\d/;
/** Classes that reflect a passing state. */
const STATE_CLASSES = /^(is-|has-)|active|selected|hover|focus|open|current|checked|odd|even|first|last/;

/** @param {Element} el */
const siblingsLike = el =>
  [...(el.$parentNode?.$childNodes ?? [])].filter(other => other instanceof Element && other.$localName === el.$localName);

/** The tag, with its stable classes. @param {Element} el */
export function kindSelector(el) {
  const classes = [...el.$classList].filter(name => !GENERATED.test(name) && !STATE_CLASSES.test(name)).slice(0, 2);
  return CSS.escape(el.$localName) + classes.map(name => '.' + CSS.escape(name)).join('');
}

/** @param {Element} el @returns {string} */
export function cssOf(el) {
  const isOnly = (/** @type {string} */ css) => queryCSS(document, css).every((found, i) => found === el && !i);
  /** @param {Element} at */
  const namesOf = at => NAMING_ATTRIBUTES.flatMap(name => {
    const value = at.$getAttribute(name);
    if (!value || value.length > 60 || GENERATED.test(value) || /[\n\r\f]/.test(value)) return [];
    return name === 'id' ? '#' + CSS.escape(value) : `${CSS.escape(at.$localName)}[${name}="${value.replace(/["\\]/g, '\\$&')}"]`;
  });
  let path = '';
  for (let at = /** @type {Element | null} */ (el); at; at = outerOf(at)) {
    const kind = kindSelector(at), found = [...namesOf(at), ...kind.includes('.') ? [kind] : []].find(step => isOnly(step + path));
    if (found) return found + path;
    const same = siblingsLike(at);
    path = ` > ${CSS.escape(at.$localName)}${same.length > 1 ? `:nth-of-type(${same.indexOf(at) + 1})` : ''}${path}`;
  }
  return path.slice(3);
}

/** @param {Element} el */
export const xpathTag = el => el instanceof HTMLElement && !el.$localName.includes(':') ? el.$localName : `*[name()="${el.tagName}"]`;

/** '' for an element in a shadow root, where XPath does not reach. @param {Element} el @returns {string} */
export function xpathOf(el) {
  if (el.$getRootNode() !== document) return '';
  const id = el.$getAttribute('id'), same = siblingsLike(el);
  if (id && !GENERATED.test(id) && !id.includes('"') && document.$querySelectorAll('#' + CSS.escape(id)).length === 1) {
    return `//*[@id="${id}"]`;
  }
  return `${el.$parentElement ? xpathOf(el.$parentElement) : ''}/${xpathTag(el)}${same.length > 1 ? `[${same.indexOf(el) + 1}]` : ''}`;
}

/** @param {Element} el @param {boolean} withSelector */
export function factsOf(el, withSelector) {
  const { x, y, width, height } = surfaceOf(el).$getBoundingClientRect(), entry = identify(el);
  const said = el instanceof HTMLElement && !isConcealed(el) ? el.innerText : '';
  return {
    key: entry.id, tag: el.$localName, role: entry.role,
    text: shorten(entry.line?.name || tidy(said || el.$getAttribute('aria-label') || ''), 100),
    id: el.$getAttribute('id') ?? '', class: el.$getAttribute('class') ?? '', type: el.$getAttribute('type') ?? '',
    placeholder: el.$getAttribute('placeholder') ?? '',
    href: el instanceof HTMLAnchorElement ? el.href : '', visible: isVisible(surfaceOf(el)), disabled: isDisabled(el),
    box: { x, y, width, height }, css: withSelector ? cssOf(el) : '',
  };
}

/** A line of several cells or words begins in the first of them. @param {Element} el @param {import('./lines.js').Line[]} lines */
function lineAround(el, lines) {
  const before = lines.findLast(line => line.el.compareDocumentPosition(el) & Node.DOCUMENT_POSITION_FOLLOWING);
  const text = el.$textContent.trim().split(/\s/)[0];
  return text && before?.name.includes(text) ? before : lines.findLast(outer => holds(outer.el, el));
}

/**
 * Writes each marker's name on the lines of the elements that it stands for.
 * @param {import('./lines.js').Line[]} lines @param {{name: string, selector: string, list: boolean}[]} markers
 */
export function showMarkers(lines, markers) {
  for (const { name, selector, list } of markers) {
    let found;
    try {
      found = query(selector, '').found.filter(isVisible);
    } catch {
      continue; // its use as a target says what is wrong with it
    }
    for (const el of found.slice(0, list ? 200 : 1)) {
      const line = lines.find(own => own.el === el && own.id) ?? lines.find(inner => holds(el, inner.el)) ?? lineAround(el, lines);
      if (line) line.state += ` marker=${quote(name)}`;
    }
  }
}
