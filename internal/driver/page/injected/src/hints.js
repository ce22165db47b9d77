// Guesses, for where the standards give no name or state: what an icon shows, and what only the look says.

import { looksLike } from './dom.js';
import { shorten } from './text.js';

const MAX_HINT_LENGTH = 40;
const ICON_SETS = 'octicon|fa|bi|mdi|lucide|glyphicon|anticon|el-icon|icon|ti|ri|feather|codicon|dashicons';
const ICON_CLASS = new RegExp(String.raw`(?:^|\s)(?:${ICON_SETS})-(?!(?:solid|regular|light|brands|only|fw|lg|sm|\dx)\b)([a-z][\w-]*)`);
const PURPOSE_ATTRIBUTES = /^data-(action|command|cmd|testid|test-id|test|qa|cy|role|name|id)$/;
/** Generated names, utility classes, and words that fit any control. */
const SAYS_NOTHING =
  /\d|[:[/]|^(css|sc|jsx|st|svelte)-|^_|^.{1,2}(-|$)|^(btn|button|icon|link|item|flex|inline|block|relative|absolute|active|hide|show)$/i;

/** What an icon shows, as far as its class or its symbol tells. @param {Element} el */
export function iconName(el) {
  for (const icon of [el, ...el.$querySelectorAll('svg,use,i,span,img')]) {
    const name = icon.$getAttribute('data-icon') || ICON_CLASS.exec(icon.$getAttribute('class') ?? '')?.[1] ||
      icon.$localName === 'use' && (icon.$getAttribute('href') ?? icon.$getAttribute('xlink:href'))?.split('#')[1];
    if (name) return shorten(name, MAX_HINT_LENGTH);
  }
  return '';
}

/** The classes that tell an element from its neighbours. @param {Element} el */
function ownClasses(el) {
  const telling = [...el.$classList].filter(name => !SAYS_NOTHING.test(name));
  const neighbours = [el.$previousElementSibling, el.$nextElementSibling];
  const own = telling.filter(name => !neighbours.some(other => [...other?.$classList ?? []].includes(name)));
  return (own.length ? own : telling).slice(-2).join(' ');
}

/** The best clue to what a control with no name does. @param {Element} el */
export function hintFor(el) {
  const parts = [el, ...el.$querySelectorAll('*')].slice(0, 4);
  const purpose = parts.flatMap(part => part.$getAttributeNames().filter(name => PURPOSE_ATTRIBUTES.test(name))
    .map(name => part.$getAttribute(name) ?? '')).find(value => /\p{L}{3}/u.test(value) && !/\d{3}/.test(value));
  const picture = el instanceof HTMLImageElement ? el : el.$querySelector('img');
  const file = /([\p{L}_-]{3,})\.\w+(\?|$)/u.exec(picture?.$getAttribute('src')?.slice(0, 300) ?? '')?.[1];
  const id = el.$getAttribute('id') ?? '';
  const hint = iconName(el) || purpose || file || parts.map(ownClasses).find(Boolean) || (SAYS_NOTHING.test(id) ? '' : id);
  return shorten(hint, MAX_HINT_LENGTH);
}

/** @param {Element} el @param {RegExp} word */
const hasClass = (el, word) => word.test(el.$getAttribute('class') ?? '');

const DISABLED = /(^|[\s_-])disabled(\s|$)/;
const CURRENT = /(^|\s)((is|[\w-]*(tab|item|link|nav|mod|state|page))[-_]+)?(active|selected|current)(\s|$)/i;
const CHECKED = /(^|\s|(?<!not|un)[_-])(checked|ticked|selected|active|on)(\s|$)/i;

/** A link has no disabled attribute, so pages grey it with a class. @param {Element} el */
export function looksDisabled(el) {
  const marked = hasClass(el, DISABLED) ? el : el.$parentElement && hasClass(el.$parentElement, DISABLED) && el.$parentElement;
  if (!marked || el.$matches('input,select,textarea')) return false;
  const style = getComputedStyle(el);
  return style.cursor !== 'pointer' || style.pointerEvents === 'none' ||
    Number(style.opacity) * Number(getComputedStyle(marked).opacity) < 0.8;
}

/** The one item of a bar or a list that a class sets apart. @param {Element} el */
export function looksCurrent(el) {
  const parent = el.$parentElement, isWrapped = parent?.$matches('li:not([role=tab],[role=option],[role=treeitem])');
  const item = hasClass(el, CURRENT) ? el : parent && isWrapped && hasClass(parent, CURRENT) && parent;
  const isInProse = item && [...item.$parentElement?.$childNodes ?? []].some(node => node instanceof Text && /\p{L}/u.test(node.data));
  return !!item && !isInProse && [item.$previousElementSibling, item.$nextElementSibling]
    .some(other => other?.$localName === item.$localName && !hasClass(other, CURRENT));
}

/** A small, empty box that its class calls a checkbox or a switch. @param {Element} el @returns {'' | 'checkbox' | 'switch'} */
export function drawnToggleRole(el) {
  const classes = el.$getAttribute('class') ?? '';
  const kind = /(?:^|[\s_-])(check-?box|tick-?box|check|switch|toggle-switch)(?:[\s_-]|$)/i.exec(classes)?.[1];
  if (!kind || el.$querySelector('input') || /[\p{L}\p{N}]/u.test(el.$textContent) || el.$getBoundingClientRect().height > 40) return '';
  const isTickIcon = kind === 'check' && (el.$matches('svg,i') || /icon/i.test(classes) || iconName(el));
  return kind.includes('switch') ? 'switch' : isTickIcon ? '' : 'checkbox';
}

/** @param {Element} el a drawn toggle @returns {boolean | 'mixed'} */
export function looksChecked(el) {
  if (hasClass(el, /indeterminate|half|partial/i)) return 'mixed';
  const parent = el.$parentElement;
  const isOnlyOne = parent && !looksLike(el, el.$nextElementSibling) && !looksLike(el, el.$previousElementSibling);
  return hasClass(el, CHECKED) || el.$matches('[data-state=checked],[data-checked]:not([data-checked=false])') ||
    !!isOnlyOne && hasClass(parent, /(^|[\s_-])checked(\s|$)/);
}
