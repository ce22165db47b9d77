// The edits of one document, whoever made them, with undo and redo.

import { member } from './members.js';
import { dataFor, runsOf, textOf } from './runs.js';

/**
 * @typedef {HTMLElement | SVGElement} Styled
 * @typedef {{data: string[][], classes: string | null, style: string | null, set: Record<string, string>}} State
 *   set holds the styles that were edited, as they were given.
 * @typedef {{el: Styled, runs: Text[][], first: State, now: State, earlier: Record<string, {first: string, under: string}>}} Entry
 *   earlier holds each edited property's computed value before any edit, and just before its own.
 * @typedef {{text?: string, piece?: number, classes?: string, styles?: string[], dx?: number, dy?: number, width?: number,
 *   height?: number}} Edit
 *   Each of styles is one or more declarations.
 * @typedef {{entry: Entry, from: State, to: State, gesture: unknown}} Step
 */

const MAX_ELEMENTS = 200;
const MAX_STEPS = 1000;
const TEXTLESS = 'area,br,canvas,col,embed,hr,iframe,img,input,object,script,select,style,svg,textarea,video';

/** An edit that cannot be made, with words for whoever asked. */
export class Refusal extends Error {
  /** @param {string} message @param {string} chinese for those that the overlay can meet */
  constructor(message, chinese = message) {
    super(message);
    this.chinese = chinese;
  }
}

/** A semicolon inside brackets or quotes ends no declaration. @param {string} css @returns {[string, string][]} */
function declarationsOf(css) {
  return (css.match(/(?:\([^)]*\)|"[^"]*"|'[^']*'|[^;])+/g) ?? []).filter(one => one.trim()).map(one => {
    // setStyle adds !important by itself, where the page's rules need that.
    const [, property, value = ''] = /^\s*([\w-]+)\s*:(.*)$/s.exec(one.trimEnd().replace(/!important$/, '')) ?? [];
    if (!property) throw new Refusal('write each style as "property: value"', '请按“属性: 值”的格式填写');
    return [property, value.trim()];
  });
}

/** The computed style, with no transition on its way there. @param {Styled} el */
function styleAtRest(el) {
  for (const animation of el.getAnimations()) if (animation instanceof CSSTransition) animation.finish();
  return getComputedStyle(el);
}

/** @param {Styled} el @param {string} property @param {string} value */
function setStyle(el, property, value) {
  /** @param {'' | 'important'} priority */
  const computedWith = priority => {
    member(el, 'style').removeProperty(property); // Chrome ignores a change of the priority alone
    member(el, 'style').setProperty(property, value, priority);
    return styleAtRest(el).getPropertyValue(property);
  };
  // Only a rule of the page that is itself important makes a difference.
  if (computedWith('important') !== computedWith('')) computedWith('important');
}

/** The styles that move and resize an element. @param {Styled} el @param {Edit} edit */
function geometry(el, { dx, dy, width, height }) {
  const now = getComputedStyle(el);
  /** @type {Record<string, string>} */
  const styles = {};
  if (dx || dy) {
    const [x = '0px', y = '0px'] = now.translate === 'none' ? [] : now.translate.match(/calc\(.*?\)|\S+/g) ?? [];
    /** @param {string} from @param {number} by */
    const moved = (from, by) => /^-?[\d.]+px$/.test(from) ? `${Math.round(parseFloat(from) + by)}px` : `calc(${from} + ${by}px)`;
    styles.translate = `${moved(x, dx ?? 0)} ${moved(y, dy ?? 0)}`;
  }
  if (width !== undefined) styles.width = `${Math.round(width)}px`;
  if (height !== undefined) styles.height = `${Math.round(height)}px`;
  if (Object.keys(styles).length && now.display === 'inline' && el instanceof HTMLElement && !el.matches(TEXTLESS)) {
    styles.display = 'inline-block';
  }
  return styles;
}

