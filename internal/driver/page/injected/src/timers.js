// Runs in the page's own world, since nothing else can see that a click started a timer, as every debounced search does,
// or that an answer is being read. It adds no global, and leaves the callbacks untouched.

/** @param {string} channel the event name that settle.js asks on */
export function trackTimers(channel) {
  const MAX_DELAY = 999, MAX_DELAY_WHILE_BUSY = 4000;
  const { apply, deleteProperty } = Reflect, { max } = Math, { keys, create } = Object, Answer = CustomEvent, clock = performance;
  const now = clock.now.bind(clock), dispatch = clock.dispatchEvent.bind(clock);
  let watchedUntil = 10000, frameWanted = false, lastFrameAt = -Infinity, drawsAlways = true, readsBodies = false;
  /** When each watched timer is due, by its id. @type {Record<string, number>} */
  let due = create(null);
  /** The same for longer ones, which matter only while the page says that it is busy. @type {Record<string, number>} */
  let later = create(null);
  /**
   * For each delay: its last timer, and how often one followed another that had run.
   * @type {Record<string, {id: unknown, due: number, repeats: number}>}
   */
  const loops = create(null);

  /**
   * @param {`${'set' | 'clear'}${'Timeout' | 'Interval'}` | 'requestAnimationFrame'} name
   * @param {(result: unknown, args: unknown[]) => void} note
   */
  const observe = (name, note) => Reflect.set(window, name, new Proxy(window[name], {
    apply(native, self, /** @type {unknown[]} */ args) {
      const result = /** @type {unknown} */ (apply(native, self, args));
      note(result, args);
      return result;
    },
  }));

  const delayOf = (/** @type {unknown[]} */ args) => typeof args[1] === 'number' || typeof args[1] === 'string' ? max(+args[1] | 0, 0) : 0;
  const isInInput = () => window.event?.isTrusted && window.event instanceof UIEvent;

  observe('setTimeout', (id, args) => {
    const delay = delayOf(args), at = now();
    if (delay > MAX_DELAY_WHILE_BUSY) return;
    // A timer that keeps setting itself again is a clock or a poll, and never ends.
    const last = loops[delay], follows = last && last.due <= at && at - last.due < 1000;
    const repeats = !last || isInInput() ? 0 : follows ? last.repeats + 1 : last.due > at ? last.repeats : 0;
    loops[delay] = { id, due: at + delay, repeats };
    if (at < watchedUntil && repeats < 3) (delay <= MAX_DELAY ? due : later)[String(id)] = at + delay;
  });
  // An interval that the input's own handler starts is a debounce too, until its first tick.
  observe('setInterval', (id, args) => {
    if (now() < watchedUntil && delayOf(args) <= MAX_DELAY && isInInput()) due[String(id)] = now() + delayOf(args);
  });
  for (const name of /** @type {const} */ (['clearTimeout', 'clearInterval'])) {
    observe(name, (_, args) => {
      if (typeof args[0] !== 'number') return;
      deleteProperty(due, args[0]);
      deleteProperty(later, args[0]);
    });
  }
  observe('requestAnimationFrame', () => {
    frameWanted = true;
    lastFrameAt = now();
  });
  // The browser is late to end a request whose body nobody reads, or never does.
  for (const name of ['json', 'text', 'arrayBuffer', 'blob', 'bytes', 'formData', 'body']) {
    const member = Object.getOwnPropertyDescriptor(Response.prototype, name), part = member?.get ? 'get' : 'value';
    if (!member) continue;
    Object.defineProperty(Response.prototype, name, {
      [part]: new Proxy(/** @type {() => unknown} */ (Reflect.get(member, part)), {
        apply(native, self, args) {
          readsBodies = true;
          return /** @type {unknown} */ (apply(native, self, args));
        },
      }),
    });
  }

  clock.addEventListener(channel, event => {
    const message = /** @type {CustomEvent} */ (event).detail, at = now();
    if (message !== 'ask') {
      due = create(null);
      later = create(null);
      readsBodies = false;
      // A loop with no timer pending may be only the same input's doing, several times over.
      for (const delay of keys(loops)) {
        const loop = loops[delay];
        if (loop && loop.due < at && message === 'watch') loop.repeats = 0;
      }
      drawsAlways = at - lastFrameAt < 40;
      watchedUntil = message === 'watch' ? at + 30000 : 0;
    }
    // A timer stays listed until one answer after it was due, so that it has run by the next.
    let wait = -1;
    for (const id of keys(due)) {
      const left = (due[id] ?? 0) - at;
      wait = max(wait, left, 0);
      if (left <= -1) deleteProperty(due, id);
    }
    const ids = keys(later);
    let pending = false;
    for (let i = 0; i < ids.length; i++) pending ||= (later[ids[i] ?? ''] ?? 0) > at;
    dispatch(new Answer(channel + '!', { detail: `${wait} ${frameWanted} ${pending} ${drawsAlways} ${readsBodies}` }));
    frameWanted = false;
  });
}
