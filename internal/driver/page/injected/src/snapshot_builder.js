// Builds a snapshot in one pass over what is drawn, giving a line for each text and each control.

import { enter, isBlock, isOnWhite, isVisible, NOWHERE, overlaps, paintedRect, textRect } from './box.js';
import { isChoiceGroup } from './choices.js';
import { backingOf, COMBOBOXES, displayedTexts, isBacking, isCentredIn, wrapperOf } from './combobox.js';
import {
  LINE_FIELD, LINE_FRAME, LINE_LIVE, LINE_ON_WHITE, LINE_SURROUND, LISTENS_CLICK, LISTENS_DROP, LISTENS_HOVER,
} from './constants.js';
import { focused, looksLike, shadowOf } from './dom.js';
import { editorText } from './editors.js';
import { identify } from './element_ids.js';
import { Lines } from './lines.js';
import { listening, suspect } from './listeners.js';
import { fallbackName, givenName, iconName, labelsOf, tooltip } from './names.js';
import { CODE_EDITORS, concealed, controlRole, isConcealed, isField, isTextControl, isToggle, stateOf, valueState } from './roles.js';
import { formatState, selectionState } from './selection.js';
import { hasStandIn, hostOfSink, pictureOf } from './stand_in.js';
import { quote, shorten, tidy } from './text.js';

/**
 * @typedef {import('./box.js').Box} Box
 * @typedef {import('./lines.js').Line} Line
 */

const BLANK = /^\s*$/;
const RARE_ELEMENTS = `${CODE_EDITORS},${COMBOBOXES},[aria-rowindex],[inert],[draggable]`;
const SHORT_CONTENT = 200;

export class SnapshotBuilder {
  out = new Lines();
  /** @type {Line[]} */
  dialogs = [];
  /** @type {Map<Line, string>} */
  unnamed = new Map();
  /** @type {Set<Element>} */
  editors = new Set();
  /** Each dropdown's wrapper, with its field. @type {Map<Element, Element>} */
  wrappers = new Map();
  /** The field whose wrapper is being read. @type {Element | null} */
  wrapped = null;
  /** Counts what is drawn, to notice elements that seem to draw nothing. */
  drawn = 0;
  pointer = false;
  inControl = false;
  inMain = false;
  inert = false;
  hasCanvas = false;
  // One search of a root is cheaper than asking each of its elements.
  hasRareElements = false;
  /** The element whose listener serves each of its children. @type {Element | null} */
  delegate = null;

  /** Finds the widgets that are read as one field. @param {Document | ShadowRoot} root */
  findWidgets(root) {
    if (!root.$querySelector(RARE_ELEMENTS)) return;
    this.hasRareElements = true;
    for (const editor of root.$querySelectorAll(CODE_EDITORS)) this.editors.add(editor);
    for (const field of root.$querySelectorAll(COMBOBOXES)) {
      if (field.$checkVisibility() && !field.$parentElement?.$closest(COMBOBOXES)) this.wrappers.set(wrapperOf(field), field);
    }
  }

  /** @param {Box} box @param {string} tag */
  children(box, tag) {
    const el = box.el, shadow = shadowOf(el), drawnBefore = this.drawn;
    const assigned = tag === 'slot' && el instanceof HTMLSlotElement ? el.assignedNodes() : null;
    if (shadow) this.findWidgets(shadow);
    const ordered = assigned?.length
      ? assigned
      : this.hasRareElements && el.$firstElementChild?.$hasAttribute('aria-rowindex')
        ? inRowOrder(el)
        : null;
    if (ordered) for (const node of ordered) this.node(node, box);
    else for (let node = (shadow ?? el).$firstChild; node; node = node.$nextSibling) this.node(node, box);
    if (!shadow && !this.inControl && (this.drawn === drawnBefore || tag.includes('-'))) suspect(el, tag);
  }

  /** @param {Node} node @param {Box} parent */
  node(node, parent) {
    const type = node.$nodeType;
    if (type === 3) this.text(/** @type {Text} */ (node), parent);
    else if (type === 1) this.element(/** @type {Element} */ (node), parent);
  }

  /** @param {Text} node @param {Box} box */
  text(node, box) {
    const text = node.data;
    if (BLANK.test(text)) {
      this.out.separate(' ');
      return;
    }
    // Text for screen readers is part of a control's name, but no part of the page.
    const rect =
      textRect(node, box, box.textAt) ?? (this.inControl && box.shown && box.clip === NOWHERE && text.length < 60 ? NOWHERE : null);
    if (!rect) return;
    this.drawn++;
    this.out.text(text, box.el, rect);
  }

