// What the page says about how many rows there are.

import { boxOf, isVisible } from './box.js';
import { plainText } from './content.js';
import { drawnParent, holds } from './dom.js';
import { leadsOn } from './table.js';
import { TABLES } from './table_cells.js';
import { tidy } from './text.js';

/** @typedef {import('./table_cells.js').Table} Table */

const MAX_HEIGHT = 8;
/** Around more text than this, a number is unlikely to be about the rows. */
const MAX_SURROUNDING_TEXT = 3000;
const MAX_LINE_LENGTH = 80;
const NUMBER = String.raw`(\d{1,3}(?:[,.\s]\d{3})+(?!\d)|\d+)`;
const OF = '(?:of|von|sur|de|di|van|из)';
const NOUNS = '(?:items|results|rows|records|entries)';
const MORE = /^((go to )?next page|(load|show) more( \w+)?|下一页|加载更多)$/i;

/** @param {string | undefined} digits */
const toNumber = digits => Number(digits?.replace(/\D/g, '') ?? 0);

/** @param {string} line @param {number} shown how many rows were read */
function totalIn(line, shown) {
  const patterns = [
    String.raw`\d\s*(?:[-–—]|to|bis|à)\s*[\d,.]+\s+${OF}\s+(?:about |more than )?${NUMBER}`,
    String.raw`(?:^|\s)(?<!(?:page|step)\s)${shown}\s+${OF}\s+${NUMBER}`,
    String.raw`\d\s+of\s+${NUMBER}\s+${NOUNS}`,
    String.raw`^(?:total:? )?${NUMBER}\s+${NOUNS}(?! per| selected| a page|\s*/)\b`,
    String.raw`共\s*${NUMBER}\s*[条项]`,
  ];
  return toNumber(patterns.map(pattern => new RegExp(pattern, 'i').exec(line)?.[1]).find(Boolean));
}

/** The elements around the rows, innermost first, up to one that also holds other data. @param {Table} table */
function* surroundings({ el, elements, headings }) {
  const parts = [el, elements[0], headings?.find(Boolean)].flatMap(part => part ?? []);
  const isOwn = (/** @type {Element} */ other) => parts.some(part => holds(other, part) || holds(part, other));
  let outer = el ?? (elements[0] && drawnParent(elements[0]));
  for (let height = 0; outer && height < MAX_HEIGHT; outer = drawnParent(outer)) {
    if ([...outer.$querySelectorAll(TABLES)].some(other => !isOwn(other) && isVisible(other))) return;
    yield outer;
    if (Number(drawnParent(outer)?.children.length) > 1) height++;
  }
}

/** @param {Element} control */
function nameIfMore(control) {
  const name = tidy(control.$getAttribute('aria-label') ?? control.$textContent ?? '');
  const isNext = control.$matches('[rel~=next]') || control.$matches('a') && /^next\W*$/i.test(name);
  return (isNext || MORE.test(name)) && leadsOn(control) ? name : '';
}

/**
 * @param {Table} table as it is drawn now @param {number} shown how many rows were read
 * @returns {{statedRows: number, statedPages: number, more: string}}
 */
export function statedSize(table, shown) {
  const rowCount = Number(table.el?.$getAttribute('aria-rowcount')) - (table.otherRows ?? 0);
  const setSize = table.el ? 0 : Number(table.elements[0]?.$getAttribute('aria-setsize'));
  const stated = { statedRows: Math.floor(Math.max(rowCount || 0, setSize || 0, 0)), statedPages: 0, more: '' };
  const rows = new Set(table.elements);
  let inWords = 0;
  for (const outer of surroundings(table)) {
    const box = boxOf(outer), text = box ? plainText(box, true, ({ el }) => rows.has(el), MAX_SURROUNDING_TEXT) : '';
    if (text.length > MAX_SURROUNDING_TEXT) break;
    for (const line of text.split('\n').filter(one => one.length <= MAX_LINE_LENGTH)) {
      inWords ||= totalIn(line.trim(), shown);
      stated.statedPages ||= toNumber(/\bpage\s*\d+\s+of\s+(\d+)/i.exec(line)?.[1]);
    }
    const controls = [...outer.$querySelectorAll('a,button,[role=button]')].filter(el => !isInside(el, rows));
    stated.more ||= controls.map(nameIfMore).find(Boolean) ?? '';
    if (inWords || stated.statedPages || stated.more) break;
  }
  return { ...stated, statedRows: Math.min(Math.max(stated.statedRows, inWords), Number.MAX_SAFE_INTEGER) };
}

/** @param {Element | null} el @param {Set<Element>} rows */
function isInside(el, rows) {
  while (el && !rows.has(el)) el = drawnParent(el);
  return !!el;
}
