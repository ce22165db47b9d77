// What a person sees of the editor: the boxes on the page, and the mouse and keys that work them.

import { add, Panel } from './panel.js';
import { elementAt, outerOf } from './paths.js';
import { say } from './words.js';

/** @typedef {import('./edits.js').Styled} Styled */

const PRESSES = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'dblclick', 'auxclick', 'dragstart', 'touchstart'];
/** @type {Record<string, [number, number]>} */
const NUDGES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** A press that moves less than this is a click. */
const SLACK = 4;

/** @param {unknown} el @returns {el is Styled} */
export const isStyled = el => el instanceof HTMLElement || el instanceof SVGElement;

/** @param {HTMLElement} box @param {Element | null} el */
function cover(box, el) {
  box.hidden = !el?.isConnected;
  if (!el) return;
  const { left, top, width, height } = el.getBoundingClientRect();
  box.style.cssText = `left:${left}px;top:${top}px;width:${width}px;height:${height}px`;
}

export class Overlay {
  /** @type {Styled | null} */
  selected = null;
  /** @type {Styled | null} */
  #hovered = null;
  /**
   * Takes the pointer's way since its press.
   * @type {{x: number, y: number, began: boolean, follow(dx: number, dy: number): void} | null}
   */
  #drag = null;
  #browsing = false;
  #life = new AbortController();

  /** @param {import('./edits.js').Edits} edits @param {string} css @param {(news: {kind: string, note?: string}) => void} tell */
  constructor(edits, css, tell) {
    this.edits = edits;
    this.tell = tell;
    // The page cannot have defined an element of this name, which would give it the shadow root.
    this.host = document.createElement('deckhand-editor-' + crypto.getRandomValues(new Uint32Array(1)).join(''));
    this.host.popover = 'manual';
    const root = this.host.attachShadow({ mode: 'closed' }), sheet = new CSSStyleSheet();
    sheet.replaceSync(css); // unlike a style element, this needs no leave from the page's CSP
    root.adoptedStyleSheets = [sheet];
    this.hoverBox = add(root, 'div', { className: 'box' });
    this.selectionBox = add(root, 'div', { className: 'box selected' });
    for (const side of ['e', 's', 'se']) {
      add(this.selectionBox, 'div', { className: 'handle ' + side, onpointerdown: event => this.#beginResize(event, side) });
    }
    this.panel = new Panel(root, edits, {
      edit: (edit, gesture) => this.selected && edits.make(this.selected, edit, gesture),
      travel: back => this.#travel(back),
      walk: way => this.#walk(way),
      browse: on => this.browse(on),
      finish: (kind, note, event) => {
        if (!event.isTrusted) return;
        this.panel.tell(say('working'), '');
        tell({ kind, note });
      },
      close: () => this.close(),
    });
    edits.onchange = () => this.panel.refresh();
    this.#listen(root);
    this.#draw();
    this.panel.element.focus();
  }

  get isOpen() { return !this.#life.signal.aborted; }

  close() {
    this.#life.abort();
    this.host.remove();
    this.edits.onchange = () => {};
    this.tell({ kind: 'closed' });
  }

  /** Gives the mouse and the keys back to the page, or takes them. @param {boolean} on */
  browse(on) {
    this.#browsing = on;
    this.panel.browse.ariaPressed = String(on);
  }

  /** @param {Element | null | undefined} el */
  #select(el) {
    this.selected = isStyled(el) ? el : null;
    this.panel.show(this.selected);
  }

  #draw() {
    if (!this.isOpen) return;
    // Outside a modal dialog, everything is inert.
    const parent = [...document.querySelectorAll('dialog:modal')].at(-1) ?? document.documentElement;
    if (this.host.parentNode !== parent) parent.append(this.host);
    if (!this.host.matches(':popover-open')) this.host.showPopover();
    if (this.selected && !this.selected.isConnected) this.#select(null);
    cover(this.hoverBox, this.#browsing || this.#drag || this.#hovered === this.selected ? null : this.#hovered);
    cover(this.selectionBox, this.#browsing ? null : this.selected);
    requestAnimationFrame(() => this.#draw());
  }

  /** @param {ShadowRoot} root */
  #listen(root) {
    const options = { capture: true, passive: false, signal: this.#life.signal };
    for (const type of PRESSES) addEventListener(type, event => this.#pressed(event), options);
    addEventListener('pointermove', event => this.#moved(event), options);
    addEventListener('pointercancel', () => this.#drag = null, options);
    addEventListener('keydown', event => this.#keyed(event, root), options);
    // The page's shortcuts and its handlers for a click outside must not hear the panel.
    for (const type of [...PRESSES, 'keydown', 'keyup', 'keypress', 'input', 'paste', 'focusin', 'focusout']) {
      root.addEventListener(type, event => event.stopPropagation());
    }
  }

  /** @param {Event} event */
  #pressed(event) {
    const drag = this.#drag;
    if (event.type === 'pointerup') this.#drag = null;
    if (this.#browsing || event.target === this.host || !event.isTrusted) return;
    event.stopImmediatePropagation();
    if (event.type !== 'touchstart') event.preventDefault();
    if (event.type === 'dblclick') this.panel.focusText();
    if (!(event instanceof PointerEvent) || event.button !== 0) return;
    const hit = elementAt(event.clientX, event.clientY);
    if (event.type === 'pointerup' && drag && !drag.began && hit !== this.selected && hit !== this.host) this.#select(hit);
    if (event.type !== 'pointerdown') return;
    this.panel.element.focus();
    // A press inside the selection may begin to move it, so what is there is selected only at the release.
    if (!this.selected?.contains(hit)) this.#select(hit);
    const el = this.selected, gesture = {};
    let x = 0, y = 0;
    this.#beginDrag(event, (dx, dy) => {
      if (el && (dx !== x || dy !== y)) this.edits.make(el, { dx: dx - x, dy: dy - y }, gesture);
      [x, y] = [dx, dy];
    });
  }

  /** @param {PointerEvent} event @param {string} side */
  #beginResize(event, side) {
    const el = this.selected, gesture = {};
    if (!el) return;
    event.preventDefault();
    const { width, height } = this.#sizeOf(el);
    this.#beginDrag(event, (dx, dy) => this.edits.make(el, {
      width: side.includes('e') ? Math.max(width + dx, 0) : undefined, height: side.includes('s') ? Math.max(height + dy, 0) : undefined,
    }, gesture));
  }

  /** As CSS counts it, which may leave the padding out. @param {Styled} el */
  #sizeOf(el) {
    const style = getComputedStyle(el), box = el.getBoundingClientRect();
    return { width: parseFloat(style.width) || box.width, height: parseFloat(style.height) || box.height };
  }

  /** @param {PointerEvent} press @param {(dx: number, dy: number) => void} follow */
  #beginDrag(press, follow) {
    this.#drag = { x: press.pageX, y: press.pageY, began: false, follow };
  }

