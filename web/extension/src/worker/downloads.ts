import type { Host } from './host.js';
import { ignore } from './protocol.js';

// The protocol and chrome.downloads tell of one download in either order, and only its address joins the two.
const matchLimit = 30_000;
const progressInterval = 500;

/** A download that an agent's tab has begun, or may begin. */
export interface Claim {
  link: number;
  frameId: string;
  url: string;
  suggestedFilename?: string;
}

/** Tells engines of the downloads that their tabs begin. The person's own stay unmentioned. */
export class Downloads {
  private readonly claims = new Set<Claim>();
  private readonly unclaimed = new Set<chrome.downloads.DownloadItem>();
  private readonly followed = new Map<number, { claim: Claim; announced: boolean; poll: number }>();

  constructor(private readonly host: Host) {}

  claim(claim: Claim): void {
    const item = [...this.unclaimed].findLast(one => isOf(claim, one));
    if (item) {
      this.unclaimed.delete(item);
      this.follow(item.id, claim);
    } else if (
      claim.suggestedFilename === undefined ||
      ![...this.followed.values()].some(other => other.claim.url === claim.url && other.claim.suggestedFilename === undefined)
    ) {
      keepAWhile(this.claims, claim);
    }
  }

  created(item: chrome.downloads.DownloadItem): void {
    const claims = [...this.claims].filter(one => isOf(one, item));
    const claim = claims.find(one => one.suggestedFilename !== undefined) ?? claims[0];
    if (claim) {
      this.claims.delete(claim);
      this.follow(item.id, claim);
    } else if (this.host.links.size > 0) {
      keepAWhile(this.unclaimed, item);
    }
  }

  async report(id: number): Promise<void> {
    if (!this.followed.has(id)) return;
    const [item] = await chrome.downloads.search({ id });
    const following = this.followed.get(id);
    if (!following) return;
    const { link, frameId, url } = following.claim;
    const state = { in_progress: 'inProgress', complete: 'completed', interrupted: 'canceled' }[item?.state ?? 'interrupted'];
    const suggestedFilename = following.claim.suggestedFilename ?? item?.filename.split(/[/\\]/).at(-1);
    const guid = `download-${String(id)}`;
    if (!following.announced && (suggestedFilename || state !== 'inProgress')) {
      following.announced = true;
      this.host.send(link, { method: 'Browser.downloadWillBegin', params: { guid, frameId, url, suggestedFilename } });
    }
    const params = { guid, state, receivedBytes: item?.bytesReceived, totalBytes: item?.totalBytes, filePath: item?.filename };
    this.host.send(link, { method: 'Browser.downloadProgress', params });
    if (state !== 'inProgress' || !this.host.links.has(link)) {
      clearInterval(following.poll);
      this.followed.delete(id);
    }
  }

  private follow(id: number, claim: Claim): void {
    const report = () => { this.report(id).catch(ignore); };
    // The browser has no event for bytes received.
    this.followed.set(id, { claim, announced: false, poll: setInterval(report, progressInterval) });
    report();
  }
}

function isOf({ url }: Claim, item: chrome.downloads.DownloadItem): boolean {
  // A long data: address is cut short in a download's record.
  return [item.url, item.finalUrl].some(
    address => address === url || (address.startsWith('data:') && url.startsWith(address.slice(0, 1000))),
  );
}

function keepAWhile<T>(set: Set<T>, member: T): void {
  set.add(member);
  setTimeout(() => set.delete(member), matchLimit);
}
