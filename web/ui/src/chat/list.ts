// The conversations and the visual editor's changes that wait, which every view may read.
import { computed, shallowRef, watch } from 'vue';
import { connection, request } from '../client/client';
import { calls } from '../live/feed';
import type { Changes, Header } from './model';

const lookEvery = 1000;

export const list = shallowRef<{ conversations: Header[]; offered: Changes | null }>();
export const listError = shallowRef<unknown>();
export const conversations = computed(() => list.value?.conversations ?? []);
export const asking = computed(() => conversations.value.filter(one => one.state === 'asking'));

// Only these calls and a working agent change the list, so nothing is asked while all is at rest.
const causes = computed(() => calls.value.filter(call => /^(chat |edit apply)/.test(call.command)));
let latest = 0;
let timer: number | undefined;

export async function reloadList(): Promise<void> {
  const mine = ++latest;
  clearTimeout(timer);
  const { data, error } = await request<typeof list.value>('chat list');
  if (mine !== latest) return;
  listError.value = error;
  if (error) return;
  list.value = data;
  if (conversations.value.some(one => one.state !== 'idle') || causes.value.some(call => call.running)) {
    timer = setTimeout(() => void reloadList(), lookEvery);
  }
}

watch([() => connection.epoch, () => causes.value.map(({ id, running }) => [id, running]).join()], reloadList);
