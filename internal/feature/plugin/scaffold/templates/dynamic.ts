import { type API, fail, ok } from 'deckhand';
import { z } from 'zod';

export default function (api: API) {
  const site = api.createSite({
    name: '{{name}}',
    url: '{{url}}',
    // Further domains that its pages load from.
    domains: [/*domains*/],
  });

  site.command('navigate', {
    description: 'Open a page of {{name}}. The next interact starts there.',
    parameters: z.object({ url: z.string().describe('an address or a path') }),
    async handler({ url }, { page, storage }) {
      const response = await page.goto(url);
      if (!response.ok()) return fail(`${response.url()} answered with HTTP ${response.status()}`);
      // Each call gets a fresh tab, so what the next one needs goes into storage.
      await storage.set('url', page.url());
      return ok({ url: page.url(), title: await page.title() });
    },
  });

  site.command('interact', {
    description: 'Click, fill or hover over an element, and read the page afterwards.',
    parameters: z.object({
      selector: z.string(),
      action: z.enum(['click', 'fill', 'hover']).default('click'),
      value: z.string().optional().describe('for fill'),
    }),
    async handler({ selector, action, value }, { page, storage }) {
      if (action === 'fill' && value === undefined) return fail('fill needs a value');
      await page.goto(await storage.get<string>('url') ?? site.url);
      const element = page.locator(selector);
      if (action === 'fill') await element.fill(value ?? '');
      else await element[action]();
      await storage.set('url', page.url());
      return ok({ url: page.url(), text: await page.innerText('body') });
    },
  });
}
