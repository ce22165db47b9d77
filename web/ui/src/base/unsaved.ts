// Work that is not saved. It outlives its editor, which is made anew when the connection comes back.
import { onScopeDispose, shallowReactive, watchEffect } from 'vue';
import { connection } from '../client/client';
import { confirmDiscarding } from './confirm';
import { guardLeaving } from './route';

export interface Unsaved {
  /** What the person can download, should deckhand have stopped. */
  file: string;
  text: string;
  /** What else the editor needs to restore it. */
  state?: unknown;
}

export const unsavedWork = shallowReactive(new Map<string, Unsaved>());

/** Keeps what `work` gives under a key, and has the person asked before they leave it. */
export function useUnsaved(key: string, work: () => Unsaved | undefined): void {
  const { epoch } = connection, listeners = new AbortController();
  addEventListener('beforeunload', event => {
    if (work()) event.preventDefault();
  }, listeners);
  watchEffect(() => {
    const now = work();
    if (now) unsavedWork.set(key, now);
    else unsavedWork.delete(key);
    guardLeaving(now && confirmDiscarding);
  }, { flush: 'sync' });
  onScopeDispose(() => {
    listeners.abort();
    guardLeaving();
    if (connection.ready && connection.epoch === epoch) unsavedWork.delete(key);
  });
}
