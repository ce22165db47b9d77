// Text as it goes into a reply.

const UNTIDY = /[^\S ]| {2}|^ | $|\p{DI}/u;
// Zero-width spaces, direction overrides and tag characters show nothing, but a model reads them. A variation selector or a joiner
// shapes the character before it, and an emoji may have one of each; a longer run is a message.
const UNSEEN = /[\u200b\u202a-\u202e\u2066-\u2069\u00ad\u{e0000}-\u{e007f}]|(?!\ufe0f\u200d\P{DI})\p{DI}{2,}/gu;
const NEEDS_ESCAPE = /["\\\p{Cc}\p{Cs}\u2028\u2029]/u;

/** @param {string} text */
export const withoutUnseen = text => text.replace(UNSEEN, '');

/** @param {string} text */
export function tidy(text) {
  return UNTIDY.test(text) ? withoutUnseen(text).replace(/\s+/g, ' ').trim() : text;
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
