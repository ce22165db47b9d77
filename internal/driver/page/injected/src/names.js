// Accessible names, by the W3C's accname and HTML-AAM.

import { drawnChildren, referenced } from './dom.js';
import { controlRole, isConcealed, isTextControl } from './roles.js';
import { generatedText } from './stylesheets.js';
import { tidy } from './text.js';

/**
 * @typedef {object} Traversal
 * @property {Set<Element>} visited
 * @property {boolean} inReference It is inside aria-labelledby, which is followed only once.
 * @property {boolean} withHidden What was referred to is hidden, so hidden parts count.
 */

const LABELABLE = 'input,select,textarea,button,meter,progress,output';
/** @type {Record<string, string | undefined>} */
const CAPTIONS = { fieldset: 'legend', table: 'caption', figure: 'figcaption' };
/** @type {Record<string, string | undefined>} */
const BUTTON_DEFAULTS = { submit: 'Submit', reset: 'Reset' };

/** el.labels searches the whole document each time. @type {Map<Node, Map<Element, HTMLLabelElement[]>>} */
const labelsByRoot = new Map();

/** Call before each snapshot or query. */
export function forgetLabels() {
  labelsByRoot.clear();
}

/** @param {Element} el */
export function labelsOf(el) {
  const root = /** @type {Document} */ (el.$getRootNode());
  let labels = labelsByRoot.get(root);
  if (!labels) {
    labelsByRoot.set(root, labels = new Map());
    for (const label of root.$querySelectorAll('label')) {
      const control = label.control;
      if (control) labels.set(control, [...labels.get(control) ?? [], label]);
    }
  }
  return labels.get(el) ?? [];
}

/** @param {Element} el */
function isHidden(el) {
  const { display, visibility } = getComputedStyle(el);
  return visibility !== 'visible' || display !== 'contents' && !el.$checkVisibility() || el.$closest('[aria-hidden=true]') !== null;
}

/** @param {Element} el @param {Traversal} walk */
function referencedName(el, walk) {
  if (walk.inReference || !el.$hasAttribute('aria-labelledby')) return '';
  const labels = el.ariaLabelledByElements ?? referenced(el, 'aria-labelledby');
  const texts = labels.map(label => {
    const inner = { visited: new Set(walk.visited), inReference: true, withHidden: isHidden(label) };
    return label === el ? ownName(el, inner) || contentOf(el, inner) : partOf(label, inner);
  });
  for (const label of labels) walk.visited.add(label);
  return tidy(texts.join(' '));
}

/** The name from aria-label or from the host language. @param {Element} el @param {Traversal} walk @returns {string} */
function ownName(el, walk) {
  const label = tidy(el.$getAttribute('aria-label') ?? ''), tag = el.$localName;
  if (label && tag !== 'slot') return label;
  const caption = CAPTIONS[tag] ?? (el instanceof SVGElement ? 'title' : '');
  const sources = caption ? [el.$querySelector(':scope>' + caption) ?? []].flat() : el.$matches(LABELABLE) ? labelsOf(el) : [];
  const labelled = tidy(sources.filter(source => !walk.visited.has(source)).map(source =>
    source instanceof SVGTitleElement ? source.$textContent : partOf(source, { ...walk, withHidden: isHidden(source) })).join(' '));
  if (labelled) return labelled;
  if (el instanceof HTMLInputElement && /^(submit|reset|button|image)$/.test(el.type)) {
    return tidy(el.type === 'image' && el.alt || el.value || (el.$hasAttribute('value') ? '' : BUTTON_DEFAULTS[el.type] ?? ''));
  }
  const isPresentational = /^(none|presentation)$/.test(el.$getAttribute('role') ?? '');
  return tidy((tag === 'img' || tag === 'area') && !isPresentational && el.$getAttribute('alt') || el.$getAttribute('xlink:title') || '');
}

