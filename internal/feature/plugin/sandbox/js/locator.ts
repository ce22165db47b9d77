// Locators. They hold only steps; the page layer finds the element anew for each use.

import type * as api from 'deckhand';
import { fromBase64 } from './bytes';
import { change, coded, only, strict } from './host';
import { type Step, stepsOf, wordingOf } from './selector';
import type { Tab } from './tab';

/** `from` numbers an element that the host holds, and `frame` is a frame's id. */
export interface Query { words: string; steps: Step[]; from?: number; frame?: string }
type Exact = { exact?: boolean };

const written = (value: unknown) => value instanceof RegExp ? String(value) : JSON.stringify(value);

export function textOf(what: string, value: unknown): string {
  if (typeof value !== 'string') throw coded('INVALID_ARGUMENT', `${what} takes a string, and got ${written(value)}`);
  return value;
}

export async function screenshot(tab: Tab, options: api.ScreenshotOptions | undefined, locator?: Query) {
  const args = { ...only(options, 'path', 'fullPage', 'type', 'quality'), locator, timeout: tab.limit(options) };
  return fromBase64(await tab.act<string>('screenshot', args));
}

export class Finder implements api.Finder {
  constructor(readonly tab: Tab, readonly query: Query) {}

  protected further(words: string, ...steps: Step[]): Locator {
    const { query } = this;
    return strict(
      'locator',
      new Locator(this.tab, { ...query, words: query.words ? `${query.words}.${words}` : words, steps: [...query.steps, ...steps] }),
    );
  }

  private byAttribute(method: string, name: string, text: api.Words, options?: Exact) {
    return this.further(`${method}(${written(text)})`, { kind: 'attribute', value: name, wording: wordingOf(text, options?.exact) });
  }

  locator(selector: string, filter?: api.Filter): Locator {
    const found = this.further(`locator(${written(selector)})`, ...stepsOf(selector));
    return filter ? found.filter(filter) : found;
  }

  frameLocator(selector: string): api.FrameLocator {
    const owners = this.further(`frameLocator(${written(selector)})`, ...stepsOf(selector));
    return Object.assign(owners.contentFrame(), {
      first: () => owners.first().contentFrame(), last: () => owners.last().contentFrame(),
      nth: (index: number) => owners.nth(index).contentFrame(),
    });
  }

  getByRole(role: string, options?: Exact & { name?: api.Words }) {
    const { name, exact } = only(options, 'name', 'exact'), named = name !== undefined;
    return this.further(`getByRole(${written(role)}${named ? `, ${written(name)}` : ''})`, {
      kind: 'role', value: role, wording: named ? wordingOf(name, exact) : undefined,
    });
  }

  getByText(text: api.Words, options?: Exact) {
    return this.further(`getByText(${written(text)})`, { kind: 'text', wording: wordingOf(text, options?.exact) });
  }
  getByLabel(text: api.Words, options?: Exact) {
    return this.further(`getByLabel(${written(text)})`, { kind: 'label', wording: wordingOf(text, options?.exact) });
  }
  getByPlaceholder(text: api.Words, options?: Exact) { return this.byAttribute('getByPlaceholder', 'placeholder', text, options); }
  getByAltText(text: api.Words, options?: Exact) { return this.byAttribute('getByAltText', 'alt', text, options); }
  getByTitle(text: api.Words, options?: Exact) { return this.byAttribute('getByTitle', 'title', text, options); }
  getByTestId(id: api.Words) { return this.byAttribute('getByTestId', 'data-testid', id, { exact: true }); }

  async $(selector: string) { return (await this.locator(selector).first().elementHandles())[0] ?? null; }
  $$(selector: string) { return this.locator(selector).elementHandles(); }
  $eval<R, A, E extends Element>(selector: string, run: api.InPage<[E, A], R>, arg?: A) {
    return this.locator(selector).first().evaluate(run, arg, { timeout: 1 });
  }
  $$eval<R, A, E extends Element>(selector: string, run: api.InPage<[E[], A], R>, arg?: A) {
    return this.locator(selector).evaluateAll(run, arg);
  }

  async waitForSelector(selector: string, options?: api.WaitOptions) {
    const found = this.locator(selector), state = options?.state ?? 'visible';
    const first = (state === 'visible' || state === 'hidden' ? found.filter({ visible: true }) : found).first();
    first.query.words = found.query.words;
    await first.waitFor(options);
    return state === 'hidden' || state === 'detached' ? null : await first.elementHandle();
  }
}

