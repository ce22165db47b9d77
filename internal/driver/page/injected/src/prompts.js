// Runs in the page's own world, and dismisses the browser's prompts before they open, as a person would with Cancel.
// CDP neither tells of them nor closes them, and while a modal one is open the browser drops all input to the tab.

import { replacePickers } from './file_pickers.js';

// A page that asks again at once must not spin, and an action waits for a timer this short.
const DISMISS_DELAY = 50;
const MAX_QUEUED = 20;

/**
 * @typedef {(native: () => unknown, args: unknown[]) => unknown} Handler
 * @typedef {(holder: string, name: string, handler: Handler) => void} Intercept
 * @typedef {(kind: string, detail?: string) => void} Tell
 * @param {{channel: string, shared: boolean, wraps: boolean, schemes: string}} options
 * In a shared browser, prompts are dismissed only while Go keeps renewing a lease. Without wraps, no function is replaced.
 */
export function dismissPrompts({ channel, shared, wraps, schemes }) {
  const { apply, get, set } = Reflect, Message = CustomEvent, Failure = DOMException, clock = performance, later = setTimeout;
  const now = clock.now.bind(clock), dispatch = clock.dispatchEvent.bind(clock);
  let leaseEnds = shared ? 0 : Infinity, queued = '', count = 0;
  const isOurs = () => now() < leaseEnds;

  // The isolated world may start later than the page asks, so it takes the queue when it is ready.
  /** @type {Tell} */
  const tell = (kind, detail = '') => {
    if (count < MAX_QUEUED) queued += `${kind} ${detail}\n`;
    count++;
    dispatch(new Message(channel + ' asked'));
  };
  clock.addEventListener(channel + ' take', () => {
    dispatch(new Message(channel + ' taken', { detail: queued }));
    queued = '';
    count = 0;
  });
  clock.addEventListener(channel + ' lease', event => leaseEnds = now() + Number(/** @type {CustomEvent} */ (event).detail));

  const webSchemes = schemes.split(' ');
  /** @type {EventTarget | undefined} */ (get(window, 'navigation'))?.addEventListener('navigate', event => {
    const { url } = /** @type {{url: string}} */ (get(event, 'destination'));
    if (!isOurs() || webSchemes.includes(url.slice(0, url.indexOf(':')))) return;
    event.preventDefault();
    tell('app', url);
  });
  if (!wraps) return;

  /** @type {Intercept} */
  const intercept = (holder, name, handler) => {
    const owner = /** @type {{prototype?: object} | undefined} */ (get(window, holder));
    const target = owner?.prototype && name in owner.prototype ? owner.prototype : owner;
    if (!target || !(name in target)) return;
    set(target, name, new Proxy(/** @type {() => unknown} */ (get(target, name)), {
      apply(original, self, args) {
        const native = () => /** @type {unknown} */ (apply(original, self, args));
        return isOurs() ? handler(native, args) : native();
      },
    }));
  };

  const pause = () => new Promise(done => later(done, DISMISS_DELAY));
  /** @param {string} kind @param {string} errorName @param {string} message */
  const refuse = async (kind, errorName, message) => {
    tell(kind);
    await pause();
    throw new Failure(message, errorName);
  };
  interceptSheets(intercept, refuse, tell);
  interceptPermissions(intercept, tell, pause, shared);
  replacePickers(intercept, tell);
  intercept('window', 'print', native => {
    tell('print');
    return shared ? undefined : native(); // with no window, it only sends its events
  });
}

/**
 * @param {Intercept} intercept @param {(kind: string, errorName: string, message: string) => Promise<never>} refuse @param {Tell} tell
 */
function interceptSheets(intercept, refuse, tell) {
  for (const name of ['get', 'create']) {
    intercept('CredentialsContainer', name, (native, args) => {
      const options = /** @type {Record<string, unknown> | undefined} */ (args[0]);
      // These two show nothing modal, and a conditional request stays open for as long as its sign-in form.
      if (options?.mediation === 'conditional' || options?.mediation === 'silent') return native();
      if (!options?.publicKey && !options?.identity && !options?.digital) return native();
      const kind = !options.publicKey ? 'identity' : name === 'get' ? 'passkey' : 'new-passkey';
      return refuse(kind, 'NotAllowedError', 'The operation either timed out or was not allowed.');
    });
  }
  intercept('MediaDevices', 'getDisplayMedia', () => refuse('screen', 'NotAllowedError', 'Permission denied'));
  intercept('PaymentRequest', 'show', () => refuse('payment', 'AbortError', 'User closed the Payment Request UI.'));
  intercept('Navigator', 'share', () => refuse('share', 'AbortError', 'Share canceled'));
  intercept('EyeDropper', 'open', () => refuse('color', 'AbortError', 'The user canceled the selection.'));
  const noDevice = () => refuse('device', 'NotFoundError', 'No device selected.');
  intercept('USB', 'requestDevice', noDevice);
  intercept('Bluetooth', 'requestDevice', noDevice);
  intercept('Serial', 'requestPort', noDevice);
  intercept('HID', 'requestDevice', () => {
    tell('device');
    return Promise.resolve([]);
  });
}

/**
 * A permission that is granted or denied already brings no prompt.
 * @param {Intercept} intercept @param {Tell} tell @param {() => Promise<unknown>} pause @param {boolean} shared
 */
function interceptPermissions(intercept, tell, pause, shared) {
  const query = navigator.permissions?.query.bind(navigator.permissions);
  /** @param {string[]} names */
  const dismissed = async names => {
    const paused = pause();
    const states = await Promise.all(names.map(name => query({ name: /** @type {PermissionName} */ (name) }).catch(() => null)));
    const asked = names.filter((_, i) => states[i]?.state === 'prompt');
    for (const name of asked) tell(name);
    if (asked.length) await paused;
    return asked.length > 0;
  };
  /** @param {string[]} names @param {() => unknown} native */
  const unlessDismissed = async (names, native) => {
    if (await dismissed(names)) throw new DOMException('Permission dismissed', 'NotAllowedError');
    return native();
  };

  intercept('MediaDevices', 'getUserMedia', (native, args) => {
    const wanted = /** @type {MediaStreamConstraints | undefined} */ (args[0]);
    return unlessDismissed([...wanted?.video ? ['camera'] : [], ...wanted?.audio ? ['microphone'] : []], native);
  });
  for (const name of ['read', 'readText']) intercept('Clipboard', name, native => unlessDismissed(['clipboard-read'], native));
  intercept('Navigator', 'requestMIDIAccess', native => unlessDismissed(['midi'], native));
  intercept('Notification', 'requestPermission', async (native, args) => {
    if (!await dismissed(['notifications'])) return native();
    /** @type {((state: string) => void) | undefined} */ (args[0])?.('default');
    return 'default';
  });

  /** @param {unknown} onError */
  const denyPosition = onError => {
    const members = { code: { value: GeolocationPositionError.PERMISSION_DENIED }, message: { value: 'User denied Geolocation' } };
    if (typeof onError === 'function') Reflect.apply(onError, undefined, [Object.create(GeolocationPositionError.prototype, members)]);
  };
  intercept('Geolocation', 'getCurrentPosition', (native, args) => {
    void dismissed(['geolocation']).then(was => was ? denyPosition(args[1]) : native());
  });
  // Its id is due at once, so the browser gets the call. One that is not shared denies it by itself.
  intercept('Geolocation', 'watchPosition', (native, args) => {
    const id = Number(native());
    void dismissed(['geolocation']).then(was => {
      if (!was || !shared) return;
      navigator.geolocation.clearWatch(id);
      denyPosition(args[1]);
    });
    return id;
  });
}
