// What the commands in index.ts share.

import { type Arrival, CommandError, type Page, type PageResponse, type Pairs } from 'deckhand';
import type { z } from 'zod';

const SIGN_IN = 'a person can sign in with `deckhand login http://shop.test --profile shop.plugin`';

function check(response: Arrival) {
  const status = response.status(), place = new URL(response.url()).pathname;
  if (status === 401 || status === 403) throw new CommandError('AUTH_REQUIRED', `${place} answered HTTP ${status}; ${SIGN_IN}`);
  if (!response.ok()) throw new CommandError(status === 429 ? 'RATE_LIMITED' : 'PLATFORM_ERROR', `${place} answered HTTP ${status}`);
}

/** The fields of a JSON answer that a schema names. One that does not fit is returned whole, so that deckhand says what has changed. */
export async function answerOf(response: Arrival & Pick<PageResponse, 'text' | 'json'>, schema: z.ZodType) {
  check(response);
  if (/^\s*<[^]*type=["']?password/.test(await response.text())) {
    throw new CommandError('AUTH_REQUIRED', `the site answered with a sign-in page; ${SIGN_IN}`);
  }
  const answer = await response.json();
  return schema.safeParse(answer).data ?? answer;
}

/** Goes to a page, and fails if the site shows an error or leads to its sign-in form instead. */
export async function open(page: Page, address: string, query: Pairs = {}) {
  const [path = '', fragment] = address.split('#'), search = String(new URLSearchParams(query as Record<string, string>));
  check(await page.goto(path + (search && '?' + search) + (fragment ? '#' + fragment : '')));
  const isElsewhere = !page.url().split(/[?#]/)[0]?.endsWith(path);
  if (isElsewhere && await page.locator('input[type=password]:visible').count()) {
    throw new CommandError('AUTH_REQUIRED', `${path} leads to a sign-in page; ${SIGN_IN}`);
  }
}

export async function mainText(page: Page) {
  const main = page.locator('main:visible, [role=main]:visible');
  const text = await (await main.count() ? main.first() : page.locator('body')).innerText();
  return { url: page.url(), title: await page.title(), text: text.replace(/\s*\n\s*/g, '\n').trim() };
}

/** No result looks the same as a redesign here, so both are an error. */
export async function textsOf(page: Page, selector: string) {
  await page.locator(selector).first().innerText();
  return page.locator(selector).allInnerTexts();
}

/** The address and the body of a response's request, decoded. */
export function sent(response: PageResponse) {
  const text = `${response.url()} ${response.request().postData() ?? ''}`;
  return `${text} ${[...new URLSearchParams(text)].flat().join(' ')}`;
}

// Tokens are read anew for each call. One that is missing is sent empty, and the site then says what is wrong.

export async function cookie(page: Page, name: string) {
  const find = async () => (await page.context().cookies()).find(one => one.name === name)?.value;
  // The site sets such a cookie with its first page, which a recording need not hold.
  if (!await find()) await page.request.get('/').catch(() => undefined);
  return decodeURIComponent(await find() ?? '');
}

/** An item of local storage, or the member at a path in its JSON. */
export async function stored(page: Page, key: string, ...path: string[]) {
  const item = await page.evaluate(name => localStorage.getItem(name), key) ?? '';
  if (!/^["{]/.test(item)) return item;
  return String(path.reduce((value, name) => value?.[name], JSON.parse(item)) ?? '');
}

/** What follows `lead` in a page's HTML. */
export async function tokenInPage(page: Page, address: string, lead: string) {
  const response = await page.request.get(address);
  check(response);
  const token = /^[^"'<>&\s\\]+/.exec((await response.text()).split(lead)[1] ?? '')?.[0];
  if (token) return token;
  throw new CommandError('AUTH_REQUIRED', `${address} no longer holds the token after ${lead}; if the login has expired, ${SIGN_IN}`);
}
