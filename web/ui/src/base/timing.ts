import { onScopeDispose } from 'vue';

/** Repeats work for as long as the component lives. */
export function useRepeated(ms: number, work: () => unknown): void {
  const timer = setInterval(work, ms);
  onScopeDispose(() => { clearInterval(timer); });
}
