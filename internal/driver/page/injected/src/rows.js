// Rows and cards. A table's row becomes one line of text, and the lines of a row or a card become one unit.

import { LINE_FIELD, LINE_FRAME } from './constants.js';
import { hasWords } from './control_line.js';
import { looksLike } from './dom.js';
import { columnOf } from './names.js';
import { CODE_EDITORS, isToggle } from './roles.js';
import { shorten } from './text.js';

/**
 * @typedef {import('./box.js').Box} Box
 * @typedef {import('./lines.js').Line} Line
 * @typedef {import('./snapshot_builder.js').SnapshotBuilder} SnapshotBuilder
 * @typedef {{el: Element, lines: Line[]}} Cell
 * @typedef {{cells: Cell[], hasRef: boolean, holdsRows: boolean}} OpenRow
 */

export const CELL_SEPARATOR = ' | ';
const MAX_CELL_LINES = 12;
const MAX_CELL_LENGTH = 300;
const MAX_CELL_LINKS = 2;
const MAX_UNIT_LINES = 24;
const MAX_LABEL_LENGTH = 60;
const COMPARED_TEXTS = 3;
/** Of the viewport's height. */
const MAX_CARD_SHARE = 0.75;
const MAX_BOLD_ROW_HEIGHT = 120;
const BOLD = 600;

/** A calendar's days are controls each. @param {Element} row */
export function isCalendarRow(row) {
  return [...row.$querySelectorAll('[role=gridcell],td')].every(cell => cell.$textContent.trim().length < 3);
}

/** Buttons and fields say what can be done, and the rest says what the row is. @param {Line} line */
export const isContent = line => !!line.name && !(line.flags & LINE_FIELD) && !/^(button|menuitem|scrollable|dropzone)$/.test(line.role) &&
  !isToggle(line.role) && !(line.id && !line.el.$textContent.trim());

/** @param {Cell} cell */
const textOf = ({ lines }) => lines.filter(isContent).map(line => (line.words ?? line.name).replaceAll(CELL_SEPARATOR, ' ')).join(' ');

/** Whether a row holds data. Tables also lay out pages and forms. @param {Element} el @param {OpenRow} row */
function isData(el, { cells, holdsRows }) {
  const lines = cells.flatMap(cell => cell.lines), hasText = lines.some(line => !line.id && line.name);
  const isSmall = cells.every(cell => cell.lines.length <= MAX_CELL_LINES && textOf(cell).length <= MAX_CELL_LENGTH &&
    cell.lines.filter(line => line.id && isContent(line)).length <= MAX_CELL_LINKS);
  if (holdsRows || !isSmall || lines.some(line => line.role === 'heading' || line.role === 'dialog' || line.flags & LINE_FRAME)) {
    return false;
  }
  if (!lines.some(line => line.id)) return true;
  const isForm = cells.length < 3 && lines.some(line => line.flags & LINE_FIELD && !isToggle(line.role));
  return hasText && !isForm && (cells.length > 2 || !lines.some(line => line.id && isContent(line)) || el.$hasAttribute('role'));
}

/** The links that the pointer brings out beside a cell's words are no part of the row. @param {Cell} cell @param {Element[]} hovered */
function withoutHovered(cell, hovered) {
  const lines = cell.lines.filter(line => !line.id || !hovered.some(el => el.$contains(line.el)));
  return lines.some(isContent) ? { ...cell, lines } : cell;
}

/** @param {string[]} texts */
const joinCells = texts => texts.slice(0, texts.findLastIndex(Boolean) + 1).join(CELL_SEPARATOR);

/** A checkbox takes its row's words, and another field its column's. @param {SnapshotBuilder} builder @param {Cell[]} cells */
function nameFields(builder, cells) {
  const texts = cells.map(textOf);
  for (const [i, cell] of cells.entries()) {
    for (const field of cell.lines.filter(line => builder.unnamed.has(line))) {
      const name = isToggle(field.role) ? texts[i] || texts.find(hasWords) : columnOf(cell.el) || texts.slice(0, i + 1).findLast(hasWords);
      if (name) field.name = shorten(name, MAX_LABEL_LENGTH);
      builder.unnamed.delete(field);
    }
  }
}

