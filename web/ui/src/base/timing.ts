import { onScopeDispose, type Ref, ref, watch } from 'vue';

const settleFor = 600;

/** Repeats work for as long as the component lives. */
export function useRepeated(ms: number, work: () => unknown): void {
  const timer = setInterval(work, ms);
  onScopeDispose(() => { clearInterval(timer); });
}

/** True for a moment after `asked` has changed, so that a click that was meant for one question does not land on the next. */
export function useSettling(asked: () => unknown): Ref<boolean> {
  const settling = ref(false);
  watch(asked, (_now, _before, onCleanup) => {
    settling.value = true;
    const timer = setTimeout(() => { settling.value = false; }, settleFor);
    onCleanup(() => { clearTimeout(timer); });
  }, { immediate: true });
  return settling;
}
