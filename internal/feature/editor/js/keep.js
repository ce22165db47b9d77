import { member } from './members.js';
import { dataFor, runsOf, textOf } from './runs.js';

/**
 * Makes the changes, also to elements that the page adds later.
 * @param {{path: string[], texts?: {piece: number, before: string, after: string}[], classes?: {before: string, after: string},
 *   styles?: {property: string, after: string}[]}[]} changes
 */
export function keep(changes) {
  /** @type {(HTMLElement | null)[]} */
  let found = [];
  /** @param {string[]} path */
  const find = path => path.reduce((/** @type {HTMLElement | null} */ outer, selector, i) => {
    const root = i ? outer?.shadowRoot : document;
    if (root) watcher.observe(root, { childList: true, characterData: true, subtree: true });
    return root?.querySelector(selector) ?? null;
  }, null);
  /** @param {string} classes */
  const names = classes => classes.split(/\s+/).filter(Boolean);

  function apply() {
    // All are found first, since one change can take away the class that another is found by.
    const earlier = found;
    found = changes.map(({ path }, i) => earlier[i]?.isConnected ? earlier[i] : find(path));
    changes.forEach(({ texts = [], classes, styles = [] }, i) => {
      const el = found[i];
      if (!el) return;
      const runs = runsOf(el);
      for (const { piece, before, after } of texts) {
        const run = runs[piece - 1] ?? (before || el.firstElementChild ? [] : [el.appendChild(new Text())]);
        if (textOf(run) === before) dataFor(run.map(node => node.data), after).forEach((data, n) => Object.assign(run[n] ?? {}, { data }));
      }
      if (el === earlier[i]) return;
      member(el, 'classList').remove(...names(classes?.before ?? ''));
      member(el, 'classList').add(...names(classes?.after ?? ''));
      for (const { property, after } of styles) {
        member(el, 'style').setProperty(property, after.replace(/ !important$/, ''), after.endsWith(' !important') ? 'important' : '');
      }
    });
    watcher.takeRecords();
  }

  const watcher = new MutationObserver(apply);
  addEventListener('load', () => setTimeout(apply)); // a new shadow root is no mutation
  apply();
}
