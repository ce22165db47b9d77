import type { Status } from '../status.js';
import type { Host, Trigger } from './host.js';
import type { Policy } from './policy.js';
import { ignore, messageOf } from './protocol.js';

const menuPrefix = 'trigger:';
/** The name of the visual editor's menu item, and of its shortcut. */
const editor = 'editor';

/** Starts flows and the visual editor from the context menu and from keyboard shortcuts, in the tab that the person is in. */
export class Triggers {
  running = 0;
  lastRun: Status['lastRun'];

  private known: Trigger[] = [];
  private building = Promise.resolve();

  constructor(private readonly host: Host, private readonly policy: Policy, private readonly changed: () => void) {}

  set(triggers: Trigger[]): void {
    this.known = triggers;
    this.building = this.building.then(async () => {
      await chrome.contextMenus.removeAll();
      chrome.contextMenus.create({
        id: editor, title: chrome.i18n.getMessage('editor'), contexts: ['all'], documentUrlPatterns: ['*://*/*', 'file:///*'],
      });
      for (const { name, menu } of triggers) {
        // A single & would mark the next letter as the item's access key.
        if (menu) chrome.contextMenus.create({ id: menuPrefix + name, title: menu.replaceAll('&', '&&'), contexts: ['all'] });
      }
    }).catch(ignore);
  }

  async menuChosen(item: string, tab?: chrome.tabs.Tab): Promise<void> {
    if (item === editor) await this.toggleEditor(tab);
    if (item.startsWith(menuPrefix)) await this.fire(item.slice(menuPrefix.length), tab);
  }

  async shortcutPressed(command: string, tab?: chrome.tabs.Tab): Promise<void> {
    if (command === editor) await this.toggleEditor(tab);
    const number = /^flow-(\d)$/.exec(command)?.[1];
    if (number === undefined) return;
    await this.host.ask('greet', {}).catch(ignore); // the key may be what has woken this worker
    const trigger = this.known.find(({ shortcut }) => shortcut === Number(number));
    if (trigger) await this.fire(trigger.name, tab);
    else this.ended({ name: chrome.i18n.getMessage('shortcut', number), failure: chrome.i18n.getMessage('noTrigger', number) });
  }

  private async toggleEditor(tab?: chrome.tabs.Tab): Promise<void> {
    try {
      this.policy.checkRunning();
      this.policy.check(tab?.url);
      await this.host.ask('edit', { tab_id: tab?.id?.toString() });
      if (this.lastRun?.name === '') this.ended(undefined);
    } catch (thrown) {
      this.ended({ name: '', failure: messageOf(thrown) });
    }
  }

  private async fire(name: string, tab?: chrome.tabs.Tab): Promise<void> {
    this.running++;
    this.changed();
    let failure: string | undefined;
    try {
      this.policy.checkRunning();
      if (this.policy.isOffLimits(tab?.url)) throw this.policy.whyOffLimits();
      // On one of the browser's own pages, the flow gets a tab of its own.
      await this.host.ask('fire', { name, tab_id: /^(https?|file):/.test(tab?.url ?? '') ? tab?.id : undefined });
    } catch (thrown) {
      failure = messageOf(thrown);
    }
    this.running--;
    this.ended({ name, failure });
  }

  private ended(run: Status['lastRun']): void {
    this.lastRun = run;
    this.changed();
  }
}
