import { CommandError, type Page, type Site } from 'deckhand';
import { NAME, ownId } from './ajax';

const SIGN_IN = 'https://passport.weibo.com/sso/signin?entry=miniblog&source=miniblog&url=https://weibo.com/';
const CODE = 'img[src*="qrcode"], img.w-full.h-full';
const SCAN_MILLIS = 4 * 60_000;
const WARNING = 'Weibo may restrict or ban an account that is used through automation. ' +
  'These tools were tested against a stand-in only, never the live site.';

async function status(page: Page) {
  try {
    return { logged_in: true, user_id: await ownId(page) };
  } catch (error) {
    if (error instanceof CommandError && error.code === 'AUTH_REQUIRED') return { logged_in: false };
    throw error;
  }
}

export function addAccount(site: Site) {
  site.command('login', {
    description: 'Get a code that the person scans with the Weibo app to sign in. ' +
      'First tell them that the site may restrict or ban automated accounts.',
    pace: 'check',
    async handler(_, ctx) {
      const { page } = ctx, before = await status(page);
      if (before.logged_in) return before;
      await page.goto(SIGN_IN);
      const hasLoaded = (selector: string) =>
        [...document.querySelectorAll<HTMLImageElement>(selector)].some(image => image.naturalWidth > 0);
      await page.waitForFunction(hasLoaded, CODE, { timeout: 15_000 });
      // The page asks by itself whether the code has been scanned, and then sets the cookies.
      const { staysOpen } = await ctx.showLoginCode(await page.locator(CODE).filter({ visible: true }).first().screenshot());
      if (staysOpen) {
        const note = `Scan this with the Weibo app, and then confirm with \`${NAME} status\`. If it has expired, ask for another`;
        return { logged_in: false, note, warning: WARNING };
      }
      await page.waitForURL(url => /^(www\.)?weibo\.com$/.test(url.hostname), { timeout: SCAN_MILLIS });
      return { logged_in: true, user_id: await ownId(page) };
    },
  });

  site.command('status', {
    description: 'Check whether Weibo is signed in.',
    effect: 'read',
    pace: 'check',
    handler: (_, { page }) => status(page),
  });

  site.logout(() => ({ logged_in: false }));
}
