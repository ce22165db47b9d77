// A table may draw only the rows and columns in view, or load more as its end comes into view. A sweep scrolls through it
// and collects them. Whenever the view stays unfilled, the sweep hands over to Go, which also knows the page's requests.

import { nextFrame } from './settle.js';
import { placeOf } from './table_cells.js';
import { Collector } from './table_collector.js';
import { statedSize } from './table_count.js';
import { paneOf, rectOf } from './table_pane.js';

/**
 * @typedef {import('./table_cells.js').Table} Table
 * @typedef {import('./table_pane.js').Pane} Pane
 * @typedef {AsyncGenerator<'waiting' | 'working', void, void>} Steps
 */

/** Well short of the time after which Go reports the page as hung. */
const TURN_TIMEOUT = 1000;
const DEBOUNCE_TIMEOUT = 1000;
const MAX_FRAMES_TO_DRAW = 8;
/** The share of the view that is scrolled at least, and the share that is shown again. */
const MIN_STEP = 0.6, OVERLAP = 0.1;
/** The pixels between cells, or after the last one, that still leave no room for another. */
const MAX_GAP = 24;
/** After this many steps with no new row, the sweep tries the end of the pane. */
const MAX_IDLE_STEPS = 2;
/** More than a virtual list draws at once. */
const MANY_ROWS = 200;

/** @type {Sweep | null} */
let current = null;

/** Waits for a frame in which the page changed nothing. @param {Node} root */
async function untilDrawn(root) {
  let changed = true;
  const observer = new MutationObserver(() => changed = true);
  observer.observe(root, { subtree: true, childList: true, characterData: true });
  await nextFrame();
  for (let frames = 0; frames < MAX_FRAMES_TO_DRAW && (changed || !frames); frames++) {
    changed = false;
    await nextFrame();
  }
  observer.disconnect();
}

/**
 * How far the elements reach without a hole, from the start of the view. A grid also draws what is pinned or focused, far from the rest.
 * @param {Pane} pane @param {Element[]} elements @param {number} maxGap
 */
function reach(pane, elements, maxGap) {
  let end = pane.offset;
  for (const span of elements.map(pane.ruler()).sort((a, b) => a.start - b.start)) {
    // A header may take the start of the view.
    const allowed = end === pane.offset && pane.isVertical ? Math.max(pane.size / 2, maxGap) : maxGap;
    if (span.start <= end + allowed) end = Math.max(end, span.end);
  }
  return end;
}

/** @param {Table} table @param {number} y */
const cellsOf = (table, y) => table.cells?.at(y)?.flatMap(cell => cell ?? []) ?? [];

/**
 * Whether the cells leave no room in the pane for others. A wide, empty one may only hold their place.
 * @param {Pane} pane @param {Element[]} cells
 */
function spansAll(pane, cells) {
  const spans = cells.filter(cell => cell.$textContent || cell.$getBoundingClientRect().width < pane.size / 4).map(pane.ruler());
  return spans.reduce((sum, { start, end }) => sum + end - start, 0) >= pane.extent - MAX_GAP * 2;
}

/** Whether the box of the rows has room for more of them. @param {Table} table */
function hasRoomBelow({ elements }) {
  const row = elements.at(-1), rect = row && rectOf(row);
  return !!rect && Number(row?.$parentElement?.$getBoundingClientRect().bottom) > rect.bottom + 3 * rect.height + MAX_GAP;
}