/** @param {Styled} el @param {Text[][]} runs @param {State['set']} set @returns {State} */
function stateOf(el, runs, set) {
  return {
    data: runs.map(run => run.map(node => node.data)), classes: el.getAttribute('class'),
    style: el.hasAttribute('style') ? member(el, 'style').cssText : null, set,
  };
}

/** @param {Element} el @param {string | null} classes */
export function setClasses(el, classes) {
  if (classes === null) el.removeAttribute('class');
  else el.setAttribute('class', classes);
}

/**
 * Undoes or redoes only what a step changed, and leaves the rest to the page.
 * @param {Entry} entry @param {State} from @param {State} to
 */
function restore(entry, from, to) {
  const { el, runs } = entry;
  runs.forEach((run, r) => {
    if (String(from.data[r]) !== String(to.data[r])) run.forEach((node, n) => node.data = to.data[r]?.[n] ?? '');
  });
  if (from.classes !== to.classes) setClasses(el, to.classes);
  // Through the object model, which a page's CSP allows.
  if (from.style !== to.style) member(el, 'style').cssText = to.style ?? '';
  if (to.style === null && el.getAttribute('style') === '') el.removeAttribute('style');
  entry.now = to;
}

/** Notes what properties were before their first edit. @param {Entry} entry @param {State} now @param {string[]} properties */
function noteEarlier(entry, now, properties) {
  if (!properties.length) return;
  const read = () => properties.map(property => styleAtRest(entry.el).getPropertyValue(property));
  const under = read(), unedited = { ...entry.first, data: now.data };
  restore(entry, now, unedited);
  const first = read();
  restore(entry, unedited, now);
  properties.forEach((property, i) => entry.earlier[property] = { first: first[i] ?? '', under: under[i] ?? '' });
}

export class Edits {
  /** @type {Map<Element, Entry>} */
  entries = new Map();
  /** @type {Step[]} */
  done = [];
  /** @type {Step[]} */
  undone = [];
  onchange = () => {};

  /** The pieces of an element's own text. An empty one can be given a first. @param {Element} el */
  textsOf(el) {
    const runs = this.#runsOf(el);
    return !runs.length && !el.firstElementChild && !el.matches(TEXTLESS) ? [''] : runs.map(textOf);
  }

