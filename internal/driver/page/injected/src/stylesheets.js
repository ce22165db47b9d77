// What only style sheets show: words that CSS generates, and elements that appear under the pointer.

const PSEUDO = /::?(before|after)\b/g;
const WORDY = /attr\(|var\(|"[^"]*[\p{L}\p{N}]/u;
const REVEALING = ['display', 'visibility', 'opacity', 'position', 'left'];
const STRING = /"((?:[^"\\]|\\.)*)"|\w+\((?:"(?:[^"\\]|\\.)*"|[^()])*\)|\//gs;

/** @typedef {{generated: string[], hovered: string[], unreadable: boolean}} Rules */

/**
 * Reading each rule costs more than a whole snapshot, so a sheet is read again only when its length has changed.
 * @type {WeakMap<CSSStyleSheet, Rules & {length: number}>}
 */
const rulesBySheet = new WeakMap();

/** @param {CSSRuleList} list @param {Rules} found @param {string} parent the selector that & stands for */
function collect(list, found, parent) {
  for (const rule of list) {
    let selector = parent;
    if (rule instanceof CSSStyleRule) {
      selector = rule.selectorText.replaceAll('&', `:is(${parent})`);
      if (selector.includes('::') && WORDY.test(rule.style.content)) found.generated.push(selector.replace(PSEUDO, ':is(*)'));
      if (/:hover\S* \S/.test(selector) && REVEALING.some(name => rule.style.getPropertyValue(name))) found.hovered.push(selector);
    }
    const inner = rule instanceof CSSImportRule ? rule.styleSheet?.cssRules : /** @type {CSSGroupingRule} */ (rule).cssRules;
    if (inner?.length) collect(inner, found, selector);
  }
}

/** @param {CSSStyleSheet} sheet @returns {Rules} */
function rulesOf(sheet) {
  let found = rulesBySheet.get(sheet);
  try {
    const { length } = sheet.cssRules;
    if (found?.length === length) return found;
    found = { generated: [], hovered: [], unreadable: false, length };
    collect(sheet.cssRules, found, '*');
    rulesBySheet.set(sheet, found);
    return found;
  } catch {
    return { generated: found?.generated ?? [], hovered: [], unreadable: true }; // it is from another origin
  }
}

/** The elements of a root that its rules apply to. @param {Document | ShadowRoot} root */
export function styledIn(root) {
  const all = [...root.styleSheets, ...root.adoptedStyleSheets].map(rulesOf);
  /** :is() forgives a selector that is not valid here. @param {'generated' | 'hovered'} kind */
  const matching = kind => {
    const selectors = all.flatMap(rules => rules[kind]);
    return selectors.length ? [...root.$querySelectorAll(`:is(${selectors.join()})`)] : [];
  };
  return { generated: matching('generated'), hovered: matching('hovered'), unreadable: all.some(rules => rules.unreadable) };
}

/** The text that a pseudo-element draws, and the one that it gives screen readers. @param {CSSStyleDeclaration} style */
export function generatedText(style) {
  const { content } = style, parts = [''];
  if (content === 'none' || style.display === 'none') return { drawn: '', spoken: '' };
  for (const [token, text] of content.matchAll(STRING)) {
    if (token === '/') parts.push('');
    else parts[parts.length - 1] += (text ?? '').replace(/\\([\da-f]+ ?|.)/gs, (_, escaped) => /^[\da-f]/.test(escaped) ? ' ' : escaped);
  }
  const [drawn = '', spoken = drawn] = parts.map(part => part.replace(/\p{Co}/gu, ''));
  return { drawn, spoken };
}
