// A dropdown that a library builds is many elements: a border, an input that may be out of sight,
// the chosen text, an arrow, and often a hidden <select>. A person sees one field, whose box is the wrapper.

import { isVisible } from './box.js';
import { closestDrawn, drawnChildren, drawnParent, queryDeep } from './dom.js';
import { holdsMiddleOf } from './legibility.js';
import { tidy } from './text.js';

export const COMBOBOXES = '[role=combobox]:not(select)';
const MAX_WRAPPER_HEIGHT = 200;
const MAX_INPUT_DEPTH = 5;

/** @param {Element} el */
function isFramed(el) {
  const style = getComputedStyle(el);
  return parseFloat(style.borderBottomWidth) > 0 || style.boxShadow.includes('inset') || el.$querySelector(':scope>fieldset') !== null;
}

/** @param {Element} el */
const holdsOneField = el => el.$querySelectorAll(`${COMBOBOXES},textarea`).length <= 1;

/** @param {Element} field a combobox @returns {Element} the field itself, if nothing is drawn around it */
export function wrapperOf(field) {
  let wrapper = field;
  for (let /** @type {Element | null} */ el = field, height = 0; el && height <= MAX_INPUT_DEPTH; el = drawnParent(el), height++) {
    if (el === document.body || el.$getBoundingClientRect().height > MAX_WRAPPER_HEIGHT || el !== field && !holdsOneField(el)) break;
    if (!isFramed(el)) continue;
    wrapper = el;
    break;
  }
  // An arrow often lies in a wrapper of the same size.
  const { width, height } = wrapper.$getBoundingClientRect();
  for (let outer = wrapper.$parentElement; outer && outer !== document.body && holdsOneField(outer); outer = outer.$parentElement) {
    const rect = outer.$getBoundingClientRect();
    if (Math.abs(rect.width - width) > 2 || Math.abs(rect.height - height) > 2 || outer.$querySelector('label')) break;
    wrapper = outer;
  }
  return wrapper;
}

/**
 * The texts that a closed combobox displays: its choices or its prompt, but not the options in its open list.
 * @param {Element} wrapper @param {string} [except] a selector for further parts to leave out
 */
export function displayedTexts(wrapper, except = 'style') {
  const area = wrapper.$getBoundingClientRect(), range = new Range();
  /** @param {Element} el @returns {string[]} */
  const read = el => [...drawnChildren(el)].flatMap(node => {
    if (node instanceof Element) {
      const isLeftOut = node.$matches(`select,label,legend,button,style,${except}`);
      return isLeftOut || !node.$checkVisibility() && node.$localName !== 'slot' ? [] : read(node);
    }
    const text = node instanceof Text ? tidy(node.data) : '';
    if (!text || /^[×✕✖▾▼,]$/.test(text)) return [];
    range.selectNodeContents(node);
    return holdsMiddleOf(area, range.getBoundingClientRect()) && isVisible(el.$localName === 'slot' ? (drawnParent(el) ?? el) : el)
      ? [text]
      : [];
  });
  return read(wrapper);
}

/** A field that only stores what a widget shows, and that no person can reach. @param {Element} el */
export function isBacking(el) {
  return el.$matches('select,input:not([type=checkbox],[type=radio],[type=file],[role=combobox])') &&
    el.$matches('[hidden],[tabindex="-1"]') && !isVisible(el);
}

/** The combobox that is drawn in place of a backing field: around it, or next to it. @param {Element} backing */
export function widgetFor(backing) {
  const around = [backing.$nextElementSibling, backing.$previousElementSibling].flatMap(other =>
    other ? [other, ...other.$querySelectorAll(COMBOBOXES)] : [],
  );
  return closestDrawn(backing, el => el !== backing && el.$matches(COMBOBOXES)) ?? around.find(el => el.$matches(COMBOBOXES)) ?? null;
}

/** The <select> that a wrapper stands in for, whose label is the wrapper's. @param {Element} wrapper */
export function backingOf(wrapper) {
  const before = [wrapper, wrapper.$parentElement, wrapper.$parentElement?.$parentElement].map(el => el?.$previousElementSibling);
  return [...queryDeep(wrapper, 'select'), ...before].find(el => el?.$localName === 'select' && isBacking(el)) ?? null;
}
