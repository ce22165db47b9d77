// Monitors the input that we send: checks the hit target of a press, and notes validation, edits, drops and downloads.

import { coverProblem, reaches, surfaceOf } from './actionability.js';
import { descend } from './dom.js';
import { editContextOf } from './editors.js';
import { entryOf, identify, titleOf } from './element_ids.js';
import { forgetMutations, mutations } from './mutations.js';
import { watchPicture } from './repaint.js';
import { isTextControl } from './roles.js';
import { beginWatching, ignoresBodies, nextTask, stopWatching } from './settle.js';
import { quote, shorten, tidy } from './text.js';
import { Typing } from './typing.js';

const PRESS_EVENTS = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'dblclick', 'auxclick', 'contextmenu'];

class InputMonitor {
  /** '' until a press arrives, then 'hit', or the reason that it was held back. */
  press = '';
  hovered = false;
  /** The last key that went down. @type {Event | null} */
  key = null;
  submitted = false;
  dropped = false;
  /** The target was disabled between the press and the release, as a form does while it validates the field that was left. */
  lostClick = false;
  downloads = false;
  /** @type {Event | null} */
  dragOver = null;
  /** @type {Set<HTMLInputElement>} */
  invalid = new Set();
  /** @type {Set<Element>} */
  edited = new Set();
  /** @type {Typing | null} */
  typing = null;
  /** The field that the press took the focus from, with the value that it had then. @type {{field: Element, value: string} | null} */
  left = null;
  /** Sends the form that holdSubmit kept back. @type {(() => void) | null} */
  resumeSubmit = null;
  #listeners = new AbortController();

