// fetch, which the host sends. It has none of the page's cookies.

import * as native from 'native';
import { toBase64 } from './bytes';
import { callHost, change, strict } from './host';

export class FetchHeaders {
  #pairs: [string, string][] = [];

  constructor(from: Iterable<[string, string]> | Record<string, string> = []) {
    for (const [name, value] of Symbol.iterator in from ? from as Iterable<[string, string]> : Object.entries(from)) {
      this.append(name, value);
    }
  }

  #all(name: string) { return this.#pairs.filter(pair => pair[0] === name.toLowerCase()).map(pair => pair[1]); }
  append(name: string, value: string) { this.#pairs.push([name.toLowerCase(), String(value)]); }
  delete(name: string) { this.#pairs = this.#pairs.filter(pair => pair[0] !== name.toLowerCase()); }
  set(name: string, value: string) { this.delete(name); this.append(name, value); }
  has(name: string) { return this.#all(name).length > 0; }
  get(name: string) { return this.has(name) ? this.#all(name).join(', ') : null; }
  getSetCookie() { return this.#all('set-cookie'); }
  keys() { return new Set(this.#pairs.map(pair => pair[0]).sort()).values(); }
  entries() { return [...this.keys()].map((name): [string, string] => [name, this.#all(name).join(', ')]).values(); }
  values() { return [...this].map(pair => pair[1]).values(); }
  forEach(visit: (value: string, name: string) => void) { for (const [name, value] of this) visit(value, name); }
  [Symbol.iterator]() { return this.entries(); }
}

export interface Fetched {
  status: number; statusText: string; url: string; redirected: boolean; headers: [string, string][] | null; body: string;
}

export function parseJSON(text: string, from: string) {
  try {
    return JSON.parse(text);
  } catch {
    throw new SyntaxError(`the answer of ${from.replace(/\?\S*/, '')} is not JSON; it begins ${JSON.stringify(text.slice(0, 60))}`);
  }
}

export class FetchResponse {
  readonly status: number;
  readonly statusText: string;
  readonly url: string;
  readonly redirected: boolean;
  readonly ok: boolean;
  readonly headers: FetchHeaders;

  constructor(private readonly fetched: Fetched) {
    ({ status: this.status, statusText: this.statusText, url: this.url, redirected: this.redirected } = fetched);
    this.ok = this.status >= 200 && this.status < 300;
    this.headers = new FetchHeaders(fetched.headers ?? []);
  }

  clone() { return this; }
  async arrayBuffer() { return native.fromBase64(this.fetched.body ?? ''); }
  async bytes() { return new Uint8Array(await this.arrayBuffer()); }
  async json() { return parseJSON(await this.text(), `${this.url} (HTTP ${this.status})`); }
  async text() { return native.decodeText(await this.bytes(), 'utf-8').replace(/^\ufeff/, ''); }
}

function encodeBody(body: unknown, headers: FetchHeaders): string | undefined {
  if (body === undefined || body === null) return undefined;
  const isForm = body instanceof URLSearchParams;
  if ((isForm || typeof body === 'string') && !headers.has('content-type')) {
    headers.set('content-type', (isForm ? 'application/x-www-form-urlencoded' : 'text/plain') + ';charset=UTF-8');
  }
  return toBase64(isForm ? String(body) : body);
}

let lastNumber = 0;
export const nextNumber = () => ++lastNumber;

export async function fetch(address: string | URL, init: RequestInit = {}) {
  init.signal?.throwIfAborted();
  const headers = new FetchHeaders(init.headers as Record<string, string> | undefined), body = encodeBody(init.body, headers);
  const request = {
    number: nextNumber(), url: String(address), method: (init.method ?? 'GET').toUpperCase(), headers: [...headers], body,
    redirect: init.redirect,
  };
  const send = () => callHost<Fetched>('fetch', request, { signal: init.signal });
  return strict('Response', new FetchResponse(await (request.method === 'GET' ? send() : change(send))));
}
