import { statusPort } from '../status.js';
import { ignore } from './protocol.js';
export class Panel {
    host;
    policy;
    tabs;
    triggers;
    ports = new Set();
    publishing = Promise.resolve();
    constructor(host, policy, tabs, triggers) {
        this.host = host;
        this.policy = policy;
        this.tabs = tabs;
        this.triggers = triggers;
    }
    admit(port, ready) {
        if (port.name !== statusPort || port.sender?.origin !== location.origin)
            return;
        this.ports.add(port);
        port.onDisconnect.addListener(() => this.ports.delete(port));
        port.onMessage.addListener((order) => void ready.then(() => this.obey(order)));
        void ready.then(() => { this.publish(); });
    }
    async obey(order) {
        const { policy } = this;
        switch (order.order) {
            case 'reconnect':
                this.host.connect();
                return;
            case 'rename':
                await policy.rename(order.name);
                break;
            case 'stop':
            case 'resume':
                policy.stopped = order.order === 'stop';
                break;
            case 'forbid':
                policy.offLimits = [...new Set([...policy.offLimits, order.site])].sort();
                break;
            case 'allow':
                policy.offLimits = policy.offLimits.filter(site => site !== order.site);
        }
        this.host.tellAll('Relay.policy', { stopped: policy.stopped, offLimits: policy.offLimits });
        await Promise.all([this.tabs.enforce(), policy.save()]);
        this.publish();
    }
    publish() {
        this.publishing = this.publishing.then(async () => {
            const status = await this.status();
            for (const port of this.ports)
                port.postMessage(status);
            const [text, color] = badgeOf(status, this.triggers.running > 0);
            await Promise.all([chrome.action.setBadgeText({ text }), chrome.action.setBadgeBackgroundColor({ color })]);
        }).catch(ignore);
    }
    async status() {
        const agents = new Map();
        for (const { agent, tabId } of this.tabs.all()) {
            const tab = this.ports.size > 0 ? await chrome.tabs.get(tabId).catch(ignore) : undefined;
            agents.set(agent.id, { ...agent, tabs: [...agents.get(agent.id)?.tabs ?? [], { id: tabId, title: tab?.title ?? '' }] });
        }
        const { host: { state, problem }, policy: { name, stopped, offLimits } } = this;
        return { host: state, problem, name, stopped, offLimits, agents: [...agents.values()], lastRun: this.triggers.lastRun };
    }
}
function badgeOf({ stopped, host, agents, lastRun }, runs) {
    if (stopped)
        return ['off', '#bb2c26'];
    if (agents.length > 0)
        return [String(agents.length), '#0b6585'];
    if (runs)
        return ['…', '#0b6585'];
    return [host === 'missing' || lastRun?.failure ? '!' : '', '#955e00'];
}
