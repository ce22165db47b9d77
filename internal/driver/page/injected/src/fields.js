// Getting a field ready for input, and reading it back.

import { isVisible } from './box.js';
import { isChoiceGroup } from './choices.js';
import { COMBOBOXES, isBacking, widgetFor } from './combobox.js';
import { LISTENS_CLICK } from './constants.js';
import { focused, holds, queryDeep, referenced } from './dom.js';
import { codeEditorOf, editContextOf, editorText, isRichText, keyboardOf } from './editors.js';
import { knownRole, titleOf } from './element_ids.js';
import { listening } from './listeners.js';
import { checkedState, CODE_EDITORS, controlRole, FORMATS, isFileInput, isTextControl, isToggle } from './roles.js';
import { quote, shorten, tidy } from './text.js';

const EDITABLE = `input:not([type=hidden]),textarea,select,[contenteditable]:not([contenteditable=false]),${CODE_EDITORS}`;
const FIELDS = `${EDITABLE},${COMBOBOXES},[role=slider],[role=spinbutton]`;

/** The field that is meant by its label, its wrapper, or itself. @param {Element} el @returns {Element} */
export function fieldOf(el) {
  const editor = codeEditorOf(el);
  if (editor) return editor;
  if (isBacking(el)) return widgetFor(el) ?? el;
  if (el.$matches(FIELDS) || isRichText(el) || isToggle(knownRole(el)) || isChoiceGroup(el)) return el;
  const control = el.$closest('label')?.control ?? el.$parentElement?.$closest(COMBOBOXES);
  if (control) return fieldOf(control);
  // A label that is tied to nothing means the one field in its group.
  for (
    let /** @type {Element | null} */ group = el, height = 0;
    group && group !== document.body && height < (el.$closest('label') ? 4 : 1);
    group = group.$parentElement, height++
  ) {
    const fields = queryDeep(group, FIELDS).filter(field => field.$checkVisibility() && !isBacking(field));
    const [first, second] = new Set(fields.map(field => codeEditorOf(field) ?? field.$parentElement?.$closest(COMBOBOXES) ?? field));
    if (first) return second ? el : first;
  }
  return el;
}

/** @param {Element} el */
export function kindOf(el) {
  if (el.$matches(CODE_EDITORS)) return 'code';
  if (el instanceof HTMLSelectElement) return 'select';
  if (isFileInput(el)) return 'file';
  if (isTextControl(el) && el.type === 'range') return 'slider';
  if (isTextControl(el)) return FORMATS[el.type] ? 'format' : el.$localName === 'textarea' ? 'lines' : 'line';
  if (isRichText(el)) return 'rich';
  const role = knownRole(el);
  if (role === 'slider' || role === 'spinbutton') return 'slider';
  if (isToggle(role) || el.$hasAttribute('aria-pressed')) return 'toggle';
  if (isChoiceGroup(el)) return 'choices';
  return role === 'combobox' || el.$hasAttribute('aria-haspopup') ? 'dropdown' : 'other';
}

/** @param {Element} el */
export function valueOf(el) {
  if (el instanceof HTMLSelectElement) return [...el.selectedOptions].map(option => option.index).join();
  if (isFileInput(el)) return [...el.files ?? []].map(file => file.name).join('\n');
  if (kindOf(el) === 'slider' && !isTextControl(el)) return el.$getAttribute('aria-valuenow') ?? '';
  if (kindOf(el) === 'toggle') return String(checkedState(el));
  return isTextControl(el) ? el.value : editorText(el);
}

/**
 * Focuses a field and selects its text, or puts the caret at its end, or with 'only' leaves a selection alone.
 * Returns what is in the way, if anything.
 * @param {Element} el @param {'all' | 'end' | 'only'} caret
 */
export function takeFocus(el, caret) {
  const hadFocus = holds(el, focused());
  const input = el.$matches(CODE_EDITORS) ? keyboardOf(el) : el;
  if (input instanceof HTMLElement || input instanceof SVGElement) input.focus({ preventScroll: true });
  const active = focused();
  if (!active || !holds(el, active) && !(active instanceof HTMLElement && active.isContentEditable && holds(active, el))) {
    return active && active !== document.body ? `gives its focus away to ${titleOf(active)}` : 'does not take the keyboard focus';
  }
  if (caret !== 'only' || !hadFocus) placeCaret(el, caret === 'all');
  return '';
}

/** @param {Element} el @param {boolean} selectAll */
export function placeCaret(el, selectAll) {
  if (isTextControl(el)) {
    if (selectAll) el.select();
    else if (el.selectionStart !== null) el.setSelectionRange(el.value.length, el.value.length);
    else getSelection()?.modify('move', 'forward', 'lineboundary');
  } else if (kindOf(el) === 'rich') {
    const context = editContextOf(el);
    context?.updateSelection(selectAll ? 0 : context.text.length, context.text.length);
    getSelection()?.selectAllChildren(el);
    if (!selectAll) getSelection()?.collapseToEnd();
  }
}

