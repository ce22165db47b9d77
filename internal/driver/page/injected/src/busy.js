// Detects loading indicators: spinners, progress bars and texts such as "Loading".

import { isVisible } from './box.js';
import { closestDrawn } from './dom.js';
import { takeSnapshot } from './snapshot.js';

const BUSY_MARKS =
  '[aria-busy=true],progress,[role=progressbar],[class*=spinner i],[class*=loading i],[class*=loader i],[class*=skeleton i]';
const BUSY_WORDS = /\b(loading|please wait|one moment|redirecting)\b|ing\b.{0,30}(…|\.{3})$|加载|正在|稍[候后等]/i;
const MAX_CHANGED = 40;
const SHORT_TEXT = 80;
const SOON_SECONDS = 3;
const CONTROLS = 'a[href],button,[role=button],[role=tab],[role=option],[role=menuitem],[role=treeitem],[role=textbox],[role=code]';
const ANNOUNCEMENTS = '[role=alert],[role=status]';
const TOOLTIP = '[role=tooltip]';
const HOLDS_DATA = 'tr,pre,textarea,select,[contenteditable],[role=row],[role=option],[role=menuitem],[role=treeitem],[role=log]';
const NOT_NOTICES = `${HOLDS_DATA},${CONTROLS},code,[aria-hidden=true]`;

/** The elements that changed since the input. @type {Set<Element>} */
const changed = new Set();

/** Of those, the ones that got new text or were unhidden. @type {Set<Element>} */
const reworded = new Set();

/** Of those, the ones that only got the text that they had, as from a poll. @type {Set<Element>} */
const repeated = new Set();

export const nothingChanged = () => changed.size === 0;
export function forgetChanges() {
  changed.clear();
  reworded.clear();
  repeated.clear();
}

/** @param {MutationRecord[]} records */
export function noteChanges(records) {
  /** @param {NodeList} nodes */
  const textOf = nodes => (nodes.length === 1 ? nodes[0]?.$textContent : null);
  for (const { target, addedNodes, removedNodes, attributeName } of records.slice(0, MAX_CHANGED)) {
    const repeats = addedNodes[0] instanceof Text && !!textOf(removedNodes) && textOf(removedNodes) === textOf(addedNodes);
    for (const node of addedNodes.length ? addedNodes : [target]) {
      const el = node instanceof Element ? node : node.$parentElement;
      if (el && changed.size < MAX_CHANGED) changed.add(el);
      if (!el || reworded.size >= MAX_CHANGED || attributeName && attributeName !== 'hidden') continue;
      if (!repeats) repeated.delete(el);
      else if (!reworded.has(el)) repeated.add(el);
      reworded.add(el);
    }
  }
}

/** The first line that the input announced or brought, if it stands alone as a message does. It costs far less than a snapshot. */
export function firstNewLine() {
  let repeats = false;
  /** @param {Element} el */
  const rank = el => (el.$closest(ANNOUNCEMENTS) ?? el.$querySelector(ANNOUNCEMENTS) ? 0 : 1);
  for (const el of [...reworded].sort((a, b) => rank(a) - rank(b))) {
    if (el instanceof HTMLElement && el.isContentEditable || el.$closest(CONTROLS)) continue; // the page's snapshot has no line for it
    if (el.$closest(TOOLTIP) ?? el.$querySelector(TOOLTIP)) continue;
    const text =
      el instanceof HTMLElement && el.$textContent.length < 4 * SHORT_TEXT && isVisible(el) ? el.innerText.trim().split('\n')[0] : '';
    const block = text && closestDrawn(el, outer => getComputedStyle(outer).display !== 'inline');
    /** A toast that a click dismisses is a control. @param {import('./lines.js').Line} line */
    const isMessage = ({ id, role, name }) => (!id || role === 'clickable' && floats(el)) && name.includes(/** @type {string} */ (text));
    const line =
      block && block.$textContent.length < 50 * SHORT_TEXT && takeSnapshot(block).find(isMessage);
    if (line && !repeated.has(el)) return { line: line.name };
    repeats ||= !!line;
  }
  return { repeats };
}

/** @param {Element} el */
const floats = el => !!closestDrawn(el, outer => getComputedStyle(outer).position === 'fixed');

/** The short texts that the input brought, apart from data and choices. A new document has only its alerts. @param {boolean} loaded */
export function newNotices(loaded) {
  /** @param {Element} el */
  const isNotice = el =>
    el.$textContent.length < 8 * SHORT_TEXT && !repeated.has(el) && !el.$closest(NOT_NOTICES) &&
    !el.$querySelector(HOLDS_DATA) && isVisible(el);
  return [...loaded ? document.$querySelectorAll('[role=alert]') : reworded]
    .flatMap(el => (el instanceof HTMLElement && isNotice(el) ? el.innerText.split('\n') : []))
    .map(text => text.trim())
    .filter(Boolean);
}

/** @param {Element} el */
function saysBusy(el) {
  if ([el, ...el.$querySelectorAll(BUSY_MARKS)].some(mark => mark.$matches(BUSY_MARKS) && isVisible(mark))) return true;
  const text = el.$textContent?.trim() ?? '';
  return (text.length < SHORT_TEXT && BUSY_WORDS.test(text) || el.$matches('button:disabled')) && isVisible(el);
}

/** @param {boolean} loaded The document is new, so all of it counts as changed. */
export function looksBusy(loaded) {
  if (!loaded) return [...changed].some(saysBusy);
  const body = document.body ?? document.documentElement, lines = body.innerText.split('\n');
  const isBare = lines.join('').length < 4 * SHORT_TEXT && ![...body.$querySelectorAll('a[href],button,input,iframe')].some(isVisible);
  return isBare || saysBusy(body) || lines.some(line => line.length < SHORT_TEXT && BUSY_WORDS.test(line.trim()));
}

/** Whether the document will soon give way to another address by itself. */
export function refreshesSoon() {
  const [, seconds] =
    /^\s*([\d.]+)\s*[;,]\s*\S/.exec(document.$querySelector('meta[http-equiv=refresh i]')?.$getAttribute('content') ?? '') ?? [];
  return Number(seconds) <= SOON_SECONDS && performance.now() < (SOON_SECONDS + 2) * 1000;
}
