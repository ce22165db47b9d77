// An engine speaks the DevTools protocol to us. Messages with a sessionId are a tab's; the rest are Relay.* and ours.

/** Changes whenever an engine and an extension of different builds would misread each other. */
export const protocolVersion = 1;

export interface Request {
  id: number;
  sessionId?: string;
  method: string;
  params?: Record<string, unknown>;
}

interface Failure {
  code: number;
  message: string;
}

export type Message =
  { id: number; result: unknown } | { id: number; error: Failure } | { sessionId?: string; method: string; params: unknown };

/** The codes of our own refusals, which the engine turns into its own. */
export const Code = { invalid: 400, denied: 403, notFound: 404, busy: 409, unsupported: 501 } as const;

export class Refusal extends Error {
  constructor(readonly code: number, message: string) {
    super(message);
  }
}

export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}

/** chrome.debugger gives a protocol error as JSON inside a message. */
export function failureOf(thrown: unknown): Failure {
  const message = messageOf(thrown);
  if (thrown instanceof Refusal) return { code: thrown.code, message };
  try {
    if (message.startsWith('{')) return JSON.parse(message) as Failure;
  } catch {
    // It only looked like JSON.
  }
  return { code: /^No \w+ with (given )?id|^Can't find/.test(message) ? Code.notFound : Code.invalid, message };
}

/** For calls about a tab that may have closed meanwhile, which an event of its own tells. */
export function ignore(): undefined {
  return undefined;
}
