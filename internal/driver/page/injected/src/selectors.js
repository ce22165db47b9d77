// Finds what a selector means in this frame. Each way of reading it has a rank, so that the best
// reading wins across frames.

import { aimAt } from './actionability.js';
import { isVisible } from './box.js';
import { LINE_BLOCKED, LINE_FIELD, LINE_FRAME, LINE_HOVERED } from './constants.js';
import { deepText, queryCSS, splitOutside, unquote } from './css.js';
import { drawnChildren, holds, queryDeep, rowParameters } from './dom.js';
import { beginSnapshot, identify, ownTexts, titleOf } from './element_ids.js';
import { isPointerAtRest } from './hit_target.js';
import { givenName } from './names.js';
import { controlRole, isField, isToggle } from './roles.js';
import { takeSnapshot } from './snapshot.js';
import { quote, shorten, tidy } from './text.js';

/**
 * @typedef {import('./lines.js').Line} Line
 * @typedef {{found: () => Element[], byName: boolean}} Reading
 */

const MAX_CANDIDATES = 8;
const AS_IN_SNAPSHOT =
  /^(button|link|textbox|searchbox|combobox|checkbox|radio|tab|option|menuitem|clickable|row|switch|slider|treeitem) ".*"$/s;
/** @type {Record<string, string | undefined>} */
export const ROLE_TAGS = {
  heading: 'h1,h2,h3,h4,h5,h6', table: 'table', row: 'tr', cell: 'td', columnheader: 'th', list: 'ul,ol', listitem: 'li', img: 'img',
  dialog: 'dialog', main: 'main', navigation: 'nav', form: 'form', article: 'article', banner: 'header', contentinfo: 'footer',
};

/** @param {string} text */
const foldName = text => tidy(text).toLowerCase().replace(/^[\s*]+|[\s*:：…]+$|\.{3}$/g, '');

export class Search {
  /** @type {Line[] | undefined} */
  #lines;

  /** @param {Document | Element} scope @param {string} intent */
  constructor(scope, intent) {
    this.scope = scope;
    this.intent = intent;
  }

  /** Names are the ones that a snapshot shows. */
  get lines() {
    return this.#lines ??= takeSnapshot(this.scope instanceof Element ? this.scope : null);
  }

