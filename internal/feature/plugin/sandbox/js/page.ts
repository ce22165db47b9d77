// ctx.page and ctx.browserContext.

import type * as api from 'deckhand';
import { frameOf, waitForValue, withSelectors } from './frame';
import { change, coded, only, sleep, strict } from './host';
import { Finder, Locator, screenshot, textOf } from './locator';
import { newRequest } from './request';
import type { Tab } from './tab';
import type { Tabs } from './tabs';
import { fitsURL } from './traffic';

export function newContext(tabs: Tabs): api.BrowserContext {
  const { first, events, routes: { route, unroute } } = tabs;
  return strict<api.BrowserContext>('browserContext', {
    cookies: async urls => await first.send<api.Cookie[] | null>('cookies', { values: [urls ?? []].flat() }) ?? [],
    addCookies: cookies => change(() => first.send('addCookies', { cookies })),
    clearCookies: options => change(async () => void await first.send('clearCookies', only(options, 'name'))),
    pages: () => tabs.all.filter(tab => !tab.state.closed).map(tab => tab.page),
    newPage: async () => (tabs.all[await first.send<number>('open')] as Tab).page,
    waitForEvent: (name, options) => first.waitForEvent(events, name, options),
    on: events.on, once: events.once, off: events.off, route, unroute, request: newRequest(tabs.start),
  });
}

class Page extends Finder implements api.Tab {
  private navigationTimeout: number | undefined;
  private at = { x: 0, y: 0 };

  on = this.tab.events.on;
  once = this.tab.events.once;
  off = this.tab.events.off;
  removeListener = this.off;
  route: api.Routing['route'] = (...args) => this.tab.tabs.routes.route(...args);
  unroute: api.Routing['unroute'] = (...args) => this.tab.tabs.routes.unroute(...args);

