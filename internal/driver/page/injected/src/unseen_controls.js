// Controls that are transparent, and that a person uses all the same: by the focus, or through what is painted at their place.

import { overlaps } from './box.js';
import { parseColor } from './color.js';
import { isBacking } from './combobox.js';
import { drawnParent, focused, queryDeep } from './dom.js';
import { holdsMiddleOf } from './legibility.js';
import { givenName, labelsOf } from './names.js';
import { controlRole, isField } from './roles.js';
import { hasStandIn, hostOfSink } from './stand_in.js';
import { tidy } from './text.js';

/**
 * @typedef {import('./box.js').Box} Box
 * @typedef {import('./snapshot_builder.js').SnapshotBuilder} SnapshotBuilder
 */

const CONTROLS = 'a[href],button,input,select,textarea,[role],[contenteditable]';
const MAX_CONTROLS = 300;
const MAX_HOST_DEPTH = 5;
const MAX_HOST_HEIGHT = 120;
/** The label of a row's button is short. A longer one is text that nobody sees. */
const MAX_LABEL_LENGTH = 30;

/** Whether a canvas or a picture beside an element lies at its place. @param {Element} el @param {DOMRect} rect */
export function isOverPicture(el, rect) {
  for (let outer = drawnParent(el), height = 0; outer && height < MAX_HOST_DEPTH; outer = drawnParent(outer), height++) {
    if (queryDeep(outer, 'canvas,img,video').some(picture => holdsMiddleOf(picture.$getBoundingClientRect(), rect))) return true;
    if (outer === document.body) break;
  }
  return false;
}

/** Whether a row or a field's frame holds the place. @param {Box | null} box @param {DOMRect} rect */
function isInPaintedBox(box, rect) {
  for (let height = 0; box && height < MAX_HOST_DEPTH && box.el !== document.body; box = box.parent, height++) {
    const { el, style } = box, area = el.$getBoundingClientRect();
    if (area.height > MAX_HOST_HEIGHT) return false;
    const isPainted = style.borderWidth !== '0px' || parseColor(style.backgroundColor)[3] > 0 ||
      el.$matches('li,tr,[role=row],[role=group]');
    if (isPainted && holdsMiddleOf(area, rect)) return true;
  }
  return false;
}

/** @param {SnapshotBuilder} builder @param {Element} el @param {Element} root the outermost transparent element @param {Box} parent */
function addIfUsed(builder, el, root, parent) {
  const role = controlRole(el), tag = el.$localName;
  if (!role || el === builder.wrapped || isBacking(el) || !el.$checkVisibility({ visibilityProperty: true })) return;
  if (hasStandIn(el) && labelsOf(el).length && role !== 'slider') return; // its label has the line
  const hasFocus = el === focused(), host = tag === 'textarea' || hasFocus && role === 'textbox' ? hostOfSink(el) : null;
  // A terminal takes its keys in a field at the cursor.
  const isSink = !!host && (hasFocus || !!host.$querySelector('canvas') || el.$hasAttribute('aria-label'));
  const rect = (isSink ? host : el).$getBoundingClientRect(), content = isField(role) ? '' : tidy(el.$textContent);
  if (!isSink && !hasFocus) {
    if (!overlaps(rect, parent.clip) || getComputedStyle(el).pointerEvents === 'none') return;
    // A transparent input lies over a picture of itself.
    const isBare = el === root && (tag === 'select' || hasStandIn(el));
    const isShort = (givenName(el, true) || content).length <= MAX_LABEL_LENGTH;
    if (!isBare && !(isShort && isInPaintedBox(parent, rect)) && !isOverPicture(root, rect)) return;
  }
  const line = builder.out.add(role, '', el, rect);
  line.isTransparent = true;
  builder.finish(line, tag, { content, hidesValue: tag !== 'select' && !hasStandIn(el) });
}

/** @param {SnapshotBuilder} builder @param {Element} root @param {Box} parent */
export function addTransparentControls(builder, root, parent) {
  const controls = controlRole(root) ? [root] : [...root.$querySelectorAll(CONTROLS)].slice(0, MAX_CONTROLS);
  for (const el of controls) addIfUsed(builder, el, root, parent);
}
