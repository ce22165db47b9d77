// The lines of elements that are controls by their tag or their role.

import { boxOf, isVisible, NOWHERE, overlaps, paintedRect } from './box.js';
import { isChoiceGroup } from './choices.js';
import { backingOf, displayedTexts } from './combobox.js';
import { plainText } from './content.js';
import { hasWords, MAX_NAME_LENGTH } from './control_line.js';
import { focused, referenced } from './dom.js';
import { editorText } from './editors.js';
import { identify } from './element_ids.js';
import { holdsMiddleOf, isLegible, paintsAnything } from './legibility.js';
import { givenName, labelsOf, spokenText, tooltip } from './names.js';
import { addContent } from './regions.js';
import { controlRole, isConcealed, isField, isTextControl, valueState } from './roles.js';
import { hasStandIn, pictureOf } from './stand_in.js';
import { quote, shorten, tidy } from './text.js';
import { addTransparentControls, isOverPicture } from './unseen_controls.js';

/**
 * @typedef {import('./box.js').Box} Box
 * @typedef {import('./snapshot_builder.js').OpenControl} OpenControl
 * @typedef {import('./snapshot_builder.js').SnapshotBuilder} SnapshotBuilder
 */

/** A button under a cover may only be waiting for a spinner. With more words than a label has, it is hidden text. */
const MAX_COVERED_LABEL = 30;

/**
 * A control whose content is its value, or is the browser's.
 * @param {SnapshotBuilder} builder @param {Box} box @param {string} tag @param {string} role
 */
export function addField(builder, box, tag, role) {
  const { el } = box, rect = el.$getBoundingClientRect(), isInSight = overlaps(rect, box.clip);
  const isHidden = !(isInSight && rect.width >= 3 && rect.height >= 3) && hasStandIn(el);
  builder.drawn++;
  if (isHidden && labelsOf(el).length && role !== 'slider') {
    if (labelsOf(el).some(isVisible) || !isInSight) return; // its label has the line
  } else if (!isInSight && !(isHidden && rect.height > 0 && isVisible(pictureOf(el)))) {
    if (el === focused() || tag === 'textarea') addTransparentControls(builder, el, box.parent ?? box);
    return;
  }
  const isCodeEditor = builder.editors.has(el), content = isNative(tag) || role !== 'textbox' ? '' : editorText(el, !isCodeEditor);
  const hidesValue = isTextControl(el) && el.value !== '' && el.type !== 'range' && el.type !== 'color' && !isLegible(box, rect);
  builder.finish(builder.out.add(role, '', el, rect), tag, { content, hidesValue, isCodeEditor });
}

/**
 * Adds the visible words that a control owns from elsewhere. A popup or a subtree is no part of a name.
 * @param {Element} el @param {string} role @param {string} content
 */
function withOwned(el, role, content) {
  if (!el.$hasAttribute('aria-owns') || isField(role) || el.$matches('[aria-haspopup],[aria-expanded]')) return content;
  const owned = referenced(el, 'aria-owns').filter(other => !el.$contains(other) && !other.$matches('[role],[aria-hidden=true]'));
  return shorten(tidy([content, ...owned.map(boxOf).map(box => box ? plainText(box) : '')].join(' ')), MAX_NAME_LENGTH);
}

/** A control whose content is its name. @param {SnapshotBuilder} builder @param {Box} box @param {string} tag @param {string} role */
export function addControl(builder, box, tag, role) {
  const { el } = box, { out, control: outer } = builder, rect = paintedRect(el), isInSight = overlaps(rect, box.clip);
  const line = out.add(role, '', el, rect), start = out.all.length, { joiner, voice } = out, drawnBefore = ++builder.drawn;
  /** @type {OpenControl} */
  const control = { role, aside: '', label: tidy(el.$getAttribute('aria-label') ?? '') };
  builder.control = role === 'combobox' ? null : control;
  builder.pointer = true;
  out.joiner = ' ';
  out.voice = '';
  if (isInSight) box.textAt = rect;
  if (isInSight || el.$firstElementChild) builder.children(box, tag);
  out.flush();
  builder.control = outer;
  out.joiner = joiner;
  out.voice = voice;
  const hasField = out.all.length > start + 1 && out.all.slice(start).some(inner => isField(inner.role));
  const taken = out.takeText(start), aside = tidy(control.aside);
  const content = hasField && taken ? spokenText(el) : withOwned(el, role, taken);
  // A link around floated content has no size itself.
  const isDrawn = isInSight || builder.drawn > drawnBefore && box.clip !== NOWHERE;
  const isBlank = !content && !aside && out.all.length === start && !isField(role) && isDrawn && !isPaintedControl(box, rect);
  const isCovered = control.cover &&
    (content.length > MAX_COVERED_LABEL || role === 'link' && getComputedStyle(control.cover).position !== 'fixed');
  if (isDrawn && !isBlank && !isCovered) builder.finish(line, tag, { content, aside });
  else out.all.length = start - 1;
}

