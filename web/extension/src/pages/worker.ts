import { type Order, type Status, statusPort } from '../status.js';

/** Calls show with the status, now and whenever it changes, and returns what gives the worker an order. */
export function watchStatus(show: (status: Status) => void): (order: Order) => void {
  let port: chrome.runtime.Port;
  const connect = () => {
    port = chrome.runtime.connect({ name: statusPort });
    port.onMessage.addListener(show);
    // Connecting wakes a worker that has ended.
    port.onDisconnect.addListener(() => setTimeout(connect, chrome.runtime.lastError ? 1000 : 0));
  };
  connect();
  return order => { port.postMessage(order); };
}
