import { type Ref, shallowRef, watch } from 'vue';
import { call } from '../client/client';
import type { Header, Item } from './model';

const maxWait = 60_000;
/** Pieces of text that come faster than this are shown together. */
const minGap = 40;

/** Keeps up with the conversation that `id` names, if it names one. */
export function useConversation(id: Ref<string | undefined>) {
  const header = shallowRef<Header>();
  const items = shallowRef<Item[]>([]);
  const error = shallowRef<unknown>();

  async function follow(signal: AbortSignal): Promise<void> {
    for (const followed = id.value; followed;) {
      const args = { id: followed, after: header.value?.revision ?? 0, timeout: maxWait };
      const { items: changed, ...latest } = await call<Header & { items: Item[] }>('chat show', args, { signal, endless: true });
      if (signal.aborted) return;
      const all = [...items.value];
      for (const item of changed) all[item.id - 1] = item;
      [header.value, items.value] = [latest, all];
      await new Promise(resolve => setTimeout(resolve, minGap));
      signal.throwIfAborted();
    }
  }

  watch(id, (_now, _before, onCleanup) => {
    const stopper = new AbortController();
    onCleanup(() => { stopper.abort(); });
    [header.value, items.value, error.value] = [undefined, [], undefined];
    follow(stopper.signal).catch((thrown: unknown) => {
      if (!stopper.signal.aborted) error.value = thrown;
    });
  }, { immediate: true });
  return { header, items, error };
}
