// The injected script: the methods that Go calls in a document. It runs in an isolated world, which the page cannot reach.

import './clobbering.js';
import { aimAt, coverProblem, findClickPoint, outOfFrame, probe, surfaceOf } from './actionability.js';
import { isVisible } from './box.js';
import { firstNewLine } from './busy.js';
import { countUnlinked, takeUnlinked } from './canvas.js';
import { choicesIn, groupOf, scrollChoices } from './choices.js';
import { displayedTexts, wrapperOf } from './combobox.js';
import { LISTENS_DROP } from './constants.js';
import { metadataHTML, outline, sourceHTML, visibleContent, wholeTexts } from './content.js';
import { candidatesFor, describeWithRivals, listed } from './describe.js';
import { adoptRoots, elementAt, focused, holds } from './dom.js';
import { dropPoint, misplacement } from './drag.js';
import { beforeOpening, findOption, holdsChoice, isOpen, matchOption, scrollOptions, showsChoice } from './dropdown.js';
import { copyFrom, isRichText, pasteInto } from './editors.js';
import { identify, lastKnown, liveEntry, noteAction, titleOf, titleOfTarget } from './element_ids.js';
import {
  chooseOptions, complaintsAbout, fieldOf, fileInputOf, isReadOnly, kindOf, placeCaret, setFormatted, submitButtonOf, takeFocus, valueOf,
} from './fields.js';
import { highlight } from './highlight.js';
import { currentMonitor, startMonitor, stopMonitor } from './hit_target.js';
import { cssOf, factsOf, kindSelector, outerOf, showMarkers, xpathOf, xpathTag } from './inspect.js';
import { setOnWhite } from './legibility.js';
import { serialize } from './lines.js';
import { countSuspects, learn, listening, takeSuspects, unlearn } from './listeners.js';
import { located, readLocator } from './locator.js';
import { request, webStorage } from './origin.js';
import { isShell, progress } from './progress.js';
import { expectMove, missedMove, nextPrompts } from './prompt_queue.js';
import { canvasBoxes, repaint, roundBox } from './repaint.js';
import { concealed, isConcealed, isDisabled, isFileInput, isTextControl } from './roles.js';
import { beginScroll, endScroll, scrollEnded } from './scroll.js';
import { endsOf, selectedText, selectWords } from './selection.js';
import { locate, query } from './selectors.js';
import { awaitTimers, drawn, nextChange, nextFrame, rest, useTimerChannel, waitUntilQuiet } from './settle.js';
import { approach, rangeOf, trackOf } from './slider.js';
import { showsCanvas, takeSnapshot } from './snapshot.js';
import { findTable, lastingSelector, leadsOn } from './table.js';
import { tidy, withoutUnseen } from './text.js';
import { echoOf, isKeySink } from './typing.js';
import { detachedFileInput, folderArrived, receivedFiles, watchFiles, watchFolder } from './upload.js';
import { addChunk, beginUpload, dispatchDrag, endFile, setInputFiles } from './upload_fallback.js';
import { beginSweep, continueSweep, endSweep } from './virtual_list.js';

/** @typedef {import('./actionability.js').Point} Point */

/** Go reports any thrown string as STALE_REF. */
const GONE = 'the element is gone';
/** How long a page may take, in ms, to move the focus after a key or to correct a field after a blur. */
const KEY_TIMEOUT = 300;

/** A snapshot hands the id of an element that has been redrawn to its successor. @param {number} id */
function followRedraw(id) {
  if (lastKnown(id)?.$isConnected === false) takeSnapshot(null);
}

/** @param {number} id */
function entryFor(id) {
  followRedraw(id);
  const entry = liveEntry(id);
  if (!entry) throw GONE;
  return entry;
}

/** @param {number} id */
const elementFor = id => entryFor(id).el;

/** For reading back: an element may have changed or left because of what we did to it. @param {number} id */
function actedElement(id) {
  const el = lastKnown(id);
  if (!el) throw GONE;
  return el;
}

/**
 * Checks an element for input and starts to watch it.
 * @param {number} id
 * @param {{press?: boolean, focus?: 'all' | 'end' | 'only', edit?: boolean, force?: boolean, hover?: boolean}
 *   & {at?: Point, keys?: number}} need
 * @param {number} attempt
 */
