// The injected script: the methods that Go calls in a document. It runs in an isolated world, which the page cannot reach.

import './clobbering.js';
import { aimAt, surfaceOf } from './actionability.js';
import { isVisible } from './box.js';
import { firstNewLine, newNotices } from './busy.js';
import { countUnlinked, takeUnlinked } from './canvas.js';
import { metadataHTML, outline, sourceHTML, visibleContent, wholeTexts } from './content.js';
import { candidatesFor, describeWithRivals, listed, toggleState } from './describe.js';
import { adoptRoots, elementAt, holds, outerOf } from './dom.js';
import { identify, lastKnown } from './element_ids.js';
import { fieldMethods } from './field_methods.js';
import { highlight } from './highlight.js';
import { inputMethods } from './input_methods.js';
import { cssOf, factsOf, kindSelector, showMarkers, xpathOf, xpathTag } from './inspect.js';
import { setOnWhite } from './legibility.js';
import { serialize } from './lines.js';
import { countSuspects, learn, takeSuspects, unlearn } from './listeners.js';
import { located, readLocator } from './locator.js';
import { actedElement, elementFor, entryFor } from './lookup.js';
import { request, send, webStorage } from './origin.js';
import { roundBox } from './repaint.js';
import { isConcealed, isDisabled } from './roles.js';
import { rangesOf } from './selection.js';
import { locate, query } from './selectors.js';
import { drawn, useTimerChannel } from './settle.js';
import { takeSnapshot } from './snapshot.js';
import { findTable, isPlainText, lastingSelector, leadsOn } from './table.js';
import { tidy, withoutUnseen } from './text.js';
import { beginSweep, continueSweep, endSweep } from './virtual_list.js';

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
    ...inputMethods, ...fieldMethods,
    learn, unlearn, takeSuspects, takeUnlinked, setOnWhite, locate, highlight, metadataHTML, webStorage, request, send,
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
    boxes: (/** @type {number[]} */ ids) => ids.map(id => roundBox(surfaceOf(actedElement(id)).$getBoundingClientRect())),
    /** @param {number} id */
    reveal(id) {
      const el = surfaceOf(elementFor(id));
      el.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
      return el.$getBoundingClientRect().toJSON();
    },
    drawn: (/** @type {number} */ id) => drawn(surfaceOf(elementFor(id))),

    useWholeText: (/** @type {number} */ id, /** @type {string} */ text) => void wholeTexts.set(elementFor(id), withoutUnseen(text)),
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
    candidatesFor, firstNewLine, listed, located, newNotices, readLocator,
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
    toggleState: (/** @type {number} */ id) => toggleState(elementFor(id)),
    /** @param {number} id @param {string} words */
    aimAtWords(id, words) {
      aimAt({ el: elementFor(id), words });
      return rangesOf(elementFor(id), words).length > 0;
    },
    pager: (/** @type {number} */ id) => ({ leadsOn: leadsOn(elementFor(id)), isPlain: isPlainText(elementFor(id)) }),
    lastingSelector: (/** @type {number} */ id) => lastingSelector(entryFor(id)),
  };
}
