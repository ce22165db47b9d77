// Builds a snapshot in one pass over what is drawn, giving a line for each text and each control.

import { enter, isBlock, NOWHERE, placeOfText, pseudoText } from './box.js';
import { TERMINALS } from './canvas.js';
import { COMBOBOXES, wrapperOf } from './combobox.js';
import { describeControl } from './control_line.js';
import { addControl, addDropdown, addField, addPartOfControl, isNative } from './controls.js';
import { coverOf, CoverSearch } from './covers.js';
import { shadowOf } from './dom.js';
import { identify } from './element_ids.js';
import { holdsMiddleOf } from './legibility.js';
import { Lines } from './lines.js';
import { suspect } from './listeners.js';
import { addTerminal, nameNode } from './pictures.js';
import { addContent } from './regions.js';
import { CODE_EDITORS, controlRole } from './roles.js';
import { Units } from './rows.js';
import { addSoftControl, rovingItems, softRole } from './soft_controls.js';
import { styledIn } from './stylesheets.js';
import { tidy } from './text.js';
import { addTransparentControls } from './unseen_controls.js';

/**
 * @typedef {import('./box.js').Box} Box
 * @typedef {import('./lines.js').Line} Line
 * @typedef {object} OpenControl
 * @property {string} role
 * @property {string} aside Its visible text that is no part of its name.
 * @property {string} label Its aria-label.
 * @property {Element} [cover]
 */

const BLANK = /^\s*$/;
const RARE_ELEMENTS = `${CODE_EDITORS},${COMBOBOXES},${TERMINALS},[aria-rowindex],[inert],[draggable],[aria-disabled=true]`;
const FOCUSABLE = '[aria-haspopup]:not([aria-haspopup=false]),[aria-expanded][tabindex],[role^=menu]>[tabindex]';
const CELL_ROLES = /^((grid)?cell|(column|row)header)$/;

export class SnapshotBuilder {
  out = new Lines();
  units = new Units();
  covers = new CoverSearch();
  /** @type {Line[]} */
  dialogs = [];
  /** The fields that have no label, each with the name to fall back on. @type {Map<Line, string>} */
  unnamed = new Map();
  /** @type {Set<Element>} */
  editors = new Set();
  /** @type {Set<Element>} */
  terminals = new Set();
  /** Elements with no role that say that they open something. @type {Set<Element>} */
  focusable = new Set();
  /** The items of a list that have no role until they have the focus. @type {Map<Element, string>} */
  roving = new Map();
  /** Those for which CSS may generate words. @type {Set<Element>} */
  generated = new Set();
  /** Those that show because the pointer is over an ancestor. @type {Element[]} */
  hovered = [];
  /** Each dropdown's wrapper, with its field. @type {Map<Element, Element>} */
  wrappers = new Map();
  /** The field whose wrapper is being read. @type {Element | null} */
  wrapped = null;
  /** The control whose content is being read. @type {OpenControl | null} */
  control = null;
  /** The row whose cells are being read. @type {import('./rows.js').OpenRow | null} */
  row = null;
  /** The element whose listener serves each of its children. @type {Element | null} */
  delegate = null;
  /** Counts what is drawn, to notice elements that seem to draw nothing. */
  drawn = 0;
  pointer = false;
  inMain = false;
  disabled = false;
  hasCanvas = false;
  // One search of a root is cheaper than asking each of its elements.
  hasRareElements = false;
  /** A style sheet cannot be read, so each control is asked for generated words. */
  hasUnknownStyles = false;

