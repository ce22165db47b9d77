// Dropdowns that a page builds itself. Their options are whatever opening them brings into sight.

import { isVisible } from './box.js';
import { COMBOBOXES, displayedTexts, wrapperOf } from './combobox.js';
import { deepText } from './css.js';
import { closestDrawn, focused, holds, referenced } from './dom.js';
import { identify } from './element_ids.js';
import { holdsMiddleOf } from './legibility.js';
import { isTextControl } from './roles.js';
import { takeSnapshot } from './snapshot.js';
import { quote, shorten, tidy } from './text.js';

/** @typedef {import('./lines.js').Line} Line */

const OPTION_ROLES = /^(option|menuitem\w*|treeitem)$/;
const PROMPTS = '[class*=placeholder i]';

/** What was in sight before the dropdown opened. @type {Set<Element>} */
let seenClosed = new Set();
/** @type {Set<Element>} */
let seenOpen = new Set();

/** Remembers the closed state, and says whether the dropdown is open already. @param {Element} el */
export function beforeOpening(el) {
  seenClosed = new Set(takeSnapshot(null).map(line => line.el));
  return el.$getAttribute('aria-expanded') === 'true' && optionLines(el).length > 0;
}

/** Whether options that opening brought into sight are still there. @param {Element} el */
export function isOpen(el) {
  const expanded = closestDrawn(el, outer => outer.$hasAttribute('aria-expanded'))?.$getAttribute('aria-expanded');
  const lines = optionLines(el);
  return expanded !== 'false' && lines.some(line => OPTION_ROLES.test(line.role) || seenOpen.has(line.el));
}

/** @param {Element} el */
function optionLines(el) {
  const lists = [...referenced(el, 'aria-controls'), ...referenced(el, 'aria-owns'), el];
  const face = el.$matches(COMBOBOXES) ? wrapperOf(el) : null;
  const lines = takeSnapshot(null).filter(
    line =>
      line.el !== el &&
      line.name &&
      !/^(scrollable|img|combobox|listbox|radiogroup)$/.test(line.role) &&
      !isTextControl(line.el) &&
      !(face && holds(face, line.el) && holdsMiddleOf(face.$getBoundingClientRect(), line.rect)),
  );
  const declared = lines.filter(line => OPTION_ROLES.test(line.role)), fresh = lines.filter(line => !seenClosed.has(line.el));
  const groups = [
    declared.filter(line => lists.some(list => holds(list, line.el))), fresh.filter(line => declared.includes(line)), fresh,
    el.$getAttribute('aria-expanded') === 'true' ? declared : [],
  ];
  return groups.find(group => group.length) ?? [];
}

/** The first text of an option, where a description follows it. @param {Element} el */
function leadingText(el) {
  const texts = document.createTreeWalker(el, NodeFilter.SHOW_TEXT);
  while (texts.nextNode() && !texts.currentNode.nodeValue?.trim());
  return tidy(texts.currentNode.nodeValue ?? '');
}

/** @param {Line[]} lines @param {string} wanted @param {boolean} loosely take a lone option that merely starts with it */
export function matchOption(lines, wanted, loosely) {
  const text = tidy(wanted), lower = text.toLowerCase();
  /** @type {((line: Line) => boolean)[]} */
  const tests = [
    line => line.name === text, line => line.name.toLowerCase() === lower,
    line => leadingText(line.el).toLowerCase() === lower,
    line => (line.el.$getAttribute('data-value') ?? line.el.$getAttribute('value')) === wanted,
    line => loosely && line.name.toLowerCase().startsWith(lower) && !/[\p{L}\d]/u.test(line.name.charAt(lower.length)),
  ];
  const found = tests.map(test => lines.filter(test)).find(group => group.length) ?? [];
  const option = found.length === 1 || found.every(line => line.name === found[0]?.name) ? found[0] : undefined;
  return { option, listed: (found.length ? found : lines).slice(0, 20).map(line => quote(shorten(line.name, 40))).join(', ') };
}

