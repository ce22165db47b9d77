// The methods that Go calls around input: before it, between its events, and after it.

import { aimAt, coverProblem, findClickPoint, outOfFrame, probe, surfaceOf } from './actionability.js';
import { LISTENS_DROP } from './constants.js';
import { elementAt, focused, holds, referenced } from './dom.js';
import { dropPoint, misplacement } from './drag.js';
import { isRichText } from './editors.js';
import { identify, lastKnown, noteAction, noteDropdown, titleOf, titleOfTarget } from './element_ids.js';
import { fileInputOf, isReadOnly, kindOf, placeCaret, takeFocus, valueOf } from './fields.js';
import { currentMonitor, startMonitor, stopMonitor } from './hit_target.js';
import { listening } from './listeners.js';
import { actedElement, elementFor, entryFor } from './lookup.js';
import { isShell, progress } from './progress.js';
import { expectMove, missedMove, nextPrompts } from './prompt_queue.js';
import { canvasBoxes, repaint } from './repaint.js';
import { isConcealed, isDisabled, isFileInput, isTextControl } from './roles.js';
import { beginScroll, endScroll, scrollEnded } from './scroll.js';
import { awaitTimers, nextChange, nextFrame, nextTask, rest, waitUntilQuiet } from './settle.js';
import { showsCanvas } from './snapshot.js';
import { isKeySink } from './typing.js';
import { detachedFileInput, folderArrived, receivedFiles, watchFiles, watchFolder } from './upload.js';
import { addChunk, beginUpload, dispatchDrag, endFile, setInputFiles } from './upload_fallback.js';

/** @typedef {import('./actionability.js').Point} Point */

/** How long a page may take, in ms, to move the focus after a key or to correct a field after a blur. */
const KEY_TIMEOUT = 300;

/**
 * Checks an element for input and starts to watch it.
 * @param {number} id
 * @param {{press?: boolean, focus?: 'all' | 'end' | 'only', edit?: boolean, force?: boolean, hover?: boolean}
 *   & {at?: Point, keys?: number}} need
 * @param {number} attempt
 */
async function prepare(id, need, attempt) {
  const entry = entryFor(id), { el } = entry, title = titleOfTarget(el);
  if ((need.press || need.focus) && !need.force && isDisabled(el)) return { title, problem: 'is disabled', disabled: true };
  let point = await findClickPoint(entry, attempt, need.at);
  entryFor(id);
  const { x, y, width, height } = surfaceOf(el).$getBoundingClientRect();
  if ('problem' in point && need.force && width && height && !point.final) {
    point = { x: x + (need.at?.x ?? width / 2), y: y + (need.at?.y ?? height / 2) };
  }
  if ('problem' in point) return { title, ...point };
  noteAction(entry);
  const monitor = startMonitor(el, !!need.press && !need.force, need.hover);
  const problem =
    need.focus && (takeFocus(el, need.focus) || (need.edit && isReadOnly(el) && 'is read-only; if it has a picker, click it'));
  if (problem) return { title, problem };
  if (need.keys) monitor.guardTyping(el, { keys: need.keys }, () => isTextControl(el) && need.focus === 'all' && placeCaret(el, true));
  const kind = kindOf(el), value = kind === 'other' || kind === 'dropdown' || kind === 'choices' ? '' : valueOf(el);
  const isOption = !!need.press && isSuggestion(el);
  const locked = isDisabled(el) || isReadOnly(el);
  return { title, ...point, kind, value, concealed: isConcealed(el), isOption, locked, canvas: showsCanvas() };
}

/** Whether an element is in a list or a calendar that the field with the focus may have opened. @param {Element} el */
function isSuggestion(el) {
  const field = focused();
  if (!field || !isTextControl(field)) return false;
  const lists = [...referenced(field, 'aria-controls'), ...referenced(field, 'aria-owns')];
  return lists.some(list => holds(list, el)) || el.$closest('[role=option]') !== null;
}

/** Lets the page react to a key, and says whether it needs that after each one. @param {boolean} isLast */
async function afterKey(isLast) {
  const typing = currentMonitor()?.typing;
  if (typing?.hasParts && !isLast) await waitUntilQuiet(KEY_TIMEOUT, false);
  typing?.keepFocus(false);
  if (!typing) return {};
  const { keys, lostTo, hasParts, lastValue, visited } = typing;
  return { keys, lostTo, hasParts, lastValue, moves: visited.length };
}

