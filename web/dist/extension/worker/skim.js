import { Code, ignore, Refusal } from './protocol.js';
const maxFrames = 10;
export async function skim(policy, tabId) {
    const tab = await chrome.tabs.get(tabId);
    policy.check(tab.url);
    if (tab.incognito)
        throw new Refusal(Code.denied, 'what a private window shows is not indexed');
    if (tab.discarded || tab.frozen)
        throw new Refusal(Code.busy, 'the browser has put that tab to sleep');
    const frames = await chrome.webNavigation.getAllFrames({ tabId }) ?? [];
    const main = frames.find(frame => frame.frameId === 0);
    if (!main)
        throw new Refusal(Code.notFound, 'the tab shows no page');
    policy.check(main.url);
    const own = frames.filter(frame => frame !== main && frame.url.startsWith(`${new URL(main.url).origin}/`)).slice(0, maxFrames);
    const read = async ({ documentId }) => (await chrome.scripting.executeScript({ target: { tabId, documentIds: [documentId] }, files: ['skim.js'], injectImmediately: true }))[0]
        ?.result;
    return Promise.all([read(main), ...own.map(frame => read(frame).catch(ignore))]);
}
