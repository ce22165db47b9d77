import { Code, Refusal } from './protocol.js';
const allowed = new Map(Object.entries({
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
export async function callApi(policy, method, args) {
    const subject = allowed.get(method);
    const [space = '', name = ''] = method.split('.');
    const namespace = chrome[space];
    if (subject === undefined || !namespace?.[name])
        throw new Refusal(Code.unsupported, `the extension does not offer chrome.${method}`);
    for (const address of args.flatMap(addressesIn)) {
        if (opensItsAddress.test(method))
            policy.check(address);
        else if (policy.isOffLimits(address))
            throw policy.whyOffLimits();
    }
    if ((await subjectsOf(subject, args[0])).some(one => isHidden(policy, one)))
        throw policy.whyOffLimits();
    const result = await namespace[name](...args);
    if (isHidden(policy, result))
        throw policy.whyOffLimits();
    return visiblePart(policy, result);
}
async function subjectsOf(subject, id) {
    switch (subject) {
        case 'tabs': {
            const ids = [id].flat();
            if (!ids.every(one => typeof one === 'number'))
                throw new Refusal(Code.invalid, "the first argument must be a tab's id");
            return Promise.all(ids.map(one => chrome.tabs.get(one)));
        }
        case 'bookmark':
            return chrome.bookmarks.get(id);
        case 'nothing':
            return [];
    }
}
function addressesIn(value) {
    if (typeof value !== 'object' || value === null)
        return [];
    return addressMembers.flatMap(member => value[member]).filter(address => typeof address === 'string');
}
function isHidden(policy, value) {
    return addressesIn(value).some(address => policy.isOffLimits(address));
}
function visiblePart(policy, value) {
    if (Array.isArray(value))
        return value.filter(member => !isHidden(policy, member)).map(member => visiblePart(policy, member));
    if (typeof value !== 'object' || value === null)
        return value;
    return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, visiblePart(policy, member)]));
}
