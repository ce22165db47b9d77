import { type API, fail, ok } from 'deckhand';
import { z } from 'zod';

export default function (api: API) {
  const site = api.createSite({
    name: '{{name}}',
    url: '{{url}}',
    // Further domains that its pages load from.
    domains: [/*domains*/],
  });

  site.command('scrape', {
    description: 'Read the text of a page of {{name}}.',
    effect: 'read',
    parameters: z.object({
      url: z.string().optional().describe('an address or a path; by default the start page'),
      selector: z.string().default('body').describe('the part to read'),
    }),
    async handler({ url, selector }, { page }) {
      const response = await page.goto(url ?? site.url);
      if (!response.ok()) return fail(`${response.url()} answered with HTTP ${response.status()}`);
      return ok({ title: await page.title(), text: await page.innerText(selector) });
    },
  });
}
