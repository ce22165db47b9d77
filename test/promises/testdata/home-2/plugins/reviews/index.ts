import { type API } from 'deckhand';
import { z } from 'zod';

export default function (api: API) {
  api.createSite({ name: 'reviews', url: 'https://reviews.example', pace: { calls: 1, writes: 1, afterBlock: 1000 } }).command('post', {
    description: 'Post a review.',
    parameters: z.object({ text: z.string() }),
    handler: ({ text }, ctx) => ctx.writeOnce({
      what: 'the review', key: text,
      async send() {
        const count = Number(await ctx.storage.get('count') ?? 0) + 1;
        await ctx.storage.set('count', count);
        return 'review' + count;
      },
    }),
  });
}
