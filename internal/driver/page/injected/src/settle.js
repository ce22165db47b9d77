// Waits for the page to settle after input: its timers, frames, changes and animations.

import { forgetChanges, looksBusy, noteChanges, nothingChanged, refreshesSoon } from './busy.js';
import { closestDrawn, focused, rootsOf } from './dom.js';
import { forgetMutations, noteMutations } from './mutations.js';
import { forgetProgress, noteProgress } from './progress.js';

/** The event name that timers.js answers to; set when the script is installed. */
const timerChannel = { name: '' };
const MAX_ANIMATION_MS = 1000;
const MAX_ROUNDS = 4;
// Libraries bring a pop-up in over several frames, with a pause between the steps.
const MAX_ROUNDS_WHILE_DRAWING = 16;
const BUSY_TIMEOUT = 4500;
// A frame that is scrolled out of sight, or a hidden tab, draws no frames.
const FRAME_TIMEOUT = 100;
// The browser lets a page run this many frames ahead of the screen.
const FRAMES_TO_SCREEN = 4;
const DRAW_TIMEOUT = 2000;
const MOVES = /transform|translate|scale|rotate|left|right|top|bottom|inset|width|height|margin|offset|grid/i;
const REVEALS = /opacity|visibility|clip|display/i;

/** @type {Timers | null} */
let lastTimers = null;
let changes = 0;
let restructured = false;
const observer = new MutationObserver(records => {
  changes++;
  noteMutations(records);
  noteChanges(records);
  noteProgress(records);
  restructured ||= records.some(record => record.type === 'attributes' || [...record.addedNodes].some(node => node instanceof Element));
});
const OBSERVED = { subtree: true, childList: true, attributes: true, attributeOldValue: true, characterData: true };

/** @param {string} name */
export function useTimerChannel(name) {
  timerChannel.name = name;
}

/**
 * @typedef {{timer: number, frame: boolean, later: boolean, drawsAlways: boolean, readsBodies: boolean}} Timers
 * Talks to timers.js in the page's own world. Without it, the answer is null.
 * @param {'watch' | 'rest' | 'ask'} message @returns {Timers | null}
 */
function askTimers(message) {
  /** @type {Timers | null} */
  let answer = null;
  /** @param {Event} event */
  const listener = event => {
    const [timer, frame, later, drawsAlways, readsBodies] = String(/** @type {CustomEvent} */ (event).detail).split(' ');
    answer = {
      timer: Number(timer), frame: frame === 'true', later: later === 'true', drawsAlways: drawsAlways === 'true',
      readsBodies: readsBodies === 'true',
    };
  };
  performance.addEventListener(timerChannel.name + '!', listener);
  performance.dispatchEvent(new CustomEvent(timerChannel.name, { detail: message }));
  performance.removeEventListener(timerChannel.name + '!', listener);
  return lastTimers = answer;
}

/** Whether it is known that the page has read no response's body since it began to be watched. */
export const ignoresBodies = () => lastTimers?.readsBodies === false;

export function nextTask() {
  return new Promise(done => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => { port1.close(); done(undefined); };
    port2.postMessage(0);
  });
}

/** @param {number} ms */
const sleep = ms => new Promise(done => setTimeout(done, ms));

export async function nextFrame() {
  await Promise.race([new Promise(requestAnimationFrame), sleep(FRAME_TIMEOUT)]);
  await nextTask();
}

/**
 * A frame in another process draws nothing while it is out of sight, and is told late that it no longer is.
 * @param {Element} el
 */
export async function drawn(el) {
  /** @type {IntersectionObserver | undefined} */
  let sight;
  const shown = async () => {
    await new Promise(done =>
      (sight = new IntersectionObserver(entries => entries.some(entry => entry.isIntersecting) && done(undefined))).observe(el),
    );
    for (let frames = window === top ? 0 : FRAMES_TO_SCREEN; frames > 0; frames--) await new Promise(requestAnimationFrame);
  };
  await Promise.race([shown(), sleep(DRAW_TIMEOUT)]);
  sight?.disconnect();
}

/** Call just before input is sent. @param {Element | null} target */
export function beginWatching(target) {
  restructured = false;
  forgetMutations();
  forgetChanges();
  forgetProgress();
  observer.observe(document, OBSERVED);
  const root = (target ?? focused())?.$getRootNode();
  if (root instanceof ShadowRoot) observer.observe(root, OBSERVED);
  askTimers('watch');
}

export function stopWatching() {
  observer.disconnect();
  askTimers('rest');
}

