// Carries commands to a script that was written for mcp-chrome. This runs in the isolated world
// that such a script has, and reaches one in the page's own world by events.

/**
 * @typedef {(message: object, sender: object, respond: (data: unknown) => void) => unknown} Listener
 * @typedef {{inPage: boolean, listeners: Set<Listener>}} Injected
 */

const ANSWER_TIMEOUT = 10000;

/** Makes room for a new script. @param {boolean} inPage */
export function replace(inPage) {
  dispatchEvent(new CustomEvent('chrome-mcp:cleanup'));
  /** @type {Set<Listener>} */
  const listeners = new Set();
  const onMessage = { addListener: listeners.add.bind(listeners), removeListener: listeners.delete.bind(listeners) };
  Object.assign(globalThis, { injected: { inPage, listeners }, chrome: { runtime: { onMessage } } });
}

/** @param {string} action @param {unknown} payload */
export function send(action, payload) {
  const injected = /** @type {Injected | undefined} */ (Reflect.get(globalThis, 'injected'));
  if (!(injected?.listeners instanceof Set)) return { problem: 'absent' };
  const requestId = String(Math.random()), waiting = new AbortController();
  return new Promise(resolve => {
    setTimeout(resolve, ANSWER_TIMEOUT, { problem: 'silent' });
    addEventListener('chrome-mcp:response', event => {
      const { detail } = /** @type {CustomEvent} */ (event);
      if (detail?.requestId === requestId) resolve({ data: detail.data, error: detail.error ? String(detail.error) : '' });
    }, { signal: waiting.signal });
    if (injected.inPage || !injected.listeners.size) {
      dispatchEvent(new CustomEvent('chrome-mcp:execute', { detail: { action, payload, requestId } }));
      return;
    }
    const returned = [...injected.listeners].map(listener => listener({ action, payload }, {}, data => resolve({ data })));
    const promised = returned.find(value => value instanceof Promise);
    // As in an extension, a listener returns true if it will answer later.
    if (promised) promised.then(data => resolve({ data }), error => resolve({ error: String(error) }));
    else if (!returned.includes(true)) resolve({});
  }).finally(() => waiting.abort());
}
