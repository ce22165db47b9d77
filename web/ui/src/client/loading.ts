import { ref, shallowRef, watchEffect } from 'vue';

/** Loads at once, and again when anything changes that `load` read before its first await. A late answer is dropped. */
export function useLoaded<T>(load: () => Promise<T>) {
  const value = shallowRef<T>();
  const error = shallowRef<unknown>();
  let latest = 0;
  async function reload(): Promise<void> {
    const mine = ++latest;
    try {
      const loaded = await load();
      if (mine === latest) [value.value, error.value] = [loaded, undefined];
    } catch (thrown) {
      if (mine === latest) error.value = thrown;
    }
  }
  watchEffect(() => void reload());
  return { value, error, reload };
}

/** For a form: runs one piece of work at a time, and keeps its failure to be shown in place. */
export function useAttempt() {
  const busy = ref(false);
  const error = shallowRef<unknown>();
  async function attempt(work: () => Promise<unknown>): Promise<void> {
    if (busy.value) return;
    [busy.value, error.value] = [true, undefined];
    try {
      await work();
    } catch (thrown) {
      error.value = thrown;
    } finally {
      busy.value = false;
    }
  }
  return { busy, error, attempt };
}