  /** @param {Element | null} target @param {boolean} guards */
  constructor(target, guards) {
    this.target = target;
    this.place = target && surfaceOf(target).$getBoundingClientRect();
    // Events of forms do not leave a shadow root.
    const roots = new Set([window, target?.$getRootNode() instanceof ShadowRoot ? target.$getRootNode() : window]);
    /** @param {Iterable<EventTarget>} sources @param {string} type @param {(event: Event) => void} listener */
    const on = (sources, type, listener) => {
      for (const source of sources) source.addEventListener(type, listener, { capture: true, signal: this.#listeners.signal });
    };
    on(roots, 'invalid', event => this.invalid.add(/** @type {HTMLInputElement} */ (event.target)));
    on(roots, 'submit', () => this.submitted = true);
    on(roots, 'input', event => this.edited.add(/** @type {Element} */ (event.composedPath()[0])));
    on(roots, 'beforeinput', event => {
      const field = /** @type {Element} */ (event.composedPath()[0]);
      if (editContextOf(field)) this.edited.add(field); // it gets no input event
    });
    // The change event comes first, and only if the field was edited.
    for (const type of ['change', 'blur']) {
      on(roots, type, event => {
        const field = /** @type {Element} */ (event.composedPath()[0]);
        if (isTextControl(field)) this.left ??= { field, value: field.value };
      });
    }
    // What came before the press is the effect of the pointer's arrival.
    if (guards) addEventListener('pointerdown', forgetMutations, { capture: true, once: true, signal: this.#listeners.signal });
    watchPicture(target, this.#listeners.signal);
    on([window], 'keydown', event => this.key = event);
    on([window], 'drop', () => this.dropped = true);
    on([window], 'dragover', event => this.dragOver = event);
    // A file that nothing takes would be opened in the tab.
    window.addEventListener('drop', event => {
      if (event.dataTransfer?.files.length) event.preventDefault();
    }, { signal: this.#listeners.signal });
    // The browser tells of a download only once its server has answered.
    const history = /** @type {EventTarget | undefined} */ (Reflect.get(window, 'navigation'));
    on(
      history instanceof EventTarget ? [history] : [], 'navigate',
      event => (this.downloads ||= Reflect.get(event, 'downloadRequest') !== null),
    );
    if (!target) return;
    for (const type of ['pointermove', 'mousemove']) on([window], type, event => this.hovered = reaches(target, hitTargetOf(event)));
    if (guards) on([window], 'pointerup', () => this.lostClick = !!this.left && target.$matches(':disabled'));
    if (guards) for (const type of PRESS_EVENTS) on([window], type, event => this.#guard(target, event));
  }

  /**
   * The page may change between finding the point and pressing. A press that would miss is blocked entirely,
   * so that it is safe to retry.
   * @param {Element} target @param {Event} event
   */
  #guard(target, event) {
    if (!event.isTrusted) return;
    if (!this.press) {
      const hit = hitTargetOf(event);
      this.press = reaches(target, hit) ? 'hit' : coverProblem(target, hit);
    }
    if (this.press === 'hit') return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  /** @param {Element} field @param {ConstructorParameters<typeof Typing>[1]} plan @param {() => void} select */
  guardTyping(field, plan, select) {
    this.typing = new Typing(field, plan, select, this.#listeners.signal);
  }

  /** Blocks the rest of a press whose button is down, and tells the page that it came to nothing. @param {Element} target */
  cancelPress(target) {
    this.press = 'was held back';
    for (const type of PRESS_EVENTS) addEventListener(type, event => this.#guard(target, event),
      { capture: true, signal: this.#listeners.signal });
    target.dispatchEvent(new PointerEvent('pointercancel', { bubbles: true, composed: true, pointerId: 1, pointerType: 'mouse' }));
  }

  /** The browser makes no click of a press whose element has been replaced. @param {HTMLElement} successor */
  completeClickOn(successor) {
    let clicked = false;
    const options = { capture: true, once: true, signal: this.#listeners.signal };
    successor.addEventListener('click', () => clicked = true, options);
    addEventListener('mouseup', () => void nextTask().then(() => clicked || successor.click()), options);
  }

  /** Keeps Enter from sending the form if the field changes its value on the way. @param {HTMLInputElement} field */
  holdSubmit(field) {
    const { value, form } = field;
    /** @param {Event} event */
    const hold = event => {
      const button = event.composedPath()[0], isSubmit = event.type === 'submit' || Reflect.get(button ?? {}, 'form') === form;
      if (!form || !event.isTrusted || !isSubmit || field.value === value || !field.value || this.resumeSubmit) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      this.resumeSubmit = () => HTMLFormElement.prototype.requestSubmit.call(form);
      if (button instanceof HTMLElement && event.type === 'click') this.resumeSubmit = () => button.click();
    };
    for (const type of ['click', 'submit']) {
      field.$getRootNode().addEventListener(type, hold, { capture: true, signal: this.#listeners.signal });
    }
  }

  end() {
    this.#listeners.abort();
  }

  /** @param {Element} field */
  #hasRevealed(field) {
    const target = this.target;
    return !!target && (target.$matches('[role=tab]') || !target.$closest('form')?.$contains(field) && !entryOf(field)?.line);
  }

  report() {
    // Pages also ask for validity as one types; only a blocked submit moves the focus to the field.
    // A field that this very input brought into view was in no form that it could have sent.
    /** @param {Element} field */
    const stops = field => field.$matches(':focus') && !this.#hasRevealed(field) || !field.$checkVisibility();
    const blocked = !this.submitted && [...this.invalid].some(stops);
    const invalid = !blocked ? [] : [...this.invalid].slice(0, 5).map(field => ({
      id: identify(field).id, title: titleOf(field), reason: quote(shorten(tidy(field.validationMessage), 150)),
    }));
    const { press, hovered, key, dropped, downloads, lostClick } = this;
    return {
      press, hovered, dropped, downloads, lostClick, ignoresBodies: ignoresBodies(), edited: this.edited.size > 0,
      keyed: key !== null, handled: !!key?.defaultPrevented || mutations().length > 0,
      takesDrop: !!this.dragOver?.defaultPrevented, heldSubmit: this.resumeSubmit !== null, invalid,
    };
  }
}

/** @param {Event} event */
function hitTargetOf(event) {
  const { clientX, clientY } = /** @type {MouseEvent} */ (event), first = event.composedPath()[0];
  return descend(first instanceof Element ? first : null, root => root.elementFromPoint(clientX, clientY));
}

/** @type {InputMonitor | null} */
let monitor = null;

let hasHovered = false;

/** Whether the pointer only lies where the last press left it. */
export const isPointerAtRest = () => !hasHovered;

/** @param {Element | null} target @param {boolean} guards @param {boolean} [hovers] */
export function startMonitor(target, guards, hovers = false) {
  hasHovered = hovers;
  monitor?.end();
  monitor = new InputMonitor(target, guards);
  beginWatching(target);
  return monitor;
}

export const currentMonitor = () => monitor;

export function stopMonitor() {
  monitor?.end();
  monitor = null;
  stopWatching();
}
