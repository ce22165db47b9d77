import { hostOf } from '../sites.js';
import { callApi } from './api.js';
import { isBeyond } from './request_blocker.js';
import { Code, failureOf, ignore, protocolVersion, Refusal } from './protocol.js';
import { skim } from './skim.js';
import { whyTaken } from './tabs.js';
export class Relay {
    host;
    policy;
    blocker;
    tabs;
    downloads;
    focus;
    userscripts;
    changed;
    constructor(host, policy, blocker, tabs, downloads, focus, userscripts, changed) {
        this.host = host;
        this.policy = policy;
        this.blocker = blocker;
        this.tabs = tabs;
        this.downloads = downloads;
        this.focus = focus;
        this.userscripts = userscripts;
        this.changed = changed;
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
        const isGated = this.blocker.isGated(sourceTabId);
        if (isGated)
            void this.blocker.ungate(tabId);
        void this.blocker.hold(tabId, agent);
        this.downloads.claim({ link, frameId, url });
        this.focus.giveBack(tabId, sourceTabId).catch(ignore);
        try {
            if (this.policy.isOffLimits(url))
                throw this.policy.whyOffLimits();
            if (isBeyond(agent, url))
                throw new Refusal(Code.denied, `${JSON.stringify(hostOf(url))} is outside this session's allowed domains`);
            if (isGated && /^https?:/.test(url))
                await this.blocker.firstPageBlocked(tabId);
            const popup = await this.tabs.attach(link, agent, tabId);
            this.host.send(link, { method: 'Relay.opened', params: { ...describe(popup), opener: String(sourceTabId) } });
        }
        catch (thrown) {
            if (failureOf(thrown).code !== Code.denied)
                return this.blocker.free(tabId);
            this.host.send(link, { sessionId: opener.sessionId, method: 'Relay.popupRefused', params: failureOf(thrown) });
            await chrome.tabs.remove(tabId);
        }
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
            case 'Relay.rename':
                await this.policy.rename(params.name);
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
                return describe(await this.tabs.open(link, params.agent));
            case 'Relay.attach':
                return describe(await this.tabs.attach(link, params.agent, params.tabId));
            case 'Relay.close':
                return this.close(link, params.tabId);
            case 'Relay.skim':
                return { frames: await skim(this.policy, params.tabId) };
            case 'Relay.api':
                if (params.method === 'tabs.remove' && this.tabs.get(params.args[0]))
                    throw whyTaken();
                return { value: await callApi(this.policy, params.method, params.args) ?? null };
        }
        throw new Refusal(Code.unsupported, `the extension does not know ${method}; run \`deckhand extension install\` to update it`);
    }
    async close(link, tabId) {
        const driven = this.tabs.get(tabId);
        if (!driven)
            await callApi(this.policy, 'tabs.remove', [tabId]);
        else if (driven.link !== link)
            throw whyTaken();
        else {
            await chrome.debugger
                .sendCommand({ tabId }, 'Target.closeTarget', { targetId: driven.frameId })
                .catch(() => chrome.tabs.remove(tabId).catch(ignore));
        }
    }
    async hello() {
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
function describe({ tabId, sessionId, frameId }) {
    return { id: String(tabId), sessionId, frameId };
}
