// Shows the broker's view on the toolbar and in our pages, and passes on what the person does there.
import { ignore } from './failure.js';
import { linkStatus, notify, onLinkStatus } from './link.js';
import { describeTab } from './tab-events.js';
import { needsRestart } from './upgrade.js';

/**
 * These mirror broker/browser/view.go.
 * @typedef {{id: string, ref: string, shared: boolean, holder?: string, working: boolean}} TabView
 * @typedef {{from: 'person' | 'agent' | 'step', text: string, at: string}} ChatEntry
 * @typedef {{client: string, listening: boolean, entries: ChatEntry[] | null}} Chat
 * @typedef {{profile: string, paused: boolean, tabs: TabView[], chats: Chat[]}} View
 * @typedef {{kind: 'share' | 'unshare' | 'pause' | 'resume' | 'say', tabId?: number, client?: string, text?: string}} Gesture
 * @typedef {View & {status: import('./link.js').Status, needsRestart: boolean}} State
 */

const BADGES = {
  trouble: { text: '!', color: '#6b7280', title: 'badgeTrouble' },
  paused: { text: 'II', color: '#f5b014', title: 'badgePaused' },
  working: { text: 'AI', color: '#16a34a', title: 'badgeWorking' },
  shared: { text: '✓', color: '#4a50d8', title: 'badgeShared' },
  none: { text: '', color: '#6b7280', title: 'badgeNone' },
};
/** @typedef {keyof typeof BADGES} Badge */

/** @type {View} */
let view = { profile: '', paused: false, tabs: [], chats: [] };
/** @type {Set<chrome.runtime.Port>} */
const pages = new Set();
/** @type {Map<number | undefined, Badge>} what each tab shows; undefined stands for all other tabs */
const shown = new Map();

/** @returns {State} */
const state = () => ({ ...view, status: linkStatus(), needsRestart: needsRestart() });

/** @param {View} next */
export function display(next) {
  view = { ...next, tabs: next.tabs ?? [], chats: next.chats ?? [] };
  redraw();
}

function redraw() {
  for (const page of pages) page.postMessage(state());

  /** @type {Badge | undefined} */
  const overall = linkStatus() !== 'connected' ? 'trouble' : view.paused ? 'paused' : undefined;
  const tabs = new Map(view.tabs.map((tab) => [Number(tab.id), tab]));
  // A tab that once had a badge of its own no longer follows the general one.
  for (const tabId of new Set([undefined, ...shown.keys(), ...tabs.keys()])) {
    const tab = tabId === undefined ? undefined : tabs.get(tabId);
    showBadge(tabId, overall ?? (tab?.working ? 'working' : tab?.shared ? 'shared' : 'none'));
  }
}

/**
 * @param {number | undefined} tabId
 * @param {Badge} badge
 */
function showBadge(tabId, badge) {
  if (shown.get(tabId) === badge) return;
  shown.set(tabId, badge);
  const { text, color, title } = BADGES[badge];
  Promise.all([
    chrome.action.setBadgeText({ tabId, text }),
    chrome.action.setBadgeBackgroundColor({ tabId, color }),
    chrome.action.setTitle({ tabId, title: chrome.i18n.getMessage(title) }),
  ]).catch(ignore);
}

onLinkStatus(redraw);
chrome.tabs.onRemoved.addListener((tabId) => shown.delete(tabId));

// Chrome clears a tab's badge when the tab navigates.
chrome.webNavigation.onCommitted.addListener(({ tabId, frameId }) => {
  if (frameId === 0 && shown.delete(tabId)) redraw();
});

/** @param {Gesture} gesture */
async function passOn({ tabId, ...gesture }) {
  const tab = tabId === undefined ? undefined : await chrome.tabs.get(tabId).then(describeTab, ignore);
  notify('gesture', { gesture: { ...gesture, tab } });
}

// Only our own pages can get here: there are no content scripts, and nothing listens for outsiders.
chrome.runtime.onConnect.addListener((port) => {
  if (port.name !== 'view' || port.sender?.origin !== location.origin) return;
  pages.add(port);
  port.onDisconnect.addListener(() => pages.delete(port));
  port.onMessage.addListener(passOn);
  port.postMessage(state());
});
