import { type Order, type Status, statusPort } from '../status.js';
import type { Host } from './host.js';
import type { Policy } from './policy.js';
import { ignore } from './protocol.js';
import type { Tabs } from './tabs.js';
import type { Triggers } from './triggers.js';

/** What the person sees and orders: the badge, and the ports of the extension's own pages. */
export class Panel {
  private readonly ports = new Set<chrome.runtime.Port>();
  private publishing = Promise.resolve();

  constructor(
    private readonly host: Host,
    private readonly policy: Policy,
    private readonly tabs: Tabs,
    private readonly triggers: Triggers,
  ) {}

  /** ready is when the policy has been loaded. A script in a web page has another origin, and is not heard. */
  admit(port: chrome.runtime.Port, ready: Promise<unknown>): void {
    if (port.name !== statusPort || port.sender?.origin !== location.origin) return;
    this.ports.add(port);
    port.onDisconnect.addListener(() => this.ports.delete(port));
    port.onMessage.addListener((order: Order) => void ready.then(() => this.obey(order)));
    void ready.then(() => { this.publish(); });
  }

  async obey(order: Order): Promise<void> {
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

  /** One at a time, so that an older status never arrives after a newer one. */
  publish(): void {
    this.publishing = this.publishing.then(async () => {
      const status = await this.status();
      for (const port of this.ports) port.postMessage(status);
      const [text, color] = badgeOf(status, this.triggers.running > 0);
      await Promise.all([chrome.action.setBadgeText({ text }), chrome.action.setBadgeBackgroundColor({ color })]);
    }).catch(ignore);
  }

  private async status(): Promise<Status> {
    const agents = new Map<string, Status['agents'][number]>();
    for (const { agent, tabId } of this.tabs.all()) {
      const tab = this.ports.size > 0 ? await chrome.tabs.get(tabId).catch(ignore) : undefined;
      agents.set(agent.id, { ...agent, tabs: [...agents.get(agent.id)?.tabs ?? [], { id: tabId, title: tab?.title ?? '' }] });
    }
    const { host: { state, problem }, policy: { name, stopped, offLimits } } = this;
    return { host: state, problem, name, stopped, offLimits, agents: [...agents.values()], lastRun: this.triggers.lastRun };
  }
}

/** The browser draws the badge, and takes no style sheet: these are the light accent, warning and danger colours. */
function badgeOf({ stopped, host, agents, lastRun }: Status, runs: boolean): [text: string, color: string] {
  if (stopped) return ['off', '#bb2c26'];
  if (agents.length > 0) return [String(agents.length), '#0b6585'];
  if (runs) return ['…', '#0b6585'];
  return [host === 'missing' || lastRun?.failure ? '!' : '', '#955e00'];
}
