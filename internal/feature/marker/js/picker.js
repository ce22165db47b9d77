// Lets a person point at elements. One runs in each frame, and picker.go carries the news between them.

/**
 * @typedef {object} Kit What the page's agent lends.
 * @property {(el: Element) => string} cssOf
 * @property {(el: Element) => string} xpathOf
 * @property {(el: Element) => string} xpathTag
 * @property {(el: Element) => string} kindSelector
 * @property {(el: Element) => Element | null} outerOf
 * @property {(el: Element) => {id: number}} identify
 * @property {(x: number, y: number) => Element | null} elementAt
 * @property {(selector: string, intent: string) => {found: Element[]}} query
 *
 * @typedef {{list: boolean, xpath: boolean}} Mode
 * @typedef {Mode & {prompt: string, language: string, asksName: boolean, name: string, instant: boolean}} Asked
 */

const CONTROLS = 'a[href],button,select,summary,[role=button],[role=link],[role=tab],[role=menuitem]';
const PRESSES = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'dblclick', 'auxclick', 'contextmenu'];
const MAX_BOXES = 300;
/** Go takes a longer silence for a page that hangs. */
const NEWS_TIMEOUT = 5000;
/** With nobody asking for news, the page must not stay deaf to its user. */
const ABANDONED = 20000;

const ENGLISH = {
  title: 'deckhand: pick an element', pick: 'Pick an element', mark: 'Mark an element',
  instantHelp: 'Click or Space selects. ↑ takes the parent. Esc cancels.',
  help: 'Click or Space selects, Shift adds, Enter confirms. ↑ takes the parent. Esc cancels.',
  nothing: 'Nothing is selected.', selected: 'selected:', name: 'Name', similar: 'Similar elements', move: 'Move this panel',
  cancel: 'Cancel', save: 'Save', done: 'Done',
};
/** @type {typeof ENGLISH} */
const CHINESE = {
  title: 'deckhand：选取元素', pick: '选取元素', mark: '标记元素',
  instantHelp: '点击或按空格键选中，↑ 选父元素，Esc 取消。',
  help: '点击或按空格键选中，Shift 多选，Enter 确认，↑ 选父元素，Esc 取消。',
  nothing: '尚未选中元素。', selected: '个已选中：', name: '名称', similar: '相似元素', move: '移动此面板',
  cancel: '取消', save: '保存', done: '完成',
};

const STYLE = `
  * { box-sizing: border-box }
  .box { position: fixed; border: 2px solid #15803d; background: #15803d22; border-radius: 2px }
  .hovered { border-color: #2563eb; background: #2563eb22 }
  .panel { position: fixed; right: 16px; bottom: 16px; width: min(340px, 100vw - 32px); display: grid; gap: 8px; padding: 12px;
    pointer-events: auto; font: 13px/1.4 system-ui, sans-serif; color-scheme: light dark; color: CanvasText; background: Canvas;
    border: 1px solid #8888; border-radius: 8px; box-shadow: 0 4px 16px #0005 }
  .panel.away { right: auto; left: 16px }
  .row { display: flex; gap: 12px; align-items: center }
  .row > :nth-last-child(2):is(button) { margin-left: auto }
  b, code { overflow-wrap: anywhere; max-height: 8em; overflow: auto }
  small { opacity: .75; font-size: 12px }
  button, input { font: inherit; padding: 4px 10px }`;

/**
 * The selector for an element and its like: the same path in each item of the nearest list around it.
 * @param {Kit} kit @param {Element} el @param {boolean} xpath
 */
