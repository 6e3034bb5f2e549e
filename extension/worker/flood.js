// A page can log or stream without end, and all tabs share one queue in the browser. Events that only
// inform are rationed per tab. Dropping them spares the broker but not that queue, so a flood is also
// stopped at its source: the page's console is muted for a while, or, failing that, the tab detached.
import { ignore } from './failure.js';
import { post } from './link.js';

/** @import { CdpEvent } from './standing.js' */

const BURST = 2000;
const REFILL_PER_SECOND = 200;
const DETACH_AFTER_DROPPING = 10_000;
const MUTED_SECONDS = 30;

/** What each rationed event costs. Those of streams are far cheaper for Chrome. */
const COSTS = new Map([
  ['Console.messageAdded', 1],
  ['Log.entryAdded', 1],
  ['Runtime.consoleAPICalled', 1],
  ['Runtime.exceptionThrown', 1],
  ['Network.dataReceived', 0.1],
  ['Network.eventSourceMessageReceived', 0.1],
  ['Network.webSocketFrameReceived', 0.1],
  ['Network.webSocketFrameSent', 0.1],
]);

/**
 * The tabs that have spent anything lately. "overdrawn" and "muted" last until a second without drops.
 * @type {Map<number, {spent: number, dropped: number, overdrawn: number, muted: Set<string>}>}
 */
const accounts = new Map();

/**
 * Decides what becomes of an event.
 * @param {number} tabId
 * @param {CdpEvent} event
 * @returns {'pass' | 'drop' | 'detach'}
 */
export function ration(tabId, event) {
  const cost = COSTS.get(event.method);
  if (!cost) return 'pass';
  if (accounts.size === 0) setTimeout(settleAccounts, 1000);
  const account = accounts.get(tabId) ?? { spent: 0, dropped: 0, overdrawn: 0, muted: new Set() };
  accounts.set(tabId, account);
  if (account.spent < BURST) {
    account.spent += cost;
    return 'pass';
  }

  const source = `${event.session} ${event.body.executionContextId}`;
  if (event.method === 'Runtime.consoleAPICalled' && !account.muted.has(source)) {
    account.muted.add(source);
    mute(tabId, event);
  }
  account.dropped++;
  account.overdrawn += cost;
  if (account.overdrawn < DETACH_AFTER_DROPPING) return 'drop';
  account.overdrawn = 0;
  return 'detach';
}

function settleAccounts() {
  for (const [tabId, account] of accounts) {
    if (account.dropped > 0) {
      warn(tabId, `Tabwarden dropped ${account.dropped} console and stream events, which came too fast.`);
    } else {
      account.overdrawn = 0;
      account.muted.clear();
    }
    account.dropped = 0;
    account.spent -= REFILL_PER_SECOND;
    if (account.spent <= 0) accounts.delete(tabId);
  }
  if (accounts.size > 0) setTimeout(settleAccounts, 1000);
}

/**
 * @param {number} tabId
 * @param {CdpEvent} event
 */
function mute(tabId, { session, body }) {
  const params = { expression: `(${muteConsole})(${MUTED_SECONDS})`, contextId: body.executionContextId, silent: true };
  chrome.debugger.sendCommand({ tabId, sessionId: session }, 'Runtime.evaluate', params).catch(ignore);
  warn(tabId, `Tabwarden muted the page's console for ${MUTED_SECONDS} s, because it was flooded.`);
}

/**
 * Runs in the page.
 * @param {number} seconds
 */
function muteConsole(seconds) {
  const muted = () => {};
  for (const name of /** @type {const} */ (['debug', 'dir', 'error', 'info', 'log', 'table', 'trace', 'warn'])) {
    const original = console[name];
    if (original.name === muted.name) continue;
    console[name] = muted;
    setTimeout(() => {
      if (console[name] === muted) console[name] = original;
    }, seconds * 1000);
  }
}

/**
 * Puts a line into the tab's log.
 * @param {number} tabId
 * @param {string} text
 */
function warn(tabId, text) {
  const entry = { source: 'other', level: 'warning', text, timestamp: Date.now() };
  post({ tab: String(tabId), method: 'Log.entryAdded', body: { entry } });
}
