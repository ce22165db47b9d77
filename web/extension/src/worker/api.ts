import type { Policy } from './policy.js';
import { Code, Refusal } from './protocol.js';

/** What a function's first argument names, where that must not be off limits. */
type Subject = 'tabs' | 'bookmark' | 'nothing';

/** The chrome.* functions that an engine may call. */
const allowed = new Map<string, Subject>(Object.entries<Subject>({
  'tabs.query': 'nothing',
  'tabs.get': 'tabs',
  'tabs.update': 'tabs',
  'tabs.remove': 'tabs',
  'tabs.move': 'tabs',
  'windows.get': 'nothing',
  'windows.create': 'nothing',
  'windows.update': 'nothing',
  'history.search': 'nothing',
  'bookmarks.getTree': 'nothing',
  'bookmarks.create': 'nothing',
  'bookmarks.remove': 'bookmark',
  'downloads.search': 'nothing',
}));

const addressMembers = ['url', 'pendingUrl', 'finalUrl', 'referrer'];
const opensItsAddress = /^(tabs|windows)\.(create|update)$/;

type Namespaces = Record<string, Record<string, ((...args: unknown[]) => Promise<unknown>) | undefined> | undefined>;

/** Calls a chrome.* function for an engine. Nothing about a site that is off limits goes in or comes out. */
export async function callApi(policy: Policy, method: string, args: unknown[]): Promise<unknown> {
  const subject = allowed.get(method);
  const [space = '', name = ''] = method.split('.');
  const namespace = (chrome as unknown as Namespaces)[space];
  if (subject === undefined || !namespace?.[name]) throw new Refusal(Code.unsupported, `the extension does not offer chrome.${method}`);
  for (const address of args.flatMap(addressesIn)) {
    if (opensItsAddress.test(method)) policy.check(address);
    else if (policy.isOffLimits(address)) throw policy.whyOffLimits();
  }
  if ((await subjectsOf(subject, args[0])).some(one => isHidden(policy, one))) throw policy.whyOffLimits();
  const result = await namespace[name](...args);
  if (isHidden(policy, result)) throw policy.whyOffLimits();
  return visiblePart(policy, result);
}

async function subjectsOf(subject: Subject, id: unknown): Promise<object[]> {
  switch (subject) {
    case 'tabs': {
      // Left out, the id would mean whichever tab the person is in.
      const ids = [id].flat();
      if (!ids.every(one => typeof one === 'number')) throw new Refusal(Code.invalid, "the first argument must be a tab's id");
      return Promise.all(ids.map(one => chrome.tabs.get(one)));
    }
    case 'bookmark':
      return chrome.bookmarks.get(id as string);
    case 'nothing':
      return [];
  }
}

function addressesIn(value: unknown): string[] {
  if (typeof value !== 'object' || value === null) return [];
  return addressMembers.flatMap(member => (value as Record<string, unknown>)[member]).filter(address => typeof address === 'string');
}

function isHidden(policy: Policy, value: unknown): boolean {
  return addressesIn(value).some(address => policy.isOffLimits(address));
}

function visiblePart(policy: Policy, value: unknown): unknown {
  if (Array.isArray(value)) return value.filter(member => !isHidden(policy, member)).map(member => visiblePart(policy, member));
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, visiblePart(policy, member)]));
}
