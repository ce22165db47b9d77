// page.request, which the browser sends with the page's cookies.

import type * as api from 'deckhand';
import * as native from 'native';
import { bytesOf, fromBase64, toBase64 } from './bytes';
import { type Fetched, FetchHeaders, nextNumber, parseJSON } from './fetch';
import { callHost, change, coded, only, strict } from './host';

const DEFAULT_MILLIS = 30_000, DEFAULT_REDIRECTS = 20;

function encodePairs(pairs: api.Pairs | string): string {
  if (typeof pairs === 'string' || pairs instanceof URLSearchParams) return String(pairs).replace(/^\?/, '');
  const given = Object.entries(pairs).filter(([, value]) => value !== undefined);
  return String(new URLSearchParams(given.map(([name, value]) => [name, String(value)])));
}

function encodeMultipart(fields: NonNullable<api.RequestOptions['multipart']>): [type: string, body: Uint8Array] {
  const boundary = '----FormBoundary' + crypto.randomUUID().replaceAll('-', '');
  const quoted = (text: string) => `"${text.replace(/["\r\n]/g, encodeURIComponent)}"`;
  const parts = Object.entries(fields).flatMap(([name, value]) => {
    const head = `--${boundary}\r\nContent-Disposition: form-data; name=${quoted(name)}`;
    if (typeof value !== 'object') return [`${head}\r\n\r\n${value}\r\n`];
    return [`${head}; filename=${quoted(value.name)}\r\nContent-Type: ${value.mimeType.replace(/[\r\n]/g, '')}\r\n\r\n`,
      value.buffer, '\r\n'];
  });
  const pieces = [...parts, `--${boundary}--\r\n`].map(part => bytesOf(typeof part === 'string' ? native.encodeText(part) : part));
  const whole = new Uint8Array(pieces.reduce((size, piece) => size + piece.length, 0));
  pieces.reduce((at, piece) => (whole.set(piece, at), at + piece.length), 0);
  return ['multipart/form-data; boundary=' + boundary, whole];
}

function encodeBody({ data, form, multipart }: api.RequestOptions): [type: string, body: unknown] | [] {
  if ([data, form, multipart].filter(body => body !== undefined).length > 1) {
    throw coded('INVALID_ARGUMENT', 'give only one of data, form and multipart');
  }
  if (form) return ['application/x-www-form-urlencoded', encodePairs(form)];
  if (multipart) return encodeMultipart(multipart);
  if (data === undefined) return [];
  const isRaw = typeof data === 'string' || ArrayBuffer.isView(data);
  return isRaw ? ['application/octet-stream', data] : ['application/json', JSON.stringify(data)];
}

function responseOf({ url, status, statusText, headers, body }: Fetched): api.APIResponse {
  const fields = new FetchHeaders(headers ?? []), text = async () => fromBase64(body).toString().replace(/^\ufeff/, '');
  return strict('response', {
    url: () => url, status: () => status, statusText: () => statusText, ok: () => status >= 200 && status < 300,
    headers: () => Object.fromEntries(fields), headersArray: () => (headers ?? []).map(([name, value]) => ({ name, value })),
    body: async () => fromBase64(body), text, json: async () => parseJSON(await text(), `${url} (HTTP ${status})`), dispose: async () => {},
  });
}

async function send(base: string, address: string, given?: api.RequestOptions & { method?: string }) {
  const options = only(given, 'method', 'params', 'headers', 'data', 'form', 'multipart', 'failOnStatusCode', 'maxRedirects');
  const [whole = ''] = (base ? new URL(address, base).href : String(address)).split('#'), query = encodePairs(options.params ?? '');
  const headers = new FetchHeaders(options.headers), [type, body] = encodeBody(options);
  if (type && !headers.has('content-type')) headers.set('content-type', type);
  const method = (options.method ?? 'GET').toUpperCase(), maxRedirects = options.maxRedirects ?? DEFAULT_REDIRECTS;
  if (type && (method === 'GET' || method === 'HEAD')) throw coded('INVALID_ARGUMENT', `a ${method} has no body; use params`);
  const request = {
    number: nextNumber(), fromPage: true, method, url: query ? whole + (whole.includes('?') ? '&' : '?') + query : whole,
    headers: [...headers], body: type && toBase64(body), timeout: options.timeout ?? DEFAULT_MILLIS,
    maxRedirects, redirect: maxRedirects === 0 ? 'manual' : undefined,
  };
  const ask = () => callHost<Fetched>('fetch', request), got = await (method === 'GET' ? ask() : change(ask));
  if (options.failOnStatusCode && got.status >= 400) {
    throw coded('PLATFORM_ERROR', `${method} ${got.url.replace(/\?.*/, '')} was answered with HTTP ${got.status}`);
  }
  return responseOf(got);
}

export function newRequest(base: string): api.APIRequestContext {
  const by = (method: string) => (address: string, options?: api.RequestOptions) => send(base, address, { ...options, method });
  return strict('page.request', {
    fetch: (address, options) => send(base, address, options),
    get: by('GET'), head: by('HEAD'), post: by('POST'), put: by('PUT'), patch: by('PATCH'), delete: by('DELETE'),
  });
}
