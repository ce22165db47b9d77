// Lists whose options are always on show: ARIA listboxes and groups of radio buttons.

import { closestDrawn, drawnParent, holds, queryDeep, referenced } from './dom.js';
import { identify } from './element_ids.js';
import { checkedState, controlRole } from './roles.js';
import { nextFrame } from './settle.js';
import { takeSnapshot } from './snapshot.js';

const GROUPS = '[role=listbox]:not(select),[role=radiogroup]';
const RADIOS = 'input[type=radio],[role=radio]';
const OTHER_FIELDS = 'input:not([type=radio],[type=hidden]),select,textarea,[role=combobox]';

/** @param {Element} el */
function holdsOnlyRadios(el) {
  const radios = queryDeep(el, RADIOS);
  return radios.length > 1 && new Set(radios.map(radio => radio.$getAttribute('name'))).size === 1 && !el.$querySelector(OTHER_FIELDS);
}

/** @param {Element} el */
export const isChoiceGroup = el => el.$matches(GROUPS) || el.$matches('fieldset,[role=group]') && holdsOnlyRadios(el);

/** The group that el is, is in, or is the caption of. @param {Element} el */
export function groupOf(el) {
  if (isChoiceGroup(el)) return el;
  if (el.$matches(RADIOS)) return closestDrawn(el, outer => isChoiceGroup(outer) || queryDeep(outer, RADIOS).length > 1);
  if (controlRole(el) || el.$matches(OTHER_FIELDS)) return null;
  const labelled = queryDeep(document, GROUPS).find(group => referenced(group, 'aria-labelledby').some(label => holds(label, el)));
  const near = [el, el.$nextElementSibling, drawnParent(el)];
  return labelled ?? near.find(other => other && other !== document.body && (other.$matches(GROUPS) || holdsOnlyRadios(other))) ?? null;
}

/** @param {Element} group or a native radio button, which stands for those of its name */
export function choicesIn(group) {
  const isMember = group instanceof HTMLInputElement
    ? (/** @type {Element} */ el) => el instanceof HTMLInputElement && el.name === group.name && el.form === group.form
    : (/** @type {Element} */ el) => holds(group, el);
  const lines = takeSnapshot(null).filter(line => /^(option|radio)$/.test(line.role) && isMember(line.el));
  const isStated = lines.some(({ el }) => el.$matches('input,[aria-selected],[aria-checked]'));
  const active = referenced(group, 'aria-activedescendant')[0];
  return {
    lines,
    multiple: group.$getAttribute('aria-multiselectable') === 'true',
    known: isStated || !!active,
    chosen: lines.filter(({ el }) => isStated ? el.$getAttribute('aria-selected') === 'true' || checkedState(el) === true : el === active)
      .map(line => ({ id: identify(line.el).id, name: line.name })),
  };
}

/** Shows more options of a list that draws only those in view, from its top. @param {Element} group @param {boolean} isFirst */
export async function scrollChoices(group, isFirst) {
  const pane = [group, group.$firstElementChild, drawnParent(group)]
    .find(el => el && el !== document.body && el.scrollHeight > el.clientHeight + 20 && getComputedStyle(el).overflowY !== 'visible');
  if (!pane) return false;
  const before = pane.scrollTop;
  pane.scrollTo({ top: isFirst && before ? 0 : before + pane.clientHeight, behavior: 'instant' });
  await nextFrame();
  return pane.scrollTop !== before;
}
