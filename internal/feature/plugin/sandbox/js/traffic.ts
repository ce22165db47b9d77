// The requests of a call's tabs: their events, and page.route.

import type * as api from 'deckhand';
import { fromBase64, toBase64 } from './bytes';
import { fetch, parseJSON } from './fetch';
import { callHost, coded, only, strict } from './host';

type Fields = Record<string, string>;
interface Outgoing { url: string; method: string; type: string; postData: string; headers: Fields | null; masked: boolean }
export interface Exchange { number: number; sent: boolean; answered: boolean; status: number; headers: Fields | null; request: Outgoing }

const lowered = (fields: Fields | null | undefined) =>
  Object.fromEntries(Object.entries(fields ?? {}).map(([name, value]) => [name.toLowerCase(), String(value)]));

export function fitsURL(match: api.URLMatch, url: string, base: string): boolean {
  if (typeof match === 'function') return match(new URL(url));
  if (match instanceof RegExp) return url.search(match) >= 0;
  const whole = base && match.startsWith('/') ? new URL(base).origin + match : match;
  const source = (glob: string): string =>
    glob.replace(/\*\*|[*\\^$.+?()[\]|]|\{[^}]*\}/g, token =>
      token === '**'
        ? '.*'
        : token === '*'
          ? '[^/]*'
          : token[0] === '{'
            ? `(${token.slice(1, -1).split(',').map(source).join('|')})`
            : '\\' + token,
    );
  return new RegExp(`^${source(whole)}/?$`).test(url);
}

export const requestOf = ({ url, method, type, postData, headers }: Outgoing): api.PageRequest => strict('request', {
  url: () => url, method: () => method, resourceType: () => type.toLowerCase(), headers: () => lowered(headers),
  postData: () => postData || null, postDataJSON: () => postData ? JSON.parse(postData) : null,
});

export function responseOf(request: Outgoing, status: number, headers: Fields | null, body: () => Promise<api.Bytes>): api.PageResponse {
  const text = async () => (await body()).toString();
  return strict('response', {
    url: () => request.url, status: () => status, ok: () => status >= 200 && status < 300, headers: () => lowered(headers),
    request: () => requestOf(request), body, text, json: async () => parseJSON(await text(), request.url),
  });
}

const payload = (data: unknown) =>
  data === undefined ? undefined : toBase64(typeof data === 'object' && !ArrayBuffer.isView(data) ? JSON.stringify(data) : data);

/** passOn gives the request to the handler that was registered before. */
function routeOf(number: number, request: Outgoing, passOn: () => Promise<void>): api.Route {
  const answer = (op: string, args: object = {}) => callHost<void>('route.' + op, { ...args, number });
  return strict('route', {
    request: () => requestOf(request),
    abort: () => answer('abort'),
    fallback: async (options?: object) => (only(options), await passOn()),

    async continue(options) {
      const { method, headers, postData } = only(options, 'method', 'headers', 'postData');
      await answer('continue', { method, headers: headers && Object.entries(lowered(headers)), body: payload(postData) });
    },

    async fulfill(options) {
      const {
        response, status = response?.status() ?? 200, json, body, contentType, headers,
      } = only(options, 'response', 'status', 'json', 'body', 'contentType', 'headers');
      const fields = lowered(headers ?? response?.headers()), type = contentType ?? (json === undefined ? undefined : 'application/json');
      if (type) fields['content-type'] = type;
      if (request.headers?.Origin && !fields['access-control-allow-origin']) {
        Object.assign(fields, { 'access-control-allow-origin': request.headers.Origin, 'access-control-allow-credentials': 'true' });
      }
      delete fields['content-length'];
      const content = json === undefined ? body ?? await response?.body() ?? '' : JSON.stringify(json);
      await answer('fulfill', {
        status, headers: Object.entries(fields).flatMap(([name, value]) => value.split('\n').map(line => [name, line])),
        body: toBase64(content),
      });
    },

    async fetch(options?: object) {
      only(options);
      if (request.masked) throw coded('SECURITY_DENY', 'the request holds a secret, so it cannot be sent again; use route.continue()');
      const got = await fetch(request.url, {
        method: request.method, headers: lowered(request.headers), body: request.postData || undefined,
      });
      const headers = Object.fromEntries(got.headers), body = fromBase64(toBase64(await got.arrayBuffer()));
      if (got.headers.has('set-cookie')) headers['set-cookie'] = got.headers.getSetCookie().join('\n');
      return responseOf(request, got.status, headers, async () => body);
    },
  });
}

export class Routes {
  #handlers: { match: api.URLMatch; handler: api.RouteHandler; left: number }[] = [];
  #diverting: Promise<void> | undefined;

  constructor(private readonly base: string, private readonly divert: () => Promise<void>) {}

  readonly route: api.Routing['route'] = async (match, handler, options) => {
    this.#handlers.unshift({ match, handler, left: only(options, 'times').times ?? Infinity });
    await (this.#diverting ??= this.divert().then(() => void this.#serve()));
  };

  readonly unroute: api.Routing['unroute'] = async (match, handler) => {
    this.#handlers = this.#handlers.filter(entry => String(entry.match) !== String(match) || handler && entry.handler !== handler);
  };

  async #serve() {
    for (;;) {
      const { number, request } = await callHost<{ number: number; request: Outgoing }>('route.next', {}, { inBackground: true });
      const waiting = [...this.#handlers];
      const passOn = async () => {
        const entry = waiting.shift(), route = routeOf(number, request, passOn);
        if (!entry) return await route.continue();
        if (entry.left <= 0 || !fitsURL(entry.match, request.url, this.base)) return await passOn();
        entry.left--;
        await entry.handler(route, route.request());
      };
      // The page would wait for ever. The step that then fails shows the console below it.
      void passOn().catch(async error => {
        console.error('a route handler threw', error);
        await callHost('route.abort', { number }).catch(() => {}); // it may have answered first
        throw error;
      });
    }
  }
}
