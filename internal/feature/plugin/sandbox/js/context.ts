// ctx, as a handler gets it.

import type * as api from 'deckhand';
import * as native from 'native';
import { fromBase64, toBase64 } from './bytes';
import { newInside } from './frame';
import { callHost, change, coded, strict } from './host';
import { newContext, newPage } from './page';
import type { Remarks } from './result';
import { Tabs } from './tabs';
import { writeOnce } from './write';

/** See Call in wire.go. */
export interface Call {
  site: string; command: string; params: Record<string, unknown>; account: string; cwd: string; headed: boolean; millis: number;
  actionTimeout: number; replayed: boolean;
}

export const storage: api.Store = {
  get: async <T>(key: string) => await callHost<T | undefined>('storage.get', { key: String(key) }) ?? null,
  set: (key, value) => change(() => callHost('storage.set', { key: String(key), value: value ?? null })),
  delete: key => change(() => callHost('storage.delete', { key: String(key) })),
  clear: () => change(() => callHost('storage.clear')),
  keys: async () => await callHost<string[] | undefined>('storage.keys') ?? [],
};

const files = strict<api.Files>('ctx.files', {
  readText: path => callHost('files.text', { path }),
  readBytes: async path => fromBase64(await callHost<string | undefined>('files.bytes', { path })),
  media: (source, rule) => callHost('media', { source, ...rule }),
  write: (path, content) => change(() => callHost('files.write', { path, data: toBase64(content) })),
});

export function contextFor(call: Call, site: api.Site, options: api.SiteOptions, { tips, errors }: Remarks): api.Context {
  const tabs = new Tabs(site.url, call.actionTimeout, tips, { page: newPage, inside: newInside }), { page } = tabs.first;
  const browserContext = newContext(tabs);
  const browser = strict<api.Browser>('ctx.browser', { contexts: () => [browserContext], newPage: browserContext.newPage });
  const progress = (message: string) => native.notify('progress', JSON.stringify(String(message).slice(0, 500)));
  const tip = (message: string) => void tips.push(message);
  const context: api.Context = {
    page, browserContext, browser, storage, files, site, sessionId: call.account, cwd: call.cwd, progress, writeOnce,
    showLoginCode: async picture => ({ staysOpen: await tabs.first.act<boolean>('loginCode', { picture: toBase64(picture) }) }),
    error: message => void errors.push(String(message)),
    async waitForHuman({
      reason = 'the site needs a person', until = options.loginConfig?.loggedInSelectors?.join(','), timeout = 300,
    } = {}) {
      if (!call.headed)
        throw coded('VERIFICATION_REQUIRED', `${reason}; a person can run this again with --headed, and do it in the window`);
      if (!until) throw coded('UNSUPPORTED', 'waitForHuman needs `until`, a selector that shows once the person is done');
      progress(reason);
      await page.waitForSelector(until, { timeout: timeout * 1000 });
      return { solved: true };
    },
  };
  // The rest of what xbrowser's plugins read.
  return Object.assign(context, {
    args: [], options: call.params, config: {}, cliName: 'deckhand',
    output: { mode: 'text', showTips: true, color: false, emoji: false }, tips: { info: tip, warn: tip, error: tip },
  });
}
