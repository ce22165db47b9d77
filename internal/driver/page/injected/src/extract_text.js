// Extracts a page's text for the search index. It runs alone, in a world of its own, and keeps nothing.

import './clobbering.js';
import { pageBox } from './box.js';
import { plainText } from './content.js';
import { isConcealed } from './roles.js';

/** @typedef {import('./box.js').Box} Box */

/** What a site repeats on every page would make them all alike. A header with the main heading is the page's own. */
const LANDMARKS =
  'nav,[role=navigation],[role=banner],[role=contentinfo],:is(header:not(:has(h1)),footer):not(:is(main,article,section) *)';
const MIN_PASSWORD_LENGTH = 4;

/** Go extracts each frame separately. @param {Box} box */
const isUnreadable = ({ el, style }) =>
  el.$matches('iframe,frame') || /^(disc|circle|square)$/.test(style.getPropertyValue('-webkit-text-security'));

/** @param {number} limit */
export function extractText(limit) {
  const passwords = [...document.$querySelectorAll('input')]
    .filter(isConcealed)
    .map(field => field.value)
    .filter(value => value.length >= MIN_PASSWORD_LENGTH);
  /** A page may repeat a password outside its field. @param {string} text */
  const masked = text => passwords.reduce((rest, password) => rest.replaceAll(password, '***'), text).slice(0, limit).toWellFormed();
  const isDrawn = window === window.top || innerWidth > 1 && innerHeight > 1;
  /** @param {(box: Box) => boolean} leavesOut */
  const read = leavesOut => plainText(pageBox(), false, leavesOut, limit);
  const text = !isDrawn ? '' : read(box => isUnreadable(box) || box.el.$matches(LANDMARKS)) || read(isUnreadable);
  return { URL: masked(location.href), title: masked(document.title), text: masked(text) };
}
