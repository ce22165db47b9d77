// Builds a snapshot in one pass over what is drawn, giving a line for each text and each control.

import { enter, isBlock, isVisible, NOWHERE, overlaps, paintedRect, placeOfText, pseudoText } from './box.js';
import { TERMINALS } from './canvas.js';
import { isChoiceGroup } from './choices.js';
import { backingOf, COMBOBOXES, displayedTexts, isCentredIn, wrapperOf } from './combobox.js';
import { LINE_FRAME, LINE_LIVE, LINE_ON_WHITE, LINE_SURROUND } from './constants.js';
import { describeControl, hasWords, MAX_NAME_LENGTH } from './control_line.js';
import { coverOf, CoverSearch } from './covers.js';
import { focused, shadowOf } from './dom.js';
import { editorText } from './editors.js';
import { identify } from './element_ids.js';
import { isLegible, isOnWhite, paintsAnything } from './legibility.js';
import { Lines } from './lines.js';
import { suspect } from './listeners.js';
import { givenName, labelsOf, spokenText, tooltip } from './names.js';
import { addMark, addPicture, addTerminal, nameNode } from './pictures.js';
import { CODE_EDITORS, controlRole, isConcealed, isField, isTextControl, valueState } from './roles.js';
import { addRow, joinPinned, Units } from './rows.js';
import { addSoftControl, isIcon, softRole } from './soft_controls.js';
import { hasStandIn, pictureOf } from './stand_in.js';
import { styledIn } from './stylesheets.js';
import { quote, shorten, tidy } from './text.js';
import { addTransparentControls, isOverPicture } from './unseen_controls.js';

/**
 * @typedef {import('./box.js').Box} Box
 * @typedef {import('./lines.js').Line} Line
 * @typedef {{role: string, aside: string, cover?: Element}} OpenControl aside is its visible text that is no part of its name.
 */

