// A long list may draw only the rows near its scroll position. The others are read by scrolling.

import { drawnParent } from './dom.js';
import { nextFrame } from './settle.js';

/** @typedef {import('./table.js').Table} Table */

/** Shorter than the time after which Go reports the page as hung. */
const GATHER_TIMEOUT = 9000;
const FRAMES_TO_DRAW = 12;

/** The pane that has room for more rows than are drawn. @param {Element[]} rows */
function virtualPane(rows) {
  const rects = rows.map(row => row.$getBoundingClientRect());
  const drawn =
    rects.reduce((sum, rect) => Math.max(sum, rect.bottom), -Infinity) - rects.reduce((sum, rect) => Math.min(sum, rect.top), Infinity);
  for (let el = rows[0] ?? null, height = 0; el && el !== document.body && height < 5; el = drawnParent(el), height++) {
    if (el.scrollHeight <= el.clientHeight + 1 || !/auto|scroll/.test(getComputedStyle(el).overflowY)) continue;
    return el.scrollHeight > drawn + 0.9 * drawn / rows.length ? el : null;
  }
  return null;
}

/** The spare room may hold only a header or a footer. @param {Element} pane @param {() => Table} read */
async function redraws(pane, read) {
  const start = pane.scrollTop, before = String(read().rows);
  for (const top of [0, pane.scrollHeight]) {
    pane.scrollTo({ top, behavior: 'instant' });
    for (let frames = 0; frames < 3; frames++) await nextFrame();
    if (String(read().rows) !== before) return true;
  }
  pane.scrollTo({ top: start, behavior: 'instant' });
  return false;
}

/**
 * @template {Table} T
 * @param {() => T} read
 * @returns {Promise<T & {partial?: string}>}
 */
export async function gatherRows(read) {
  const first = read(), pane = virtualPane(first.elements ?? []);
  const start = pane?.scrollTop ?? 0, deadline = performance.now() + GATHER_TIMEOUT;
  if (!pane || !await redraws(pane, read)) return { ...first, elements: undefined };
  /** The rows by how far down the pane they lie. @type {Map<number, {cells: string[], keys?: string[]}>} */
  const rows = new Map();
  /** Notes the rows that are drawn, and says whether they reach to the bottom of the pane. */
  const note = () => {
    const { rows: lines, elements = [], keys } = read(), area = pane.$getBoundingClientRect();
    const rects = elements.map(el => el.$getBoundingClientRect());
    for (const [i, rect] of rects.entries()) {
      const top = Math.round(rect.top - area.top + pane.scrollTop);
      rows.set([top - 1, top + 1].find(near => rows.has(near)) ?? top, { cells: lines[i] ?? [], keys });
    }
    return (
      rects.some(rect => rect.bottom + rect.height >= area.top + pane.clientHeight) &&
      rects.some(rect => rect.top - rect.height <= area.top + 60)
    );
  };
  let done = false;
  for (let top = 0; !done && performance.now() < deadline; top = pane.scrollTop + 0.8 * pane.clientHeight) {
    pane.scrollTo({ top, behavior: 'instant' });
    for (let frames = 0; frames < FRAMES_TO_DRAW; frames++) {
      await nextFrame();
      if (frames > 0 && note()) break;
    }
    done = pane.scrollTop + pane.clientHeight >= pane.scrollHeight - 1;
  }
  pane.scrollTo({ top: start, behavior: 'instant' });
  await nextFrame();
  const ordered = [...rows].sort(([a], [b]) => a - b).map(([, row]) => row), keys = [...new Set(ordered.flatMap(row => row.keys ?? []))];
  const lines = ordered.map(row => row.keys ? keys.map(key => row.cells[row.keys?.indexOf(key) ?? -1] ?? '') : row.cells);
  const aligned = ordered.every(row => row.keys);
  return {
    ...first, elements: undefined, keys: aligned ? keys : undefined, rows: lines,
    partial: done ? '' : 'the list draws only the rows in view, and was too long to scroll through',
  };
}
