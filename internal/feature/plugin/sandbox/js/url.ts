// URL and URLSearchParams. Go parses; these only hold the parts.

import * as native from 'native';

type Pair = [string, string];

const escape = (text: string) => [...new Uint8Array(native.encodeText(text))].map(byte => {
  const character = String.fromCharCode(byte);
  return /[\w*.-]/.test(character) ? character : byte === 32 ? '+' : '%' + byte.toString(16).toUpperCase().padStart(2, '0');
}).join('');

const unescape = (text: string) => text.replaceAll('+', ' ').replace(/(%[\da-f]{2})+/gi, run =>
  native.decodeText(Uint8Array.from(run.slice(1).split('%'), hex => parseInt(hex, 16)), 'utf-8'));

const pairsIn = (query: string) => query.replace(/^\?/, '').split('&').filter(Boolean).map((part): Pair => {
  const [name = '', ...rest] = part.split('=');
  return [unescape(name), unescape(rest.join('='))];
});

const queryOf = (pairs: Pair[]) => pairs.map(pair => pair.map(escape).join('=')).join('&');

export class SearchParams {
  #own: Pair[];
  #url: Address | undefined;

  constructor(from: string | Iterable<Pair> | Record<string, string> = '') {
    this.#own = typeof from === 'string' ? pairsIn(from)
      : [...Symbol.iterator in from ? from as Iterable<Pair> : Object.entries(from)].map(([name, value]) => [String(name), String(value)]);
  }

  /** The parameters of a URL, which change with it. */
  static of(url: Address) {
    const params = new SearchParams();
    params.#url = url;
    return params;
  }

  get #pairs() { return this.#url ? pairsIn(this.#url.search) : this.#own; }

  set #pairs(pairs: Pair[]) {
    if (this.#url) this.#url.search = queryOf(pairs);
    else this.#own = pairs;
  }

  get size() { return this.#pairs.length; }
  getAll(name: string) { return this.#pairs.filter(pair => pair[0] === name).map(pair => pair[1]); }
  get(name: string) { return this.getAll(name)[0] ?? null; }
  has(name: string) { return this.getAll(name).length > 0; }
  append(name: string, value: string) { this.#pairs = [...this.#pairs, [String(name), String(value)]]; }
  delete(name: string) { this.#pairs = this.#pairs.filter(pair => pair[0] !== name); }
  sort() { this.#pairs = [...this.#pairs].sort(([a], [b]) => a < b ? -1 : a > b ? 1 : 0); }
  entries() { return this.#pairs.map((pair): Pair => [...pair]).values(); }
  keys() { return this.#pairs.map(pair => pair[0]).values(); }
  values() { return this.#pairs.map(pair => pair[1]).values(); }
  forEach(visit: (value: string, name: string) => void) { for (const [name, value] of this) visit(value, name); }
  toString() { return queryOf(this.#pairs); }
  [Symbol.iterator]() { return this.entries(); }

  set(name: string, value: string) {
    const at = this.#pairs.findIndex(pair => pair[0] === name), others = this.#pairs.filter(pair => pair[0] !== name);
    others.splice(at < 0 ? others.length : at, 0, [String(name), String(value)]);
    this.#pairs = others;
  }
}

const PARTS = ['protocol', 'username', 'password', 'host', 'hostname', 'port', 'pathname', 'search', 'hash'] as const;

export class Address {
  declare search: string;
  #parts: Record<string, string>;
  readonly searchParams = SearchParams.of(this);

  constructor(text: string | Address, base?: string | Address) {
    const parts = native.parseURL(String(text), base === undefined ? '' : String(base), '', '');
    if (!parts?.href) throw new TypeError(`Invalid URL: ${JSON.stringify(String(text).slice(0, 200))}`);
    this.#parts = parts;
  }

  static canParse(text: string, base = '') { return Boolean(native.parseURL(String(text), String(base), '', '')?.href); }

  static {
    for (const part of PARTS) {
      Object.defineProperty(this.prototype, part, {
        get(this: Address) { return this.#parts[part]; },
        set(this: Address, value: string) { this.#parts = native.parseURL(this.href, '', part, String(value)) ?? this.#parts; },
      });
    }
  }

  get href() { return this.#parts.href ?? ''; }
  set href(text: string) { this.#parts = new Address(text).#parts; }
  get origin() { return /^(https?|wss?|ftp):$/.test(this.#parts.protocol ?? '') ? `${this.#parts.protocol}//${this.#parts.host}` : 'null'; }
  toString() { return this.href; }
  toJSON() { return this.href; }
}
