// What a plugin declares.

import type * as api from 'deckhand';
import type { z } from 'zod';
import { storage } from './context';
import { coded } from './host';
import { describeParams } from './params';

type Definition = api.Command<z.ZodType> & { loginRequired?: string; role?: 'login' | 'logout' };

export const TOKEN_KEY = 'auth_token';
const LOGIN_MILLIS = 5 * 60_000;

/** What a site and its groups have in common. */
export class Declared {
  readonly commands = new Map<string, Definition>();
  /** That of the call that is running. */
  context: api.Context | undefined;

  constructor(readonly options: api.SiteOptions) {}

  async isSignedIn() {
    const { isLogin } = this.options;
    return Boolean(isLogin && this.context ? await isLogin(this.context) : await storage.get(TOKEN_KEY));
  }

  notSignedIn() {
    const { name } = this.options;
    return coded('AUTH_REQUIRED', `${name} is not signed in` + (this.commands.has('login') ? `; sign in with \x1a${name} login\x1a` : ''));
  }

  describe() {
    const { name, url, description, pace } = this.options;
    return { name, url, description, pace, commands: [...this.commands].map(([command, definition]) => {
      try {
        const examples = definition.examples?.map(example => example.cmd.replace(/^(xbrowser|xcli|deckhand) +/, ''));
        const { effect, timeout } = definition, params = describeParams(definition.parameters);
        return {
          name: command, description: definition.description, effect, timeout, examples, params, pace: definition.pace,
          signs_out: definition.role === 'logout',
        };
      } catch (error) {
        throw coded('SCRIPT_ERROR', `the command "${name} ${command}": ${(error as Error).message}`);
      }
    }) };
  }
}

export class Site implements api.Site {
  readonly name: string;
  readonly url: string;

  constructor(private readonly declared: Declared, private readonly prefix = '') {
    this.name = declared.options.name;
    this.url = declared.options.url ?? '';
  }

  get config() { return this.declared.options; }

  command<Schema extends z.ZodType>(name: string, definition: api.Command<Schema>): this {
    const { commands } = this.declared, whole = this.prefix + name, earlier = commands.get(whole);
    if (typeof definition?.handler !== 'function') throw new TypeError(`the command "${whole}" has no handler`);
    if (earlier?.override === false || earlier && definition.override === false) return this;
    commands.set(whole, { ...definition, timeout: definition.timeout ?? (whole === 'login' ? LOGIN_MILLIS : undefined) } as Definition);
    return this;
  }

  group(name: string) { return new Site(this.declared, `${this.prefix}${name}.`); }

  /** A command that the plugin itself names login or logout wins. */
  private account(role: 'login' | 'logout', defaults: Partial<Definition>, given: Partial<Definition> | ((ctx: api.Context) => unknown)) {
    const definition = (typeof given === 'function' ? { handler: given } : { ...given }) as Partial<Definition>, { handler } = definition;
    // xbrowser's {handler} gets ctx alone, as a plain function does.
    if (typeof given === 'function' || !given.parameters && handler?.length === 1) {
      definition.handler = (_: unknown, ctx: api.Context) => (handler as (ctx: api.Context) => unknown)(ctx);
    }
    if (!this.declared.commands.has(role)) new Site(this.declared).command(role, { ...defaults, ...definition, role } as Definition);
    return this;
  }

  login(given: object) { return this.account('login', { description: `Sign in to ${this.name}.` }, given); }
  logout(given: object) { return this.account('logout', { description: `Sign out of ${this.name}, and delete its cookies.` }, given); }
  getStorage() { return storage; }
  async isLoggedIn() { return !this.declared.options.requiresLogin || await this.declared.isSignedIn(); }

  async requireLogin() {
    if (!await this.isLoggedIn()) throw Object.assign(this.declared.notSignedIn(), { code: 'NOT_LOGGED_IN' });
  }
}
