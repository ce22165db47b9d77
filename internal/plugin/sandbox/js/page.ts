// ctx.page and ctx.browserContext.

import type * as api from 'deckhand';
import { change, coded, only, sleep, strict, unsupported } from './host';
import { Finder, Locator, screenshot, textOf } from './locator';
import type { Tab } from './tab';

const BY_SELECTOR = [
  'click', 'dblclick', 'hover', 'focus', 'fill', 'type', 'press', 'check', 'uncheck', 'setChecked', 'selectOption', 'setInputFiles', 'textContent',
  'innerText', 'innerHTML', 'inputValue', 'getAttribute', 'isVisible', 'isHidden', 'isEnabled', 'isDisabled', 'isEditable', 'isChecked',
] as const;

function fitsURL(match: api.URLMatch, url: string, base: string): boolean {
  if (typeof match === 'function') return match(new URL(url));
  if (match instanceof RegExp) return url.search(match) >= 0;
  const whole = base && match.startsWith('/') ? new URL(base).origin + match : match;
  const pattern = whole.replace(/\*\*|[*\\^$.+?()[\]|]|\{[^}]*\}/g, token =>
    token === '**' ? '.*' : token === '*' ? '[^/]*' : token[0] === '{' ? `(${token.slice(1, -1).replaceAll(',', '|')})` : '\\' + token);
  return new RegExp(`^${pattern}/?$`).test(url);
}

export function newContext(tab: Tab): api.BrowserContext {
  return strict('browserContext', {
    cookies: async urls => await tab.send<api.Cookie[] | null>('cookies', { values: [urls ?? []].flat() }) ?? [],
    addCookies: cookies => change(() => tab.send('addCookies', { cookies })),
    clearCookies: () => change(() => tab.send('clearCookies')),
  });
}

class Page extends Finder implements api.Tab {
  private at = { x: 0, y: 0 };

  keyboard = strict<api.Tab['keyboard']>('page.keyboard', {
    press: (key, options) => this.tab.act('press', { ...only(options, 'delay'), text: textOf('press', key) }),
    type: (text, options) => this.tab.act('insert', { ...only(options, 'delay'), text: textOf('type', text), on: true }),
    insertText: text => this.tab.act('insert', { text: textOf('insertText', text) }),
  });

  mouse = strict<api.Tab['mouse']>('page.mouse', {
    click: (x, y, options) => this.point('click', { x, y }, only(options, 'button')),
    dblclick: (x, y) => this.point('dblclick', { x, y }),
    move: (x, y, options) => this.point('move', { x, y }, only(options, 'steps')),
    down: () => this.point('down', this.at),
    up: () => this.point('up', this.at),
    wheel: (x, y) => this.tab.act('wheel', { x, y }),
  });

  private point(what: string, at: { x: number; y: number }, options?: object) {
    return this.tab.act('mouse', { what, ...this.at = at, ...options });
  }

  private async arrival(going: Promise<number>): Promise<api.Arrival> {
    const status = await going, { url } = this.tab;
    return strict('response', { url: () => url, status: () => status, ok: () => status === 0 || status >= 200 && status < 300 });
  }

  private traverse(steps: number, options?: api.GotoOptions) {
    return this.arrival(this.tab.act('traverse', { steps, timeout: this.tab.limit(only(options, 'waitUntil')) }));
  }

