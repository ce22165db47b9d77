/**
 * Sends a message to launch.js. The result is null if no script takes it.
 * @param {string} channel @param {object} message
 */
export function send(channel, message) {
  return new Promise(resolve => {
    const replyTo = `${channel} ${Math.random()}`;
    document.addEventListener(replyTo, event => resolve(JSON.parse(/** @type {CustomEvent<string>} */ (event).detail)), { once: true });
    const command = new CustomEvent(channel, { cancelable: true, detail: JSON.stringify({ ...message, replyTo }) });
    const isUnhandled = document.dispatchEvent(command);
    if (isUnhandled) resolve(null);
  });
}
