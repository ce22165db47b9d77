import { ignore } from './protocol.js';
export class Focus {
    fronts = new Map();
    window = { now: chrome.windows.WINDOW_ID_NONE };
    async load() {
        for (const open of await chrome.windows.getAll({ populate: true })) {
            const front = open.tabs?.find(tab => tab.active);
            if (front?.id !== undefined && !this.fronts.has(front.windowId))
                this.tabActivated(front.windowId, front.id);
            if (open.focused && open.id !== undefined)
                this.windowFocused(open.id);
        }
    }
    tabActivated(windowId, tabId) {
        this.fronts.set(windowId, { now: tabId, before: this.fronts.get(windowId)?.now });
    }
    windowFocused(windowId) {
        if (windowId !== chrome.windows.WINDOW_ID_NONE && windowId !== this.window.now) {
            this.window = { now: windowId, before: this.window.now };
        }
    }
    windowClosed(windowId) {
        this.fronts.delete(windowId);
    }
    async giveBack(popupId, openerId) {
        const [popup, opener] = await Promise.all([chrome.tabs.get(popupId), chrome.tabs.get(openerId)]);
        const front = this.fronts.get(popup.windowId);
        const earlier = front?.now === popupId ? front.before : front?.now;
        if (popup.active && earlier !== undefined && earlier !== openerId)
            await chrome.tabs.update(earlier, { active: true }).catch(ignore);
        const earlierWindow = this.window.now === popup.windowId ? this.window.before : this.window.now;
        if (popup.windowId !== opener.windowId && earlierWindow !== undefined && !(opener.active && opener.windowId === earlierWindow)) {
            await chrome.windows.update(earlierWindow, { focused: true }).catch(ignore);
        }
    }
}
