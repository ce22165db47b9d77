// What only CDP can see, passed in by Go: event listeners and closed shadow roots.

import { wheeled } from './box.js';
import { LISTENS_ALL, LISTENS_WHEEL } from './constants.js';
import { adoptRoots } from './dom.js';
import { controlRole } from './roles.js';

const HOSTS = /^(div|span|section|article|aside|p|header|footer|main|nav|body|blockquote|h[1-6])$|-/;

/** @type {WeakMap<Element, number>} */
export const listening = new WeakMap();
/** The elements that listen, by backend node id. @type {Map<number, WeakRef<Element>>} */
const listeners = new Map();
/** The height that each element had when it was probed: one that gains a root changes size. @type {WeakMap<Element, number>} */
const probed = new WeakMap();
/** @type {Element[]} */
let suspects = [];

/**
 * Records listeners and roots, and says whether the last snapshot would have been different.
 * @param {number[]} kinds @param {number[]} ids the backend's @param {Node[]} nodes
 */
export function learn(kinds, ids, ...nodes) {
  let matters = false;
  for (const [i, node] of nodes.entries()) {
    if (node.$ownerDocument !== document) continue;
    const hasNewRoot = adoptRoots(node);
    matters ||= hasNewRoot;
    if (!(node instanceof Element) || node === document.body || node === document.documentElement) continue;
    // A framework's root listens for everything, on behalf of what is in it.
    const kind = kinds[i] === LISTENS_ALL ? 0 : kinds[i] ?? 0;
    listening.set(node, kind);
    listeners.set(ids[i] ?? 0, new WeakRef(node));
    if (kind & LISTENS_WHEEL) wheeled.add(node);
    if (kind && !controlRole(node)) matters = true;
  }
  return matters;
}

/** Forgets the listeners of nodes that have none left. @param {number[]} ids the backend's */
export function unlearn(ids) {
  for (const id of ids) {
    const el = listeners.get(id)?.deref();
    listeners.delete(id);
    if (el) listening.delete(el);
    if (el) wheeled.delete(el);
  }
}

/**
 * A custom element may hold a closed root, and so may any that takes up room and shows nothing.
 * @param {Element} el @param {string} tag
 */
export function suspect(el, tag) {
  if (!HOSTS.test(tag)) return;
  const { width, height } = el.$getBoundingClientRect();
  if (width < 8 || height < 8 || probed.get(el) === height) return;
  probed.set(el, height);
  suspects.push(el);
}

export const countSuspects = () => suspects.length;

export function takeSuspects() {
  const taken = suspects;
  suspects = [];
  return taken;
}