/** A field inside another's label stands there for its value. @param {Element} el @param {Traversal} walk @returns {string | null} */
function embeddedValue(el, walk) {
  const role = el.$getAttribute('role') === 'listbox' ? 'listbox' : controlRole(el);
  if (role === 'slider' || role === 'spinbutton') {
    return el.$getAttribute('aria-valuetext') ?? el.$getAttribute('aria-valuenow') ?? (isTextControl(el) ? el.value : '');
  }
  if (isTextControl(el)) return isConcealed(el) ? '' : el.value;
  if (el instanceof HTMLSelectElement) return [...el.selectedOptions].map(option => option.label).join(' ');
  if (role !== 'combobox' && role !== 'listbox') return role === 'textbox' ? isConcealed(el) ? '' : el.$textContent : null;
  const chosen = [el, ...referenced(el, 'aria-owns')].flatMap(list => [...list.$querySelectorAll('[role=option][aria-selected=true]')]);
  if (chosen.length || role === 'listbox') return chosen.map(option => partOf(option, { ...walk, withHidden: true })).join(' ');
  return contentOf(el, walk);
}

/** What an element adds to another's name. @param {Element} el @param {Traversal} walk @returns {string} */
function partOf(el, walk) {
  if (walk.visited.has(el) || el.$matches('script,style,template,noscript,title,desc')) return '';
  walk.visited.add(el);
  const style = getComputedStyle(el);
  if (!walk.withHidden && (style.display === 'none' || el.$getAttribute('aria-hidden') === 'true')) return '';
  if (!walk.withHidden && style.visibility !== 'visible') return contentOf(el, walk);
  if (el.$localName === 'br') return ' ';
  const given = referencedName(el, walk) || (embeddedValue(el, walk) ?? ownName(el, walk));
  if (given || el.$matches('input,textarea,select,[role=listbox],[role=menu],img[alt=""]')) return ` ${given} `;
  const content = contentOf(el, walk), text = content.trim() ? content : el.$getAttribute('title') ?? content;
  return style.display === 'inline' || style.display === 'contents' ? text : ` ${text} `;
}

/** @param {Element} el @param {Traversal} walk @returns {string} */
function contentOf(el, walk) {
  const isShown = walk.withHidden || getComputedStyle(el).visibility === 'visible';
  const [before, after] = ['::before', '::after'].map(part => {
    const style = getComputedStyle(el, part), { drawn, spoken } = generatedText(style);
    return !isShown || !spoken ? '' : style.display === 'inline' && spoken === drawn ? spoken : ` ${spoken} `;
  });
  const children = [...drawnChildren(el), ...referenced(el, 'aria-owns')]
    .map(node => node instanceof Element ? partOf(node, walk) : node instanceof Text && isShown ? node.data : '');
  return before + children.join('') + after;
}

/** @param {Element} el @returns {Traversal} */
const startAt = el => ({ visited: new Set([el]), inReference: false, withHidden: false });

/** The content as a screen reader would say it. @param {Element} el */
export const spokenText = el => tidy(contentOf(el, startAt(el)));

/** The name that the page's author gave on purpose. @param {Element} el @param {boolean} withLabels those of the host language */
export function givenName(el, withLabels) {
  if (!withLabels && !el.$hasAttribute('aria-labelledby')) return tidy(el.$getAttribute('aria-label') ?? '');
  const walk = startAt(el);
  return referencedName(el, walk) || (withLabels ? ownName(el, walk) : tidy(el.$getAttribute('aria-label') ?? ''));
}

/** @param {Element} el */
export function tooltip(el) {
  const attribute = el
    .$getAttributeNames()
    .find(name => /^(title|alt|data-(original-title|tooltip|tooltip-content|tip|title))$/.test(name) && el.$getAttribute(name));
  return attribute ? tidy(el.$getAttribute(attribute) ?? '') : '';
}

/** The heading of a cell's column. @param {Element} el */
export function columnOf(el) {
  const cell = el.$closest('td,th,[role=cell],[role=gridcell]'), row = cell?.$parentElement;
  const table = row?.$closest('table,[role=table],[role=grid],[role=treegrid]');
  const head = table instanceof HTMLTableElement ? table.rows[0] : table?.$querySelector('[role=row]');
  if (!cell || !row || !head || head === row || head.$childElementCount !== row.$childElementCount) return '';
  const heading = head.$querySelectorAll(':scope>*')[[...row.$querySelectorAll(':scope>*')].indexOf(cell)];
  return heading instanceof HTMLElement && heading.$matches('th,thead td,[role=columnheader]') ? tidy(heading.innerText) : '';
}