  /** @param {(line: Line) => boolean} test @returns {Reading} */
  controls(test) {
    return { byName: true, found: () => {
      let lines = this.lines.filter(line => line.id && !(line.flags & LINE_FRAME) && test(line));
      /** @param {(line: Line) => unknown} better */
      const prefer = better => { if (lines.some(better)) lines = lines.filter(better); };
      prefer(line => !(line.flags & LINE_BLOCKED));
      prefer(line => suits(line, this.intent));
      if (isPointerAtRest()) prefer(line => !(line.flags & LINE_HOVERED) && !line.isTransparent);
      prefer(line => !/^(hoverable|dropzone|canvas)$/.test(line.role));
      prefer(line => !lines.some(other => other !== line && holds(line.el, other.el)));
      // Links to one address are one choice.
      const href =
        lines[0]?.el instanceof HTMLAnchorElement && /^[^#]+(#.+)?$/.test(lines[0].el.$getAttribute('href') ?? '') && lines[0].el.href;
      const oneChoice = href && href.startsWith('http') && lines.every(({ el }) => el instanceof HTMLAnchorElement && el.href === href) &&
        new Set(lines.map(({ el }) => rowParameters(el)).filter(Boolean)).size < 2;
      return lines.slice(0, oneChoice ? 1 : undefined).map(line => line.el);
    } };
  }

  /**
   * The innermost visible elements whose text passes.
   * @param {(text: string) => boolean} contains @param {(text: string) => boolean} is @returns {Reading}
   */
  texts(contains, is) {
    /** @param {Element} el @returns {Element[]} */
    const within = el => {
      const text = /^(script|style|head|select|textarea)$/.test(el.$localName) ? '' : tidy(deepText(el));
      if (!text || !contains(text)) return [];
      const inner = [...drawnChildren(el)].flatMap(child => child instanceof Element ? within(child) : []);
      return inner.length || !is(text) ? inner : [el];
    };
    return { byName: true, found: () => within(this.scope instanceof Element ? this.scope : document.documentElement).filter(isVisible) };
  }

  /** @param {string} name @returns {Reading[]} */
  exactly(name) {
    const folded = foldName(name), shown = ` text=${quote(name)}`;
    const named = [
      this.controls(line => line.name === name && suits(line, this.intent)),
      this.controls(line => foldName(line.name) === folded && suits(line, this.intent)),
      this.controls(line => (line.state.includes(shown) || line.el.$getAttribute('placeholder') === name) && suits(line, this.intent)),
    ];
    const control = this.controls(line => foldName(line.name) === folded);
    const prose = this.texts(text => text.toLowerCase().includes(folded), text => foldName(text) === folded);
    // The caption "Email" means the field "Email address" that it stands before.
    const captioned = this.controls(line => {
      const caption = isField(line.role) && hasWords(line.name, folded) ? this.lines[this.lines.indexOf(line) - 1] : undefined;
      return this.intent === 'fill' && !!caption && !caption.role && foldName(caption.name) === folded;
    });
    return [...named, captioned, control, prose];
  }

  /** @param {string} name @returns {Reading[]} */
  partly(name) {
    const folded = foldName(name);
    /** @param {string} text */
    const has = text => hasWords(text, folded);
    return [
      this.controls(line => has(line.name) && suits(line, this.intent)),
      this.controls(line => has(line.name) || line.state.includes(`="${name}"`)),
      this.texts(text => text.toLowerCase().includes(folded), has),
      this.controls(line => has(/^ hint="([^"]*)"/.exec(line.state)?.[1] ?? '')),
    ];
  }

  /** An icon's name may stand on the wrapper around it. @param {string} name @returns {Reading} */
  titled(name) {
    return {
      byName: true,
      found: () => queryDeep(this.scope, `[title="${CSS.escape(name)}" i],[aria-label="${CSS.escape(name)}" i]`).filter(isVisible),
    };
  }

  /** @param {string} css @returns {Reading} */
  css(css) {
    return { byName: false, found: () => queryCSS(this.scope, css) };
  }

  /** @param {string} path @returns {Reading} */
  xpath(path) {
    return { byName: false, found: () => {
      const result = document.evaluate(
        this.scope instanceof Element && path[0] === '/' ? '.' + path : path, this.scope, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE,
      );
      return Array.from({ length: result.snapshotLength }, (_, i) => result.snapshotItem(i))
        .flatMap(node => (node instanceof Element ? node : node?.$parentElement) ?? []);
    } };
  }

  /** @param {string} body @returns {Reading[]} */
  text(body) {
    const pattern = /^\/(.+)\/([imsu]*)$/s.exec(body), name = unquote(body);
    if (!pattern) {
      /** @param {string} text */
      const has = text => text.toLowerCase().includes(foldName(name));
      return name === body ? [...this.exactly(name), ...this.partly(name), this.texts(has, has)] : this.exactly(name);
    }
    const expression = new RegExp(pattern[1] ?? '', pattern[2]);
    return [this.controls(line => expression.test(line.name)), this.texts(() => true, text => expression.test(text))];
  }

  /** @param {string} body such as button[name="Save"], or button "Save" as a snapshot shows it @returns {Reading[]} */
  role(body) {
    const match = /^(\w+)\s*(?:\[\s*name\s*=\s*(.+?)(?:\s+[is])?\s*\]|(".*"))?$/s.exec(body);
    if (!match) throw new DOMException('write it as role=button[name="Save"]', 'SyntaxError');
    const role = match[1] ?? '', name = foldName(unquote(match[2] ?? match[3] ?? ''));
    /** @type {((text: string) => boolean)[]} */
    const tests = [text => !name || foldName(text) === name, text => foldName(text).includes(name)];
    const others = role === 'dialog' ? 'dialog,[role=alertdialog]' : ROLE_TAGS[role] ?? ':not(*)';
    return tests.flatMap(test => [
      this.controls(line => line.role === role && test(line.name)),
      { byName: true, found: () => queryDeep(this.scope, `[role="${role}"],${others}`)
        .filter(el => isVisible(el) && test(givenName(el, true) || el.$getAttribute('alt') || deepText(el))) },
      { byName: true, found: () => this.lines.filter(line => line.role === role && test(line.name)).map(line => line.el) },
    ]);
  }

  /** @param {string} selector @returns {Reading[]} */
  readings(selector) {
    const [, engine, body = ''] = /^(css|xpath|text|role|id|label|placeholder|data-testid)=(.*)$/s.exec(selector) ?? [];
    if (engine && !body.trim()) throw new DOMException(`nothing follows ${engine}=`, 'SyntaxError');
    switch (engine) {
      case 'css': return [this.css(body)];
      case 'xpath': return [this.xpath(body)];
      case 'text': case 'label': return this.text(body);
      case 'role': return this.role(body);
      case 'id': case 'placeholder': case 'data-testid': return [this.css(`[${engine}="${CSS.escape(unquote(body))}"]`)];
    }
    if (/^(\(*\.?\/\/|\/html)/.test(selector)) return [this.xpath(selector)];
    if (/^".*"$/s.test(selector)) return this.text(selector);
    if (AS_IN_SNAPSHOT.test(selector)) return this.role(selector);
    if (/^[#.[*:]|^\w+[[#]|:(has-text|text|nth-\w+)/.test(selector)) return [this.css(selector), ...this.exactly(selector)];
    return [
      ...this.exactly(selector), this.css('#' + CSS.escape(selector)), this.css(selector), this.titled(selector), ...this.partly(selector),
    ];
  }
}

/** So that "Save" finds "Save draft", but not "Unsaved". @param {string} text @param {string} words */
function hasWords(text, words) {
  const lower = text.toLowerCase(), letter = /[\p{Script=Latin}\p{Script=Cyrillic}\d]/u;
  for (let at = lower.indexOf(words); at >= 0 && words; at = lower.indexOf(words, at + 1)) {
    if (!letter.test(lower.charAt(at - 1)) && !letter.test(lower.charAt(at + words.length))) return true;
  }
  return false;
}

/** @param {Line} line @param {string} intent */
function suits({ role, flags }, intent) {
  switch (intent) {
    case 'fill': case 'select': return (flags & LINE_FIELD) !== 0 || isField(role) || isToggle(role);
    case 'check': return isToggle(role);
    default: return role !== 'scrollable';
  }
}

/**
 * @param {Document | Element} scope @param {string} selector @param {string} intent
 * @returns {{rank: number, found: Element[], byName: boolean, lines: () => Line[]}}
 */
function bestReading(scope, selector, intent) {
  const search = new Search(scope, intent), lines = () => search.lines;
  let malformed = null;
  for (const [rank, reading] of search.readings(selector).entries()) {
    try {
      const found = reading.found();
      if (found.length) return { rank, found, byName: reading.byName, lines };
    } catch (error) {
      if (!(error instanceof DOMException)) throw error;
      malformed = error;
    }
  }
  // Words need not be valid CSS, but nobody meant these as words.
  if (malformed && /^(css=|xpath=|[#.[*:/(])|[[\]]|::|:[\w-]+\(|>\s*$|>\s*>/.test(selector)) throw malformed;
  return { rank: 0, found: [], byName: false, lines };
}

/** @param {string} selector parts joined by >> search inside one another @param {string} intent */
export function query(selector, intent) {
  beginSnapshot();
  const [first = '', ...rest] = splitOutside(selector.trim(), /\s+>>\s+/y).filter((_, i) => i % 2 === 0);
  // As a scope, "dialog" or "row" means the role, whatever the tag.
  const isScope = rest.length > 0 && !rest[0]?.startsWith('nth=');
  const byRole = isScope && Object.hasOwn(ROLE_TAGS, first) ? bestReading(document, `role=${first}`, '') : null;
  let best = byRole?.found.length ? byRole : bestReading(document, first, rest.length ? '' : intent);
  for (const part of rest) {
    const nth = /^nth=(-?\d+)$/.exec(part)?.[1];
    const inner = nth ? [] : best.found.slice(0, 200).map(scope => bestReading(scope, part, intent)).filter(result => result.found.length);
    const rank = Math.min(...inner.map(result => result.rank)), kept = inner.filter(result => result.rank === rank);
    const found = nth ? best.found.slice(Number(nth)).slice(0, 1) : [...new Set(kept.flatMap(result => result.found))];
    best = { ...best, found, byName: kept[0]?.byName ?? false };
  }
  return best;
}

/** @param {string} selector @param {string} intent */
export function locate(selector, intent) {
  let best;
  try {
    best = query(selector, intent);
  } catch (error) {
    if (!(error instanceof DOMException || error instanceof SyntaxError)) throw error;
    return { malformed: error.message.replace(/^Failed to execute '\w+' on '\w+': /, '') };
  }
  const { rank, found, byName } = best, firstVisible = byName ? found[0] : found.find(isVisible);
  const words = unquote(selector.split(' >> ').at(-1)?.replace(/^text=/, '') ?? '');
  aimAt(byName && firstVisible && !intent && !controlRole(firstVisible).match(/button|link/) ? { el: firstVisible, words } : null);
  const lines = byName && found.length > 1 ? best.lines() : [];
  const matches = (byName ? found.slice(0, MAX_CANDIDATES) : [firstVisible ?? found[0] ?? []].flat()).map(el => {
    const at = lines.findIndex(line => line.el === el);
    const near = lines.slice(Math.max(at - 4, 0), Math.max(at, 0)).findLast(line => line.name && line.name !== lines[at]?.name);
    const entry = identify(el), place = entry.row && ownTexts(entry.row, 1).find(text => text !== lines[at]?.name) || near?.name;
    entry.rect ??= el.$getBoundingClientRect();
    return { id: entry.id, title: titleOf(el), after: place ? quote(shorten(place, 40)) : '' };
  });
  return { rank, byName, count: found.length, visible: firstVisible !== undefined, matches };
}
