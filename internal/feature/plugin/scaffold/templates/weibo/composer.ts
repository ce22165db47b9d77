// The home page's form. A post with images goes through it, since the page alone knows how to upload them.

import { CommandError, type Page, type PageResponse } from 'deckhand';
import { checkArrival } from './ajax';

// Class names are hashed, and change with each release of the site.
const OPENER = 'button[title="发微博"], button[title="写微博"]';
const TEXT = 'textarea:visible';
const FILES = 'input[type=file][class*=_file_], input[type=file][accept*=image]';
const UPDATE = '/ajax/statuses/update';
const UPLOAD_MILLIS = 60_000, ANSWER_MILLIS = 30_000;

const isUpload = (response: PageResponse) => response.url().includes('picupload') && response.request().method() === 'POST';

function picturesIn(body: string): number {
  const ids: unknown = body.startsWith('{') ? JSON.parse(body).pic_id : new URLSearchParams(body).get('pic_id');
  const list: unknown = typeof ids === 'string' && ids.startsWith('[') ? JSON.parse(ids) : ids;
  return Array.isArray(list) ? list.length : String(list ?? '').split(/[,|]/).filter(Boolean).length;
}

export async function fillComposer(page: Page, text: string, paths: string[]) {
  checkArrival(await page.goto('/'));
  await page.waitForSelector(`${TEXT}, ${OPENER}`, { timeout: 15_000 });
  if (!await page.locator(TEXT).count()) await page.locator(OPENER).first().click();
  // One at a time, which keeps their order.
  for (const [index, path] of paths.entries()) {
    const [response] = await Promise.all([
      page.waitForResponse(isUpload, { timeout: UPLOAD_MILLIS }), page.locator(FILES).first().setInputFiles(path),
    ]);
    if (!response.ok()) throw new CommandError('PLATFORM_ERROR', `the site refused image ${index + 1} with HTTP ${response.status()}`);
  }
  await page.locator(TEXT).first().fill(text);
}

/** Lets one request through, and only if it has every image. If none has left, the post is known not to be published. */
export async function submitComposer(page: Page, pictures: number): Promise<PageResponse> {
  let state = 'waiting' as 'waiting' | 'sent' | 'closed', reason = 'the button was pressed, but the page sent nothing';
  let answer: PageResponse | undefined;
  page.on('response', response => { if (response.url().includes(UPDATE)) answer = response; });
  await page.route(url => url.pathname === UPDATE, route => {
    if (state !== 'waiting') return route.abort();
    const count = picturesIn(route.request().postData() ?? '');
    state = count === pictures ? 'sent' : 'closed';
    reason = `the form held ${count} of the ${pictures} images`;
    return state === 'sent' ? route.continue() : route.abort();
  });
  const send = page.getByRole('button', { name: '发送', exact: true });
  await (await send.count() ? send : page.getByRole('button', { name: '发布', exact: true })).first().click();
  for (const end = Date.now() + ANSWER_MILLIS; !answer && state !== 'closed' && Date.now() < end;) await page.waitForTimeout(100);
  if (answer) return answer;
  if (state === 'sent') throw new Error('no answer came');
  state = 'closed';
  throw new CommandError('PLATFORM_ERROR', `${reason}. Nothing was published`);
}
