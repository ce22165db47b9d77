// The two ways to deckhand. Both carry the messages of internal/front/ui.

/** Why there is no connection: the link is used up, deckhand has stopped, or the extension cannot start it. */
export interface Loss {
  kind: 'link' | 'stopped' | 'host';
  detail?: string;
}

interface Listener {
  opened(): void;
  message(message: unknown): void;
  lost(loss: Loss): void;
}

export interface Wire {
  send(message: object): void;
  close(): void;
}

export const inExtension = location.protocol === 'chrome-extension:';

const unknownKey = 4001;

/** The token is this tab's alone: another tab at the same address, as an agent might open, has none. */
function openSocket(listener: Listener): Wire {
  const code = /^#key=(\w+)/.exec(location.hash)?.[1];
  if (code) history.replaceState(null, '', location.pathname);
  const socket = new WebSocket(new URL('socket', location.href.replace(/^http/, 'ws')));
  socket.onopen = () => { socket.send(code ?? sessionStorage.getItem('token') ?? ''); };
  socket.onmessage = (greeting: MessageEvent<string>) => {
    sessionStorage.setItem('token', greeting.data);
    socket.onmessage = ({ data }: MessageEvent<string>) => { listener.message(JSON.parse(data)); };
    listener.opened();
  };
  socket.onclose = closing => { listener.lost({ kind: closing.code === unknownKey ? 'link' : 'stopped' }); };
  return {
    send(message) { socket.send(JSON.stringify(message)); },
    close() {
      socket.onclose = null;
      socket.close();
    },
  };
}

/** The worker first says how it went, and then passes messages on. */
function openPort(listener: Listener): Wire {
  const port = chrome.runtime.connect({ name: 'ui' });
  let loss: Loss = { kind: 'stopped' };
  port.onMessage.addListener((message: { opened?: true; problem?: string }) => {
    if (message.opened) listener.opened();
    else if (message.problem === undefined) listener.message(message);
    else loss = { kind: 'host', detail: message.problem };
  });
  port.onDisconnect.addListener(() => { listener.lost(loss); });
  return { send(message) { port.postMessage(message); }, close() { port.disconnect(); } };
}

export const open = inExtension ? openPort : openSocket;
