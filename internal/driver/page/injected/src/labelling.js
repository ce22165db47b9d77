// Pairs fields with the text beside them: it names a nameless field, and is not said twice.

import { LINE_FIELD } from './constants.js';
import { holds, referenced } from './dom.js';
import { labelsOf } from './names.js';
import { CODE_EDITORS, isToggle } from './roles.js';
import { CELL_SEPARATOR, isContent } from './rows.js';
import { quote, shorten } from './text.js';

/** @typedef {import('./lines.js').Line} Line */

const MAX_LABEL_LENGTH = 60;
const NEARBY_LINES = 3;

/** @param {string} text */
const bareLabel = text => text.replace(/^[\s*]+|[\s*:：]+$/g, '');

/** @param {Line | undefined} line */
const isPlainText = line => line !== undefined && !line.id && line.role === '' && !line.cells;

/** @param {Line} text @param {Line} field @param {boolean} after */
function standsBeside({ rect: text, el }, { rect: field }, after) {
  const sameRow = text.top < field.bottom && text.bottom > field.top;
  if (after) return sameRow && text.left >= field.left && text.left - field.right < 60;
  if (sameRow) return text.left <= field.right;
  return (
    field.top - text.bottom < (el.$closest('label,th,td,dt') ? 40 : 22) &&
    field.top >= text.top &&
    text.left < field.right &&
    text.right > field.left - 20
  );
}

/**
 * @param {Line[]} all
 * @param {Map<Line, string>} unnamed The fields that have no label, each with the name to fall back on.
 */
export function pairLabels(all, unnamed) {
  const lines = all.filter(line => line.role || line.name);
  for (let i = 0; i < lines.length; i++) {
    const field = /** @type {Line} */ (lines[i]);
    if (!(field.flags & LINE_FIELD)) continue;
    const before = lines[i - 1], after = lines[i + 1], fallback = unnamed.get(field);
    const near = lines.slice(Math.max(i - NEARBY_LINES, 0), i + NEARBY_LINES + 1);
    if (fallback !== undefined) field.name = nearbyLabel(field, before, after) || rowLabel(field, near) || fallback;
    const name = bareLabel(field.name);
    // A slider shows its value on its thumb.
    if (after && isPlainText(after) && field.role === 'slider' && field.state.includes(` value=${quote(after.name)}`)) after.name = '';
    if (!name) continue;
    if (before?.role === 'clickable' && bareLabel(before.name) === name && field.role === 'combobox') {
      Object.assign(before, { role: '', name: '', id: 0 });
    } else if (before && isPlainText(before) && bareLabel(before.name) === name) before.name = '';
    else if (after && isPlainText(after) && bareLabel(after.name) === name) after.name = '';
    const labels = [...labelsOf(field.el), ...referenced(field.el, 'aria-labelledby')];
    for (const text of labels.length ? near.filter(isPlainText) : []) {
      if (name.includes(bareLabel(text.name)) && labels.some(label => holds(label, text.el))) text.name = '';
    }
  }
  return lines.filter((line, i) => (line.role !== '' || line.name !== '') && !isShadowOf(line, lines[i - 1]));
}

/** Effects draw a text several times at one place. @param {Line} line @param {Line | undefined} last */
const isShadowOf = (line, last) => !line.id && line.name === last?.name && line.el !== last.el &&
  Math.abs(line.rect.top - last.rect.top) + Math.abs(line.rect.left - last.rect.left) < 4;

/** The words of the row that a checkbox is in. @param {Line} field @param {Line[]} near */
function rowLabel(field, near) {
  const words = isToggle(field.role) &&
    near.find(line => isContent(line) && (line.unit ? line.unit === field.unit : line.el.$contains(field.el)));
  return words ? shorten(words.name.split(CELL_SEPARATOR).find(Boolean) ?? '', MAX_LABEL_LENGTH) : '';
}

/** @param {Line} field @param {Line | undefined} before @param {Line | undefined} after */
function nearbyLabel(field, before, after) {
  const placeholder = field.el.$getAttribute('placeholder') || field.el.$matches(CODE_EDITORS);
  for (const text of isToggle(field.role) ? [after, before] : [before]) {
    const isLabel = isPlainText(text) || text?.isSoft && isToggle(field.role) && text === after;
    if (!text || !isLabel || !text.name || isToggle(field.role) && text.unit !== field.unit || !standsBeside(text, field, text === after)) {
      continue;
    }
    if (text.el.$closest('li')?.$contains(field.el) === false && !text.el.$closest('label')) continue; // it is the end of a list
    const cells = text.name.split(CELL_SEPARATOR), label = bareLabel((text === after ? cells[0] : cells.at(-1)) ?? '');
    // Mere prose above a field is a worse name than its own placeholder.
    if (label && label.length <= MAX_LABEL_LENGTH && (!placeholder || text.el.$closest('label,th,td,dt'))) return label;
  }
  return '';
}
