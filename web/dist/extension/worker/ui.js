import { messageOf } from './protocol.js';
export async function joinUI(host, port) {
    if (port.name !== 'ui' || port.sender?.origin !== location.origin)
        return;
    const left = new Promise(resolve => { port.onDisconnect.addListener(resolve); });
    try {
        const link = await host.ask('ui', {});
        const send = host.tunnel(link, message => {
            if (message)
                port.postMessage(message);
            else
                port.disconnect();
        });
        void left.then(() => { send(null); });
        port.onMessage.addListener(send);
        port.postMessage({ opened: true });
    }
    catch (thrown) {
        port.postMessage({ problem: messageOf(thrown) });
        port.disconnect();
    }
}