/** @param {SnapshotBuilder} builder @param {Box} box @param {string} tag @param {string | null} aria @param {OpenControl} control */
export function addPartOfControl(builder, box, tag, aria, control) {
  const { el } = box, { out } = builder, isPicture = tag === 'img' || tag === 'svg';
  const isHidden = el.$getAttribute('aria-hidden') === 'true';
  // A control with a label of its own takes no name from its parts, so their visible words are all that matters.
  const isOverruled = !!control.label && el.$hasAttribute('aria-label') &&
    (hasWords(el.$textContent) || !!el.$querySelector('a,button,[role=button]'));
  const label = isHidden || isPicture || tag === 'slot' || isOverruled ? '' : givenName(el, false);
  if (!isHidden && !label) {
    const textsBefore = out.texts;
    addContent(builder, box, tag, aria, false);
    const title = out.texts === textsBefore && !isPicture && el.$getAttribute('title');
    if (title && paintsAnything(el)) out.text(` ${title} `, el, el.$getBoundingClientRect());
    return;
  }
  const words = isPicture && !el.$querySelector('text') ? '' : out.aside(() => builder.children(box, tag));
  // An icon often repeats the label of its control.
  if (label && label !== control.label && (words || paintsAnything(el))) out.text(` ${label} `, el, el.$getBoundingClientRect());
  if (!label.includes(words)) control.aside += ' ' + words;
}

/**
 * One line for all that a combobox's wrapper displays, except its buttons. An open list keeps its own.
 * @param {SnapshotBuilder} builder @param {Box} box @param {string} tag @param {Element} field
 */
export function addDropdown(builder, box, tag, field) {
  const { out, wrapped } = builder, rect = box.el.$getBoundingClientRect();
  if (!overlaps(rect, box.clip)) return;
  const line = out.add('combobox', '', field, rect), start = out.all.length;
  const face = shorten(displayedTexts(box.el).join(', '), MAX_NAME_LENGTH);
  builder.wrapped = field;
  builder.children(box, tag);
  out.flush();
  builder.wrapped = wrapped;
  /** @param {import('./lines.js').Line} inner */
  const isButton = inner => inner.role === 'button' || inner.id && /^ hint="[^"]*(remove|delete)/i.test(inner.state);
  out.all.push(...out.all.splice(start).filter(inner => isButton(inner) || inner.el.$closest('label') || !holdsMiddleOf(rect, inner.rect)));
  builder.finish(line, field.$localName, { content: '' });
  const backing = backingOf(box.el);
  const name =
    (backing && givenName(backing, true)) || tidy(face && line.name.endsWith(face) ? line.name.slice(0, -face.length) : line.name);
  line.name = name;
  if (!name) builder.unnamed.set(line, '');
  else if (backing) builder.unnamed.delete(line);
  // Beside an input, it may be a choice or a prompt.
  if (face) line.state = ` ${field.$localName === 'input' ? 'text' : 'value'}=${quote(face)}${line.state}`;
  // In ARIA 1.1 the role is on a wrapper, and the value in a plain input inside it.
  const typed = face
    ? undefined
    : [...field.$querySelectorAll('input')].find(input => isTextControl(input) && input.value && isVisible(input));
  if (typed) line.state = (isConcealed(typed) ? ' filled' : valueState(typed.value)) + line.state;
  line.state = line.state.replace(' readonly', '').replace(' collapsed', '');
  identify(field).rect = null;
}

/**
 * A named list that is always open is a field of its own.
 * @param {SnapshotBuilder} builder @param {Box} box @param {string} tag @param {string | null} aria
 */
export function addChoices(builder, box, tag, aria) {
  const { el } = box, legend = tag === 'fieldset' ? el.$querySelector(':scope>legend') : null;
  const isPopup = aria === 'listbox' && !!el.id && !!document.$querySelector(`[aria-expanded][aria-controls~="${CSS.escape(el.id)}"]`);
  const wrapsGroup = !!legend && !!el.$querySelector('[role=radiogroup][aria-label],[role=radiogroup][aria-labelledby]');
  const isOwnField = legend || givenName(el, false) || el.$matches('[tabindex="0"]');
  if (!isPopup && !wrapsGroup && !builder.control && isOwnField && isChoiceGroup(el)) {
    const line = builder.out.add(aria === 'listbox' ? aria : 'radiogroup', '', el, el.$getBoundingClientRect());
    builder.finish(line, tag, { content: '' });
  }
  builder.children(box, tag);
}

/**
 * A checkbox or a file input is often hidden, and its label drawn in its place.
 * @param {SnapshotBuilder} builder @param {Box} box @param {string} tag
 */
export function addLabel(builder, box, tag) {
  const control = /** @type {HTMLLabelElement} */ (box.el).control, rect = box.el.$getBoundingClientRect();
  if (control && hasStandIn(control) && !control.$matches('[type=range]') && labelsOf(control).find(isVisible) === box.el) {
    builder.finish(builder.out.add(controlRole(control), '', control, rect), 'input', { content: '' });
  }
  builder.children(box, tag);
}

/** @param {string} tag */
export const isNative = tag => tag === 'input' || tag === 'textarea' || tag === 'select';

/**
 * Whether a control with no words is seen all the same. One with no label either has nothing to hide.
 * @param {Box} box @param {DOMRect} rect
 */
function isPaintedControl({ el, positioned }, rect) {
  if (paintsAnything(el) || el === focused() || !el.$textContent.trim() && (positioned || !givenName(el, true) && !tooltip(el))) {
    return true;
  }
  return isOverPicture(el, rect);
}
