// Reads the cells of a table or an ARIA grid, as far as they are drawn.

import { enter } from './box.js';
import { plainText } from './content.js';
import { drawnChildren } from './dom.js';
import { labelsOf } from './names.js';
import { tidy } from './text.js';

/**
 * @typedef {import('./box.js').Box} Box
 * @typedef {{el: Element, cells: Box[]}} Row
 * @typedef {object} Table
 * @property {string[]} header
 * @property {string[][]} rows
 * @property {Element[]} elements Those of the rows.
 * @property {string[]} [keys] They name the columns of a list of look-alike rows.
 * @property {Element} [el] The table's own element.
 * @property {(Element | undefined)[][]} [cells] The elements of the rows' cells.
 * @property {(Element | undefined)[]} [headings] Those of the header's.
 * @property {number} [otherRows] How many rows are headings, or are not data for another reason.
 */

export const TABLES = 'table:not([role=presentation],[role=none]),[role=table],[role=grid],[role=treegrid]';
const ROWS = 'tr,[role=row]';
const CELLS = 'td,th,[role$=cell],[role$=header]';
const HEADINGS = 'th,[role=columnheader]';
const CHECKBOXES = 'input[type=checkbox],input[type=radio],[role=checkbox]';
const SELECTS = /^((un|de)?select|toggle select|选择|全选)(?![a-z])|row selection/i;
const MAX_SPAN = 40;
const MAX_COLUMN_INDEX = 2000;

/** The visible child boxes, looking through slots and other elements that draw no box. @param {Box} box @returns {Box[]} */
export function childBoxes(box) {
  return [...drawnChildren(box.el)].flatMap(node => {
    const child = node instanceof Element ? enter(node, box) : null;
    return !child ? [] : child.display === 'contents' && !child.el.$matches('tr,td,th,[role]') ? childBoxes(child) : [child];
  });
}

/** The outermost boxes below this one that match. @param {Box} box @param {string} css @returns {Box[]} */
export function boxesMatching(box, css) {
  if (isFallback(box.el)) return [...box.el.$querySelectorAll(css)].map(el => ({ ...box, el, parent: box }));
  return childBoxes(box).flatMap(child => child.el.$matches(css) ? [child] : boxesMatching(child, css));
}

/** @param {Element} el */
const isFallback = el => !!el.$parentElement?.$closest('canvas');

/** The table by which a canvas tells screen readers what it draws. It has no boxes of its own. @param {Box} box @returns {Box | null} */
export function fallbackTable(box) {
  const el = box.el.$localName === 'canvas' && box.shown ? box.el.$querySelector(TABLES) : null;
  return el && { ...box, el, parent: box };
}

/** @param {Element} el @param {'row' | 'col'} axis */
export const placeOf = (el, axis) => Number(el.$getAttribute(`aria-${axis}index`));

/** A grid draws a row in parts where columns are pinned, and in any order. @param {Box} table @returns {Row[]} */
function rowsOf(table) {
  /** @type {Map<number | Element, Row>} */
  const rows = new Map();
  for (const row of boxesMatching(table, ROWS).filter(one => one.shown && one.el.$getAttribute('aria-hidden') !== 'true')) {
    const key = placeOf(row.el, 'row') || row.el;
    const cells = [...rows.get(key)?.cells ?? [], ...boxesMatching(row, CELLS)];
    if (cells.length) {
      rows.set(key, {
        el: row.el,
        cells: cells.every(cell => placeOf(cell.el, 'col')) ? cells.sort((a, b) => placeOf(a.el, 'col') - placeOf(b.el, 'col')) : cells,
      });
    }
  }
  const all = [...rows.values()];
  if (all.every(row => placeOf(row.el, 'row'))) return all.sort((a, b) => placeOf(a.el, 'row') - placeOf(b.el, 'row'));
  return table.el instanceof HTMLTableElement || isFallback(table.el) ? all : joinedByPosition(all);
}

/** Without indices, the parts of a row are those that stand side by side. @param {Row[]} parts @returns {Row[]} */
function joinedByPosition(parts) {
  const placed = parts.map(part => ({ ...part, rect: (part.cells[0]?.el ?? part.el).$getBoundingClientRect() }));
  /** @type {typeof placed} */
  const rows = [];
  /** @type {Map<string, typeof placed[0]>} */
  const byTop = new Map();
  for (const part of placed) {
    const key = `${Math.round(part.rect.top)} ${isHeading(part)}`, row = byTop.get(key);
    if (row && row.el.$parentElement !== part.el.$parentElement && row.rect.left !== part.rect.left) {
      row.cells = [...row.cells, ...part.cells];
    } else {
      rows.push(part);
      byTop.set(key, part);
    }
  }
  return rows;
}

/** @param {Row} row */
function isHeading({ el, cells }) {
  return !!el.$closest('thead') ||
    cells.some(cell => cell.el.$matches(HEADINGS)) && cells.every(cell => cell.el.$matches(HEADINGS) || !cell.el.$textContent?.trim());
}

/** @param {Element} checkbox */
function isForSelecting(checkbox) {
  const names = [checkbox.$getAttribute('aria-label'), ...labelsOf(checkbox).map(label => label.$textContent)];
  return names.some(name => SELECTS.test(name?.trim() ?? ''));
}