async function prepare(id, need, attempt) {
  const entry = entryFor(id), { el } = entry, title = titleOfTarget(el);
  if ((need.press || need.focus) && !need.force && isDisabled(el)) return { title, problem: 'is disabled' };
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
  const isOption = el.$closest('[role=option],[role=listbox],[role^=menu],[role=gridcell]') !== null;
  const locked = isDisabled(el) || isReadOnly(el);
  return { title, ...point, kind, value, concealed: isConcealed(el), isOption, locked, canvas: showsCanvas() };
}

/** A field's state, or that of the boxes that its text was spread over. @param {number} id */
function readField(id) {
  const old = actedElement(id);
  followRedraw(id);
  const el = lastKnown(id) ?? old, typing = currentMonitor()?.typing, receivers = typing?.visited[0] === el ? typing.receivers : [el];
  return {
    value: receivers.map(valueOf).join(''), connected: receivers.every(field => field.$isConnected), focused: el === focused(),
    limit: receivers.length > 1 ? 0 : Number(el.$getAttribute('maxlength')),
  };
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

/** A new point to click, if an element has moved since it was prepared. @param {number} id */
function pointIfMoved(id) {
  const { el, rect } = entryFor(id), { x, y } = surfaceOf(el).$getBoundingClientRect();
  return rect && (rect.x !== x || rect.y !== y) ? probe(el, surfaceOf(el)).point : null;
}

/** @param {number} id */
function detailsOf(id) {
  const el = lastKnown(id);
  const names =
    el?.$getAttributeNames().filter(name => name !== 'class' && name !== 'style' && !(name === 'value' && isConcealed(el))) ?? [];
  return { tag: el?.$localName, attrs: Object.fromEntries(names.map(name => [name, el?.$getAttribute(name)?.slice(0, 200)])) };
}

/** @param {number} id @param {string} name */
function propertyOf(id, name) {
  const el = elementFor(id), live = /** @type {unknown} */ (Reflect.get(el, name));
  if (isConcealed(el) && /value|HTML/i.test(name)) return '***';
  if (name !== 'value' && name !== 'checked' && el.$hasAttribute(name)) return el.$getAttribute(name);
  return typeof live === 'object' || typeof live === 'function' || live === undefined || live === '' && name !== 'value' ? null : live;
}

/** @param {string} channel */
export function install(channel) {
  useTimerChannel(channel);
  return {
    /** @param {number} scope @param {Parameters<typeof showMarkers>[1] | null} markers */
    snapshot(scope, markers) {
      const lines = takeSnapshot(scope ? elementFor(scope) : null);
      if (markers) showMarkers(lines, markers);
      return `${countSuspects() + countUnlinked()} ${tidy(document.title)}\n${serialize(lines)}`;
    },
    takeUnlinked, unlearn,
    learn, takeSuspects, locate, prepare, nextChange, nextFrame, highlight, endScroll, metadataHTML, setOnWhite,
    afterKey, afterBlur, pointIfMoved, scrollEnded, awaitTimers, repaint, canvasBoxes, selectedText, read: readField,
    webStorage, request, progress, isShell, nextPrompts, expectMove, missedMove,
    title: () => document.title,
    pixelRatio: () => devicePixelRatio,
    element: actedElement,
    /** @param {Element} frame */
    frameOwner(frame) {
      adoptRoots(frame);
      return identify(frame, '').id;
    },
    property: propertyOf,
    details: (/** @type {number[]} */ ids) => ids.map(detailsOf),
    state: (/** @type {number} */ id) => ({ visible: isVisible(surfaceOf(elementFor(id))), disabled: isDisabled(elementFor(id)) }),

    stopMonitor() {
      stopMonitor();
      aimAt(null);
    },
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
    cancelPress: (/** @type {number} */ id) => currentMonitor()?.cancelPress(actedElement(id)),
    holdSubmit: (/** @type {number} */ id) => currentMonitor()?.holdSubmit(/** @type {HTMLInputElement} */ (actedElement(id))),
    resumeSubmit: () => currentMonitor()?.resumeSubmit?.(),
    wholeValue: (/** @type {number} */ id) => withoutUnseen(valueOf(elementFor(id))),
    useWholeText: (/** @type {number} */ id, /** @type {string} */ text) => void wholeTexts.set(elementFor(id), withoutUnseen(text)),
    /** The id of the element that has the focus, to give it back. */
    focusedID: () => identify(focused() ?? document.documentElement).id,
    focus: (/** @type {number} */ id) => /** @type {HTMLElement} */ (actedElement(id)).focus({ preventScroll: true }),
    echo: (/** @type {number} */ id) => echoOf(actedElement(id)),
    boxes: (/** @type {number[]} */ ids) => ids.map(id => roundBox(surfaceOf(actedElement(id)).$getBoundingClientRect())),
    selectWords: (/** @type {number} */ id, /** @type {string} */ words) => selectWords(actedElement(id), words),
    endsOf: (/** @type {number} */ id, /** @type {string} */ words) => endsOf(actedElement(id), words),
    range: (/** @type {number} */ id) => rangeOf(actedElement(id)),
    track: (/** @type {number} */ id) => trackOf(actedElement(id)),
    approach: (/** @type {number} */ id, /** @type {string} */ value) =>
      approach(/** @type {HTMLInputElement} */ (actedElement(id)), value),
    /** @param {number} id @param {number} source @param {import('./drag.js').Place} place */
    dropPoint: (id, source, place) => dropPoint(lastKnown(source), actedElement(id), place),
    /** @param {number} id @param {number} source @param {import('./drag.js').Place} place */
    misplacement: (id, source, place) => misplacement(elementFor(source), elementFor(id), place),
    /** The list that an element is, is in or is the caption of, or 0. @param {number} id */
    group(id) {
      const group = groupOf(elementFor(id));
      return group ? identify(group).id : 0;
    },
    scrollChoices: (/** @type {number} */ id, /** @type {boolean} */ isFirst) => scrollChoices(elementFor(id), isFirst),
    /** @param {number} id @param {string} wanted */
    choices(id, wanted) {
      const { lines, ...state } = choicesIn(elementFor(id)), exact = matchOption(lines, wanted, false);
      const found = exact.option ? exact : matchOption(lines, wanted, true);
      return { ...state, option: found.option && { id: found.option.id, name: found.option.name }, listed: found.listed };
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
    /** @param {number} id @param {Point} point @param {boolean} check */
    outOfFrame(id, point, check) {
      const frame = /** @type {HTMLElement} */ (actedElement(id)), outer = outOfFrame(frame, point), hit = elementAt(outer.x, outer.y);
      return !check || hit === frame ? outer : { problem: 'is in a frame that ' + coverProblem(frame, hit) };
    },
    /** @param {number} id */
    reveal(id) {
      const el = surfaceOf(elementFor(id));
      el.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
      return el.$getBoundingClientRect().toJSON();
    },
    drawn: (/** @type {number} */ id) => drawn(surfaceOf(elementFor(id))),
    /** @param {number} x @param {number} y */
    titleAt(x, y) {
      const hit = elementAt(x, y);
      return hit ? titleOf(hit) : '';
    },

    /** @param {number} id */
    field(id) {
      const el = fieldOf(elementFor(id)), entry = identify(el), suggests = entry.role === 'combobox' && kindOf(el) === 'line';
      // Where the choice is shown beside the input, what is typed is only a search.
      const searches = suggests && !!entry.line?.state.startsWith(' text=');
      return {
        id: entry.id, face: searches ? displayedTexts(wrapperOf(el)).join(', ') : '', suggests, searches, inForm: !!el.$closest('form'),
        clamps: el.$getAttribute('role') === 'spinbutton', kind: suggests && (isReadOnly(el) || !isVisible(el)) ? 'dropdown' : kindOf(el),
        title: titleOf(el), concealed: isConcealed(el), value: kindOf(el) === 'toggle' ? valueOf(el) : '',
        isSink: !suggests && isKeySink(el), isNative: isTextControl(el), isSpinner: entry.role === 'spinbutton',
      };
    },
    leave: (/** @type {number} */ id) => /** @type {HTMLElement} */ (actedElement(id)).blur(),
    complaints: (/** @type {number} */ id) => complaintsAbout(actedElement(id)),
    holdsChoice: (/** @type {number} */ id, /** @type {string} */ text) => holdsChoice(actedElement(id), text),
    refocus: (/** @type {number} */ id, /** @type {boolean} */ all) => takeFocus(actedElement(id), all ? 'all' : 'end'),
    conceal: (/** @type {number} */ id) => void concealed.add(elementFor(id)),
    setFormatted: (/** @type {number} */ id, /** @type {string} */ value) =>
      setFormatted(/** @type {HTMLInputElement} */ (actedElement(id)), value),
    choose: (/** @type {number} */ id, /** @type {string[]} */ wanted, /** @type {boolean} */ byKey) =>
      chooseOptions(/** @type {HTMLSelectElement} */ (actedElement(id)), wanted, byKey),
    paste: (/** @type {number} */ id, /** @type {string} */ text, /** @type {string} */ html) =>
      pasteInto(actedElement(id), text, html),
    copy: (/** @type {number} */ id) => copyFrom(actedElement(id)),
    /** The button to click to submit a field's form, or 0 if Enter does it or no one button does. @param {number} id */
    submitter(id) {
      const el = actedElement(id), button = submitButtonOf(el);
      return button ? identify(button).id : 0;
    },

    beforeOpening: (/** @type {number} */ id) => beforeOpening(elementFor(id)),
    findOption: (/** @type {number} */ id, /** @type {string} */ text, /** @type {boolean} */ loosely) =>
      findOption(actedElement(id), text, loosely),
    isOpen: (/** @type {number} */ id) => isOpen(actedElement(id)),
    scrollOptions: (/** @type {number} */ id) => scrollOptions(actedElement(id)),
    showsChoice: (/** @type {number} */ id, /** @type {number} */ option, /** @type {string} */ label) =>
      showsChoice(actedElement(id), lastKnown(option), label),

    /** @param {number} id */
    uploadRoute(id) {
      const el = elementFor(id), input = fileInputOf(el);
      startMonitor(el, false);
      return {
        title: titleOf(el), input: input ? identify(input).id : 0, disabled: isDisabled(input ?? el),
        multiple: !!input && isFileInput(input) && input.multiple, dropzone: !!((listening.get(el) ?? 0) & LISTENS_DROP),
      };
    },
    beginUpload, addChunk, endFile, setInputFiles, detachedFileInput, watchFiles, receivedFiles, watchFolder, folderArrived,
    dragFiles: (/** @type {number} */ id, /** @type {string} */ type) => dispatchDrag(elementFor(id), type),
    /** @param {number} id @param {boolean} sideways @param {number} pixels @param {number} screens */
    beginScroll(id, sideways, pixels, screens) {
      startMonitor(null, false);
      return { ...beginScroll(id ? elementFor(id) : null, sideways, pixels, screens), canvas: showsCanvas() };
    },

    content: (/** @type {number} */ id, /** @type {'text' | 'html'} */ format) =>
      visibleContent(id ? elementFor(id) : document.documentElement, format),
    source: (/** @type {number} */ id, /** @type {boolean} */ clean) => sourceHTML(id ? elementFor(id) : null, clean),
    outline: (/** @type {number} */ id, /** @type {number} */ depth) =>
      outline(id ? elementFor(id) : (document.body ?? document.documentElement), depth),
    links: () =>
      takeSnapshot(null).flatMap(({ el, name }) =>
        el instanceof HTMLAnchorElement && el.href && el.$hasAttribute('href') ? [{ text: name, href: el.href }] : [],
      ),
    /** @param {number} id @param {string} rows a selector that may match each row @param {string} signature */
    beginSweep(id, rows, signature) {
      const scope = id ? elementFor(id) : document.documentElement;
      return beginSweep(findTable(() => {
        const matched = rows ? query(rows, '') : null;
        return matched && !matched.byName && matched.found.length > 1 ? matched.found : [scope];
      }, signature));
    },
    continueSweep, endSweep,
    /** @param {number} owner a frame's element @param {number} id */
    showsFrame: (owner, id) => isVisible(elementFor(owner)) && (!id || holds(elementFor(id), elementFor(owner))),
    candidatesFor, firstNewLine, listed, located, readLocator,
    facts: (/** @type {number[]} */ ids, /** @type {boolean} */ withSelectors) => ids.map(id => factsOf(actedElement(id), withSelectors)),
    /** @param {string} selector @param {number} limit */
    keysOf: (selector, limit) => query(selector, '').found.slice(0, limit).map(el => identify(el).id),
    /** @param {number} x @param {number} y */
    keyAt(x, y) {
      const hit = elementAt(x, y);
      return hit ? identify(hit).id : 0;
    },
    // For scripts that Probe runs beside this one.
    kit: { cssOf, elementAt, identify, kindSelector, outerOf, query, xpathOf, xpathTag },
    sighting: (/** @type {number} */ id) => describeWithRivals(elementFor(id)),
    leadsOn: (/** @type {number} */ id) => leadsOn(elementFor(id)),
    lastingSelector: (/** @type {number} */ id) => lastingSelector(entryFor(id)),
  };
}
