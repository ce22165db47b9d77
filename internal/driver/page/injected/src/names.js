// What an element is called, where its visible content does not say.

import { drawnChildren, referenced } from './dom.js';
import { shorten, tidy } from './text.js';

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

/**
 * The content as a screen reader would say it, without the values of fields inside.
 * @param {Element} el @returns {string}
 */
export function spokenText(el) {
  let text = '';
  for (const node of drawnChildren(el)) {
    if (node instanceof Text) text += node.data;
    if (!(node instanceof Element) || node.$matches('select,textarea,input,script,style,[aria-hidden=true]')) continue;
    const style = getComputedStyle(node);
    if (node instanceof SVGTitleElement) text += node.$textContent;
    else if (style.display !== 'none' && style.visibility === 'visible') {
      const inner = node.$getAttribute('aria-label') || node.$getAttribute('alt') || spokenText(node);
      text += style.display === 'inline' ? inner : ` ${inner} `;
    }
  }
  return text;
}

/** The name that the page's author gave on purpose. @param {Element} el @param {boolean} labelable */
export function givenName(el, labelable) {
  if (el.$hasAttribute('aria-labelledby')) {
    const name = tidy(referenced(el, 'aria-labelledby').map(label => label.$getAttribute('aria-label') || spokenText(label)).join(' '));
    if (name) return name;
  }
  const label = tidy(el.$getAttribute('aria-label') ?? '');
  return label || !labelable ? label : tidy(labelsOf(el).map(spokenText).join(' '));
}

/** @param {Element} el */
export function tooltip(el) {
  const attribute = el
    .$getAttributeNames()
    .find(name => /^(title|alt|data-(original-title|tooltip|tooltip-content|tip|title))$/.test(name) && el.$getAttribute(name));
  return attribute ? tidy(el.$getAttribute(attribute) ?? '') : '';
}

const ICON_SETS = 'octicon|fa|bi|mdi|lucide|glyphicon|anticon|el-icon|icon|ti|ri|feather|codicon';
const ICON_CLASS = new RegExp(String.raw`(?:^|\s)(?:${ICON_SETS})-(?!(?:solid|regular|light|brands|fw|lg|sm|\dx)\b)([a-z][\w-]*)`);

/** What an icon with no label shows, as far as its class or its file tells. @param {Element} el */
export function iconName(el) {
  for (const icon of [el, ...el.$querySelectorAll('svg,use,i,span,img')]) {
    const name = icon.$getAttribute('data-icon') || ICON_CLASS.exec(icon.$getAttribute('class') ?? '')?.[1] ||
      icon.$localName === 'use' && (icon.$getAttribute('href') ?? icon.$getAttribute('xlink:href'))?.split('#')[1];
    if (name) return shorten(name, 30);
  }
  return '';
}

/** A name for a control that shows no text. @param {Element} el */
export function fallbackName(el) {
  if (el instanceof HTMLInputElement && /^(submit|reset|button|image)$/.test(el.type)) {
    return tidy(el.alt || el.value) || tooltip(el) || { submit: 'Submit', reset: 'Reset' }[el.type] || '';
  }
  const titled = el.$querySelector('[title]');
  const drawn = ['::before', '::after'].map(part => /^"(.*)"$/.exec(getComputedStyle(el, part).content)?.[1] ?? '').join('');
  return shorten(tidy(spokenText(el)), 100) || tooltip(el) || (titled ? tooltip(titled) : '') || tidy(drawn.replace(/\p{Co}/gu, ''));
}
