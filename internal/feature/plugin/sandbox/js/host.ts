// Requests to the host, timers, and the errors that come of them.

import * as native from 'native';

export interface Failure { code: string; message: string }
interface Answer { value?: unknown; error?: Failure }

const waiting = new Map<number, (answer: Answer) => void>();

/** Made where the plugin last began to wait, to name that line if time runs out. */
let lastWait: Error | undefined;
export const waitingAt = () => lastWait?.stack ?? '';

export function coded(code: string, message: string): Error {
  // Plugins written for Playwright tell a wait that ran out by this name.
  const name = ['TIMEOUT', 'SELECTOR_NOT_FOUND', 'NOT_ACTIONABLE'].includes(code) ? 'TimeoutError' : 'Error';
  return Object.assign(new Error(message), { code, name });
}

export class CommandError extends Error {
  constructor(readonly code: string, message: string) { super(message); }
}

export const unsupported = (name: string) => coded('UNSUPPORTED', `${name} is not supported; deckhand.d.ts lists what is`);

/** Gives an object every further method, as one that fails by its name. */
export function strict<T extends object>(name: string, object: T): T {
  return new Proxy(object, {
    get(target, key, receiver) {
      if (key in target || typeof key === 'symbol' || key === 'then' || key === 'toJSON') return Reflect.get(target, key, receiver);
      return strict(`${name}.${key}`, () => { throw unsupported(`${name}.${key}`); });
    },
  });
}

/** An option that was dropped in silence would make a step seem to do what it did not. */
export function only<T extends object>(options: T | undefined, ...known: string[]): Partial<T> {
  for (const [name, value] of Object.entries(options ?? {})) {
    if (value !== undefined && !known.includes(name) && name !== 'timeout' && name !== 'noWaitAfter') {
      throw unsupported(`the option ${name}`);
    }
  }
  return options ?? {};
}

export function deliver(id: number, json: string) {
  const resume = waiting.get(id);
  waiting.delete(id);
  resume?.(JSON.parse(json));
}

export async function callHost<T>(
  op: string, args: object = {}, { signal, inBackground }: { signal?: AbortSignal | null; inBackground?: boolean } = {},
): Promise<T> {
  if (!inBackground) lastWait = new Error();
  const id = native.request(op, JSON.stringify(args));
  const answer = await new Promise<Answer>((resolve, reject) => {
    waiting.set(id, resolve);
    signal?.addEventListener('abort', () => {
      if (!waiting.has(id)) return;
      cancel(id);
      native.notify('abort', JSON.stringify(args));
      reject(signal.reason);
    });
  });
  if (answer.error) throw coded(answer.error.code, answer.error.message);
  return answer.value as T;
}

export function after(millis: number, run: () => void): number {
  const id = native.startTimer(Math.min(Math.max(Number(millis) || 0, 0), 2 ** 31));
  waiting.set(id, run);
  return id;
}

export function cancel(id: number) {
  const wasWaiting = waiting.delete(id);
  if (wasWaiting) native.forget(id);
}

export function sleep(millis: number): Promise<void> {
  lastWait = new Error();
  return new Promise(resolve => after(millis, () => resolve()));
}

let changing = 0, made = 0;
let atRest: (() => void) | undefined;

/** Counts the changes that have succeeded. */
export const changesMade = () => made;

/** Runs work that changes something. The command does not end before it has, even if nothing awaits it. */
export async function change<T>(work: () => Promise<T>): Promise<T> {
  changing++;
  try {
    const result = await work();
    made++;
    return result;
  } finally {
    changing--;
    if (changing === 0) atRest?.();
  }
}

export async function changesDone() {
  while (changing > 0) {
    await new Promise<void>(resolve => { atRest = resolve; });
    await sleep(0); // lets what follows a change begin the next
  }
}
