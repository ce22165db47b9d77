// Tells how far the page has come in showing an answer that a WebSocket or an event stream brings.
import { isVisible } from './box.js';
import { looksBusy } from './busy.js';

const MAX_NODES = 200;
const MAX_TEXT = 300;
// A node whose numbers alone have changed this often is a clock or a ticker.
const MAX_TICKS = 2;

/** The nodes whose content changed since the input. @type {Map<Node, {at: number, words: string, ticks: number}>} */
const changes = new Map();

export function forgetProgress() {
  changes.clear();
}

/** @param {MutationRecord[]} records */
export function noteProgress(records) {
  const at = performance.now();
  for (const { target, attributeName } of records.slice(-MAX_NODES)) {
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
  return { sinceChange: last > 0 ? performance.now() - last : -1, busy: looksBusy(false) };
}

/** Whether a new document has yet to get its content. */
export function isShell() {
  const body = document.body, text = body?.innerText.trim() ?? '';
  if (body && [...body.$querySelectorAll('a[href],button,input,select,textarea,canvas,iframe')].some(isVisible)) return false;
  return text === '' || text.length < MAX_TEXT && /\b(loading|connecting|please wait)\b|(…|\.{3})$/i.test(text);
}
