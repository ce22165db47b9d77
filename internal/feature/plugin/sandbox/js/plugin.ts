// The object that a plugin's default export gets.

import type * as api from 'deckhand';
import { Events } from './events';
import { coded, strict, unsupported } from './host';
import { Declared, Site } from './site';

export class Plugin {
  readonly sites = new Map<string, Declared>();
  readonly events = new Events('command:before', 'command:after');
  readonly onUnload: (() => unknown)[] = [];

  async load(setUp: (plugin: api.API) => unknown) {
    const onLoad: (() => unknown)[] = [], loose: Parameters<api.API['registerCommand']>[0][] = [];
    const given: api.API = strict<api.API>('api', {
      createSite: options => this.#createSite(options),
      registerCommand(command) {
        if ('options' in command) throw unsupported('a list of options in place of parameters');
        loose.push(command as unknown as typeof loose[0]);
        return given;
      },
      onLoad: run => (onLoad.push(run), given),
      onUnload: run => (this.onUnload.push(run), given),
      onEvent: (name, listener) => (this.events.on(name, listener), given),
    });
    await setUp(given);
    for (const run of onLoad) await run();
    const [first] = this.sites.values();
    for (const command of loose) {
      if (!first) {
        throw coded('UNSUPPORTED', `every command belongs to a site, so registerCommand needs a createSite to add ${command.name} to`);
      }
      new Site(first).command(command.name, command);
    }
  }

  #createSite(options: api.SiteOptions) {
    if (typeof options?.name !== 'string') throw new TypeError('createSite needs a name');
    if (this.sites.has(options.name)) throw new Error(`the site ${options.name} is created twice`);
    for (const key of ['domains', 'secrets', 'files'] as const) {
      if (!Array.isArray(options[key] ?? [])) throw new TypeError(`${key} must be a list`);
    }
    if (options.files?.some(kind => kind !== 'read' && kind !== 'write')) throw new TypeError('files lists "read", "write" or both');
    const declared = new Declared(options);
    this.sites.set(options.name, declared);
    return new Site(declared);
  }
}
