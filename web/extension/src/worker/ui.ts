import type { Host } from './host.js';
import { messageOf } from './protocol.js';

/** Joins a page of the web application to a link of its own. A script in a web page has another origin, and is not heard. */
export async function joinUI(host: Host, port: chrome.runtime.Port): Promise<void> {
  if (port.name !== 'ui' || port.sender?.origin !== location.origin) return;
  const left = new Promise(resolve => { port.onDisconnect.addListener(resolve); });
  try {
    const link = await host.ask('ui', {}) as number;
    const send = host.tunnel(link, message => {
      if (message) port.postMessage(message);
      else port.disconnect();
    });
    void left.then(() => { send(null); });
    port.onMessage.addListener(send);
    port.postMessage({ opened: true });
  } catch (thrown) {
    port.postMessage({ problem: messageOf(thrown) });
    port.disconnect();
  }
}
