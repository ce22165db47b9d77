// Posts and comments, as the site sends them and as the commands return them.

import type { Page } from 'deckhand';
import { z } from 'zod';
import { Id, get } from './ajax';

const MONTHS = 'JanFebMarAprMayJunJulAugSepOctNovDec';
const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', nbsp: ' ' };

/** The site writes "Tue Feb 23 12:28:47 +0800 2021". */
function isoTime(text: string) {
  const [, month = '', day, time, hours, minutes, year] = /^\w+ (\w{3}) (\d\d) ([\d:]+) ([+-]\d\d)(\d\d) (\d{4})$/.exec(text) ?? [];
  return year ? `${year}-${String(MONTHS.indexOf(month) / 3 + 1).padStart(2, '0')}-${day}T${time}${hours}:${minutes}` : text;
}

/** An emoticon is a picture whose alt is its name. */
const textOf = (html: string) => html
  .replace(/<br\s*\/?>/g, '\n').replace(/<img[^>]*\balt="([^"]*)"[^>]*>/g, '$1').replace(/<[^>]+>/g, '')
  .replace(/&(?:#(\d+)|(\w+));/g, (whole, code, name) => code ? String.fromCodePoint(Number(code)) : ENTITIES[name] ?? whole);

export const tidy = (text: string) => text.replaceAll('\u200b', '').trim();

const Author = z.object({ id: Id.optional(), screen_name: z.string().optional() });
/** A large count is a text, such as 100万+. */
export const Count = z.union([z.number(), z.string()]).optional();

const PostFields = z.object({
  idstr: z.string(), mblogid: z.string().optional(), text_raw: z.string(), created_at: z.string(), user: Author.nullish(),
  reposts_count: Count, comments_count: Count, attitudes_count: Count, attitudes_status: z.number().optional(),
  pic_num: z.number().optional(), isLongText: z.boolean().optional(),
});

const postOf = (post: z.output<typeof PostFields>) => ({
  id: post.idstr, url: post.mblogid && post.user?.id && `https://weibo.com/${post.user.id}/${post.mblogid}`,
  user_id: post.user?.id, author: post.user?.screen_name, time: isoTime(post.created_at),
  text: tidy(post.text_raw), truncated: post.isLongText || undefined, images: post.pic_num || undefined,
  reposts: post.reposts_count, comments: post.comments_count, likes: post.attitudes_count,
  liked: post.attitudes_status === undefined ? undefined : post.attitudes_status > 0,
});

// What is left of a deleted post that was reposted has only some of the fields.
const Reposted = PostFields.extend({ text_raw: z.string().default(''), created_at: z.string().default('') }).transform(postOf);
export const Post = PostFields.extend({ retweeted_status: Reposted.nullish() })
  .transform(post => ({ ...postOf(post), repost_of: post.retweeted_status ?? undefined }));

const Comment = z.object({
  idstr: Id.optional(), id: Id.optional(), user: Author, text: z.string(), text_raw: z.string().optional(), created_at: z.string(),
  like_count: Count, like_counts: Count, total_number: Count,
}).transform(comment => ({
  comment_id: comment.idstr ?? comment.id, user_id: comment.user.id, author: comment.user.screen_name, time: isoTime(comment.created_at),
  text: tidy(comment.text_raw ?? textOf(comment.text)), likes: comment.like_count ?? comment.like_counts,
  replies: comment.total_number || undefined,
}));

/** The cursor of the following page, which the site gives as 0 on the last. */
export const Cursor = z.union([z.string(), z.number()]).nullish().transform(cursor => Number(cursor) ? String(cursor) : undefined);

export const PostId = z.string().describe("a post's id or link").transform(given => given.trim().replace(/[?#].*/, ''))
  .refine(given => /^(https?:\/\/([\w-]+\.)*weibo\.(com|cn)\/\w+\/)?[0-9A-Za-z]{5,20}\/?$/.test(given), 'expected an id or a link')
  .transform(given => given.split('/').filter(Boolean).pop() ?? '');

/** It takes either kind of id. Comments and writes need the numeric one that it returns. */
export const readPost = (page: Page, id: string) => get(page, '/statuses/show', { id }, Post);

export async function readComments(page: Page, id: string, { count = 20, cursor = '', newestFirst = false }) {
  const params = { id, count, flow: newestFirst ? 1 : 0, is_reload: 1, is_show_bulletin: 2, is_mix: 0, max_id: cursor || undefined };
  return get(page, '/statuses/buildComments', params, z.object({ data: z.array(Comment), max_id: Cursor }));
}

export async function readPostsOf(page: Page, uid: string, number = 1) {
  const Posts = z.object({ data: z.object({ list: z.array(Post) }) });
  return (await get(page, '/statuses/mymblog', { uid, page: number, feature: 0 }, Posts)).data.list;
}