  /** Finds the elements that need a rule of their own. @param {Document | ShadowRoot} root */
  survey(root) {
    const { generated, hovered, unreadable } = styledIn(root);
    for (const el of generated) this.generated.add(el);
    for (const el of root.$querySelectorAll(FOCUSABLE)) this.focusable.add(el);
    for (const [el, role] of rovingItems(root)) this.roving.set(el, role);
    this.hovered.push(...hovered.filter(el => !isSubmenu(el)));
    this.hasUnknownStyles ||= unreadable;
    if (!root.$querySelector(RARE_ELEMENTS)) return;
    this.hasRareElements = true;
    for (const editor of root.$querySelectorAll(CODE_EDITORS)) this.editors.add(editor);
    for (const terminal of root.$querySelectorAll(TERMINALS)) this.terminals.add(terminal);
    for (const field of root.$querySelectorAll(COMBOBOXES)) {
      if (field.$checkVisibility() && !field.$parentElement?.$closest(COMBOBOXES)) this.wrappers.set(wrapperOf(field), field);
    }
  }

  /** @param {Box} box @param {string} tag */
  children(box, tag) {
    const el = box.el, shadow = shadowOf(el), drawnBefore = this.drawn;
    const assigned = tag === 'slot' && el instanceof HTMLSlotElement ? el.assignedNodes() : null;
    const mayGenerate = this.generated.has(el) || this.hasUnknownStyles && !!this.control && el.$hasAttribute('class');
    if (shadow) this.survey(shadow);
    if (mayGenerate) this.pseudo(box, '::before');
    const isReordered = this.hasRareElements && el.$firstElementChild?.$hasAttribute('aria-rowindex');
    const ordered = assigned?.length ? assigned : isReordered ? inRowOrder(el) : null;
    if (ordered) for (const node of ordered) this.node(node, box);
    else for (let node = (shadow ?? el).$firstChild; node; node = node.$nextSibling) this.node(node, box);
    if (mayGenerate) this.pseudo(box, '::after');
    if (!shadow && !this.control && (this.drawn === drawnBefore || tag.includes('-'))) suspect(el, tag);
  }

  /** @param {Node} node @param {Box} parent */
  node(node, parent) {
    const type = node.$nodeType;
    if (type === 3) this.text(/** @type {Text} */ (node), parent);
    else if (type === 1) this.element(/** @type {Element} */ (node), parent);
  }

  /** @param {Text} node @param {Box} box */
  text(node, box) {
    const text = node.data, isBlank = BLANK.test(text), { out, control } = this;
    if (!control && text.includes('\n')) box.keepsLines ??= box.style.whiteSpaceCollapse !== 'collapse';
    if (isBlank && !box.keepsLines) {
      out.separate(' ');
      return;
    }
    const rect = isBlank ? NOWHERE : placeOfText(node, box, box.textAt);
    if (!rect) return;
    const cover = isBlank ? undefined : coverOf(node, rect);
    if (!isBlank) this.covers.noteText(node, box, rect);
    if (cover && !control) return;
    if (cover && control) control.cover = cover;
    if (!isBlank) this.units.texts.push(box);
    this.drawn++;
    if (box.keepsLines) out.preformatted(text, box.el, rect);
    else out.text(text, box.el, rect);
  }

  /** @param {Box} box @param {'::before' | '::after'} part */
  pseudo(box, part) {
    const text = pseudoText(box, part, !!this.control);
    if (!text) return;
    this.drawn++;
    this.out.text(text, box.el, box.el.$getBoundingClientRect());
  }

  /** @param {Element} el @param {Box} parent */
  element(el, parent) {
    const tag = el.$localName;
    if (tag === 'script' || tag === 'style' || tag === 'head') return;
    if (tag === 'br') {
      this.out.lineBreak(!!parent.keepsLines);
      return;
    }
    const box = enter(el, parent);
    if (!box) {
      this.unseen(el, tag, parent);
      return;
    }
    const { out, pointer, disabled, row } = this, aria = el.$getAttribute('role');
    const isCell = !!row && !this.control &&
      (box.display === 'table-cell' || tag === 'td' || tag === 'th' || !!aria && CELL_ROLES.test(aria));
    const isInline = box.display === 'inline' || box.display === 'contents';
    const gap = isInline ? tag === 'tspan' && el.$matches('[x],[y],[dy]') && ' ' : isBlock(box) ? 'block' : ' ';
    this.covers.noteBox(box);
    if (isCell) out.flush();
    else if (gap) out.separate(gap);
    if (this.hasRareElements && el.$matches('[inert],[aria-disabled=true]')) this.disabled = true;
    const start = out.all.length, firstText = this.units.texts.length, cellsBefore = row?.cells.length;
    this.dispatch(box, tag, aria);
    this.pointer = pointer;
    this.disabled = disabled;
    if (isCell) {
      out.flush();
      row.cells.length = cellsBefore ?? 0;
      row.cells.push({ el, lines: out.all.slice(start) });
    } else if (gap) out.separate(gap);
    if (tag === 'g') nameNode(out, start);
    else if (gap && !this.control) this.units.close(out, start, firstText, el, tag, aria);
  }

