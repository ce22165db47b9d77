import type { Host } from './host.js';
import { ignore } from './protocol.js';

/** Registers the approved userscripts with the browser, which then runs them in every tab, with or without deckhand. */
export class Userscripts {
  private last: Promise<unknown> = Promise.resolve();
  private isCurrent = false;

  constructor(private readonly host: Host) {}

  /** Reads them from the host, and says whether the browser allows them. One such reading runs at a time. */
  sync(): Promise<boolean> {
    const synced = this.last.then(() => this.replace());
    this.last = synced.catch(ignore);
    return synced;
  }

  /** No event tells that the person has allowed user scripts. */
  catchUp(): void {
    if (!this.isCurrent) this.sync().catch(ignore);
  }

  private async replace(): Promise<boolean> {
    this.isCurrent = false;
    let registered;
    try {
      registered = await chrome.userScripts.getScripts();
    } catch {
      return false; // the API is missing, or throws, until the person allows it
    }
    // An id changes with its script.
    const wanted = await this.host.ask('userscripts', {}) as chrome.userScripts.RegisteredUserScript[];
    const stale = registered.map(({ id }) => id).filter(id => !wanted.some(script => script.id === id));
    const fresh = wanted.filter(script => !registered.some(({ id }) => id === script.id));
    if (stale.length > 0) await chrome.userScripts.unregister({ ids: stale });
    if (fresh.length > 0) await chrome.userScripts.register(fresh);
    return this.isCurrent = true;
  }
}
