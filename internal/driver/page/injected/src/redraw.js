// Keeps a control's id when a redraw replaces its element with an equal one.

import { LINE_FIELD } from './constants.js';
import { holds } from './dom.js';
import { entryOf, inheritIds } from './element_ids.js';
import { isToggle } from './roles.js';
import { isContent } from './rows.js';

/** @typedef {import('./lines.js').Line} Line */

const NEARBY_LINES = 4;
const MAX_GROUP_DEPTH = 3;

/**
 * The texts in a small group around a control that is in no row, such as the one result that its Delete button belongs to.
 * @param {Line[]} lines @param {number} at
 */
function groupText(lines, at) {
  const near = lines.slice(Math.max(at - NEARBY_LINES, 0), at + NEARBY_LINES + 1).filter(line => !line.id && line.name && !line.unit);
  let group = lines[at]?.el.$parentElement;
  for (let height = 0; group && near.length && height < MAX_GROUP_DEPTH; height++, group = group.$parentElement) {
    const inGroup = near.filter(line => group && holds(group, line.el));
    if (inGroup.length) return inGroup.map(line => line.name).join('\n');
  }
  return '';
}

/** Gives each control the text by which it is known again, and then hands down the ids. @param {Line[]} lines the whole page's */
export function keepIds(lines) {
  /** @type {Map<number, string>} */
  const rowTexts = new Map();
  for (const line of lines) if (line.unit && isContent(line)) rowTexts.set(line.unit, (rowTexts.get(line.unit) ?? '') + '\n' + line.name);
  const address = location.href;
  let heading = '';
  for (const [at, line] of lines.entries()) {
    if (line.role === 'heading' || line.role === 'dialog') heading = line.unit ? heading : line.name;
    const entry = line.id ? entryOf(line.el) : undefined;
    if (!entry) continue;
    const isLabelled = line.role === 'link' || line.flags & LINE_FIELD && !isToggle(line.role);
    const place = rowTexts.get(line.unit) ?? (isLabelled ? '' : groupText(lines, at));
    entry.identity = [address, heading, line.role, line.name, entry.href, place].join('\n');
  }
  inheritIds();
}