  goto(url: string, options?: api.GotoOptions) {
    const { tab } = this, isRelative = tab.start && /^([/?#]|\.\.?\/)/.test(textOf('goto', url));
    return this.arrival(tab.open(isRelative ? new URL(url, tab.start).href : url, { what: only(options, 'waitUntil').waitUntil ?? 'load', timeout: tab.limit(options) }));
  }

  reload(options?: api.GotoOptions) { return this.traverse(0, options); }
  goBack(options?: api.GotoOptions) { return this.traverse(-1, options); }
  goForward(options?: api.GotoOptions) { return this.traverse(1, options); }
  url() { return this.tab.url; }
  title() { return this.tab.read<string>('title'); }
  content() { return this.tab.read<string>('content'); }
  context() { return newContext(this.tab); }
  screenshot(options?: api.ScreenshotOptions) { return screenshot(this.tab, options); }
  setDefaultTimeout(millis: number) { this.tab.defaultTimeout = millis; }
  setViewportSize({ width, height }: { width: number; height: number }) { return change(() => this.tab.send<void>('viewport', { x: width, y: height })); }

  async evaluate<R, A>(run: api.InPage<[A], R>, arg?: A): Promise<R> {
    if (arg instanceof Locator) return await arg.evaluate(String(run));
    const script = typeof run === 'function' ? `(${run}\n)` : textOf('evaluate', run);
    return (await this.tab.act<{ result: R }>('evaluate', { script, arg })).result;
  }

  async waitForTimeout(millis: number) {
    const { tab } = this, end = Date.now() + millis;
    // Events come only with the host's replies, so a listener needs something to be asked.
    while (tab.opened && tab.listeners.response.size + tab.listeners.dialog.size > 0 && Date.now() < end) {
      await sleep(Math.min(100, end - Date.now()));
      await tab.send('look');
    }
    await sleep(end - Date.now());
  }

  async waitForLoadState(state = 'load', options?: api.Timed) {
    if (!['domcontentloaded', 'load', 'networkidle'].includes(state)) throw coded('INVALID_ARGUMENT', `${JSON.stringify(state)} is no load state`);
    const reached = async () => await this.tab.read<boolean>('reached', { what: state }) || undefined;
    await this.tab.until(reached, options, waited => coded('TIMEOUT', `after ${waited}, the page has not reached ${state}`));
  }

  private async waitForPlace(isThere: () => boolean, wanted: string, options?: api.GotoOptions) {
    const look = async () => (await this.tab.read('look'), isThere() || undefined);
    await this.tab.until(look, options, waited => coded('TIMEOUT', `after ${waited}, the page is at ${this.tab.url.slice(0, 200)}, and not at ${wanted}`));
    if (options?.waitUntil !== 'commit') await this.waitForLoadState(options?.waitUntil, options);
  }

  waitForURL(url: api.URLMatch, options?: api.GotoOptions) {
    return this.waitForPlace(() => fitsURL(url, this.tab.url, this.tab.start), String(url).slice(0, 200), options);
  }

  waitForNavigation(options?: api.GotoOptions & { url?: api.URLMatch }) {
    const { tab } = this, { visit } = tab;
    return this.waitForPlace(() => tab.visit !== visit && (!options?.url || fitsURL(options.url, tab.url, tab.start)), 'a new page', options);
  }

  async waitForFunction<R, A>(run: api.InPage<[A], R>, arg?: A, options?: api.Timed) {
    const script = typeof run === 'function' ? `(${run}\n)` : run;
    const look = async () => {
      try {
        return (await this.tab.read<{ result: R }>('evaluate', { script, arg })).result || undefined;
      } catch (error) {
        if ((error as { code?: string }).code !== 'OUTCOME_UNKNOWN') throw error; // the page was replaced, and the next one is asked
      }
    };
    const value = await this.tab.until(look, options, waited => coded('TIMEOUT', `after ${waited}, the function has not returned a true value`));
    return strict('handle', { jsonValue: async () => value });
  }

  async waitForResponse(match: string | RegExp | ((response: api.PageResponse) => boolean | Promise<boolean>), options?: api.Timed) {
    const heard: api.PageResponse[] = [], hear = (response: api.PageResponse) => heard.push(response);
    const look = async () => {
      await this.tab.send('look');
      for (const response of heard.splice(0)) {
        if (typeof match === 'function' ? await match(response) : fitsURL(match, response.url(), this.tab.start)) return response;
      }
    };
    this.on('response', hear);
    try {
      return await this.tab.until(look, options, waited => coded('TIMEOUT', `after ${waited}, no response fits ${String(match).slice(0, 200)}`));
    } finally {
      this.off('response', hear);
    }
  }

  private listenersOf(event: keyof api.PageEvents) {
    if (!Object.hasOwn(this.tab.listeners, event)) throw unsupported(`the event ${event}`);
    return this.tab.listeners[event];
  }

  on(event: keyof api.PageEvents, listener: (value: never) => unknown) { this.listenersOf(event).set(listener, listener); }
  off(event: keyof api.PageEvents, listener: (value: never) => unknown) { this.listenersOf(event).delete(listener); }
  removeListener(event: keyof api.PageEvents, listener: (value: never) => unknown) { this.off(event, listener); }

  once(event: keyof api.PageEvents, listener: (value: never) => unknown) {
    this.listenersOf(event).set(listener, value => (this.off(event, listener), listener(value)));
  }
}

export function newPage(tab: Tab): api.Page {
  const page = new Page(tab, { words: '', steps: [] });
  const methods = BY_SELECTOR.map(name => [name, (selector: string, ...args: unknown[]) => {
    const found = page.locator(selector), first = found.first();
    first.query.words = JSON.stringify(selector);
    return Reflect.apply(first[name], first, args);
  }]);
  return strict('page', Object.assign(page, Object.fromEntries(methods) as api.BySelector));
}