  /** @param {Element} el @param {Box} parent */
  element(el, parent) {
    const tag = el.$localName;
    if (tag === 'script' || tag === 'style' || tag === 'head') return;
    if (tag === 'br') {
      this.out.separate(' ');
      return;
    }
    const box = enter(el, parent);
    if (!box) {
      this.unseen(el, tag, parent);
      return;
    }
    const { out, pointer, inert } = this, aria = el.$getAttribute('role');
    const gap =
      box.display === 'inline' || box.display === 'contents' ? null : box.display === 'table-cell' ? 'cell' : isBlock(box) ? 'block' : ' ';
    if (tag === 'tr') out.flush();
    if (gap) out.separate(gap);
    const role = this.editors.size && this.editors.has(el) ? 'textbox' : controlRole(el, tag, aria);
    if (gap && this.hasRareElements && el.$hasAttribute('inert')) this.inert = true;
    const wrapped = this.wrappers.size ? this.wrappers.get(el) : undefined;
    if (!box.shown || el === this.wrapped && tag !== 'input') this.children(box, tag);
    else if (wrapped) this.dropdown(box, tag, wrapped);
    else if (el === this.wrapped) this.drawn++;
    else if (role) this.control(box, tag, role);
    else {
      const softRole = this.inControl || aria === 'listbox' || aria === 'radiogroup' ? '' : this.softRole(box, tag);
      if (softRole) this.softControl(box, tag, aria, softRole);
      else this.content(box, tag, aria);
    }
    this.pointer = pointer;
    this.inert = inert;
    if (tag === 'table' || tag === 'tr') out.flush();
    if (gap) out.separate(gap === ' ' ? gap : 'block');
  }

  /** @param {Element} el @param {string} tag @param {Box} parent */
  unseen(el, tag, parent) {
    const run = this.out.run;
    if (tag === 'input' || tag === 'select') {
      // A transparent field lies over a picture of itself.
      const rect = el.$getBoundingClientRect();
      if (
        el !== this.wrapped &&
        !isBacking(el) &&
        el.$checkVisibility({ visibilityProperty: true }) &&
        overlaps(rect, parent.clip) &&
        !(hasStandIn(el) && labelsOf(el).length)
      ) {
        this.finish(this.out.add(controlRole(el), '', el, rect), tag, '');
      }
    } else if (tag === 'textarea') {
      // A terminal takes its keys in a transparent field at the cursor.
      const host = el.$checkVisibility({ visibilityProperty: true }) ? hostOfSink(el) : null;
      if (host && (el === focused() || host.$querySelector('canvas') || el.$hasAttribute('aria-label'))) {
        this.finish(this.out.add('textbox', '', el, host.$getBoundingClientRect()), tag, '');
      }
    } else if (run && !this.inControl && run.name.length < 60 && (run.el === parent.el || run.el === el.$previousElementSibling) &&
      !el.$hasAttribute('hidden') && el.$querySelector('a[href],button') &&
      (tag === 'ul' || getComputedStyle(el).position === 'absolute')) {
      // A text right before a hidden menu is the only sign of one that opens by CSS alone.
      this.out.run = null;
      this.finish(this.out.add('hoverable', '', run.el, run.rect), tag, tidy(run.name));
    }
  }

  /** The role of an element that only behaves like a control. @param {Box} box @param {string} tag */
  softRole({ el, style, parent }, tag) {
    const inherited = this.pointer, listens = listening.get(el) ?? 0;
    this.pointer = style.cursor === 'pointer';
    if (tag === 'label' && /** @type {HTMLLabelElement} */ (el).control || tag === 'body') return '';
    if (this.hasRareElements && el.$getAttribute('draggable') === 'true') return 'draggable';
    if (
      listens & LISTENS_DROP &&
      !/^t[rdh]$/.test(tag) &&
      !el.$querySelector('th') &&
      ![...this.editors].some(editor => el.$contains(editor))
    ) {
      return 'dropzone';
    }
    if (listens & LISTENS_CLICK || this.pointer && !inherited) return 'clickable';
    if (this.delegate && this.delegate === parent?.el) return 'clickable';
    // An element with a tooltip listens only to show it.
    return listens & LISTENS_HOVER && !inherited && !/^t[rdh]$/.test(tag) && !(tooltip(el) && !el.$hasAttribute('aria-haspopup'))
      ? 'hoverable'
      : '';
  }

