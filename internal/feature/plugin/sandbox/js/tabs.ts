// What a call's tabs have in common. Every reply of the host says how they all stand.

import type * as api from 'deckhand';
import { fromBase64 } from './bytes';
import { Events } from './events';
import { type Failure, callHost, change, strict } from './host';
import type { Query } from './locator';
import { type State, Tab } from './tab';
import { type Exchange, Routes, requestOf, responseOf } from './traffic';

interface Download { guid: string; url: string; suggestedFilename: string }
interface Reply<T> { value: T; error?: Failure; tabs: State[]; downloads: Download[]; traffic?: Exchange[] }

/** Passed in, since their classes are built on these. */
interface Makers { page(tab: Tab): api.Page; inside(tab: Tab, query: Query): api.Inside }

export class Tabs {
  readonly first: Tab;
  readonly all: Tab[];
  readonly events = new Events('page');
  readonly routes: Routes;
  readonly #downloads = new Set<string>();
  /** Whether the host is keeping track of requests for a listener. */
  #listening = false;

  constructor(readonly start: string, readonly actionTimeout: number, readonly tips: string[], readonly makers: Makers) {
    this.first = new Tab(this, 0);
    this.all = [this.first];
    this.routes = new Routes(start, () => this.first.send('route', { on: true }));
  }

  /** Whether a listener waits for anything. */
  get hasListeners() { return this.events.has() || this.all.some(tab => tab.events.has()); }

  async exchange<T>(op: string, args: object): Promise<Reply<T>> {
    const wasListening = this.#listening;
    this.#listening = this.all.some(({ events }) => events.has('request') || events.has('response'));
    const skipEarlier = this.#listening && !wasListening;
    const reply = await callHost<Reply<T>>('page.' + op, { ...args, listening: this.#listening, skipEarlier });
    const known = this.all.length;
    for (const [number, state] of reply.tabs.entries()) (this.all[number] ??= new Tab(this, number)).update(state);
    for (const exchange of reply.traffic ?? []) this.#emitTraffic(exchange);
    for (const download of reply.downloads) this.#offer(download);
    for (const tab of this.all.slice(known)) await this.#introduce(tab);
    return reply;
  }

  #emit(name: string, value: unknown) {
    for (const tab of this.all) tab.events.emit(name, value);
  }

  #emitTraffic({ number, sent, answered, status, headers, request }: Exchange) {
    if (sent) this.#emit('request', requestOf(request));
    if (answered) {
      this.#emit(
        'response', responseOf(request, status, headers, async () => fromBase64(await this.first.send<string | null>('body', { number }))),
      );
    }
  }

  #offer({ guid, url, suggestedFilename }: Download) {
    if (this.#downloads.has(guid)) return;
    this.#downloads.add(guid);
    const finish = (path?: string) => change(() => this.first.send<string>('download', { name: guid, path }));
    this.#emit(
      'download',
      strict<api.Download>('download', {
        url: () => url, suggestedFilename: () => suggestedFilename, path: () => finish(), saveAs: finish,
      }),
    );
  }

  async #introduce(tab: Tab) {
    const opener = this.all[tab.state.opener];
    if (!this.events.has('page') && !opener?.events.has('popup')) return;
    await this.exchange('reached', { tab: tab.number }); // a popup's first request waits until it has an address
    opener?.events.emit('popup', tab.page);
    this.events.emit('page', tab.page);
  }
}
