// Finds the element for an id that Go has passed.

import { lastKnown, liveEntry } from './element_ids.js';
import { takeSnapshot } from './snapshot.js';

/** Go reports any thrown string as STALE_REF. */
const GONE = 'the element is gone';

/** A snapshot hands the id of an element that has been redrawn to its successor. @param {number} id */
export function followRedraw(id) {
  if (lastKnown(id)?.$isConnected === false) takeSnapshot(null);
}

/** @param {number} id */
export function entryFor(id) {
  followRedraw(id);
  const entry = liveEntry(id);
  if (!entry) throw GONE;
  return entry;
}

/** @param {number} id */
export const elementFor = id => entryFor(id).el;

/** For reading back: an element may have changed or left because of what we did to it. @param {number} id */
export function actedElement(id) {
  const el = lastKnown(id);
  if (!el) throw GONE;
  return el;
}
