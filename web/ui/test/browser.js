// What the modules under test expect of a browser. ui_test.go puts this before each test file.

/** Stands in for the connection to deckhand. `last` is the newest one. */
export class FakeSocket {
  static last;
  sent = [];

  constructor() {
    FakeSocket.last = this;
  }

  send(text) {
    this.sent.push(JSON.parse(text));
  }

  close() {}

  /** The first message is the token, which opens the connection. */
  receive(message) {
    this.onmessage({ data: JSON.stringify(message) });
  }
}

function storage() {
  const items = new Map();
  return { getItem: name => items.get(name) ?? null, setItem: (name, value) => items.set(name, value) };
}

const globals = {
  location: new URL('http://127.0.0.1/ui/'), navigator: { language: 'en-US' }, localStorage: storage(), sessionStorage: storage(),
  WebSocket: FakeSocket,
};
for (const [name, value] of Object.entries(globals)) Object.defineProperty(globalThis, name, { value, configurable: true });

// Node has this only from version 21.
Map.groupBy ??= (items, keyOf) => items.reduce((map, item) => map.set(keyOf(item), [...map.get(keyOf(item)) ?? [], item]), new Map());