/** The cells one after another, with neighbouring texts on one line. @param {Cell[]} cells */
function inFlow(cells) {
  /** @type {Line[]} */
  const lines = [];
  for (const [first, ...rest] of cells.map(cell => cell.lines)) {
    const last = lines.at(-1), joins = last && first && !last.role && !first.role && last.name.length + first.name.length < MAX_CELL_LENGTH;
    if (joins && last.name && first.name && !last.cells && !first.cells) last.name += CELL_SEPARATOR + first.name;
    else if (first) lines.push(first);
    lines.push(...rest);
  }
  return lines;
}

/** @param {SnapshotBuilder} builder @param {Box} box @param {string} tag @param {boolean} hasRef */
export function addRow(builder, box, tag, hasRef) {
  const { el } = box, { out, row: outer } = builder;
  out.flush();
  const start = out.all.length;
  /** @type {OpenRow} */
  const row = { cells: [], hasRef: hasRef && !isCalendarRow(el), holdsRows: false };
  if (outer) outer.holdsRows = true;
  builder.row = row;
  builder.children(box, tag);
  builder.row = outer;
  out.flush();
  const { cells } = row, inCells = cells.flatMap(cell => cell.lines);
  if (!cells.length || inCells.length !== out.all.length - start) return;
  out.all.length = start;
  const resting = builder.hovered.length ? cells.map(cell => withoutHovered(cell, builder.hovered)) : cells;
  if (!isData(el, { ...row, cells: resting })) {
    for (const line of inFlow(cells)) out.all.push(line);
    return;
  }
  const texts = resting.map(textOf), name = joinCells(texts);
  nameFields(builder, cells);
  if (name) {
    out.add(out.voice, name, el, /** @type {Line} */ (inCells[0]).rect).cells =
      cells.map((cell, i) => ({ column: Number(cell.el.$getAttribute('aria-colindex')), text: texts[i] ?? '' }));
  }
  out.all.push(...inCells.filter(line => line.id || line.state));
}

/** A grid with pinned columns has several elements for each row. Joins their lines. @param {Line[]} lines the grid's @returns {Line[]} */
export function joinPinned(lines) {
  /** @type {Map<number, Line[]>} */
  const rows = new Map();
  const others = lines.filter(line => {
    const index = Number(line.el.$closest('[role=row]')?.$getAttribute('aria-rowindex'));
    if (index) rows.set(index, [...rows.get(index) ?? [], line]);
    return !index;
  });
  if (![...rows.values()].some(row => row.filter(line => line.cells).length > 1)) return lines;
  return [...others.filter(line => line.role === 'scrollable'), ...[...rows].sort(([a], [b]) => a - b).flatMap(([, row]) => {
    const parts = row.filter(line => line.cells), head = parts.at(-1), rest = row.filter(line => !line.cells);
    if (!head) return rest;
    head.name = joinCells(parts.flatMap(part => part.cells ?? []).sort((a, b) => a.column - b.column).map(cell => cell.text));
    for (const line of rest) line.unit = head.unit;
    return [head, ...rest];
  }), ...others.filter(line => line.role !== 'scrollable')];
}

/** Whether lines hold a list of their own, whose items are the units. @param {Line[]} lines */
function holdsList(lines) {
  /** @type {Map<number, Line[]>} */
  const units = new Map();
  for (const line of lines) if (line.unit) units.set(line.unit, [...units.get(line.unit) ?? [], line]);
  const shapes =
    [...units.values()].filter(unit => unit.some(line => line.cells || line.id)).map(unit => unit.map(line => line.role).join());
  return shapes.some((shape, i) => shape === shapes[i + 1]);
}

/**
 * An application's panes are plain divs side by side too, but each has an id and a shape of its own.
 * @param {Element} el @param {Element | null} other
 */
