import { CommandError, type Page, type Site } from 'deckhand';
import { z } from 'zod';
import { Id, NAME, changed, checkArrival, get, ownId } from './ajax';
import { Count, Cursor, Post, PostId, readComments, readPost, readPostsOf, tidy } from './posts';

const limit = (usual: number) => z.number().int().min(1).max(50).default(usual);
const pageNumber = z.number().int().min(1).max(50).default(1);

const Topic = z.object({
  word: z.string(), num: Count, realpos: z.number().optional(), category: z.string().nullish(), label_name: z.string().nullish(),
}).transform(topic => ({
  rank: topic.realpos, word: topic.word, heat: topic.num, category: topic.category || undefined, label: topic.label_name || undefined,
}));

const User = z.object({
  id: Id, screen_name: z.string(), followers_count: Count, friends_count: Count, statuses_count: Count,
  verified: z.boolean().optional(), description: z.string().optional(), location: z.string().optional(),
}).transform(user => ({
  user_id: user.id, name: user.screen_name, description: user.description, location: user.location, verified: user.verified,
  followers: user.followers_count, following: user.friends_count, post_count: user.statuses_count,
}));

const Feed = z.object({ statuses: z.array(Post), max_id: Cursor });
const LongText = z.object({ data: z.object({ longTextContent: z.string().optional() }) });

async function withWholeText<T extends { id: string; text: string; truncated?: boolean }>(page: Page, post: T): Promise<T> {
  if (!post.truncated) return post;
  // A post with many pictures counts as long too, and has no further text.
  const { data } = await get(page, '/statuses/longtext', { id: post.id }, LongText);
  return data.longTextContent ? { ...post, text: tidy(data.longTextContent), truncated: undefined } : post;
}

/** Runs in the page. The first text of a card is its own, and a later one that of the post which it reposts. */
const readCards = (cards: HTMLElement[]) => cards.flatMap(card => {
  const short = card.querySelector('[node-type=feed_list_content]'), full = card.querySelector('[node-type=feed_list_content_full]');
  const body = full && (!short || full.parentElement === short.parentElement) ? full : short;
  if (!body) return [];
  for (const toggle of body.querySelectorAll('[action-type^=fl_]')) toggle.remove();
  const link = [...card.querySelectorAll<HTMLAnchorElement>('.from a')].reverse().find(one => /^\/\d+\/\w+$/.test(one.pathname));
  return [{
    id: card.getAttribute('mid') ?? link?.pathname.split('/')[2], url: link && link.origin + link.pathname,
    author: card.querySelector('.info .name')?.textContent?.trim(), time: link?.textContent?.trim(), text: body.textContent ?? '',
  }];
});

async function search(page: Page, query: string, number: number) {
  const response = await page.goto(`https://s.weibo.com/weibo?${new URLSearchParams({ q: query, page: String(number) })}`);
  checkArrival(response);
  if (!response.ok()) throw new CommandError('PLATFORM_ERROR', `the search answered HTTP ${response.status()}`);
  // A page with no result goes on with posts that the site recommends.
  if (await page.locator('.card-no-result').count()) return [];
  const posts = (await page.$$eval('.card-wrap', readCards)).map(post => ({ ...post, text: tidy(post.text) })).filter(post => post.text);
  if (!posts.length && !await page.getByText('未找到').count()) throw changed('the search page shows neither posts nor that there are none');
  return posts;
}

export function addReading(site: Site) {
  site.command('hot', {
    description: "List Weibo's hot searches.",
    effect: 'read',
    parameters: z.object({ limit: limit(30) }),
    async handler(params, { page }) {
      const { data } = await get(page, '/statuses/hot_band', {}, z.object({ data: z.object({ band_list: z.array(Topic).min(1) }) }));
      return { topics: data.band_list.slice(0, params.limit), total: data.band_list.length };
    },
  });

  site.command('feed', {
    description: 'List the newest Weibo posts of the people whom the account follows.',
    effect: 'read',
    parameters: z.object({ limit: limit(15), cursor: z.string().regex(/^\d+$/).optional().describe('the `next` of an earlier call') }),
    async handler({ limit: count, cursor }, { page }) {
      const params = { list_id: '10001' + await ownId(page), refresh: 4, count, ...cursor ? { max_id: cursor } : { since_id: 0 } };
      const { statuses, max_id: next } = await get(page, '/feed/friendstimeline', params, Feed);
      return { posts: statuses, next };
    },
  });

  site.command('search', {
    description: 'Search Weibo posts.',
    effect: 'read',
    parameters: z.object({ query: z.string().trim().min(1), page: pageNumber }),
    examples: [{ cmd: `${NAME} search 咖啡` }],
    handler: async (params, { page }) => ({ posts: await search(page, params.query, params.page), page: params.page }),
  });

  site.command('post', {
    description: 'Read a Weibo post, with its whole text and its comments.',
    effect: 'read',
    parameters: z.object({
      id: PostId, comments: z.number().int().min(0).max(100).default(20).describe('about how many to load'),
      cursor: z.string().regex(/^\d+$/).optional().describe('the `next` of an earlier call, for further comments'),
    }),
    async handler({ id, comments: wanted, cursor }, { page }) {
      const post = await withWholeText(page, await readPost(page, id)), comments = [];
      post.repost_of &&= await withWholeText(page, post.repost_of);
      let next = cursor, complete = post.comments === 0;
      while (!complete && comments.length < wanted) {
        const more = await readComments(page, post.id, { count: Math.min(wanted - comments.length, 20), cursor: next });
        comments.push(...more.data);
        next = more.max_id;
        complete = !next;
        if (!more.data.length) break;
      }
      return { post, comments, comments_complete: complete, next };
    },
  });

  site.command('user', {
    description: "Read a Weibo user's profile and latest posts.",
    effect: 'read',
    parameters: z.object({ user: z.string().trim().min(1).describe('an id, a name, or a link to the profile'), page: pageNumber }),
    async handler(params, { page }) {
      const uid = /^(?:https?:\/\/[\w.]*weibo\.(?:com|cn)\/(?:u\/)?)?(\d+)(?:[/?#].*)?$/.exec(params.user)?.[1];
      const asked = uid ? { uid } : { screen_name: params.user.replace(/^@/, '') };
      const { data: { user } } = await get(page, '/profile/info', asked, z.object({ data: z.object({ user: User }) }));
      return { user, posts: await readPostsOf(page, user.user_id, params.page), page: params.page };
    },
  });
}
