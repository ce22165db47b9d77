// Finds the page's data: a table, or a list of look-alike rows.

import { boxOf, enter, isBlock, isVisible, textRect } from './box.js';
import { iconText, plainText } from './content.js';
import { closestDrawn, drawnChildren, looksLike } from './dom.js';
import { listening } from './listeners.js';
import { isDisabled } from './roles.js';
import { TABLES, boxesMatching, childBoxes, fallbackTable, readTable } from './table_cells.js';
import { tidy } from './text.js';

/**
 * @typedef {import('./box.js').Box} Box
 * @typedef {import('./table_cells.js').Table} Table
 * @typedef {{score: number, signature?: string, read: () => Table}} Found Each call of read gives the rows that are drawn then.
 */

const MAX_COLUMNS = 40;
const MENUS = 'nav,[role=navigation],[role=menu],[role=menubar],[role=tablist],[role=toolbar],[role=banner],[role=contentinfo]';
const MAX_MENU_ITEM_LENGTH = 25;

/**
 * A row's pieces of text, each under a key that says where in the row it stands.
 * @param {Box} row
 */
function piecesOf(row) {
  /** @type {Map<string, string>} */
  const pieces = new Map();
  /** @param {string} path @param {string} text */
  const put = (path, text) => {
    let n = 0;
    while (pieces.has(`${path}#${n}`)) n++;
    if (text) pieces.set(`${path}#${n}`, text);
  };
  /** @param {Box} box @param {string} path */
  const read = (box, path) => {
    const children = childBoxes(box);
    const ownText = [...drawnChildren(box.el)].some(node => node instanceof Text && node.data.trim() && textRect(node, box));
    if (!children.length || box.el.$matches('svg,select') || ownText && !children.some(isBlock)) {
      return put(path, tidy(plainText(box, true)));
    }
    const before = pieces.size;
    for (const node of ownText ? drawnChildren(box.el) : children.map(child => child.el)) {
      const child = children.find(one => one.el === node) ?? (node instanceof Element ? enter(node, box) : null);
      if (child) read(child, `${path}>${child.el.$localName}.${child.el.$classList[0] ?? ''}`);
      else if (node instanceof Text) put(path, tidy(node.data));
    }
    if (pieces.size === before) put(path, iconText(box.el));
  };
  read(row, '');
  return pieces;
}

/** Lines the pieces up by their keys, so that a row that lacks one leaves a gap. @param {Box[]} rows @returns {Table} */
function readRows(rows) {
  const read = rows.map(piecesOf), all = read.filter(pieces => pieces.size);
  const elements = rows.filter((_, i) => read[i]?.size).map(row => row.el);
  /** @type {string[]} */
  const keys = [];
  for (const pieces of all) {
    let at = 0;
    for (const key of pieces.keys()) {
      if (!keys.includes(key)) keys.splice(at, 0, key);
      at = keys.indexOf(key) + 1;
    }
  }
  if (keys.length > MAX_COLUMNS) return { header: [], elements, rows: all.map(pieces => [...pieces.values()]) };
  return { header: [], keys, elements, rows: all.map(pieces => keys.map(key => pieces.get(key) ?? '')) };
}

/**
 * The table or the run of look-alike siblings that holds the most data.
 * @param {Box} root @param {string} signature If given, only what has it counts, even a lone row.
 * @returns {{table: Box | null, rows: Box[], score: number}}
 */
function bestIn(root, signature) {
  /** @type {{table: Box | null, rows: Box[], score: number}} */
  let best = { table: null, rows: [], score: 0 };
  /** @param {Box} box @returns {number} how much text is in it */
  const visit = box => {
    const children = childBoxes(box), sizes = children.map(visit);
    const size =
      sizes.reduce((sum, one) => sum + one, 0) +
      [...drawnChildren(box.el)].reduce((sum, node) => sum + (node instanceof Text ? node.data.trim().length : 0), 0);
    const weight = box !== root && closestDrawn(box.el, el => el.$matches(`header,footer,aside,${MENUS}`)) ? 0.1 : 1;
    const fallback = fallbackTable(box);
    if (fallback && (!signature || signatureOf(fallback.el) === signature)) {
      const score = 4 * weight * Math.sqrt(fallback.el.$textContent?.length ?? 0) * fallback.el.$querySelectorAll('tr,[role=row]').length;
      if (score > best.score) best = { table: fallback, rows: [], score };
    }
    if (signature) {
      const rows = children.filter(child => signatureOf(child.el) === signature), [first] = rows;
      if (first && size > best.score) {
        best = first.el.$matches(TABLES) ? { table: first, rows: [], score: size } : { table: null, rows, score: size };
      }
    } else if (box.el.$matches(TABLES) && !box.el.$querySelector('table')) {
      const score = 4 * weight * Math.sqrt(size) * Math.max(boxesMatching(box, 'tr,[role=row]').length, 0);
      if (score > best.score) best = { table: box, rows: [], score };
    } else if (children.length > 1 && !box.el.$matches('tbody,thead,tr,p,[role=row],[role=rowgroup],select')) {
      const model = children[children.length >> 1]?.el;
      const alike = children.map((child, i) => model && looksLike(model, child.el) ? i : -1).filter(i => i >= 0);
      const lengths = alike.map(i => sizes[i] ?? 0).sort((a, b) => a - b), typical = lengths[(lengths.length - 1) >> 1] ?? 0;
      const score = weight * Math.sqrt(Math.min(typical, 300) * alike.length) * (alike.length - 1);
      const rows = score > best.score ? alike.flatMap(i => children[i] ?? []) : [];
      if (rows.length && (root.el !== document.documentElement || !isMenu(box, rows, typical))) best = { table: null, rows, score };
    }
    return size;
  };
  visit(root);
  return best;
}

