// Weibo. It has been tested against a stand-in only, never the live site.

import type { API } from 'deckhand';
import { addAccount } from './account';
import { NAME } from './ajax';
import { addReading } from './reading';
import { addWriting } from './writing';

export default function (api: API) {
  const site = api.createSite({
    name: NAME,
    url: 'https://weibo.com/',
    // Its scripts, pictures and sign-in.
    domains: ['weibo.cn', 'weibocdn.com', 'sina.cn', 'sina.com.cn', 'sinaimg.cn', 'sinajs.cn'],
    files: ['read'],
    pace: { calls: 3000, writes: 20_000, afterBlock: 600_000 },
  });
  addAccount(site);
  addReading(site);
  addWriting(site);
}
