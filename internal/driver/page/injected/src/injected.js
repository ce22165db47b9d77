// The injected script: the methods that Go calls in a document. It runs in an isolated world, which the page cannot reach.

import './clobbering.js';
import { coverProblem, findClickPoint, outOfFrame, surfaceOf } from './actionability.js';
import { isVisible, setOnWhite } from './box.js';
import { firstNewLine } from './busy.js';
import { displayedTexts, wrapperOf } from './combobox.js';
import { LISTENS_DROP } from './constants.js';
import { metadataHTML, outline, sourceHTML, visibleContent } from './content.js';
import { candidatesFor, describeWithRivals, listed } from './describe.js';
import { adoptRoots, elementAt, focused } from './dom.js';
import { beforeOpening, findOption, holdsChoice, isOpen, scrollOptions, showsChoice } from './dropdown.js';
import { copyFrom, pasteInto } from './editors.js';
import { identify, lastKnown, liveEntry, noteAction, titleOf } from './element_ids.js';
import {
  chooseOptions, complaintsAbout, fieldOf, fileInputOf, isReadOnly, kindOf, setFormatted, submitButtonOf, takeFocus, typedValue, valueOf,
} from './fields.js';
import { highlight } from './highlight.js';
import { currentMonitor, startMonitor, stopMonitor } from './hit_target.js';
import { cssOf, factsOf, kindSelector, outerOf, showMarkers, xpathOf, xpathTag } from './inspect.js';
import { serialize } from './lines.js';
import { countSuspects, learn, listening, takeSuspects } from './listeners.js';
import { located, readLocator } from './locator.js';
import { request, webStorage } from './origin.js';
import { isShell, progress } from './progress.js';
import { expectMove, missedMove, nextPrompts } from './prompt_queue.js';
import { concealed, isConcealed, isDisabled, isFileInput } from './roles.js';
import { scrollPane, scrollRoom } from './scroll.js';
import { locate, query } from './selectors.js';
import { drawn, nextChange, nextFrame, rest, useTimerChannel } from './settle.js';
import { takeSnapshot } from './snapshot.js';
import { extractTable, lastingSelector, leadsOn } from './table.js';
import { detachedFileInput, folderArrived, receivedFiles, watchFiles, watchFolder } from './upload.js';
import { addChunk, beginUpload, dispatchDrag, endFile, setInputFiles } from './upload_fallback.js';
import { gatherRows } from './virtual_list.js';

/** Go reports any thrown string as STALE_REF. */
const GONE = 'the element is gone';

/** @param {number} id */
function entryFor(id) {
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
 * @param {{press?: boolean, focus?: 'all' | 'end' | 'only', edit?: boolean, force?: boolean}} need
 * @param {number} attempt
 */
async function prepare(id, need, attempt) {
  const entry = entryFor(id), { el } = entry, title = titleOf(el);
  if ((need.press || need.focus) && !need.force && isDisabled(el)) return { title, problem: 'is disabled' };
  let point = await findClickPoint(entry, attempt);
  entryFor(id);
  const { x, y, width, height } = surfaceOf(el).$getBoundingClientRect();
  if ('problem' in point && need.force && width && height) point = { x: x + width / 2, y: y + height / 2 };
  if ('problem' in point) return { title, ...point };
  noteAction(entry);
  startMonitor(el, !!need.press && !need.force);
  const problem =
    need.focus && (takeFocus(el, need.focus === 'all') || (need.edit && isReadOnly(el) && 'is read-only; if it has a picker, click it'));
  if (problem) return { title, problem };
  const kind = kindOf(el);
  return { title, ...point, kind, value: kind === 'other' || kind === 'dropdown' ? '' : valueOf(el), concealed: isConcealed(el) };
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
      return `${countSuspects()} ${document.title.replace(/\s+/g, ' ')}\n${serialize(lines)}`;
    },
    learn, takeSuspects, locate, prepare, nextChange, nextFrame, highlight, scrollRoom, metadataHTML, stopMonitor, setOnWhite,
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

    /** Starts to watch input that has no target of its own. */
    watch() {
      const active = focused();
      startMonitor(active, false);
      if (active && active !== document.body) noteAction(identify(active));
      return active instanceof HTMLIFrameElement ? identify(active, '').id : 0;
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
    /** @param {number} id @param {import('./actionability.js').Point} point @param {boolean} check */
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
      };
    },
    /** @param {number} id */
    read(id) {
      const el = actedElement(id);
      return { value: typedValue(el), connected: el.$isConnected, limit: Number(el.$getAttribute('maxlength')) };
    },
    leave: (/** @type {number} */ id) => /** @type {HTMLElement} */ (actedElement(id)).blur(),
    complaints: (/** @type {number} */ id) => complaintsAbout(actedElement(id)),
    holdsChoice: (/** @type {number} */ id, /** @type {string} */ text) => holdsChoice(actedElement(id), text),
    refocus: (/** @type {number} */ id, /** @type {boolean} */ all) => takeFocus(actedElement(id), all),
    conceal: (/** @type {number} */ id) => void concealed.add(elementFor(id)),
    setFormatted: (/** @type {number} */ id, /** @type {string} */ value) =>
      setFormatted(/** @type {HTMLInputElement} */ (actedElement(id)), value),
    choose: (/** @type {number} */ id, /** @type {string[]} */ wanted, /** @type {boolean} */ byKey) =>
      chooseOptions(/** @type {HTMLSelectElement} */ (actedElement(id)), wanted, byKey),
    paste: (/** @type {number} */ id, /** @type {string} */ text) => pasteInto(actedElement(id), text),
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
    scroll(id, sideways, pixels, screens) {
      startMonitor(null, false);
      return scrollPane(id ? elementFor(id) : null, sideways, pixels, screens);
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
    table(id, rows, signature) {
      const scope = id ? elementFor(id) : document.documentElement;
      return gatherRows(() => {
        const matched = rows ? query(rows, '') : null;
        return extractTable(matched && !matched.byName && matched.found.length > 1 ? matched.found : [scope], signature);
      });
    },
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
