// Puts together the parts of a table that are drawn at different scroll positions.

import { placeOf } from './table_cells.js';

/**
 * @typedef {import('./table_cells.js').Table} Table
 * @typedef {import('./table_pane.js').Pane} Pane
 * @typedef {string | number} Column Its ARIA index, its position, or its key.
 * @typedef {{place: number, cells: Map<Column, string>}} Row Its place is its ARIA index, or how far down it lies.
 */

/** Positions this many pixels apart are the same. */
const SLACK = 2;

/** @param {{has(key: number): boolean}} known @param {number} position */
function snap(known, position) {
  const rounded = Math.round(position);
  for (let near = rounded - SLACK; near <= rounded + SLACK; near++) if (known.has(near)) return near;
  return rounded;
}

/** @param {Element} cell */
function isSticky(cell) {
  const style = getComputedStyle(cell);
  return style.position === 'sticky' && (style.left !== 'auto' || style.right !== 'auto');
}

export class Collector {
  /** @param {Pane | null} down @param {Pane | null} across only if a row is not drawn whole */
  constructor(down, across) {
    this.down = down;
    this.across = across;
    /** @type {Map<number, Row>} */
    this.rows = new Map();
    /** Their headings. @type {Map<Column, string>} */
    this.columns = new Map();
    /** A row may move when those above it are measured. @type {WeakMap<Element, {row: Row, text: string}>} */
    this.lastSeen = new WeakMap();
    /** Where on screen each heading was before any scrolling sideways. @type {Map<string, number>} */
    this.firstHeadings = new Map();
    this.isIndexed = false;
    /** Counts the cells that were new, or different. */
    this.changes = 0;
  }

  /** @param {Table} table */
  add(table) {
    const columnOf = this.columnNamer(table), measure = this.down?.ruler();
    const headingColumns = columnOf(table.header, table.headings, this.columns);
    for (const [x, column] of headingColumns.entries()) {
      const text = table.header[x] ?? '';
      if (column !== undefined && text.length >= (this.columns.get(column)?.length ?? 0)) this.columns.set(column, text);
    }
    this.isIndexed = table.elements.every(el => placeOf(el, 'row'));
    for (const [y, el] of table.elements.entries()) {
      const texts = table.rows[y] ?? [];
      const row = this.rowAt(this.isIndexed ? placeOf(el, 'row') : measure ? measure(el).start : y * 10 * SLACK, el, texts.join('\t'));
      for (const [x, column] of columnOf(texts, table.cells?.[y], row.cells).entries()) {
        if (column === undefined) continue;
        if (!this.columns.has(column)) this.columns.set(column, '');
        if (!row.cells.has(column)) this.changes++;
        row.cells.set(column, texts[x] || (row.cells.get(column) ?? '')); // a cell that is clipped now reads as blank
      }
    }
  }

  /** @param {number} position @param {Element} el @param {string} text */
  rowAt(position, el, text) {
    const place = this.isIndexed ? position : snap(this.rows, position), seen = this.lastSeen.get(el);
    const hasMoved = !this.isIndexed && seen?.text === text && Math.abs(seen.row.place - place) < (this.down?.size ?? 0) / 2;
    const row = hasMoved && !this.rows.has(place) ? seen.row : this.rows.get(place) ?? { place, cells: new Map() };
    if (this.rows.get(row.place) === row) this.rows.delete(row.place);
    row.place = place;
    this.rows.set(place, row);
    this.lastSeen.set(el, { row, text });
    return row;
  }

  /**
   * Makes a function that names the columns of a line, given what is known of that line from before.
   * @param {Table} table
   * @returns {(texts: string[], cells: (Element | undefined)[] | undefined, known: Map<Column, string>) => (Column | undefined)[]}
   */
  columnNamer(table) {
    const { across } = this, { keys } = table;
    if (!table.cells) return texts => texts.map((_, x) => keys?.[x] ?? x);
    if (!across || table.cells[0]?.every(cell => !cell || placeOf(cell, 'col'))) {
      return (texts, cells) => texts.map((_, x) => cells?.[x] && x);
    }
    const measure = across.ruler(), { offset, size, extent } = across;
    /** @type {Set<number>} */
    const pinned = new Set();
    for (const [x, heading] of table.headings?.entries() ?? []) {
      const onScreen = heading && Math.round(measure(heading).start - offset), text = table.header[x];
      if (onScreen === undefined || !text) continue;
      if (!offset) this.firstHeadings.set(text, onScreen);
      else if (this.firstHeadings.get(text) === onScreen) pinned.add(onScreen);
    }
    return (texts, cells, known) => {
      const unclaimed = new Set(pinned);
      return texts.map((text, x) => {
        const cell = cells?.[x], span = cell && measure(cell);
        if (!span || span.end - span.start < 1) return undefined;
        const onScreen = snap(this.columns, span.start - offset);
        if (isSticky(cell)) return onScreen > size / 2 ? snap(this.columns, extent + onScreen) : onScreen;
        // Another cell may be passing under the pinned one.
        return known.get(onScreen) === text && unclaimed.delete(snap(pinned, onScreen)) ? onScreen : snap(this.columns, span.start);
      });
    };
  }

  /** Whether the indices of the rows skip any, or a row was not seen in all of the columns. */
  get hasGaps() {
    const places = [...this.rows.keys()].sort((a, b) => a - b);
    const headed = [...this.columns].filter(([, heading]) => heading).map(([column]) => column);
    // A row that only names a group has no cell in most columns.
    const isCut = (/** @type {Row} */ { cells }) => cells.size > 1 && headed.some(column => !cells.has(column));
    return this.isIndexed && Number(places.at(-1)) - Number(places[0]) >= places.length ||
      !!this.across && [...this.rows.values()].some(isCut);
  }

  /** @returns {{header: string[], rows: string[][], keys?: string[]}} */
  table() {
    const columns = [...this.columns.keys()], isKeyed = columns.every(column => typeof column === 'string');
    if (!isKeyed) columns.sort((a, b) => Number(a) - Number(b));
    const header = columns.map(column => this.columns.get(column) ?? '');
    return {
      header: header.some(Boolean) ? header : [], keys: isKeyed ? columns.map(String) : undefined,
      rows: [...this.rows.values()].sort((a, b) => a.place - b.place).map(row => columns.map(column => row.cells.get(column) ?? '')),
    };
  }
}
