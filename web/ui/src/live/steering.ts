// The sessions that take the person's input. A take-over lasts through other views and a reload, until it is handed back.
import { ref, watch } from 'vue';
import { type Session, sessions } from './feed';

const key = 'steered';
const steered = ref(new Set(sessionStorage.getItem(key)?.split(' ')));
watch(steered, ids => { sessionStorage.setItem(key, [...ids].join(' ')); }, { deep: true });

export function steer({ id }: Session, on: boolean): void {
  if (on) steered.value.add(id);
  else steered.value.delete(id);
}

/** A session that asks for a person is paused already, so its page takes their input at once. */
export function isSteered(session: Session): boolean {
  return !!session.reason || steered.value.has(session.id) && !!(session.paused ?? session.is_sites);
}

watch(sessions, (now, before) => {
  for (const session of now ?? []) {
    const wasPaused = before?.find(({ id }) => id === session.id)?.paused ?? !before;
    // It may be handed back from elsewhere, as at the command line.
    if (wasPaused && !session.paused && !session.is_sites) steer(session, false);
    // One who has begun to answer keeps the session when the request times out.
    if (session.reason) steer(session, true);
  }
});