export class Locator extends Finder implements api.Locator {
  first() { return this.further('first()', { kind: 'nth', index: 0 }); }
  last() { return this.further('last()', { kind: 'nth', index: -1 }); }
  nth(index: number) { return this.further(`nth(${index})`, { kind: 'nth', index }); }

  contentFrame() { return this.tab.tabs.makers.inside(this.tab, { ...this.query, steps: [...this.query.steps, { kind: 'frame' }] }); }

  filter(filter: api.Filter): Locator {
    const { hasText, hasNotText, has, hasNot, visible } = only(filter, 'hasText', 'hasNotText', 'has', 'hasNot', 'visible');
    const steps: Step[] = [];
    if (hasText !== undefined) steps.push({ kind: 'hasText', wording: wordingOf(hasText) });
    if (hasNotText !== undefined) steps.push({ kind: 'hasText', wording: wordingOf(hasNotText), not: true });
    if (has) steps.push({ kind: 'has', inner: (has as Locator).query.steps });
    if (hasNot) steps.push({ kind: 'has', inner: (hasNot as Locator).query.steps, not: true });
    if (visible !== undefined) steps.push({ kind: 'visible', not: !visible });
    return this.further(`filter(${hasText === undefined ? '…' : written(hasText)})`, ...steps);
  }

  private async each<T>(what: string, name?: string) {
    return await this.tab.read<T[] | null>('read', { locator: this.query, what, name }) ?? [];
  }

  private single<T>(values: T[]): [T] | undefined {
    if (values.length > 1) throw coded('AMBIGUOUS', `${this.query.words} matches ${values.length} elements; narrow it, or add .first()`);
    if (!values.length && this.query.from !== undefined && !this.query.steps.length) {
      throw coded('STALE_REF', `the element that ${this.query.words} found has left the page; use a locator, which looks again`);
    }
    return values.length ? values as [T] : undefined;
  }

  private async one<T>(options: api.Timed | undefined, what: string, name?: string) {
    return (await this.tab.untilElement(async () => this.single(await this.each<T>(what, name)), this.query.words, options))[0];
  }

  private act(op: string, options: api.Timed | undefined, args: object = {}) {
    return this.tab.act(op, { ...args, locator: this.query, timeout: this.tab.limit(options) });
  }

  async count() { return (await this.each('')).length; }
  async all() { return (await this.each('')).map((_, index) => this.nth(index)); }
  allTextContents() { return this.each<string>('text'); }
  allInnerTexts() { return this.each<string>('property', 'innerText'); }
  textContent(options?: api.Timed) { return this.one<string | null>(options, 'text'); }
  innerText(options?: api.Timed) { return this.one<string>(options, 'property', 'innerText'); }
  innerHTML(options?: api.Timed) { return this.one<string>(options, 'property', 'innerHTML'); }
  getAttribute(name: string, options?: api.Timed) { return this.one<string | null>(options, 'attribute', name); }
  isDisabled(options?: api.Timed) { return this.one<boolean>(options, 'disabled'); }
  isEditable(options?: api.Timed) { return this.one<boolean>(options, 'editable'); }
  isChecked(options?: api.Timed) { return this.one<boolean>(options, 'checked'); }
  async isEnabled(options?: api.Timed) { return !await this.isDisabled(options); }
  async isHidden() { return !await this.isVisible(); }

  async isVisible() {
    const shown = await this.each<boolean>('visible');
    return shown.length > 0 && this.single(shown)?.[0] === true;
  }

  async inputValue(options?: api.Timed) {
    const value = await this.one<unknown>(options, 'property', 'value');
    if (typeof value !== 'string') throw coded('NOT_ACTIONABLE', `${this.query.words} is no input, textarea or select`);
    return value;
  }

  async boundingBox(options?: api.Timed) {
    const box = await this.one<api.Box | null>(options, 'box');
    return box && { x: box.x, y: box.y, width: box.width, height: box.height };
  }

  async waitFor(options?: api.WaitOptions) {
    const state = only(options, 'state').state ?? 'visible';
    if (!['attached', 'detached', 'visible', 'hidden'].includes(state)) {
      throw coded('INVALID_ARGUMENT', `${written(state)} is no state to wait for`);
    }
    const holds = async () => {
      const shown = await this.each<boolean>('visible'), [isShown] = shown.length ? this.single(shown) ?? [] : [];
      return { attached: shown.length > 0, detached: !shown.length, visible: isShown, hidden: !isShown }[state] || undefined;
    };
    await this.tab.until(holds, options, waited =>
      coded('TIMEOUT', `after ${waited}, ${this.query.words} is not ${state} at ${this.tab.url.slice(0, 200)}`),
    );
  }

