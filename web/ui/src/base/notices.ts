import { shallowReactive } from 'vue';
import { CommandError, disconnected } from '../client/client';
import { messageOf } from './failures';

export interface Notice {
  id: number;
  text: string;
  failed: boolean;
}

const [shownFor, perCharacter] = [4000, 50];
const maxShown = 3;

export const notices = shallowReactive<Notice[]>([]);
let lastId = 0;

export function dismiss(notice: Notice): void {
  if (notices.includes(notice)) notices.splice(notices.indexOf(notice), 1);
}

/** A string is good news, which goes by itself. Anything else is a failure, which stays until it is dismissed. */
export function notify(news: unknown): void {
  if (news instanceof CommandError && news.code === disconnected) return;
  const notice = { id: ++lastId, text: messageOf(news), failed: typeof news !== 'string' };
  notices.splice(0, notices.length, ...notices.filter(other => other.text !== notice.text).slice(1 - maxShown), notice);
  if (!notice.failed) setTimeout(() => { dismiss(notice); }, shownFor + perCharacter * notice.text.length);
}