const BLANK = /^\s*$/;
const RARE_ELEMENTS = `${CODE_EDITORS},${COMBOBOXES},${TERMINALS},[aria-rowindex],[inert],[draggable],[aria-disabled=true]`;
const FOCUSABLE = '[aria-haspopup]:not([aria-haspopup=false]),[aria-expanded][tabindex],[role^=menu]>[tabindex]';
const CELL_ROLES = /^((grid)?cell|(column|row)header)$/;
/** A button under a cover may only be waiting for a spinner. With more words than a label has, it is hidden text. */
const MAX_COVERED_LABEL = 30;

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
    this.hovered.push(...hovered);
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
    const text = node.data, { out, control } = this;
    if (!control && text.includes('\n')) box.keepsLines ??= box.style.whiteSpaceCollapse !== 'collapse';
    if (BLANK.test(text) && !box.keepsLines) {
      out.separate(' ');
      return;
    }
    const rect = BLANK.test(text) ? NOWHERE : placeOfText(node, box, box.textAt);
    if (!rect) return;
    const cover = rect === NOWHERE ? undefined : coverOf(node, rect);
    if (rect !== NOWHERE) this.covers.noteText(node, box, rect);
    if (cover && !control) return;
    if (cover && control) control.cover = cover;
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
    const start = out.all.length, cellsBefore = row?.cells.length;
    this.dispatch(box, tag, aria);
    this.pointer = pointer;
    this.disabled = disabled;
    if (isCell) {
      out.flush();
      row.cells.length = cellsBefore ?? 0;
      row.cells.push({ el, lines: out.all.slice(start) });
    } else if (gap) out.separate(gap);
    if (tag === 'g') nameNode(out, start);
    else if (gap && !this.control) this.units.close(out, start, el, tag, aria);
  }

  /** @param {Box} box @param {string} tag @param {string | null} aria */
  dispatch(box, tag, aria) {
    const { el } = box, role = this.editors.size && this.editors.has(el) ? 'textbox' : controlRole(el, tag, aria);
    const wrapped = this.wrappers.size ? this.wrappers.get(el) : undefined;
    if (!box.shown || el === this.wrapped && tag !== 'input') this.children(box, tag);
    else if (wrapped) this.dropdown(box, tag, wrapped);
    else if (el === this.wrapped) this.drawn++;
    else if (role && (role === 'textbox' || isNative(tag) || tag === 'video' || tag === 'audio')) this.field(box, tag, role);
    else if (role) this.labelledControl(box, tag, role);
    else if (!this.terminals.size || !this.terminals.has(el) || !addTerminal(this, box)) {
      const soft = softRole(this, box, tag, aria);
      if (soft) addSoftControl(this, box, tag, aria, soft);
      else if (this.control) this.partOfControl(box, tag, aria, this.control);
      else this.content(box, tag, aria, false);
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

  /** A control whose content is its value, or is the browser's. @param {Box} box @param {string} tag @param {string} role */
  field(box, tag, role) {
    const { el } = box, rect = el.$getBoundingClientRect(), isInSight = overlaps(rect, box.clip);
    const isHidden = !(isInSight && rect.width >= 3 && rect.height >= 3) && hasStandIn(el);
    this.drawn++;
    if (isHidden && labelsOf(el).length && role !== 'slider') {
      if (labelsOf(el).some(isVisible) || !isInSight) return; // its label has the line
    } else if (!isInSight && !(isHidden && rect.height > 0 && isVisible(pictureOf(el)))) {
      if (el === focused() || tag === 'textarea') addTransparentControls(this, el, box.parent ?? box);
      return;
    }
    const isCodeEditor = this.editors.has(el), content = isNative(tag) || role !== 'textbox' ? '' : editorText(el, !isCodeEditor);
    const hidesValue = isTextControl(el) && el.value !== '' && el.type !== 'range' && el.type !== 'color' && !isLegible(box, rect);
    this.finish(this.out.add(role, '', el, rect), tag, { content, hidesValue, isCodeEditor });
  }

  /** A control whose content is its name. @param {Box} box @param {string} tag @param {string} role */
  labelledControl(box, tag, role) {
    const { el } = box, { out, control: outer } = this, rect = paintedRect(el), isInSight = overlaps(rect, box.clip);
    const line = out.add(role, '', el, rect), start = out.all.length, { joiner, voice } = out, drawnBefore = ++this.drawn;
    /** @type {OpenControl} */
    const control = { role, aside: '' };
    this.control = role === 'combobox' ? null : control;
    this.pointer = true;
    out.joiner = ' ';
    out.voice = '';
    if (isInSight) box.textAt = rect;
    if (isInSight || el.$firstElementChild) this.children(box, tag);
    out.flush();
    this.control = outer;
    out.joiner = joiner;
    out.voice = voice;
    const hasField = out.all.length > start + 1 && out.all.slice(start).some(inner => isField(inner.role));
    const taken = out.takeText(start), content = hasField && taken ? spokenText(el) : taken, aside = tidy(control.aside);
    // A link around floated content has no size itself.
    const isDrawn = isInSight || this.drawn > drawnBefore && box.clip !== NOWHERE;
    const isBlank = !content && !aside && out.all.length === start && !isField(role) && isDrawn && !isPaintedControl(box, rect);
    const isCovered = control.cover &&
      (content.length > MAX_COVERED_LABEL || role === 'link' && getComputedStyle(control.cover).position !== 'fixed');
    if (isDrawn && !isBlank && !isCovered) this.finish(line, tag, { content, aside });
    else out.all.length = start - 1;
  }

  /** @param {Box} box @param {string} tag @param {string | null} aria @param {OpenControl} control */
  partOfControl(box, tag, aria, control) {
    const { el } = box, { out } = this, isPicture = tag === 'img' || tag === 'svg';
    const isHidden = el.$getAttribute('aria-hidden') === 'true', label = isHidden || isPicture ? '' : givenName(el, false);
    if (!isHidden && !label) {
      const textsBefore = out.texts;
      this.content(box, tag, aria, false);
      const title = out.texts === textsBefore && !isPicture && el.$getAttribute('title');
      if (title && paintsAnything(el)) out.text(` ${title} `, el, el.$getBoundingClientRect());
      return;
    }
    const words = isPicture && !el.$querySelector('text') ? '' : out.aside(() => this.children(box, tag));
    if (label && (words || paintsAnything(el))) out.text(` ${label} `, el, el.$getBoundingClientRect());
    if (!label.includes(words)) control.aside += ' ' + words;
  }

  /**
   * One line for all that a combobox's wrapper displays, except its buttons. An open list keeps its own.
   * @param {Box} box @param {string} tag @param {Element} field
   */
  dropdown(box, tag, field) {
    const { out, wrapped } = this, rect = box.el.$getBoundingClientRect();
    if (!overlaps(rect, box.clip)) return;
    const line = out.add('combobox', '', field, rect), start = out.all.length;
    const face = shorten(displayedTexts(box.el).join(', '), MAX_NAME_LENGTH);
    this.wrapped = field;
    this.children(box, tag);
    out.flush();
    this.wrapped = wrapped;
    out.all.push(
      ...out.all.splice(start).filter(inner => inner.role === 'button' || inner.el.$closest('label') || !isCentredIn(inner.rect, rect)),
    );
    this.finish(line, field.$localName, { content: '' });
    const backing = backingOf(box.el);
    const name =
      (backing && givenName(backing, true)) || tidy(face && line.name.endsWith(face) ? line.name.slice(0, -face.length) : line.name);
    line.name = name;
    if (!name) this.unnamed.set(line, '');
    else if (backing) this.unnamed.delete(line);
    // Beside an input, it may be a choice or a prompt.
    if (face) line.state = ` ${field.$localName === 'input' ? 'text' : 'value'}=${quote(face)}${line.state}`;
    // In ARIA 1.1 the role is on a wrapper, and the value in a plain input inside it.
    const typed = face
      ? undefined
      : [...field.$querySelectorAll('input')].find(input => isTextControl(input) && input.value && isVisible(input));
    if (typed) line.state = (isConcealed(typed) ? ' filled' : valueState(typed.value)) + line.state;
    line.state = line.state.replace(' readonly', '').replace(' collapsed', '');
    identify(field).rect = null;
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

  /** @param {Box} box @param {string} tag @param {string | null} aria @param {boolean} hasRef It is a soft control, whose line is open. */
  content(box, tag, aria, hasRef) {
    const { el } = box, { out } = this;
    if (box.scrolls && !this.control && el.clientHeight >= 60 && aria !== 'listbox' && aria !== 'radiogroup') {
      const line = out.add('scrollable', tidy(el.$getAttribute('aria-label') ?? ''), el, el.$getBoundingClientRect());
      line.id = Object.assign(identify(el, 'scrollable'), { line }).id;
    }
    if (!this.control && (aria === 'row' || tag === 'tr' || box.display === 'table-row')) return addRow(this, box, tag, hasRef);
    if (el instanceof SVGGeometryElement) return this.control || hasRef ? void this.drawn++ : addMark(this, box);
    switch (aria && aria !== 'none' && aria !== 'presentation' && aria !== 'group' && tag !== 'canvas' && tag !== 'svg' ? aria : tag) {
      case 'img': case 'svg': case 'canvas': return addPicture(this, box, tag, hasRef);
      case 'iframe': case 'frame': return this.frame(box);
      case 'h1': case 'h2': case 'h3': case 'h4': case 'h5': case 'h6': case 'heading': return this.region(box, tag, 0, 'heading');
      case 'alert': case 'status': return this.region(box, tag, LINE_LIVE, aria ?? '');
      case 'header': case 'footer': case 'nav': case 'banner': case 'contentinfo': case 'navigation':
        return this.region(box, tag, this.inMain ? 0 : LINE_SURROUND, out.voice);
      case 'toolbar': return this.region(box, tag, LINE_SURROUND, out.voice);
      case 'main': case 'article': return this.mainContent(box, tag);
      case 'dialog': case 'alertdialog': return this.dialog(box, tag);
      case 'grid': case 'treegrid': case 'table': return this.table(box, tag);
      case 'listbox': case 'radiogroup': case 'fieldset': return this.choices(box, tag, aria);
      case 'label': return this.label(box, tag);
      case 'progress': case 'meter': case 'progressbar': return this.gauge(box, tag);
      default: return tag === 'iframe' ? this.frame(box) : this.plain(box, tag, hasRef);
    }
  }

  /** An icon says what it means in its title. @param {Box} box @param {string} tag @param {boolean} hasRef */
  plain(box, tag, hasRef) {
    const { el } = box, { out } = this, textsBefore = out.texts, linesBefore = out.all.length;
    this.children(box, tag);
    if (hasRef || this.control || out.texts !== textsBefore || out.all.length !== linesBefore || !el.$hasAttribute('title')) return;
    const title = shorten(tooltip(el), MAX_NAME_LENGTH), rect = el.$getBoundingClientRect();
    if (hasWords(title) && isIcon(el) && overlaps(rect, box.clip) && paintsAnything(el)) out.add('img', title, el, rect);
  }

  /** @param {Box} box @param {string} tag */
  table(box, tag) {
    const { out } = this;
    out.flush();
    const start = out.all.length;
    this.children(box, tag);
    out.flush();
    if (!this.hasRareElements || !box.el.$querySelector('[aria-rowindex]')) return;
    for (const line of joinPinned(out.all.splice(start))) out.all.push(line);
  }

  /** @param {Box} box @param {string} tag @param {number} flag @param {string} voice */
  region(box, tag, flag, voice) {
    const { out } = this, before = out.voice, flags = out.flags;
    out.flush();
    out.voice = voice;
    out.flags |= flag;
    this.children(box, tag);
    out.flush();
    out.voice = before;
    out.flags = flags;
  }

  /** @param {Box} box @param {string} tag */
  mainContent(box, tag) {
    const inMain = this.inMain;
    this.inMain = true;
    this.children(box, tag);
    this.inMain = inMain;
  }

  /** @param {Box} box @param {string} tag */
  dialog(box, tag) {
    const { out } = this, line = out.add('dialog', shorten(givenName(box.el, false), 100), box.el, box.el.$getBoundingClientRect());
    const start = out.all.length, flags = out.flags;
    line.flags = out.flags = 0;
    out.depth++;
    this.mainContent(box, tag);
    out.flush();
    out.depth--;
    out.flags = flags;
    const first = out.all[start];
    if (!first) out.all.pop();
    else this.dialogs.push(line);
    if (first && !first.id && (first.name === line.name || !line.name && first.role === 'heading')) {
      line.name = first.name;
      out.all.splice(start, 1);
    }
  }

  /** A named list that is always open is a field of its own. @param {Box} box @param {string} tag @param {string | null} aria */
  choices(box, tag, aria) {
    const { el } = box, legend = tag === 'fieldset' ? el.$querySelector(':scope>legend') : null;
    const isPopup = aria === 'listbox' && !!el.id && !!document.$querySelector(`[aria-expanded][aria-controls~="${CSS.escape(el.id)}"]`);
    if (!isPopup && !this.control && (legend || givenName(el, false) || el.$matches('[tabindex="0"]')) && isChoiceGroup(el)) {
      const line = this.out.add(aria === 'listbox' ? aria : 'radiogroup', '', el, el.$getBoundingClientRect());
      this.finish(line, tag, { content: '' });
    }
    this.children(box, tag);
  }

  /** A checkbox or a file input is often hidden, and its label drawn in its place. @param {Box} box @param {string} tag */
  label(box, tag) {
    const control = /** @type {HTMLLabelElement} */ (box.el).control, rect = box.el.$getBoundingClientRect();
    if (control && hasStandIn(control) && !control.$matches('[type=range]') && labelsOf(control).find(isVisible) === box.el) {
      this.finish(this.out.add(controlRole(control), '', control, rect), 'input', { content: '' });
    }
    this.children(box, tag);
  }

  /** @param {Box} box @param {string} tag */
  gauge(box, tag) {
    const { el } = box, value = el.$getAttribute('aria-valuenow') ?? el.$getAttribute('value'), rect = el.$getBoundingClientRect();
    if (overlaps(rect, box.clip)) this.out.add('progress', givenName(el, true), el, rect).state = valueState(value ?? '');
    this.children(box, tag);
  }

  /** @param {Box} box */
  frame(box) {
    const { el, clip } = box, rect = el.$getBoundingClientRect();
    if (!overlaps(rect, clip)) return;
    this.drawn++;
    const line = this.out.add('frame', shorten(tidy(el.$getAttribute('title') ?? ''), 60), el, rect);
    line.flags |= LINE_FRAME | (isOnWhite(box) ? LINE_ON_WHITE : 0);
    line.id = identify(el, '').id;
  }
}

/** A grid that reuses its rows leaves them in any order. @param {Element} el */
function inRowOrder(el) {
  return [...el.$querySelectorAll(':scope>*')].sort(
    (a, b) => Number(a.$getAttribute('aria-rowindex')) - Number(b.$getAttribute('aria-rowindex')),
  );
}

/** @param {string} tag */
const isNative = tag => tag === 'input' || tag === 'textarea' || tag === 'select';

/**
 * Whether a control with no words is seen all the same. One with no label either has nothing to hide.
 * @param {Box} box @param {DOMRect} rect
 */
function isPaintedControl({ el, positioned }, rect) {
  if (paintsAnything(el) || el === focused() || !el.$textContent.trim() && (positioned || !givenName(el, true) && !tooltip(el))) {
    return true;
  }
  return isOverPicture(el, rect);
}
