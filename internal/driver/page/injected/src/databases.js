// Reads and restores what an origin has stored, in the form of Playwright's storage state.

/**
 * @typedef {{key?: unknown, keyEncoded?: unknown, value?: unknown, valueEncoded?: unknown}} SavedRecord
 * @typedef {{name: string, keyPath?: string, keyPathArray?: string[]}} Keyed
 * @typedef {Keyed & {autoIncrement: boolean, records: SavedRecord[], indexes: (Keyed & {multiEntry: boolean,
 *   unique: boolean})[], omitted?: number}} SavedStore
 * @typedef {{name: string, version: number, stores: SavedStore[]}} SavedDatabase
 */

/** A store with more than this is a cache, not a login, and is kept empty. */
const MAX_RECORDS = 2000;
/** @type {Record<string, new (buffer: ArrayBuffer) => ArrayBufferView>} */
const TYPED_ARRAYS = {
  i8: Int8Array, ui8: Uint8Array, ui8c: Uint8ClampedArray, i16: Int16Array, ui16: Uint16Array, i32: Int32Array, ui32: Uint32Array,
  f32: Float32Array, f64: Float64Array, bi64: BigInt64Array, bui64: BigUint64Array,
};
/** @type {Record<string, unknown>} */
const SPECIALS = { undefined, null: null, NaN, Infinity, '-Infinity': -Infinity, '-0': -0 };

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
const answerTo = request => new Promise((resolve, reject) => {
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error ?? new Error('the request failed'));
});

/** @param {unknown} value @returns {value is Record<string, unknown>} */
const isPlainObject = value => typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;

/** @param {unknown} value @returns {boolean} */
function isJSON(value) {
  if (Array.isArray(value) || isPlainObject(value)) return Object.values(value).every(isJSON);
  return value === null || typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value);
}

/** @param {Uint8Array} bytes */
const toBase64 = bytes => btoa(Array.from(bytes, byte => String.fromCharCode(byte)).join(''));
/** @param {string} text */
const fromBase64 = text => Uint8Array.from(atob(text), c => c.charCodeAt(0)).buffer;

/** Throws on what has no saved form, such as a Blob or a CryptoKey. @param {unknown} value @returns {unknown} */
function encode(value) {
  const special = Object.keys(SPECIALS).find(name => Object.is(SPECIALS[name], value));
  if (special) return { v: special };
  if (typeof value === 'bigint') return { bi: String(value) };
  if (typeof value !== 'object') return value;
  if (value instanceof Date) return { d: value.toJSON() };
  if (value instanceof RegExp) return { r: { p: value.source, f: value.flags } };
  if (value instanceof ArrayBuffer) return { ab: { b: toBase64(new Uint8Array(value)) } };
  if (Array.isArray(value)) return { a: value.map(encode) };
  if (isPlainObject(value)) return { o: Object.entries(value).map(([k, v]) => ({ k, v: encode(v) })) };
  const kind = Object.entries(TYPED_ARRAYS).find(([, type]) => value instanceof type)?.[0];
  if (!kind || !ArrayBuffer.isView(value)) throw new TypeError('it cannot be saved');
  return { ta: { b: toBase64(new Uint8Array(value.buffer, value.byteOffset, value.byteLength)), k: kind } };
}

/**
 * @typedef {{v?: string, bi?: string, d?: string, r?: {p: string, f: string}, ab?: {b: string}, ta?: {b: string, k: string},
 *   a?: unknown[], o?: {k: string, v: unknown}[], id?: number, ref?: number}} Encoded
 * @param {unknown} saved @param {Map<number | undefined, unknown>} known @returns {unknown}
 */
function decode(saved, known = new Map()) {
  if (typeof saved !== 'object' || saved === null) return saved;
  const { v, bi, d, r, ab, ta, a, o, id, ref } = /** @type {Encoded} */ (saved);
  const type = ta && TYPED_ARRAYS[ta.k];
  if (v) return SPECIALS[v];
  if (bi) return BigInt(bi);
  if (d) return new Date(d);
  if (r) return new RegExp(r.p, r.f);
  if (ab) return fromBase64(ab.b);
  if (type) return new type(fromBase64(ta.b));
  if (ref !== undefined) return known.get(ref);
  const value = a ? a.map(item => decode(item, known)) : Object.fromEntries((o ?? []).map(member => [member.k, decode(member.v, known)]));
  known.set(id, value);
  return value;
}

/** @param {{name: string, keyPath: string | string[] | null}} keyed @returns {Keyed} */
function savedKeyPath({ name, keyPath }) {
  return Array.isArray(keyPath) ? { name, keyPathArray: keyPath } : keyPath === null ? { name } : { name, keyPath };
}

