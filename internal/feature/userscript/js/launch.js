/**
 * Starts a script when its time has come, and answers what send.js sends. Events carry the messages,
 * since they reach every world, the one that Chrome keeps for userscripts too.
 * @param {{channel: string, revision: string, runAt: string, css: string}} script
 * @param {() => Promise<unknown>} body
 */
export async function launch({ channel, revision, runAt, css }, body) {
  /** @param {string} name @param {object} message */
  const send = (name, message) => document.dispatchEvent(new CustomEvent(name, { cancelable: true, detail: JSON.stringify(message) }));
  const isFirst = send(channel, { kind: 'arrive', revision });
  if (!isFirst) return true;

  /** @returns {unknown[]} */
  const handlers = () => ['__userscript_onCommand', '__userscript_onCommand__'].map(name => Reflect.get(window, name));
  // Scripts that share a world share those names, so each keeps the handler that it set itself.
  let before = handlers();
  const newHandler = () => handlers().find((handler, i) => handler !== before[i]);
  /** @type {unknown} */
  let own;
  const sheet = new CSSStyleSheet(), life = new AbortController();
  document.addEventListener(channel, async event => {
    const message = JSON.parse(/** @type {CustomEvent<string>} */ (event).detail);
    if (message.kind === 'arrive' && message.revision === revision) return event.preventDefault();
    if (message.kind !== 'command') {
      sheet.disabled = true;
      return life.abort();
    }
    event.preventDefault();
    try {
      const handler = own ?? newHandler();
      send(message.replyTo, typeof handler === 'function' ? { result: await handler(message.action, message.payload) } : { deaf: true });
    } catch (error) {
      send(message.replyTo, { error: String(error) });
    }
  }, { signal: life.signal });

  if (runAt !== 'document_start' && document.readyState === 'loading') {
    await new Promise(parsed => document.addEventListener('DOMContentLoaded', parsed, { once: true }));
    // After the page's own listeners.
    if (runAt === 'document_idle') await new Promise(idle => setTimeout(idle));
  }
  if (css) {
    // A page's policy on inline styles does not apply to these.
    sheet.replaceSync(css);
    document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
  }
  before = handlers();
  const running = body();
  own = newHandler();
  // What it throws at once is reported to the caller; what it waits for is its own affair.
  await Promise.race([running, null]);
  running.then(() => own ??= newHandler());
  return true;
}