/** @param {Element} el @param {string} wanted @param {boolean} loosely */
export function findOption(el, wanted, loosely) {
  const lines = optionLines(el), { option, listed } = matchOption(lines, wanted, loosely);
  seenOpen = new Set(lines.map(line => line.el));
  const isListed = !!option && listsChoice(el, option.name) && (option.el.ariaSelected === 'true' || listsOnly(el, lines));
  const active = focused();
  const search =
    active &&
    isTextControl(active) &&
    !active.readOnly &&
    (holds(el.$matches(COMBOBOXES) ? wrapperOf(el) : el, active) || !seenClosed.has(active))
      ? active
      : // A click on the wrapper of ARIA 1.1 need not focus the input inside it.
        [...el.$querySelectorAll('input')].find(input => isTextControl(input) && !input.readOnly && !input.disabled && isVisible(input));
  return {
    id: option ? identify(option.el).id : 0,
    label: option ? leadingText(option.el) || option.name : '',
    chosen: !!option && (isChosen(option.el) || isListed),
    search: search ? identify(search).id : 0,
    listed,
  };
}

/**
 * Whether the dropdown shows that choice already. In one that takes several, choosing it again would undo it.
 * @param {Element} el @param {string} wanted
 */
export function holdsChoice(el, wanted) {
  return choiceTexts(el).includes(tidy(wanted).toLowerCase());
}

/** What a dropdown shows, in lower case, apart from its prompt. @param {Element} el */
const choiceTexts = el => el.$matches(COMBOBOXES) ? displayedTexts(wrapperOf(el), PROMPTS).map(text => text.toLowerCase()) : [];

/** A prompt or a single choice may have commas too, so this alone proves nothing. @param {Element} el @param {string} label */
const listsChoice = (el, label) => choiceTexts(el).some(text => text.split(', ').includes(label.toLowerCase()));

/** Whether all that a dropdown shows are names of options. @param {Element} el @param {Line[]} options */
const listsOnly = (el, options) =>
  choiceTexts(el).flatMap(text => text.split(', ')).every(part => options.some(({ name }) => name.toLowerCase() === part));

/** A long list draws only the options near its scroll position. Says whether it moved. @param {Element} el */
export function scrollOptions(el) {
  const list = closestDrawn(
    optionLines(el)[0]?.el ?? null,
    outer => outer.scrollHeight > outer.clientHeight + 20 && getComputedStyle(outer).overflowY !== 'visible',
  );
  if (!list || list === document.body || list === document.documentElement) return false;
  const before = list.scrollTop;
  list.scrollBy({ top: list.clientHeight, behavior: 'instant' });
  return list.scrollTop > before;
}

/** aria-selected is left out: many lists put it on the option that is merely highlighted. @param {Element} option */
function isChosen(option) {
  return option.$matches('[aria-checked=true],.checked,[aria-multiselectable=true] [aria-selected=true],:has(input:checked)');
}

/**
 * Whether the page shows that the option was taken: on the option, or in or beside the dropdown.
 * @param {Element} el @param {Element | undefined} option @param {string} label
 */
export function showsChoice(el, option, label) {
  if (option?.$isConnected && isChosen(option) || holdsChoice(el, label) || listsChoice(el, label)) return true;
  const lower = label.toLowerCase(), open = option !== undefined && isVisible(option);
  if (
    isTextControl(el) &&
    !open &&
    el.value &&
    (el.value.toLowerCase().includes(lower) || tidy(option ? deepText(option) : '').includes(el.value))
  ) {
    return true;
  }
  const around = (el.$matches(COMBOBOXES) ? wrapperOf(el) : el).$parentElement?.$parentElement?.$parentElement ?? document.body;
  return takeSnapshot(null).some(line => !(option && holds(option, line.el)) && !OPTION_ROLES.test(line.role) &&
    (holds(el, line.el) || line.el.$contains(el) || holds(around, line.el) && !(open && isTextControl(line.el))) &&
    (line.name + line.state).toLowerCase().includes(lower));
}
