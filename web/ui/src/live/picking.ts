import { computed, onScopeDispose, type Ref, ref, shallowRef, watch } from 'vue';
import { language } from '../base/preferences';
import { call, inExtension, type Progress } from '../client/client';
import { enter, leave, sessionAt, settingsFor, thisTab } from './places';

export interface Picked {
  /** As a selector, as a flow's step takes it, and by its number in the session. */
  target: string;
  description: object;
  index: number;
  url: string;
  /** The path of the frame that holds it, or ''. */
  frame: string;
}

/** Counts the times that the person has turned to another tab beside the side panel. */
function useTabSwitches(): Ref<number> {
  const count = ref(0), note = () => { count.value++; };
  if (inExtension) {
    chrome.tabs.onActivated.addListener(note);
    onScopeDispose(() => { chrome.tabs.onActivated.removeListener(note); });
  }
  return count;
}

/**
 * Keeps the picker in every tab of a place that the person could click in, for as long as `picking` is set.
 * With `isHeld`, a run has the place's tab already, and needs it afterwards.
 */
export function usePicker(
  place: Ref<string>, isHeld: boolean, args: { prompt: string; list?: boolean }, onPicked: (picked: Picked) => void,
) {
  const session = computed(() => place.value === thisTab ? undefined : sessionAt(place.value));
  const picking = ref(true);
  /** The tabs in which the picker has appeared. */
  const ready = shallowRef<number[]>([]);
  const failure = shallowRef<unknown>();
  const switches = useTabSwitches();
  const tabs = computed(() => place.value === thisTab ? switches.value : session.value?.tabs.map(({ index }) => index).join());
  let last: Promise<unknown> = Promise.resolve();

  async function pick(where: string, signal: AbortSignal): Promise<void> {
    if (signal.aborted) return;
    const onProgress = ({ data }: Progress) => {
      if (!signal.aborted) ready.value = [...ready.value, (data as { tab: number } | undefined)?.tab ?? -1];
    };
    const options = { settings: isHeld ? settingsFor(where) : await enter(where), signal, onProgress };
    const asked = { ...args, language: language.value.slice(0, 2) };
    const picked = await call<Picked>('marker pick', asked, options).finally(() => {
      ready.value = [];
      return isHeld || leave(where);
    });
    onPicked(picked);
  }

  watch([place, picking, () => session.value?.id, tabs], ([where], _, onCleanup) => {
    ready.value = [];
    if (!picking.value || tabs.value === undefined) return;
    const stopper = new AbortController();
    onCleanup(() => { stopper.abort(); });
    failure.value = undefined;
    // The last pick lets go of its tab first.
    last = last.then(() => pick(where, stopper.signal)).catch((thrown: unknown) => {
      if (!stopper.signal.aborted) [failure.value, picking.value] = [thrown, false];
    });
  }, { immediate: true });

  return { session, picking, ready, failure };
}
