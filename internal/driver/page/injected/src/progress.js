// Tells how far the page has come in showing an answer that a WebSocket or an event stream brings.
import { looksBusy } from './busy.js';
import { takeSnapshot } from './snapshot.js';

const MAX_NODES = 200;
const MAX_TEXT = 300;
// A node whose numbers alone have changed this often is a clock or a ticker.
const MAX_TICKS = 2;
// An application that is driven by its server often mirrors the server's state in an attribute, before it draws any spinner.
const STATE_NAME = /-(state|status)$/;
const WORKING = /^(running|busy|loading|pending|processing)$/i;

/** The nodes whose content changed since the input. @type {Map<Node, {at: number, words: string, ticks: number}>} */
const changes = new Map();

/** The elements whose state attribute changed since the input, with its name. @type {Map<Element, string>} */
const states = new Map();

export function forgetProgress() {
  states.clear();
  changes.clear();
}

/** @param {MutationRecord[]} records */
export function noteProgress(records) {
  const at = performance.now();
  for (const { target, attributeName } of records.slice(-MAX_NODES)) {
    if (target instanceof Element && attributeName && STATE_NAME.test(attributeName) && states.size < MAX_NODES) {
      if (WORKING.test(target.$getAttribute(attributeName) ?? '')) states.set(target, attributeName);
    }
    const before = changes.get(target);
    if (attributeName && !/^(hidden|open|aria-(expanded|checked|selected|pressed))$/.test(attributeName) || before?.at === at) continue;
    if (!before && changes.size >= MAX_NODES) changes.delete(changes.keys().next().value ?? target);
    // Reading the text of a large subtree at each change would slow every page.
    const isLeaf = !attributeName && !(target instanceof Element && target.$querySelector(':scope > * > *'));
    const words = isLeaf ? (target.$textContent ?? '').slice(-MAX_TEXT).replace(/[\d.,:+-]+/g, '') : String(at);
    changes.set(target, { at, words, ticks: before?.words === words ? before.ticks + 1 : 0 });
  }
}

/** sinceChange is in milliseconds, or -1 if the content has not changed. */
export function progress() {
  const last = Math.max(...[...changes.values()].filter(({ ticks }) => ticks < MAX_TICKS).map(({ at }) => at));
  const working = [...states].some(([el, name]) => el.$isConnected && WORKING.test(el.$getAttribute(name) ?? ''));
  return { sinceChange: last > 0 ? performance.now() - last : -1, busy: looksBusy(false), working };
}

/** Whether a new document has yet to get its content. */
export function isShell() {
  if ((document.body?.innerText.length ?? 0) > MAX_TEXT) return false;
  return takeSnapshot(null).every(({ name }) => /\b(loading|connecting|please wait)\b|(…|\.{3})$/i.test(name));
}
