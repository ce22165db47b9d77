// Text as it goes into a reply.

const UNTIDY = /[^\S ]| {2}|^ | $|[\u200b\u202a-\u202e\u2066-\u2069\u00ad\udb40]/;
// Zero-width spaces, direction overrides and tag characters show nothing, but a model reads them.
const UNSEEN = /[\u200b\u202a-\u202e\u2066-\u2069\u00ad]|\udb40[\udc00-\udc7f]/g;
const NEEDS_ESCAPE = /["\\\p{Cc}\p{Cs}\u2028\u2029]/u;

/** @param {string} text */
export function tidy(text) {
  return UNTIDY.test(text) ? text.replace(UNSEEN, '').replace(/\s+/g, ' ').trim() : text;
}

/**
 * Quoted so that nothing in it can end the line or pass for our own words.
 * @param {string} text
 */
export function quote(text) {
  if (!NEEDS_ESCAPE.test(text)) return `"${text}"`;
  return JSON.stringify(text.toWellFormed())
    .replace(/[\x7f-\x9f\u2028\u2029]/g, c => '\\u' + c.charCodeAt(0).toString(16).padStart(4, '0'));
}

/** @param {string} text @param {number} length */
export function shorten(text, length) {
  return text.length <= length ? text : text.slice(0, length).replace(/[\ud800-\udbff]$/, '') + '…';
}
