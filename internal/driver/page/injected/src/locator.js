// Playwright's locators, for plugins. Unlike a target, a locator has one reading, and matches hidden elements too.

import { isVisible } from './box.js';
import { deepText, queryCSS } from './css.js';
import { queryDeep } from './dom.js';
import { beginSnapshot, identify } from './element_ids.js';
import { isReadOnly } from './fields.js';
import { givenName, spokenText, tooltip } from './names.js';
import { checkedState, controlRole, isDisabled, isField } from './roles.js';
import { ROLE_TAGS, Search } from './selectors.js';
import { tidy } from './text.js';

/**
 * @typedef {{text: string, exact?: boolean, flags?: string, regexp?: boolean}} Wording
 * @typedef {{kind: string, value?: string, wording?: Wording, index?: number, not?: boolean, inner?: LocatorStep[]}} LocatorStep
 */

/** What plugins have a handle on. @type {Element[]} */
const heldElements = [];

/** @param {Wording | undefined} wording @returns {(text: string) => boolean} */
function wordingTest(wording) {
  if (!wording) return () => true;
  const wanted = tidy(wording.text), pattern = wording.regexp && new RegExp(wording.text, wording.flags?.replace(/[gy]/g, ''));
  return text =>
    pattern ? pattern.test(tidy(text)) : wording.exact ? tidy(text) === wanted : tidy(text).toLowerCase().includes(wanted.toLowerCase());
}

/** @param {Element} el */
const isPushInput = el => el instanceof HTMLInputElement && /^(submit|button|reset)$/.test(el.type);

/** @param {Element} el */
const locatorText = el => isPushInput(el) ? el.$getAttribute('value') ?? '' : deepText(el);

/** @param {Element} el @param {string} role */
const hasRole = (el, role) => (el.$getAttribute('role') || controlRole(el) || (el.$matches(ROLE_TAGS[role] ?? ':not(*)') && role)) === role;

/** @param {Element} el @param {string} role */
const accessibleName = (el, role) =>
  givenName(el, true) ||
  (isPushInput(el) ? locatorText(el) : isField(role) ? '' : spokenText(el).trim()) ||
  tooltip(el) ||
  el.$getAttribute('placeholder') ||
  '';

/** @param {Document | Element} scope @param {LocatorStep} step */
function searchBelow(scope, { kind, value = '', wording }) {
  const fits = wordingTest(wording), all = () => queryDeep(scope, '*:not(head,head *,script,style)');
  switch (kind) {
    case 'css': return queryCSS(scope, /^\s*>/.test(value) ? ':scope' + value : value);
    case 'xpath': return new Search(scope, '').xpath(value).found();
    case 'role': return all().filter(el => hasRole(el, value) && isVisible(el) && (!wording || fits(accessibleName(el, value))));
    case 'label': return all().filter(el => givenName(el, true) && fits(givenName(el, true)));
    case 'attribute': return queryDeep(scope, `[${value}]`).filter(el => fits(el.$getAttribute(value) ?? ''));
    default: {
      const saying = new Set([...scope instanceof Element ? [scope] : [], ...all()].filter(el => fits(locatorText(el))));
      for (const el of [...saying]) {
        saying.delete(/** @type {Element} */ (el.$parentElement ?? /** @type {ShadowRoot} */ (el.$parentNode).host));
      }
      return [...saying];
    }
  }
}

/** @param {(Document | Element)[]} scopes @param {LocatorStep[]} steps @returns {Element[]} */
function followSteps(scopes, steps) {
  for (const step of steps) {
    const found = /** @type {Element[]} */ (scopes), { kind, index = 0, inner = [] } = step, fits = wordingTest(step.wording);
    if (kind === 'held') scopes = heldElements.slice(index, index + 1).filter(el => el.$isConnected);
    else if (kind === 'nth') scopes = found.slice(index).slice(0, 1);
    else if (kind === 'hasText') scopes = found.filter(el => fits(locatorText(el)) === !step.not);
    else if (kind === 'has') scopes = found.filter(el => followSteps([el], inner).length > 0 === !step.not);
    else if (kind === 'visible') scopes = found.filter(el => isVisible(el) === !step.not);
    else scopes = [...new Set(scopes.flatMap(scope => searchBelow(scope, step)))];
  }
  return /** @type {Element[]} */ (scopes);
}

/** @param {LocatorStep[]} steps */
export function located(steps) {
  beginSnapshot();
  return followSteps([document], steps);
}

/** @param {Element} el @param {string} what @param {string} name */
function readLocated(el, what, name) {
  switch (what) {
    case 'id': return identify(el).id;
    case 'hold': return heldElements.push(el) - 1;
    case 'visible': return isVisible(el);
    case 'disabled': return isDisabled(el);
    case 'editable': return !isDisabled(el) && !isReadOnly(el);
    case 'checked': return checkedState(el) === true;
    case 'attribute': return el.$getAttribute(name);
    case 'box': return isVisible(el) ? el.$getBoundingClientRect().toJSON() : null;
    case 'text': return el.$textContent;
    case 'property': return Reflect.get(el, name) ?? null;
    default: return null;
  }
}

/** @param {LocatorStep[]} steps @param {string} what @param {string} name */
export function readLocator(steps, what, name) {
  try {
    return { values: located(steps).map(el => readLocated(el, what, name)) };
  } catch (error) {
    if (!(error instanceof DOMException || error instanceof SyntaxError)) throw error;
    return { malformed: error.message.replace(/^Failed to execute '\w+' on '\w+': /, '') };
  }
}
