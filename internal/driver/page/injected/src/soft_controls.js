// Elements that have no role, and only behave like controls.

import { overlaps, paintedRect } from './box.js';
import { TERMINALS } from './canvas.js';
import { LISTENS_CLICK, LISTENS_DROP, LISTENS_HOVER } from './constants.js';
import { hasWords, MAX_NAME_LENGTH } from './control_line.js';
import { looksLike } from './dom.js';
import { drawnToggleRole } from './hints.js';
import { paintsAnything } from './legibility.js';
import { isIconLine } from './lines.js';
import { listening } from './listeners.js';
import { givenName, tooltip } from './names.js';
import { addContent } from './regions.js';
import { controlRole } from './roles.js';
import { isCalendarRow } from './rows.js';
import { shorten } from './text.js';

/**
 * @typedef {import('./box.js').Box} Box
 * @typedef {import('./lines.js').Line} Line
 * @typedef {import('./snapshot_builder.js').SnapshotBuilder} SnapshotBuilder
 */

const BARS = '[role=toolbar],[role=tablist],[role=menubar]';
const ROWS = 'li,tr,[role=row],[role=listitem]';
const NATIVE_TOGGLES = 'input:is([type=checkbox],[type=radio])';
const MAX_ICON_SIZE = 48;
const MAX_CONTROLS_IN_DROPZONE = 12;

/** @param {Element} el */
export function isIcon(el) {
  if (hasWords(el instanceof SVGElement ? '' : el.$textContent) && !el.$querySelector('svg>title')) return false;
  const { width, height } = el.$getBoundingClientRect();
  return width > 5 && height > 5 && width <= MAX_ICON_SIZE && height <= MAX_ICON_SIZE;
}

/** A part of a tab or a row that does something else than the whole, such as its close icon. @param {Element} el @param {boolean} inTab */
function isOwnPart(el, inTab) {
  const acts = (listening.get(el) ?? 0) & LISTENS_CLICK || el.$hasAttribute('data-action');
  const label = `${el.$getAttribute('title') ?? ''} ${el.$getAttribute('aria-label') ?? ''} ${el.$getAttribute('class') ?? ''}`;
  return (!!acts || /close|remove|delete|dismiss|关闭|删除/i.test(label) || inTab && el.$hasAttribute('title')) && isIcon(el);
}

/**
 * Some lists give a role only to the item that Tab stops at. Finds the other items, each with that role.
 * @param {Document | ShadowRoot} root @returns {[Element, string][]}
 */
export function rovingItems(root) {
  return [...root.$querySelectorAll('li [tabindex="0"][role][class],li[tabindex="0"][role]')].flatMap(stop => {
    const role = controlRole(stop), others = stop.$closest('li')?.$parentElement?.$querySelectorAll('[tabindex="-1"]:not([role])') ?? [];
    return role ? [...others].filter(other => looksLike(stop, other)).map(other => /** @type {[Element, string]} */ ([other, role])) : [];
  });
}

/** @param {Element} row one with the role */
function rowActs(row) {
  const cell = row.$querySelector('[role=gridcell]');
  return row.$matches('[aria-expanded],[aria-selected],[tabindex]') && !row.$querySelector('[role=columnheader]') ||
    !!cell && !isCalendarRow(row) &&
      (!!listening.get(cell) || cell.$hasAttribute('tabindex') || getComputedStyle(cell).cursor === 'pointer');
}

/** @param {SnapshotBuilder} builder @param {Box} box @param {string} tag @param {string | null} aria */
export function softRole(builder, { el, style, parent }, tag, aria) {
  if (builder.control) {
    const { role } = builder.control;
    return (role === 'tab' || role === 'treeitem' || role === 'option') && isOwnPart(el, role === 'tab') ? 'clickable' : '';
  }
  const inherited = builder.pointer, listens = listening.get(el) ?? 0;
  builder.pointer = style.cursor === 'pointer';
  if (tag === 'label' && /** @type {HTMLLabelElement} */ (el).control || tag === 'body' || aria === 'listbox' || aria === 'radiogroup') {
    return '';
  }
  // The row stands for its cells.
  if (aria === 'gridcell' && builder.row?.hasRef) return '';
  if (builder.hasRareElements && el.$getAttribute('draggable') === 'true') return 'draggable';
  if (listens & LISTENS_DROP && !/^t[rdh]$/.test(tag) && !el.$querySelector('th') && ![...builder.editors].some(one => el.$contains(one))) {
    return 'dropzone';
  }
  if (listens & LISTENS_CLICK || builder.pointer && !inherited) return drawnToggleRole(el) || 'clickable';
  if (aria === 'row' && rowActs(el)) return 'row';
  if (builder.delegate && builder.delegate === parent?.el) return 'clickable';
  if (inherited && tag === 'a') return 'link';
  if (inherited && el.$hasAttribute('class') && (drawnToggleRole(el) || isOwnPart(el, false))) return drawnToggleRole(el) || 'clickable';
  if (builder.roving.has(el)) return builder.roving.get(el) ?? '';
  if (builder.focusable.has(el)) return el.$parentElement?.$matches('[role^=menu]') ? 'menuitem' : 'clickable';
  // An element with a tooltip listens only to show it.
  const opensOnHover = listens & LISTENS_HOVER && !inherited && !/^t[rdh]$/.test(tag) &&
    !(tooltip(el) && !el.$hasAttribute('aria-haspopup'));
  return opensOnHover ? 'hoverable' : '';
}

