// Pairs fields with the text beside them: it names a nameless field, and is not said twice.

import { LINE_FIELD } from './constants.js';
import { isToggle } from './roles.js';

/** @typedef {import('./lines.js').Line} Line */

const MAX_LABEL_LENGTH = 60;

/** @param {string} text */
const bareLabel = text => text.replace(/^[\s*]+|[\s*:：]+$/g, '');

/** @param {Line | undefined} line @returns {line is Line} */
const isPlainText = line => line !== undefined && !line.id && line.role === '';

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
 * @param {Line[]} lines
 * @param {Map<Line, string>} unnamed The fields that have no label, each with the name to fall back on.
 */
export function pairLabels(lines, unnamed) {
  for (let i = 0; i < lines.length; i++) {
    const field = /** @type {Line} */ (lines[i]);
    if (!(field.flags & LINE_FIELD)) continue;
    const before = lines[i - 1], after = lines[i + 1], fallback = unnamed.get(field);
    if (fallback !== undefined) field.name = nearbyLabel(field, before, after, fallback);
    const name = bareLabel(field.name);
    if (!name) continue;
    if (before?.role === 'clickable' && bareLabel(before.name) === name && field.role === 'combobox') {
      Object.assign(before, { role: '', name: '', id: 0 });
    } else if (isPlainText(before) && bareLabel(before.name) === name) before.name = '';
    else if (isPlainText(after) && bareLabel(after.name) === name) after.name = '';
  }
  return lines.filter(line => line.role !== '' || line.name !== '');
}

/** @param {Line} field @param {Line | undefined} before @param {Line | undefined} after @param {string} fallback */
function nearbyLabel(field, before, after, fallback) {
  if (isToggle(field.role) && before?.id && before.el.$contains(field.el) && !isPlainText(after)) {
    return before.name.split(' | ')[0] ?? fallback;
  }
  const placeholder = field.el.$getAttribute('placeholder');
  for (const text of isToggle(field.role) ? [after, before] : [before]) {
    if (!isPlainText(text) || !standsBeside(text, field, text === after)) continue;
    const cells = text.name.split(' | '), label = bareLabel((text === after ? cells[0] : cells.at(-1)) ?? '');
    // Mere prose above a field is a worse name than its own placeholder.
    if (label && label.length <= MAX_LABEL_LENGTH && (!placeholder || text.el.$closest('label,th,td,dt'))) return label;
  }
  return fallback;
}
