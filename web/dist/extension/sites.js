export const maxSites = 1000;
export function hostOf(address) {
    try {
        return new URL(address.replace(/^(blob|filesystem|view-source):/i, '')).hostname.replace(/\.$/, '');
    }
    catch {
        return '';
    }
}
export function parseSite(typed) {
    const host = hostOf('http://' + typed.trim().replace(/^[a-z]+:\/\//i, '').replace(/^\*?\./, ''));
    return /^([a-z0-9_-]+(\.[a-z0-9_-]+)*|\[[0-9a-f:]+\])$/.test(host) && host.length <= 253 ? host.replace(/^www\.(?=.+\.)/, '') : '';
}
export function siteOf(sites, address) {
    const host = hostOf(address);
    return sites.find(site => host === site || host.endsWith('.' + site));
}
