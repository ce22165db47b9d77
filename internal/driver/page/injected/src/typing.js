// Keeps typed text in its field: takes back a stolen focus, and follows one that the page moves on purpose.

import { isVisible, overlaps } from './box.js';
import { focused, holds } from './dom.js';
import { isRichText } from './editors.js';
import { titleOf } from './element_ids.js';
import { newTexts } from './mutations.js';
import { concealed, isConcealed, isTextControl } from './roles.js';

const MAX_THEFTS = 3;
const MAX_PART_LENGTH = 6;
const MAX_PART_WIDTH = 100;
const MAX_GROUP_HEIGHT = 4;
const MIN_CODE_LENGTH = 4;
const ERROR_WORDS = /\b(invalid|error|not|cannot|only|must|required)\b|n't\b|无效|错误|不能|只能|必须/i;

/** One box of a code, a date or a card number. @param {Element} el @returns {el is HTMLInputElement} */
function isPart(el) {
  return el instanceof HTMLInputElement &&
    (el.maxLength > 0 && el.maxLength <= MAX_PART_LENGTH || el.$getBoundingClientRect().width < MAX_PART_WIDTH);
}

/** The inputs that stand in one group with another. @param {Element} el */
function groupAround(el) {
  let group = el.$parentElement;
  for (let height = 1; group && height < MAX_GROUP_HEIGHT && group.$querySelectorAll('input').length < 2; height++) group =
    group.$parentElement;
  return [...group?.$querySelectorAll('input') ?? []].filter(input => input.$checkVisibility());
}

/** Whether the focus has gone on to the next box of one value. @param {Element} from @param {Element} to @param {boolean} byKey */
function isNextPart(from, to, byKey) {
  const boxes = groupAround(from), width = from.$getBoundingClientRect().width;
  if (!(from instanceof HTMLInputElement) || !from.value || boxes[boxes.indexOf(from) + 1] !== to) return false;
  const equals = boxes.filter(box => Math.abs(box.$getBoundingClientRect().width - width) < 2).length;
  if (!isPart(from) || !isPart(to)) return byKey && from.value.length === 1 && equals >= MIN_CODE_LENGTH;
  return byKey || from.value.length === from.maxLength || equals >= MIN_CODE_LENGTH - 1;
}

export class Typing {
  /** The keys that the field has had. */
  keys = 0;
  /** Where the focus went, if it could not be taken back. The remaining keys are blocked. */
  lostTo = '';
  /** The field, and those that the focus was followed to. @type {Element[]} */
  visited;
  /** The field's value before the page saw its last input event. */
  lastValue = '';
  #field;
  #place;
  #plan;
  #select;
  #thefts = 0;
  /** Set once the last key has had its effect. From then on the page may move the focus as it likes. */
  #finished = false;
  /** @type {Event | null} */
  #event = null;
  /** @type {Range | null} */
  #caret = null;

