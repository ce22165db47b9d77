// What a page and a frame can both do.

import type * as api from 'deckhand';
import { coded, strict } from './host';
import { Finder, Locator, type Query, textOf } from './locator';
import type { FrameState, Tab } from './tab';

const BY_SELECTOR = [
  'click', 'dblclick', 'hover', 'focus', 'fill', 'type', 'press', 'check', 'uncheck', 'setChecked', 'selectOption', 'setInputFiles',
  'dispatchEvent', 'textContent',
  'innerText', 'innerHTML', 'inputValue', 'getAttribute', 'isVisible', 'isHidden', 'isEnabled', 'isDisabled', 'isEditable', 'isChecked',
] as const;

export function withSelectors<T extends Finder>(name: string, finder: T): T & api.BySelector {
  const methods = BY_SELECTOR.map(method => [method, (selector: string, ...args: unknown[]) => {
    const first = finder.locator(selector).first();
    first.query.words = JSON.stringify(selector);
    return Reflect.apply(first[method], first, args);
  }]);
  return strict(name, Object.assign(finder, Object.fromEntries(methods) as api.BySelector));
}

export async function waitForValue<R>(tab: Tab, evaluate: () => Promise<R>, options: api.Timed | undefined) {
  const probe = async () => {
    try {
      return await evaluate() || undefined;
    } catch (error) {
      if ((error as { code?: string }).code !== 'OUTCOME_UNKNOWN') throw error; // the page was replaced, and the next one is asked
    }
  };
  const value = await tab.until(probe, options, waited => coded('TIMEOUT', `after ${waited}, the function has not returned a true value`));
  return strict('handle', { jsonValue: async () => value });
}

/** The inside of a frame, found by its id or through its element. */
class Inside extends Finder {
  async evaluate<R, A>(run: api.InPage<[A], R>, arg?: A): Promise<R> {
    if (arg instanceof Locator) return await arg.evaluate(String(run));
    const script = typeof run === 'function' ? `(_, arg) => (${run}\n)(arg)` : `() => (${textOf('evaluate', run)}\n)`;
    return await this.locator('xpath=/*').evaluate<R, A, Element>(script, arg);
  }

  title() { return this.evaluate<string, undefined>('document.title'); }
  content() { return this.evaluate<string, undefined>('document.documentElement.outerHTML'); }
  waitForFunction<R, A>(run: api.InPage<[A], R>, arg?: A, options?: api.Timed) {
    return waitForValue(this.tab, () => this.evaluate(run, arg), options);
  }
}

export const newInside = (tab: Tab, query: Query): api.Inside => withSelectors('frame', new Inside(tab, query));

class Frame extends Inside {
  constructor(tab: Tab, private readonly id: string | undefined) { super(tab, { words: 'frame', steps: [], frame: id }); }

  private get state(): FrameState | undefined { return this.tab.state.frames.find(({ id }) => id === (this.id ?? id)); }

  url() { return this.id ? this.state?.url ?? '' : this.tab.url; }
  name() { return this.state?.name ?? ''; }
  isDetached() { return Boolean(this.id) && !this.state; }
  parentFrame() { return this.state?.parent ? frameOf(this.tab, this.state.parent) : null; }
  childFrames() { return this.tab.state.frames.filter(({ parent }) => parent === this.state?.id).map(({ id }) => frameOf(this.tab, id)); }
}

/** With no id, the main frame. A frame is one object, so that plugins can compare it. */
export function frameOf(tab: Tab, id?: string): api.Frame {
  if (id === tab.state.frames[0]?.id) id = undefined;
  const frame = tab.frames.get(id) ?? withSelectors('frame', new Frame(tab, id));
  tab.frames.set(id, frame);
  return frame;
}