  request = newRequest(this.tab.tabs.start);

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
    return this.arrival(
      this.tab.act('traverse', { steps, timeout: this.tab.limit({ timeout: this.navigationTimeout, ...only(options, 'waitUntil') }) }),
    );
  }

  goto(url: string, options?: api.GotoOptions) {
    const { tab } = this, { start } = tab.tabs, isRelative = start && /^([/?#]|\.\.?\/)/.test(textOf('goto', url));
    return this.arrival(
      tab.open(isRelative ? new URL(url, start).href : url, {
        what: only(options, 'waitUntil').waitUntil ?? 'load', timeout: tab.limit({ timeout: this.navigationTimeout, ...options }),
      }),
    );
  }

  reload(options?: api.GotoOptions) { return this.traverse(0, options); }
  goBack(options?: api.GotoOptions) { return this.traverse(-1, options); }
  goForward(options?: api.GotoOptions) { return this.traverse(1, options); }
  url() { return this.tab.url; }
  title() { return this.tab.read<string>('title'); }
  content() { return this.tab.read<string>('content'); }
  table(selector = '') { return this.tab.read<api.Table>('table', { text: textOf('table', selector) }); }
  context() { return newContext(this.tab.tabs); }
  screenshot(options?: api.ScreenshotOptions) { return screenshot(this.tab, options); }
  setDefaultTimeout(millis: number) { this.tab.defaultTimeout = millis; }
  setDefaultNavigationTimeout(millis: number) { this.navigationTimeout = millis; }
  setExtraHTTPHeaders(headers: Record<string, string>) { return change(() => this.tab.send<void>('headers', { headers })); }
  close() { return change(() => this.tab.send<void>('close')); }
  isClosed() { return Boolean(this.tab.state.closed); }
  async opener() { return this.tab.tabs.all[this.tab.state.opener]?.page ?? null; }
  async bringToFront() {} // every tab takes input as if it were in front
  mainFrame() { return frameOf(this.tab); }
  frames() { return [this.mainFrame(), ...this.tab.state.frames.slice(1).map(({ id }) => frameOf(this.tab, id))]; }

  frame(wanted: string | { name?: string; url?: api.URLMatch }) {
    const { name, url } = typeof wanted === 'string' ? { name: wanted, url: undefined } : wanted;
    return (
      this.frames().find(frame =>
        name === undefined ? url !== undefined && fitsURL(url, frame.url(), this.tab.tabs.start) : frame.name() === name,
      ) ?? null
    );
  }

  addInitScript<A>(run: api.InPage<[A], unknown>, arg?: A) {
    const script = typeof run === 'function' ? `(${run}\n)(${JSON.stringify(arg)})` : textOf('addInitScript', run);
    return change(() => this.tab.send<void>('initScript', { script }));
  }

  setViewportSize({ width, height }: { width: number; height: number }) {
    return change(() => this.tab.send<void>('viewport', { x: width, y: height }));
  }

  async evaluate<R, A>(run: api.InPage<[A], R>, arg?: A): Promise<R> {
    if (arg instanceof Locator) return await arg.evaluate(String(run));
    const script = typeof run === 'function' ? `(${run}\n)` : textOf('evaluate', run);
    return (await this.tab.act<{ result: R }>('evaluate', { script, arg })).result;
  }

  async waitForTimeout(millis: number) {
    const { tab } = this, end = Date.now() + millis;
    // Events come only with the host's replies, so a listener needs something to be asked.
    while (tab.state.visit && tab.tabs.hasListeners && Date.now() < end) {
      await sleep(Math.min(100, end - Date.now()));
      await tab.send('poll');
    }
    await sleep(end - Date.now());
  }

  async waitForLoadState(state = 'load', options?: api.Timed) {
    if (!['domcontentloaded', 'load', 'networkidle'].includes(state)) {
      throw coded('INVALID_ARGUMENT', `${JSON.stringify(state)} is no load state`);
    }
    const reached = async () => await this.tab.read<boolean>('reached', { what: state }) || undefined;
    await this.tab.until(reached, options, waited => coded('TIMEOUT', `after ${waited}, the page has not reached ${state}`));
  }

  private async waitForPlace(isThere: () => boolean, wanted: string, options?: api.GotoOptions) {
    const probe = async () => (await this.tab.read('state'), isThere() || undefined);
    await this.tab.until(probe, options, waited =>
      coded('TIMEOUT', `after ${waited}, the page is at ${this.tab.url.slice(0, 200)}, and not at ${wanted}`),
    );
    if (options?.waitUntil !== 'commit') await this.waitForLoadState(options?.waitUntil, options);
  }

  waitForURL(url: api.URLMatch, options?: api.GotoOptions) {
    return this.waitForPlace(() => fitsURL(url, this.tab.url, this.tab.tabs.start), String(url).slice(0, 200), options);
  }

  waitForNavigation(options?: api.GotoOptions & { url?: api.URLMatch }) {
    const { tab } = this, { visit } = tab.state;
    return this.waitForPlace(
      () => tab.state.visit !== visit && (!options?.url || fitsURL(options.url, tab.url, tab.tabs.start)), 'a new page', options,
    );
  }

  waitForFunction<R, A>(run: api.InPage<[A], R>, arg?: A, options?: api.Timed) {
    const script = typeof run === 'function' ? `(${run}\n)` : run;
    return waitForValue(this.tab, async () => (await this.tab.read<{ result: R }>('evaluate', { script, arg })).result, options);
  }

  waitForEvent<Name extends keyof api.PageEvents>(
    name: Name, options?: api.EventOptions<api.PageEvents[Name]> | api.Test<api.PageEvents[Name]>,
  ) {
    return this.tab.waitForEvent(this.tab.events, name, options);
  }

  private waitForTraffic<T extends { url(): string }>(name: string, match: string | RegExp | api.Test<T>, options?: api.Timed) {
    const predicate = typeof match === 'function' ? match : (seen: T) => fitsURL(match, seen.url(), this.tab.tabs.start);
    return this.tab.waitForEvent(this.tab.events, name, { ...options, predicate }, `no ${name} fits ${String(match).slice(0, 200)}`);
  }

  waitForRequest(match: string | RegExp | api.Test<api.PageRequest>, options?: api.Timed) {
    return this.waitForTraffic('request', match, options);
  }
  waitForResponse(match: string | RegExp | api.Test<api.PageResponse>, options?: api.Timed) {
    return this.waitForTraffic('response', match, options);
  }
}

export const newPage = (tab: Tab): api.Page => withSelectors('page', new Page(tab, { words: '', steps: [] }));
