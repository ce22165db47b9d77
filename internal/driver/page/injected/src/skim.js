// What a page says, for search. It runs alone, in a world of its own, and keeps nothing.

import './clobbering.js';
import { pageBox } from './box.js';
import { plainText } from './content.js';
import { isConcealed } from './roles.js';

/** @typedef {import('./box.js').Box} Box */

/** What a site repeats on every page would make them all alike. A header with the main heading is the page's own. */
const SURROUND = 'nav,[role=navigation],[role=banner],[role=contentinfo],:is(header:not(:has(h1)),footer):not(:is(main,article,section) *)';
const SHORTEST_PASSWORD = 4;

/** skim.go reads each frame for itself. @param {Box} box */
const isUnreadable = ({ el, style }) => el.$matches('iframe,frame') || /^(disc|circle|square)$/.test(style.getPropertyValue('-webkit-text-security'));

/** @param {number} limit */
export function skim(limit) {
  const passwords = [...document.$querySelectorAll('input')].filter(isConcealed).map(field => field.value).filter(value => value.length >= SHORTEST_PASSWORD);
  /** A page may repeat a password outside its field. @param {string} text */
  const masked = text => passwords.reduce((rest, password) => rest.replaceAll(password, '***'), text).slice(0, limit).toWellFormed();
  const isDrawn = window === window.top || innerWidth > 1 && innerHeight > 1;
  /** @param {(box: Box) => boolean} leavesOut */
  const read = leavesOut => plainText(pageBox(), false, leavesOut, limit);
  const text = !isDrawn ? '' : read(box => isUnreadable(box) || box.el.$matches(SURROUND)) || read(isUnreadable);
  return { URL: masked(location.href), title: masked(document.title), text: masked(text) };
}
