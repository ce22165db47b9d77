import { isName } from '../name.js';
import { siteOf } from '../sites.js';
import { Code, Refusal } from './protocol.js';

const storageVersion = 1;
const reachable = /^(https?:|file:|data:|blob:(https?:|null)|about:(blank|srcdoc)|$)/i;
// deckhand's web application, where an agent could approve its own requests.
const ownUI = /^https?:\/\/[^/]+\/deckhand-ui\//i;

interface Stored {
  version: number;
  stopped: boolean;
  offLimits: string[];
}

/** What the person allows. Only the extension's own pages change it, and no engine can reach those. */
export class Policy {
  /** What --cdp extension:NAME chooses this browser profile by. `deckhand extension rename` may change it too. */
  name = '';
  stopped = false;
  offLimits: string[] = [];

  async load(): Promise<void> {
    const { policy, name } = await chrome.storage.local.get<{ policy?: Stored; name?: string }>(['policy', 'name']);
    this.stopped = policy?.stopped ?? false;
    this.offLimits = policy?.offLimits ?? [];
    // The browser does not tell an extension the profile's own name.
    if (name) this.name = name;
    else await this.rename(`profile-${crypto.randomUUID().slice(0, 4)}`);
  }

  async rename(name: string): Promise<void> {
    if (!isName(name)) throw new Refusal(Code.invalid, 'a name has up to 40 letters, digits, - and _, and starts with a letter or digit');
    await chrome.storage.local.set({ name });
    this.name = name;
  }

  async save(): Promise<void> {
    const policy: Stored = { version: storageVersion, stopped: this.stopped, offLimits: this.offLimits };
    await chrome.storage.local.set({ policy });
  }

  whyStopped(): Refusal {
    return new Refusal(Code.denied, "the person has stopped all agents in this browser; only they can resume, in the extension's popup");
  }

  checkRunning(): void {
    if (this.stopped) throw this.whyStopped();
  }

  isOffLimits(address: string | undefined): boolean {
    return address !== undefined && (ownUI.test(address) || siteOf(this.offLimits, address) !== undefined);
  }

  /** It does not name the site, since an agent that only guessed a tab's id must not learn what is open there. */
  whyOffLimits(): Refusal {
    return new Refusal(Code.denied, "the person has put that site off limits to agents, in the extension's popup");
  }

  /** Refuses an address that agents may neither open nor act on. */
  check(address: string | undefined): void {
    if (this.isOffLimits(address)) throw this.whyOffLimits();
    if (!reachable.test(address ?? '')) {
      throw new Refusal(
        Code.unsupported,
        "the extension works on web pages, and not on the browser's or an extension's own; give a whole http or https address",
      );
    }
  }

  checkDestination(address: string): void {
    this.check(address);
    if (/^data:/i.test(address)) {
      throw new Refusal(Code.unsupported, 'the browser lets no extension send a tab to a data: address; serve the page over http');
    }
  }
}