  /** @param {Box} box @param {string} tag @param {string} role */
  control(box, tag, role) {
    const { el } = box, { out, inControl } = this, rect = paintedRect(el);
    const inSight = overlaps(rect, box.clip), native = tag === 'input' || tag === 'textarea' || tag === 'select';
    this.drawn++;
    const hidden = native && !(inSight && rect.width >= 3 && rect.height >= 3) && hasStandIn(el);
    if (hidden && labelsOf(el).length && role !== 'slider') {
      if (!labelsOf(el).some(isVisible) && inSight) this.finish(out.add(role, '', el, rect), tag, '');
      return;
    }
    if (native || role === 'textbox' || tag === 'video' || tag === 'audio') {
      if (inSight || hidden && rect.height > 0 && isVisible(pictureOf(el))) {
        this.finish(out.add(role, '', el, rect), tag, native || role !== 'textbox' ? '' : editorText(el));
      }
      return;
    }
    const line = out.add(role, '', el, rect), start = out.all.length, { joiner, voice } = out, drawnBefore = this.drawn;
    this.inControl = role !== 'combobox';
    this.pointer = true;
    out.joiner = ' ';
    out.voice = '';
    if (inSight) box.textAt = rect;
    if (inSight || el.$firstElementChild) this.children(box, tag);
    out.flush();
    this.inControl = inControl;
    out.joiner = joiner;
    out.voice = voice;
    // A link around floated content has no size itself.
    if (inSight || this.drawn > drawnBefore && box.clip !== NOWHERE) this.finish(line, tag, out.takeText(start));
    else out.all.length = start - 1;
  }

  /**
   * One line for all that a combobox's wrapper displays, except its buttons. An open list keeps its own.
   * @param {Box} box @param {string} tag @param {Element} field
   */
  dropdown(box, tag, field) {
    const { out, wrapped } = this, rect = box.el.$getBoundingClientRect();
    if (!overlaps(rect, box.clip)) return;
    const line = out.add('combobox', '', field, rect), start = out.all.length;
    const face = shorten(displayedTexts(box.el).join(', '), SHORT_CONTENT);
    this.wrapped = field;
    this.children(box, tag);
    out.flush();
    this.wrapped = wrapped;
    out.all.push(
      ...out.all.splice(start).filter(inner => inner.role === 'button' || inner.el.$closest('label') || !isCentredIn(inner.rect, rect)),
    );
    this.finish(line, field.$localName, '');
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
    line.state = line.state.replace(' readonly', '');
    identify(field).rect = null;
  }

  /** @param {Box} box @param {string} tag @param {string | null} aria @param {string} role */
  softControl(box, tag, aria, role) {
    const { el } = box, { out, delegate, pointer } = this, rect = paintedRect(el), first = el.$firstElementChild;
    const line = out.add(role, '', el, rect), start = out.all.length, ownSignal = delegate !== el.$parentElement || listening.has(el);
    const list =
      tag === 'table' ? el.$querySelector('tbody') : tag !== 'tr' && first && looksLike(first, first.$nextElementSibling) ? el : null;
    if (role === 'clickable' && ownSignal && list && (!pointer || /^(ul|ol|tbody|table)$/.test(tag))) this.delegate = list;
    this.content(box, tag, aria);
    out.flush();
    this.delegate = delegate;
    const inner = out.all.slice(start), nested = inner.some(other => other.id);
    const deliberate = pointer || role === 'draggable' || el.$hasAttribute('aria-haspopup') || el.$getAttribute('tabindex') === '0' ||
      role === 'dropzone' && rect.height < innerHeight * 0.9 || ownSignal && role === 'clickable' && (tag === 'tr' || tag === 'li');
    const keep =
      overlaps(rect, box.clip) &&
      (nested
        ? deliberate && (role === 'dropzone' || inner.some(other => !other.id && other.name))
        : deliberate ||
          (inner.reduce((sum, other) => sum + other.name.length, 0) <= SHORT_CONTENT && (role !== 'hoverable' || inner.length > 0)));
    if (!keep) {
      line.role = '';
      return;
    }
    // A row may begin with a checkbox, and say what it is only after that.
    const name = out.takeText(start), text = name ? undefined : inner.find(other => !other.id && other.name);
    this.finish(line, tag, name || shorten(text?.name ?? '', SHORT_CONTENT));
    if (text && !text.role && text.name === line.name) text.name = '';
  }

  /** Names a control's line and gives it its id. @param {Line} line @param {string} tag @param {string} content */
  finish(line, tag, content) {
    const { el, role } = line, field = isField(role), native = tag === 'input' || tag === 'textarea' || tag === 'select';
    let name = shorten(givenName(el, native || role === 'combobox' || role === 'switch'), SHORT_CONTENT), extra = '';
    if (field || native && (role !== 'button' || el.$getAttribute('type') === 'file') || isToggle(role) && !content) {
      line.flags |= LINE_FIELD;
      const hint = tidy(
        el.$getAttribute('placeholder') ?? el.$getAttribute('aria-placeholder') ?? el.$getAttribute('data-placeholder') ?? '',
      );
      if (!name) {
        this.unnamed.set(
          line,
          (name = shorten(hint || tooltip(el) || el.$getAttribute('name') || (this.editors.has(el) ? 'code editor' : ''), SHORT_CONTENT)),
        );
      }
      if (content && content !== name) extra = concealed.has(el) ? ' filled' : valueState(content);
    } else if (!name) {
      name = content || fallbackName(el);
      if (!name) extra = anonymousState(el);
    } else if (content && !name.toLowerCase().includes(content.toLowerCase())) {
      if (content.toLowerCase().includes(name.toLowerCase())) name = content;
      else extra = ` text=${quote(content)}`;
    }
    line.name = name;
    line.state = extra + stateOf(el, tag, role, name);
    if (role === 'textbox' && !concealed.has(el) && !this.editors.has(el)) {
      line.state += selectionState(el) + (native ? '' : formatState(el));
    }
    if (this.inert && !line.state.includes(' disabled')) line.state += ' disabled';
    const entry = identify(el, role);
    entry.rect = /** @type {DOMRect} */ (line.rect);
    entry.line = line;
    line.id = entry.id;
    this.drawn++;
  }