  /** @param {PointerEvent} event */
  #moved(event) {
    const drag = this.#drag, hit = event.target === this.host ? null : elementAt(event.clientX, event.clientY);
    this.#hovered = isStyled(hit) ? hit : null;
    if (!drag || !event.isTrusted) return;
    const dx = Math.round(event.pageX - drag.x), dy = Math.round(event.pageY - drag.y);
    drag.began ||= Math.hypot(dx, dy) >= SLACK;
    if (drag.began) this.panel.attempt(() => drag.follow(dx, dy));
  }

  /** @param {KeyboardEvent} event @param {ShadowRoot} root */
  #keyed(event, root) {
    const focus = root.activeElement, inField = focus?.matches('input,textarea'), key = event.key.toLowerCase();
    const commanded = (event.ctrlKey || event.metaKey) && !event.altKey, nudge = NUDGES[event.key], el = this.selected;
    if (!event.isTrusted || event.isComposing || this.#browsing && !focus) return;
    if (commanded && (key === 'z' || key === 'y') && focus !== this.panel.note) {
      this.#travel(key === 'z' && !event.shiftKey);
    } else if (key === 'escape') {
      if (inField) this.panel.element.focus();
      else if (el) this.#select(null);
      else this.close();
    } else if (nudge && el && !inField && !commanded && !event.altKey) {
      const stride = event.shiftKey ? 10 : 1;
      this.panel.attempt(() => this.edits.make(el, { dx: nudge[0] * stride, dy: nudge[1] * stride }, NUDGES));
    } else {
      return;
    }
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  /** @param {boolean} back */
  #travel(back) {
    this.panel.attempt(() => {
      const el = this.edits.travel(back);
      if (el !== this.selected) this.#select(el);
    });
  }

  /** Lets the keyboard reach every element. @param {'parent' | 'child' | 'next'} way */
  #walk(way) {
    const from = this.selected;
    /** @param {Element | null | undefined} el @returns {Element | undefined} */
    const shown = el =>
      !el
        ? undefined
        : el !== this.host && (el.checkVisibility() || getComputedStyle(el).display === 'contents')
          ? el
          : shown(el.nextElementSibling);
    /** @param {Element | null} el @returns {Element | undefined} */
    const after = el => el ? shown(el.nextElementSibling) ?? after(outerOf(el)) : undefined;
    const to = !from
      ? document.body
      : way === 'parent'
        ? outerOf(from)
        : way === 'child'
          ? shown((from.shadowRoot ?? from).firstElementChild)
          : after(from);
    if (!to) return;
    this.browse(false);
    this.#select(to);
    to.scrollIntoView({ block: 'nearest' });
  }
}
