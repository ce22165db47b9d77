import { siteOf } from '../sites.js';
import type { Agent } from '../status.js';
import type { Policy } from './policy.js';
import { ignore } from './protocol.js';

type Condition = chrome.declarativeNetRequest.RuleCondition;

const blockTimeout = 1500;

/** Whether an address is a web page's that lies outside an agent's allowed domains. */
export function isBeyond({ allowedDomains }: Agent, address: string): boolean {
  return allowedDomains !== undefined && /^https?:/.test(address) && siteOf(allowedDomains, address) === undefined;
}

/**
 * Has the browser block what agents' tabs must not ask for: links, redirects, frames and scripts alike.
 * A tab that a page opens sends its first request before any extension hears of the tab. So the rules name the tabs
 * that they spare, and cover a new one until it is known whose it is. If it is the person's, it is then loaded again.
 */
export class RequestBlocker {
  private readonly known = new Set<number>();
  private readonly held = new Map<number, Agent>();
  /** Tabs that were opened while rules stood, and have not been loaded again. */
  private readonly caught = new Set<number>();
  /** Tabs whose engine holds their writes, and those that will be once it has set them up. Till then, they may ask for nothing. */
  private readonly gated = new Set<number>();
  private readonly ungated = new Set<number>();
  /** Ungated tabs whose page has been blocked. */
  private readonly stalled = new Set<number>();
  /** Resolves the wait for an ungated tab's first request to be blocked. */
  private readonly awaited = new Map<number, () => void>();
  private ruleIds: number[] = [];

  constructor(private readonly policy: Policy) {}

  /** Also takes down the rules of an earlier life of this worker. */
  async load(): Promise<void> {
    const [tabs, rules] = await Promise.all([chrome.tabs.query({}), chrome.declarativeNetRequest.getSessionRules()]);
    for (const { id } of tabs) if (id !== undefined) this.known.add(id);
    this.ruleIds = rules.map(({ id }) => id);
    await this.update();
  }

  /** Resolves once the rules cover the tab as this agent's. */
  hold(tabId: number, agent: Agent): Promise<void> {
    this.known.add(tabId);
    this.held.set(tabId, agent);
    return this.update();
  }

  holds(tabId: number): boolean {
    return this.held.has(tabId);
  }

  isGated(tabId: number): boolean {
    return this.gated.has(tabId);
  }

  /** Blocks all of a tab's requests until gate is called. */
  ungate(tabId: number): Promise<void> {
    this.ungated.add(tabId);
    return this.update();
  }

  /** Resolves once a new tab's first page has been blocked, so that its engine finds it in one known state. */
  firstPageBlocked(tabId: number): Promise<void> {
    return new Promise(resolve => {
      if (this.stalled.has(tabId)) resolve();
      this.awaited.set(tabId, resolve);
      setTimeout(resolve, blockTimeout);
    });
  }

  /** Leaves a tab's requests to its engine, and repeats the one that was blocked meanwhile. */
  async gate(tabId: number): Promise<void> {
    this.gated.add(tabId);
    this.ungated.delete(tabId);
    await this.update();
    if (this.stalled.delete(tabId)) await this.reload(tabId);
  }

  free(tabId: number): Promise<void> {
    for (const tabs of [this.held, this.gated, this.ungated, this.awaited, this.stalled]) tabs.delete(tabId);
    this.caught.delete(tabId);
    return this.update();
  }

  async tabCreated(tabId: number): Promise<void> {
    if (this.ruleIds.length > 0) {
      this.caught.add(tabId);
      await chrome.tabs.get(tabId); // the news that an agent's page opened it comes before this answer
    }
    this.known.add(tabId);
    await this.update();
  }

  tabClosed(tabId: number): Promise<void> {
    this.known.delete(tabId);
    return this.free(tabId);
  }

  /** Repeats a new tab's first request, if a rule that was meant for another's tabs may have blocked it. */
  async pageBlocked(tabId: number, address: string): Promise<void> {
    const agent = this.held.get(tabId);
    if (this.ungated.has(tabId)) {
      this.caught.delete(tabId);
      this.stalled.add(tabId);
      this.awaited.get(tabId)?.();
      return;
    }
    const wasCaught = this.caught.delete(tabId);
    if (!wasCaught || agent && (this.policy.isOffLimits(address) || isBeyond(agent, address))) return;
    this.known.add(tabId);
    await this.update();
    await this.reload(tabId);
  }

  /** chrome.tabs.reload would ask the person whether to send a form again. */
  private async reload(tabId: number): Promise<void> {
    await (this.gated.has(tabId) ? chrome.debugger.sendCommand({ tabId }, 'Page.reload') : chrome.tabs.reload(tabId)).catch(ignore);
  }

  async update(): Promise<void> {
    const { RuleActionType, ResourceType } = chrome.declarativeNetRequest;
    const addRules = this.conditions().map((condition, i) => (
      { id: i + 1, action: { type: RuleActionType.BLOCK }, condition: { ...condition, resourceTypes: Object.values(ResourceType) } }));
    const removeRuleIds = this.ruleIds;
    this.ruleIds = addRules.map(({ id }) => id);
    if (addRules.length + removeRuleIds.length > 0) await chrome.declarativeNetRequest.updateSessionRules({ removeRuleIds, addRules });
  }

  private conditions(): Condition[] {
    const spare = (isSpared: (holder?: Agent) => boolean) => [
      chrome.tabs.TAB_ID_NONE, ...[...this.known].filter(id => isSpared(this.held.get(id))),
    ];
    const agents = new Map([...this.held.values()].map(agent => [agent.id, agent]));
    const conditions: Condition[] = [...agents.values()].flatMap(({ id, allowedDomains }) => allowedDomains
      ? [{ initiatorDomains: allowedDomains, excludedRequestDomains: allowedDomains, excludedTabIds: spare(holder => holder?.id !== id) }]
      : []);
    if (agents.size > 0 && this.policy.offLimits.length > 0) {
      conditions.push({ requestDomains: this.policy.offLimits, excludedTabIds: spare(holder => !holder) });
    }
    if (this.gated.size > 0) {
      conditions.push({ excludedTabIds: [chrome.tabs.TAB_ID_NONE, ...[...this.known].filter(id => !this.ungated.has(id))] });
    }
    return conditions;
  }
}