  /** @param {Box} box @param {string} tag @param {string | null} aria */
  dispatch(box, tag, aria) {
    const { el } = box, role = this.editors.size && this.editors.has(el) ? 'textbox' : controlRole(el, tag, aria);
    const wrapped = this.wrappers.size ? this.wrappers.get(el) : undefined;
    if (!box.shown || el === this.wrapped && tag !== 'input') this.children(box, tag);
    else if (wrapped) addDropdown(this, box, tag, wrapped);
    else if (el === this.wrapped) this.drawn++;
    else if (role && (role === 'textbox' || isNative(tag) || tag === 'video' || tag === 'audio')) addField(this, box, tag, role);
    else if (role) addControl(this, box, tag, role);
    else if (!this.terminals.size || !this.terminals.has(el) || !addTerminal(this, box)) {
      const soft = softRole(this, box, tag, aria);
      if (soft) addSoftControl(this, box, tag, aria, soft);
      else if (this.control) addPartOfControl(this, box, tag, aria, this.control);
      else addContent(this, box, tag, aria, false);
    }
  }

  /** @param {Element} el @param {string} tag @param {Box} parent */
  unseen(el, tag, parent) {
    const run = this.out.run;
    if (el.$checkVisibility() && !this.control) addTransparentControls(this, el, parent);
    if (run && run === this.out.run && !this.control && run.name.length < 60 &&
      (run.el === parent.el || run.el === el.$previousElementSibling) &&
      !el.$hasAttribute('hidden') && el.$querySelector('a[href],button') &&
        (tag === 'ul' || getComputedStyle(el).position === 'absolute')) {
      // A text right before a hidden menu is the only sign of one that opens by CSS alone.
      this.out.run = null;
      this.finish(this.out.add('hoverable', '', run.el, run.rect), tag, { content: tidy(run.name) });
    }
  }

  /** Names a control's line and gives it its id. @param {Line} line @param {string} tag @param {import('./control_line.js').Seen} seen */
  finish(line, tag, seen) {
    const note = line.state;
    line.state = '';
    if (!describeControl(line, tag, seen)) this.unnamed.set(line, line.name);
    if (this.disabled && !line.state.includes(' disabled')) line.state += ' disabled';
    line.state += note;
    const entry = identify(line.el, line.role);
    entry.rect = /** @type {DOMRect} */ (line.rect);
    entry.line = line;
    line.id = entry.id;
    this.drawn++;
  }
}

/** What the pointer brings out beside an item, and not in it. @param {Element} el */
function isSubmenu(el) {
  const item = el.$parentElement?.$closest('li') ?? (el instanceof HTMLElement ? el.offsetParent : null);
  return !!item && getComputedStyle(el).position === 'absolute' &&
    !holdsMiddleOf(item.$getBoundingClientRect(), el.$getBoundingClientRect());
}

/** A grid that reuses its rows leaves them in any order. @param {Element} el */
function inRowOrder(el) {
  return [...el.$querySelectorAll(':scope>*')].sort(
    (a, b) => Number(a.$getAttribute('aria-rowindex')) - Number(b.$getAttribute('aria-rowindex')),
  );
}
