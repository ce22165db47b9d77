import { type API, ok } from 'deckhand';

export default function (api: API) {
  api.createSite({ name: 'counter', url: 'https://counter.example' }).command('next', {
    description: 'Count on.',
    async handler(_, { storage }) {
      const count = Number(await storage.get('count') ?? 0) + 1;
      await storage.set('count', count);
      return ok({ count });
    },
  });
}
