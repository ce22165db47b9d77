// Collects the lines of a snapshot, joining the pieces of text that a person reads as one.

import { quote, shorten, tidy, withoutUnseen } from './text.js';

const MAX_TEXT_LENGTH = 1000;
const MAX_NAME_LENGTH = 200;
const MIN_WORD_GAP = 4;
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
 * @property {number} unit The same for the lines of one row or card, and 0 for any other.
 * @property {string} [words] A control's visible words, if its name is another.
 * @property {boolean} [isTransparent] It is used through what is painted at its place.
 * @property {boolean} [isSoft] It only behaves like a control.
 * @property {{column: number, text: string}[]} [cells] Those of a table's row.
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
  /** Counts the pieces of text. */
  texts = 0;
  /** Whether the run is preformatted, so that its spaces count. */
  #keepsSpaces = false;
  /** @type {Area | null} */
  #lastRect = null;
  /** What stands between the run and the next text: '', ' ' or 'block'. */
  #gap = '';

  /** @param {string} role @param {string} name @param {Element} el @param {Area} rect */
  add(role, name, el, rect) {
    this.flush();
    /** @type {Line} */
    const line = { role, name, state: '', id: 0, flags: this.flags, depth: this.depth, el, rect, unit: 0 };
    this.all.push(line);
    return line;
  }

  /** @param {string} text @param {Element} el @param {Area} rect */
  text(text, el, rect) {
    const last = this.#lastRect;
    if (this.#gap === 'block' && !(last && Math.abs(rect.bottom - last.bottom) < 6 && rect.left >= last.right - 1)) this.flush();
    // A margin parts two words as a space does. In a control's name, the standard decides.
    const isApart = !this.#gap && this.joiner !== ' ' && !!last && rect.left - last.right >= MIN_WORD_GAP;
    if (isApart && /^\p{L}{2}$/u.test(`${this.run?.name.at(-1) ?? ''}${text[0] ?? ''}`)) this.#gap = ' ';
    if (this.run) this.run.name += (this.#gap.length > 1 ? this.joiner : this.#gap) + text;
    else this.run = { role: this.voice, name: text, state: '', id: 0, flags: this.flags, depth: this.depth, el, rect, unit: 0 };
    this.#gap = '';
    this.#lastRect = rect;
    this.texts++;
  }

  /** A text whose line breaks are drawn. @param {string} text @param {Element} el @param {Area} rect */
  preformatted(text, el, rect) {
    for (const [i, piece] of text.split('\n').entries()) {
      if (i) this.lineBreak(true);
      if (!piece) continue;
      this.text(piece, el, rect.bottom || !this.#lastRect ? rect : this.#lastRect);
      this.#keepsSpaces ||= i > 0;
    }
  }

  /** @param {boolean} endsLine */
  lineBreak(endsLine) {
    if (endsLine) this.flush();
    else this.separate(' ');
  }

  /** Returns the text that a part of the walk gives, in place of adding it. @param {() => void} read */
  aside(read) {
    const { run, all, texts } = this, gap = this.#gap, start = all.length;
    this.run = null;
    read();
    this.flush();
    const inner = all.splice(start);
    all.push(...inner.filter(line => line.id));
    [this.run, this.#gap, this.texts] = [run, gap, texts];
    return inner.filter(line => !line.id).map(line => line.name).join(' ');
  }

  /** @param {' ' | 'block'} gap */
  separate(gap) {
    if (this.#gap !== 'block') this.#gap = gap;
  }

  flush() {
    const run = this.run;
    if (!run) return;
    this.run = null;
    const isCode = this.#keepsSpaces;
    this.#keepsSpaces = false;
    run.name = isCode ? withoutUnseen(run.name).trimEnd() : tidy(run.name);
    if (run.name.length < 6 && ONLY_PUNCTUATION.test(run.name) && this.joiner !== ' ' && !isCode || !run.name) return;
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
    if (plain) return inner.splice(start).map(line => line.name).filter(Boolean).join(' ');
    const first = /** @type {Line} */ (inner[start]);
    if (first.id || isIconLine(first)) return '';
    if (first.name.length <= MAX_NAME_LENGTH) inner.splice(start, 1);
    return shorten(first.name, MAX_NAME_LENGTH);
  }
}

/** An icon says what kind of thing stands beside it, and not which. @param {Line} line */
export const isIconLine = ({ role, el }) => role === 'img' && el.$localName !== 'img';

/** @param {Line} line */
export function lineTitle({ role, name }) {
  return !role ? quote(name) : name ? `${role} ${quote(name)}` : role;
}

/**
 * One row of text a line: flags, id, pixels from the viewport, depth and unit, then what is shown.
 * @param {Line[]} lines
 */
export function serialize(lines) {
  const height = innerHeight;
  let out = '';
  for (const line of lines) {
    const { top, bottom } = line.rect;
    const distance = top >= height ? Math.ceil(top - height) + 1 : bottom < 0 ? Math.floor(bottom) : 0;
    out += `${line.flags} ${line.id} ${distance} ${line.depth} ${line.unit} ${lineTitle(line)}${line.state}\n`;
  }
  return out;
}
