export const maxSites = 1000;

/** The host of an address, or '' if it has none. A blob belongs to the site that made it. */
export function hostOf(address: string): string {
  try {
    return new URL(address.replace(/^(blob|filesystem|view-source):/i, '')).hostname.replace(/\.$/, '');
  } catch {
    return '';
  }
}

/** Reduces "Bank.example", "*.bank.example" or "https://www.bank.example/login" to "bank.example", or gives ''. */
export function parseSite(typed: string): string {
  const host = hostOf('http://' + typed.trim().replace(/^[a-z]+:\/\//i, '').replace(/^\*?\./, ''));
  return /^([a-z0-9_-]+(\.[a-z0-9_-]+)*|\[[0-9a-f:]+\])$/.test(host) && host.length <= 253 ? host.replace(/^www\.(?=.+\.)/, '') : '';
}

/** The one of these sites that an address is on, or below. */
export function siteOf(sites: readonly string[], address: string): string | undefined {
  const host = hostOf(address);
  return sites.find(site => host === site || host.endsWith('.' + site));
}
