import { siteOf } from '../sites.js';
import { ignore } from './protocol.js';
const blockTimeout = 1500;
export function isBeyond({ allowedDomains }, address) {
    return allowedDomains !== undefined && /^https?:/.test(address) && siteOf(allowedDomains, address) === undefined;
}
export class RequestBlocker {
    policy;
    known = new Set();
    held = new Map();
    caught = new Set();
    gated = new Set();
    ungated = new Set();
    stalled = new Set();
    awaited = new Map();
    ruleIds = [];
    constructor(policy) {
        this.policy = policy;
    }
    async load() {
        const [tabs, rules] = await Promise.all([chrome.tabs.query({}), chrome.declarativeNetRequest.getSessionRules()]);
        for (const { id } of tabs)
            if (id !== undefined)
                this.known.add(id);
        this.ruleIds = rules.map(({ id }) => id);
        await this.update();
    }
    hold(tabId, agent) {
        this.known.add(tabId);
        this.held.set(tabId, agent);
        return this.update();
    }
    holds(tabId) {
        return this.held.has(tabId);
    }
    isGated(tabId) {
        return this.gated.has(tabId);
    }
    ungate(tabId) {
        this.ungated.add(tabId);
        return this.update();
    }
    firstPageBlocked(tabId) {
        return new Promise(resolve => {
            if (this.stalled.has(tabId))
                resolve();
            this.awaited.set(tabId, resolve);
            setTimeout(resolve, blockTimeout);
        });
    }
    async gate(tabId) {
        this.gated.add(tabId);
        this.ungated.delete(tabId);
        await this.update();
        if (this.stalled.delete(tabId))
            await this.reload(tabId);
    }
    free(tabId) {
        for (const tabs of [this.held, this.gated, this.ungated, this.awaited, this.stalled])
            tabs.delete(tabId);
        this.caught.delete(tabId);
        return this.update();
    }
    async tabCreated(tabId) {
        if (this.ruleIds.length > 0) {
            this.caught.add(tabId);
            await chrome.tabs.get(tabId);
        }
        this.known.add(tabId);
        await this.update();
    }
    tabClosed(tabId) {
        this.known.delete(tabId);
        return this.free(tabId);
    }
    async pageBlocked(tabId, address) {
        const agent = this.held.get(tabId);
        if (this.ungated.has(tabId)) {
            this.caught.delete(tabId);
            this.stalled.add(tabId);
            this.awaited.get(tabId)?.();
            return;
        }
        const wasCaught = this.caught.delete(tabId);
        if (!wasCaught || agent && (this.policy.isOffLimits(address) || isBeyond(agent, address)))
            return;
        this.known.add(tabId);
        await this.update();
        await this.reload(tabId);
    }
    async reload(tabId) {
        await (this.gated.has(tabId) ? chrome.debugger.sendCommand({ tabId }, 'Page.reload') : chrome.tabs.reload(tabId)).catch(ignore);
    }
    async update() {
        const { RuleActionType, ResourceType } = chrome.declarativeNetRequest;
        const addRules = this.conditions().map((condition, i) => ({ id: i + 1, action: { type: RuleActionType.BLOCK }, condition: { ...condition, resourceTypes: Object.values(ResourceType) } }));
        const removeRuleIds = this.ruleIds;
        this.ruleIds = addRules.map(({ id }) => id);
        if (addRules.length + removeRuleIds.length > 0)
            await chrome.declarativeNetRequest.updateSessionRules({ removeRuleIds, addRules });
    }
    conditions() {
        const spare = (isSpared) => [
            chrome.tabs.TAB_ID_NONE, ...[...this.known].filter(id => isSpared(this.held.get(id))),
        ];
        const agents = new Map([...this.held.values()].map(agent => [agent.id, agent]));
        const conditions = [...agents.values()].flatMap(({ id, allowedDomains }) => allowedDomains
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
