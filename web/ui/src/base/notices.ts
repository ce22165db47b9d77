import { shallowReactive } from 'vue';
import { CommandError, disconnected, request, type Options } from '../client/client';
import { messageOf } from './failures';

interface Notice {
  id: number;
  text: string;
  failed: boolean;
}

const [newsShownFor, failureShownFor, perCharacter, longestShown] = [4000, 8000, 50, 20_000];
const maxShown = 3;

export const notices = shallowReactive<Notice[]>([]);
let lastId = 0;

export function dismiss(notice: Notice): void {
  if (notices.includes(notice)) notices.splice(notices.indexOf(notice), 1);
}

/** A notice that is being read, under the pointer or with the focus, waits. */
function dismissAfter(notice: Notice, ms: number): void {
  setTimeout(() => {
    if (document.querySelector('.notices:is(:hover, :focus-within)')) dismissAfter(notice, newsShownFor);
    else dismiss(notice);
  }, ms);
}

/** A string is good news. Anything else is a failure, which stays longer. */
export function notify(news: unknown): void {
  if (news instanceof CommandError && news.code === disconnected) return;
  const notice = { id: ++lastId, text: messageOf(news), failed: typeof news !== 'string' };
  notices.splice(0, notices.length, ...notices.filter(other => other.text !== notice.text).slice(1 - maxShown), notice);
  dismissAfter(notice, Math.min((notice.failed ? failureShownFor : newsShownFor) + perCharacter * notice.text.length, longestShown));
}

/** Runs a command, and announces it in `done`'s words, which replace the reply's last line. The notes above that line stay. */
export async function callAndNotify<R>(name: string, args: object, done: (data: R) => string, options?: Options): Promise<R> {
  const { data, error, text = '' } = await request<R>(name, args, options);
  if (error) throw new CommandError(error.code, error.message, error.fields);
  notify([done(data), ...text.split('\n').slice(0, -1)].join('\n'));
  return data;
}
