// Builds files in the page, for a browser that lets us give it none from the disk.

/** @type {DataTransfer} */
let carried;
/** @type {Blob[]} */
let carriedPieces = [];

export function beginCarrying() {
  carried = new DataTransfer();
  carriedPieces = [];
}

/** @param {string} base64 */
export function carryPiece(base64) {
  const binary = atob(base64), bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  carriedPieces.push(new Blob([bytes]));
}

/** Joins the pieces so far. @param {string} name @param {string} type @param {number} lastModified */
export function carryFile(name, type, lastModified) {
  carried.items.add(new File(carriedPieces.splice(0), name, { type, lastModified }));
}

/** @param {HTMLInputElement} input */
export function giveCarried(input) {
  input.files = carried.files;
  input.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  input.dispatchEvent(new Event('change', { bubbles: true }));
}

/** @param {Element} el @param {string} type */
export function dragCarried(el, type) {
  const { x, y, width, height } = el.$getBoundingClientRect();
  el.dispatchEvent(new DragEvent(type, { bubbles: true, cancelable: true, composed: true, dataTransfer: carried, clientX: x + width / 2, clientY: y + height / 2 }));
}
