// Tells the broker how tabs change.
import { isAttached } from './debugger.js';
import { ignore } from './failure.js';
import { activate, undoIntrusion } from './focus.js';
import { KeptMap, restored } from './kept.js';
import { linkStatus, notify } from './link.js';

/**
 * Which tab's page opened which. A tab's own openerTabId will not do: Chrome sets it to the active tab.
 * @type {KeptMap<number, number>}
 */
const openers = new KeptMap('openers');

/** @param {chrome.tabs.Tab} tab */
export function describeTab(tab) {
  return {
    id: String(tab.id),
    window: String(tab.windowId),
    group: tab.groupId < 0 ? undefined : String(tab.groupId),
    opener: openers.get(tab.id ?? chrome.tabs.TAB_ID_NONE)?.toString(),
    url: tab.url || tab.pendingUrl || 'about:blank',
    title: tab.title,
    active: tab.active,
    discarded: tab.discarded,
  };
}

/** @type {Promise<unknown>} */
let reports = Promise.resolve().then(restored);

/**
 * Keeps reports in the order of their events, though some must first ask Chrome about the tab.
 * @param {() => unknown} report
 */
function inOrder(report) {
  reports = reports.then(report).catch(ignore);
}

/** @param {number | undefined} tabId */
function reportChange(tabId) {
  if (tabId === undefined || linkStatus() !== 'connected') return;
  inOrder(async () => notify('tabChanged', { tab: describeTab(await chrome.tabs.get(tabId)) }));
}

chrome.webNavigation.onCreatedNavigationTarget.addListener(({ tabId, sourceTabId }) => {
  const opened = chrome.tabs.get(tabId);
  inOrder(async () => {
    const tab = await opened;
    openers.set(tabId, sourceTabId);
    openers.save();
    const restoredActive = isAttached(sourceTabId) && undoIntrusion(tab, sourceTabId);
    notify('tabOpened', { tab: describeTab({ ...tab, active: tab.active && !restoredActive }) });
  });
});

chrome.tabs.onUpdated.addListener((_, change, tab) => {
  if (['url', 'title', 'groupId', 'discarded'].some((field) => field in change)) {
    inOrder(() => notify('tabChanged', { tab: describeTab(tab) }));
  }
});

chrome.tabs.onActivated.addListener(({ tabId, windowId }) => {
  reportChange(activate(windowId, tabId));
  reportChange(tabId);
});

chrome.tabs.onAttached.addListener(reportChange);

chrome.tabs.onReplaced.addListener((added, removed) => {
  inOrder(() => notify('tabReplaced', { id: String(removed), replacement: String(added) }));
  reportChange(added);
});

chrome.tabs.onRemoved.addListener((tabId) => {
  inOrder(() => {
    if (openers.delete(tabId)) openers.save();
    notify('tabClosed', { id: String(tabId) });
  });
});
