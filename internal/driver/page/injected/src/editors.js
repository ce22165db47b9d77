// Rich text and code editors. A code editor draws only the lines in view, and "helps" with typed
// text by indenting it and closing its brackets, so text goes in as a paste and comes out as a copy.

import { boxOf, textRect } from './box.js';
import { focused, holds } from './dom.js';
import { CODE_EDITORS } from './roles.js';

/** @param {Element} el */
export function codeEditorOf(el) {
  return el.$closest(CODE_EDITORS);
}

/** The EditContext through which an element takes text, if it has one. @param {Element} el */
export function editContextOf(el) {
  return /** @type {{text: string, updateSelection(start: number, end: number): void} | null} */ (Reflect.get(el, 'editContext') ?? null);
}

/** @param {Element} el */
export const isRichText = el => el instanceof HTMLElement && (el.isContentEditable || editContextOf(el) !== null);

/** Where a code editor takes its keys. @param {Element} editor */
export function keyboardOf(editor) {
  for (const css of ['.native-edit-context', '.cm-content', 'textarea.inputarea', 'textarea', '[contenteditable=true]']) {
    const input = editor.$querySelector(css);
    if (input instanceof HTMLElement) return input;
  }
  return null;
}

const CODE_LINES = '.view-line,.cm-line,.CodeMirror-line,.ace_line';

/** Whether a code editor has more lines than it has drawn. @param {Element} editor */
export function isPartlyDrawn(editor) {
  const lines = [...editor.$querySelectorAll(CODE_LINES)], rects = lines.map(line => line.$getBoundingClientRect());
  const top = Math.min(...rects.map(rect => rect.top)), bottom = Math.max(...rects.map(rect => rect.bottom));
  for (let outer = lines[0]?.$parentElement; outer && outer !== editor; outer = outer.$parentElement) {
    const sheet = outer.$getBoundingClientRect(), fillsView = bottom >= Math.min(editor.$getBoundingClientRect().bottom, innerHeight) - 2;
    if (top - sheet.top > 40 || sheet.bottom - bottom > 40 && fillsView) return true;
  }
  return false;
}

/** The text that an editor shows. @param {Element} el @param {boolean} [onlyLegible] */
export function editorText(el, onlyLegible = false) {
  if (!el.$matches(CODE_EDITORS)) return el.$matches('canvas') ? editContextOf(el)?.text ?? '' : richText(el, onlyLegible);
  const lines = [...el.$querySelectorAll(CODE_LINES)];
  return lines.sort((a, b) => a.$getBoundingClientRect().top - b.$getBoundingClientRect().top)
    .map(line => codeOf(line).replaceAll('\u00a0', ' ').replaceAll('\u200b', '')).join('\n');
}

/** A line's text without the placeholder of an empty editor. @param {Element} line */
function codeOf(line) {
  const placeholder = line.$querySelector(':scope>[aria-hidden=true][contenteditable=false]');
  return placeholder?.$textContent === line.$textContent ? '' : line.$textContent;
}

/** One line for each paragraph, where innerText would give two. @param {Element} el @param {boolean} onlyLegible */
function richText(el, onlyLegible) {
  let text = '', breaks = false;
  /** @param {Element} parent */
  const read = parent => {
    const box = onlyLegible ? boxOf(parent) : null;
    for (const node of parent.$childNodes) {
      if (onlyLegible && node instanceof Text && node.data.trim() && !(box && textRect(node, box))) continue;
      if (
        node instanceof Text &&
        (node.data.trim() || !node.data.includes('\n') || getComputedStyle(parent).whiteSpace.startsWith('pre'))
      ) {
        text += (breaks && text ? '\n' : '') + node.data;
        breaks = false;
      } else if (node instanceof HTMLBRElement) {
        if (node.$nextSibling || breaks && text) text += '\n';
      } else if (node instanceof HTMLElement && !node.$matches('[data-slate-placeholder],style,script') && node.$checkVisibility()) {
        const block = !getComputedStyle(node).display.startsWith('inline');
        breaks ||= block;
        read(node);
        breaks ||= block;
      }
    }
  };
  read(el);
  return text.replaceAll('\u00a0', ' ').replace(/[\u200b\ufeff]/g, '');
}

/** @param {Element} editor @param {'copy' | 'paste'} type @param {DataTransfer} clipboardData */
function clipboardEvent(editor, type, clipboardData) {
  const active = focused(), target = active && holds(editor, active) ? active : keyboardOf(editor) ?? editor;
  return !target.dispatchEvent(new ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true, composed: true }));
}

/**
 * Pastes over the selection without touching the person's clipboard, and says whether the editor took it.
 * @param {Element} editor @param {string} text @param {string} html '' for plain text
 */
export function pasteInto(editor, text, html) {
  const data = new DataTransfer();
  data.setData('text/plain', text);
  if (html) data.setData('text/html', html);
  // A script's paste event has no default action, and no other call edits as the browser does.
  return clipboardEvent(editor, 'paste', data) || html !== '' && document.execCommand('insertHTML', false, html);
}

/** The selected text, as the editor's own model has it. @param {Element} editor */
export function copyFrom(editor) {
  const data = new DataTransfer();
  clipboardEvent(editor, 'copy', data);
  if (data.types.includes('text/plain')) return data.getData('text/plain');
  // CodeMirror 5 leaves the text in its textarea for the browser to copy.
  const keyboard = keyboardOf(editor);
  return keyboard instanceof HTMLTextAreaElement && keyboard.selectionEnd > keyboard.selectionStart ? keyboard.value : editorText(editor);
}
