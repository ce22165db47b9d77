// The line to one tab: what it last showed, its events, and waiting on it.

import type * as api from 'deckhand';
import { Events } from './events';
import { change, coded, sleep, strict } from './host';
import type { Tabs } from './tabs';

interface Opened { Type: string; Message: string }
export interface FrameState { id: string; parent: string; name: string; url: string }
/** `visit` differs after each navigation, and `opener` is a tab's number or -1. */
export interface State { visit: string; frames: FrameState[]; dialog?: Opened; choosing?: boolean; closed?: boolean; opener: number }

const WAIT_MILLIS = 30_000, FOR_EVER = 2 ** 30;

export class Tab {
  state: State = { visit: '', frames: [], opener: -1 };
  defaultTimeout: number | undefined;
  readonly events = new Events('dialog', 'request', 'response', 'popup', 'download', 'filechooser', 'close');
  readonly frames = new Map<string | undefined, api.Frame>();
  readonly page: api.Page;
  /** The first tab goes to the site's address when it is first used, unless that use sends it elsewhere. */
  #opened: boolean;
  #answering = false;

  constructor(readonly tabs: Tabs, readonly number: number) {
    this.#opened = number > 0 || !tabs.start;
    this.page = tabs.makers.page(this);
  }

  get url() { return this.#opened ? this.state.frames[0]?.url ?? 'about:blank' : this.tabs.start; }

  update(state: State) {
    const before = this.state;
    this.state = state;
    if (state.closed && !before.closed) this.events.emit('close', this.page);
    if (state.choosing && !before.choosing) {
      this.events.emit(
        'filechooser', strict<api.FileChooser>('fileChooser', { setFiles: paths => this.act('upload', { values: [paths].flat() }) }),
      );
    }
  }

  /** The limit that the plugin set, if it set one. */
  limit(options: api.Timed | undefined) {
    const millis = options?.timeout ?? this.defaultTimeout;
    return millis === undefined ? undefined : Math.ceil(millis) || FOR_EVER;
  }

  open(url: string, args: object) {
    this.#opened = true;
    return this.act<number>('goto', { url, ...args });
  }

  /** Asks about the page, which is at the site's address unless it has been sent elsewhere. */
  async read<T>(op: string, args: object = {}): Promise<T> {
    const begun = new Error();
    try {
      if (!this.#opened) await this.open(this.tabs.start, {});
      return await this.send(op, args);
    } catch (error) {
      // An error made later has the plugin's line in its stack only if that line awaits it directly.
      if (error instanceof Error) error.stack = `${error.stack}${begun.stack}`;
      throw error;
    }
  }

  act<T = void>(op: string, args: object): Promise<T> {
    return change(() => this.read<T>(op, args));
  }

  async send<T>(op: string, args: object = {}): Promise<T> {
    const reply = await this.tabs.exchange<T>(op, { ...args, tab: this.number });
    if (this.state.dialog && !this.#answering) await this.#answer(this.state.dialog);
    if (reply.error) throw coded(reply.error.code, reply.error.message);
    return reply.value;
  }

  async #answer({ Type: type, Message: message }: Opened) {
    let answer: Promise<void> | undefined;
    const give = (accept: boolean, text?: string) => {
      this.#answering = false;
      return answer ??= change(() => this.send<void>('dialog', { on: accept, text }));
    };
    const dialog: api.Dialog = { type: () => type, message: () => message, accept: text => give(true, text), dismiss: () => give(false) };
    this.#answering = true;
    try {
      await Promise.all(this.events.emit('dialog', dialog));
    } finally {
      this.#answering = false;
    }
    if (answer) return await answer;
    const asks = type === 'confirm' || type === 'prompt', words = `the page opened the ${type} ${JSON.stringify(message.slice(0, 200))}`;
    await give(!asks);
    if (asks) throw coded('DIALOG_OPEN', `${words}, which was dismissed; answer it with page.on('dialog', dialog => dialog.accept())`);
    if (type === 'alert') this.tabs.tips.push(words);
  }

  /**
   * Calls probe until it returns something. The host runs one request at a time, so
   * waiting here lets the click that ends a wait get through.
   */
  async until<T>(
    probe: () => Promise<T | undefined>, options: api.Timed | undefined, failure: (waited: string) => Error, defaultTimeout = WAIT_MILLIS,
  ): Promise<T> {
    const limit = this.limit(options) ?? defaultTimeout;
    let found = await probe();
    for (let pause = 5, end = Date.now() + limit; found === undefined; pause = Math.min(pause * 2, 100)) {
      if (Date.now() >= end) throw failure(`${limit} ms`);
      await sleep(Math.min(pause, end - Date.now()));
      found = await probe();
    }
    return found;
  }

  /** Events come only with the host's replies, so this keeps asking. */
  async waitForEvent<T>(
    events: Events, name: string, wanted: api.EventOptions<T> | api.EventOptions<T>['predicate'] = {},
    words = `no ${name} event has come`,
  ): Promise<T> {
    const options = typeof wanted === 'function' ? { predicate: wanted } : wanted;
    const seen: T[] = [], listener = (value: T) => seen.push(value);
    const probe = async () => {
      await this.send('poll');
      for (const value of seen.splice(0)) if (!options.predicate || await options.predicate(value)) return value;
    };
    events.on(name, listener);
    try {
      return await this.until(probe, options, waited => coded('TIMEOUT', `after ${waited}, ${words}`));
    } finally {
      events.off(name, listener);
    }
  }

  untilElement<T>(probe: () => Promise<T | undefined>, words: string, options: api.Timed | undefined) {
    return this.until(
      probe, options, () => coded('SELECTOR_NOT_FOUND', `nothing matches ${words} at ${this.url.slice(0, 200)}`), this.tabs.actionTimeout,
    );
  }
}