function similarTo(kit, el, xpath) {
  const kind = xpath ? kit.xpathTag : kit.kindSelector, joint = xpath ? '/' : ' > ';
  const pathTo = xpath ? kit.xpathOf : kit.cssOf;
  let inner = '';
  for (let item = el, outer; (outer = kit.outerOf(item)); item = outer) {
    const peers = [...item.parentNode?.children ?? []].filter(other => other.localName === item.localName);
    // The cells of a row are no list; those of a column are.
    if (!item.matches('td,th') && peers.filter(other => kit.kindSelector(other) === kit.kindSelector(item)).length > 1) {
      const selector = pathTo(outer) + joint + kind(item) + inner;
      if (kit.query((xpath ? 'xpath=' : 'css=') + selector, '').found.length > 1) return selector;
    }
    const place = peers.indexOf(item) + 1;
    inner = joint + kind(item) + (peers.length < 2 ? '' : xpath ? `[${place}]` : `:nth-of-type(${place})`) + inner;
  }
  return pathTo(el);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag @param {ParentNode} parent @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 */
function add(parent, tag, properties) {
  const child = parent.appendChild(document.createElement(tag));
  Object.assign(child, properties);
  return child;
}

/** @param {ShadowRoot} root @param {Asked} asked @param {(news: object) => void} tell */
function makePanel(root, asked, tell) {
  const words = (asked.language || navigator.language).startsWith('zh') ? CHINESE : ENGLISH;
  const panel = add(root, 'div', { className: 'panel', role: 'dialog', ariaLabel: words.title });
  add(panel, 'b', { textContent: asked.prompt || (asked.asksName ? words.mark : words.pick) });
  add(panel, 'small', { textContent: asked.instant ? words.instantHelp : words.help });
  const status = add(panel, 'code', { role: 'status', hidden: asked.instant, textContent: words.nothing });
  const name = add(panel, 'input', { placeholder: words.name, ariaLabel: words.name, value: asked.name, hidden: !asked.asksName });
  const modes = add(panel, 'div', { className: asked.instant ? '' : 'row', hidden: asked.instant });
  /** @param {string} label @param {boolean} checked */
  const option = (label, checked) => {
    const row = add(modes, 'label', {}), box = add(row, 'input', { type: 'checkbox', checked });
    row.append(' ' + label);
    return box;
  };
  const list = option(words.similar, asked.list), xpath = option('XPath', asked.xpath);
  modes.onchange = () => tell({ kind: 'mode', list: list.checked, xpath: xpath.checked });
  const buttons = add(panel, 'div', { className: 'row' });
  add(buttons, 'button', {
    textContent: '⇄', ariaLabel: words.move, title: words.move, onclick: () => panel.classList.toggle('away'),
  });
  add(buttons, 'button', { textContent: words.cancel, onclick: () => tell({ kind: 'cancel' }) });
  const confirm = () => tell({ kind: 'done', name: name.value });
  const done = add(buttons, 'button', {
    textContent: asked.asksName ? words.save : words.done, hidden: asked.instant, disabled: true, onclick: confirm,
  });
  return {
    confirm,
    /** @param {string} selector @param {number} count */
    show(selector, count) {
      status.textContent = count ? `${count} ${words.selected} ${selector}` : words.nothing;
      done.disabled = !count;
    },
    /** @param {string} problem */
    complain(problem) {
      status.textContent = problem;
      name.focus();
    },
  };
}

/** @param {Kit} kit @param {Asked} asked @param {boolean} isTop */
export function start(kit, asked, isTop) {
  const life = new AbortController();
  /** @type {Mode} */
  let mode = asked;
  /** @type {Element | null} */
  let hovered = null;
  /** What the person pointed at, and all that its selector matches. @type {Element[]} */
  let chosen = [], matched = /** @type {Element[]} */ ([]);
  /** @type {object[]} */
  const news = [];
  let wake = () => {}, watchdog = 0;
  /** @param {object} one */
  const tell = one => {
    news.push(one);
    wake();
  };

  // As a popover it is drawn above everything. Styles are set by script, which a CSP allows.
  const host = document.createElement('div'), root = host.attachShadow({ mode: 'closed' }), sheet = new CSSStyleSheet();
  host.popover = 'manual';
  host.style.cssText = 'all:initial;position:fixed;inset:0;pointer-events:none';
  sheet.replaceSync(STYLE);
  root.adoptedStyleSheets = [sheet];
  const boxes = add(root, 'div', {}), panel = isTop ? makePanel(root, asked, tell) : null;
  for (const type of [...PRESSES, 'keydown', 'keyup', 'keypress']) host.addEventListener(type, event => event.stopPropagation());

  function draw() {
    // Outside a modal dialog, the panel would take no input.
    const holder = document.querySelector('dialog:modal') ?? document.documentElement;
    if (host.parentNode !== holder) holder.appendChild(host).showPopover();
    boxes.replaceChildren();
    for (const [i, el] of [hovered, ...matched.slice(0, MAX_BOXES)].entries()) {
      if (!el) continue;
      const { left, top, width, height } = el.getBoundingClientRect();
      add(boxes, 'div', { className: i ? 'box' : 'box hovered' }).style.cssText =
        `left:${left}px;top:${top}px;width:${width}px;height:${height}px`;
    }
  }

  function report() {
    const xpath = mode.xpath && chosen.every(el => kit.xpathOf(el)), selectorType = xpath ? 'xpath' : 'css';
    const selectors = chosen.map(el => mode.list ? similarTo(kit, el, xpath) : xpath ? kit.xpathOf(el) : kit.cssOf(el));
    const selector = [...new Set(selectors)].join(xpath ? ' | ' : ', ');
    matched = selector ? kit.query(`${selectorType}=${selector}`, '').found : [];
    tell({ kind: 'chosen', selector, selectorType, count: matched.length, key: chosen[0] ? kit.identify(chosen[0]).id : 0 });
    draw();
  }

  /** @param {boolean} adds */
  function chooseHovered(adds) {
    const el = hovered;
    if (!el) return;
    chosen = !adds || asked.instant ? [el] : chosen.includes(el) ? chosen.filter(other => other !== el) : [...chosen, el];
    report();
  }

  /** The element under the pointer, which ↑ widens until the pointer moves to another. @type {Element | null} */
  let pointed = null;
  /** @param {MouseEvent} event */
  function point(event) {
    const hit = event.target === host ? null : kit.elementAt(event.clientX, event.clientY);
    if (hit === pointed) return;
    pointed = hit;
    hovered = hit?.matches('iframe,frame') ? null : hit?.closest(CONTROLS) ?? hit;
    draw();
  }

  /** @param {KeyboardEvent} event */
  function key(event) {
    const inPanel = event.target === host, typing = inPanel && (root.activeElement?.matches('input:not([type])') || !hovered);
    if (event.key === 'Escape') tell({ kind: 'cancel' });
    else if (event.key === 'Enter' && !event.isComposing && !root.activeElement?.matches('button')) tell({ kind: 'enter' });
    else if (typing) return;
    else if (event.key === ' ' && hovered) chooseHovered(event.shiftKey);
    else if (event.key === ' ') tell({ kind: 'space', add: event.shiftKey });
    else if (event.key === 'ArrowUp' && hovered) hovered = kit.outerOf(hovered) ?? hovered;
    else return;
    swallow(event);
    draw();
  }

  /** @param {Event} event */
  function swallow(event) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  /** Only a person's own input counts. @template {Event} E @param {string} type @param {(event: E) => void} hear */
  const on = (type, hear) =>
    addEventListener(type, event => event.isTrusted && hear(/** @type {E} */ (event)), { capture: true, signal: life.signal });
  on('pointermove', point);
  on('pointerout', (/** @type {PointerEvent} */ event) => {
    if (event.relatedTarget && !(event.relatedTarget instanceof HTMLIFrameElement)) return;
    hovered = pointed = null;
    draw();
  });
  on('keydown', key);
  on('scroll', draw);
  on('resize', draw);
  for (const type of PRESSES) {
    on(type, (/** @type {MouseEvent} */ event) => {
      if (event.target === host) return;
      swallow(event);
      // Not on the press, or the rest of the click could come after the picker has gone.
      if (type !== 'pointerup' || event.button) return;
      point(event);
      chooseHovered(event.shiftKey);
    });
  }

  function stop() {
    life.abort();
    clearTimeout(watchdog);
    host.remove();
    wake();
  }

  watchdog = setTimeout(stop, ABANDONED);
  draw();
  return {
    stop, chooseHovered,
    async next() {
      clearTimeout(watchdog);
      watchdog = setTimeout(stop, ABANDONED);
      if (!news.length) {
        await new Promise(resolve => {
          wake = () => resolve(null);
          setTimeout(wake, NEWS_TIMEOUT);
        });
      }
      return news.splice(0);
    },
    forget() {
      chosen = matched = [];
      draw();
    },
    /** @param {Mode} now */
    setMode(now) {
      mode = now;
      if (chosen.length) report();
    },
    confirm: () => panel?.confirm(),
    show: (/** @type {string} */ selector, /** @type {number} */ count) => panel?.show(selector, count),
    complain: (/** @type {string} */ problem) => panel?.complain(problem),
  };
}
