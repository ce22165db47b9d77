// The web's globals that the engine lacks.

import * as native from 'native';
import { bytesOf } from './bytes';
import { FetchHeaders, FetchResponse, fetch } from './fetch';
import { after, cancel } from './host';
import { Address, SearchParams } from './url';

type Callback = (...args: unknown[]) => void;

/** The id of an interval's first timer stands for whichever is running. */
const intervals = new Map<number, number>();

function setInterval(run: Callback, millis: number, ...args: unknown[]) {
  const tick = () => {
    intervals.set(first, after(millis, tick));
    run(...args);
  };
  const first = after(millis, tick);
  return first;
}

function clearTimer(id: number) {
  cancel(intervals.get(id) ?? id);
  intervals.delete(id);
}

function show(value: unknown): string {
  try {
    return typeof value === 'object' && !(value instanceof Error) ? JSON.stringify(value) : String(value);
  } catch {
    return String(value);
  }
}

const log = (...values: unknown[]) => native.notify('log', JSON.stringify(values.map(show).join(' ').slice(0, 2000)));

class Signal {
  aborted = false;
  reason: unknown;
  #listeners = new Set<() => void>();

  static timeout(millis: number) {
    const signal = new Signal();
    after(millis, () => signal.abort(Object.assign(new Error(`no answer within ${millis} ms`), { name: 'TimeoutError', code: 'TIMEOUT' })));
    return signal;
  }

  addEventListener(_: 'abort', listener: () => void) { this.#listeners.add(listener); }
  removeEventListener(_: 'abort', listener: () => void) { this.#listeners.delete(listener); }
  throwIfAborted() { if (this.aborted) throw this.reason; }

  abort(reason: unknown = Object.assign(new Error('the operation was aborted'), { name: 'AbortError' })) {
    if (this.aborted) return;
    [this.aborted, this.reason] = [true, reason];
    for (const listener of this.#listeners) listener();
  }
}

function btoa(text: string) {
  if (/[^\0-\xff]/.test(text)) throw new TypeError('btoa takes only Latin-1 text');
  return native.toBase64(Uint8Array.from(String(text), c => c.charCodeAt(0)));
}

function atob(text: string) {
  const bare = String(text).replace(/\s/g, '');
  return Array.from(new Uint8Array(native.fromBase64(bare.padEnd(Math.ceil(bare.length / 4) * 4, '='))), code =>
    String.fromCharCode(code),
  ).join('');
}

function getRandomValues<T extends ArrayBufferView>(array: T): T {
  native.randomize(bytesOf(array));
  return array;
}

function randomUUID() {
  const digits = [...getRandomValues(new Uint8Array(32))];
  return 'xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx'.replace(/[xy]/g, kind => {
    const digit = (digits.pop() ?? 0) & 15;
    return (kind === 'x' ? digit : digit & 3 | 8).toString(16);
  });
}

function clone(value: unknown, done: Map<unknown, unknown>): unknown {
  if (typeof value === 'function') throw new TypeError('a function cannot be cloned');
  if (typeof value !== 'object' || value === null) return value;
  if (done.has(value)) return done.get(value);
  if (value instanceof Date) return new Date(value.getTime());
  if (value instanceof RegExp) return new RegExp(value);
  if (value instanceof ArrayBuffer || ArrayBuffer.isView(value)) return (value as Uint8Array).slice(0);
  const copy = value instanceof Map ? new Map() : value instanceof Set ? new Set() : Array.isArray(value) ? [] : {};
  done.set(value, copy);
  if (copy instanceof Map) for (const [key, item] of value as Map<unknown, unknown>) copy.set(clone(key, done), clone(item, done));
  else if (copy instanceof Set) for (const item of value as Set<unknown>) copy.add(clone(item, done));
  else for (const [key, item] of Object.entries(value)) Reflect.set(copy, key, clone(item, done));
  return copy;
}

export function installGlobals() {
  const began = Date.now();
  Object.assign(globalThis, {
    setTimeout: (run: Callback, millis: number, ...args: unknown[]) => after(millis, () => run(...args)),
    setInterval, clearTimeout: clearTimer, clearInterval: clearTimer,
    queueMicrotask: (run: Callback) => void Promise.resolve().then(() => run()),
    console: { log, info: log, warn: log, error: log, debug: log, table: log, dir: log },
    performance: { now: () => Date.now() - began },
    fetch, Headers: FetchHeaders, Response: FetchResponse, URL: Address, URLSearchParams: SearchParams,
    AbortSignal: Signal,
    AbortController: class {
      signal = new Signal();
      abort(reason?: unknown) { this.signal.abort(reason); }
    },
    TextEncoder: class {
      encode(text = '') { return new Uint8Array(native.encodeText(text)); }
    },
    TextDecoder: class {
      constructor(readonly encoding = 'utf-8') {}
      decode(data: ArrayBuffer | ArrayBufferView) { return native.decodeText(bytesOf(data), this.encoding).replace(/^\ufeff/, ''); }
    },
    atob, btoa, crypto: { getRandomValues, randomUUID },
    structuredClone: (value: unknown) => clone(value, new Map()),
  });
}