/** @param {Box} cell @returns {{text: string, selects?: boolean, checkbox?: boolean}} */
function readCell(cell) {
  if (isFallback(cell.el)) return { text: tidy(cell.el.$textContent ?? '') };
  const checkbox = cell.el.$querySelector(CHECKBOXES);
  if (!checkbox) return { text: tidy(plainText(cell, true)) };
  const selects = isForSelecting(checkbox);
  if (plainText(cell).trim()) return { text: tidy(plainText(cell, true, box => selects && box.el === checkbox)) };
  // The input itself is often hidden under a drawing of it.
  const checked = checkbox.$matches(':checked,[aria-checked=true]');
  return { text: checked ? 'checked' : 'unchecked', selects, checkbox: true };
}

/** @param {Element} cell @param {'col' | 'row'} axis */
function spanOf(cell, axis) {
  const native = cell instanceof HTMLTableCellElement ? cell[`${axis}Span`] : 1;
  return native === 1 ? Math.max(Number(cell.$getAttribute(`aria-${axis}span`)) || 1, 1) : native;
}

/**
 * Puts each cell in its columns. A spanning one is repeated down, and across in a header, so that each row stands alone.
 * @param {Row[]} rows @param {number} headerRows
 */
function layOut(rows, headerRows) {
  /** @type {(ReturnType<typeof readCell> & {el: Element} | undefined)[][]} */
  const grid = rows.map(() => []);
  for (const [y, { cells }] of rows.entries()) {
    const line = grid[y] ?? [];
    let x = 0;
    for (const cell of cells) {
      const content = { ...readCell(cell), el: cell.el }, place = Math.min(placeOf(cell.el, 'col'), MAX_COLUMN_INDEX);
      if (place && line[place - 1] && line[place - 1]?.text === content.text) continue; // drawn both pinned and in its place
      x = Math.max(x, place - 1);
      while (line[x]) x++;
      for (const below of grid.slice(y, y + (spanOf(cell.el, 'row') || rows.length))) {
        for (let across = 0; across < Math.min(spanOf(cell.el, 'col'), MAX_SPAN); across++) {
          below[x + across] = across && y >= headerRows ? { text: '', el: cell.el } : content;
        }
      }
    }
  }
  return grid;
}

/** @param {Box} table @returns {Table} */
export function readTable(table) {
  const rows = rowsOf(table), firstData = rows.findIndex(row => !isHeading(row)), headerRows = firstData < 0 ? rows.length : firstData;
  const grid = layOut(rows, headerRows), head = grid.slice(0, headerRows);
  const columns = [...Array(grid.reduce((widest, line) => Math.max(widest, line.length), 0)).keys()];
  const above = headerRows ? null : headerAbove(table, columns.length);
  const header = above?.header ??
    columns.map(x => tidy([...new Set(head.map(line => line[x]?.checkbox ? '' : line[x]?.text ?? ''))].join(' ')));
  const headings = above?.headings ?? columns.map(x => head.findLast(line => line[x])?.[x]?.el);
  const selecting = columns.map(x => {
    const cells = grid.slice(headerRows).flatMap(line => line[x]?.text ? line[x] : []);
    const isMarked = header[x] ? SELECTS.test(header[x]) : headings[x]?.$querySelector(CHECKBOXES) || cells.some(cell => cell.selects);
    return !!isMarked && cells.filter(cell => cell.checkbox).length > cells.length / 2;
  });
  const texts = grid.map(line => columns.map(x => selecting[x] ? '' : line[x]?.text ?? ''));
  const kept = [...rows.entries()].filter(([y, row]) => y >= headerRows && isData(row, texts[y] ?? [], header, rows));
  return {
    el: table.el, header: headerRows || above ? header.map((text, x) => selecting[x] ? '' : text) : [], headings,
    rows: kept.map(([y]) => texts[y] ?? []), elements: kept.map(([, row]) => row.el),
    cells: kept.map(([y]) => columns.map(x => grid[y]?.[x]?.el)), otherRows: rows.length - kept.length,
  };
}

/** @param {Row} row @param {string[]} texts @param {string[]} header @param {Row[]} all */
function isData(row, texts, header, all) {
  const inFoot = !!row.el.$closest('tfoot'), first = all[0];
  if (!texts.some(Boolean)) return false;
  if ((inFoot || isHeading(row)) && texts.every((text, x) => !text || text === header[x])) return false;
  if (inFoot && isHeading(row) && !texts.some(text => /\d/.test(text))) return false;
  // A row of filters shares the header's group, which the data does not.
  const group = first && isHeading(first) ? first.el.$parentElement : null;
  return row.el.$parentElement !== group || all.at(-1)?.el.$parentElement === group || !group?.$querySelector('input,select,button');
}

/**
 * A header that stays put while the rows scroll is often a table of its own.
 * @param {Box} table @param {number} width
 */
function headerAbove(table, width) {
  for (let outer = table.parent, height = 0; outer && height < 6; outer = outer.parent, height++) {
    const [other] = boxesMatching(outer, TABLES).filter(box => box.el !== table.el);
    if (!other) continue;
    const read = other.el.$querySelector('tbody td') ? null : readTable({ ...other, parent: null });
    if (!read || read.rows.length || read.header.length < width) return null;
    return { header: read.header.slice(0, width), headings: read.headings?.slice(0, width) };
  }
  return null;
}
