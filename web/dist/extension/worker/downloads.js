import { ignore } from './protocol.js';
const matchLimit = 30_000;
const progressInterval = 500;
export class Downloads {
    host;
    claims = new Set();
    unclaimed = new Set();
    followed = new Map();
    constructor(host) {
        this.host = host;
    }
    claim(claim) {
        const item = [...this.unclaimed].findLast(one => isOf(claim, one));
        if (item) {
            this.unclaimed.delete(item);
            this.follow(item.id, claim);
        }
        else if (claim.suggestedFilename === undefined ||
            ![...this.followed.values()].some(other => other.claim.url === claim.url && other.claim.suggestedFilename === undefined)) {
            keepAWhile(this.claims, claim);
        }
    }
    created(item) {
        const claims = [...this.claims].filter(one => isOf(one, item));
        const claim = claims.find(one => one.suggestedFilename !== undefined) ?? claims[0];
        if (claim) {
            this.claims.delete(claim);
            this.follow(item.id, claim);
        }
        else if (this.host.links.size > 0) {
            keepAWhile(this.unclaimed, item);
        }
    }
    async report(id) {
        if (!this.followed.has(id))
            return;
        const [item] = await chrome.downloads.search({ id });
        const following = this.followed.get(id);
        if (!following)
            return;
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
    follow(id, claim) {
        const report = () => { this.report(id).catch(ignore); };
        this.followed.set(id, { claim, announced: false, poll: setInterval(report, progressInterval) });
        report();
    }
}
function isOf({ url }, item) {
    return [item.url, item.finalUrl].some(address => address === url || (address.startsWith('data:') && url.startsWith(address.slice(0, 1000))));
}
function keepAWhile(set, member) {
    set.add(member);
    setTimeout(() => set.delete(member), matchLimit);
}
