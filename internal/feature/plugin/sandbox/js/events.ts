// Listeners, as Playwright's page and context have them.

import { unsupported } from './host';

export type Listener = (value: never) => unknown;

export class Events {
  /** What is called, by what was registered. */
  readonly #listeners: Map<string, Map<Listener, Listener>>;

  constructor(...names: string[]) { this.#listeners = new Map(names.map(name => [name, new Map()])); }

  #of(name: string) {
    const listeners = this.#listeners.get(name);
    if (!listeners) throw unsupported(`the event ${name}`);
    return listeners;
  }

  readonly on = (name: string, listener: Listener) => void this.#of(name).set(listener, listener);
  readonly off = (name: string, listener: Listener) => void this.#of(name).delete(listener);
  readonly once = (name: string, listener: Listener) =>
    void this.#of(name).set(listener, value => (this.off(name, listener), listener(value)));

  /** With no name, whether any event has a listener. */
  has(name?: string) { return name ? this.#of(name).size > 0 : [...this.#listeners.values()].some(listeners => listeners.size > 0); }

  emit(name: string, value: unknown) { return [...this.#of(name).values()].map(listener => listener(value as never)); }
}
