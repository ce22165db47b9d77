// What editor.go calls. It lives in the isolated world, for as long as the document.

import { Edits, Refusal, setClasses } from './edits.js';
import { isStyled, Overlay } from './overlay.js';
import { pathOf } from './paths.js';
import { runsOf } from './runs.js';
import { say } from './words.js';

/** Go takes a longer silence for a page that hangs. */
const NEWS_TIMEOUT = 5000;
/** With nobody asking for news, the page must not stay deaf to its user. */
const ABANDONED = 20000;

/** @param {{element(key: number): Element}} injected */
export function makeEditor(injected) {
  const edits = new Edits();
  /** @type {Overlay | undefined} */
  let overlay;
  /** @type {object[]} */
  let news = [];
  let wake = () => {}, abandoned = 0, dropped = 0, listener = '', kept = '', stepsSeen = edits.done.at(-1)?.to;

  /** @param {() => unknown} work */
  function refusable(work) {
    try {
      work();
      return '';
    } catch (thrown) {
      if (thrown instanceof Refusal) return thrown.message;
      throw thrown;
    }
  }

  function expectQuestion() {
    clearTimeout(abandoned);
    abandoned = setTimeout(() => overlay?.isOpen && overlay.close(), ABANDONED);
  }

  /** @param {{el: Element}[]} changes */
  function describe(changes) {
    // Selectors must fit the page as it loads, and so its own classes.
    const entries = [...edits.entries.values()].filter(({ first, now }) => first.classes !== now.classes);
    const classes = entries.map(({ el }) => el.getAttribute('class'));
    for (const { el, first } of entries) setClasses(el, first.classes);
    const described = changes.map(({ el, ...change }) => ({
      ...change, tag: el.localName, gone: !el.isConnected, path: pathOf(el), places: placesOf(el),
      class: el.getAttribute('class') ?? '', now: el.textContent.replace(/\s+/g, ' ').trim().slice(0, 120).toWellFormed(),
    }));
    entries.forEach(({ el }, i) => setClasses(el, classes[i] ?? null));
    return described;
  }

  return {
    /** @param {number} key @param {import('./edits.js').Edit} edit */
    async edit(key, edit) {
      const target = injected.element(key), el = Object.keys(edit).join() === 'text' ? textHolderIn(target) : target;
      const refused = refusable(() => {
        if (!isStyled(el)) throw new Refusal('only HTML and SVG elements can be edited');
        edits.make(el, edit);
      });
      await null; // the page's observers run
      const overwritten = !refused && edits.wasOverwritten(), { width, height } = el.getBoundingClientRect();
      return { refused, overwritten, width, height, changes: describe(edits.changes().filter(change => change.el === el)) };
    },
    travel: (/** @type {boolean} */ back) => refusable(() => edits.travel(back)),
    /** @param {boolean} orSelection stands in for changes where there are none */
    report(orSelection) {
      const changes = edits.changes(), el = overlay?.isOpen && overlay.selected;
      return {
        url: location.href, viewport: `${innerWidth}x${innerHeight}`,
        elements: describe(!changes.length && orSelection && el ? [{ el }] : changes),
      };
    },
    /** Notes the userscript that has these edits, and returns the one before it. @param {string} id */
    kept: id => [kept, kept = id][0],
    isOpen: () => !!overlay?.isOpen,
    /** @param {string} css */
    open(css) {
      news = [];
      dropped = 0;
      listener = '';
      overlay = new Overlay(edits, css, one => {
        news.push({ ...one, changed: edits.changes().length });
        wake();
      });
      expectQuestion();
    },
    close: () => overlay?.isOpen && overlay.close(),
    /**
     * News stays until it is known to be heard, since a dialog makes Go give up a question that is still answered.
     * So only one may listen to each opening.
     * @param {string} asker @param {number} heard
     */
    async next(asker, heard) {
      if (!heard) listener ||= asker;
      if (asker !== listener) return [{ kind: 'replaced' }];
      expectQuestion();
      news.splice(0, heard - dropped);
      dropped = heard;
      if (!news.length && !overlay?.isOpen) return [{ kind: 'closed', changed: edits.changes().length }];
      if (!news.length) await new Promise(resolve => setTimeout(wake = () => resolve(null), NEWS_TIMEOUT));
      const steps = edits.done.at(-1)?.to;
      if (steps !== stepsSeen) news.push({ kind: 'edited' });
      stepsSeen = steps;
      return [...news];
    },
    /** @param {'sent' | 'offered' | 'kept' | ''} outcome @param {string} more a failure, or a warning */
    finished(outcome, more) {
      overlay?.panel.tell(`${outcome && say(outcome)} ${more}`.trim(), outcome ? 'good' : 'bad');
      if (outcome === 'sent') overlay?.browse(true); // the injected may want to try the page
    },
  };
}

/** A button's text is often in a span, which has no number of its own. @param {Element} el */
function textHolderIn(el) {
  const [only, ...others] = [el, ...el.querySelectorAll('*')].filter(one => runsOf(one).length && (one === el || one.checkVisibility()));
  return only && !others.length ? only : el;
}

/**
 * The way to an element that any world can follow: places among children, with -1 for a shadow root.
 * @param {Node} node @returns {number[] | null}
 */
function placesOf(node) {
  if (!node.isConnected) return null;
  if (node instanceof ShadowRoot) return [...placesOf(node.host) ?? [], -1];
  return node.parentNode
    ? [...(placesOf(node.parentNode) ?? []), [...node.parentNode.childNodes].indexOf(/** @type {ChildNode} */ (node))]
    : [];
}
