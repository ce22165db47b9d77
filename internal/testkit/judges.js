// Compares a snapshot with Chrome's accessibility tree and with the pixels. It shares no judgement with the injected script.
/* global script */

const BLOCKED = 4;
const POPUPS = 'dialog,[popover],[role$=dialog],[role=menu],[role=listbox],[role=tooltip]';
const ROLES = {
  DisclosureTriangle: 'button', DisclosureTriangleGrouped: 'button', Date: 'textbox', DateTime: 'textbox', InputTime: 'textbox',
  ColorWell: 'textbox',
};

/** Case is CSS's, and a private-use character is an icon font's. */
const fold = text => String(text ?? '').toLowerCase().replace(/[\s\p{Co}\p{DI}]+/gu, ' ').trim();
const squash = text => fold(text).replaceAll(' ', '');
const hasWords = text => /[\p{L}\p{N}]/u.test(text);
const parentOf = node => node.assignedSlot ?? node.parentElement ?? node.parentNode?.host;
const ancestry = el => el ? [el, ...ancestry(parentOf(el))] : [];
const scrolls = el => /auto|scroll/.test(getComputedStyle(el).overflow);
const meet = (a, b) =>
  Math.min(a.right, b.right) - Math.max(a.left, b.left) > 2 && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2;

function snapshot() {
  return script.snapshot(0, null).split('\n').slice(1, -1).map(row => {
    const [, flags, id, text] = /^(\d+) (\d+) \S+ \S+ \S+ (.*)$/s.exec(row);
    const [, role, name = '""', state] = /^(\w*) ?("(?:\\.|[^"\\])*")?(.*)$/s.exec(text);
    return { flags: Number(flags), id: Number(id), text, role, name: JSON.parse(name), state: ` ${state} ` };
  });
}

