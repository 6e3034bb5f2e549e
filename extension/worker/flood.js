// A page can log or stream without end, and all tabs share one link. Events that only inform are
// rationed per tab; those that somebody may be waiting for never are.
import { post } from './link.js';

const WINDOW_MS = 1000;
const EVENTS_PER_WINDOW = 2000;
const RATIONED = new Set([
  'Console.messageAdded',
  'Log.entryAdded',
  'Network.dataReceived',
  'Network.eventSourceMessageReceived',
  'Network.webSocketFrameReceived',
  'Network.webSocketFrameSent',
  'Runtime.consoleAPICalled',
  'Runtime.exceptionThrown',
]);

/** @type {Map<number, number>} */
const counts = new Map();

/**
 * Reports whether an event may be passed on.
 * @param {number} tabId
 * @param {string} method
 */
export function withinRation(tabId, method) {
  if (!RATIONED.has(method)) return true;
  if (counts.size === 0) setTimeout(endWindow, WINDOW_MS);
  const count = (counts.get(tabId) ?? 0) + 1;
  counts.set(tabId, count);
  return count <= EVENTS_PER_WINDOW;
}

function endWindow() {
  for (const [tabId, count] of counts) {
    if (count <= EVENTS_PER_WINDOW) continue;
    const text = `Tabwarden dropped ${count - EVENTS_PER_WINDOW} console and stream events, which came too fast.`;
    const entry = { source: 'other', level: 'warning', text, timestamp: Date.now() };
    post({ tab: String(tabId), method: 'Log.entryAdded', body: { entry } });
  }
  counts.clear();
}
