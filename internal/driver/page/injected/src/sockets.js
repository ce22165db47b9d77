// Runs in the page's own world, and in workers, while writes are held. The browser blocks every WebSocket that has no approval,
// so this script is not what enforces that: it makes a socket wait for the answer, where it would otherwise fail.
// It asks by connecting to the same address with a mark in the query, which the driver sees and the browser always blocks.

/** @param {{channel: string, hidden: string[]}} options hidden names the globals to remove. */
export function holdSockets({ channel, hidden }) {
  // Without a word from the driver for this long, it has gone, and the page is left to itself.
  const DRIVER_TIMEOUT = 5000;
  for (const name of hidden) Reflect.deleteProperty(globalThis, name);
  // An event that is cancelled shows that this script runs here already.
  if (!('WebSocket' in globalThis) || !performance.dispatchEvent(new Event(channel, { cancelable: true }))) return;
  const Native = WebSocket, { CONNECTING, CLOSING, CLOSED, OPEN } = Native;
  /** @typedef {Parameters<WebSocket['send']>[0]} Message */
  const send = /** @type {(this: WebSocket, message: Message) => void} */ (Reflect.get(Native.prototype, 'send'));
  /** @type {Map<string, {timer: number, then: (isAllowed: boolean) => void}>} */
  const probes = new Map();
  /** @type {WeakMap<WebSocket, Message[]>} */
  const queues = new WeakMap();
  /** The sockets that may send. Until the driver acts here, all may. @type {WeakSet<WebSocket> | undefined} */
  let cleared;
  let hasDriver = true;

  /** @param {string} id @param {boolean} isAllowed */
  function settle(id, isAllowed) {
    const probe = probes.get(id);
    probes.delete(id);
    probe?.then(isAllowed);
  }

  /** Returns the address to connect to. @param {URL} address @param {(isAllowed: boolean) => void} then */
  function probeFor(address, then) {
    const id = Math.random().toString(36).slice(2), marked = new URL(address);
    marked.search += `${marked.search ? '&' : ''}${channel}=${id}`;
    const timer = setTimeout(() => {
      hasDriver &&= !probes.has(id);
      settle(id, true);
    }, DRIVER_TIMEOUT);
    probes.set(id, { timer, then });
    return marked;
  }

  performance.addEventListener(channel, event => {
    event.preventDefault();
    if (!(event instanceof CustomEvent)) return;
    const [verdict, id = ''] = String(event.detail).split(' ');
    hasDriver = true;
    clearTimeout(probes.get(id)?.timer);
    if (verdict === 'ask') cleared = new WeakSet();
    else if (verdict !== 'wait') settle(id, verdict === 'yes');
  });

  // For a socket that was open before the driver came, or that a person opened.
  Native.prototype.send = function (/** @type {Message} */ message) {
    if (!hasDriver || !cleared || cleared.has(this) || this.readyState !== OPEN) {
      send.call(this, message);
      return;
    }
    const queue = queues.get(this) ?? [];
    queues.set(this, queue);
    if (queue.push(message) > 1) return;
    new Native(probeFor(new URL(this.url), isAllowed => {
      queues.delete(this);
      if (!isAllowed) return;
      cleared?.add(this);
      for (const held of queue) send.call(this, held);
    })).close();
  };

  /** The object itself is the probe. It passes on the events of the real socket, once there is one. */
  class HeldSocket extends Native {
    /** @type {WebSocket | undefined} */
    #socket;
    /** @type {WebSocket['readyState']} */
    #state = CONNECTING;
    #address;

    /** @param {URL} address @param {string | string[]} [protocols] */
    constructor(address, protocols) {
      /** @type {(isAllowed: boolean) => void} */
      let onVerdict = () => undefined;
      super(probeFor(address, isAllowed => { onVerdict(isAllowed); }), protocols);
      super.close();
      this.#address = address.href.replace(/^http/, 'ws');
      for (const type of ['error', 'close']) {
        this.addEventListener(type, event => { if (event.isTrusted) event.stopImmediatePropagation(); }, true);
      }
      onVerdict = isAllowed => {
        if (this.#state !== CONNECTING) return;
        if (isAllowed) this.#connect(protocols);
        else this.#fail();
      };
    }

    /** @param {string | string[]} [protocols] */
    #connect(protocols) {
      const socket = this.#socket = new Native(this.#address, protocols);
      cleared?.add(socket);
      socket.binaryType = super.binaryType;
      socket.onopen = socket.onerror = ({ type }) => this.dispatchEvent(new Event(type));
      socket.onmessage = (/** @type {MessageEvent<unknown>} */ { data, origin }) =>
        this.dispatchEvent(new MessageEvent('message', { data, origin }));
      socket.onclose = ({ code, reason, wasClean }) => this.dispatchEvent(new CloseEvent('close', { code, reason, wasClean }));
    }

    #fail() {
      this.#state = CLOSED;
      this.dispatchEvent(new Event('error'));
      this.dispatchEvent(new CloseEvent('close', { code: 1006 }));
    }

    /** @override */
    get url() { return this.#address; }
    /** @override */
    get readyState() { return this.#socket?.readyState ?? this.#state; }
    /** @override */
    get protocol() { return this.#socket?.protocol ?? ''; }
    /** @override */
    get extensions() { return this.#socket?.extensions ?? ''; }
    /** @override */
    get bufferedAmount() { return this.#socket?.bufferedAmount ?? 0; }
    /** @override */
    get binaryType() { return super.binaryType; }
    /** @override */
    set binaryType(type) {
      super.binaryType = type;
      if (this.#socket) this.#socket.binaryType = type;
    }

    /** @override @param {Message} message */
    send(message) {
      if (this.readyState === CONNECTING) throw new DOMException('Still in CONNECTING state.', 'InvalidStateError');
      this.#socket?.send(message);
    }

    /** @override @param {number} [code] @param {string} [reason] */
    close(code, reason) {
      this.#socket?.close(code, reason);
      if (this.#socket || this.#state !== CONNECTING) return;
      this.#state = CLOSING;
      setTimeout(() => { this.#fail(); });
    }
  }

  globalThis.WebSocket = new Proxy(Native, {
    construct(_, /** @type {[string | URL, (string | string[])?]} */ [given, protocols], made) {
      const base = 'document' in globalThis ? document.baseURI : location.href;
      const address = URL.parse(given, base) ?? URL.parse(given);
      if (!hasDriver || !address) return /** @type {WebSocket} */ (Reflect.construct(Native, [given, protocols], made));
      // A page's subclass has to find its own methods first, and then ours.
      let own = /** @type {object} */ (made.prototype);
      if (own === Native.prototype) return new HeldSocket(address, protocols);
      while (![Native.prototype, HeldSocket.prototype, null].includes(/** @type {WebSocket} */ (Reflect.getPrototypeOf(own)))) {
        own = /** @type {object} */ (Reflect.getPrototypeOf(own));
      }
      Reflect.setPrototypeOf(own, HeldSocket.prototype);
      return /** @type {WebSocket} */ (Reflect.construct(HeldSocket, [address, protocols], made));
    },
  });
}