function isRendered(el) {
  const rect = el.getBoundingClientRect();
  if (!el.checkVisibility({ opacityProperty: true, visibilityProperty: true }) || !meet(rect, rect)) return false;
  let area = rect;
  for (const outer of ancestry(el).filter(one => !one.matches('html,body'))) {
    const style = getComputedStyle(outer), box = outer.getBoundingClientRect();
    if (/^rect\([01]px/.test(style.clip) || /^inset\((50|100)%/.test(style.clipPath)) return false;
    if (style.overflow === 'visible' || style.display === 'contents') continue;
    const sheet = new DOMRect(box.x - outer.scrollLeft, box.y - outer.scrollTop, outer.scrollWidth, outer.scrollHeight);
    if (!meet(box, box) || !meet(area, scrolls(outer) ? sheet : box)) return false;
    if (scrolls(outer)) area = box;
  }
  const page = document.documentElement;
  return meet(area, new DOMRect(-scrollX, -scrollY, Math.max(page.scrollWidth, innerWidth), Math.max(page.scrollHeight, innerHeight)));
}

function isOnTop(el) {
  const { x, y, width, height } = el.getBoundingClientRect(), top = el.getRootNode().elementFromPoint(x + width / 2, y + height / 2);
  return !top || el.contains(top) || top.contains(el);
}

// The deliberate differences. Each rule has its reason as its key.

const MAY_LACK_REF = {
  'nobody sees it or its label': ({ el }) => ![el, ...el.labels ?? []].some(isRendered),
  'it is under something else': ({ el }) => !isOnTop(el),
  'a dropdown or a code editor is one line, whatever it is built from': ({ el, lineOf }) =>
    ancestry(el).slice(1).some(outer => /^(combobox|textbox)$/.test(lineOf(outer)?.role)),
  'only a listener makes it a link, and this copy of the script is not told of those': ({ el }) => el.matches('a:not([href],[role])'),
  'the line of a select lists its options': ({ el }) => el.matches('select option'),
};

const MAY_DIFFER_IN_ROLE = {
  'an anchor with no address goes nowhere, and is only clickable': ({ el }) => el.matches('a:not([href],[role])'),
  'a field with suggestions takes any text': ({ el, role }) => role === 'combobox' && el.matches('input[list]'),
};

const MAY_DIFFER_IN_NAME = {
  'where the standard gives no words, a name is guessed': ({ name }) => !hasWords(name),
  'a long name is cut, or goes on in the lines below': ({ line, name }) =>
    (line.name.endsWith('…') || name.length > 200) && squash(name).startsWith(squash(line.name).replace(/…$/, '')),
  'visible words that hold the label are the name, since a person would say those': ({ el, line, name }) =>
    el.matches('[aria-label],[aria-labelledby]') && fold(line.name).includes(name) && squash(el.innerText).includes(squash(line.name)),
  'unseen words beside visible ones are left out, and so are controls that have their own lines': ({ el, line, name, lineOf }) =>
    hasWords(line.name) && fold(line.name).split(' ').every(word => name.includes(word)) &&
    [...el.querySelectorAll('*')].some(inner => lineOf(inner) || inner.checkVisibility() && !isRendered(inner) && inner.textContent.trim()),
  'a dropdown gives its choice as a value, and not again in its name': ({ line, name }) =>
    line.role === 'combobox' && / (value|text)=/.test(line.state) && (name.includes(fold(line.name)) || fold(line.state).includes(name)),
  'a bar parts texts that stand side by side': ({ line, name }) => fold(line.name.replaceAll(' | ', ' ')) === name,
  'quotation marks that CSS draws say nothing': ({ line, name }) => fold(line.name) === name.replace(/[“”‘’]/g, ''),
  'the title of a part with no words counts, as the standard says, whatever its role': ({ el, line, name }) =>
    [...el.querySelectorAll('[title]')].reduce((rest, part) => rest.replace(squash(part.title), ''), squash(line.name)) === squash(name),
  'the browser\'s own words for a file input say nothing about it': ({ el }) => el.matches('input[type=file]'),
};

/** The words that a line must have. It may have more, for a state that only the look carries. */
function statesOf(node, el, line) {
  const has = Object.fromEntries((node.properties ?? []).map(({ name, value }) => [name, String(value.value)]));
  const value = String(node.value.value ?? ''), isField = el.matches('input:not([type=file]),textarea,select');
  const hasValue = isField && value.trim() && el.value; // Chrome gives an empty spinbutton a number
  return [
    ...['checked', 'pressed', 'disabled', 'expanded'].filter(state => has[state] === 'true'),
    // Chrome also calls the item with the focus selected.
    has.selected === 'true' && el.hasAttribute('aria-selected') && 'selected',
    has.checked === 'mixed' && 'mixed',
    // A dropdown is closed unless its line says otherwise.
    has.expanded === 'false' && line.role !== 'combobox' && 'collapsed',
    el.matches('[aria-current]:not([aria-current=false],[aria-current=""])') && 'current',
    hasValue && !line.state.includes(' filled') && !line.state.includes(' text=') && 'value=',
  ].filter(Boolean);
}

function disputeOf(node, el, lineOf) {
  const line = lineOf(el), role = ROLES[node.role.value] ?? node.role.value, name = fold(node.name.value);
  const isExcused = rules => Object.values(rules).some(rule => rule({ el, line, role, name, lineOf }));
  const title = `${role} ${JSON.stringify(node.name.value ?? '')}`, html = el.cloneNode().outerHTML.slice(0, 160);
  if (!line) return isExcused(MAY_LACK_REF) ? '' : `Chrome's ${title} has no ref: ${html}`;
  if (line.role !== role && !isExcused(MAY_DIFFER_IN_ROLE) || fold(line.name) !== name && !isExcused(MAY_DIFFER_IN_NAME)) {
    return `Chrome's ${title} is ${line.text}: ${html}`;
  }
  const lacking = statesOf(node, el, line).filter(state => !line.state.includes(' ' + state));
  return lacking.length ? `${line.text} lacks ${lacking.join(', ')}: ${html}` : '';
}

const MAY_BE_UNPAINTED = {
  'scrolling brings it into view': ({ el, rect }) => !meet(rect, new DOMRect(0, 0, innerWidth, innerHeight)) && isRendered(el) ||
    ancestry(el).some(outer => scrolls(outer) && !meet(rect, outer.getBoundingClientRect())),
  'it is under a menu or a dialog, or under a box that scrolling parts it from': ({ el, rect }) => {
    const over = ancestry(document.elementFromPoint(rect.x + rect.width / 2, rect.y + rect.height / 2)), under = ancestry(el);
    return over.length > 0 && !under.includes(over[0]) && (under.some(outer => scrolls(outer) && !over.includes(outer)) ||
      over.some(outer => !under.includes(outer) && (outer.matches(POPUPS) || /fixed|sticky/.test(getComputedStyle(outer).position))));
  },
  'it is the fallback of a canvas': ({ el }) => !!el.closest('canvas'),
};

function textNodesOf(root) {
  return [...root.childNodes].flatMap(node => node instanceof Text
    ? hasWords(node.data) && parentOf(node)?.checkVisibility() ? [node] : []
    : [...textNodesOf(node), ...node.shadowRoot ? textNodesOf(node.shadowRoot) : []]);
}

function rectOf(node) {
  const range = new Range();
  range.selectNodeContents(node);
  return range.getBoundingClientRect();
}

const [still, transparent] = [
  '*{transition:none!important}',
  '*{-webkit-text-fill-color:transparent!important;text-shadow:none!important}text,tspan{fill:transparent!important}',
].map(css => {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`@layer judges{${css}}`); // in a layer, !important beats the page's
  return sheet;
});

let linesBefore = [], texts = [];

globalThis.judges = {
  beginControls() {
    linesBefore = snapshot();
  },

  controls(nodes, elements) {
    // Only the protocol reaches into a closed shadow root, and the script learns of it from an element inside.
    for (const el of elements) if (el?.getRootNode().mode === 'closed') script.frameOwner(el);
    const lines = new Map(snapshot().filter(line => line.id).map(line => [script.element(line.id), line]));
    const lineOf = el => lines.get(el);
    // What changed while Chrome made its tree proves nothing.
    const isSteady = el => !lineOf(el) || linesBefore.some(line => line.id === lineOf(el).id && line.text === lineOf(el).text);
    const disputes = nodes.flatMap((node, i) => {
      const el = elements[i];
      return el instanceof Element && el.isConnected && isSteady(el) ? [disputeOf(node, el, lineOf)] : [];
    });
    return { Controls: disputes.length, Disputes: disputes.filter(Boolean) };
  },

  findTexts() {
    linesBefore = snapshot();
    texts = textNodesOf(document.documentElement).map(node => ({ node, el: parentOf(node), rect: rectOf(node), words: squash(node.data) }));
    return texts.map(({ rect }) => [rect.left, rect.top, rect.right, rect.bottom].map(edge => Math.round(edge * devicePixelRatio)));
  },

  hideTexts() {
    document.adoptedStyleSheets.push(still, transparent);
  },

  showTexts() {
    for (const sheet of [transparent, still]) {
      document.adoptedStyleSheets = document.adoptedStyleSheets.filter(other => other !== sheet);
      document.documentElement.getBoundingClientRect(); // the colours come back before transitions do
    }
  },

  texts(painted) {
    const lines = snapshot()
      .filter(line => !line.id && line.role !== 'img' && !(line.flags & BLOCKED) && linesBefore.some(old => old.text === line.text));
    const said = lines.map(line => squash(line.name)).join('\n');
    const isSeen = (text, i) => painted[i] || !text.node.isConnected || Object.values(MAY_BE_UNPAINTED).some(rule => rule(text));
    const inSnapshot = texts.map((text, i) => ({ ...text, isSaid: said.includes(text.words), i }));
    const unseen = inSnapshot.filter(text => text.isSaid && text.words.length > 2 && !isSeen(text, text.i));
    // The same words may be painted elsewhere.
    const seen = unseen.length ? texts.filter(isSeen).map(text => text.words).join('') : '';
    return {
      Texts: inSnapshot.filter(text => text.isSaid).length,
      Disputes: unseen.filter(text => !seen.includes(text.words))
        .map(({ node, el }) => `${JSON.stringify(node.data.trim())} is not painted: ${el.cloneNode().outerHTML.slice(0, 160)}`),
    };
  },
};
