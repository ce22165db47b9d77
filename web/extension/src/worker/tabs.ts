import type { Agent } from '../status.js';
import { type RequestBlocker, isBeyond } from './request_blocker.js';
import type { Host } from './host.js';
import type { Policy } from './policy.js';
import { Code, failureOf, ignore, messageOf, Refusal, type Request } from './protocol.js';
import { Wakefulness } from './wakefulness.js';

/** A tab that the debugger is attached to, for one engine. */
export interface Driven {
  tabId: number;
  link: number;
  agent: Agent;
  sessionId: string;
  /** The main frame's id in the protocol. */
  frameId: string;
  wakefulness: Wakefulness;
  /** Set while the debugger is being attached again. */
  regaining?: Promise<void>;
}

export function whyTaken(): Refusal {
  return new Refusal(Code.busy, 'another session is working in that tab; choose another, or open a new one');
}

function isForeignFrame(thrown: unknown): boolean {
  return messageOf(thrown).includes('different extension');
}

function whyNoDebugger(thrown: unknown): Refusal {
  if (thrown instanceof Refusal) return thrown;
  return new Refusal(Code.unsupported, isForeignFrame(thrown)
    ? 'another extension, such as a password manager, has put a frame of its own in the page, and the browser allows no debugger there; '
      + 'once that frame is gone, list the tabs and switch to this one again'
    : `the browser lets no extension work in that tab, saying ${JSON.stringify(messageOf(thrown))}; open another page`);
}

/** The tabs that engines drive, and the relay between those and chrome.debugger. */
export class Tabs {
  private readonly byTab = new Map<number, Driven>();
  /** Holds the sessions of frames in other processes too. */
  private readonly bySession = new Map<string, Driven>();
  private readonly attaching = new Set<number>();
  private attachments = 0;

  constructor(
    private readonly host: Host, private readonly policy: Policy, private readonly blocker: RequestBlocker,
    private readonly changed: () => void,
  ) {}

  all(): Driven[] {
    return [...this.byTab.values()];
  }

  get(tabId: number | undefined): Driven | undefined {
    return tabId === undefined ? undefined : this.byTab.get(tabId);
  }

  /** Lets go of the tabs that an earlier life of this worker held. */
  async reset(): Promise<void> {
    const targets = await chrome.debugger.getTargets();
    await Promise.all(
      targets
        .filter(target => target.attached && target.tabId !== undefined)
        .map(({ tabId }) => chrome.debugger.detach({ tabId }).catch(ignore)),
    );
  }

  /** The tabs that an agent may take, oldest first. */
  async free(): Promise<object[]> {
    const [tabs, [front]] = await Promise.all([chrome.tabs.query({}), chrome.tabs.query({ active: true, lastFocusedWindow: true })]);
    return tabs
      .filter(({ id = -1 }) => !this.byTab.has(id) && !this.attaching.has(id))
      .filter(
        ({ url = '', pendingUrl }) =>
          /^(https?:|file:|data:|about:blank)/.test(url) && !this.policy.isOffLimits(url) && !this.policy.isOffLimits(pendingUrl),
      )
      .sort((a, b) => (a.id ?? 0) - (b.id ?? 0))
      .map(({ id, title, url }) => ({ id: String(id), title, url, inFront: id === front?.id }));
  }

  async open(link: number, agent: Agent): Promise<Driven> {
    const windows = await chrome.windows.getAll({ windowTypes: ['normal'] });
    const tab = windows.some(open => !open.incognito)
      ? await chrome.tabs.create({ url: 'about:blank', active: false })
      : (await chrome.windows.create({ url: 'about:blank', focused: false }))?.tabs?.[0];
    if (tab?.id === undefined) throw new Refusal(Code.unsupported, 'the browser opened no tab');
    try {
      const driven = await this.attach(link, agent, tab.id);
      // The browser starts a background tab's process at its leisure, and crashes it if a navigation overtakes the engine's set-up.
      await this.command(link, { id: 0, sessionId: driven.sessionId, method: 'Runtime.evaluate', params: { expression: '0' } });
      return driven;
    } catch (thrown) {
      await chrome.tabs.remove(tab.id).catch(ignore);
      throw thrown;
    }
  }

