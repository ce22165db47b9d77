// Ways to and from an element, through open shadow roots.

import { member } from './members.js';

/** @param {Element} el */
export const outerOf = el => member(el, 'parentElement') ?? (el.parentNode instanceof ShadowRoot ? el.parentNode.host : null);

/** @param {number} x @param {number} y */
export function elementAt(x, y) {
  let hit = document.elementFromPoint(x, y);
  for (let inner; (inner = hit?.shadowRoot?.elementFromPoint(x, y)) && inner !== hit && hit?.shadowRoot?.contains(inner);) hit = inner;
  return hit;
}

/**
 * A selector for each root on the way to an element, from the nearest id or classes that are unique there.
 * @param {Element} el @returns {string[]}
 */
export function pathOf(el) {
  const root = /** @type {ParentNode} */ (el.getRootNode()), outer = root instanceof ShadowRoot ? pathOf(root.host) : [];
  let below = '';
  for (let at = /** @type {Element | null} */ (el); at; at = member(at, 'parentElement')) {
    const tag = CSS.escape(at.localName), id = at.getAttribute('id');
    const classes = [...member(at, 'classList')].slice(0, 2).map(name => '.' + CSS.escape(name)).join('');
    const named = [id && '#' + CSS.escape(id), classes && tag + classes].find(
      name => name && root.querySelectorAll(name + below).length === 1,
    );
    if (named) return [...outer, named + below];
    const alike = [...member(at.parentNode ?? at, 'children')].filter(other => other.localName === at?.localName);
    below = ` > ${tag}${alike.length > 1 ? `:nth-of-type(${alike.indexOf(at) + 1})` : ''}${below}`;
  }
  return [...outer, outer.length ? ':host' + below : below.slice(3)];
}
