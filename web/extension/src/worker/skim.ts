import type { Policy } from './policy.js';
import { Code, ignore, Refusal } from './protocol.js';

const maxFrames = 10;

/**
 * Reads what a tab says, for search, without the debugger and without waking the tab.
 * `deckhand extension install` writes skim.js, from the script that the engine runs in its own browsers.
 */
export async function skim(policy: Policy, tabId: number): Promise<unknown[]> {
  const tab = await chrome.tabs.get(tabId);
  policy.check(tab.url);
  if (tab.incognito) throw new Refusal(Code.denied, 'what a private window shows is not indexed');
  if (tab.discarded || tab.frozen) throw new Refusal(Code.busy, 'the browser has put that tab to sleep');
  const frames = await chrome.webNavigation.getAllFrames({ tabId }) ?? [];
  const main = frames.find(frame => frame.frameId === 0);
  if (!main) throw new Refusal(Code.notFound, 'the tab shows no page');
  policy.check(main.url);
  // Other sites' frames are mostly advertisements.
  const own = frames.filter(frame => frame !== main && frame.url.startsWith(`${new URL(main.url).origin}/`)).slice(0, maxFrames);
  // A document's id, unlike a frame's, cannot come to mean a page that was not checked.
  const read = async ({ documentId }: { documentId: string }): Promise<unknown> =>
    (await chrome.scripting.executeScript({ target: { tabId, documentIds: [documentId] }, files: ['skim.js'], injectImmediately: true }))[0]
      ?.result;
  return Promise.all([read(main), ...own.map(frame => read(frame).catch(ignore))]);
}