class Sweep {
  /** @param {import('./table.js').Found} found */
  constructor({ read, signature }) {
    this.readAnew = read;
    this.signature = signature;
    this.first = this.last = read();
    const { elements } = this.first;
    this.wasHovered = !!(this.first.el ?? elements[0]?.$parentElement)?.$matches(':hover');
    this.isCanvas = !!elements[0]?.$closest('canvas');
    this.down = paneOf(elements.slice(0, 1), 'y');
    this.across = paneOf(cellsOf(this.first, elements.length >> 1), 'x');
    this.panes = [this.down, this.across].flatMap(pane => pane ?? []);
    const isDrawnWhole = !this.across || !this.isCanvas && spansAll(this.across, cellsOf(this.first, elements.length >> 1));
    // A header that scrolls apart from the rows is clipped.
    const hasUnseenHeading = this.first.headings?.some((cell, x) => cell?.$textContent?.trim() && !this.first.header[x]);
    if (isDrawnWhole && !hasUnseenHeading) this.across = null;
    this.collector = new Collector(this.down, isDrawnWhole ? null : this.across);
    /** Set once something that was drawn no longer is. Until then, the last reading is the whole table. */
    this.isVirtual = false;
    this.isFinished = false;
    this.maxRows = Infinity;
    this.hasChanged = false;
    this.observer = new MutationObserver(() => this.hasChanged = true);
    this.steps = this.sweepDown();
  }

  /** A long table is slow to read, and is not read again while nothing changes. */
  read() {
    if (this.last.rows.length > MANY_ROWS && !this.hasChanged && !this.across) return this.last;
    this.hasChanged = false;
    return this.readAnew();
  }

  get rowCount() { return this.isVirtual ? this.collector.rows.size : this.last.rows.length; }

  /** @param {Pane} pane */
  reachDown(pane) {
    const { elements } = this.last;
    return reach(pane, elements, elements.every(el => placeOf(el, 'row')) && this.isVirtual ? MAX_GAP : Infinity);
  }

  /** The least that the header and the first and last rows reach. @param {Pane} pane */
  reachAcross(pane) {
    const lines = [cellsOf(this.last, 0), cellsOf(this.last, -1), this.last.headings?.flatMap(cell => cell ?? []) ?? []];
    return Math.min(...lines.filter(cells => cells.length).map(cells => reach(pane, cells, MAX_GAP)));
  }

  /** Whether rows with content are drawn to the far edges of the view. */
  isFilled() {
    const { down, across, last: { rows, el } } = this, tail = rows.slice(-3).map(String);
    const arePlaceholders = tail.length === 3 && new Set(tail).size === 1 || el?.$matches('[aria-busy=true]');
    return !this.isCanvas && !arePlaceholders &&
      (!down || this.reachDown(down) >= Math.min(down.offset + down.size, down.extent) - MAX_GAP) &&
      (!across || this.reachAcross(across) >= Math.min(across.offset + across.size, across.extent) - MAX_GAP);
  }

  /** Reads what is drawn after a scroll, once it is there. @param {boolean} [mayLoad] @returns {Steps} */
  async *look(mayLoad = false) {
    const before = this.last;
    await untilDrawn(before.el ?? before.elements[0]?.$parentElement ?? document);
    this.last = this.read();
    const isFilled = !mayLoad && this.isFilled();
    yield isFilled ? 'working' : 'waiting';
    if (!isFilled) await this.readAfterDebounce(before);
    const start = (/** @type {Table} */ { rows, header }) => String([rows[0], header]);
    this.isVirtual ||= this.last.rows.length > 0 && start(this.last) !== start(before) || this.last.rows.length < before.rows.length - 1;
    this.collector.add(this.last);
  }

  /** A grid may draw only once scrolling has paused, by a timer that Go takes for a repeating one. @param {Table} before */
  async readAfterDebounce(before) {
    const content = (/** @type {Table} */ { header, rows }) => String([header, rows]);
    const isDue = () => {
      const { down } = this, isUnchanged = content(this.last) === content(before);
      if (this.isCanvas) return isUnchanged;
      if (!this.isVirtual && !hasRoomBelow(before) || this.isPastRows()) return false;
      // At the end, the room that is left may be a footer's.
      return down?.isAtEnd ? isUnchanged && this.reachDown(down) < down.extent - 2 : !this.isFilled();
    };
    this.last = this.read();
    for (const deadline = performance.now() + DEBOUNCE_TIMEOUT; isDue() && performance.now() < deadline; this.last = this.read()) {
      await nextFrame();
    }
  }

