// ctx.writeOnce: a write that is sent once, whatever its caller repeats. The host keeps the journal.

import type * as api from 'deckhand';
import { CommandError, callHost, change, changesMade, coded } from './host';

const DEFAULT_MEMORY = 24 * 3_600_000;
/** A step that fails with one of these has sent nothing. */
const UNSENT = ['SECURITY_DENY', 'NETWORK', 'SELECTOR_NOT_FOUND', 'NOT_ACTIONABLE', 'AMBIGUOUS', 'INVALID_ARGUMENT'];

/** See Entry in the site package. */
interface Entry { key: string; sent: string; accepted: boolean; id?: string }

const messageOf = (error: unknown) => error instanceof Error ? error.message : String(error);

/** Looks for a write whose answer was lost. It must be the only one of its kind that the journal does not know. */
async function settle({ what, find }: api.Write, entry: Entry, why: string): Promise<string> {
  let verdict = '';
  if (find) {
    try {
      const known = await callHost<string[] | null>('write.ids', { entry }) ?? [], found = await find(new Date(entry.sent));
      const [id, ...more] = found.filter(one => !known.includes(one));
      if (id !== undefined && !more.length) return await callHost('write.accept', { entry, id }).then(() => id);
      verdict = more.length ? ', and the site shows several like it' : ', and the site does not show it yet';
    } catch (error) {
      verdict = `, and the site could not be asked (${messageOf(error)})`;
    }
  }
  throw coded('OUTCOME_UNKNOWN', `${what} may have been sent: ${why}${verdict}. Look on the site before you have it sent again`);
}

async function write(given: api.Write): Promise<api.Written> {
  const { what, key, remember = DEFAULT_MEMORY, again, prepare, send } = given;
  if (!what || key === undefined || typeof send !== 'function') throw new TypeError('writeOnce needs what, key and send');
  const named = { key: JSON.stringify([what, key]), remember };
  const earlier = again ? null : await callHost<Entry | null>('write.find', named);
  if (earlier) {
    const id = earlier.accepted ? earlier.id : await settle(given, earlier, 'an earlier call sent it and got no answer');
    const note = `the same was sent at ${earlier.sent.replace(/\.\d+/, '')}, and was not sent again`;
    return { id: id || undefined, repeated: true, note };
  }
  await prepare?.();
  const entry = await callHost<Entry>('write.begin', named), before = changesMade();
  let id: string;
  try {
    id = String(await send() ?? '');
  } catch (error) {
    const code = String((error as { code?: unknown } | null)?.code);
    if (error instanceof CommandError ? code !== 'OUTCOME_UNKNOWN' : UNSENT.includes(code) && changesMade() === before) {
      await callHost('write.withdraw', { entry });
      throw error;
    }
    return { id: await settle(given, entry, messageOf(error)), note: "the site's answer was lost, but the site shows it" };
  }
  await callHost('write.accept', { entry, id });
  return { id: id || undefined };
}

export const writeOnce = (given: api.Write) => change(() => write(given));
