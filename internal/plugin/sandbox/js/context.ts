// ctx, as a handler gets it.

import type * as api from 'deckhand';
import * as native from 'native';
import { ask, change, coded, strict } from './host';
import { newContext, newPage } from './page';
import { Tab } from './tab';

/** See Call in wire.go. */
export interface Call { site: string; command: string; params: Record<string, unknown>; account: string; cwd: string; headed: boolean; millis: number; patience: number }

export const storage: api.Store = {
  get: async <T>(key: string) => await ask<T | undefined>('storage.get', { key: String(key) }) ?? null,
  set: (key, value) => change(() => ask('storage.set', { key: String(key), value: value ?? null })),
  delete: key => change(() => ask('storage.delete', { key: String(key) })),
  clear: () => change(() => ask('storage.clear')),
  keys: async () => await ask<string[] | undefined>('storage.keys') ?? [],
};

const files = strict<api.Files>('ctx.files', {
  readText: path => ask('files.text', { path }),
  readBytes: async path => new Uint8Array(native.fromBase64(await ask<string | undefined>('files.bytes', { path }) ?? '')),
  write(path, content) {
    const bytes = typeof content === 'string' ? new Uint8Array(native.encodeText(content)) : content;
    return change(() => ask('files.write', { path, data: native.toBase64(bytes) }));
  },
});

/** What a handler says beside its result. */
export interface Remarks { tips: string[]; errors: string[] }

export function contextFor(call: Call, site: api.Site, options: api.SiteOptions, { tips, errors }: Remarks): api.Context {
  const tab = new Tab(site.url, call.patience, tips), page = newPage(tab);
  const progress = (message: string) => native.tell('progress', JSON.stringify(String(message).slice(0, 500)));
  const tip = (message: string) => void tips.push(message);
  const context: api.Context = {
    page, browserContext: newContext(tab), storage, files, site, sessionId: call.account, cwd: call.cwd, progress,
    error: message => void errors.push(String(message)),
    async waitForHuman({ reason = 'the site needs a person', until = options.loginConfig?.loggedInSelectors?.join(','), timeout = 300 } = {}) {
      if (!call.headed) throw coded('VERIFICATION_REQUIRED', `${reason}; a person can run this again with --headed, and do it in the window`);
      if (!until) throw coded('UNSUPPORTED', 'waitForHuman needs `until`, a selector that shows once the person is done');
      progress(reason);
      await page.waitForSelector(until, { timeout: timeout * 1000 });
      return { solved: true };
    },
  };
  // The rest of what xbrowser's plugins read.
  return Object.assign(context, {
    browser: strict('ctx.browser', {}), args: [], options: call.params, config: {}, cliName: 'deckhand',
    output: { mode: 'text', showTips: true, color: false, emoji: false }, tips: { info: tip, warn: tip, error: tip },
  });
}
