// What kind of thing an element is, and what state it is in.

import { closestDrawn } from './dom.js';
import { drawnToggleRole, looksChecked, looksDisabled } from './hints.js';
import { quote, shorten, tidy, withoutUnseen } from './text.js';

const FIELD_ROLES = new Set(['textbox', 'searchbox', 'combobox', 'spinbutton', 'slider', 'listbox', 'radiogroup']);
const TOGGLE_ROLES = new Set(['checkbox', 'radio', 'switch', 'menuitemcheckbox', 'menuitemradio']);
const ARIA_CONTROLS = new Set([
  'button', 'link', 'tab', 'option', 'menuitem', 'treeitem', 'textbox', 'searchbox', 'combobox', 'spinbutton', 'slider', ...TOGGLE_ROLES,
]);
/** @type {Record<string, string | undefined>} */
const INPUT_ROLES = {
  button: 'button', submit: 'button', reset: 'button', image: 'button', file: 'button',
  checkbox: 'checkbox', radio: 'radio', range: 'slider', number: 'spinbutton', search: 'searchbox',
};
/** Inputs that take a value in a fixed format, and no typing. @type {Record<string, string | undefined>} */
export const FORMATS = {
  date: 'YYYY-MM-DD', time: 'HH:MM', 'datetime-local': 'YYYY-MM-DDTHH:MM', month: 'YYYY-MM', week: 'YYYY-Www', color: '#rrggbb',
};
export const CODE_EDITORS = '.monaco-editor,.cm-editor,.CodeMirror,.ace_editor';
export const MAX_VALUE_LENGTH = 200;
const MAX_OPTIONS = 12;

/** Fields that hold a password or a secret, even after the page reveals it. @type {WeakSet<Element>} */
export const concealed = new WeakSet();

/** @param {string} role */
export const isField = role => FIELD_ROLES.has(role);
/** @param {string} role */
export const isToggle = role => TOGGLE_ROLES.has(role);

/**
 * The role of an element that is a control by its tag or by ARIA, else ''.
 * @param {Element} el @param {string} [tag] @param {string | null} [aria]
 */
export function controlRole(el, tag = el.$localName, aria = el.$getAttribute('role')) {
  if (aria && ARIA_CONTROLS.has(aria)) return aria;
  if (aria && /[\sA-Z]/.test(aria)) {
    return controlRole(el, tag, aria.toLowerCase().split(/\s+/).find(one => ARIA_CONTROLS.has(one)) ?? null);
  }
  switch (tag) {
    case 'a': case 'area': return el.$hasAttribute('href') || el.$hasAttribute('xlink:href') ? 'link' : '';
    case 'button': case 'summary': return 'button';
    case 'textarea': return 'textbox';
    case 'input': return INPUT_ROLES[/** @type {HTMLInputElement} */ (el).type] ?? 'textbox';
    case 'select': return el.$hasAttribute('multiple') || /** @type {HTMLSelectElement} */ (el).size > 1 ? 'listbox' : 'combobox';
    case 'video': case 'audio': return el.$hasAttribute('controls') ? tag : '';
    default: return isEditingHost(el, tag) ? 'textbox' : '';
  }
}

/** @param {Element} el @param {string} tag */
function isEditingHost(el, tag) {
  if (tag === 'body' && document.designMode === 'on' || Reflect.get(el, 'editContext')) return true;
  return el.$hasAttribute('contenteditable') && el instanceof HTMLElement && el.isContentEditable && !el.$parentElement?.isContentEditable;
}

/** @param {Element} el @returns {el is HTMLInputElement | HTMLTextAreaElement} */
export function isTextControl(el) {
  return el instanceof HTMLTextAreaElement || el instanceof HTMLInputElement && isField(INPUT_ROLES[el.type] ?? 'textbox');
}

/** @param {Element} el @returns {el is HTMLInputElement} */
export function isFileInput(el) {
  return el instanceof HTMLInputElement && el.type === 'file';
}

/** @param {Element} el */
export function isConcealed(el) {
  if (el instanceof HTMLInputElement && (el.type === 'password' || el.autocomplete.endsWith('password') ||
    el.value && /^(disc|circle|square)$/.test(getComputedStyle(el).getPropertyValue('-webkit-text-security')))) concealed.add(el);
  return concealed.has(el);
}

