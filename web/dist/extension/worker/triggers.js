import { ignore, messageOf } from './protocol.js';
const menuPrefix = 'trigger:';
const editor = 'editor';
export class Triggers {
    host;
    policy;
    changed;
    running = 0;
    lastRun;
    known = [];
    building = Promise.resolve();
    constructor(host, policy, changed) {
        this.host = host;
        this.policy = policy;
        this.changed = changed;
    }
    set(triggers) {
        this.known = triggers;
        this.building = this.building.then(async () => {
            await chrome.contextMenus.removeAll();
            chrome.contextMenus.create({
                id: editor, title: chrome.i18n.getMessage('editor'), contexts: ['all'], documentUrlPatterns: ['*://*/*', 'file:///*'],
            });
            for (const { name, menu } of triggers) {
                if (menu)
                    chrome.contextMenus.create({ id: menuPrefix + name, title: menu.replaceAll('&', '&&'), contexts: ['all'] });
            }
        }).catch(ignore);
    }
    async menuChosen(item, tab) {
        if (item === editor)
            await this.toggleEditor(tab);
        if (item.startsWith(menuPrefix))
            await this.fire(item.slice(menuPrefix.length), tab);
    }
    async shortcutPressed(command, tab) {
        if (command === editor)
            await this.toggleEditor(tab);
        const number = /^flow-(\d)$/.exec(command)?.[1];
        if (number === undefined)
            return;
        await this.host.ask('greet', {}).catch(ignore);
        const trigger = this.known.find(({ shortcut }) => shortcut === Number(number));
        if (trigger)
            await this.fire(trigger.name, tab);
        else
            this.ended({ name: chrome.i18n.getMessage('shortcut', number), failure: chrome.i18n.getMessage('noTrigger', number) });
    }
    async toggleEditor(tab) {
        try {
            this.policy.checkRunning();
            this.policy.check(tab?.url);
            await this.host.ask('edit', { tab_id: tab?.id?.toString() });
            if (this.lastRun?.name === '')
                this.ended(undefined);
        }
        catch (thrown) {
            this.ended({ name: '', failure: messageOf(thrown) });
        }
    }
    async fire(name, tab) {
        this.running++;
        this.changed();
        let failure;
        try {
            this.policy.checkRunning();
            if (this.policy.isOffLimits(tab?.url))
                throw this.policy.whyOffLimits();
            await this.host.ask('fire', { name, tab_id: /^(https?|file):/.test(tab?.url ?? '') ? tab?.id : undefined });
        }
        catch (thrown) {
            failure = messageOf(thrown);
        }
        this.running--;
        this.ended({ name, failure });
    }
    ended(run) {
        this.lastRun = run;
        this.changed();
    }
}
