import { type API, ok } from 'deckhand';
import { z } from 'zod';
import { answerOf } from './helpers';

// A command returns the fields that its schema names, and fails if the site no longer sends them.
const searchResult = z.object({ items: z.array(z.object({ id: z.number().nullable(), title: z.string() })) });

export default function (api: API) {
  const site = api.createSite({ name: 'shop', url: 'http://shop.test', domains: [] });

  site.command('search', {
    description: 'Search shop.test.',
    effect: 'read',
    parameters: z.object({ query: z.string().min(1).describe('for the field "Search"; such as kettle') }),
    result: searchResult,
    examples: [{ cmd: 'shop search kettle' }],
    async handler({ query }, { page }) {
      const response = await page.request.get('/api/items', { params: { q: query }, headers: { 'X-Shop': 'sample' } });
      return ok(await answerOf(response, searchResult));
    },
  });
}