/** The list whose items an element's listener serves, if any. @param {Element} el @param {string} tag @param {boolean} hasPointer */
function delegatedList(el, tag, hasPointer) {
  const first = el.$firstElementChild;
  const list = tag === 'table' ? el.$querySelector('tbody') : tag !== 'tr' && first &&
    looksLike(first, first.$nextElementSibling) ? el : null;
  return !hasPointer || /^(ul|ol|tbody|table)$/.test(tag) ? list : null;
}

/** The first text that may name what holds the lines. A terminal's and an inner drop zone's may not. @param {Line[]} lines */
function ownText(lines) {
  const zones = lines.filter(line => line.role === 'dropzone');
  const texts = lines.filter(({ id, name, el }) => !id && name && !el.$matches(TERMINALS) && !zones.some(zone => zone.el.$contains(el)));
  return texts.find(line => !isIconLine(line)) ?? texts[0];
}

/** A field's outline or a splitter that takes no pointer, or the face of a native toggle that lies on it unseen. @param {Element} el */
function isDecoration(el) {
  const toggle = el.$querySelector(NATIVE_TOGGLES) ?? (el.$matches(':empty') ? el.$previousElementSibling : null);
  return !!toggle && toggle.$matches(NATIVE_TOGGLES) && toggle.$checkVisibility() ||
    [el, ...el.$querySelectorAll('*')].every(part => getComputedStyle(part).pointerEvents === 'none');
}

/** @param {Line} line @param {Line[]} inner @param {boolean} isDeliberate Its author has marked it as a control. */
function deservesLine({ el, role, rect }, inner, isDeliberate) {
  const controls = inner.filter(other => other.id).length, hasText = !!ownText(inner);
  if (role === 'dropzone' && controls) {
    // A whole pane takes drops too, but its first words are no name for it.
    const isPane = controls > MAX_CONTROLS_IN_DROPZONE || rect.bottom - rect.top > 0.9 * innerHeight;
    const isList = inner.some(other => other.role === 'draggable');
    return !isPane && (hasText || isList) || inner[0]?.role === 'heading' || givenName(el, false) !== '';
  }
  if (controls) return isDeliberate && hasText;
  if (!inner.length && el.$matches(BARS)) return false;
  if (!inner.length && !givenName(el, false) && !tooltip(el) && isDecoration(el)) return false;
  if (!inner.length) return role !== 'hoverable' && (paintsAnything(el) || isDeliberate && !givenName(el, false) && !tooltip(el));
  return isDeliberate || role === 'dropzone' || inner.reduce((sum, other) => sum + other.name.length, 0) <= MAX_NAME_LENGTH;
}

/** @param {SnapshotBuilder} builder @param {Box} box @param {string} tag @param {string | null} aria @param {string} role */
export function addSoftControl(builder, box, tag, aria, role) {
  const { el } = box, { out, delegate, pointer } = builder, rect = paintedRect(el);
  const line = out.add(role, '', el, rect), start = out.all.length, listens = (listening.get(el) ?? 0) & LISTENS_CLICK;
  const hasOwnSignal = delegate !== el.$parentElement || !!listens;
  line.isSoft = true;
  if (role === 'clickable' && hasOwnSignal || listens) builder.delegate = delegatedList(el, tag, pointer) ?? delegate;
  addContent(builder, box, tag, aria, true);
  out.flush();
  builder.delegate = delegate;
  const inner = out.all.slice(start).filter(other => other.role || other.name);
  const isList = inner.filter(other => other.id && other.el.$parentElement === el).length > 1;
  const isDeliberate = pointer || role === 'draggable' || role === 'row' || el.$matches('[aria-haspopup],[tabindex="0"]') ||
    role === 'clickable' && (tag === 'tr' || tag === 'li' && hasOwnSignal);
  if (!overlaps(rect, box.clip) || !deservesLine(line, inner, isDeliberate)) {
    line.role = '';
    return;
  }
  if (inner[0]?.cells) {
    out.all.splice(out.all.indexOf(inner[0], start), 1);
    line.cells = inner[0].cells;
    builder.finish(line, tag, { content: inner[0].name });
    return;
  }
  // A row may begin with a checkbox, and say what it is only after that.
  const first = ownText(inner), row = first?.el.$closest(ROWS);
  // The words of a row in a drop zone are the row's.
  const isOfRow = role === 'dropzone' && !!row && row !== el && el.$contains(row);
  const name = isOfRow || !first ? '' : out.takeText(start);
  const text = name || isOfRow || isList && role === 'dropzone' ? undefined : first;
  builder.finish(line, tag, { content: name || shorten(text?.name ?? '', MAX_NAME_LENGTH) });
  if (text && !text.role && text.name === line.name) text.name = '';
}