  async attach(link: number, agent: Agent, tabId: number): Promise<Driven> {
    if (this.byTab.has(tabId) || this.attaching.has(tabId)) throw whyTaken();
    this.attaching.add(tabId);
    const isPopup = this.blocker.holds(tabId); // which must not be let go before it is closed
    try {
      await this.checkTab(tabId);
      // While another extension's frame was in the tab, the browser refused to detach as well.
      await Promise.all([chrome.debugger.detach({ tabId }).catch(ignore), chrome.debugger.attach({ tabId }, '1.3')]);
      const { targetInfo } = await chrome.debugger.sendCommand({ tabId }, 'Target.getTargetInfo') as { targetInfo: { targetId: string } };
      await this.blocker.hold(tabId, agent);
      if (this.policy.offLimits.length > 0) await this.checkTab(tabId); // it may have moved on before the blocker stood
      this.policy.checkRunning();
      if (!this.host.links.has(link)) throw new Refusal(Code.notFound, 'the engine has hung up');
      const sessionId = `tab-${String(tabId)}-${String(++this.attachments)}`;
      const driven = { tabId, link, agent, sessionId, frameId: targetInfo.targetId, wakefulness: new Wakefulness(tabId) };
      this.byTab.set(tabId, driven);
      this.bySession.set(sessionId, driven);
      this.changed();
      return driven;
    } catch (thrown) {
      await Promise.all([chrome.debugger.detach({ tabId }).catch(ignore), isPopup || this.blocker.free(tabId)]);
      throw failureOf(thrown).code === Code.notFound ? thrown : whyNoDebugger(thrown);
    } finally {
      this.attaching.delete(tabId);
    }
  }

  /** Lets go of a tab and leaves it open. why is for an engine that did not ask for that. */
  release(driven: Driven, why?: Refusal): void {
    chrome.debugger.detach({ tabId: driven.tabId }).catch(ignore);
    this.forget(driven, why);
  }

  releaseSession(link: number, sessionId: string): void {
    const driven = this.bySession.get(sessionId);
    if (driven?.link === link) this.release(driven);
  }

  /** Lets go of the tabs that the policy no longer allows. */
  async enforce(): Promise<void> {
    if (this.policy.stopped) for (const driven of this.all()) this.release(driven, this.policy.whyStopped());
    await this.blocker.update();
    await Promise.all(this.all().map(async driven => {
      if (await this.showsOffLimits(driven.tabId)) this.release(driven, this.policy.whyOffLimits());
    }));
  }

  /** Sends at once, so that commands reach the browser in their order. */
  async command(link: number, request: Request): Promise<unknown> {
    const { sessionId = '', method, params } = request;
    const driven = this.bySession.get(sessionId);
    if (driven?.link !== link) throw new Refusal(Code.notFound, 'the tab or frame is gone');
    if (driven.regaining) return driven.regaining.then(() => this.command(link, request));
    const { tabId } = driven;
    // It follows the commands by which the engine intercepts, which the browser takes in their order.
    if (method === 'Relay.gated') {
      await chrome.debugger.sendCommand({ tabId }, 'Target.getTargetInfo');
      return this.blocker.gate(tabId);
    }
    driven.wakefulness.rouse(method);
    if (method === 'Page.navigate') this.policy.checkDestination(String(params?.url));
    try {
      return await chrome.debugger.sendCommand(sessionId === driven.sessionId ? { tabId } : { tabId, sessionId }, method, params);
    } catch (thrown) {
      // The frame was still on its way when the debugger was attached again.
      if (isForeignFrame(thrown)) this.release(driven, whyNoDebugger(thrown));
      const wasSent = messageOf(thrown).startsWith('Detached while handling');
      if (!wasSent && !messageOf(thrown).startsWith('Debugger is not attached')) throw thrown;
      // The engine must hear what became of the tab before it hears that a command failed for that reason.
      await this.detached(driven);
      if (wasSent && method.startsWith('Input.')) return {};
      throw thrown;
    }
  }

