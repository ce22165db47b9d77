// The line to the call's one tab: what it last showed, its events, and waiting on it.

import type { Dialog, PageResponse, Timed } from 'deckhand';
import * as native from 'native';
import { parseJSON } from './fetch';
import { type Failure, ask, change, coded, sleep, strict } from './host';

interface Exchange { number: number; url: string; status: number; method: string; type: string; postData: string; headers: Record<string, string> | null }
interface Opened { Type: string; Message: string }
interface Reply<T> { value: T; error?: Failure; url: string; visit: string; dialog?: Opened; responses?: Exchange[] }
type Listener = (value: never) => unknown;

const WAIT_MILLIS = 30_000, FOR_EVER = 2 ** 30;

export class Tab {
  url = 'about:blank';
  /** Differs after each navigation. */
  visit = '';
  defaultTimeout: number | undefined;
  readonly listeners = { dialog: new Map<Listener, Listener>(), response: new Map<Listener, Listener>() };
  #opened = false;
  #answering = false;
  /** Whether the host is keeping track of responses for a listener. */
  #listening = false;

  constructor(readonly start: string, private readonly patience: number, private readonly tips: string[]) {}

  get opened() { return this.#opened; }

  /** The limit that the plugin set, if it set one. */
  limit(options: Timed | undefined) {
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
      if (!this.#opened && this.start) await this.open(this.start, {});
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
    const wasListening = this.#listening;
    this.#listening = this.listeners.response.size > 0;
    const reply = await ask<Reply<T>>('page.' + op, { ...args, listening: this.#listening, skipEarlier: this.#listening && !wasListening });
    [this.url, this.visit] = [reply.url, reply.visit];
    for (const exchange of reply.responses ?? []) {
      for (const listener of [...this.listeners.response.values()]) listener(this.#response(exchange) as never);
    }
    if (reply.dialog && !this.#answering) await this.#answer(reply.dialog);
    if (reply.error) throw coded(reply.error.code, reply.error.message);
    return reply.value;
  }

  async #answer({ Type: type, Message: message }: Opened) {
    let answer: Promise<void> | undefined;
    const give = (accept: boolean, text?: string) => {
      this.#answering = false;
      return answer ??= change(() => this.send<void>('dialog', { on: accept, text }));
    };
    const dialog: Dialog = { type: () => type, message: () => message, accept: text => give(true, text), dismiss: () => give(false) };
    this.#answering = true;
    try {
      for (const listener of [...this.listeners.dialog.values()]) await listener(dialog as never);
    } finally {
      this.#answering = false;
    }
    if (answer) return await answer;
    const asks = type === 'confirm' || type === 'prompt', words = `the page opened the ${type} ${JSON.stringify(message.slice(0, 200))}`;
    await give(!asks);
    if (asks) throw coded('DIALOG_OPEN', `${words}, which was dismissed; answer it with page.on('dialog', dialog => dialog.accept())`);
    if (type === 'alert') this.tips.push(words);
  }

  #response({ number, url, status, method, type, postData, headers }: Exchange): PageResponse {
    const body = async () => new Uint8Array(native.fromBase64(await this.send<string | null>('body', { number }) ?? ''));
    const text = async () => native.decodeText(await body(), 'utf-8');
    return strict('response', {
      url: () => url, status: () => status, ok: () => status >= 200 && status < 300,
      headers: () => Object.fromEntries(Object.entries(headers ?? {}).map(([name, value]) => [name.toLowerCase(), value])),
      request: () => strict('request', { url: () => url, method: () => method, resourceType: () => type.toLowerCase(), postData: () => postData || null }),
      body, text, json: async () => parseJSON(await text(), url),
    });
  }

  /**
   * Looks again and again until look gives something. The host runs one request at a time, so
   * waiting here lets the click that ends a wait get through.
   */
  async until<T>(look: () => Promise<T | undefined>, options: Timed | undefined, failure: (waited: string) => Error, usual = WAIT_MILLIS): Promise<T> {
    const limit = this.limit(options) ?? usual;
    let found = await look();
    for (let pause = 5, end = Date.now() + limit; found === undefined; pause = Math.min(pause * 2, 100)) {
      if (Date.now() >= end) throw failure(`${limit} ms`);
      await sleep(Math.min(pause, end - Date.now()));
      found = await look();
    }
    return found;
  }

  untilElement<T>(look: () => Promise<T | undefined>, words: string, options: Timed | undefined) {
    return this.until(look, options, () => coded('SELECTOR_NOT_FOUND', `nothing matches ${words} at ${this.url.slice(0, 200)}`), this.patience);
  }
}