/** With the button down, lets a field that the press has left correct itself. @param {number} id */
async function afterBlur(id) {
  const left = currentMonitor()?.left;
  if (!left || left.field !== lastKnown(id)) return { left: false };
  await waitUntilQuiet(KEY_TIMEOUT, false);
  return { left: true, valueWhenLeft: left.value };
}

/** With the button down, returns a new point if the target has moved or been redrawn since it was prepared. @param {number} id */
function followTarget(id) {
  const { el } = entryFor(id), monitor = currentMonitor(), { x, y } = surfaceOf(el).$getBoundingClientRect();
  if (el !== monitor?.target && el instanceof HTMLElement) monitor?.completeClickOn(el);
  return monitor?.place && (monitor.place.x !== x || monitor.place.y !== y) ? probe(el, surfaceOf(el)).point : null;
}

export const inputMethods = {
  prepare, afterKey, afterBlur, followTarget, awaitTimers, nextChange, nextFrame, nextTask, progress, isShell, repaint, canvasBoxes,
  nextPrompts, expectMove, missedMove, scrollEnded, endScroll,
  /** Starts to watch input that has no target of its own. @param {number} [keys] how many will be typed */
  watch(keys) {
    const active = focused(), monitor = startMonitor(active, false), entry = active && active !== document.body ? identify(active) : null;
    if (entry) noteAction(entry);
    const takesText = !!active && (isTextControl(active) || isRichText(active));
    if (active && keys && !(active instanceof HTMLIFrameElement)) monitor.guardTyping(active, { keys, follows: true }, () => {});
    return {
      id: entry?.id, isFrame: active instanceof HTMLIFrameElement, title: entry && titleOf(entry.el), canvas: showsCanvas(),
      concealed: entry && isConcealed(entry.el), takesText, isSink: takesText && isKeySink(active),
      value: takesText && keys !== undefined ? valueOf(active) : '',
    };
  },
  stopMonitor() {
    stopMonitor();
    aimAt(null);
    noteDropdown(null);
  },
  report: () => currentMonitor()?.report(),
  /** @param {number} limit @param {boolean} loaded */
  async rest(limit, loaded) {
    const press = currentMonitor()?.press;
    if (!press || press === 'hit') {
      await rest(limit, loaded, press === 'hit' && !currentMonitor()?.edited.size && !focused()?.$matches('input,textarea,select'));
    }
    return currentMonitor()?.report();
  },
  endTyping: () => currentMonitor()?.typing?.end(),
  cancelPress: (/** @type {number} */ id) => currentMonitor()?.cancelPress(id ? actedElement(id) : document.documentElement),
  holdSubmit: (/** @type {number} */ id) => currentMonitor()?.holdSubmit(/** @type {HTMLInputElement} */ (actedElement(id))),
  resumeSubmit: () => currentMonitor()?.resumeSubmit?.(),
  /** @param {number} id @param {Point} point @param {boolean} check */
  outOfFrame(id, point, check) {
    const frame = /** @type {HTMLElement} */ (actedElement(id)), outer = outOfFrame(frame, point), hit = elementAt(outer.x, outer.y);
    return !check || hit === frame ? outer : { problem: 'is in a frame that ' + coverProblem(frame, hit) };
  },
  /** @param {number} x @param {number} y */
  titleAt(x, y) {
    const hit = elementAt(x, y);
    return hit ? titleOf(hit) : '';
  },
  /** @param {number} id @param {number} source @param {import('./drag.js').Place} place */
  dropPoint: (id, source, place) => dropPoint(lastKnown(source), actedElement(id), place),
  /** @param {number} id @param {number} source @param {import('./drag.js').Place} place */
  misplacement: (id, source, place) => misplacement(elementFor(source), elementFor(id), place),
  /** @param {number} id @param {boolean} sideways @param {number} pixels @param {number} screens */
  beginScroll(id, sideways, pixels, screens) {
    startMonitor(null, false);
    return { ...beginScroll(id ? elementFor(id) : null, sideways, pixels, screens), canvas: showsCanvas() };
  },

  beginUpload, addChunk, endFile, setInputFiles, detachedFileInput, watchFiles, receivedFiles, watchFolder, folderArrived,
  /** @param {number} id */
  uploadRoute(id) {
    const el = elementFor(id), input = fileInputOf(el);
    startMonitor(el, false);
    return {
      title: titleOf(el), input: input ? identify(input).id : 0, disabled: isDisabled(input ?? el),
      multiple: !!input && isFileInput(input) && input.multiple, dropzone: !!((listening.get(el) ?? 0) & LISTENS_DROP),
    };
  },
  dragFiles: (/** @type {number} */ id, /** @type {string} */ type) => dispatchDrag(elementFor(id), type),
};