/** @param {IDBObjectStore} store @returns {Promise<[IDBValidKey[], unknown[]]>} */
async function entriesOf(store) {
  if (await answerTo(store.count()) > MAX_RECORDS) return [[], []];
  return Promise.all([answerTo(store.getAllKeys()), answerTo(/** @type {IDBRequest<unknown[]>} */ (store.getAll()))]);
}

/** @param {unknown} value @returns {SavedRecord | null} */
function savedValue(value) {
  try {
    return isJSON(value) ? { value } : { valueEncoded: encode(value) };
  } catch {
    return null;
  }
}

/** @param {IDBObjectStore} store @returns {Promise<SavedStore>} */
async function readStore(store) {
  const indexes = [...store.indexNames]
    .map(name => store.index(name))
    .map(index => ({ ...savedKeyPath(index), multiEntry: index.multiEntry, unique: index.unique }));
  const [keys, values] = await entriesOf(store);
  const records = values.flatMap((value, i) => {
    const key = store.keyPath !== null ? {} : isJSON(keys[i]) ? { key: keys[i] } : { keyEncoded: encode(keys[i]) };
    const saved = savedValue(value);
    return saved ? [{ ...key, ...saved }] : [];
  });
  const omitted = await answerTo(store.count()) - records.length || undefined;
  return { ...savedKeyPath(store), autoIncrement: store.autoIncrement, indexes, records, omitted };
}

/** @returns {Promise<SavedDatabase[]>} */
export async function readDatabases() {
  const saved = [];
  for (const { name = '' } of await indexedDB.databases()) {
    const database = await answerTo(indexedDB.open(name));
    try {
      const stores = await Promise.all(
        [...database.objectStoreNames].map(store => readStore(database.transaction(store).objectStore(store))),
      );
      saved.push({ name, version: database.version, stores });
    } finally {
      database.close();
    }
  }
  return saved;
}

/** @param {IDBOpenDBRequest} opening @param {SavedStore[]} stores */
function upgrade({ result: database, transaction }, stores) {
  for (const saved of stores) {
    const store = transaction && [...database.objectStoreNames].includes(saved.name)
      ? transaction.objectStore(saved.name)
      : database.createObjectStore(saved.name, { autoIncrement: saved.autoIncrement, keyPath: saved.keyPathArray ?? saved.keyPath });
    for (const index of saved.indexes) {
      if (![...store.indexNames].includes(index.name)) store.createIndex(index.name, index.keyPathArray ?? index.keyPath ?? '', index);
    }
  }
}

/** Replaces the records that `readStore` would save, and leaves the others. @param {IDBObjectStore} store @param {SavedRecord[]} records */
async function writeStore(store, records) {
  const [keys, values] = await entriesOf(store);
  keys.forEach((key, i) => {
    if (savedValue(values[i])) store.delete(key);
  });
  for (const record of records) {
    store.put(
      'value' in record ? record.value : decode(record.valueEncoded),
      /** @type {IDBValidKey} */ (record.key ?? decode(record.keyEncoded)),
    );
  }
}

/** @param {SavedDatabase} saved @param {number} existingVersion */
async function writeDatabase({ name, version, stores }, existingVersion) {
  const opening = indexedDB.open(name, Math.max(version, existingVersion));
  opening.onupgradeneeded = () => upgrade(opening, stores);
  const database = await answerTo(opening);
  try {
    const present = stores.filter(store => [...database.objectStoreNames].includes(store.name));
    if (!present.length) return;
    const transaction = database.transaction(present.map(store => store.name), 'readwrite');
    const committed = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error ?? new Error('the transaction failed'));
    });
    await Promise.all([committed, ...present.map(store => writeStore(transaction.objectStore(store.name), store.records))]);
  } finally {
    database.close();
  }
}

/**
 * @param {{localStorage: {name: string, value: string}[], indexedDB?: SavedDatabase[], clear?: boolean, removedItems?: string[],
 *   removedDatabases?: string[]}} patch
 */
export async function restoreStorage(patch) {
  if (patch.clear) localStorage.clear();
  for (const name of patch.removedItems ?? []) localStorage.removeItem(name);
  for (const { name, value } of patch.localStorage) localStorage.setItem(name, value);
  for (const name of patch.removedDatabases ?? []) await answerTo(indexedDB.deleteDatabase(name));
  for (const saved of patch.indexedDB ?? []) {
    const existing = (await indexedDB.databases()).find(database => database.name === saved.name);
    await writeDatabase(saved, existing?.version ?? 0);
  }
}