/** Waits for the short timers that the input has started. @param {number} least @param {number} limit both in ms */
export const awaitTimers = (least, limit) => sleep(Math.max(least, Math.min((askTimers('ask')?.timer ?? -1) + 1, limit)));

/** Scrolling wakes observers and listeners only in the next frame. */
export function noteScroll() {
  restructured = true;
}

/** @param {Animation} animation @param {RegExp} properties */
function animates({ effect }, properties) {
  return effect instanceof KeyframeEffect &&
    effect.getKeyframes().some(frame => Object.keys(frame).some(key => !/^(computedO|o)ffset$|color/i.test(key) && properties.test(key)));
}

/** The milliseconds until an animation ends, which may be Infinity. @param {Animation} animation */
function remaining(animation) {
  const left = Number(animation.effect?.getComputedTiming().endTime) - Number(animation.currentTime);
  return animation.playState === 'running' && animation.timeline === document.timeline ? left / Math.abs(animation.playbackRate) : 0;
}

/** Whether an animation that will end is moving the element. @param {Element} el */
export function isAnimated(el) {
  return closestDrawn(el, outer => outer.$getAnimations().some(animation => {
    const left = remaining(animation);
    return left > 0 && left < Infinity && animates(animation, MOVES);
  })) !== null;
}

/** Those that may show or hide something. A change of colour on hover does not, nor does a ripple. */
function revealingAnimations() {
  // A document does not list the animations inside its shadow roots.
  const root = focused()?.$getRootNode(), roots = root instanceof ShadowRoot ? rootsOf(root) : [];
  return [document, ...roots].flatMap(scope => scope.$getAnimations()).filter(animation => {
    const left = remaining(animation), effect = animation.effect;
    if (!(left > 0 && left <= MAX_ANIMATION_MS && effect instanceof KeyframeEffect) || effect.pseudoElement) return false;
    return (
      (effect.target?.hasChildNodes() || Number(effect.target?.clientHeight) > 200) &&
      (animates(animation, MOVES) || animates(animation, REVEALS))
    );
  });
}

/**
 * Resolves once the page has settled, or after limit ms.
 * @param {number} limit @param {boolean} loaded The document is new, and was not being watched.
 * @param {boolean} pressed The input was a press that changed no field, and so ought to bring something about.
 */
export async function rest(limit, loaded, pressed) {
  const deadline = performance.now() + BUSY_TIMEOUT;
  await waitUntilQuiet(limit, loaded);
  // A long timer usually takes a message away again. Behind a spinner, or when a press has shown
  // nothing else, it brings the result.
  while (
    performance.now() < deadline &&
    ((loaded && refreshesSoon()) || (askTimers('ask')?.later && ((pressed && nothingChanged()) || looksBusy(loaded))))
  ) {
    await nextChange(FRAME_TIMEOUT);
    await waitUntilQuiet(Math.min(limit, deadline - performance.now()), false);
  }
}

/** @param {number} limit @param {boolean} loaded */
export async function waitUntilQuiet(limit, loaded) {
  const deadline = performance.now() + limit;
  if (loaded) {
    if (!document.scripts.length && !document.body?.$hasAttribute('onload')) return;
    observer.observe(document, OBSERVED);
    restructured = true;
  }
  for (let rounds = 0, maxRounds = MAX_ROUNDS; rounds < maxRounds && performance.now() < deadline;) {
    const before = changes;
    let timers = askTimers('ask');
    if (restructured || !timers || timers.frame || maxRounds > MAX_ROUNDS) {
      restructured = false;
      await nextFrame();
    } else await nextTask();
    timers = askTimers('ask');
    if (timers?.frame && !timers.drawsAlways) maxRounds = MAX_ROUNDS_WHILE_DRAWING;
    const left = deadline - performance.now(), animations = revealingAnimations();
    if (timers && timers.timer >= 0) await sleep(Math.min(timers.timer + 1, left));
    else if (animations.length) {
      await Promise.race([Promise.allSettled(animations.map(animation => animation.finished)), sleep(Math.min(left, MAX_ANIMATION_MS))]);
    } else if (changes === before && (!timers?.frame || timers.drawsAlways && rounds > 1)) return;
    else {
      rounds++;
      continue;
    }
    rounds += animations.length ? 1 : 0;
  }
}

/**
 * Resolves on the next change to the document. CSS, scrolling and other frames change things
 * without one, so it also resolves after limit ms.
 * @param {number} limit
 */
export async function nextChange(limit) {
  /** @type {MutationObserver | undefined} */
  let once;
  await Promise.race([new Promise(done => (once = new MutationObserver(done)).observe(document, OBSERVED)), sleep(limit)]);
  once?.disconnect();
  await nextFrame();
}
