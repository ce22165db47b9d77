// Ids for elements, to which Go maps refs. An id goes stale when its element leaves the page, or is reused to show something else.

import { closestDrawn, looksLike } from './dom.js';
import { lineTitle } from './lines.js';
import { forgetLabels, labelsOf } from './names.js';
import { CODE_EDITORS, concealed, controlRole, isField, isToggle } from './roles.js';
import { quote, shorten, tidy } from './text.js';

/**
 * @typedef {object} Entry
 * @property {number} id
 * @property {Element} el
 * @property {string} role '' for an element that is no control.
 * @property {string} label What it said when last seen.
 * @property {string | null} href
 * @property {Element | null} row The item of a list or table that it belongs to.
 * @property {string} rowText
 * @property {import('./lines.js').Line | null} line As it was last shown.
 * @property {DOMRect | null} rect
 * @property {string} identity What a redrawn element must equal to take its id, or ''.
 * @property {boolean} isNew No snapshot of the whole page has ended since it was made.
 */

const COUNTER = /\(\s*\d+\s*\)|\b\d+\s?s(ec(onds?)?)?\b|\b\d+:\d\d\b/g;
const MAX_ROW_DEPTH = 8;
const MIN_CODE_LENGTH = 8;

/** @type {WeakMap<Element, Entry>} */
const entryByElement = new WeakMap();
/** @type {Map<number, Entry>} */
const entryById = new Map();
/** @type {Map<Element, Element | null>} */
const rowCache = new Map();
/** @type {Map<Element, string>} */
const rowTextCache = new Map();
let lastId = 0;
/** The target of the last action, which may relabel itself. @type {Entry | null} */
let actedOn = null;
/** The dropdown whose options are being clicked, which their labels change. @type {Entry | null} */
let choosingIn = null;

/** Call before each snapshot or query, which may have changed since the last. */
export function beginSnapshot() {
  rowCache.clear();
  rowTextCache.clear();
  forgetLabels();
}

/** Call after a snapshot of the whole page. */
export function endSnapshot() {
  for (const [id, entry] of entryById) {
    entry.isNew = false;
    if (entry.el.$isConnected) continue;
    entry.identity = '';
    if (entry !== actedOn && entry !== choosingIn) entryById.delete(id);
  }
  // A target that has left the page is kept until the next action, since the read-back may ask for it again.
  if (actedOn?.el.$isConnected) actedOn = null;
}

/** @param {Element} el */
export const entryOf = el => entryByElement.get(el);

/** Where one control has gone and one with its identity has come, gives the new element the old one's id. */
export function inheritIds() {
  const gone = [...entryById].filter(([id, entry]) => id === entry.id && entry.identity && !entry.el.$isConnected);
  /** @type {Map<string, Entry[]>} */
  const groups = new Map(gone.map(([, entry]) => [entry.identity, []]));
  for (const [id, entry] of gone.length ? entryById : []) if (id === entry.id) groups.get(entry.identity)?.push(entry);
  for (const [old, heir, third] of groups.values()) {
    if (!old || !heir?.isNew || third || old.el.$isConnected || !heir.el.$isConnected || !heir.line) continue;
    if (concealed.has(old.el)) concealed.add(heir.el);
    // Go may already know the new element by its own id.
    entryById.set(heir.id, old);
    entryByElement.set(heir.el, Object.assign(old, heir, { id: old.id }));
    heir.line.id = old.id;
  }
}

/** @param {Entry} entry */
export function noteAction(entry) {
  actedOn = entry;
}

/** @param {Entry | null} entry */
export function noteDropdown(entry) {
  choosingIn = entry;
}

/** @param {Element} el @param {string} [role] @returns {Entry} */
export function identify(el, role) {
  let entry = entryByElement.get(el);
  role ??= entry?.role ?? controlRole(el);
  const row = role ? rowOf(el, 0) : null;
  const label = labelOf(el, role, row), rowText = row ? textOfRow(row) : '', href = role === 'link' ? el.$getAttribute('href') : null;
  if (entry && entry.role && !isSame(entry, label, href, row, rowText)) {
    entryById.delete(entry.id);
    entry = undefined;
  }
  if (!entry) {
    entry = { id: ++lastId, el, role, label, href, row, rowText, line: null, rect: null, identity: '', isNew: true };
    entryByElement.set(el, entry);
  }
  entry.role = role;
  entry.label = label;
  entry.href = href;
  entry.row = row;
  entry.rowText = rowText;
  entryById.set(entry.id, entry);
  return entry;
}

/** @param {Element} el */
export function knownRole(el) {
  return entryByElement.get(el)?.role || controlRole(el);
}

/** The entry, if its element is still there and still the same thing. @param {number} id */
export function liveEntry(id) {
  const entry = entryById.get(id);
  if (!entry?.el.$isConnected) return null;
  beginSnapshot();
  return identify(entry.el) === entry ? entry : null;
}

