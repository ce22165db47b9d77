// The site's own API, under /ajax. It signs no request: a write only repeats a cookie in a header.

import { type Arrival, CommandError, type Page, type PageResponse, type Pairs } from 'deckhand';
import { z } from 'zod';

export const NAME = '{{name}}';
export type Answer = Arrival & Pick<PageResponse, 'text'>;

const HEADERS = { 'Accept': 'application/json, text/plain, */*', 'X-Requested-With': 'XMLHttpRequest' };
const Envelope = z.looseObject({ ok: z.number().optional(), msg: z.string().nullish(), message: z.string().nullish() });

/** The site writes an id as a number in some places, and as a string in others. */
export const Id = z.union([z.string().min(1), z.number()]).transform(String);

export const signedOut = () =>
  new CommandError('AUTH_REQUIRED', `not signed in to Weibo; the person can scan the code from \`${NAME} login\``);

export const changed = (what: string) => new CommandError('PLATFORM_ERROR', `${what}; the site may have been redesigned`);

/** Throws if the site has sent a request to its sign-in page, or has blocked it. */
export function checkArrival(response: Arrival) {
  const { hostname, pathname } = new URL(response.url());
  if ([418, 429, 432].includes(response.status()) || /^security\.|captcha|\/verify/.test(hostname + pathname)) {
    throw new CommandError('VERIFICATION_REQUIRED',
      `the site has blocked this browser (HTTP ${response.status()}); stop, since more calls put the account at risk`);
  }
  if (response.status() === 401 || /^(passport|login)\./.test(hostname) || /login/.test(pathname)) throw signedOut();
}

/** Returns undefined for an answer that is not the site's own, such as a gateway's, and throws if the site has clearly said no. */
export async function envelopeOf(response: Answer, what: string) {
  checkArrival(response);
  if (response.status() >= 500 || response.status() === 408) return undefined;
  const envelope = Envelope.safeParse(await response.text().then(JSON.parse).catch(() => undefined)).data;
  if (envelope?.ok === -100) throw signedOut();
  if (response.ok() && (envelope?.ok ?? 1) === 1) return envelope;
  const said = envelope?.msg ?? envelope?.message ?? '';
  const reason = said ? `saying ${JSON.stringify(said.slice(0, 200))}` : `with HTTP ${response.status()}`;
  throw new CommandError(/频繁|稍后再试/.test(said) ? 'RATE_LIMITED' : 'PLATFORM_ERROR', `the site refused ${what}, ${reason}`);
}

/** An answer that does not fit its schema is an error, so that a redesign never reads as an empty list. */
export async function get<T>(page: Page, path: string, params: Pairs, schema: z.ZodType<T>): Promise<T> {
  const response = await page.request.get('/ajax' + path, { params, headers: HEADERS });
  const envelope = await envelopeOf(response, path);
  if (!envelope) throw new CommandError('PLATFORM_ERROR', `${path} gave no JSON (HTTP ${response.status()})`);
  const parsed = schema.safeParse(envelope);
  if (parsed.success) return parsed.data;
  const places = new Set(parsed.error.issues.map(issue => issue.path.map(key => typeof key === 'number' ? '*' : String(key)).join('.')));
  throw changed(`the answer of ${path} is not as expected at ${[...places].slice(0, 5).join(', ')}`);
}

/** Returns what sends a write. Getting the token may take a request of its own, so that comes first. */
export async function writerOf(page: Page) {
  const find = async () => (await page.context().cookies('https://weibo.com/')).find(cookie => cookie.name === 'XSRF-TOKEN')?.value;
  const token = await find() ?? (await page.request.get('/'), await find());
  if (!token) throw changed('the site set no XSRF-TOKEN, so nothing was sent');
  return (path: string, form: Pairs) => page.request.post('/ajax' + path, { form, headers: { ...HEADERS, 'X-XSRF-TOKEN': token } });
}

const Created = z.object({ data: z.object({ idstr: Id.optional(), id: Id.optional() }) });

/** A write is done only if the site says so. This returns the id that it gave, if any. */
export async function accepted(response: Answer, what: string): Promise<string> {
  const envelope = await envelopeOf(response, what);
  if (envelope?.ok !== 1) throw new Error(`the answer (HTTP ${response.status()}) says neither yes nor no`);
  const created = Created.safeParse(envelope).data?.data;
  return created?.idstr ?? created?.id ?? '';
}

/** The id of the user who is signed in. */
export async function ownId(page: Page): Promise<string> {
  const Config = z.object({ data: z.object({ uid: z.union([z.string(), z.number()]).nullish() }) });
  const { data } = await get(page, '/config/get_config', {}, Config);
  if (!data.uid) throw signedOut();
  return String(data.uid);
}