  /** A run that was emptied is still known, unless the page has replaced it. @param {Element} el */
  #runsOf(el) {
    const known = this.entries.get(el)?.runs ?? [];
    return known.length && known.flat().every(node => node.parentNode === el) ? known : el.matches(TEXTLESS) ? [] : runsOf(el);
  }

  /**
   * Makes an edit whole, or not at all. Edits that follow each other with the same gesture are one step.
   * @param {Styled} el @param {Edit} edit @param {unknown} [gesture]
   */
  make(el, edit, gesture) {
    const styles = [...Object.entries(geometry(el, edit)), ...edit.styles?.flatMap(declarationsOf) ?? []];
    this.#check(el, edit, styles);
    const entry = this.#entryFor(el, edit.text !== undefined);
    const from = stateOf(el, entry.runs, entry.now.set), set = { ...from.set };
    noteEarlier(entry, from, styles.map(([property]) => property).filter(property => !(property in set)));
    if (edit.text !== undefined) {
      const run = entry.runs[(edit.piece ?? 1) - 1] ?? [];
      // The space around it is that of the first text, whatever has been typed since.
      dataFor(entry.first.data[(edit.piece ?? 1) - 1] ?? [], edit.text).forEach((data, n) => Object.assign(run[n] ?? {}, { data }));
    }
    if (edit.classes !== undefined) setClasses(el, edit.classes.split(/\s+/).filter(Boolean).join(' ') || null);
    for (const [property, value] of styles) {
      setStyle(el, property, value);
      delete set[property]; // the order counts, since one property can be a part of another
      set[property] = value + (member(el, 'style').getPropertyPriority(property) ? ' !important' : '');
    }
    const to = entry.now = stateOf(el, entry.runs, set), last = this.done.at(-1);
    if (gesture && last?.gesture === gesture && last.entry === entry) last.to = to;
    else this.done.push({ entry, from, to, gesture });
    this.done.splice(0, this.done.length - MAX_STEPS);
    this.undone = [];
    this.onchange();
  }

  /** @param {Styled} el @param {Edit} edit @param {[string, string][]} styles */
  #check(el, { text, piece }, styles) {
    for (const [property, value] of styles) {
      if (!CSS.supports(property, 'inherit')) {
        throw new Refusal(`${JSON.stringify(property)} is no CSS property`, `没有名为“${property}”的 CSS 属性`);
      }
      if (value && !CSS.supports(property, value)) {
        throw new Refusal(`${JSON.stringify(value)} is no value for ${property}`, `“${value}”不是 ${property} 的有效值`);
      }
    }
    if (!this.entries.has(el) && this.entries.size >= MAX_ELEMENTS) {
      throw new Refusal(
        `at most ${MAX_ELEMENTS} elements can be edited; apply the changes, and reload the page`, `最多可编辑 ${MAX_ELEMENTS} 个元素；请先应用更改，再刷新页面`,
      );
    }
    if (text === undefined) return;
    const texts = this.textsOf(el);
    if (!texts.length) throw new Refusal('the element has no text of its own; choose the one inside it that holds the text');
    if (piece === undefined ? texts.length > 1 : piece > texts.length) {
      throw new Refusal(
        `give piece, the number of one of its texts: ${texts.map((one, i) => `${i + 1} ${JSON.stringify(one.slice(0, 40))}`).join(', ')}`,
      );
    }
  }

  /** @param {Styled} el @param {boolean} needsText */
  #entryFor(el, needsText) {
    let runs = this.#runsOf(el);
    if (!runs.length && needsText) runs = [[el.appendChild(new Text())]];
    const state = stateOf(el, runs, {}), entry = this.entries.get(el) ?? { el, runs, first: state, now: state, earlier: {} };
    if (entry.runs !== runs) Object.assign(entry, { runs, first: { ...entry.first, data: state.data } });
    this.entries.set(el, entry);
    return entry;
  }

  /** Goes a step back or forth, and returns its element. @param {boolean} back */
  travel(back) {
    const step = (back ? this.done : this.undone).pop();
    if (!step) throw new Refusal(`there is nothing to ${back ? 'undo' : 'redo'}`, `没有可${back ? '撤销' : '重做'}的操作`);
    (back ? this.undone : this.done).push(step);
    step.gesture = undefined;
    if (back) restore(step.entry, step.to, step.from);
    else restore(step.entry, step.from, step.to);
    this.onchange();
    return step.entry.el;
  }

  /** Takes the last step back if the page has already put other text in its place, and says so. */
  wasOverwritten() {
    const step = this.done.at(-1);
    if (!step || String(step.from.data) === String(step.to.data)) return false;
    const { el, runs } = step.entry;
    if (runsOf(el).map(textOf).join('') === step.to.data.map(data => data.join('').trim()).join('')) return false;
    restore(step.entry, { ...step.to, data: stateOf(el, runs, {}).data }, step.from);
    this.done.pop();
    this.onchange();
    return true;
  }

  /** The net change of each element that has one. */
  changes() {
    return [...this.entries.values()].flatMap(({ el, first, now, earlier }) => {
      const texts = now.data
        .map((data, i) => ({ piece: i + 1, before: first.data[i]?.join('').trim() ?? '', after: data.join('').trim() }))
        .filter(one => one.before !== one.after);
      const classes = (first.classes ?? '') === (now.classes ?? '') ? undefined : { before: first.classes ?? '', after: now.classes ?? '' };
      const styles = Object.entries(now.set)
        .map(([property, after]) => ({ property, before: earlier[property]?.first ?? '', after }))
        .filter(
          one =>
            (one.before !== one.after || earlier[one.property]?.under !== one.after) && (one.after || first.style?.includes(one.property)),
        );
      return texts.length || classes || styles.length ? [{ el, texts, classes, styles }] : [];
    });
  }
}
