// Finds words in an element, selects them, and says what is selected and formatted in an editor.

import { isVisible } from './box.js';
import { focused, holds } from './dom.js';
import { textNodesIn } from './mutations.js';
import { isConcealed, isTextControl } from './roles.js';
import { quote, shorten, tidy } from './text.js';

const MAX_SHOWN = 80;
const MAX_FORMATTED_NODES = 400;

/** Any run of spaces fits any other. Whole words and the same case are preferred. @param {string} text @param {string} words */
function matchesIn(text, words) {
  const source = words.trim().split(/\s+/).map(word => word.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')).join('\\s+');
  const whole = `(?<![\\p{L}\\d])${source}(?![\\p{L}\\d])`;
  const patterns = [new RegExp(whole, 'gu'), new RegExp(whole, 'giu'), new RegExp(source, 'giu')];
  return (source && patterns.map(pattern => [...text.matchAll(pattern)]).find(found => found.length)) || [];
}

/** The places where an element shows those words, across the tags between them. @param {Element} el @param {string} words */
export function rangesOf(el, words) {
  let text = '';
  /** @type {Element | null} */
  let lastBlock = null;
  const nodes = textNodesIn(el).filter(node => node.$parentElement && isVisible(node.$parentElement)).map(node => {
    let block = node.$parentElement;
    while (block && getComputedStyle(block).display === 'inline') block = block.$parentElement;
    text += block === lastBlock && !(node.previousSibling instanceof HTMLBRElement) ? '' : '\n';
    lastBlock = block;
    const start = text.length;
    text += node.data;
    return { node, start };
  });
  return matchesIn(text, words).flatMap(({ index, 0: { length } }) => {
    const first = nodes.findLast(({ start }) => start <= index), last = nodes.findLast(({ start }) => start < index + length);
    if (!first || !last) return [];
    const range = new Range();
    range.setStart(first.node, index - first.start);
    range.setEnd(last.node, index + length - last.start);
    return [range];
  });
}

/** Selects the first place that has the words, and returns how many there are. @param {Element} el @param {string} words */
export function selectWords(el, words) {
  if (isTextControl(el)) {
    const found = isConcealed(el) || el.selectionStart === null ? [] : matchesIn(el.value, words), first = found[0];
    if (first) el.setSelectionRange(first.index, first.index + first[0].length);
    return found.length;
  }
  const ranges = rangesOf(el, words), first = ranges[0];
  if (first) {
    first.startContainer.$parentElement?.scrollIntoView({ block: 'nearest', behavior: 'instant' });
    getSelection()?.setBaseAndExtent(first.startContainer, first.startOffset, first.endContainer, first.endOffset);
  }
  return ranges.length;
}

/** The two ends of the first place that has the words. @param {Element} el @param {string} words */
export function endsOf(el, words) {
  const ranges = rangesOf(el, words);
  ranges[0]?.startContainer.$parentElement?.scrollIntoView({ block: 'nearest', behavior: 'instant' });
  const rects = [...ranges[0]?.getClientRects() ?? []], first = rects[0], last = rects.at(-1);
  return {
    count: ranges.length,
    from: first && { x: first.left + 1, y: first.top + first.height / 2 },
    to: last && { x: last.right - 1, y: last.top + last.height / 2 },
  };
}

/** The selected text, wherever it is. */
export function selectedText() {
  const active = focused();
  if (!active || !isTextControl(active)) return String(getSelection());
  return isConcealed(active) ? '' : active.value.slice(active.selectionStart ?? 0, active.selectionEnd ?? 0);
}

/** What follows the value on a field's line. @param {Element} el */
export function selectionState(el) {
  const selection = getSelection();
  const isHere = isTextControl(el) ? el === focused() : holds(el, selection?.anchorNode?.$parentElement ?? null);
  const text = isHere ? tidy(selectedText()) : '';
  return text && !(isTextControl(el) && text === tidy(el.value)) ? ` selection=${quote(shorten(text, MAX_SHOWN))}` : '';
}

/** @param {Element} el @param {Element} editor @returns {string[]} */
function formatsOf(el, editor) {
  const style = getComputedStyle(el), plain = getComputedStyle(editor);
  let decoration = '';
  for (let /** @type {Element | null} */ outer = el; outer && outer !== editor; outer = outer.$parentElement) {
    decoration += getComputedStyle(outer).textDecorationLine;
  }
  /** @param {string} css */
  const isIn = css => el.$closest(css) !== editor && editor.$contains(el.$closest(css));
  const formats = {
    heading: isIn('h1,h2,h3,h4,h5,h6'), list: isIn('li'), link: isIn('a[href]'), code: isIn('code,pre'),
    bold: Number(style.fontWeight) > Number(plain.fontWeight) + 150 && !isIn('h1,h2,h3,h4,h5,h6,th'),
    italic: style.fontStyle !== plain.fontStyle, underline: decoration.includes('underline') && !isIn('a[href]'),
    struck: decoration.includes('line-through'),
  };
  return Object.entries(formats).flatMap(([name, has]) => has ? [name] : []);
}

/** The words of a rich text that have each format, such as bold="Saturday". @param {Element} editor */
export function formatState(editor) {
  /** @type {Map<string, string[]>} */
  const words = new Map();
  for (const { data, $parentElement: parent } of textNodesIn(editor).slice(0, MAX_FORMATTED_NODES)) {
    if (!parent || parent === editor || !tidy(data) || !parent.isContentEditable) continue;
    for (const format of formatsOf(parent, editor)) words.set(format, [...words.get(format) ?? [], tidy(data)]);
  }
  return [...words].map(([format, texts]) => ` ${format}=${quote(shorten(texts.join('|'), MAX_SHOWN))}`).join('');
}
