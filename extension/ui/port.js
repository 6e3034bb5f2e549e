const RECONNECT_MS = 50;

/**
 * Keeps a port open to the worker. Opening it anew starts a worker that has stopped.
 * @param {string} name
 * @param {(message: any) => void} hear
 * @returns {(message: object) => void} a function that sends to the worker
 */
export function holdPort(name, hear) {
  /** @type {chrome.runtime.Port} */
  let port;
  (function open() {
    port = chrome.runtime.connect({ name });
    port.onMessage.addListener(hear);
    port.onDisconnect.addListener(() => {
      void chrome.runtime.lastError; // Reading it keeps it off the extension's page of errors.
      setTimeout(open, RECONNECT_MS);
    });
  })();
  return (message) => port.postMessage(message);
}