/**
 * Whether look-alikes are the page's furniture: by their place, by their roles, or as a strip of short labels.
 * @param {Box} parent @param {Box[]} items @param {number} typicalLength
 */
function isMenu(parent, items, typicalLength) {
  const isFurniture = (/** @type {Element} */ el) => el.$matches(MENUS) || el.$matches('header,footer') && !el.$closest('main,article');
  if (closestDrawn(parent.el, isFurniture) || items.some(({ el }) => el.$matches(MENUS))) return true;
  // The parts of a page's layout look alike too, but only some hold its navigation.
  const withNavigation = items.filter(({ el }) => el.$querySelector('nav,[role=navigation],[role=menubar]')).length;
  if (withNavigation > 0 && withNavigation < items.length) return true;
  if (items.every(({ el }) => el.$matches('button,[role=button],[role=tab],[role^=menuitem]') && typicalLength <= MAX_MENU_ITEM_LENGTH)) {
    return items.every(item => piecesOf(item).size <= 1);
  }
  const isBesideMain = !parent.el.$closest('main,[role=main],dialog,[role=dialog]') && !!document.$querySelector('main,[role=main]');
  if (isBesideMain && typicalLength <= MAX_MENU_ITEM_LENGTH && items.every(({ el }) => el.$querySelector('a[href],button'))) {
    return items.every(item => piecesOf(item).size <= 2);
  }
  const lineEnd = items[0]?.el.$getBoundingClientRect().bottom ?? 0;
  return typicalLength <= MAX_MENU_ITEM_LENGTH &&
    items.every(item => item.el.$getBoundingClientRect().top < lineEnd - 1 && piecesOf(item).size <= 1);
}

/**
 * @param {() => Element[]} targets Several are the rows themselves. One is a table, or what holds a table or rows.
 * @param {string} signature that of the rows on the page before, if any
 * @returns {Found}
 */
export function findTable(targets, signature) {
  const shown = () => targets().flatMap(el => boxOf(el) ?? []), boxes = shown(), [first] = boxes;
  if (!first) return { score: 0, read: () => readRows([]) };
  if (boxes.length > 1 && !first.el.$matches(TABLES)) return { score: 1, read: () => readRows(shown()) };
  const { table, rows, score } = first.el.$matches(TABLES) ? { table: first, rows: [], score: 1 } : bestIn(first, signature);
  const model = table ?? rows[rows.length >> 1];
  if (!model) return { score, read: () => readRows(first.el === document.documentElement ? [] : shown()) };
  const found = { score, signature: signatureOf(model.el) }, holder = table ? table.el.$closest('canvas') ?? table.el : model.parent?.el;
  return {
    ...found,
    read() {
      const box = holder?.$isConnected ? boxOf(holder) : null;
      if (box && table) return readTable(fallbackTable(box) ?? box);
      if (box) return readRows(childBoxes(box).filter(child => looksLike(model.el, child.el)));
      // The page has drawn it anew.
      const page = boxOf(document.documentElement), again = page && bestIn(page, found.signature);
      return again?.table ? readTable(again.table) : readRows(again?.rows ?? []);
    },
  };
}

/** @param {Element} el */
function signatureOf(el) {
  return [el, el.$parentElement, el.$parentElement?.$parentElement].map(part => `${part?.$localName}.${part?.$classList[0]}`).join('<');
}

/** On the last page, "next" is disabled in one of many ways. @param {Element} next */
export function leadsOn(next) {
  const el = next.$querySelector('a,button') ?? next;
  return (
    isVisible(el) &&
    !isDisabled(el) &&
    !el.$closest('.disabled,.is-disabled,[class*=-disabled]') &&
    getComputedStyle(el).pointerEvents !== 'none' &&
    !(el instanceof HTMLAnchorElement && el.href === location.href && !el.$getAttribute('href')?.startsWith('#'))
  );
}

/** @param {Element} el */
export const isPlainText = el => !el.$closest('a[href],button,[role]') && !el.$querySelector('a[href],button,[role]') &&
  getComputedStyle(el).cursor !== 'pointer' && !listening.get(el) && !listening.get(el.$parentElement ?? el);

/** A selector that finds a control again on the next page. @param {import('./element_ids.js').Entry} entry */
export function lastingSelector({ el, line }) {
  return line?.name
    ? JSON.stringify(line.name)
    : el.$localName + [...el.$classList].map(name => '.' + CSS.escape(name)).join('') + (el.id ? '#' + CSS.escape(el.id) : '');
}
