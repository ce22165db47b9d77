import { siteOf } from '../sites.js';
import type { Agent } from '../status.js';
import type { Policy } from './policy.js';
import { ignore } from './protocol.js';

type Condition = chrome.declarativeNetRequest.RuleCondition;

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

  free(tabId: number): Promise<void> {
    this.held.delete(tabId);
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
    const wasCaught = this.caught.delete(tabId);
    if (!wasCaught || agent && (this.policy.isOffLimits(address) || isBeyond(agent, address))) return;
    this.known.add(tabId);
    await this.update();
    await chrome.tabs.reload(tabId).catch(ignore);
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
    return conditions;
  }
}
