// What engine.go calls: load once, and then describe or call.

import type * as api from 'deckhand';
import * as native from 'native';
import { type Call, type Remarks, contextFor, storage } from './context';
import { installGlobals } from './globals';
import { changesDone, coded, strict } from './host';
import { checkParams, zod } from './params';
import { Declared, Site, TOKEN_KEY } from './site';

export { deliver, waitingAt } from './host';

const ok: typeof api.ok = (data, tips = []) => ({ success: true, data, tips });
const fail: typeof api.fail = (message, tips = []) => ({ success: false, data: null, message, tips });

const sites = new Map<string, Declared>();
const onLoad: (() => unknown)[] = [];

function require(name: string) {
  if (name === 'deckhand') return { ok, fail };
  if (name !== 'zod') throw coded('UNSUPPORTED', native.missing(name));
  const itself = { value: zod(), enumerable: true };
  return Object.defineProperties(zod(), { z: itself, default: itself });
}

function createSite(options: api.SiteOptions) {
  if (typeof options?.name !== 'string') throw new TypeError('createSite needs a name');
  if (sites.has(options.name)) throw new Error(`the site ${options.name} is created twice`);
  for (const key of ['domains', 'secrets', 'files'] as const) {
    if (!Array.isArray(options[key] ?? [])) throw new TypeError(`${key} must be a list`);
  }
  if (options.files?.some(kind => kind !== 'read' && kind !== 'write')) throw new TypeError('files lists "read", "write" or both');
  const declared = new Declared(options);
  sites.set(options.name, declared);
  return new Site(declared);
}

export async function load(define: (module: object, exports: object, imports: typeof require) => void) {
  installGlobals();
  const module: { exports: { default?: unknown } } = { exports: {} };
  define(module, module.exports, require);
  const setUp = module.exports.default ?? module.exports;
  if (typeof setUp !== 'function') throw coded('SCRIPT_ERROR', 'it must export a default function, which calls createSite on its argument');
  await setUp(strict('api', { createSite, onLoad: (run: () => unknown) => onLoad.push(run) }));
  for (const run of onLoad) await run();
}

export async function describe() {
  const all = [...sites.values()].map(site => site.options), may = (kind: 'read' | 'write') => all.some(site => site.files?.includes(kind));
  return JSON.stringify({
    sites: [...sites.values()].map(site => site.describe()),
    asks: {
      domains: all.flatMap(({ url, domains = [] }) => url ? [url.replace(/^(\w+:\/\/)?www\.(?=[^./]+\.)/, '$1'), ...domains] : domains),
      secrets: all.flatMap(site => site.secrets ?? []), read_files: may('read'), write_files: may('write'),
    },
  });
}

interface Returned { success?: unknown; ok?: unknown; data?: unknown; message?: unknown; error?: unknown; code?: unknown; tips?: unknown }

/** Reads what ok and fail make, the plain {ok} of xbrowser's templates, and any other value as data. */
function outcomeOf(value: unknown, { tips, errors }: Remarks) {
  const returned: Returned = typeof value === 'object' && value ? value : {};
  const failed = returned.success === false || returned.ok === false || errors.length > 0;
  const isWrapped = typeof returned.success === 'boolean' && 'data' in returned;
  const reason = [...errors, returned.message ?? returned.error ?? []].flat().map(part => typeof part === 'string' ? part : (part as Error).message ?? JSON.stringify(part));
  const ownTips = isWrapped || failed ? [returned.tips ?? []].flat() : [];
  return {
    failure: failed ? reason.join('; ') || `the plugin reported a failure: ${JSON.stringify(value)}` : undefined,
    code: typeof returned.code === 'string' ? returned.code : undefined,
    data: (isWrapped ? returned.data : value) ?? null,
    tips: [...ownTips, ...tips].map(tip => String((tip as Returned | null)?.message ?? tip)),
  };
}

export async function call(json: string) {
  const request: Call = JSON.parse(json), declared = sites.get(request.site), definition = declared?.commands.get(request.command);
  if (!declared || !definition) throw coded('NOT_FOUND', 'the plugin did not declare this command when it was loaded just now');
  const params = await checkParams(definition.parameters, request.params), remarks: Remarks = { tips: [], errors: [] };
  const context = declared.context = contextFor(request, new Site(declared), declared.options, remarks);
  if ((definition.requiresLogin || definition.loginRequired === 'required') && !await declared.isSignedIn()) throw declared.notSignedIn();
  const value = await definition.handler(params, context);
  await changesDone();
  const outcome = outcomeOf(value, remarks);
  if (outcome.failure !== undefined) return JSON.stringify(outcome);
  if (definition.role === 'login') {
    if (declared.options.isLogin && !await declared.isSignedIn()) throw coded('AUTH_REQUIRED', `the login ran, but ${request.site} is still not signed in`);
    if (!await storage.get(TOKEN_KEY)) await storage.set(TOKEN_KEY, true);
  }
  if (definition.role === 'logout') await storage.delete(TOKEN_KEY);
  if (definition.role) outcome.data ??= { loggedIn: definition.role === 'login' };
  return JSON.stringify({ ...outcome, tips: [...outcome.tips, ...definition.tips ?? []] });
}

/** Names that exist in Node or in a page, and that a plugin's author may expect here. */
const ELSEWHERE: [RegExp, string][] = [
  [/^(document|window|location|navigator|localStorage) is not defined/, '; it exists only inside a function given to page.evaluate'],
  [/^(process|Buffer|__dirname|__filename|Intl|FormData|Blob|WebSocket|Request) is not defined/, '; plugins run without Node, and this is not supported'],
];

export function explain(thrown: unknown) {
  if (!(thrown instanceof Error)) return JSON.stringify({ message: `the plugin threw ${JSON.stringify(thrown)}` });
  const { code } = thrown as { code?: unknown }, hint = ELSEWHERE.find(([pattern]) => pattern.test(thrown.message))?.[1] ?? '';
  const isPlain = typeof code === 'string' || thrown.name === 'Error' || thrown.name === 'GoError';
  return JSON.stringify({ code: String(code), message: (isPlain ? '' : thrown.name + ': ') + thrown.message + hint, stack: String(thrown.stack) });
}