/** The element that had an id, whatever has become of it. @param {number} id */
export function lastKnown(id) {
  return entryById.get(id)?.el;
}

/** Names any element for a message. @param {Element} el */
export function titleOf(el) {
  // A code editor takes its keys in an element that has no line.
  const line = entryByElement.get(el)?.line ?? entryByElement.get(el.$closest(CODE_EDITORS) ?? el)?.line;
  if (line?.name) return lineTitle({ ...line, name: shorten(line.name, 60) });
  if (line) return line.role + (/^ hint="[^"]*"/.exec(line.state)?.[0] ?? '');
  if (el instanceof HTMLElement && el.isContentEditable && !el.$hasAttribute('aria-label')) return controlRole(el) || 'textbox';
  const shown =
    el instanceof HTMLElement && !el.isContentEditable && el.$localName !== 'select' && !concealed.has(el)
      ? el.innerText.trim().split('\n')[0]
      : '';
  const text = shorten(tidy(el.$getAttribute('aria-label') || shown || el.$getAttribute('name') || ''), 60);
  const hint = el.$getAttribute('id') ? '#' + el.$getAttribute('id') : el.$classList[0] ? '.' + el.$classList[0] : '';
  return (controlRole(el) || el.$localName) + (text || hint ? ' ' + quote(text || shorten(hint, 40)) : '');
}

/** Names a target as a snapshot does: by its own line, by that of the control that shows it, or as a text. @param {Element} el */
export function titleOfTarget(el) {
  const words = el instanceof HTMLElement ? tidy(el.innerText) : tidy(el.$textContent);
  if (entryByElement.get(el)?.line || controlRole(el) || !words || concealed.has(el)) return titleOf(el);
  // An icon's label may be part of the control's name.
  /** @param {Element} outer */
  const showsThem = outer => {
    const name = entryByElement.get(outer)?.line?.name;
    return name === words || !!name?.includes(words) && outer instanceof HTMLElement && tidy(outer.innerText) === words;
  };
  const control = closestDrawn(el, showsThem);
  return control ? titleOf(control) : `text ${quote(shorten(words, 60))}`;
}

/** @param {Element} el @param {string} role @param {Element | null} row */
function labelOf(el, role, row) {
  if (!role || role === 'scrollable' || role === 'dropzone' || role === 'canvas') return '';
  const given = el.$getAttribute('aria-label');
  if (isField(role) || isToggle(role) && el.$localName === 'input') {
    const value = isToggle(role) ? el.$getAttribute('value') ?? '' : '';
    return `${el.$getAttribute('name') ?? ''}=${value} ${role === 'combobox' ? '' : given ?? tidy(labelsOf(el)[0]?.$textContent ?? '')}`;
  }
  if (el.$localName === 'input') return given ?? /** @type {HTMLInputElement} */ (el).value;
  const text = el.$textContent ?? '';
  // A whole card changes in its details; its row tells whether it is still the same card.
  if (text.length > 60 && row) return given ?? '';
  return given ? given + '\n' + text : text.trim() ? text.slice(0, 200) : el.$getAttribute('title') ?? el.$querySelector('img')?.alt ?? '';
}

/** @param {Element} el @param {number} height @returns {Element | null} */
function rowOf(el, height) {
  let row = height ? rowCache.get(el) : undefined;
  if (row !== undefined) return row;
  const tag = el.$localName, parent = el.$parentElement ?? /** @type {ShadowRoot | null} */ (el.$parentNode)?.host;
  if (tag === 'li' || tag === 'tr' || tag === 'article' || isRowLike(el, tag, height)) row = el;
  else row = parent && tag !== 'body' && height < MAX_ROW_DEPTH ? rowOf(parent, height + 1) : null;
  if (height) rowCache.set(el, row);
  return row;
}

/** @param {Element} el @param {string} tag @param {number} height */
function isRowLike(el, tag, height) {
  if (tag === 'td' || tag === 'th' || !height && el.$childElementCount < 2) return false;
  const role = el.$getAttribute('role');
  if (role) return role === 'row' || role === 'listitem' || role === 'article';
  if (!looksLike(el, el.$nextElementSibling) && !looksLike(el, el.$previousElementSibling)) return false;
  // A cell that holds only buttons has look-alikes too, but says nothing of its own.
  return ownTexts(el, 1).length > 0 || !!el.$shadowRoot;
}

/** @param {Element} row */
function textOfRow(row) {
  let text = rowTextCache.get(row);
  if (text === undefined) rowTextCache.set(row, text = (row.$shadowRoot?.$textContent ?? '') + row.$textContent);
  return text;
}

