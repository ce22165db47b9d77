// Describes an element so that it can be found after a reload, and lists the elements that may fit such a
// description. Go picks among them.

import { aimedWords } from './actionability.js';
import { isVisible } from './box.js';
import { LINE_BLOCKED, LINE_FRAME } from './constants.js';
import { drawnParent, holds, looksLike, queryDeep, rowParameters } from './dom.js';
import { identify } from './element_ids.js';
import { columnOf } from './names.js';
import { checkedState, controlRole, isConcealed, isField } from './roles.js';
import { query } from './selectors.js';
import { linesWith, takeSnapshot } from './snapshot.js';
import { tidy } from './text.js';

/**
 * @typedef {import('./lines.js').Line} Line
 * @typedef {{el: Element, role: string, name: string, at: number, flags: number}} Subject at is its line, or -1.
 * @typedef {{name?: string, test_id?: string, id?: string, field?: string, href?: string, css?: string}} Wanted
 */

const TEST_ID_ATTRIBUTES = ['data-testid', 'data-test-id', 'data-test', 'data-qa', 'data-cy'];
const ITEM = 'li,tr,article,[role=row],[role=listitem]';
const CELL = 'td,[role=cell],[role=gridcell]';
const CONTEXT_LINES = 12;
const MAX_CONTEXT_LENGTH = 80;
const NEARBY_LINES = 200;

/** @param {string} text */
const wordsIn = text => /** @type {string[]} */ (text.toLowerCase().match(/\p{Script=Han}|[\p{L}\p{N}]+/gu) ?? []);

