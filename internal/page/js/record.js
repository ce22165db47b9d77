// Reports what a person does, as it happens, so that nothing is lost when the page goes.

import { sightingOf } from './describe.js';
import { closestDrawn } from './dom.js';
import { fieldOf, kindOf, typedValue } from './fields.js';
import { controlRole } from './roles.js';
import { tidy } from './text.js';
import { walk } from './walker.js';

const TYPED_KINDS = ['line', 'lines', 'rich', 'code', 'format'];

/** @param {string} binding */
export function record(binding) {
  if (Reflect.get(globalThis, 'isRecording')) return;
  Reflect.set(globalThis, 'isRecording', true);
  /** A field is described once for all that is typed into it. @type {{el: Element, sighting: object} | null} */
  let typing = null;

  /** @param {string} command @param {object | null} sighting @param {object} [args] */
  const send = (command, sighting, args = {}) =>
    Reflect.get(globalThis, binding)(JSON.stringify({ command, sighting, args, frame: window === top ? '' : location.pathname }));

  /** @template {keyof WindowEventMap} K @param {K} type @param {(el: Element, event: WindowEventMap[K]) => void} handle */
  const on = (type, handle) => addEventListener(type, event => {
    const [el] = event.composedPath();
    if (event.isTrusted && el instanceof Element) handle(el, event);
  }, { capture: true, passive: true });

  /** @param {Element} el */
  const controlAt = el => {
    const controls = new Set(walk(null).flatMap(line => line.id && line.role !== 'scrollable' ? line.el : []));
    return closestDrawn(el, outer => controls.has(outer)) ?? el;
  };
  /** Whether a change of value will tell what a press on it did. @param {Element} el */
  const reportsItself = el => {
    const field = el.closest('label')?.control ?? el;
    return field.matches('select,option,input[type=checkbox],input[type=radio],input[type=file]') ||
      TYPED_KINDS.includes(kindOf(field)) && controlRole(field) !== 'combobox' && !field.hasAttribute('readonly');
  };
  /** @param {Element} el */
  const typed = el => {
    const field = fieldOf(el);
    if (!TYPED_KINDS.includes(kindOf(field))) return;
    if (typing?.el !== field) typing = { el: field, sighting: sightingOf(field) };
    send('fill', typing.sighting, { value: typedValue(field) });
  };

  // On the press, since a menu may be gone by the time of the click.
  on('pointerdown', (el, { button }) => {
    typing = null;
    if (button > 2 || el.matches('html,body') || reportsItself(el)) return;
    send('click', sightingOf(controlAt(el)), button ? { button: button === 1 ? 'middle' : 'right' } : {});
  });
  on('dblclick', el => reportsItself(el) || send('dblclick', null));
  on('input', (el, event) => event instanceof InputEvent && event.isComposing || typed(el));
  addEventListener('compositionend', event => event.composedPath().slice(0, 1).forEach(el => el instanceof Element && typed(el)), true);
  on('change', el => {
    if (el instanceof HTMLSelectElement) send('select', sightingOf(el), { values: [...el.selectedOptions].map(option => tidy(option.label)) });
    else if (!(el instanceof HTMLInputElement)) return;
    else if (el.type === 'file') send('upload', sightingOf(el), { files: [...el.files ?? []].map(file => file.name) });
    else if (el.type === 'checkbox' || el.type === 'radio') send(el.checked ? 'check' : 'uncheck', sightingOf(el.checkVisibility() ? el : controlAt(el.labels?.[0] ?? el)));
  });
  on('keydown', (el, { key, isComposing, keyCode, ctrlKey, altKey, metaKey, shiftKey }) => {
    const kind = kindOf(fieldOf(el)), edits = TYPED_KINDS.includes(kind), chord = ctrlKey || metaKey;
    // Some input methods mark their keys only by this code.
    if (!key || isComposing || keyCode === 229 || /^(Shift|Control|Alt|AltGraph|Meta|CapsLock|Dead|Tab)$/.test(key)) return;
    const acts = key === 'Escape' || key === 'Enter' && (chord || !edits || kind === 'line') || /^Arrow(Up|Down)$/.test(key) && controlRole(el) === 'combobox' && edits;
    if (!acts && reportsItself(el)) return;
    if (!acts && edits) return;
    const held = [ctrlKey && 'Control', altKey && 'Alt', metaKey && 'Meta', shiftKey && (chord || key.length > 1) && 'Shift'].filter(Boolean);
    send('press', el.matches('html,body') ? null : sightingOf(el), { key: [...held, key === ' ' ? 'Space' : key].join('+') });
  });
  on('wheel', (el, { deltaY, ctrlKey }) => {
    const pane = closestDrawn(el, outer => !outer.matches('html,body') && outer.scrollHeight > outer.clientHeight && /auto|scroll/.test(getComputedStyle(outer).overflowY));
    if (pane && typing?.el !== pane) typing = { el: pane, sighting: sightingOf(pane) };
    if (Math.round(deltaY) && !ctrlKey) send('scroll-by', pane && typing && typing.sighting, { amount: Math.round(deltaY) });
  });
}
