// The service worker. Every listener is added before anything is awaited, or the browser would not wake it for that event.
import { type Claim, Downloads } from './downloads.js';
import { joinUI } from './ui.js';
import { RequestBlocker } from './request_blocker.js';
import { Focus } from './focus.js';
import { Host } from './host.js';
import { Panel } from './panel.js';
import { Policy } from './policy.js';
import { ignore } from './protocol.js';
import { Relay } from './relay.js';
import { Tabs } from './tabs.js';
import { Triggers } from './triggers.js';
import { Userscripts } from './userscripts.js';

const changed = () => { panel.publish(); };
const policy = new Policy();
const blocker = new RequestBlocker(policy);
const focus = new Focus();
const host: Host = new Host({
  request: (link, request) => void relay.answer(link, request),
  hungUp: link => {
    for (const driven of tabs.all()) if (driven.link === link) tabs.release(driven);
  },
  triggers: known => {
    triggers.set(known);
    userscripts.sync().catch(ignore); // they may have changed while the host was away
  },
  changed,
});
const tabs = new Tabs(host, policy, blocker, changed);
const downloads = new Downloads(host);
const userscripts = new Userscripts(host);
const relay = new Relay(host, policy, blocker, tabs, downloads, focus, userscripts, changed);
const triggers = new Triggers(host, policy, changed);
const panel = new Panel(host, policy, tabs, triggers);

const ready = Promise.all([policy.load(), tabs.reset(), blocker.load(), focus.load()]);
const connect = () => void ready.then(() => { host.connect(); });

chrome.runtime.onConnect.addListener(port => void joinUI(host, port));
chrome.debugger.onEvent.addListener((source, method, params = {}) => {
  const driven = tabs.get(source.tabId);
  if (driven && method === 'Page.downloadWillBegin') downloads.claim({ ...params as unknown as Claim, link: driven.link });
  tabs.relay(source, method, params);
});
chrome.debugger.onDetach.addListener((source, reason) => {
  const driven = tabs.get(source.tabId);
  // The person clicked Cancel in the bar that says that the browser is being debugged.
  if (reason === 'canceled_by_user') void panel.obey({ order: 'stop' });
  else if (driven) void tabs.detached(driven);
});
chrome.webNavigation.onCreatedNavigationTarget.addListener(details => void relay.followPopup(details).catch(ignore));
chrome.webNavigation.onErrorOccurred.addListener(({ tabId, frameId, url, error }) => {
  if (frameId === 0 && error === 'net::ERR_BLOCKED_BY_CLIENT') void blocker.pageBlocked(tabId, url);
});
chrome.tabs.onCreated.addListener(({ id }) => void blocker.tabCreated(id ?? chrome.tabs.TAB_ID_NONE).catch(ignore));
chrome.tabs.onReplaced.addListener(tabId => void blocker.tabCreated(tabId).catch(ignore));
chrome.tabs.onRemoved.addListener(tabId => void blocker.tabClosed(tabId));
chrome.downloads.onCreated.addListener(item => { downloads.created(item); });
chrome.downloads.onChanged.addListener(({ id }) => void downloads.report(id));
chrome.tabs.onActivated.addListener(({ windowId, tabId }) => { focus.tabActivated(windowId, tabId); });
chrome.windows.onFocusChanged.addListener(windowId => { focus.windowFocused(windowId); });
chrome.windows.onRemoved.addListener(windowId => { focus.windowClosed(windowId); });
chrome.tabs.onUpdated.addListener((tabId, { title }) => {
  if (title !== undefined && tabs.get(tabId)) changed();
});

chrome.runtime.onConnect.addListener(port => { panel.admit(port, ready); });
chrome.contextMenus.onClicked.addListener(({ menuItemId }, tab) => void ready.then(() => triggers.menuChosen(String(menuItemId), tab)));
chrome.commands.onCommand.addListener((command, tab) => void ready.then(() => triggers.shortcutPressed(command, tab)));
chrome.runtime.onInstalled.addListener(({ reason }) => {
  if (reason === 'install') void chrome.tabs.create({ url: 'welcome.html' });
});

// These two wake the worker when the browser starts, and after anything has ended it.
chrome.runtime.onStartup.addListener(connect);
chrome.alarms.onAlarm.addListener(connect);
chrome.alarms.onAlarm.addListener(() => { userscripts.catchUp(); });
void chrome.alarms.create('connect', { periodInMinutes: 0.5 });
connect();
