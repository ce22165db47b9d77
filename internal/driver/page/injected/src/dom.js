// Traverses the flat tree: through slots and shadow roots, closed ones included.

/** Closed roots are handed to us by the protocol. @type {WeakMap<Element, ShadowRoot>} */
const closedRoots = new WeakMap();

/** @param {Element} el */
export function shadowOf(el) {
  return el.$shadowRoot ?? closedRoots.get(el);
}

/**
 * Remembers every closed root around a node, and says whether one was new.
 * @param {Node} node
 */
export function adoptRoots(node) {
  let added = false;
  for (let root = node.$getRootNode(); root instanceof ShadowRoot; root = root.host.$getRootNode()) {
    if (shadowOf(root.host)) continue;
    closedRoots.set(root.host, root);
    added = true;
  }
  return added;
}

/** @param {Element} el @returns {Iterable<Node>} */
export function drawnChildren(el) {
  const assigned = el instanceof HTMLSlotElement ? el.assignedNodes() : [];
  return assigned.length ? assigned : (shadowOf(el) ?? el).$childNodes;
}

/** Its parent, or the host of its shadow root. @param {Element} el */
export const outerOf = el => el.$parentElement ?? (el.$parentNode instanceof ShadowRoot ? el.$parentNode.host : null);

/** @param {Element | Text} node @returns {Element | null} */
export function drawnParent(node) {
  const parent = node.$parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  const slots = closedRoots.get(parent)?.$querySelectorAll('slot') ?? [];
  return node.$assignedSlot ?? [...slots].find(slot => slot.assignedNodes().includes(node)) ?? parent;
}

/** @param {Element | null} el @param {(el: Element) => unknown} test */
export function closestDrawn(el, test) {
  while (el && !test(el)) el = drawnParent(el);
  return el;
}

/** @param {Element} outer @param {Element | null} inner */
export function holds(outer, inner) {
  return closestDrawn(inner, el => el === outer) !== null;
}

/**
 * The scope and every shadow root below it.
 * @param {Document | Element | ShadowRoot} scope
 * @returns {(Document | Element | ShadowRoot)[]}
 */
export function rootsOf(scope) {
  const roots = [scope];
  for (const el of [...(scope instanceof Element ? [scope] : []), ...scope.$querySelectorAll('*')]) {
    const shadow = shadowOf(el);
    if (shadow) roots.push(...rootsOf(shadow));
  }
  return roots;
}

/** @param {Document | Element} scope @param {string} css */
export function queryDeep(scope, css) {
  return rootsOf(scope).flatMap(root => [...root.$querySelectorAll(css)]);
}

/** @param {Element | null} el @param {(root: ShadowRoot) => Element | null} pick */
export function descend(el, pick) {
  for (;;) {
    const shadow = el && shadowOf(el);
    const inner = shadow && pick(shadow);
    if (!inner || inner.$getRootNode() !== shadow) return el;
    el = inner;
  }
}

/** @param {number} x @param {number} y */
export function elementAt(x, y) {
  return descend(document.elementFromPoint(x, y), root => root.elementFromPoint(x, y));
}

export function focused() {
  return descend(document.activeElement, root => root.activeElement);
}

/** @param {Element} el @param {string} attribute one that lists ids */
export function referenced(el, attribute) {
  const root = /** @type {Document} */ (el.$getRootNode());
  return (el.$getAttribute(attribute) ?? '').split(/\s+/).flatMap(id => (id && root.getElementById(id)) || []);
}

/** @param {Element} a @param {Element | null} b */
export function looksLike(a, b) {
  return b?.$localName === a.$localName && (b.$className === a.$className || b.$classList[0] === a.$classList[0]);
}

/** What a script would read from a link in a row, to act on that row, whatever the link's address is. @param {Element} el */
export function rowParameters(el) {
  const names = el.$closest('tr,li,[role=row]')?.$closest('nav,header,footer') === null ? el.$getAttributeNames() : [];
  return names.filter(name => name.startsWith('data-') || name === 'onclick').map(name => el.$getAttribute(name)).join(' ');
}