/** Checked after the focus, on which some fields stop being read-only. @param {Element} el */
export function isReadOnly(el) {
  return isTextControl(el) && el.readOnly || el.$getAttribute('aria-readonly') === 'true';
}

/** @param {Element} el */
export function announceChange(el) {
  el.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  el.dispatchEvent(new Event('change', { bubbles: true }));
}

/**
 * Sets a date, time, colour or stepless range, whose keys differ by locale. Returns what is wrong with the value, if anything.
 * @param {HTMLInputElement} el @param {string} value
 */
export function setFormatted(el, value) {
  const trial = /** @type {HTMLInputElement} */ (el.cloneNode());
  trial.value = value;
  if (value && !trial.value || el.type === 'color' && trial.value !== value.toLowerCase()) {
    return `takes a value of the form ${FORMATS[el.type] ?? ''}`;
  }
  el.value = value;
  announceChange(el);
  return '';
}

/**
 * Chooses options of a <select> by label or value. A lone choice is left one arrow key away, where
 * keys are allowed, so that the page gets a trusted change.
 * @param {HTMLSelectElement} el @param {string[]} wanted @param {boolean} byKey
 */
export function chooseOptions(el, wanted, byKey) {
  const options = [...el.options];
  const usable = options.filter(option => !option.$matches(':disabled') && !option.hidden && option.style.display !== 'none');
  if (wanted.length > 1 && !el.multiple) return { refusal: 'takes one option, not several' };
  /** @type {HTMLOptionElement[]} */
  const chosen = [];
  for (const text of wanted) {
    const option = options.find(o => tidy(o.label) === tidy(text)) ?? options.find(o => o.value === text) ??
      options.find(o => tidy(o.label).toLowerCase() === tidy(text).toLowerCase());
    if (!option || !usable.includes(option)) {
      const near = usable.filter(o => o.label.toLowerCase().includes(text.toLowerCase()));
      const listed = (near.length ? near : usable).slice(0, 30).map(o => quote(shorten(tidy(o.label), 40))).join(', ');
      return { missing: option ? `has the option ${quote(text)} disabled` : `has no option ${quote(text)}; it has ${listed || 'none'}` };
    }
    chosen.push(option);
  }
  const value = options.filter(option => chosen.includes(option)).map(option => option.index).join();
  const at = chosen[0] ? usable.indexOf(chosen[0]) : -1, neighbour = usable[at - 1] ?? usable[at + 1];
  if (value === valueOf(el)) return { value };
  // A list that listens for the mouse draws its own options, and would open them at a key too.
  const drawsOwnList = (listening.get(el) ?? 0) & LISTENS_CLICK;
  if (byKey && !drawsOwnList && neighbour && !el.multiple && el.size <= 1 && focused() === el && isVisible(el)) {
    neighbour.selected = true;
    return { value, key: at > 0 ? 'ArrowDown' : 'ArrowUp' };
  }
  for (const option of options) option.selected = chosen.includes(option);
  announceChange(el);
  return { value };
}

/** The file input that el is, labels or contains. @param {Element} el */
export function fileInputOf(el) {
  const control = el.$closest('label')?.control, inner = queryDeep(el, 'input[type=file]');
  return [el, control, inner.length === 1 ? inner[0] : null].find(input => input && isFileInput(input)) ?? null;
}

/**
 * Enter in a one-line field submits its form, or is what a script waits for. Any other field needs
 * the button, and where there are several, the page's own order does not say which.
 * @param {Element} el
 */
export function submitButtonOf(el) {
  const form = el.$closest('form'),
    controls = form ? queryDeep(document, 'button,input').filter(control => /** @type {HTMLButtonElement} */ (control).form === form) : [];
  const buttons = controls.filter(button => /^(submit|image)$/.test(/** @type {HTMLButtonElement} */ (button).type) && isVisible(button));
  const declared = buttons.filter(button => button.$hasAttribute('type')), usable = buttons.filter(button => !button.$matches(':disabled'));
  const only = [buttons, declared, usable].find(group => group.length === 1)?.[0];
  return el.$matches('input') && controlRole(el) !== 'combobox' && isTextControl(el) && !only?.$matches(':disabled') ? null : only ?? null;
}

/** What a form's own script has marked as wrong, each with the message that goes with it. @param {Element} field one of the form's */
export function complaintsAbout(field) {
  const form = field.$isConnected ? field.$closest('form') : null;
  return (form ? queryDeep(form, '[aria-invalid=true]') : []).filter(el => el.$checkVisibility()).slice(0, 5).map(el => {
    const message = tidy(
      [...referenced(el, 'aria-errormessage'), ...referenced(el, 'aria-describedby')]
        .filter(isVisible)
        .map(note => note.$textContent)
        .join(' '),
    );
    return `${titleOf(el)} ${message ? quote(shorten(message, 150)) : 'is marked invalid'}`;
  });
}
