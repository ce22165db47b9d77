import type { Site } from 'deckhand';
import { z } from 'zod';
import { NAME, accepted, ownId, writerOf } from './ajax';
import { fillComposer, submitComposer } from './composer';
import { PostId, readComments, readPost, readPostsOf, tidy } from './posts';

const HOUR = 3_600_000;
/** How far the site's clock may be from ours. */
const CLOCK_SLACK = 2 * 60_000;

const text = (most: number) => z.string().trim().min(1).refine(given => [...given].length <= most, `expected at most ${most} characters`)
  .describe(`at most ${most} characters`);
const allowDuplicate = z.boolean().default(false).describe('send it although the same was sent lately; only if the person wants it twice');

/** Whether something on the site is what was sent. A list holds only the start of a long post. */
function isSame(found: { text: string; time: string; truncated?: boolean }, written: string, sent: Date) {
  const [shown = '', whole = ''] = [found.text, tidy(written)].map(words => words.replace(/\s/g, ''));
  const isThen = Math.abs(Date.parse(found.time) - sent.getTime()) < CLOCK_SLACK;
  return isThen && (shown === whole || found.truncated === true && shown !== '' && whole.startsWith(shown));
}

export function addWriting(site: Site) {
  site.command('publish', {
    description: 'Publish a public Weibo post, with images if given. Repeating a call never publishes twice.',
    timeout: 5 * 60_000,
    parameters: z.object({
      text: text(2000), images: z.array(z.string()).max(9).default([]).describe('at most 9 paths or URLs: JPEG, PNG or WebP, 20 MB each'),
      allow_duplicate: allowDuplicate,
    }),
    examples: [{ cmd: `${NAME} publish '周末咖啡' --images a.jpg --images b.png` }],
    async handler(params, ctx) {
      const { page } = ctx, images: { path: string; digest: string }[] = [];
      for (const source of params.images) images.push(await ctx.files.media(source, { formats: ['JPEG', 'PNG', 'WebP'], megabytes: 20 }));
      const uid = await ownId(page), post = await writerOf(page);
      const written = await ctx.writeOnce({
        what: 'the post', key: [uid, params.text, images.map(image => image.digest)], remember: 24 * HOUR, again: params.allow_duplicate,
        prepare: () => images.length && fillComposer(page, params.text, images.map(image => image.path)),
        send: async () => accepted(
          await (images.length ? submitComposer(page, images.length) : post('/statuses/update', { content: params.text, visible: 0 })),
          'the post',
        ),
        find: async sent => (await readPostsOf(page, uid)).filter(found => isSame(found, params.text, sent)).map(found => found.id),
      });
      return { status: 'published', ...written };
    },
  });

  site.command('comment', {
    description: 'Comment on a Weibo post, or reply to a comment. Repeating a call never comments twice.',
    parameters: z.object({
      id: PostId, text: text(140), reply_to: z.string().regex(/^\d+$/).optional().describe("a comment's comment_id"),
      allow_duplicate: allowDuplicate,
    }),
    async handler(params, ctx) {
      const { page } = ctx, uid = await ownId(page), { id } = await readPost(page, params.id), post = await writerOf(page);
      const path = params.reply_to ? '/comments/reply' : '/comments/create';
      const written = await ctx.writeOnce({
        what: 'the comment', key: [uid, id, params.reply_to, params.text], remember: HOUR, again: params.allow_duplicate,
        send: async () => accepted(await post(path, { id, cid: params.reply_to, comment: params.text }), 'the comment'),
        async find(sent) {
          const { data } = await readComments(page, id, { newestFirst: true });
          return data.filter(found => found.user_id === uid && isSame(found, params.text, sent)).map(found => found.comment_id ?? '');
        },
      });
      return { status: 'commented', post_id: id, ...written };
    },
  });

  site.command('like', {
    description: 'Like a Weibo post, or take the like back.',
    parameters: z.object({ id: PostId, unlike: z.boolean().default(false) }),
    async handler(params, ctx) {
      const { page } = ctx, wanted = !params.unlike, { id, liked } = await readPost(page, params.id);
      if (liked === wanted) return { post_id: id, liked, changed: false };
      const post = await writerOf(page);
      // The request names the state, so a repeat does no harm and need not be remembered.
      await ctx.writeOnce({
        what: 'the like', key: [id, wanted], remember: 0,
        send: async () => accepted(await post(wanted ? '/statuses/setLike' : '/statuses/cancelLike', { id }), 'the like'),
        find: async () => (await readPost(page, id)).liked === wanted ? [id] : [],
      });
      return { post_id: id, liked: wanted, changed: true };
    },
  });
}