  relay(
    source: chrome.debugger.DebuggerSession, method: string, params: { sessionId?: string; frame?: { url: string; parentId?: string } },
  ): void {
    const driven = this.get(source.tabId);
    if (!driven || driven.wakefulness.takes(method, params)) return;
    // A page from a service worker or the back-forward cache makes no request that the blocker could block.
    const refusal = method === 'Page.frameNavigated' && params.frame && this.whyNotThere(driven.agent, params.frame);
    if (refusal) {
      this.release(driven, refusal);
      return;
    }
    if (method === 'Target.attachedToTarget' && params.sessionId) this.bySession.set(params.sessionId, driven);
    if (method === 'Target.detachedFromTarget' && params.sessionId) this.bySession.delete(params.sessionId);
    this.host.send(driven.link, { sessionId: source.sessionId ?? driven.sessionId, method, params });
  }

  /**
   * The browser also detaches from a tab that stays open, whenever that sets out for an address which no extension
   * may debug. After a mailto: link or the like, the page is still there and can be attached to again.
   */
  detached(driven: Driven): Promise<void> {
    if (this.byTab.get(driven.tabId) !== driven) return Promise.resolve();
    return driven.regaining ??= this.regain(driven).finally(() => { driven.regaining = undefined; });
  }

  private async regain(driven: Driven): Promise<void> {
    const { tabId, link, sessionId } = driven;
    if (this.blocker.isGated(tabId)) void this.blocker.ungate(tabId);
    try {
      await this.checkTab(tabId);
      await chrome.debugger.attach({ tabId }, '1.3');
    } catch (thrown) {
      if (messageOf(thrown).startsWith('Another debugger')) { // ours: this news came late
        if (this.blocker.isGated(tabId)) await this.blocker.gate(tabId);
        return;
      }
      this.forget(driven, failureOf(thrown).code === Code.notFound ? undefined : whyNoDebugger(thrown));
      return;
    }
    if (this.byTab.get(tabId) !== driven) {
      await chrome.debugger.detach({ tabId }).catch(ignore);
      return;
    }
    for (const [child, owner] of this.bySession) {
      if (owner === driven && child !== sessionId) this.relay({ tabId }, 'Target.detachedFromTarget', { sessionId: child });
    }
    driven.wakefulness.end();
    driven.wakefulness = new Wakefulness(tabId);
    this.host.send(link, { sessionId, method: 'Relay.regained', params: {} });
  }

  private forget(driven: Driven, why?: Refusal): void {
    if (this.byTab.get(driven.tabId) !== driven) return;
    driven.wakefulness.end();
    this.byTab.delete(driven.tabId);
    for (const [sessionId, owner] of this.bySession) if (owner === driven) this.bySession.delete(sessionId);
    if (why) this.host.send(driven.link, { sessionId: driven.sessionId, method: 'Relay.withdrawn', params: failureOf(why) });
    this.host.send(driven.link, { method: 'Target.detachedFromTarget', params: { sessionId: driven.sessionId } });
    void this.blocker.free(driven.tabId);
    this.changed();
  }

  private whyNotThere(agent: Agent, { url, parentId }: { url: string; parentId?: string }): Refusal | undefined {
    if (this.policy.isOffLimits(url)) return this.policy.whyOffLimits();
    if (parentId !== undefined || !isBeyond(agent, url)) return undefined;
    return new Refusal(Code.denied, "the tab has gone to a page outside this session's allowed domains, so the session has let go of it");
  }

  private async checkTab(tabId: number): Promise<void> {
    const tab = await chrome.tabs.get(tabId);
    this.policy.check(tab.url);
    this.policy.check(tab.pendingUrl);
    if (await this.showsOffLimits(tabId)) throw this.policy.whyOffLimits();
    if (tab.discarded) await chrome.tabs.reload(tabId); // the browser unloaded it to save memory
  }

  private async showsOffLimits(tabId: number): Promise<boolean> {
    if (this.policy.offLimits.length === 0) return false;
    const frames = await chrome.webNavigation.getAllFrames({ tabId }).catch(ignore);
    return frames?.some(frame => !frame.errorOccurred && this.policy.isOffLimits(frame.url)) ?? false;
  }
}
