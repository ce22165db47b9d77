// Pairs fields with the text beside them: it names a nameless field, and is not said twice.

import { FLAGS } from './lines.js';
import { isToggle } from './roles.js';
import { quote, shorten } from './text.js';

/** @typedef {import('./lines.js').Line} Line */

const LONGEST_LABEL = 60;

/** @param {string} text */
const bareLabel = text => text.replace(/^[\s*]+|[\s*:：]+$/g, '');

/** @param {Line | undefined} line @returns {line is Line} */
const isPlainText = line => line !== undefined && !line.id && line.role === '';

/** @param {Line} text @param {Line} field @param {boolean} after */
function standsBeside({ rect: text, el }, { rect: field }, after) {
  const sameRow = text.top < field.bottom && text.bottom > field.top;
  if (after) return sameRow && text.left >= field.left && text.left - field.right < 60;
  if (sameRow) return text.left <= field.right;
  return field.top - text.bottom < (el.closest('label,th,td,dt') ? 40 : 22) && field.top >= text.top && text.left < field.right && text.right > field.left - 20;
}

/**
 * @param {Line[]} lines
 * @param {Map<Line, string>} unnamed The fields that have no label, each with the name to fall back on.
 */
export function pairLabels(lines, unnamed) {
  for (let i = 0; i < lines.length; i++) {
    const field = /** @type {Line} */ (lines[i]);
    if (!(field.flags & FLAGS.field)) continue;
    const first = field.role === 'combobox' ? takeShell(lines, i) : i;
    const before = lines[first - 1], after = lines[i + 1], fallback = unnamed.get(field);
    if (fallback !== undefined) field.name = nearbyLabel(field, before, after, fallback);
    const name = bareLabel(field.name);
    if (!name) continue;
    if (isPlainText(before) && bareLabel(before.name) === name) before.name = '';
    else if (isPlainText(after) && bareLabel(after.name) === name) after.name = '';
  }
  return lines.filter(line => line.role !== '' || line.name !== '');
}

/** The box that is drawn around a bare input, and that a person takes for the field. @param {Element} input */
function shellOf(input) {
  /** @param {Element} el */
  const isFramed = el => parseFloat(getComputedStyle(el).borderBottomWidth) > 0;
  if (input.localName !== 'input' || isFramed(input)) return null;
  for (let el = input.parentElement, height = 0; el && height < 4 && el.getBoundingClientRect().height < 150; el = el.parentElement, height++) {
    if (isFramed(el)) return el;
  }
  return null;
}

/**
 * A searchable dropdown shows its choice beside its input. That text becomes the field's own.
 * Returns where the dropdown's lines begin.
 * @param {Line[]} lines @param {number} at
 */
function takeShell(lines, at) {
  const field = /** @type {Line} */ (lines[at]), shell = shellOf(field.el);
  if (!shell) return at;
  /** @param {Line | undefined} line */
  const isInside = line => line && shell.contains(line.el) && !(line.flags & FLAGS.field) && line.rect.top < shell.getBoundingClientRect().bottom - 2;
  let first = at, last = at;
  while (isInside(lines[first - 1])) first--;
  while (isInside(lines[last + 1])) last++;
  const taken = lines.slice(first, last + 1).filter(line => line.el === shell && line.role === 'clickable' || isPlainText(line));
  const texts = taken.some(isPlainText) ? taken.filter(isPlainText) : taken, shown = texts.map(line => line.name).filter(Boolean).join(', ');
  for (const line of taken) Object.assign(line, { role: '', name: '', id: 0 });
  if (shown) field.state = ` text=${quote(shorten(shown, 200))}${field.state}`;
  field.rect = shell.getBoundingClientRect();
  return first;
}

/** @param {Line} field @param {Line | undefined} before @param {Line | undefined} after @param {string} fallback */
function nearbyLabel(field, before, after, fallback) {
  const placeholder = field.el.getAttribute('placeholder');
  for (const text of isToggle(field.role) ? [after, before] : [before]) {
    if (!isPlainText(text) || !standsBeside(text, field, text === after)) continue;
    const cells = text.name.split(' | '), label = bareLabel((text === after ? cells[0] : cells.at(-1)) ?? '');
    // Mere prose above a field is a worse name than its own placeholder.
    if (label && label.length <= LONGEST_LABEL && (!placeholder || text.el.closest('label,th,td,dt'))) return label;
  }
  return fallback;
}
