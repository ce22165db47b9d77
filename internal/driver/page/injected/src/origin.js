// What needs the page's origin: its storage, and requests with its cookies.

const MAX_BODY_SIZE = 10 << 20;

/** @param {'local' | 'session'} area @param {'get' | 'set' | 'clear'} operation @param {string} key @param {string} value */
export function webStorage(area, operation, key, value) {
  try {
    const storage = area === 'local' ? localStorage : sessionStorage;
    if (operation === 'set') storage.setItem(key, value);
    if (operation === 'clear') storage.clear();
    const names = Array.from({ length: storage.length }, (_, i) => storage.key(i) ?? '');
    return { items: Object.fromEntries(names.map(name => [name, storage.getItem(name)])) };
  } catch (error) {
    return { problem: String(error) };
  }
}

/** Stops reading once it has more than is kept, since a body may have no end. @param {Response} response */
async function startOf(response) {
  const reader = response.body?.getReader(), pieces = [];
  for (let size = 0; reader && size <= MAX_BODY_SIZE;) {
    const { value } = await reader.read();
    if (!value) break;
    pieces.push(value);
    size += value.length;
  }
  await reader?.cancel();
  return new Blob(pieces);
}

/**
 * @param {string} address @param {string} method @param {Record<string, string>} headers @param {string | null} text
 * @param {boolean} inBase64 @param {number} timeout
 */
export async function request(address, method, headers, text, inBase64, timeout) {
  try {
    const body = inBase64 && text ? Uint8Array.from(atob(text), c => c.charCodeAt(0)) : text;
    const response = await fetch(address, { method, headers, body, credentials: 'include', signal: AbortSignal.timeout(timeout) });
    const answer = {
      status: response.status, statusText: response.statusText, url: response.url, headers: Object.fromEntries(response.headers),
    };
    const whole = await startOf(response), bytes = new Uint8Array(await whole.slice(0, MAX_BODY_SIZE).arrayBuffer());
    const cut = whole.size > MAX_BODY_SIZE;
    try {
      const charset = /charset="?([\w-]+)/i.exec(response.headers.get('content-type') ?? '')?.[1];
      return { ...answer, cut, body: new TextDecoder(charset, { fatal: true }).decode(bytes, { stream: cut }) };
    } catch {
      return { ...answer, cut, binary: true, body: btoa(Array.from(bytes, byte => String.fromCharCode(byte)).join('')) };
    }
  } catch (error) {
    return { problem: String(error) };
  }
}

/**
 * Sends one hop of a request, and returns the bytes of its answer. A redirect has the status 0.
 * @param {string} address @param {string} method @param {Record<string, string>} headers @param {string | null} encoded
 */
export async function send(address, method, headers, encoded) {
  try {
    const body = encoded ? Uint8Array.from(atob(encoded), c => c.charCodeAt(0)) : null;
    const response = await fetch(address, { method, headers, body, redirect: 'manual', cache: 'no-store', referrer: '/' });
    const bytes = new Uint8Array(await (await startOf(response)).arrayBuffer());
    let text = '';
    for (let at = 0; at < bytes.length; at += 8192) text += String.fromCharCode(...bytes.subarray(at, at + 8192));
    return { status: response.status, headers: Object.fromEntries(response.headers), body: btoa(text), cut: bytes.length > MAX_BODY_SIZE };
  } catch (error) {
    return { problem: String(error) };
  }
}
