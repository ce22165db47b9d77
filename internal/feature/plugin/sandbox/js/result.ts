// What a handler returned, as the host reads it. See outcome in the plugin toolset.

import type { z } from 'zod';
import { toBase64 } from './bytes';
import { coded } from './host';
import { Finder } from './locator';

/** What a handler says beside its result. */
export interface Remarks { tips: string[]; errors: string[] }
interface Outcome { failure?: string; code?: string; data: unknown; tips: string[]; misfits?: string[] }
interface Returned { success?: unknown; ok?: unknown; data?: unknown; message?: unknown; error?: unknown; code?: unknown; tips?: unknown }

const wordsOf = (part: unknown) => typeof part === 'string' ? part : String((part as Returned | null)?.message ?? JSON.stringify(part));

/**
 * Reads what ok and fail make, xbrowser's plain {ok} and {data, tips}, and any other value as data.
 * Those that return {data, tips} report a failure as a message with no data.
 */
export function outcomeOf(value: unknown, { tips, errors }: Remarks): Outcome {
  if (value instanceof Error) throw value;
  const returned: Returned = typeof value === 'object' && value ? value : {};
  const isWrapped = 'data' in returned && (typeof returned.success === 'boolean' || Array.isArray(returned.tips)) &&
    Object.keys(returned).every(key => ['success', 'data', 'tips', 'message'].includes(key));
  const failed = returned.success === false || returned.ok === false || errors.length > 0 ||
    isWrapped && returned.success === undefined && returned.data === null && Boolean(returned.message);
  const reason = [...errors, returned.message ?? returned.error ?? []].flat().map(wordsOf).join('; ');
  const ownTips = isWrapped || failed ? [returned.tips ?? [], failed ? [] : returned.message ?? []].flat() : [];
  return {
    failure: failed ? reason || `the plugin reported a failure: ${JSON.stringify(value)}` : undefined,
    code: typeof returned.code === 'string' ? returned.code : undefined,
    data: failed ? null : (isWrapped ? returned.data : value) ?? null,
    tips: [...ownTips, ...tips].map(wordsOf),
  };
}

const typeOf = (value: unknown) => value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value;

/** Says where data departs from its command's schema, once for all the items of a list. */
export async function misfitsOf(schema: z.ZodType | undefined, data: unknown): Promise<string[]> {
  if (typeof schema?.safeParseAsync !== 'function') return [];
  const { error } = await schema.safeParseAsync(data, { reportInput: true });
  return [...new Set(error?.issues.map(issue => {
    const path = issue.path.map(key => typeof key === 'number' ? '[]' : `.${String(key)}`).join('').replace(/^\./, '') || 'the result';
    if (issue.input === undefined) return `${path} is missing`;
    if (issue.code !== 'invalid_type') return `${path}: ${issue.message}`;
    return `${path} changed type from ${issue.expected} to ${typeOf(issue.input)}`;
  }))];
}

/** JSON would write each of these as {}, or refuse it. */
function plain(key: string, value: unknown) {
  if (typeof value === 'bigint') return String(value);
  if (typeof value !== 'object' || value === null || value.constructor === Object || Array.isArray(value)) return value;
  if (value instanceof Promise || value instanceof Finder) {
    const problem = value instanceof Promise ? 'a promise, which needs an await' : 'a locator, and not what was read from it';
    throw coded('SCRIPT_ERROR', `the command ran, but ${JSON.stringify(key)} in its result is ${problem}`);
  }
  if (value instanceof Map) return Object.fromEntries(value);
  if (value instanceof Set) return [...value];
  if (value instanceof Error) return value.message;
  return value instanceof Uint8Array || value instanceof ArrayBuffer ? toBase64(value) : value;
}

export const writeOutcome = (outcome: Outcome) => JSON.stringify(outcome, plain);
