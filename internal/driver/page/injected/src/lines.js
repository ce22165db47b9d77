// Collects the lines of a snapshot, joining the pieces of text that a person reads as one.

import { quote, shorten, tidy } from './text.js';

const MAX_TEXT_LENGTH = 1000;
const MAX_NAME_LENGTH = 200;
const ONLY_PUNCTUATION = /^[\s.,;:|·•/()[\]{}"'’“”–—、，。；：-]*$/;

/**
 * @typedef {import('./box.js').Area} Area
 * @typedef {object} Line
 * @property {string} role '' for plain text.
 * @property {string} name
 * @property {string} state
 * @property {number} id 0 unless it can be acted on.
 * @property {number} flags
 * @property {number} depth
 * @property {Element} el
 * @property {Area} rect
 */

export class Lines {
  /** @type {Line[]} */
  all = [];
  flags = 0;
  depth = 0;
  /** The role that text takes here, such as heading. */
  voice = '';
  /** What goes between two texts on the same visual row. */
  joiner = ' | ';
  /** The text being read. @type {Line | null} */
  run = null;
  /** @type {Area | null} */
  #lastRect = null;
  /** What stands between the run and the next text: '', ' ', 'cell' or 'block'. */
  #gap = '';

  /** @param {string} role @param {string} name @param {Element} el @param {Area} rect */
  add(role, name, el, rect) {
    this.flush();
    const line = { role, name, state: '', id: 0, flags: this.flags, depth: this.depth, el, rect };
    this.all.push(line);
    return line;
  }

  /** @param {string} text @param {Element} el @param {Area} rect */
  text(text, el, rect) {
    const last = this.#lastRect;
    if (this.#gap === 'block' && !(last && Math.abs(rect.bottom - last.bottom) < 6 && rect.left >= last.right - 1)) this.flush();
    if (this.run) this.run.name += (this.#gap.length > 1 ? this.joiner : this.#gap) + text;
    else this.run = { role: this.voice, name: text, state: '', id: 0, flags: this.flags, depth: this.depth, el, rect };
    this.#gap = '';
    this.#lastRect = rect;
  }

  /** @param {' ' | 'cell' | 'block'} gap */
  separate(gap) {
    if (gap === 'cell' || this.#gap === '' || this.#gap === ' ') this.#gap = gap;
  }

  flush() {
    const run = this.run;
    if (!run) return;
    this.run = null;
    run.name = tidy(run.name);
    if (run.name.length < 6 && ONLY_PUNCTUATION.test(run.name) && this.joiner !== ' ' || !run.name) return;
    while (run.name.length > MAX_TEXT_LENGTH) {
      const space = run.name.lastIndexOf(' ', MAX_TEXT_LENGTH);
      const end = space > MAX_TEXT_LENGTH / 2 ? space : shorten(run.name, MAX_TEXT_LENGTH).length - 1;
      this.all.push({ ...run, name: run.name.slice(0, end) });
      run.name = run.name.slice(end).trimStart();
    }
    this.all.push(run);
  }

  /**
   * Takes the text lines from start on as a control's content: all of them if they are short and
   * no other control is among them, else only a first one.
   * @param {number} start
   */
  takeText(start) {
    const inner = this.all;
    if (inner.length === start) return '';
    let length = 0, plain = true;
    for (let i = start; i < inner.length && plain; i++) {
      const line = /** @type {Line} */ (inner[i]);
      plain = !line.id && (length += line.name.length) <= MAX_NAME_LENGTH;
    }
    if (plain && inner.length === start + 1) return /** @type {Line} */ (inner.pop()).name;
    if (plain) return inner.splice(start).map(line => line.name).join(' ');
    const first = /** @type {Line} */ (inner[start]);
    if (first.id) return '';
    if (first.name.length <= MAX_NAME_LENGTH) inner.splice(start, 1);
    return shorten(first.name, MAX_NAME_LENGTH);
  }
}

/** @param {Line} line */
export function lineTitle({ role, name }) {
  return !role ? quote(name) : name ? `${role} ${quote(name)}` : role;
}

/**
 * One row of text a line: flags, id, pixels from the viewport and depth, then what is shown.
 * @param {Line[]} lines
 */
export function serialize(lines) {
  const height = innerHeight;
  let out = '';
  for (const line of lines) {
    const { top, bottom } = line.rect;
    const distance = top >= height ? Math.ceil(top - height) + 1 : bottom < 0 ? Math.floor(bottom) : 0;
    out += `${line.flags} ${line.id} ${distance} ${line.depth} ${lineTitle(line)}${line.state}\n`;
  }
  return out;
}
