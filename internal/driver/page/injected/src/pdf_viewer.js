// Asks Chrome's PDF viewer for the file that it shows. A second request could be refused or do harm, as for the answer
// to a form, and a blob's address may have been revoked. The names are those of chrome/browser/resources/pdf.

/** The viewer hands over no more than this at a time. */
const MAX_BLOCK_SIZE = 16_000_000;
const POLL_INTERVAL = 20;

/**
 * @typedef {object} Viewer
 * @property {string} [loadState_]
 * @property {number} [docLength_]
 * @property {boolean} [showPasswordDialog_]
 * @property {{getSaveDataBlock?(type: string, offset: number, size: number): Promise<Block>}} [currentController]
 * @typedef {{dataToSave: ArrayBuffer, totalFileSize: number}} Block
 */

const findViewer = () => /** @type {Viewer | undefined} */ (document.getElementsByTagName('pdf-viewer')[0]);

/** @param {ArrayBuffer} buffer @returns {Promise<string>} */
function toBase64(buffer) {
  const reader = new FileReader();
  reader.readAsDataURL(new Blob([buffer]));
  return new Promise(done => reader.onload = () => done(String(reader.result).replace(/^[^,]*,/, '')));
}

/** @param {number} timeout */
export async function viewerState(timeout) {
  for (const deadline = performance.now() + timeout; ; await new Promise(done => setTimeout(done, POLL_INTERVAL))) {
    const viewer = findViewer();
    const state = { pages: viewer?.docLength_ ?? 0, needsPassword: !!viewer?.showPasswordDialog_, failed: viewer?.loadState_ === 'failed' };
    if (viewer?.loadState_ === 'success' || state.needsPassword || state.failed || performance.now() > deadline) return state;
  }
}

/** The size is 0 for the first block, whose answer tells it. @param {number} offset @param {number} size */
export async function viewerBlock(offset, size) {
  const viewer = findViewer();
  const block = await viewer?.currentController?.getSaveDataBlock?.('ORIGINAL', offset, Math.min(size - offset, MAX_BLOCK_SIZE));
  return block && { size: size || block.totalFileSize, data: await toBase64(block.dataToSave) };
}

/** For a browser whose viewer cannot be asked. The cache usually still has the file. @param {number} maxSize */
export async function fetchShown(maxSize) {
  const response = await fetch(location.href, { cache: 'force-cache', credentials: 'include' }), data = await response.arrayBuffer();
  return { size: data.byteLength, data: response.ok && data.byteLength <= maxSize ? await toBase64(data) : '' };
}
