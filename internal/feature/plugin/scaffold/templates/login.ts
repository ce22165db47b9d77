import { type API, ok } from 'deckhand';
import { z } from 'zod';

const PASSWORD = 'input[type=password]';

export default function (api: API) {
  const site = api.createSite({
    name: '{{name}}',
    url: '{{url}}',
    // Further domains that its pages load from.
    domains: [/*domains*/],
    // Store it with: deckhand secret set {{name}} --domain {{host}}
    secrets: ['{{name}}'],
    requiresLogin: true,
    // This takes the start page to ask for a password until one has signed in. A sign that only
    // members see, such as their name, is a better test.
    async isLogin({ page, storage }) {
      const response = await page.goto(await storage.get<string>('url') ?? site.url);
      return response.ok() && await page.locator(PASSWORD).count() === 0;
    },
  });

  site.login({
    parameters: z.object({
      username: z.string(),
      password: z.string().default('secret:{{name}}'),
      url: z.string().optional().describe('the page with the form; by default the start page'),
    }),
    async handler({ username, password, url = site.url }, { page, storage }) {
      await page.goto(url);
      const form = page.locator('form', { has: page.locator(PASSWORD) });
      await form.getByRole('textbox').first().fill(username);
      await form.locator(PASSWORD).fill(password);
      await form.locator(PASSWORD).press('Enter');
      await storage.set('url', page.url());
    },
  });

  // deckhand deletes the account's cookies afterwards.
  site.logout(({ storage }) => storage.clear());

  site.command('check', {
    description: 'Say whether {{name}} is signed in.',
    effect: 'read',
    handler: async () => ok({ loggedIn: await site.isLoggedIn() }),
  });

  site.command('read', {
    description: 'Read a page of {{name}} as its member.',
    effect: 'read',
    requiresLogin: true,
    parameters: z.object({ url: z.string().optional().describe('an address or a path') }),
    async handler({ url }, { page }) {
      if (url) await page.goto(url);
      return ok({ url: page.url(), text: await page.innerText('body') });
    },
  });
}
