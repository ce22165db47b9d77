import { statusPort } from '../status.js';
export function watchStatus(show) {
    let port;
    const connect = () => {
        port = chrome.runtime.connect({ name: statusPort });
        port.onMessage.addListener(show);
        port.onDisconnect.addListener(() => setTimeout(connect, chrome.runtime.lastError ? 1000 : 0));
    };
    connect();
    return order => { port.postMessage(order); };
}
