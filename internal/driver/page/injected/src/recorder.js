// Reports what a person does, as it happens, so that nothing is lost when the page goes.

import './clobbering.js';
import { describeWithRivals } from './describe.js';
import { closestDrawn, holds } from './dom.js';
import { fieldOf, kindOf, valueOf } from './fields.js';
import { Reveals } from './reveal.js';
import { controlRole, isConcealed } from './roles.js';
import { takeSnapshot } from './snapshot.js';
import { tidy } from './text.js';

const TYPED_KINDS = ['line', 'lines', 'rich', 'code', 'format'];
const DRAG_DISTANCE = 12;
/** How long a page goes on scrolling after the wheel has stopped. */
const SCROLL_GLIDE = 600;

/** @typedef {(command: string, sighting: object | null, args?: object, goal?: object) => void} Send */

/** @template {keyof WindowEventMap} K @param {K} type @param {(el: Element, event: WindowEventMap[K]) => void} handle */
function onInput(type, handle) {
  addEventListener(type, event => {
    const [el] = event.composedPath();
    if (event.isTrusted && el instanceof Element) handle(el, event);
  }, { capture: true, passive: true });
}

/** @param {Element} el */
function controlAt(el) {
  const controls = new Set(takeSnapshot(null).flatMap(line => line.id && line.role !== 'scrollable' ? line.el : []));
  return closestDrawn(el, outer => controls.has(outer)) ?? el;
}

/** Whether a change of value will tell what a press on it did. @param {Element} el */
function reportsItself(el) {
  const field = el.$closest('label')?.control ?? el;
  return field.$matches('select,option,input[type=checkbox],input[type=radio],input[type=file]') ||
    TYPED_KINDS.includes(kindOf(field)) && controlRole(field) !== 'combobox' && !field.$hasAttribute('readonly');
}

/** @param {KeyboardEvent | MouseEvent} event */
const heldKeys = ({ ctrlKey, altKey, metaKey, shiftKey }) =>
  [ctrlKey && 'Control', altKey && 'Alt', metaKey && 'Meta', shiftKey && 'Shift'].filter(Boolean);

/** @param {Element} el @param {MouseEvent} event */
function isOnScrollBar(el, { offsetX, offsetY, clientX, clientY }) {
  if (el === document.documentElement) return clientX >= el.clientWidth || clientY >= el.clientHeight;
  return (
    el.clientWidth > 0 &&
    ((el.scrollHeight > el.clientHeight && offsetX >= el.clientWidth) || (el.scrollWidth > el.clientWidth && offsetY >= el.clientHeight))
  );
}

/** @param {Send} send */
function recordPointer(send) {
  const reveals = new Reveals();
  /** over is the last other element that a drag passed. @type {{el: Element, x: number, y: number, over?: Element} | null} */
  let press = null;

  onInput('pointerover', (el, { buttons }) => buttons || reveals.entered(el));
  // On the press, since a menu may be gone by the time of the click.
  onInput('pointerdown', (el, event) => {
    press = null;
    if (event.button > 2 || el.$matches('html,body') || isOnScrollBar(el, event)) return;
    const control = controlAt(el), modifiers = heldKeys(event);
    for (const hovered of new Set(reveals.pressed(control).map(controlAt))) send('hover', describeWithRivals(hovered));
    if (reportsItself(el)) return;
    send('click', describeWithRivals(control), {
      ...(event.button && { button: event.button === 1 ? 'middle' : 'right' }), ...(modifiers.length && { modifiers }),
    });
    if (!event.button) press = { el: control, x: event.clientX, y: event.clientY };
  });
  /** @param {Element} _ @param {MouseEvent} event */
  const pass = (_, { clientX, clientY }) => {
    const dragged = press?.el;
    if (!press || !dragged || Math.hypot(clientX - press.x, clientY - press.y) < DRAG_DISTANCE) return;
    // What is dragged, or a floating copy of it, lies under the pointer.
    const isCarried = /** @param {Element} el */ el =>
      closestDrawn(
        el, outer => outer === dragged || (outer.$textContent === dragged.$textContent && outer.$localName === dragged.$localName),
      );
    const over = document.elementsFromPoint(clientX, clientY).find(el => !isCarried(el));
    if (over && !holds(over, dragged) && !over.$matches('html,body')) press.over = over;
  };
  /** @param {Element} el @param {MouseEvent} event */
  const release = (el, event) => {
    pass(el, event);
    const ended = press;
    press = null;
    if (!ended || Math.hypot(event.clientX - ended.x, event.clientY - ended.y) < DRAG_DISTANCE) return;
    if (event.type === 'pointerup' && getSelection()?.toString()) send('retract', null);
    else if (ended.over?.$isConnected) send('drag', null, {}, describeWithRivals(controlAt(ended.over)));
    else if (!controlRole(ended.el) || !holds(ended.el, el) || controlRole(ended.el) === 'slider') {
      send('retract', null, { unrecorded: 'a drag that ended on no other element' });
    }
  };
  onInput('pointermove', pass);
  onInput('dragover', pass);
  onInput('pointerup', release);
  onInput('drop', release);
  onInput('dragend', () => {
    if (press) send('retract', null);
    press = null;
  });
  onInput('dblclick', el => reportsItself(el) || send('dblclick', null));
}

