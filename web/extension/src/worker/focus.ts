import { ignore } from './protocol.js';

/** The browser brings a tab that a page opens to the front, even if that page is in the background. This undoes it. */
export class Focus {
  /** For each window, the tab in front and the one that was before it. */
  private readonly fronts = new Map<number, { now: number; before?: number }>();
  private window: { now: number; before?: number } = { now: chrome.windows.WINDOW_ID_NONE };

  async load(): Promise<void> {
    for (const open of await chrome.windows.getAll({ populate: true })) {
      const front = open.tabs?.find(tab => tab.active);
      if (front?.id !== undefined && !this.fronts.has(front.windowId)) this.tabActivated(front.windowId, front.id);
      if (open.focused && open.id !== undefined) this.windowFocused(open.id);
    }
  }

  tabActivated(windowId: number, tabId: number): void {
    this.fronts.set(windowId, { now: tabId, before: this.fronts.get(windowId)?.now });
  }

  windowFocused(windowId: number): void {
    if (windowId !== chrome.windows.WINDOW_ID_NONE && windowId !== this.window.now) {
      this.window = { now: windowId, before: this.window.now };
    }
  }

  windowClosed(windowId: number): void {
    this.fronts.delete(windowId);
  }

  /** Leaves things be if the person was looking at the opener: then the new tab is what they expect to see. */
  async giveBack(popupId: number, openerId: number): Promise<void> {
    const [popup, opener] = await Promise.all([chrome.tabs.get(popupId), chrome.tabs.get(openerId)]);
    const front = this.fronts.get(popup.windowId);
    const earlier = front?.now === popupId ? front.before : front?.now;
    if (popup.active && earlier !== undefined && earlier !== openerId) await chrome.tabs.update(earlier, { active: true }).catch(ignore);
    const earlierWindow = this.window.now === popup.windowId ? this.window.before : this.window.now;
    if (popup.windowId !== opener.windowId && earlierWindow !== undefined && !(opener.active && opener.windowId === earlierWindow)) {
      await chrome.windows.update(earlierWindow, { focused: true }).catch(ignore);
    }
  }
}