/** @param {Element} el */
function traitsOf(el) {
  const form = el.$matches('input,select,textarea,button') ? el.$getAttribute('name') ?? '' : '';
  const link = el instanceof HTMLAnchorElement && /^[^#]|^#./.test(el.$getAttribute('href') ?? '') && el.protocol.startsWith('http');
  return {
    test_id: TEST_ID_ATTRIBUTES.map(name => el.$getAttribute(name)).find(Boolean) ?? '',
    id: el.$getAttribute('id') ?? '',
    field: form && el.$matches('[type=radio],[type=checkbox][value],button[value]') ? `${form}=${el.$getAttribute('value')}` : form,
    href: link ? (el.origin === location.origin ? '' : el.origin) + el.pathname + el.search + el.hash : '',
    placeholder: tidy(el.$getAttribute('placeholder') ?? ''),
  };
}

/** The shortest path of tags that leads only to el. Classes are left out, since they change most. @param {Element} el */
function structureOf(el) {
  const root = /** @type {Document} */ (el.$getRootNode()), steps = [];
  for (let at = /** @type {Element | null} */ (el); at; at = at.$parentElement) {
    const tag = at.$localName;
    const same = [...at.$parentNode?.$childNodes ?? []].filter(other => other instanceof Element && other.$localName === tag);
    steps.unshift(CSS.escape(tag) + (same.length > 1 ? `:nth-of-type(${same.indexOf(at) + 1})` : ''));
    if (steps.length > 2 && root.$querySelectorAll(steps.join('>')).length === 1) break;
  }
  return steps.join('>');
}

/** @param {Element} el @param {Line[]} lines @returns {Subject} */
function subjectOf(el, lines) {
  const at = lines.findIndex(line => line.el === el && line.id), line = lines[at];
  if (line) return { el, role: line.role, name: line.name, at, flags: line.flags };
  const role = controlRole(el), text = el instanceof HTMLElement && !isField(role) ? tidy(el.innerText) : '';
  const inner = lines.findIndex(other => holds(el, other.el));
  return { el, role, name: text.length > MAX_CONTEXT_LENGTH ? '' : text, at: inner, flags: lines[inner]?.flags ?? 0 };
}

/** @param {Element} el */
function ancestry(el) {
  const chain = [];
  for (let at = /** @type {Element | null} */ (el); at; at = drawnParent(at)) chain.push(at);
  return chain.reverse();
}

/** The heading of each column, by the texts that a row has in it. @param {Element | undefined} row @param {string[]} texts */
function columnsOf(row, texts) {
  const cells = row instanceof HTMLTableRowElement ? [...row.cells] : [];
  return texts.map(text => cells.filter(cell => tidy(cell.innerText).includes(text)).map(columnOf).find(Boolean) ?? '');
}

/** Elements of one role and name, and the texts that belong with each. */
class Namesakes {
  /** How many of them each element holds. @type {Map<Element | undefined, number>} */
  #held = new Map();

  /** @param {Subject[]} members @param {Line[]} lines */
  constructor(members, lines) {
    this.lines = lines;
    this.places = new Set(members.map(member => member.at));
    for (const el of members.flatMap(member => ancestry(member.el))) this.#held.set(el, (this.#held.get(el) ?? 0) + 1);
  }

  /** @param {Element[]} mine @param {Line} line @returns {'' | 'shared' | 'own'} */
  #bond(mine, line) {
    const theirs = ancestry(line.el);
    let fork = 0;
    while (fork < mine.length && mine[fork] === theirs[fork]) fork++;
    const myBranch = mine[fork], theirBranch = theirs[fork];
    const twoItems =
      myBranch &&
      theirBranch &&
      ((theirs.slice(fork).some(el => el.$matches(ITEM)) && mine.slice(fork).some(el => el.$matches(ITEM))) ||
        (!myBranch.$matches('td') &&
          myBranch.$className === theirBranch.$className &&
          looksLike(myBranch, theirBranch) &&
          myBranch.$childElementCount > 1 &&
          myBranch.$firstElementChild?.$localName === theirBranch.$firstElementChild?.$localName));
    if (!myBranch || twoItems || this.#held.has(theirBranch)) return '';
    return this.#held.get(mine[fork - 1]) === 1 ? 'own' : 'shared';
  }

  /**
   * Whether a text and the element share a small container, such as a result's card, in which the text labels no other control.
   * @param {Element[]} mine @param {Line} line
   */
  #sharesCard(mine, line) {
    const theirs = ancestry(line.el), card = mine.findLast(outer => theirs.includes(outer));
    if (!card || card.$matches('html,body,main') || line.id && line.role !== 'link') return false;
    const branch = theirs.slice(theirs.indexOf(card) + 1), inside = this.lines.filter(other => holds(card, other.el));
    const labelsAnother = inside.some(other => other.id && other.role !== 'link' && branch[0] && holds(branch[0], other.el));
    return inside.length <= CONTEXT_LINES && !labelsAnother && !branch.some(el => el.$matches(ITEM));
  }

  /**
   * near may be shared with namesakes; own is not, unless nothing stands between them. item is what its row says,
   * titles are the links and headings there, and under are the headings of the card or section that holds it.
   * card is the part of own that is in its row or card, and is found only for the element that is acted on.
   * @param {Subject} subject @param {boolean} isTarget
   */
  contextOf({ el, at, name }, isTarget) {
    /** @type {Record<'near' | 'own' | 'item' | 'titles' | 'under' | 'card', string[]>} */
    const context = { near: [], own: [], item: [], titles: [], under: [], card: [] };
    const mine = ancestry(el), item = mine.findLast(outer => outer !== el && outer.$matches(ITEM));
    /** @type {{line: Line, place: number, own: boolean}[]} */
    const found = [];
    let passedText = false, passedNamesake = false;
    for (let i = at - 1, far = false; i >= 0 && at - i < NEARBY_LINES; far = at - --i > CONTEXT_LINES) {
      const line = /** @type {Line} */ (this.lines[i]);
      if (this.places.has(i)) passedNamesake ||= passedText;
      else if (!far || line.role === 'heading') {
        const bond = this.#bond(mine, line);
        passedText = true;
        if (bond) found.push({ line, place: i, own: bond === 'own' || !passedNamesake });
        if (far) break;
      }
    }
    for (const [i, line] of at < 0 ? [] : this.lines.slice(at + 1, at + CONTEXT_LINES).entries()) {
      if (this.#bond(mine, line) === 'own') found.push({ line, place: at + 1 + i, own: true });
    }
    /** What a row begins with names it best; then a heading; then what comes just before. @param {typeof found[0]} text */
    const order = ({ line, place }) =>
      item && holds(item, line.el)
        ? place - at - 1000
        : (line.role === 'heading' ? 0 : line.id ? 2000 : 1000) + (place < at ? at - place : 500 + place - at);
    for (const { line, own } of found.sort((a, b) => order(a) - order(b))) {
      const texts = line.name.split(' | ').filter(text => text && text !== name && text.length <= MAX_CONTEXT_LENGTH);
      context.near.push(...texts);
      if (own) context.own.push(...texts);
      if (own && isTarget && this.#sharesCard(mine, line)) context.card.push(...texts);
      const isData = !line.id || line.role === 'link' || line.role === 'clickable' && line.el.$matches(CELL);
      if (item && holds(item, line.el) && isData) context.item.push(...texts);
      if (item && holds(item, line.el) && /^(link|heading)$/.test(line.role)) context.titles.push(...texts);
      if (own && line.role === 'heading' && !mine.findLast(outer => holds(outer, line.el))?.$matches('html,body,main')) {
        context.under.push(...texts);
      }
    }
    const earlier = this.lines[at - CONTEXT_LINES - 1];
    const longItem = !!item && !!earlier && holds(item, earlier.el);
    return { ...context, columns: columnsOf(item, context.item), cell: item ? columnOf(el) : '', longItem };
  }
}

/**
 * @param {Subject[]} subjects @param {Line[]} lines @param {string} css
 * @param {(subject: Subject) => boolean} inContext Whether to find the texts around it, which is most of the work.
 * @param {Element} [target]
 */
function describeAll(subjects, lines, css, inContext, target) {
  /** @type {Map<string, Subject[]>} */
  const groups = new Map();
  for (const subject of subjects) {
    const key = `${subject.role} ${subject.name.toLowerCase()}`;
    const group = groups.get(key) ?? [];
    group.push(subject);
    groups.set(key, group);
  }
  return [...groups.values()].flatMap(members => {
    const namesakes = new Namesakes(members, lines);
    return members.map(subject => {
      const { el, role, name, flags } = subject;
      return {
        key: identify(el).id, role, name, ...traitsOf(el), ...inContext(subject) && namesakes.contextOf(subject, el === target),
        placed: !!css && el.$matches(css), blocked: !!(flags & LINE_BLOCKED), inRow: !!el.$closest('tr,[role=row]'),
        parameters: role === 'link' ? rowParameters(el) : '',
      };
    });
  });
}

/** Every element that has something in common with a description. @param {Wanted} wanted @param {Line[]} lines */
function subjectsLike(wanted, lines) {
  const words = new Set(wordsIn(wanted.name ?? '')), name = wanted.name ?? '';
  /** @param {Element} el */
  const sharesTrait = el =>
    Object.entries(traitsOf(el)).some(([trait, value]) => value && value === Reflect.get(wanted, trait)) ||
    (!!wanted.css && el.$matches(wanted.css));
  /** @type {Map<Element, Subject>} */
  const subjects = new Map();
  for (const [at, { el, id, role, name: shown, flags }] of lines.entries()) {
    if (id && !(flags & LINE_FRAME) && (shown === name || wordsIn(shown).some(word => words.has(word)) || sharesTrait(el))) {
      subjects.set(el, { el, role, name: shown, at, flags });
    }
  }
  const marked = [
    wanted.css, wanted.id && '#' + CSS.escape(wanted.id), wanted.field && `[name="${CSS.escape(wanted.field)}"]`,
    ...TEST_ID_ATTRIBUTES.map(attribute => wanted.test_id && `[${attribute}="${CSS.escape(wanted.test_id)}"]`),
  ].filter(Boolean).join(',');
  const plain = lines.filter(line => !line.id && name && line.name === name).map(line => line.el);
  for (const el of [...marked ? queryDeep(document, marked) : [], ...plain]) {
    const nested = () => [...subjects.values()].some(other => other.name === name && (holds(other.el, el) || holds(el, other.el)));
    if (!subjects.has(el) && (isVisible(el) || el.$matches('[type=file],select,[type=checkbox],[type=radio]')) && !nested()) {
      subjects.set(el, subjectOf(el, lines));
    }
  }
  return subjects;
}

/** @param {Wanted} wanted */
export function candidatesFor(wanted) {
  try {
    if (wanted.css) document.documentElement.$matches(wanted.css);
  } catch {
    return { malformed: true };
  }
  const lines = takeSnapshot(null);
  return { candidates: describeAll([...subjectsLike(wanted, lines).values()], lines, wanted.css ?? '', () => true) };
}

/** How a control that a click turns on and off stands, or ''. @param {Element} el */
export function toggleState(el) {
  const details = el.$matches('summary') && el.$closest('details');
  const expanded = details ? String(details.$matches('[open]')) : el.$getAttribute('aria-expanded');
  if (expanded === 'true' || expanded === 'false') return expanded === 'true' ? 'expanded' : 'collapsed';
  const pressed = el.$getAttribute('aria-pressed');
  if (pressed === 'true' || pressed === 'false') return pressed === 'true' ? 'pressed' : 'unpressed';
  return '';
}

/** An element, and those that it could be mistaken for. @param {Element} el */
export function describeWithRivals(el) {
  const lines = linesWith(el), subject = subjectOf(el, lines), css = structureOf(el);
  const subjects = subjectsLike({ name: subject.name, ...traitsOf(el) }, lines).set(el, subject);
  // Every action pays for this, so in a long list only the elements nearby are read. Should a far one have the
  // same texts, a replay finds two that fit, and stops.
  const nearby = [...subjects.values()].filter(other => subjects.size < NEARBY_LINES || Math.abs(other.at - subject.at) < NEARBY_LINES);
  const candidates = describeAll(nearby, lines, css, other => other.name.toLowerCase() === subject.name.toLowerCase(), el);
  return {
    key: identify(el).id, css, concealed: isConcealed(el), words: aimedWords(el), state: toggleState(el),
    inDialog: !!el.$closest('dialog,[role=dialog],[role=alertdialog]'),
    checked: /^(checkbox|switch)$/.test(subject.role) ? checkedState(el) === true : null, candidates,
  };
}

/** Each element that a selector matches. Its key tells it from those of any other document too. @param {string} selector */
export function listed(selector) {
  return query(selector, '').found.map(el => ({
    text: tidy(el instanceof HTMLElement ? el.innerText : el.$textContent ?? ''), key: `${performance.timeOrigin} ${identify(el).id}`,
  }));
}