/** The first texts of a row that are not a button's or a field's. @param {Element} row @param {number} limit */
export function ownTexts(row, limit) {
  /** @type {string[]} */
  const texts = [];
  for (const root of row.$shadowRoot ? [row.$shadowRoot, row] : [row]) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    for (let node; texts.length < limit && (node = walker.nextNode());) {
      const text = node.nodeValue?.trim();
      const control = text && node.$parentElement?.$closest('button,select,textarea,style,[role=button],[role=combobox],[contenteditable]');
      if (text && !(control && control !== row && root.$contains(control))) texts.push(text);
    }
  }
  return texts;
}

/** @param {Entry} was @param {string} label @param {string | null} href @param {Element | null} row @param {string} rowText */
function isSame(was, label, href, row, rowText) {
  if (was === choosingIn) return true;
  // A notebook's cell is known by its code, while its output changes.
  const code = rowText !== was.rowText && was.el.$matches(CODE_EDITORS) ? was.el.$textContent : '';
  if (code.length > MIN_CODE_LENGTH && was.rowText.includes(code)) return true;
  // A message that comes or goes can make another ancestor look like the row.
  if (
    row &&
    was.row &&
    (row === was.row || !was.row.$contains(was.el)) &&
    rowText !== was.rowText &&
    standsForRow(was, row) &&
    !isSameRow(row, was.rowText)
  ) {
    return false;
  }
  if (label === was.label) return href === was.href || was === actedOn && !row;
  if (href !== was.href) return false;
  if (isField(was.role) || isToggle(was.role)) return hasPhrase(label, was.label, 0) === 0 || hasPhrase(was.label, label, 0) === 0;
  if (label.replace(COUNTER, '').trim() === was.label.replace(COUNTER, '').trim()) return true;
  if (was !== actedOn) return false;
  // Play may become Pause, and Clicked 1 become Clicked 2. "Remove Alder" may not become "Remove Birch".
  const inList = row !== null && ownTexts(row, 1).length === 0 || looksLike(was.el, was.el.$nextElementSibling) &&
    was.el.$nextElementSibling?.$textContent?.trim().split(/\s/)[0] === label.trim().split(/\s/)[0];
  if (inList) return false;
  if (label.replace(/\d+/g, '') === was.label.replace(/\d+/g, '')) return !/\d{2}/.test(label + ' ' + was.label);
  return label.trim().split(/\s/)[0] !== was.label.trim().split(/\s/)[0];
}

/**
 * Two paragraphs of a form look alike too. They are a list only if they hold the same control.
 * @param {Entry} entry @param {Element} row
 */
function standsForRow(entry, row) {
  const { el } = entry;
  if (row === el || row.$matches('li,tr,article,[role=row],[role=listitem],[role=article]')) return true;
  const name = entry.line?.name;
  if (name && (isField(entry.role) || isToggle(entry.role))) {
    return [...entryById.values()].some(other => other !== entry && other.line?.name === name && other.role === entry.role);
  }
  if (row.$getRootNode() !== el.$getRootNode()) return true;
  const others = [...(row.$parentElement?.$querySelectorAll(':scope>*') ?? [])]
    .filter(other => other !== row && looksLike(row, other))
    .slice(0, 20);
  const peers = others.flatMap(other => [...other.$querySelectorAll(el.$localName)]);
  return entry === actedOn ? peers.some(peer => peer.$textContent === el.$textContent) : peers.length > 0;
}

/**
 * A row is the same while the texts that tell it from its neighbours are. A price or a status
 * further along may change.
 * @param {Element} row @param {string} before
 */
function isSameRow(row, before) {
  const neighbours = [row.$previousElementSibling, row.$nextElementSibling].flatMap(other =>
    other && looksLike(row, other) ? [ownTexts(other, 8)] : [],
  );
  const texts = ownTexts(row, 8), now = textOfRow(row);
  let from = 0, counted = false;
  for (const [i, text] of texts.entries()) {
    const at = hasPhrase(before, text, from, now), distinct = /\p{L}|\d{3}/u.test(text);
    // A small number may be a quantity, unless nothing else tells the row from the others.
    if (at < 0 && distinct) return false;
    if (at < 0) counted = true;
    else from = at + text.length;
    const tells = distinct && neighbours.every(other => other[i] !== text);
    if (tells && (neighbours.length > 0 || !/^#?\d/.test(texts[i + 1] ?? ''))) return true;
  }
  return !counted;
}

/**
 * Where text holds phrase, not counting "Item 1" inside "Item 10".
 * @param {string} text @param {string} phrase @param {number} from
 * @param {string} [source] Where the phrase came from; what follows it there may follow it here.
 */
function hasPhrase(text, phrase, from, source = '') {
  const at = text.indexOf(phrase, from), next = text[at + phrase.length] ?? '';
  const continues = /\d$/.test(phrase) ? /\d/.test(next) : /\p{Ll}/u.test(next);
  return at >= 0 && (!continues || source.includes(phrase + next)) ? at : -1;
}
