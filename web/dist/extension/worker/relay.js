import { callApi } from './api.js';
import { Code, failureOf, ignore, protocolVersion, Refusal } from './protocol.js';
import { skim } from './skim.js';
export class Relay {
    host;
    policy;
    tabs;
    downloads;
    focus;
    userscripts;
    constructor(host, policy, tabs, downloads, focus, userscripts) {
        this.host = host;
        this.policy = policy;
        this.tabs = tabs;
        this.downloads = downloads;
        this.focus = focus;
        this.userscripts = userscripts;
    }
    async answer(link, request) {
        const { id } = request;
        try {
            const result = await (request.sessionId ? this.tabs.command(link, request) : this.perform(link, request));
            this.host.send(link, { id, result: result ?? {} });
        }
        catch (thrown) {
            this.host.send(link, { id, error: failureOf(thrown) });
        }
    }
    async followPopup({ sourceTabId, tabId, url }) {
        const opener = this.tabs.get(sourceTabId);
        if (!opener)
            return;
        const { link, agent, frameId } = opener;
        this.downloads.claim({ link, frameId, url });
        this.focus.giveBack(tabId, sourceTabId).catch(ignore);
        if (this.policy.isOffLimits(url)) {
            await chrome.tabs.remove(tabId);
            return;
        }
        const popup = await this.tabs.attach(link, agent, tabId);
        this.host.send(link, { method: 'Relay.opened', params: { ...describe(popup), opener: String(sourceTabId) } });
    }
    async perform(link, { method, params = {} }) {
        switch (method) {
            case 'Relay.hello':
                return this.hello();
            case 'Relay.release':
                this.tabs.releaseSession(link, params.sessionId);
                return {};
            case 'Relay.reload':
                setTimeout(() => { chrome.runtime.reload(); });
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
                return describe(await this.tabs.open(link, params.agent));
            case 'Relay.attach':
                return describe(await this.tabs.attach(link, params.agent, params.tabId));
            case 'Relay.close':
                return this.close(link, params.tabId);
            case 'Relay.skim':
                return { frames: await skim(this.policy, params.tabId) };
            case 'Relay.api':
                return { value: await callApi(this.policy, params.method, params.args) ?? null };
        }
        throw new Refusal(Code.unsupported, `the extension does not know ${method}; run \`deckhand extension install\` to update it`);
    }
    async close(link, tabId) {
        const driven = this.tabs.get(tabId);
        if (!driven)
            await callApi(this.policy, 'tabs.remove', [tabId]);
        else if (driven.link !== link)
            throw new Refusal(Code.busy, 'another session is working in that tab');
        else
            await chrome.debugger.sendCommand({ tabId }, 'Target.closeTarget', { targetId: driven.frameId }).catch(() => chrome.tabs.remove(tabId).catch(ignore));
    }
    async hello() {
        return {
            protocol: protocolVersion,
            product: /(Edg|\w*Chrome)\/[\d.]+(?!.*Edg)/.exec(navigator.userAgent)?.[0],
            fileAccess: await chrome.extension.isAllowedFileSchemeAccess(),
            stopped: this.policy.stopped,
            offLimits: this.policy.offLimits,
        };
    }
}
function describe({ tabId, sessionId, frameId }) {
    return { id: String(tabId), sessionId, frameId };
}
