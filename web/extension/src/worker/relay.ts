import { hostOf } from '../sites.js';
import type { Agent } from '../status.js';
import { callApi } from './api.js';
import type { Downloads } from './downloads.js';
import { type RequestBlocker, isBeyond } from './request_blocker.js';
import type { Focus } from './focus.js';
import type { Host } from './host.js';
import type { Policy } from './policy.js';
import { Code, failureOf, ignore, protocolVersion, Refusal, type Request } from './protocol.js';
import { skim } from './skim.js';
import { type Driven, type Tabs, whyTaken } from './tabs.js';
import type { Userscripts } from './userscripts.js';

/** Answers engines. */
export class Relay {
  constructor(
    private readonly host: Host,
    private readonly policy: Policy,
    private readonly blocker: RequestBlocker,
    private readonly tabs: Tabs,
    private readonly downloads: Downloads,
    private readonly focus: Focus,
    private readonly userscripts: Userscripts,
    private readonly changed: () => void,
  ) {}

  async answer(link: number, request: Request): Promise<void> {
    const { id } = request;
    try {
      const result = await (request.sessionId ? this.tabs.command(link, request) : this.perform(link, request));
      this.host.send(link, { id, result: result ?? {} });
    } catch (thrown) {
      this.host.send(link, { id, error: failureOf(thrown) });
    }
  }

  /** Follows an agent into a tab that its page has opened. */
  async followPopup({ sourceTabId, tabId, url }: chrome.webNavigation.WebNavigationSourceCallbackDetails): Promise<void> {
    const opener = this.tabs.get(sourceTabId);
    if (!opener) return;
    const { link, agent, frameId } = opener;
    const isGated = this.blocker.isGated(sourceTabId);
    if (isGated) void this.blocker.ungate(tabId);
    void this.blocker.hold(tabId, agent);
    // A tab that only starts a download can be gone before the debugger is attached.
    this.downloads.claim({ link, frameId, url });
    this.focus.giveBack(tabId, sourceTabId).catch(ignore);
    try {
      if (this.policy.isOffLimits(url)) throw this.policy.whyOffLimits();
      if (isBeyond(agent, url)) throw new Refusal(Code.denied, `${JSON.stringify(hostOf(url))} is outside this session's allowed domains`);
      if (isGated && /^https?:/.test(url)) await this.blocker.firstPageBlocked(tabId);
      const popup = await this.tabs.attach(link, agent, tabId);
      this.host.send(link, { method: 'Relay.opened', params: { ...describe(popup), opener: String(sourceTabId) } });
    } catch (thrown) {
      if (failureOf(thrown).code !== Code.denied) return this.blocker.free(tabId);
      this.host.send(link, { sessionId: opener.sessionId, method: 'Relay.popupRefused', params: failureOf(thrown) });
      await chrome.tabs.remove(tabId);
    }
  }

  private async perform(link: number, { method, params = {} }: Request): Promise<unknown> {
    switch (method) {
      case 'Relay.hello':
        return this.hello();
      case 'Relay.release':
        this.tabs.releaseSession(link, params.sessionId as string);
        return {};
      case 'Relay.reload':
        setTimeout(() => { chrome.runtime.reload(); }); // after the answer
        return {};
      case 'Relay.rename':
        await this.policy.rename(params.name as string);
        this.changed();
        return {};
      case 'Relay.refresh':
        return this.host.ask('greet', {});
      case 'Relay.userscripts':
        return { allowed: await this.userscripts.sync() };
    }
    this.policy.checkRunning();
    switch (method) {
      case 'Relay.tabs':
        return { tabs: await this.tabs.free() };
      case 'Relay.open':
        return describe(await this.tabs.open(link, params.agent as Agent));
      case 'Relay.attach':
        return describe(await this.tabs.attach(link, params.agent as Agent, params.tabId as number));
      case 'Relay.close':
        return this.close(link, params.tabId as number);
      case 'Relay.skim':
        return { frames: await skim(this.policy, params.tabId as number) };
      case 'Relay.api':
        if (params.method === 'tabs.remove' && this.tabs.get((params.args as number[])[0])) throw whyTaken();
        return { value: await callApi(this.policy, params.method as string, params.args as unknown[]) ?? null };
    }
    throw new Refusal(Code.unsupported, `the extension does not know ${method}; run \`deckhand extension install\` to update it`);
  }

  /** chrome.tabs.remove would let the page ask whether to leave, and bring it to the front for that. */
  private async close(link: number, tabId: number): Promise<void> {
    const driven = this.tabs.get(tabId);
    if (!driven) await callApi(this.policy, 'tabs.remove', [tabId]);
    else if (driven.link !== link) throw whyTaken();
    else {
      await chrome.debugger
        .sendCommand({ tabId }, 'Target.closeTarget', { targetId: driven.frameId })
        .catch(() => chrome.tabs.remove(tabId).catch(ignore));
    }
  }

  private async hello(): Promise<object> {
    return {
      protocol: protocolVersion,
      name: this.policy.name,
      product: /(Edg|\w*Chrome)\/[\d.]+(?!.*Edg)/.exec(navigator.userAgent)?.[0],
      fileAccess: await chrome.extension.isAllowedFileSchemeAccess(),
      stopped: this.policy.stopped,
      offLimits: this.policy.offLimits,
    };
  }
}

function describe({ tabId, sessionId, frameId }: Driven): object {
  return { id: String(tabId), sessionId, frameId };
}
