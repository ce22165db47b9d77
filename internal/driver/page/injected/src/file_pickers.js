// The File System Access pickers, which CDP can only cancel. In their place a file input opens its chooser, which CDP can answer,
// and whatever the page writes becomes a download. No file on the disk is ever changed.

/** @typedef {{accept?: Record<string, string | string[]>}} FileType */
/** @typedef {{multiple?: boolean, suggestedName?: string, types?: FileType[]}} PickerOptions */
/** @typedef {(file: File) => void} Save */
/** @typedef {FileSystemFileHandle | FileSystemDirectoryHandle} Handle */

const MAX_DOWNLOAD_START = 60000;

/** @param {import('./prompts.js').Intercept} intercept @param {import('./prompts.js').Tell} tell */
export function replacePickers(intercept, tell) {
  /** @type {Save} */
  const save = file => {
    const link = document.createElement('a');
    link.href = URL.createObjectURL(file);
    link.download = file.name;
    tell('download');
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), MAX_DOWNLOAD_START);
  };
  /** Where the browser allows no picker, it throws its own error. @param {string} name @param {(options: PickerOptions) => unknown} pick */
  const replace = (name, pick) =>
    intercept('window', name, (native, args) => mayPick() ? pick(/** @type {PickerOptions | undefined} */ (args[0]) ?? {}) : native());

  replace('showOpenFilePicker', async ({ multiple }) => (await choose({ multiple: !!multiple })).map(file => fileHandle(file, save)));
  replace('showDirectoryPicker', async () => {
    const files = await choose({ webkitdirectory: true });
    return folderHandle(files[0]?.webkitRelativePath.split('/')[0] ?? '', files, 1, save);
  });
  replace('showSaveFilePicker', ({ suggestedName, types }) => {
    const extension = Object.values(types?.[0]?.accept ?? {}).flat()[0] ?? '', name = suggestedName || 'download';
    tell('save');
    return Promise.resolve(fileHandle(new File([], name.includes('.') ? name : name + extension), save));
  });
}

function mayPick() {
  try {
    return navigator.userActivation.isActive && top?.origin === origin;
  } catch {
    return false; // the top frame has another origin
  }
}

/** @param {{multiple?: boolean, webkitdirectory?: boolean}} settings @returns {Promise<File[]>} */
function choose(settings) {
  return new Promise((resolve, reject) => {
    const input = Object.assign(document.createElement('input'), { type: 'file' }, settings);
    input.onchange = () => resolve([...input.files ?? []]);
    input.oncancel = () => reject(new DOMException('The user aborted a request.', 'AbortError'));
    input.click();
  });
}

/**
 * The members go on a prototype, so that a page which stores the handle in IndexedDB gets no error.
 * @template {Handle} T @param {T} prototype @param {object} members @returns {T}
 */
function handle(prototype, members) {
  const granted = () => Promise.resolve('granted');
  const isSameEntry = (/** @type {unknown} */ other) => Promise.resolve(other === made);
  const common = { queryPermission: granted, requestPermission: granted, isSameEntry };
  const shared = /** @type {object} */ (Object.create(prototype, Object.getOwnPropertyDescriptors({ ...common, ...members })));
  const made = /** @type {T} */ (Object.create(shared));
  return made;
}

/** @param {File} file @param {Save} save */
function fileHandle(file, save) {
  return handle(FileSystemFileHandle.prototype, {
    kind: 'file',
    name: file.name,
    getFile: () => Promise.resolve(file),
    /** @param {FileSystemCreateWritableOptions} [options] */
    createWritable: options => Promise.resolve(writable(options?.keepExistingData ? file : new Blob(), content => {
      file = new File([content], file.name, { type: file.type });
      save(file);
    })),
  });
}

/** @param {Blob} content @param {(content: Blob) => void} onClose */
function writable(content, onClose) {
  let position = 0;
  /** @param {number} size */
  const resized = size => size > content.size ? new Blob([content, new Uint8Array(size - content.size)]) : content.slice(0, size);
  /** @param {FileSystemWriteChunkType} chunk */
  const write = chunk => {
    const isData = typeof chunk !== 'object' || chunk instanceof Blob || !('type' in chunk);
    const command = /** @type {WriteParams} */ (isData ? { type: 'write', data: chunk } : chunk);
    position = command.position ?? position;
    if (command.type === 'truncate') {
      content = resized(command.size ?? 0);
      position = Math.min(position, content.size);
    } else if (command.type === 'write') {
      const data = new Blob([command.data ?? '']);
      content = new Blob([resized(position), data, content.slice(position + data.size)]);
      position += data.size;
    }
  };
  const stream = new WritableStream({ write, close: () => onClose(content) });
  /** @param {FileSystemWriteChunkType} chunk */
  const send = chunk => {
    const writer = stream.getWriter(), written = writer.write(chunk);
    writer.releaseLock();
    return written;
  };
  return Object.assign(stream, {
    write: send,
    seek: (/** @type {number} */ to) => send({ type: 'seek', position: to }),
    truncate: (/** @type {number} */ size) => send({ type: 'truncate', size }),
  });
}

/**
 * @param {string} name @param {File[]} files all that lie below it @param {number} depth the parts of their paths that lead to it
 * @param {Save} save @returns {FileSystemDirectoryHandle}
 */
function folderHandle(name, files, depth, save) {
  /** @type {Map<string, Handle>} */
  const children = new Map();
  for (const [child, below] of Map.groupBy(files, file => file.webkitRelativePath.split('/')[depth] ?? '')) {
    const file = below.find(({ webkitRelativePath }) => webkitRelativePath.split('/').length === depth + 1);
    children.set(child, file ? fileHandle(file, save) : folderHandle(child, below, depth + 1, save));
  }
  /** @param {string} kind @param {(name: string) => Handle} create */
  const getter = (kind, create) => (/** @type {string} */ child, /** @type {{create?: boolean} | undefined} */ options) => {
    if (options?.create && !children.has(child)) children.set(child, create(child));
    const found = children.get(child);
    if (found?.kind === kind) return Promise.resolve(found);
    return Promise.reject(new DOMException(`There is no such ${kind}.`, found ? 'TypeMismatchError' : 'NotFoundError'));
  };
  /** @param {'entries' | 'keys' | 'values'} part */
  const lister = part => async function* () {
    yield* await Promise.resolve([...children[part]()]);
  };
  return handle(FileSystemDirectoryHandle.prototype, {
    kind: 'directory',
    name,
    entries: lister('entries'), keys: lister('keys'), values: lister('values'), [Symbol.asyncIterator]: lister('entries'),
    getFileHandle: getter('file', child => fileHandle(new File([], child), save)),
    getDirectoryHandle: getter('directory', child => folderHandle(child, [], 0, save)),
    removeEntry: () => Promise.reject(new DOMException('The folder is read-only.', 'NoModificationAllowedError')),
  });
}
