// Monitors the input that we send: checks the hit target of a press, and notes validation, edits, drops and downloads.

import { coverProblem, reaches } from './actionability.js';
import { descend } from './dom.js';
import { identify, titleOf } from './element_ids.js';
import { beginWatching, ignoresBodies, stopWatching } from './settle.js';
import { quote, shorten, tidy } from './text.js';

const PRESS_EVENTS = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'dblclick', 'auxclick', 'contextmenu'];

class InputMonitor {
  /** '' until a press arrives, then 'hit', or the reason that it was held back. */
  press = '';
  hovered = false;
  keyed = false;
  submitted = false;
  dropped = false;
  downloads = false;
  /** @type {Event | null} */
  dragOver = null;
  /** @type {Set<HTMLInputElement>} */
  invalid = new Set();
  /** @type {Set<Element>} */
  edited = new Set();
  #listeners = new AbortController();

  /** @param {Element | null} target @param {boolean} guards */
  constructor(target, guards) {
    // Events of forms do not leave a shadow root.
    const roots = new Set([window, target?.$getRootNode() instanceof ShadowRoot ? target.$getRootNode() : window]);
    /** @param {Iterable<EventTarget>} sources @param {string} type @param {(event: Event) => void} listener */
    const on = (sources, type, listener) => {
      for (const source of sources) source.addEventListener(type, listener, { capture: true, signal: this.#listeners.signal });
    };
    on(roots, 'invalid', event => this.invalid.add(/** @type {HTMLInputElement} */ (event.target)));
    on(roots, 'submit', () => this.submitted = true);
    on(roots, 'input', event => this.edited.add(/** @type {Element} */ (event.composedPath()[0])));
    on([window], 'keydown', () => this.keyed = true);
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

  end() {
    this.#listeners.abort();
  }

  report() {
    // Pages also ask for validity as one types; only a blocked submit moves the focus to the field.
    const blocked = !this.submitted && [...this.invalid].some(field => field.$matches(':focus') || !field.$checkVisibility());
    const invalid = !blocked ? [] : [...this.invalid].slice(0, 5).map(field => ({
      id: identify(field).id, title: titleOf(field), reason: quote(shorten(tidy(field.validationMessage), 150)),
    }));
    const { press, hovered, keyed, dropped, downloads } = this;
    return {
      press, hovered, keyed, dropped, downloads, ignoresBodies: ignoresBodies(), edited: this.edited.size > 0,
      takesDrop: !!this.dragOver?.defaultPrevented, invalid,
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

/** @param {Element | null} target @param {boolean} guards */
export function startMonitor(target, guards) {
  monitor?.end();
  monitor = new InputMonitor(target, guards);
  beginWatching(target);
}

export const currentMonitor = () => monitor;

export function stopMonitor() {
  monitor?.end();
  monitor = null;
  stopWatching();
}
