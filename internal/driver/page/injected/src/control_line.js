// The name and the state on a control's line.

import { LINE_FIELD, LINE_PARTIAL } from './constants.js';
import { isPartlyDrawn } from './editors.js';
import { hintFor, iconName, looksCurrent } from './hints.js';
import { columnOf, givenName, labelsOf, spokenText, tooltip } from './names.js';
import { concealed, isField, isToggle, MAX_VALUE_LENGTH, stateOf, valueState } from './roles.js';
import { formatState, selectionState } from './selection.js';
import { quote, shorten, tidy } from './text.js';

/**
 * @typedef {import('./lines.js').Line} Line
 * @typedef {object} Seen What the walk found in a control.
 * @property {string} content Its visible words, or an editor's text.
 * @property {string} [aside] Visible words that are no part of its accessible name.
 * @property {boolean} [hidesValue] Its value is not drawn legibly.
 * @property {boolean} [isCodeEditor]
 */

export const MAX_NAME_LENGTH = 200;
const MAX_EDITOR_DEPTH = 7;

/** @param {string} text */
export const hasWords = text => /[\p{L}\p{N}]/u.test(text);

/** A rich text editor stands in for a hidden field, which has the label. @param {Element} editor */
function labelOfBacking(editor) {
  for (let outer = editor.$parentElement, height = 0; outer && height < MAX_EDITOR_DEPTH; outer = outer.$parentElement, height++) {
    if (outer === document.body || outer.$querySelectorAll('[contenteditable=true],[contenteditable=""]').length > 1) break;
    const backing = [...outer.$querySelectorAll('input[id][type=hidden],textarea[id]')].find(field => !field.$checkVisibility());
    const label = backing && (labelsOf(backing)[0] ?? document.$querySelector(`label[for="${CSS.escape(backing.id)}"]`));
    if (label) return spokenText(label);
  }
  return '';
}

/**
 * Returns whether it has a name of its own. If not, the line gets one to fall back on.
 * @param {Line} line @param {boolean} isNative @param {Seen} seen
 */
function nameField(line, isNative, { content, isCodeEditor }) {
  const { el } = line;
  const name = givenName(el, true) || tidy(el.$getAttribute('title') ?? '') || (line.role === 'textbox' && !isNative && labelOfBacking(el));
  const prompt =
    tidy(el.$getAttribute('placeholder') ?? el.$getAttribute('aria-placeholder') ?? el.$getAttribute('data-placeholder') ?? '');
  const fallback = () => columnOf(el) || el.$getAttribute('name') || (isCodeEditor ? 'code editor' : '');
  line.name = shorten(name || prompt || tooltip(el) || fallback(), MAX_NAME_LENGTH);
  line.flags |= LINE_FIELD;
  const showsValue = !!content && content !== line.name && !el.$hasAttribute('aria-valuenow');
  if (showsValue) line.state = concealed.has(el) ? ' filled' : valueState(content);
  const isPart = isCodeEditor && isPartlyDrawn(el);
  if (isPart) line.state = line.state.replace(/ length=\d+$/, '') + ' partial';
  const length = el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement ? el.value.length : content.length;
  if ((isPart || length > MAX_VALUE_LENGTH) && !concealed.has(el)) line.flags |= LINE_PARTIAL;
  return !!name;
}

/** A disabled button gets no pointer events, so its tooltip goes on a plain element around it. @param {Element} el */
function nameOfWrapper(el) {
  const wrapper = el.$parentElement;
  return wrapper?.$childElementCount === 1 && wrapper.$matches('span:not([role]),div:not([role])')
    ? shorten(givenName(wrapper, false) || tooltip(wrapper), MAX_NAME_LENGTH)
    : '';
}

/** @param {Line} line @param {string} tag @param {Seen} seen */
function nameOther(line, tag, { content, aside = '' }) {
  const { el } = line;
  const given = shorten(givenName(el, tag === 'button' || tag === 'input' || tag === 'area' || el instanceof SVGElement), MAX_NAME_LENGTH);
  let text = hasWords(aside) ? aside : '';
  if (given) {
    text = tidy(`${content} ${text}`);
    line.name = text.toLowerCase().includes(given.toLowerCase()) ? text : given;
    if (hasWords(text)) line.words = text;
  } else if (hasWords(content)) line.name = content;
  else {
    // Words that nobody sees count only here, for a control that shows none.
    const titled = el.$querySelector('[title]'), spoken = line.isSoft ? '' : shorten(spokenText(el), MAX_NAME_LENGTH / 2);
    line.name = spoken || content || tooltip(el) || (titled ? tooltip(titled) : '') || aside || nameOfWrapper(el);
    if (text) line.words = text;
    if (!hasWords(line.name) && tooltip(el) !== line.name) text ||= tooltip(el);
  }
  if (text && !line.name.toLowerCase().includes(text.toLowerCase())) line.state = ` text=${quote(text)}`;
  if (hasWords(line.name + text)) return;
  const href = el.$getAttribute('href') ?? '', hasAddress = !/^(#|javascript:|$)/.test(href);
  const hint = hasAddress ? iconName(el) : hintFor(el);
  if (hint) line.state = ` hint=${quote(hint)}`;
  else if (hasAddress && !line.name) line.state = ` href=${quote(shorten(href, 50))}`;
}

/** Returns false for a field that has yet to be paired with a label. @param {Line} line @param {string} tag @param {Seen} seen */
export function describeControl(line, tag, seen) {
  const { el, role } = line, isNative = tag === 'input' || tag === 'textarea' || tag === 'select';
  let isNamed = true;
  if (isField(role) || isNative && (role !== 'button' || el.$getAttribute('type') === 'file') || isToggle(role) && !seen.content) {
    isNamed = nameField(line, isNative, seen);
    const spoken = !isNamed && !isNative && isToggle(role) && shorten(spokenText(el), MAX_NAME_LENGTH / 2);
    if (spoken) [line.name, isNamed] = [spoken, true];
  } else nameOther(line, tag, seen);
  line.state += stateOf(el, tag, role, line.name);
  if (seen.hidesValue) {
    line.state = line.state.replace(/ value="(\\.|[^"\\])*"( length=\d+)?/, ' filled');
    line.flags &= ~LINE_PARTIAL;
  } else if (role === 'textbox' && !concealed.has(el) && !seen.isCodeEditor) {
    line.state += selectionState(el) + (isNative ? '' : formatState(el));
  }
  if (!isNative && !/ (current|selected|checked|pressed)\b/.test(line.state) && !isToggle(role) && !isField(role) && looksCurrent(el)) {
    line.state += ' current';
  }
  return isNamed;
}