  /** Whether the view has reached the end of the box that holds the rows, below which other content may follow. */
  isPastRows() {
    const { down, last } = this, holder = last.elements.at(-1)?.$parentElement;
    return !!down && !!holder && !hasRoomBelow(last) && down.isPage && down.ruler()(holder).end < down.offset + down.size;
  }

  /** @returns {Steps} */
  async *sweepAcross() {
    const { across } = this;
    if (!across) return;
    // Every column has to come into view, since what is drawn beside it may be clipped.
    while (across.scrollTo(across.offset + (1 - 2 * OVERLAP) * across.size)) yield* this.look();
    // A table that is merely wide draws the same wherever it is scrolled.
    if (!this.isVirtual) this.across = null;
  }

  /** Scrolls to the start of a line of the view, and reads along it. Reports whether it moved. @param {number} top */
  async *visit(top) {
    const { down } = this, moved = !!down?.scrollTo(top);
    if (!moved) return false;
    this.across?.scrollTo(0);
    yield* this.look(down?.isAtEnd);
    yield* this.sweepAcross();
    return true;
  }

  /** @returns {Steps} */
  async *sweepDown() {
    const { down, across, collector } = this;
    const root = this.first.elements[0]?.$getRootNode() ?? document;
    this.observer.observe(root, { subtree: true, childList: true, characterData: true });
    const withoutPointer = this.wasHovered ? this.readAnew() : this.first;
    // A table in a pop-up may have gone with the pointer.
    this.isFinished = !withoutPointer.rows.length;
    if (this.isFinished) return;
    this.last = withoutPointer;
    if ([down?.scrollTo(0), across?.scrollTo(0)].includes(true)) yield* this.look();
    else collector.add(this.last);
    yield* this.sweepAcross();
    for (let idle = 0; down && this.rowCount <= this.maxRows;) {
      const before = collector.changes, triesEnd = idle >= MAX_IDLE_STEPS && (down.isPage || !this.isVirtual);
      const next = Math.max(this.reachDown(down) - OVERLAP * down.size, down.offset + MIN_STEP * down.size);
      if (!(yield* this.visit(triesEnd ? down.extent : next))) break;
      idle = collector.changes > before ? 0 : idle + 1;
    }
    this.isFinished = true;
  }

  async end() {
    this.observer.disconnect();
    const { last, collector } = this, table = this.isVirtual ? collector.table() : last;
    const drawnNow = last.headings?.filter((cell, x) => cell ?? last.cells?.some(row => row[x])).length;
    const drawn = this.isVirtual ? collector.columns.size : drawnNow;
    const statedColumns = Number(last.el?.$getAttribute('aria-colcount'));
    let partial = '';
    if (!this.isFinished) partial = 'time ran out while the list was scrolled';
    else if (statedColumns > Number(drawn)) partial = `only ${drawn} of its ${statedColumns} columns were drawn`;
    else if (this.isVirtual && collector.hasGaps) partial = 'some rows or cells stayed blank';
    const stated = statedSize(last, table.rows.length);
    if (this.panes.map(pane => pane.scrollTo(pane.original)).includes(true)) {
      await untilDrawn(last.el ?? document);
      if (this.isCanvas) await this.readAfterDebounce(last);
    }
    return { header: table.header, rows: table.rows, keys: table.keys, signature: this.signature, partial, ...stated };
  }
}

/** Changes nothing yet, since Go chooses among the frames first. @param {import('./table.js').Found} found */
export function beginSweep(found) {
  current = new Sweep(found);
  return { score: found.score, hovered: current.wasHovered };
}

/** @param {number} maxRows @returns {Promise<'done' | 'waiting' | 'working'>} */
export async function continueSweep(maxRows) {
  const sweep = current, deadline = performance.now() + TURN_TIMEOUT;
  if (!sweep) return 'done';
  sweep.maxRows = maxRows;
  for (;;) {
    const { value } = await sweep.steps.next();
    if (value !== 'working' || performance.now() > deadline) return value ?? 'done';
  }
}

/** Scrolls back, and returns the rows. */
export function endSweep() {
  const sweep = current;
  current = null;
  return sweep?.end();
}
