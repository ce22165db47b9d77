// The overlay's panel: the selected element's properties, and what to do with the changes.

import { Refusal } from './edits.js';
import { member } from './members.js';
import { inChinese, say } from './words.js';

/**
 * @typedef {import('./edits.js').Styled} Styled
 * @typedef {import('./words.js').Word} Word
 * @typedef {object} Actions
 * @property {(edit: import('./edits.js').Edit, gesture?: unknown) => void} edit
 * @property {(back: boolean) => void} travel
 * @property {(way: 'parent' | 'child' | 'next') => void} walk
 * @property {(on: boolean) => void} browse
 * @property {(kind: 'apply' | 'keep', note: string, event: Event) => void} finish
 * @property {() => void} close
 */

/** @type {Word[]} */
const PROPERTIES = [
  'width', 'height', 'margin', 'padding', 'font-size', 'font-weight', 'color', 'background-color', 'border-radius', 'translate',
];

/** Strokes on a grid of 24. */
const ICONS = {
  undo: 'M9 5l-5 5 5 5M4 10h11a4.5 4.5 0 0 1 0 9h-3',
  redo: 'M15 5l5 5-5 5M20 10H9a4.5 4.5 0 0 0 0 9h3',
  browse: 'M5 4l14 6.5-6 2.5-2.5 6zM13 13l6 6',
  dock: 'M4 5h16v14H4zM10 5v14',
  close: 'M6 6l12 12M18 6 6 18',
  parent: 'M12 19V5M6 11l6-6 6 6',
  child: 'M12 5v14M6 13l6 6 6-6',
  next: 'M5 12h14M13 6l6 6-6 6',
};

/**
 * @template {keyof HTMLElementTagNameMap} Tag @param {ParentNode} parent @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[NoInfer<Tag>]>} properties @returns {HTMLElementTagNameMap[Tag]}
 */
export function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

/** @param {ParentNode} parent @param {keyof typeof ICONS} name @param {() => void} onclick */
function iconButton(parent, name, onclick) {
  const button = add(parent, 'button', { className: 'bare', ariaLabel: say(name), title: say(name), onclick });
  const space = 'http://www.w3.org/2000/svg';
  const icon = button.appendChild(document.createElementNS(space, 'svg'));
  icon.setAttribute('viewBox', '0 0 24 24');
  icon.appendChild(document.createElementNS(space, 'path')).setAttribute('d', ICONS[name]);
  return button;
}

/** @param {ParentNode} parent @param {string} text @param {string} className */
function labelled(parent, text, className = '') {
  const label = add(parent, 'label', { className });
  add(label, 'span', { textContent: text });
  return label;
}

/** @param {string} colour as it is computed */
function hexOf(colour) {
  const parts = colour.startsWith('rgb') ? colour.match(/[\d.]+/g) ?? [] : [];
  return '#' + [0, 1, 2].map(i => (parts[3] === '0' ? 255 : Math.round(Number(parts[i] ?? 0))).toString(16).padStart(2, '0')).join('');
}

export class Panel {
  /** Each shows the selected element's value in a field. @type {(() => void)[]} */
  #readers = [];

  /** @param {ShadowRoot} root @param {import('./edits.js').Edits} edits @param {Actions} actions */
  constructor(root, edits, actions) {
    this.root = root;
    this.edits = edits;
    this.actions = actions;
    const panel = (this.element = add(root, 'section', {
      className: 'panel', ariaLabel: say('title'), lang: inChinese() ? 'zh-CN' : 'en', tabIndex: -1,
    }));
    const header = add(panel, 'div', { className: 'row' });
    add(header, 'b', { className: 'grow', textContent: say('title') });
    this.undo = iconButton(header, 'undo', () => actions.travel(true));
    this.redo = iconButton(header, 'redo', () => actions.travel(false));
    this.browse = iconButton(header, 'browse', () => actions.browse(this.browse.ariaPressed !== 'true'));
    this.browse.ariaPressed = 'false';
    iconButton(header, 'dock', () => panel.classList.toggle('away'));
    iconButton(header, 'close', actions.close);
    const chosen = add(panel, 'div', { className: 'row' });
    this.name = add(chosen, 'code', { className: 'grow', ariaLive: 'polite' });
    for (const way of /** @type {const} */ (['parent', 'child', 'next'])) iconButton(chosen, way, () => actions.walk(way));
    this.fields = add(panel, 'div', { className: 'fields' });
    const footer = add(panel, 'div', { className: 'footer' });
    const note = (this.note = add(footer, 'input', {
      placeholder: say('note'), ariaLabel: say('note'), maxLength: 4000, oninput: () => this.refresh(),
    }));
    const buttons = add(footer, 'div', { className: 'row' });
    this.keep = add(buttons, 'button', {
      className: 'grow', textContent: say('keep'), onclick: event => actions.finish('keep', '', event),
    });
    this.apply = add(buttons, 'button', {
      className: 'grow primary', textContent: say('apply'), onclick: event => actions.finish('apply', note.value, event),
    });
    this.status = add(footer, 'p', { role: 'status' });
    this.show(null);
  }