/** @param {Send} send */
function recordValues(send) {
  /** A field is described once for all that is typed into it. @type {{el: Element, sighting: object} | null} */
  let typing = null;
  /** @param {Element} el */
  const typed = el => {
    const field = fieldOf(el);
    if (!TYPED_KINDS.includes(kindOf(field))) return;
    if (typing?.el !== field) typing = { el: field, sighting: describeWithRivals(field) };
    send('fill', typing.sighting, { value: valueOf(field) });
  };

  // A password stays one when its field is switched to show it, so it is looked at first.
  onInput('pointerdown', () => {
    typing = null;
    document.$querySelectorAll('input[type=password]').forEach(isConcealed);
  });
  onInput('input', (el, event) => event instanceof InputEvent && event.isComposing || typed(el));
  addEventListener('compositionend', event => event.composedPath().slice(0, 1).forEach(el => el instanceof Element && typed(el)), true);
  onInput('change', el => {
    if (el instanceof HTMLSelectElement) {
      send('select', describeWithRivals(el), { values: [...el.selectedOptions].map(option => tidy(option.label)) });
    } else if (!(el instanceof HTMLInputElement)) return;
    else if (el.type === 'file') send('upload', describeWithRivals(el), { files: [...el.files ?? []].map(file => file.name) });
    else if (el.type === 'checkbox' || el.type === 'radio') {
      send(el.checked ? 'check' : 'uncheck', describeWithRivals(el.$checkVisibility() ? el : controlAt(el.labels?.[0] ?? el)));
    }
  });
}

/** @param {Send} send */
function recordKeys(send) {
  onInput('keydown', (el, event) => {
    const { key } = event, kind = kindOf(fieldOf(el)), edits = TYPED_KINDS.includes(kind), chord = event.ctrlKey || event.metaKey;
    // Some input methods mark their keys only by this code.
    if (!key || event.isComposing || event.keyCode === 229 || /^(Shift|Control|Alt|AltGraph|Meta|CapsLock|Dead|Tab)$/.test(key)) return;
    const acts =
      key === 'Escape' ||
      (key === 'Enter' && (chord || !edits || kind === 'line')) ||
      (/^Arrow(Up|Down)$/.test(key) && controlRole(el) === 'combobox' && edits);
    // The browser's own shortcuts show in what they lead to.
    if (
      !acts &&
      (edits || reportsItself(el) || key === 'F5' || (chord && /^[lrtwn]$/.test(key)) || (event.altKey && /^Arrow(Left|Right)$/.test(key)))
    ) {
      return;
    }
    const held = heldKeys(event).filter(name => name !== 'Shift' || chord || key.length > 1);
    send('press', el.$matches('html,body') ? null : describeWithRivals(el), { key: [...held, key === ' ' ? 'Space' : key].join('+') });
  });
}

/** Reports how far things really moved under the wheel or a scroll bar. @param {Send} send */
function recordScrolling(send) {
  /** @type {WeakMap<Element, {left: number, top: number, sighting?: object}>} */
  const places = new WeakMap();
  let byHandUntil = 0;
  for (const el of document.$querySelectorAll('*')) {
    if (el.scrollTop || el.scrollLeft) places.set(el, { left: el.scrollLeft, top: el.scrollTop });
  }

  onInput('wheel', () => byHandUntil = Date.now() + SCROLL_GLIDE);
  onInput('pointerdown', (el, event) => byHandUntil = isOnScrollBar(el, event) ? Infinity : 0);
  onInput('pointermove', (_, { buttons }) => byHandUntil = buttons ? byHandUntil : Math.min(byHandUntil, Date.now() + SCROLL_GLIDE));
  onInput('keydown', () => byHandUntil = 0);
  addEventListener('scroll', ({ target }) => {
    const pane = target instanceof Element ? target : document.scrollingElement;
    if (!pane) return;
    const before = places.get(pane) ?? { left: 0, top: 0 };
    const now = { ...before, left: Math.round(pane.scrollLeft), top: Math.round(pane.scrollTop) };
    places.set(pane, now);
    if (Date.now() > byHandUntil) return;
    const sighting = pane === document.scrollingElement ? null : now.sighting ??= describeWithRivals(pane);
    if (now.top !== before.top) {
      send('scroll', sighting, { direction: now.top > before.top ? 'down' : 'up', distance: Math.abs(now.top - before.top) });
    }
    if (now.left !== before.left) {
      send('scroll', sighting, { direction: now.left > before.left ? 'right' : 'left', distance: Math.abs(now.left - before.left) });
    }
  }, { capture: true, passive: true });
}

/** The protocol does not say who moved a tab through the history of one document. @param {Send} send */
function recordHistory(send) {
  const navigation = /** @type {EventTarget | undefined} */ (Reflect.get(globalThis, 'navigation'));
  navigation?.addEventListener('navigate', event => {
    const { userInitiated, navigationType, destination } =
      /** @type {Event & {userInitiated: boolean, navigationType: string, destination: {index: number, sameDocument: boolean}}} */ (event);
    if (!event.isTrusted || !userInitiated || navigationType !== 'traverse' || !destination.sameDocument) return;
    const steps = destination.index - Reflect.get(navigation, 'currentEntry').index;
    for (let step = 0; step < Math.abs(steps); step++) send(steps < 0 ? 'back' : 'forward', null);
  });
}

/** @param {string} binding */
export function record(binding) {
  if (Reflect.get(globalThis, 'isRecording')) return;
  Reflect.set(globalThis, 'isRecording', true);
  /** @type {Send} */
  const send = (command, sighting, args = {}, goal = undefined) =>
    Reflect.get(globalThis, binding)(JSON.stringify({ command, sighting, args, goal, frame: window === top ? '' : location.pathname }));
  for (const listen of [recordValues, recordPointer, recordKeys, recordScrolling, recordHistory]) listen(send);
}
