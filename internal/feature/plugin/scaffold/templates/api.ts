import { type API, fail, ok } from 'deckhand';
import { z } from 'zod';

// What an agent should know that the service has.
const ENDPOINTS = [{ method: 'GET', endpoint: '/', description: 'The start page' }];

export default function (api: API) {
  const site = api.createSite({
    name: '{{name}}',
    url: '{{url}}',
    // Further domains that it sends requests to.
    domains: [/*domains*/],
  });

  site.command('fetch', {
    description: 'Send a request to {{name}}.',
    parameters: z.object({
      endpoint: z.string().describe('an address or a path'),
      method: z.enum(['GET', 'POST']).default('GET'),
      body: z.record(z.string(), z.unknown()).optional().describe('sent as JSON'),
    }),
    // It never uses ctx.page, so no browser starts.
    async handler({ endpoint, method, body }) {
      const response = await fetch(new URL(endpoint, site.url), {
        method,
        headers: body ? { 'Content-Type': 'application/json' } : {},
        body: body && JSON.stringify(body),
      });
      const text = await response.text();
      if (!response.ok) return fail(`HTTP ${response.status}: ${JSON.stringify(text.slice(0, 200))}`);
      return ok(text && response.headers.get('Content-Type')?.includes('json') ? JSON.parse(text) : text);
    },
  });

  site.command('list-endpoints', {
    description: 'List what fetch can ask {{name}} for.',
    effect: 'read',
    handler: () => ok(ENDPOINTS),
  });
}