  /** @param {Styled | null} el */
  show(el) {
    this.selected = el;
    this.#readers = [];
    this.fields.replaceChildren();
    if (el) this.#addFields(el);
    else add(this.fields, 'p', { className: 'wide', textContent: say('hint') });
    this.refresh();
  }

  /** @param {Styled} el */
  #addFields(el) {
    this.edits.textsOf(el).forEach((_, i, all) => {
      const field = add(labelled(this.fields, say('text') + (all.length > 1 ? ` ${i + 1}` : ''), 'wide'), 'textarea', { rows: 2 });
      this.#bind(field, () => this.edits.textsOf(el)[i] ?? '', text => ({ text, piece: i + 1 }));
    });
    this.#bind(add(labelled(this.fields, say('classes'), 'wide'), 'input'), () => el.getAttribute('class') ?? '', classes => ({ classes }));
    for (const property of PROPERTIES) {
      const cell = add(this.fields, 'div', { className: 'cell' }), computed = () => getComputedStyle(el).getPropertyValue(property);
      /** A bare number means pixels, where it means nothing else. @param {string} value */
      const edit = value => ({
        styles: [`${property}: ${value}${!CSS.supports(property, value) && /^-?[\d.]+$/.test(value) ? 'px' : ''}`],
      });
      this.#bind(
        add(labelled(cell, say(property), 'grow'), 'input'), () => member(el, 'style').getPropertyValue(property) || computed(),
        value => edit(value.trim()),
      );
      if (property.endsWith('color')) {
        this.#bind(add(cell, 'input', { type: 'color', ariaLabel: say('choose') + say(property) }), () => hexOf(computed()), edit);
      }
    }
    const other = add(labelled(this.fields, say('css'), 'wide'), 'input', { placeholder: 'display: flex; gap: 8px', spellcheck: false });
    other.onchange = () => this.attempt(() => {
      if (other.value.trim()) this.actions.edit({ styles: [other.value] });
      other.value = '';
    });
  }

  /**
   * The page follows the typing. What is no value yet is refused only once it is final.
   * @param {HTMLInputElement | HTMLTextAreaElement} field @param {() => string} read
   * @param {(value: string) => import('./edits.js').Edit} editFor
   */
  #bind(field, read, editFor) {
    let gesture = {}, typing = false;
    /** @type {unknown} */
    let refusal;
    field.spellcheck = false;
    field.oninput = () => {
      [typing, refusal] = [true, undefined];
      try {
        this.actions.edit(editFor(field.value), gesture);
      } catch (thrown) {
        refusal = thrown;
      }
      [typing, field.ariaInvalid] = [false, String(!!refusal)];
    };
    field.onchange = () => {
      gesture = {};
      if (refusal instanceof Refusal) this.#refuse(refusal);
    };
    this.#readers.push(() => {
      if (!typing) [field.value, field.ariaInvalid] = [read(), 'false'];
    });
  }

  /** @param {() => void} work */
  attempt(work) {
    try {
      work();
    } catch (thrown) {
      if (!(thrown instanceof Refusal)) throw thrown;
      this.#refuse(thrown);
    }
  }

  /** @param {Refusal} refusal */
  #refuse(refusal) {
    this.tell(inChinese() ? refusal.chinese : refusal.message, 'bad');
  }

  refresh() {
    const count = this.edits.changes().length, el = this.selected;
    for (const read of this.#readers) read();
    this.name.textContent = el
      ? el.localName + (el.getAttribute('id') ? '#' + el.getAttribute('id') : [...member(el, 'classList')].map(name => '.' + name).join(''))
      : '';
    this.undo.disabled = !this.edits.done.length;
    this.redo.disabled = !this.edits.undone.length;
    this.keep.disabled = !count;
    this.apply.disabled = !count && !(el && this.note.value.trim());
    this.tell(say('count') + count, '');
  }

  /** @param {string} text @param {'' | 'good' | 'bad'} tone */
  tell(text, tone) {
    Object.assign(this.status, { textContent: text, className: tone });
  }

  focusText() {
    const field = this.fields.querySelector('textarea');
    field?.focus();
    field?.select();
  }
}
