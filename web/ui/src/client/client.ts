// How a view reaches deckhand: call() runs a command, and follow() listens to one that reports events.
import { onScopeDispose, reactive } from 'vue';
import { type Loss, open, type Wire } from './transport';

export { inExtension } from './transport';

export interface Picture {
  mime: string;
  data: string;
}

/** What a running command reports. `data` is what its handler gave to Call.Emit. */
export interface Progress<E = unknown> {
  done?: number;
  total?: number;
  message?: string;
  data?: E;
  image?: Picture;
}

interface Reply<R = unknown> {
  text?: string;
  data: R;
  images?: Picture[];
  error?: { code: string; message: string; fields?: Record<string, unknown>; question?: { id: string; text: string } };
}

export interface Options<E = unknown> {
  /** Laid over the person's settings, as flags are: { session: 'work', cdp: 'extension' }. session_id chooses an open session. */
  settings?: Record<string, string>;
  signal?: AbortSignal;
  onProgress?: (progress: Progress<E>) => void;
  answer?: { id: string; yes: boolean };
  endless?: boolean;
}

export class CommandError extends Error {
  constructor(readonly code: string, message: string, readonly fields: Record<string, unknown> = {}) {
    super(message);
  }
}

/** The code of a call that was cut off with the connection. The shell says so once, for all of them. */
export const disconnected = 'DISCONNECTED';

/** `epoch` counts the connections. The shell makes the views anew for each, so they need not reconnect. */
export const connection = reactive<{ ready: boolean; epoch: number; loss?: Loss }>({ ready: false, epoch: 0 });

const running = new Map<number, { report?: (progress: Progress<never>) => void; finish(reply: Reply): void }>();
const cutOff: Reply = { data: null, error: { code: disconnected, message: 'deckhand is not connected' } };
let wire: Wire | undefined;
let lastId = 0;

export function connect(): void {
  connection.loss = undefined;
  wire = open({
    opened() {
      connection.ready = true;
      connection.epoch++;
    },
    message(message) {
      const { id, event, reply } = message as { id: number; event?: Progress<never>; reply?: Reply };
      if (event) running.get(id)?.report?.(event);
      if (reply) running.get(id)?.finish(reply);
    },
    lost: hangUp,
  });
}

export function hangUp(loss: Loss): void {
  wire?.close();
  wire = undefined;
  Object.assign(connection, { ready: false, loss });
  for (const waiting of running.values()) waiting.finish(cutOff);
}

/** Runs a command and gives its whole reply, also when it failed. */
export function request<R = unknown, E = unknown>(name: string, args: object = {}, options: Options<E> = {}): Promise<Reply<R>> {
  const { settings, signal, onProgress, answer, endless } = options;
  if (!connection.ready) return Promise.resolve(cutOff as Reply<R>);
  const id = ++lastId;
  const cancel = () => { wire?.send({ id }); };
  return new Promise(resolve => {
    wire?.send({ id, name, args, settings, answer, endless });
    running.set(id, {
      report: onProgress,
      finish(reply) {
        running.delete(id);
        signal?.removeEventListener('abort', cancel);
        resolve(reply as Reply<R>);
      },
    });
    if (signal?.aborted) cancel();
    else signal?.addEventListener('abort', cancel);
  });
}

/** Runs a command and gives what --json would call its data. A failure throws a CommandError. */
export async function call<R = unknown>(name: string, args: object = {}, options: Options = {}): Promise<R> {
  const { data, error } = await request<R>(name, args, options);
  if (error) throw new CommandError(error.code, error.message, error.fields);
  return data;
}

interface Follower<E> extends Pick<Options, 'settings'> {
  onEvent(event: E, image?: Picture): void;
  /** Not called after stop. */
  onEnd?(error?: CommandError): void;
}

/** Listens to a command that has no end of its own, until the returned function is called or the component goes. */
export function follow<E>(name: string, args: object, follower: Follower<E>): () => void {
  const stopper = new AbortController();
  const { signal } = stopper;
  const onProgress = ({ data, image }: Progress<E>) => {
    if (!signal.aborted && data !== undefined) follower.onEvent(data, image);
  };
  void request(name, args, { settings: follower.settings, signal, endless: true, onProgress }).then(({ error }) => {
    if (!signal.aborted) follower.onEnd?.(error && new CommandError(error.code, error.message, error.fields));
  });
  const stop = () => { stopper.abort(); };
  onScopeDispose(stop, true);
  return stop;
}

export function sourceOf({ mime, data }: Picture): string {
  return `data:${mime};base64,${data}`;
}
