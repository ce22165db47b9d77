// The lines of what holds content: headings, landmarks, dialogs, tables and frames.

import { overlaps } from './box.js';
import { LINE_FRAME, LINE_LIVE, LINE_ON_WHITE, LINE_SURROUND } from './constants.js';
import { hasWords, MAX_NAME_LENGTH } from './control_line.js';
import { addChoices, addLabel } from './controls.js';
import { identify } from './element_ids.js';
import { isOnWhite, paintsAnything } from './legibility.js';
import { givenName, tooltip } from './names.js';
import { addMark, addPicture } from './pictures.js';
import { valueState } from './roles.js';
import { addRow, joinPinned } from './rows.js';
import { isIcon } from './soft_controls.js';
import { shorten, tidy } from './text.js';

/**
 * @typedef {import('./box.js').Box} Box
 * @typedef {import('./snapshot_builder.js').SnapshotBuilder} SnapshotBuilder
 */

/**
 * @param {SnapshotBuilder} builder @param {Box} box @param {string} tag @param {string | null} aria
 * @param {boolean} hasRef It is a soft control, whose line is open.
 */
export function addContent(builder, box, tag, aria, hasRef) {
  const { el } = box, { out } = builder;
  if (box.scrolls && !builder.control && el.clientHeight >= 60 && aria !== 'listbox' && aria !== 'radiogroup') {
    const line = out.add('scrollable', tidy(el.$getAttribute('aria-label') ?? ''), el, el.$getBoundingClientRect());
    line.id = Object.assign(identify(el, 'scrollable'), { line }).id;
  }
  if (!builder.control && (aria === 'row' || tag === 'tr' || box.display === 'table-row')) return addRow(builder, box, tag, hasRef);
  if (el instanceof SVGGeometryElement) return builder.control || hasRef ? void builder.drawn++ : addMark(builder, box);
  switch (aria && aria !== 'none' && aria !== 'presentation' && aria !== 'group' && tag !== 'canvas' && tag !== 'svg' ? aria : tag) {
    case 'img': case 'svg': case 'canvas': return addPicture(builder, box, tag, hasRef);
    case 'iframe': case 'frame': return addFrame(builder, box);
    case 'h1': case 'h2': case 'h3': case 'h4': case 'h5': case 'h6': case 'heading': return addRegion(builder, box, tag, 0, 'heading');
    case 'alert': case 'status': return addRegion(builder, box, tag, LINE_LIVE, aria ?? '');
    case 'header': case 'footer': case 'nav': case 'banner': case 'contentinfo': case 'navigation': case 'toolbar':
      return addRegion(builder, box, tag, builder.inMain ? 0 : LINE_SURROUND, out.voice);
    case 'main': case 'article': return addMain(builder, box, tag);
    case 'dialog': case 'alertdialog': return addDialog(builder, box, tag);
    case 'grid': case 'treegrid': case 'table': return addTable(builder, box, tag);
    case 'listbox': case 'radiogroup': case 'fieldset': return addChoices(builder, box, tag, aria);
    case 'label': return addLabel(builder, box, tag);
    case 'progress': case 'meter': case 'progressbar': return addGauge(builder, box, tag);
    default:
      if (box.movesApart && isUndeclaredDialog(box)) return addDialog(builder, box, tag);
      return tag === 'iframe' ? addFrame(builder, box) : addPlain(builder, box, tag, hasRef);
  }
}

/** A layer over the whole page that only its class calls a dialog. @param {Box} box */
function isUndeclaredDialog({ el, style }) {
  const declared = 'dialog,[role$=dialog]';
  if (style.position !== 'fixed' || !/(^|\s)(modal|dialog)(\s|$)/i.test(el.$getAttribute('class') ?? '')) return false;
  return el.clientHeight > 0.9 * innerHeight && !el.$closest(declared) && !el.$querySelector(declared);
}

/**
 * An icon says what it means in its title.
 * @param {SnapshotBuilder} builder @param {Box} box @param {string} tag @param {boolean} hasRef
 */
function addPlain(builder, box, tag, hasRef) {
  const { el } = box, { out } = builder, textsBefore = out.texts, linesBefore = out.all.length;
  builder.children(box, tag);
  if (hasRef || builder.control || out.texts !== textsBefore || out.all.length !== linesBefore || !el.$hasAttribute('title')) return;
  const title = shorten(tooltip(el), MAX_NAME_LENGTH), rect = el.$getBoundingClientRect();
  if (hasWords(title) && isIcon(el) && overlaps(rect, box.clip) && paintsAnything(el)) out.add('img', title, el, rect);
}

/** @param {SnapshotBuilder} builder @param {Box} box @param {string} tag */
function addTable(builder, box, tag) {
  const { out } = builder;
  out.flush();
  const start = out.all.length;
  builder.children(box, tag);
  out.flush();
  if (!builder.hasRareElements || !box.el.$querySelector('[aria-rowindex]')) return;
  for (const line of joinPinned(out.all.splice(start))) out.all.push(line);
}

/** @param {SnapshotBuilder} builder @param {Box} box @param {string} tag @param {number} flag @param {string} voice */
function addRegion(builder, box, tag, flag, voice) {
  const { out } = builder, before = out.voice, flags = out.flags;
  out.flush();
  out.voice = voice;
  out.flags |= flag;
  builder.children(box, tag);
  out.flush();
  out.voice = before;
  out.flags = flags;
}

/** @param {SnapshotBuilder} builder @param {Box} box @param {string} tag */
function addMain(builder, box, tag) {
  const inMain = builder.inMain;
  builder.inMain = true;
  builder.children(box, tag);
  builder.inMain = inMain;
}

/** @param {SnapshotBuilder} builder @param {Box} box @param {string} tag */
function addDialog(builder, box, tag) {
  const { out } = builder, line = out.add('dialog', shorten(givenName(box.el, false), 100), box.el, box.el.$getBoundingClientRect());
  const start = out.all.length, flags = out.flags;
  line.flags = out.flags = 0;
  out.depth++;
  addMain(builder, box, tag);
  out.flush();
  out.depth--;
  out.flags = flags;
  const first = out.all[start];
  if (!first) out.all.pop();
  else builder.dialogs.push(line);
  if (first && !first.id && (first.name === line.name || !line.name && first.role === 'heading')) {
    line.name = first.name;
    out.all.splice(start, 1);
  }
}

/** @param {SnapshotBuilder} builder @param {Box} box @param {string} tag */
function addGauge(builder, box, tag) {
  const { el } = box, value = el.$getAttribute('aria-valuenow') ?? el.$getAttribute('value'), rect = el.$getBoundingClientRect();
  if (overlaps(rect, box.clip)) builder.out.add('progress', givenName(el, true), el, rect).state = valueState(value ?? '');
  builder.children(box, tag);
}

/** @param {SnapshotBuilder} builder @param {Box} box */
function addFrame(builder, box) {
  const { el, clip } = box, rect = el.$getBoundingClientRect();
  if (!overlaps(rect, clip)) return;
  builder.drawn++;
  const line = builder.out.add('frame', shorten(tidy(el.$getAttribute('title') ?? ''), 60), el, rect);
  line.flags |= LINE_FRAME | (isOnWhite(box) ? LINE_ON_WHITE : 0);
  line.id = identify(el, '').id;
}