  /** @param {Box} box @param {string} tag @param {string | null} aria */
  content(box, tag, aria) {
    const { el } = box, { out } = this;
    if (box.scrolls && !this.inControl && el.clientHeight >= 60) {
      const line = out.add('scrollable', tidy(el.$getAttribute('aria-label') ?? ''), el, el.$getBoundingClientRect());
      line.id = identify(el, 'scrollable').id;
    }
    switch (aria && aria !== 'none' && aria !== 'presentation' && aria !== 'group' ? aria : tag) {
      case 'img': case 'svg': case 'canvas': return this.picture(box, tag);
      case 'iframe': case 'frame': return this.frame(box);
      case 'h1': case 'h2': case 'h3': case 'h4': case 'h5': case 'h6': case 'heading': return this.region(box, tag, 0, 'heading');
      case 'alert': case 'status': return this.region(box, tag, LINE_LIVE, aria ?? '');
      case 'header': case 'footer': case 'nav': case 'banner': case 'contentinfo': case 'navigation':
        return this.region(box, tag, this.inMain ? 0 : LINE_SURROUND, out.voice);
      case 'toolbar': return this.region(box, tag, LINE_SURROUND, out.voice);
      case 'main': case 'article': return this.mainContent(box, tag);
      case 'dialog': case 'alertdialog': return this.dialog(box, tag);
      case 'listbox': case 'radiogroup': case 'fieldset': return this.choices(box, tag, aria);
      case 'label': return this.label(box, tag);
      case 'progress': case 'meter': case 'progressbar': return this.gauge(box, tag);
      default: return tag === 'iframe' ? this.frame(box) : this.children(box, tag);
    }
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
    if (!isPopup && !this.inControl && (legend || givenName(el, false)) && isChoiceGroup(el)) {
      const line = this.out.add(aria === 'listbox' ? aria : 'radiogroup', '', el, el.$getBoundingClientRect());
      this.finish(line, tag, '');
      line.name ||= tidy(legend?.$textContent ?? '');
      this.unnamed.delete(line);
    }
    this.children(box, tag);
  }

  /** A checkbox or a file input is often hidden, and its label drawn in its place. @param {Box} box @param {string} tag */
  label(box, tag) {
    const control = /** @type {HTMLLabelElement} */ (box.el).control, rect = box.el.$getBoundingClientRect();
    if (control && hasStandIn(control) && !control.$matches('[type=range]') && labelsOf(control).find(isVisible) === box.el) {
      this.finish(this.out.add(controlRole(control), '', control, rect), 'input', '');
    }
    this.children(box, tag);
  }

  /** @param {Box} box @param {string} tag */
  picture(box, tag) {
    const { el } = box, rect = el.$getBoundingClientRect();
    if (overlaps(rect, box.clip)) {
      this.drawn++;
      this.hasCanvas ||= tag === 'canvas' && rect.top < innerHeight && rect.bottom > 0;
      const name = tidy(
        el.$getAttribute('alt') ??
          el.$getAttribute('aria-label') ??
          (tag === 'svg' ? el.$querySelector(':scope>title')?.$textContent : '') ??
          '',
      );
      if (name && this.inControl) this.out.text(` ${name} `, el, rect);
      else if (name || tag === 'canvas' && rect.height > 99) {
        const line = this.out.add(tag === 'canvas' ? tag : 'img', shorten(name, SHORT_CONTENT), el, rect);
        if (tag === 'canvas') line.id = identify(el, 'canvas').id;
      }
    }
    if (tag === 'svg' && (rect.width > 48 || el.$querySelector('text'))) this.children(box, tag);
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

/** @param {Element} el */
function anonymousState(el) {
  const icon = iconName(el), href = el.$getAttribute('href');
  return icon ? ` icon=${quote(icon)}` : href ? ` href=${quote(shorten(href, 50))}` : '';
}
