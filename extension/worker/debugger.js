// CDP through chrome.debugger. A tab is attached on its first command.
import { noteDownload } from './downloads.js';
import { Failure, ignore, textOf } from './failure.js';
import { ration } from './flood.js';
import { restored } from './kept.js';
import { linkStatus, notify, onLinkStatus, post } from './link.js';
import { hasDialog, noteCommand, noteEvent, standing, whileSessionLasts } from './standing.js';

const ATTACH_TIMEOUT_MS = 10_000;
const ABANDONED_AFTER_MS = 30_000;

/**
 * The attachments that the present connection has used. Commands wait on one shared promise, whose
 * callbacks run in the order in which they were added, and that keeps the commands in order.
 * @type {Map<number, Promise<void>>}
 */
const claimed = new Map();
/** @type {Map<number, Promise<void>>} detachments under way */
const leaving = new Map();
/** Set if the person cancelled debugging while no broker could hear it. */
let cancelledUnheard = false;
let abandonment = setTimeout(detachAbandoned, ABANDONED_AFTER_MS);

/** @param {number} tabId */
export const isAttached = (tabId) => standing.has(tabId);

/**
 * @param {number} tabId
 * @param {string} method
 * @param {Record<string, unknown>} [params]
 * @param {string} [sessionId]
 */
export async function send(tabId, method, params, sessionId) {
  await (claimed.get(tabId) ?? claim(tabId));
  noteCommand(tabId, method, params);
  const reply = chrome.debugger.sendCommand({ tabId, sessionId }, method, params);
  return (await (sessionId ? whileSessionLasts(sessionId, reply) : reply)) ?? {};
}

/** @param {number} tabId */
function claim(tabId) {
  const attachment = new Promise((resolve, reject) => {
    const deadline = setTimeout(reject, ATTACH_TIMEOUT_MS, 'the tab did not respond in time');
    attach(tabId)
      .then(resolve, reject)
      .finally(() => clearTimeout(deadline));
  }).catch((error) => {
    if (claimed.get(tabId) === attachment) claimed.delete(tabId);
    throw new Failure('attach', textOf(error));
  });
  claimed.set(tabId, attachment);
  return attachment;
}

/** @param {number} tabId */
async function attach(tabId) {
  await leaving.get(tabId);
  // A discarded tab has no page, and would take commands without ever answering them.
  if ((await chrome.tabs.get(tabId)).discarded) await revive(tabId);
  /** @type {Record<string, import('./standing.js').CdpEvent>} */
  let events = {};
  try {
    await chrome.debugger.attach({ tabId }, '1.3');
  } catch (error) {
    // Chrome says this only of our own attachment, from an earlier connection.
    if (!textOf(error).includes('already attached')) throw error;
    events = standing.get(tabId) ?? events;
  }
  standing.set(tabId, events);
  standing.save();
  Object.values(events).forEach(post);
}

/**
 * Loads a discarded tab again, and gives it a while to finish.
 * @param {number} tabId
 */
async function revive(tabId) {
  const loaded = Promise.withResolvers();
  /** @type {(id: number, change: {status?: string}) => void} */
  const onUpdated = (id, { status }) => id === tabId && status === 'complete' && loaded.resolve(undefined);
  chrome.tabs.onUpdated.addListener(onUpdated);
  setTimeout(loaded.resolve, ATTACH_TIMEOUT_MS / 2);
  chrome.tabs.reload(tabId).catch(loaded.resolve);
  await loaded.promise;
  chrome.tabs.onUpdated.removeListener(onUpdated);
}

/**
 * Detaches after the commands that came before, and before those that come after.
 * @param {number} tabId
 */
export async function detach(tabId, reason = 'detached_by_client') {
  const before = claimed.get(tabId) ?? leaving.get(tabId) ?? Promise.resolve();
  claimed.delete(tabId);
  const left = before.catch(ignore).then(async () => {
    await chrome.debugger.detach({ tabId }).catch(ignore);
    announceEnd(tabId, reason);
    if (leaving.get(tabId) === left) leaving.delete(tabId);
  });
  leaving.set(tabId, left);
  await left;
}

/**
 * @param {number} tabId
 * @param {string} reason
 */
function announceEnd(tabId, reason) {
  if (!standing.delete(tabId)) return;
  standing.save();
  post({ tab: String(tabId), method: 'Inspector.detached', body: { reason } });
}

/** Frees the tabs that no broker has come back for. Only an attachment can answer an open dialog. */
function detachAbandoned() {
  for (const tabId of standing.keys()) {
    if (linkStatus() !== 'connected' || !(claimed.has(tabId) || hasDialog(tabId))) detach(tabId);
  }
}

let wasConnected = false;
onLinkStatus((status) => {
  if (wasConnected) {
    claimed.clear();
    clearTimeout(abandonment);
    abandonment = setTimeout(detachAbandoned, ABANDONED_AFTER_MS);
  }
  wasConnected = status === 'connected';
  if (cancelledUnheard) reportCancel();
});

function reportCancel() {
  cancelledUnheard = linkStatus() !== 'connected';
  notify('gesture', { gesture: { kind: 'cancel' } });
}

// An event can be what wakes the worker, and is then noted once the worker's memory is back.
const ready = Promise.resolve().then(restored);

chrome.debugger.onEvent.addListener(({ tabId, sessionId }, method, body = {}) => {
  if (tabId === undefined) return;
  const event = { tab: String(tabId), session: sessionId, method, body };
  const verdict = ration(tabId, event);
  if (verdict === 'detach') detach(tabId, 'flooded');
  if (verdict !== 'pass') return;
  if (method === 'Page.downloadWillBegin') noteDownload(/** @type {{guid: string, url: string}} */ (body));
  if (claimed.has(tabId) || leaving.has(tabId)) post(event);
  ready.then(() => noteEvent(tabId, event));
});

chrome.debugger.onDetach.addListener(async ({ tabId }, reason) => {
  await ready;
  if (tabId === undefined || !isAttached(tabId)) return;
  // Cancel ends every attachment. The broker hears of it first, so that it does not attach again.
  const cancelled = reason === 'canceled_by_user';
  if (cancelled) reportCancel();
  for (const ended of cancelled ? [...standing.keys()] : [tabId]) {
    claimed.delete(ended);
    announceEnd(ended, reason);
  }
});