  /**
   * @param {Element} field @param {AbortSignal} signal
   * @param {{keys: number, follows?: boolean}} plan follows means that a key may lead anywhere, as Enter in a grid does.
   * @param {() => void} select Selects what the text replaces.
   */
  constructor(field, plan, select, signal) {
    this.#field = field;
    this.#place = field.$getBoundingClientRect();
    this.#plan = plan;
    this.#select = select;
    this.visited = [field];
    for (const type of ['keydown', 'keypress', 'beforeinput', 'input', 'keyup']) {
      addEventListener(type, event => event.isTrusted && this.#onKey(event), { capture: true, signal });
    }
    // Between two elements of one shadow root, the event does not reach the window.
    for (const root of new Set([window, field.$getRootNode()])) {
      root.addEventListener('focusout', () => this.#onFocusOut(), { capture: true, signal });
    }
  }

  /** @param {Event} event */
  #onKey(event) {
    const { type } = event, target = event.composedPath()[0];
    if (type === 'keydown' || type === 'beforeinput') this.keepFocus(false);
    if (this.lostTo || type === 'keydown' && !this.#finished && !this.#hasFocus(target)) {
      this.lostTo ||= target instanceof Element ? titleOf(target) : 'the page';
      event.preventDefault();
      event.stopImmediatePropagation();
      return;
    }
    this.#event = event;
    if (type === 'keydown') this.keys++;
    // A mask moves the caret in a timer after the focus.
    if (type === 'keydown' && this.keys === 1) this.#select();
    if (type === 'input' && isTextControl(this.#field)) this.lastValue = this.#field.value;
    this.#finished ||= this.keys >= this.#plan.keys && type !== 'keydown';
  }

  /** Lets the focus go where the page likes. */
  end() {
    this.#finished = true;
  }

  /** An event from a closed shadow root has the host as its target. @param {EventTarget | null | undefined} el */
  #hasFocus(el) {
    return el instanceof Element && (holds(this.#field, el) || el !== document.body && holds(el, this.#field));
  }

  #onFocusOut() {
    const selection = getSelection(), byKey = !!this.#event?.eventPhase;
    if (selection?.rangeCount && this.#field.$contains(selection.anchorNode)) this.#caret = selection.getRangeAt(0).cloneRange();
    queueMicrotask(() => this.keepFocus(byKey));
  }

  /** @param {boolean} byKey The focus moved while the page was handling a key. */
  keepFocus(byKey) {
    const active = focused(), field = this.#field, key = this.#event;
    // A page that takes the last key for itself, or for Enter, may move on. One that leaves it to the browser has yet to get its text.
    this.#finished ||= this.keys >= this.#plan.keys && key instanceof KeyboardEvent && (key.defaultPrevented || key.key === 'Enter');
    if (this.#finished || this.lostTo || active && holds(field, active)) return;
    if (active && this.#isMeant(active, byKey)) {
      if (isConcealed(field)) concealed.add(active);
      this.#field = active;
      this.#place = active.$getBoundingClientRect();
      this.visited.push(active);
      return;
    }
    // A redraw focuses the new field a moment after it removes the old one.
    if (!field.$isConnected && active === document.body) return;
    this.#thefts++;
    if (field instanceof HTMLElement && this.#thefts <= MAX_THEFTS) field.focus({ preventScroll: true });
    if (!this.#hasFocus(focused())) this.lostTo = active && active !== document.body ? titleOf(active) : 'the page';
    else if (this.#caret && isRichText(field)) {
      const { startContainer, startOffset, endContainer, endOffset } = this.#caret;
      getSelection()?.setBaseAndExtent(startContainer, startOffset, endContainer, endOffset);
    }
  }

  /** Whether a person's text would be meant for the element that now has the focus. @param {Element} active @param {boolean} byKey */
  #isMeant(active, byKey) {
    const field = this.#field, afterEnter = this.#event instanceof KeyboardEvent && this.#event.key === 'Enter';
    if (this.#plan.follows && (byKey || afterEnter || !isTextControl(field) && !isRichText(field))) return true;
    if (isRichText(field) && isRichText(active) && (holds(active, field) || byKey || afterEnter)) return true;
    const isReplacement = (!field.$isConnected || !field.$checkVisibility({ visibilityProperty: true })) &&
      (isTextControl(active) || isRichText(active)) && overlaps(active.$getBoundingClientRect(), this.#place);
    const { top, bottom, left, width } = active.$getBoundingClientRect();
    const isRedrawnPart = !field.$isConnected && isPart(active) && Math.abs(width - this.#place.width) < 2 &&
      top < this.#place.bottom && bottom > this.#place.top && left > this.#place.left;
    return isReplacement || this.keys > 0 && (isRedrawnPart || isNextPart(field, active, byKey));
  }

  /** Whether the page may need a moment after each key to move the focus on. */
  get hasParts() {
    const field = this.#field;
    return isPart(field) && groupAround(field).some(other => other !== field && isPart(other)) || this.visited.length > 1;
  }

  /** What the text went into: the boxes of a code, or else the field as it is now. */
  get receivers() {
    return this.visited.every(el => el.$isConnected && el instanceof HTMLInputElement) ? this.visited : [this.#field];
  }
}

/** What has appeared beside a field since the input, unless the page is refusing that. @param {Element} field */
export function echoOf(field) {
  const texts = newTexts(field);
  const isRefusal = field.$getAttribute('aria-invalid') === 'true' ||
    texts.some(({ data, $parentElement: parent }) => parent?.$closest('[role=alert]') && ERROR_WORDS.test(data));
  return {
    echo: isRefusal ? '' : texts.map(text => text.data).join('\n'),
    refuses: isRefusal || texts.some(text => ERROR_WORDS.test(text.data)),
  };
}

/** An input that nobody sees, as a terminal has, whose text the page draws somewhere else. @param {Element} el */
export const isKeySink = el => isTextControl(el) && el.type !== 'range' && !isVisible(el);