  async elementHandles(): Promise<Locator[]> {
    const held = await this.tab.read<number[] | null>('hold', { locator: this.query }) ?? [];
    return held.map(from => strict('elementHandle', new Locator(this.tab, { words: this.query.words, steps: [], from })));
  }

  async elementHandle(options?: api.Timed) {
    return (await this.tab.untilElement(async () => this.single(await this.elementHandles()), this.query.words, options))[0];
  }

  async dispose() {}

  async evaluateAll<R, A, E extends Element>(run: api.InPage<[E[], A], R>, arg?: A) {
    return (await this.tab.act<{ result: R }>('evaluate', { locator: this.query, script: String(run), arg })).result;
  }

  evaluate<R, A, E extends Element>(run: api.InPage<[E, A], R>, arg?: A, options?: api.Timed): Promise<R> {
    const onOne = `async (found, arg) => found.length === 1 ? [{ result: await (${run}\n)(found[0], arg) }] : found.map(() => ({}))`;
    const attempt = async () => this.single(await this.evaluateAll<{ result: R }[], A, E>(onOne, arg));
    return change(async () => (await this.tab.untilElement(attempt, this.query.words, options))[0].result);
  }

  click(options?: api.ClickOptions) {
    return this.act('click', options, only(options, 'button', 'clickCount', 'delay', 'force', 'modifiers'));
  }
  dblclick(options?: api.ClickOptions) { return this.click({ ...options, clickCount: 2 }); }
  hover(options?: api.Timed) { return this.act('hover', only(options, 'force')); }
  fill(value: string, options?: api.Timed) { return this.act('fill', only(options, 'force'), { text: textOf('fill', value) }); }
  clear(options?: api.Timed) { return this.fill('', options); }
  type(text: string, options?: api.TypeOptions) {
    return this.act('type', options, { ...only(options, 'delay'), text: textOf('type', text) });
  }
  pressSequentially(text: string, options?: api.TypeOptions) { return this.type(text, options); }
  press(key: string, options?: api.TypeOptions) {
    return this.act('press', options, { ...only(options, 'delay'), text: textOf('press', key) });
  }
  setChecked(on: boolean, options?: api.Timed) { return this.act('check', only(options, 'force'), { on }); }
  check(options?: api.Timed) { return this.setChecked(true, options); }
  uncheck(options?: api.Timed) { return this.setChecked(false, options); }
  dragTo(target: api.Locator, options?: api.Timed) { return this.act('drag', only(options), { to: (target as Locator).query }); }
  screenshot(options?: api.ScreenshotOptions) { return screenshot(this.tab, options, this.query); }

  setInputFiles(paths: string | string[], options?: api.Timed) {
    return this.act('upload', only(options), { values: [paths].flat().map(path => textOf('setInputFiles', path)) });
  }

  async focus(options?: api.Timed) {
    if (!await this.evaluate('el => (el.focus(), el.matches(":focus-within"))', undefined, options)) {
      throw coded('NOT_ACTIONABLE', `${this.query.words} does not take the focus`);
    }
  }

  async blur(options?: api.Timed) { await this.evaluate('el => el.blur()', undefined, options); }

  async dispatchEvent(type: string, init?: object, options?: api.Timed) {
    const kind = /click|^mouse|^contextmenu/.test(type)
      ? 'MouseEvent'
      : /^pointer/.test(type)
        ? 'PointerEvent'
        : /^key/.test(type)
          ? 'KeyboardEvent'
          : 'Event';
    await this.evaluate(
      `(el, { type, init }) => el.dispatchEvent(new ${kind}(type, { bubbles: true, cancelable: true, composed: true, ...init }))`,
      { type, init }, options,
    );
  }

  async scrollIntoViewIfNeeded(options?: api.Timed) { await this.evaluate('el => el.scrollIntoViewIfNeeded()', undefined, options); }

  selectOption(choices: api.Choice | api.Choice[], options?: api.Timed) {
    return change(async () => {
      const values: string[] = [];
      for (const choice of [choices].flat()) {
        values.push(
          typeof choice === 'string'
            ? choice
            : (choice.value ??
                choice.label ??
                (await this.locator('option')
                  .nth(choice.index ?? 0)
                  .inputValue(options))),
        );
      }
      await this.act('select', only(options, 'force'), { values });
      // A choice may have led to another page, where there is nothing to read.
      const chosen = await this.locator('option:checked').each<string>('property', 'value');
      return chosen.length ? chosen : values;
    });
  }
}
