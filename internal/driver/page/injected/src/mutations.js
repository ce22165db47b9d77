// The DOM mutations since the last input, and the text that they added.

import { isVisible } from './box.js';
import { holds } from './dom.js';

const MAX_RECORDS = 5000;
const MAX_TEXT = 200000;

/** @type {MutationRecord[]} */
let records = [];

export const mutations = () => records;

export function forgetMutations() {
  records = [];
}

/** @param {MutationRecord[]} more */
export function noteMutations(more) {
  records.push(...more.slice(0, MAX_RECORDS - records.length));
}

/** @param {Node} node */
export const elementOf = node => node instanceof Element ? node : node.$parentElement;

/** The outermost nodes that are new or reworded and still there, and the old ones that have gone. */
export function netNodes() {
  /** @type {Set<Node>} */
  const added = new Set();
  /** @type {Set<Node>} */
  const removed = new Set();
  for (const { type, target, addedNodes, removedNodes } of records) {
    if (type === 'characterData') added.add(target);
    for (const node of removedNodes) if (!added.has(node)) removed.add(node);
    for (const node of addedNodes) added.add(node);
  }
  /** @param {Node | null} node @returns {boolean} */
  const isInAdded = node => node !== null && (added.has(node) || isInAdded(node.$parentNode));
  return { added: [...added].filter(node => node.$isConnected && !isInAdded(node.$parentNode)), removed: [...removed] };
}

/** @param {Node} root @returns {Text[]} */
export function textNodesIn(root) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT), found = root instanceof Text ? [root] : [];
  while (walker.nextNode()) found.push(/** @type {Text} */ (walker.currentNode));
  return found;
}

/**
 * The visible text nodes that are new, outside a field. A redraw that repeats a text does not make it new.
 * @param {Element} field
 */
export function newTexts(field) {
  const { added, removed } = netNodes();
  /** @type {Map<string, number>} */
  const gone = new Map();
  for (const { data } of removed.flatMap(textNodesIn)) gone.set(data, (gone.get(data) ?? 0) + 1);
  let size = 0;
  return added.flatMap(textNodesIn).filter(({ data, $parentElement: parent }) => {
    const repeats = gone.get(data) ?? 0;
    gone.set(data, repeats - 1);
    size += data.length;
    return repeats <= 0 && size < MAX_TEXT && data.trim() && parent && !holds(field, parent) && isVisible(parent);
  });
}
