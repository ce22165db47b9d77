// Finds out, in the isolated world, about the browser's prompts: those that prompts.js has dismissed, and one that blocks input.

import { elementAt } from './dom.js';
import { nextFrame } from './settle.js';

/** Resolves to a line for each prompt, as soon as there is one. @param {string} channel @returns {Promise<string>} */
export function nextPrompts(channel) {
  return new Promise(resolve => {
    const listening = new AbortController(), { signal } = listening;
    const take = () => performance.dispatchEvent(new CustomEvent(channel + ' take'));
    performance.addEventListener(channel + ' asked', take, { signal });
    performance.addEventListener(channel + ' taken', event => {
      const lines = String(/** @type {CustomEvent} */ (event).detail);
      if (!lines) return;
      listening.abort();
      resolve(lines);
    }, { signal });
    take();
  });
}

let moved = false;
const noteMove = () => moved = true;

/** Returns false if a mouse move to that point would not come to this document anyway. @param {number} x @param {number} y */
export function expectMove(x, y) {
  const hit = elementAt(x, y);
  moved = false;
  addEventListener('pointermove', noteMove, { capture: true, once: true });
  return !!hit && !hit.$matches('iframe,frame,embed,object,:disabled') && !document.pointerLockElement;
}

export async function missedMove() {
  await nextFrame();
  return !moved;
}
