/**
 * Whether this document is one that a script is for.
 * @param {string[]} include @param {string[]} exclude @param {boolean} allFrames
 */
export function applies(include, exclude, allFrames) {
  const fits = (/** @type {string} */ source) => new RegExp(source).test(location.origin + location.pathname + location.search);
  return /^https?:$/.test(location.protocol) && (allFrames || window === top) && include.some(fits) && !exclude.some(fits);
}
