// Reads back the files that an input was given.

/** @type {{input: HTMLInputElement, files: File[] | null} | null} */
let watched = null;

/** An input that is in no document, so the page gets none of its events. */
export function detachedFileInput() {
  const input = /** @type {HTMLInputElement} */ (document.createElementNS('http://www.w3.org/1999/xhtml', 'input'));
  input.type = 'file';
  input.multiple = true;
  return input;
}

/** Keeps the files from the input event, since many pages empty the input in their handler. @param {HTMLInputElement} input */
export function watchFiles(input) {
  const watch = watched = { input, files: /** @type {File[] | null} */ (null) };
  input.addEventListener('input', () => watch.files = [...input.files ?? []], { capture: true, once: true });
}

/** The same files as before bring no event, so they are read from the input. */
export function receivedFiles() {
  const files = watched?.files ?? [...watched?.input.files ?? []];
  watched = null;
  return Promise.all(files.map(async file => ({ size: file.size, readable: await isReadable(file) })));
}

/** A file that the browser cannot open has the size 0, and only reading it tells it from an empty one. @param {File} file */
function isReadable(file) {
  return (file.size ? file.slice(0, 1) : file).arrayBuffer().then(() => true, () => false);
}

const FOLDER_TIMEOUT = 3000;
let folderArrival = Promise.resolve(false);

/** Returns whether the input takes a folder. @param {HTMLInputElement} input */
export function watchFolder(input) {
  folderArrival = new Promise(resolve => {
    input.addEventListener('input', () => resolve(true), { capture: true, once: true });
    // The same folder as before brings no event.
    setTimeout(() => resolve(!!input.files?.length), FOLDER_TIMEOUT);
  });
  return input.webkitdirectory;
}

export const folderArrived = () => folderArrival;
