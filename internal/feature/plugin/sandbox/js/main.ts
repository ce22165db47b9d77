// What engine.go calls: load once, and then describe or call.

import type * as api from 'deckhand';
import * as native from 'native';
import { type Call, contextFor, storage } from './context';
import { installGlobals } from './globals';
import { CommandError, changesDone, coded, strict } from './host';
import { checkParams, zod } from './params';
import { Plugin } from './plugin';
import { type Remarks, misfitsOf, outcomeOf, writeOutcome } from './result';
import { Site, TOKEN_KEY } from './site';

export { deliver, waitingAt } from './host';

const ok: typeof api.ok = (data, tips = []) => ({ success: true, data, tips });
const fail: typeof api.fail = (message, tips = []) => ({ success: false, data: null, message, tips });

const plugin = new Plugin(), { sites } = plugin;

function require(name: string) {
  // An import keeps only the module's own members and its prototype, so that is what refuses the rest.
  if (name === 'deckhand') return Object.setPrototypeOf({ ok, fail, CommandError, __esModule: false }, strict('deckhand', {}));
  if (name !== 'zod') throw coded('UNSUPPORTED', native.missing(name));
  const itself = { value: zod(), enumerable: true };
  return Object.defineProperties(zod(), { z: itself, default: itself });
}

export async function load(define: (module: object, exports: object, imports: typeof require) => void) {
  installGlobals();
  Object.defineProperty(globalThis, 'z', { get: zod, configurable: true }); // xbrowser's templates never import it
  const module: { exports: { default?: unknown } } = { exports: {} };
  define(module, module.exports, require);
  const setUp = module.exports.default ?? module.exports;
  if (typeof setUp !== 'function') throw coded('SCRIPT_ERROR', 'it must export a default function, which calls createSite on its argument');
  await plugin.load(given => setUp(given));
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

async function run(request: Call) {
  const declared = sites.get(request.site), definition = declared?.commands.get(request.command);
  if (!declared || !definition) throw coded('NOT_FOUND', 'the plugin did not declare this command when it was loaded just now');
  const params = await checkParams(definition.parameters, request.params), remarks: Remarks = { tips: [], errors: [] };
  const context = declared.context = contextFor(request, new Site(declared), declared.options, remarks);
  const needsLogin = definition.requiresLogin || definition.loginRequired === 'required';
  if (needsLogin && !request.replayed && !await declared.isSignedIn()) throw declared.notSignedIn();
  const announce = (type: string) =>
    Promise.all(plugin.events.emit(type, { type, cwd: request.cwd, args: { site: request.site, command: request.command } }));
  let value: unknown;
  try {
    await announce('command:before');
    value = await definition.handler(params, context);
    await changesDone();
  } finally {
    await announce('command:after');
  }
  const outcome = outcomeOf(value, remarks);
  if (outcome.failure !== undefined) return writeOutcome(outcome);
  if (definition.role === 'login') {
    if (declared.options.isLogin && !await declared.isSignedIn()) {
      throw coded('AUTH_REQUIRED', `the login ran, but ${request.site} is still not signed in`);
    }
    if (!await storage.get(TOKEN_KEY)) await storage.set(TOKEN_KEY, true);
  }
  if (definition.role === 'logout') await storage.delete(TOKEN_KEY);
  if (definition.role) outcome.data ??= { loggedIn: definition.role === 'login' };
  const misfits = await misfitsOf(definition.result, outcome.data);
  return writeOutcome({ ...outcome, misfits, tips: [...outcome.tips, ...definition.tips ?? []] });
}

export async function call(json: string) {
  try {
    return await run(JSON.parse(json));
  } finally {
    for (const unload of plugin.onUnload) await unload();
  }
}

/** Names that exist in Node or in a page, and that a plugin's author may expect here. */
const ELSEWHERE: [RegExp, string][] = [
  [/^(document|window|location|navigator|localStorage) is not defined/, '; it exists only inside a function given to page.evaluate'],
  [
    /^(process|Buffer|__dirname|__filename|Intl|FormData|Blob|WebSocket|Request) is not defined/,
    '; plugins run without Node, and this is not supported',
  ],
];

export function explain(thrown: unknown) {
  if (!(thrown instanceof Error)) return JSON.stringify({ message: `the plugin threw ${JSON.stringify(thrown)}` });
  const { code } = thrown as { code?: unknown }, hint = ELSEWHERE.find(([pattern]) => pattern.test(thrown.message))?.[1] ?? '';
  const isPlain = typeof code === 'string' || thrown.name === 'Error' || thrown.name === 'GoError';
  return JSON.stringify({
    code: String(code), message: (isPlain ? '' : thrown.name + ': ') + thrown.message + hint, stack: String(thrown.stack),
  });
}
