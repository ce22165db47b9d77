// CSS selectors that cross shadow boundaries and know :has-text(), :text(), :text-is() and :visible.

import { isVisible } from './box.js';
import { drawnChildren, outerOf, queryDeep } from './dom.js';
import { tidy } from './text.js';

const OUR_PSEUDOS = /:(has-text|text-is|text)\(\s*("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[^)]*)\s*\)|:visible\b/g;

/**
 * Splits at the separators that stand outside quotes and brackets, and keeps them.
 * @param {string} text @param {RegExp} separator a sticky one
 */
export function splitOutside(text, separator) {
  const parts = [''];
  let depth = 0, open = '';
  for (let i = 0; i < text.length; i++) {
    const c = text.charAt(i);
    separator.lastIndex = i;
    const found = !depth && !open && separator.exec(text);
    if (found) {
      parts.push(found[0].trim(), '');
      i += found[0].length - 1;
      continue;
    }
    parts[parts.length - 1] += c === '\\' ? c + text.charAt(++i) : c;
    if (open) open = c === open ? '' : open;
    else if (c === '"' || c === '\'') open = c;
    else depth += '(['.includes(c) ? 1 : ')]'.includes(c) ? -1 : 0;
  }
  return parts;
}

/** @param {string} text */
export function unquote(text) {
  return /^(".*"|'.*')$/s.test(text) ? text.slice(1, -1).replace(/\\(.)/g, '$1') : text;
}

/** An element's text, through shadow roots. @param {Element} el @returns {string} */
export function deepText(el) {
  let text = '';
  for (const node of drawnChildren(el)) {
    if (node instanceof Text) text += node.data;
    else if (node instanceof Element && node.$localName !== 'script' && node.$localName !== 'style') text += deepText(node);
  }
  return text;
}

/** @param {string} compound */
function compile(compound) {
  /** @type {((el: Element) => boolean)[]} */
  const tests = [];
  const css = compound.replace(OUR_PSEUDOS, (_, /** @type {string | undefined} */ name, /** @type {string} */ argument) => {
    const wanted = tidy(unquote((argument ?? '').trim()));
    /** @param {Element} el */
    const says = el => name === 'text-is' ? tidy(deepText(el)) === wanted : tidy(deepText(el)).toLowerCase().includes(wanted.toLowerCase());
    /** @param {Element} el */
    const saysItself = el => says(el) && ![...el.$childNodes].some(child => child instanceof Element && says(child));
    tests.push(!name ? isVisible : name === 'has-text' ? says : saysItself);
    return '';
  }) || '*';
  document.createDocumentFragment().$querySelector(css); // throws if it is malformed
  return { css, fits: (/** @type {Element} */ el) => el.$matches(css) && tests.every(test => test(el)) };
}

/** @param {Document | Element} scope @param {string} selector one with no comma */
function queryStepwise(scope, selector) {
  const parts = splitOutside(selector.trim(), /\s*[>+~]\s*|\s+/y);
  if (parts.some((part, i) => i % 2 === 0 && !part)) throw new DOMException('a combinator lacks a side', 'SyntaxError');
  const compounds = parts.filter((_, i) => i % 2 === 0).map(compile);
  /** @param {Element} el @param {number} i @returns {boolean} */
  const fits = (el, i) => {
    if (!compounds[i]?.fits(el)) return false;
    if (i === 0) return true;
    const combinator = parts[2 * i - 1] ?? '';
    const step = '+~'.includes(combinator || ' ') ? (/** @type {Element} */ from) => from.$previousElementSibling : outerOf;
    for (let other = step(el); other; other = combinator === '>' || combinator === '+' ? null : step(other)) {
      if (fits(other, i - 1)) return true;
    }
    return false;
  };
  return queryDeep(scope, compounds.at(-1)?.css ?? '*').filter(el => fits(el, compounds.length - 1));
}

/** Throws a DOMException if the selector is malformed. @param {Document | Element} scope @param {string} selector */
export function queryCSS(scope, selector) {
  if (selector.search(OUR_PSEUDOS) < 0) {
    const found = queryDeep(scope, selector);
    if (found.length) return found;
  }
  return [...new Set(splitOutside(selector, /,/y).filter((_, i) => i % 2 === 0).flatMap(one => queryStepwise(scope, one)))];
}
