import { isName } from '../name.js';
import { siteOf } from '../sites.js';
import { Code, Refusal } from './protocol.js';
const storageVersion = 1;
const reachable = /^(https?:|file:|data:|blob:(https?:|null)|about:(blank|srcdoc)|$)/i;
const ownUI = /^https?:\/\/[^/]+\/deckhand-ui\//i;
export class Policy {
    name = '';
    stopped = false;
    offLimits = [];
    async load() {
        const { policy, name } = await chrome.storage.local.get(['policy', 'name']);
        this.stopped = policy?.stopped ?? false;
        this.offLimits = policy?.offLimits ?? [];
        if (name)
            this.name = name;
        else
            await this.rename(`profile-${crypto.randomUUID().slice(0, 4)}`);
    }
    async rename(name) {
        if (!isName(name))
            throw new Refusal(Code.invalid, 'a name has up to 40 letters, digits, - and _, and starts with a letter or digit');
        await chrome.storage.local.set({ name });
        this.name = name;
    }
    async save() {
        const policy = { version: storageVersion, stopped: this.stopped, offLimits: this.offLimits };
        await chrome.storage.local.set({ policy });
    }
    whyStopped() {
        return new Refusal(Code.denied, "the person has stopped all agents in this browser; only they can resume, in the extension's popup");
    }
    checkRunning() {
        if (this.stopped)
            throw this.whyStopped();
    }
    isOffLimits(address) {
        return address !== undefined && (ownUI.test(address) || siteOf(this.offLimits, address) !== undefined);
    }
    whyOffLimits() {
        return new Refusal(Code.denied, "the person has put that site off limits to agents, in the extension's popup");
    }
    check(address) {
        if (this.isOffLimits(address))
            throw this.whyOffLimits();
        if (!reachable.test(address ?? '')) {
            throw new Refusal(Code.unsupported, "the extension works on web pages, and not on the browser's or an extension's own; give a whole http or https address");
        }
    }
    checkDestination(address) {
        this.check(address);
        if (/^data:/i.test(address)) {
            throw new Refusal(Code.unsupported, 'the browser lets no extension send a tab to a data: address; serve the page over http');
        }
    }
}
