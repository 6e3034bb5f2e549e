// Events that describe a lasting state: an open dialog, a held request, a frame's session. Chrome
// sends each once, so a broker that connects later has to hear them from us.
import { KeptMap } from './kept.js';

/** @typedef {{tab: string, session?: string, method: string, body: any}} CdpEvent */

const MAX_PER_TAB = 500;
const DIALOG = 'dialog';

/** @type {KeptMap<number, Record<string, CdpEvent>>} has an entry for exactly the attached tabs */
export const standing = new KeptMap('standing');

/**
 * @param {number} tabId
 * @param {CdpEvent} event
 */
export function noteEvent(tabId, event) {
  switch (event.method) {
    case 'Page.javascriptDialogOpening':
      return begin(tabId, DIALOG, event);
    case 'Page.javascriptDialogClosed':
      return end(tabId, DIALOG);
    case 'Target.attachedToTarget':
      return begin(tabId, `session ${event.body.sessionId}`, event);
    case 'Target.detachedFromTarget':
      return end(tabId, `session ${event.body.sessionId}`);
    case 'Fetch.requestPaused':
      return begin(tabId, `request ${event.body.requestId}`, event);
  }
}

/**
 * @param {number} tabId
 * @param {string} method
 * @param {any} params
 */
export function noteCommand(tabId, method, params) {
  if (/^Fetch\.(continue|fail|fulfill)/.test(method)) end(tabId, `request ${params?.requestId}`);
}

/** @type {Set<{key: string, fail: (error: Error) => void}>} commands under way in frames' sessions */
const inFrames = new Set();

/**
 * Fails a command when its frame goes, after which Chrome would never answer it.
 * @template T
 * @param {string} sessionId
 * @param {Promise<T>} reply
 * @returns {Promise<T>}
 */
export function whileSessionLasts(sessionId, reply) {
  return new Promise((resolve, fail) => {
    const command = { key: `session ${sessionId}`, fail };
    inFrames.add(command);
    reply.then(resolve, fail).finally(() => inFrames.delete(command));
  });
}

/** @param {number} tabId */
export const hasDialog = (tabId) => DIALOG in (standing.get(tabId) ?? {});

/**
 * @param {number} tabId
 * @param {string} key
 * @param {CdpEvent} event
 */
function begin(tabId, key, event) {
  const events = standing.get(tabId);
  if (!events || (key !== DIALOG && Object.keys(events).length >= MAX_PER_TAB)) return;
  events[key] = event;
  standing.save();
}

/**
 * @param {number} tabId
 * @param {string} key
 */
function end(tabId, key) {
  for (const command of inFrames) {
    if (command.key === key && inFrames.delete(command)) command.fail(new Error('Detached while handling command.'));
  }
  const events = standing.get(tabId);
  if (!events?.[key]) return;
  delete events[key];
  for (const [inner, event] of Object.entries(events)) {
    if (`session ${event.session}` === key) end(tabId, inner);
  }
  standing.save();
}