/** @param {Element} el */
export function isDisabled(el) {
  return el.$matches(':disabled') || looksDisabled(el) ||
    closestDrawn(el, outer => outer.$matches('button:disabled,[aria-disabled=true],[inert]')) !== null;
}

/** @param {Element} el @returns {boolean | 'mixed'} */
export function checkedState(el) {
  if (el instanceof HTMLInputElement && (el.type === 'checkbox' || el.type === 'radio') && !el.$matches('[role=switch][aria-checked]')) {
    return el.indeterminate ? 'mixed' : el.checked;
  }
  const state = el.$getAttribute('aria-checked') ?? el.$getAttribute('aria-pressed');
  if (state === null && !controlRole(el) && drawnToggleRole(el)) return looksChecked(el);
  return state === 'mixed' ? state : state === 'true';
}

/** @param {string} value */
export function valueState(value) {
  if (!value) return '';
  return ` value=${quote(withoutUnseen(shorten(value, MAX_VALUE_LENGTH)))}` +
    (value.length > MAX_VALUE_LENGTH ? ` length=${value.length}` : '');
}

/** @param {HTMLSelectElement} select */
function selectState(select) {
  const options = [...select.options].filter(option => !option.hidden && !option.disabled).map(option => tidy(option.label));
  const listed = options.slice(0, MAX_OPTIONS).map(label => shorten(label, 40)).join('|');
  return valueState([...select.selectedOptions].map(option => tidy(option.label)).join(', ')) +
    ` options=${quote(listed)}` + (options.length > MAX_OPTIONS ? `+${options.length - MAX_OPTIONS}` : '');
}

/** @param {HTMLInputElement | HTMLTextAreaElement} field @param {string} name */
function textState(field, name) {
  const hint = tidy(field.placeholder), secret = isConcealed(field);
  let state = FORMATS[field.type] ? ` type=${field.type}` : '';
  if (field instanceof HTMLInputElement && field.type === 'range') state += ` range=${Number(field.min || 0)}..${Number(field.max || 100)}`;
  if (field.value) state += secret ? ' filled' : valueState(field.value);
  else if (hint && hint !== name) state += ` placeholder=${quote(shorten(hint, 60))}`;
  return field.readOnly ? state + ' readonly' : state;
}

/**
 * What follows a control's name on its line.
 * @param {Element} el @param {string} tag @param {string} role @param {string} name
 */
export function stateOf(el, tag, role, name) {
  let state = '';
  if (tag === 'input' || tag === 'textarea' || tag === 'select') {
    const field = /** @type {HTMLInputElement} */ (el);
    if (isToggle(role)) state = field.indeterminate ? ' mixed' : checkedState(el) ? ' checked' : '';
    else if (el instanceof HTMLSelectElement) state = selectState(el);
    else if (isFileInput(el)) state = ' type=file' + valueState([...el.files ?? []].map(file => file.name).join(', '));
    else if (isTextControl(el)) state = textState(el, name);
    if (field.required) state += ' required';
  }
  if (isToggle(role) && tag !== 'input' && !el.$hasAttribute('role')) {
    state += { true: ' checked', false: '', mixed: ' mixed' }[`${checkedState(el)}`];
  }
  if (tag !== 'a' && el.$matches(':disabled') || looksDisabled(el)) state += ' disabled';
  if (tag === 'summary') return state + (el.$parentElement?.$hasAttribute('open') ? ' expanded' : ' collapsed');
  for (const attribute of el.$getAttributeNames()) {
    if (!attribute.startsWith('aria-')) continue;
    const word = ariaState(el, attribute);
    if (word && !state.includes(word)) state += word;
  }
  return state;
}

/** @param {Element} el @param {string} attribute */
function ariaState(el, attribute) {
  const value = el.$getAttribute(attribute), word = attribute.slice('aria-'.length);
  switch (word) {
    case 'checked': case 'pressed': case 'selected': case 'disabled': case 'invalid': case 'required': case 'readonly':
      return value === 'true' ? ' ' + word : value === 'mixed' ? ' mixed' : '';
    case 'expanded': return value === 'true' ? ' expanded' : value === 'false' ? ' collapsed' : '';
    case 'current': return value && value !== 'false' ? ' current' : '';
    case 'valuenow': return el instanceof HTMLInputElement ? '' : valueState(el.$getAttribute('aria-valuetext') ?? value ?? '');
    default: return '';
  }
}
