// Uploads through a DataTransfer, for a tab in which DOM.setFileInputFiles may not read local files. Its events are not trusted.

import { announceChange } from './fields.js';

/** @type {DataTransfer} */
let transfer;
/** @type {Blob[]} */
let chunks = [];

export function beginUpload() {
  transfer = new DataTransfer();
  chunks = [];
}

/** @param {string} base64 */
export function addChunk(base64) {
  const binary = atob(base64), bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  chunks.push(new Blob([bytes]));
}

/** Makes a file of the chunks so far. @param {string} name @param {string} type @param {number} lastModified */
export function endFile(name, type, lastModified) {
  transfer.items.add(new File(chunks.splice(0), name, { type, lastModified }));
}

/** @param {HTMLInputElement} input */
export function setInputFiles(input) {
  input.files = transfer.files;
  announceChange(input);
}

/** @param {Element} el @param {string} type */
export function dispatchDrag(el, type) {
  const { x, y, width, height } = el.$getBoundingClientRect();
  el.dispatchEvent(
    new DragEvent(type, {
      bubbles: true, cancelable: true, composed: true, dataTransfer: transfer, clientX: x + width / 2, clientY: y + height / 2,
    }),
  );
}
