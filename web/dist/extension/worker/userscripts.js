import { ignore } from './protocol.js';
export class Userscripts {
    host;
    last = Promise.resolve();
    isCurrent = false;
    constructor(host) {
        this.host = host;
    }
    sync() {
        const synced = this.last.then(() => this.replace());
        this.last = synced.catch(ignore);
        return synced;
    }
    catchUp() {
        if (!this.isCurrent)
            this.sync().catch(ignore);
    }
    async replace() {
        this.isCurrent = false;
        let registered;
        try {
            registered = await chrome.userScripts.getScripts();
        }
        catch {
            return false;
        }
        const wanted = await this.host.ask('userscripts', {});
        const stale = registered.map(({ id }) => id).filter(id => !wanted.some(script => script.id === id));
        const fresh = wanted.filter(script => !registered.some(({ id }) => id === script.id));
        if (stale.length > 0)
            await chrome.userScripts.unregister({ ids: stale });
        if (fresh.length > 0)
            await chrome.userScripts.register(fresh);
        return this.isCurrent = true;
    }
}
