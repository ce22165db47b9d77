// Finds what input changed in the picture, for when no line of the snapshot differs.

import { intersect, isVisible, overlaps, viewport } from './box.js';
import { closestDrawn, focused, holds, queryDeep } from './dom.js';
import { knownRole, titleOf } from './element_ids.js';
import { elementOf, mutations, netNodes } from './mutations.js';
import { selectedText } from './selection.js';
import { shorten, tidy } from './text.js';

const MAX_ELEMENTS = 60;
const UNPAINTED = /^(aria-|id$|tabindex$|title$|role$|name$|for$|value$|spellcheck$|autocomplete$)/;
const FROM_POINTER = /focus(?!-?mode)|hover|ripple|pressed|mouse/i;
const STYLE_SHEETS = 'style,link[rel~=stylesheet]';

/** @type {{selection: string, focus: Element | null, scrolled: Set<Element>, target: Element | null}} */
const before = { selection: '', focus: null, scrolled: new Set(), target: null };

/** Call just before input is sent. @param {Element | null} target @param {AbortSignal} signal */
export function watchPicture(target, signal) {
  Object.assign(before, { selection: selectedText(), focus: focused(), scrolled: new Set(), target });
  addEventListener('scroll', event => {
    before.scrolled.add(event.target instanceof Element ? event.target : document.documentElement);
  }, { capture: true, passive: true, signal });
}

/** @param {string | null} classes */
const lasting = classes => (classes ?? '').split(/\s+/).filter(name => name && !FROM_POINTER.test(name)).sort().join(' ');

/** The elements that have another attribute now, of those that can change how they look. */
function restyled() {
  /** @type {Map<Node, Set<string>>} */
  const seen = new Map();
  return mutations().flatMap(({ target, attributeName: name, oldValue }) => {
    const names = seen.get(target) ?? new Set();
    if (!name || names.has(name) || !(target instanceof Element) || UNPAINTED.test(name) || FROM_POINTER.test(name)) return [];
    if (name === 'href' && target.$matches('a,area')) return [];
    seen.set(target, names.add(name));
    const now = target.$getAttribute(name);
    const isSame = name === 'class' ? lasting(now) === lasting(oldValue) : now === oldValue || name === 'style' && !now && !oldValue;
    return isSame ? [] : [target];
  });
}

/** The elements that were added, and those that lost a child. A redraw that gives the same markup is neither. */
function rebuilt() {
  const { added, removed } = netNodes();
  /** @param {Node} node */
  const markup = node => node instanceof Element ? node.outerHTML : node.$textContent;
  const gone = new Set(removed.map(markup)), come = new Set(added.map(markup));
  const lost = new Set(removed.filter(node => node instanceof Element && !come.has(markup(node)) && !node.$matches('script,style,link')));
  const parents = mutations().filter(record => [...record.removedNodes].some(node => lost.has(node))).map(record => record.target);
  return [...added.filter(node => !gone.has(markup(node))), ...parents.filter(parent => parent !== document.body)]
    .flatMap(node => elementOf(node) ?? []);
}

/** @param {Element} el */
function paintedBox(el) {
  const isHidden = el.$isConnected && !el.$checkVisibility({ visibilityProperty: true, opacityProperty: true });
  // An element that has just been hidden has no box, so its parent's stands for it.
  const shown = isHidden && el.$matches('[hidden],[style]') && el.$parentElement !== document.body ? el.$parentElement : el;
  const box = shown && intersect(shown.$getBoundingClientRect(), viewport());
  return shown && box && box.right >= box.left && box.bottom >= box.top && isVisible(shown) ? box : null;
}

/** A ripple is drawn inside the control that was pressed. @param {Element} el */
const isRipple = el => el !== before.target && !!before.target && holds(before.target, el) && !el.$textContent &&
  !(el instanceof SVGElement) && el.$getAnimations({ subtree: true }).length > 0;

/** Names a place by the control, drawing or text that holds it. @param {Element} el */
function placeOf(el) {
  const holder = closestDrawn(el, outer => knownRole(outer) || outer.$matches('svg,canvas') || outer.$textContent.trim());
  return !holder || holder.$textContent.length > 400 ? '' : titleOf(holder);
}

/** @param {import('./box.js').Area} area */
export const roundBox = ({ left, top, right, bottom }) =>
  ({ x: Math.round(left), y: Math.round(top), width: Math.round(right - left), height: Math.round(bottom - top) });

export function repaint() {
  const changed = [...new Set([...rebuilt(), ...restyled(), ...before.scrolled])].slice(0, MAX_ELEMENTS).filter(el => !isRipple(el));
  // A library adds the rules for a pressed state with the state, so a new sheet counts only where nothing else has changed.
  if (changed.length && changed.every(el => el.$matches(STYLE_SHEETS))) changed.push(document.documentElement);
  const painted = changed.flatMap(el => {
    const box = paintedBox(el);
    return box ? [{ el, box }] : [];
  });
  // Without them, a flag on the body would make every change the whole viewport.
  const parts = painted.filter(({ el }) => !el.$matches('html,body')), boxes = (parts.length ? parts : painted).map(({ box }) => box);
  const selection = selectedText(), active = focused();
  return {
    box: boxes.length ? roundBox({
      left: Math.min(...boxes.map(box => box.left)), top: Math.min(...boxes.map(box => box.top)),
      right: Math.max(...boxes.map(box => box.right)), bottom: Math.max(...boxes.map(box => box.bottom)),
    }) : null,
    place: parts[0] ? placeOf(parts[0].el) : '',
    selection: selection === before.selection ? null : shorten(tidy(selection), 80),
    focus: active && active !== before.focus && active.$matches(':focus-visible') && isVisible(active) ? titleOf(active) : '',
  };
}

/** The parts of the viewport that canvases fill, whose changes only a screenshot shows. */
export function canvasBoxes() {
  return queryDeep(document, 'canvas').filter(canvas => overlaps(canvas.$getBoundingClientRect(), viewport()) && isVisible(canvas))
    .map(canvas => ({ ...roundBox(intersect(canvas.$getBoundingClientRect(), viewport())), title: titleOf(canvas) }));
}
