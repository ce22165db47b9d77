// Where the person's own work happens. A place is a session's name, of which two stand for a browser too, or # and a session's id.
import { computed, ref } from 'vue';
import { remembered } from '../base/preferences';
import { inExtension, request } from '../client/client';
import { type Session, sessions } from './feed';

export const thisTab = 'panel';
export const newWindow = 'window';

export const place = remembered<string>('place', inExtension ? thisTab : 'default');

export const placeOf = ({ id, name }: Session) => name ?? `#${id}`;
export const sessionAt = (name: string) => sessions.value?.find(session => placeOf(session) === name);

const visited = ref('');
/** Where to search and to pick. That may be an agent's own session, in which the next run must not begin unasked. */
export const lookIn = computed({
  get: () => sessionAt(visited.value) ? visited.value : place.value,
  set(name) {
    visited.value = name.startsWith('#') ? name : '';
    if (!visited.value) place.value = name;
  },
});

export function settingsFor(name: string): Record<string, string> {
  if (name.startsWith('#')) return { session_id: name.slice(1) };
  if (name === thisTab) return { session: name, cdp: 'extension' };
  return name === newWindow ? { session: name, headed: 'true', profile: 'default' } : { session: name };
}

/** Gives the settings for work that begins now. In the side panel, that is in the tab beside it. */
export async function enter(name: string): Promise<Record<string, string>> {
  const settings = settingsFor(name);
  if (name === thisTab && inExtension) {
    const [front] = await chrome.tabs.query({ active: true, currentWindow: true });
    await leave(name);
    // One of the browser's own pages cannot be taken, and the work then opens a tab.
    await request('live take', { tab_id: front?.id }, { settings });
  }
  return settings;
}

/** Lets go of the person's tab, which ends the browser's notice that it is being debugged. */
export async function leave(name: string): Promise<void> {
  if (name === thisTab) await request('live close', { id: name });
}