const isBuiltLike = (el, other) => looksLike(el, other) &&
  (el.$hasAttribute('class') || el.$firstElementChild?.$localName === other?.$firstElementChild?.$localName && !/^\D+$/.test(el.id));

/** Whether one line can be a unit by itself. @param {Line | undefined} line */
const isWholeRow = line => !!(line?.cells || line?.isSoft);

/** Code and what a person has typed are bold for reasons of their own. */
const NOT_PROSE = `pre,code,[contenteditable],${CODE_EDITORS}`;

/** Whether each of a row's first texts is bold. @param {Box[]} texts */
function firstTextsBold(texts) {
  const bold = [];
  for (const { el, style } of texts) {
    if (!el.$closest(NOT_PROSE)) bold.push(Number(style.fontWeight) >= BOLD);
    if (bold.length === COMPARED_TEXTS) break;
  }
  return bold;
}

export class Units {
  /** The box of each text that the walk has read. @type {Box[]} */
  texts = [];
  #count = 0;
  /** The first line of each row, by the row's parent. @type {Map<Element | null, {el: Element, line: Line, texts: Box[]}[]>} */
  #lists = new Map();

  /**
   * Makes a unit of the lines that an element has just given, if it is a row or a card.
   * @param {import('./lines.js').Lines} out @param {number} start @param {number} firstText
   * @param {Element} el @param {string} tag @param {string | null} aria
   */
  close(out, start, firstText, el, tag, aria) {
    const added = out.all.length - start;
    const isMarked = tag === 'li' || tag === 'tr' || tag === 'article' || aria === 'row' || aria === 'listitem';
    if (added < 1 || added > MAX_UNIT_LINES || tag === 'td' || tag === 'th') return;
    if (!out.run && added === 1 && !isWholeRow(out.all[start])) return;
    if (!isMarked && !isBuiltLike(el, el.$nextElementSibling) && !isBuiltLike(el, el.$previousElementSibling)) return;
    const isOwn = (/** @type {Line} */ line) => el.$contains(line.el) || line.el.$getRootNode() !== el.$getRootNode();
    const before = out.all.slice(start).filter(isOwn), first = before[0];
    if (!first || before.length < 2 && !out.run && !isWholeRow(first)) return;
    if (tag === 'p' && before.every(line => !line.id || line.role === 'link')) return;
    // The panes of tabs are built alike too.
    if (!isMarked && el.clientHeight > MAX_CARD_SHARE * innerHeight) return;
    out.flush();
    const lines = out.all.slice(start).filter(isOwn), head = lines.find(isContent);
    if (!head || holdsList(lines) || lines.some(line => line.role === 'scrollable')) return;
    this.#count++;
    for (const line of lines) line.unit = this.#count;
    if (!lines.some(line => line.isSoft || line.cells || isToggle(line.role)) || el.$querySelector('th,[role=columnheader]')) return;
    if (lines.some(line => line.flags & LINE_FIELD && !isToggle(line.role) && !line.el.$closest('tr,[role=row]'))) return; // a form
    const rows = this.#lists.get(el.$parentElement) ?? [];
    rows.push({ el, line: head, texts: this.texts.slice(firstText) });
    this.#lists.set(el.$parentElement, rows);
  }

  /** Marks the rows that are bold where others of their list are not, as unread mail is. */
  markBold() {
    for (const rows of this.#lists.values()) {
      const isList = rows.length > 1 && rows.every(({ el }) => el.clientHeight <= MAX_BOLD_ROW_HEIGHT);
      const weights = !isList ? [] : rows.map(({ texts }) => firstTextsBold(texts));
      const isPlainSomewhere = Array.from({ length: COMPARED_TEXTS }, (_, at) => weights.some(row => row[at] === false));
      for (const [i, row] of weights.entries()) {
        const line = rows[i]?.line;
        if (line && row.some((isBold, at) => isBold && isPlainSomewhere[at]) && !/ (bold|current)$/.test(line.state)) line.state += ' bold';
      }
    }
  }
}
