// Reads the DOM, from the isolated world. Every selector comes from selectors.go.

const LOAD_TIMEOUT = 3000;

/** @param {string} selector CSS, or xpath=PATH @returns {Element[]} */
function find(selector) {
  if (!selector.startsWith('xpath=')) return [...document.querySelectorAll(selector)];
  const found = document.evaluate(selector.slice('xpath='.length), document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  return Array.from({ length: found.snapshotLength }, (_, i) => found.snapshotItem(i)).filter(node => node instanceof Element);
}

/** The site keeps decoys of its controls: off the screen, all but transparent, or hidden from readers. @param {Element} el */
function isVisible(el) {
  const box = el.getBoundingClientRect();
  return (
    el.checkVisibility({ checkOpacity: true, checkVisibilityCSS: true }) &&
    box.width > 0 &&
    box.height > 0 &&
    box.right + scrollX > 0 &&
    Number(getComputedStyle(el).opacity) > 0.05 &&
    el.getAttribute('aria-hidden') !== 'true'
  );
}

/** @param {Element} el @param {number} index */
function describe(el, index) {
  const { x, y, width, height } = el.getBoundingClientRect(), visible = isVisible(el), isInput = el instanceof HTMLInputElement;
  return {
    index, visible,
    onTop: visible && el.contains(document.elementFromPoint(x + width / 2, y + height / 2)),
    text: (el instanceof HTMLElement ? el.innerText : '').trim().slice(0, 300),
    value: isInput ? el.value : '',
    checked: isInput && el.checked,
    attributes: Object.fromEntries([...el.attributes].map(({ name, value }) => [name, value])),
  };
}

/** One picture that never comes must not hold a parsed page back for ever. */
function hasLoaded() {
  const [timing] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType('navigation'));
  const parsedAt = timing?.domContentLoadedEventEnd;
  return document.readyState === 'complete' || !!parsedAt && performance.now() - parsedAt > LOAD_TIMEOUT;
}

/** A toast may come and go between two reads, so the first read starts to collect them. @param {string} selector @returns {string[]} */
function toasts(selector) {
  const key = 'deckhandToasts';
  if (!Reflect.has(globalThis, key)) {
    /** @type {string[]} */
    const texts = [];
    /** @type {WeakMap<Element, string>} */
    const known = new WeakMap();
    const collect = () => {
      for (const el of find(selector)) {
        const text = el.textContent.trim();
        if (text && known.get(el) !== text) texts.push(text.slice(0, 300));
        known.set(el, text);
      }
    };
    new MutationObserver(collect).observe(document, { subtree: true, childList: true, characterData: true });
    collect();
    Reflect.set(globalThis, key, texts);
  }
  return Reflect.get(globalThis, key);
}

/** @param {Node} node @param {string} topic @returns {string} */
function textWithout(node, topic) {
  if (node instanceof Text) return node.data;
  if (!(node instanceof Element) || node.matches(topic)) return '';
  if (node.localName === 'br') return node.nextSibling ? '\n' : '';
  const startsLine = node.previousSibling && /^(p|div)$/.test(node.localName);
  return (startsLine ? '\n' : '') + [...node.childNodes].map(child => textWithout(child, topic)).join('');
}

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
const resultOf = request => new Promise((resolve, reject) => {
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
});

/** @param {unknown} value @param {string} text @returns {boolean} */
const holds = (value, text) =>
  value === text || typeof value === 'object' && value !== null && Object.values(value).some(inner => holds(inner, text));

const probes = {
  /** The stored drafts that have a title. @param {string} databases a part of their names @param {string} title */
  async drafts(databases, title) {
    const found = [];
    for (const { name } of await indexedDB.databases()) {
      if (!name?.includes(databases)) continue;
      const database = await resultOf(indexedDB.open(name));
      for (const store of Array.from(database.objectStoreNames)) {
        const records = await resultOf(database.transaction(store).objectStore(store).getAll());
        found.push(...records.filter(record => holds(record, title)));
      }
      database.close();
    }
    return found.map(record => ({ id: String(record.draftId ?? ''), saved: Number(record.timeStamp) || 0 }));
  },

  /** @param {string[]} selectors @param {string} toast @param {string} content what a page that only bears a notice lacks */
  readView(selectors, toast, content) {
    const loaded = hasLoaded();
    return {
      url: location.href, title: document.title, loaded, toasts: toasts(toast),
      notice: loaded && !find(content).length ? document.body?.innerText.trim().slice(0, 300) : '',
      found: Object.fromEntries(selectors.map(selector => [selector, find(selector).map(describe)])),
    };
  },

  /** @param {string} selector @param {string} topic */
  editor(selector, topic) {
    const box = find(selector).find(isVisible);
    if (!box) return null;
    const topics = [...box.querySelectorAll(topic)].filter(el => !box.contains(el.parentElement?.closest(topic) ?? null));
    return { text: textWithout(box, topic), topics: topics.map(el => el.textContent.trim()).filter(Boolean) };
  },

  /** @param {string} row @param {string} title @param {string} time */
  managedNotes: (row, title, time) => find(row).map(el => ({
    id: /"noteId":"(\w+)"/.exec(el.getAttribute('data-impression') ?? '')?.[1] ?? '',
    title: el.querySelector(title)?.textContent.trim() ?? '',
    time: el.querySelector(time)?.textContent.trim() ?? '',
  })),
};

/** @param {keyof typeof probes} name @param {unknown[]} args @returns {unknown} */
export function probe(name, ...args) {
  return Reflect.apply(probes[name], probes, args);
}
