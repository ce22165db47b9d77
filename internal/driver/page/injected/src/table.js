// Tables, and lists of look-alike rows, as cells.

import { boxOf, enter, isBlock, isVisible, textRect } from './box.js';
import { iconText, plainText } from './content.js';
import { closestDrawn, drawnChildren, looksLike } from './dom.js';
import { isDisabled } from './roles.js';
import { tidy } from './text.js';

/**
 * @typedef {import('./box.js').Box} Box
 * @typedef {{header: string[], rows: string[][], keys?: string[], elements?: Element[]}} Table The elements are those of the rows.
 */

const TABLES = 'table:not([role=presentation],[role=none]),[role=table],[role=grid],[role=treegrid]';
const MAX_COLUMNS = 40;

/** The visible child boxes, looking through slots and other elements that draw no box. @param {Box} box @returns {Box[]} */
function childBoxes(box) {
  return [...drawnChildren(box.el)].flatMap(node => {
    const child = node instanceof Element ? enter(node, box) : null;
    return !child ? [] : child.display === 'contents' && !child.el.$matches('tr,td,th,[role]') ? childBoxes(child) : [child];
  });
}

/** The outermost boxes below this one that match. @param {Box} box @param {string} css @returns {Box[]} */
function boxesMatching(box, css) {
  return childBoxes(box).flatMap(child => child.el.$matches(css) ? [child] : boxesMatching(child, css));
}

/** @param {Box} table @returns {Table} */
function readTable(table) {
  /** @type {string[][]} */
  const grid = [];
  const rows = rowsOf(table);
  let headerRows = 0;
  for (const [y, { el, cells }] of rows.entries()) {
    const line = grid[y] ??= [];
    const isHeader = el.$closest('thead') || cells.length > 0 && cells.every(cell => cell.el.$matches('th,[role=columnheader]'));
    if (y === headerRows && isHeader) headerRows++;
    let x = 0;
    for (const cell of cells) {
      const text = tidy(plainText(cell, true)), { colSpan = 1, rowSpan = 1 } = cell.el instanceof HTMLTableCellElement ? cell.el : {};
      x = Math.max(x, Math.min(placeOf(cell.el, 'col'), 10 * MAX_COLUMNS) - 1);
      while (line[x] !== undefined) x++;
      // A spanning cell is repeated down, and across in a header, so that each row stands alone.
      for (let down = 0; down < Math.min(rowSpan || rows.length, rows.length - y); down++) {
        for (let across = 0; across < Math.min(colSpan, MAX_COLUMNS); across++) {
          (grid[y + down] ??= [])[x + across] = across && y >= headerRows ? '' : text;
        }
      }
    }
  }
  const width = grid.reduce((widest, line) => Math.max(widest, line.length), 0);
  const full = grid.map(line => Array.from({ length: width }, (_, x) => line[x] ?? ''));
  const header = headerRows
    ? Array.from({ length: width }, (_, x) => tidy([...new Set(full.slice(0, headerRows).map(line => line[x]))].join(' ')))
    : [];
  const kept = [...full.keys()].filter(y => y >= headerRows && full[y]?.some(Boolean));
  return {
    header: headerRows ? header : headerAbove(table, width), rows: kept.map(y => full[y] ?? []),
    elements: kept.flatMap(y => rows[y]?.el ?? []),
  };
}

/** @param {Element} el @param {'row' | 'col'} axis */
const placeOf = (el, axis) => Number(el.$getAttribute(`aria-${axis}index`));

/** A grid draws a row in parts where columns are pinned, and in any order. @param {Box} table */
function rowsOf(table) {
  /** @type {Map<number | Element, {el: Element, cells: Box[]}>} */
  const rows = new Map();
  for (const row of boxesMatching(table, 'tr,[role=row]').filter(one => one.shown && one.el.$getAttribute('aria-hidden') !== 'true')) {
    const key = placeOf(row.el, 'row') || row.el;
    const cells = [...rows.get(key)?.cells ?? [], ...boxesMatching(row, 'td,th,[role$=cell],[role$=header]')];
    if (cells.length) {
      rows.set(key, {
        el: row.el,
        cells: cells.every(cell => placeOf(cell.el, 'col')) ? cells.sort((a, b) => placeOf(a.el, 'col') - placeOf(b.el, 'col')) : cells,
      });
    }
  }
  const all = [...rows.values()];
  return all.every(row => placeOf(row.el, 'row')) ? all.sort((a, b) => placeOf(a.el, 'row') - placeOf(b.el, 'row')) : all;
}

/**
 * A header that stays put while the rows scroll is often a table of its own.
 * @param {Box} table @param {number} width @returns {string[]}
 */
function headerAbove(table, width) {
  for (let outer = table.parent, height = 0; outer && height < 6; outer = outer.parent, height++) {
    const [other] = boxesMatching(outer, TABLES).filter(box => box.el !== table.el);
    if (!other) continue;
    const { header, rows } = other.el.$querySelector('td') ? { header: [], rows: [] } : readTable({ ...other, parent: null });
    return rows.length === 0 && header.length >= width ? header.slice(0, width) : [];
  }
  return [];
}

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
    const weight =
      closestDrawn(box.el, el => el.$matches('nav,header,footer,aside,[role=navigation],[role=menu]')) && box !== root ? 0.1 : 1;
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
      if (score > best.score) best = { table: null, rows: children.filter((_, i) => alike.includes(i)), score };
    }
    return size;
  };
  visit(root);
  return best;
}

/**
 * @param {Element[]} targets Several are the rows themselves. One is a table, or what holds a table or rows.
 * @param {string} signature that of the rows on the page before, if any
 * @returns {Table & {score: number, signature?: string}}
 */
export function extractTable(targets, signature) {
  const boxes = targets.flatMap(el => boxOf(el) ?? []), [first] = boxes;
  if (!first) return { header: [], rows: [], score: 0 };
  if (first.el.$matches(TABLES)) return { ...readTable(first), score: 1, signature: signatureOf(first.el) };
  if (boxes.length > 1) return { ...readRows(boxes), score: 1 };
  const { table, rows, score } = bestIn(first, signature), model = table ?? rows[0];
  return {
    ...(table ? readTable(table) : readRows(model || first.el === document.documentElement ? rows : boxes)), score,
    signature: model && signatureOf(model.el),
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

/** A selector that finds a control again on the next page. @param {import('./element_ids.js').Entry} entry */
export function lastingSelector({ el, line }) {
  return line?.name
    ? JSON.stringify(line.name)
    : el.$localName + [...el.$classList].map(name => '.' + CSS.escape(name)).join('') + (el.id ? '#' + CSS.escape(el.id) : '');
}
