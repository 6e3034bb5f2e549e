// What the broker does with tabs, windows and groups. Only showTab moves the focus.
import { send } from './debugger.js';
import { ignore } from './failure.js';
import { describeTab } from './tab-events.js';

const CLOSE_TIMEOUT_MS = 3000;

/** @param {chrome.windows.Window} window */
const isNormal = (window) => window.type === 'normal' && !window.incognito;

const lastFocusedWindow = () => chrome.windows.getLastFocused({ windowTypes: ['normal'] }).catch(ignore);

export async function inventory() {
  const [windows, tabs, groups, lastFocused] = await Promise.all([
    chrome.windows.getAll(),
    chrome.tabs.query({}),
    chrome.tabGroups.query({}),
    lastFocusedWindow(),
  ]);
  return {
    windows: windows.map((window) => ({
      id: String(window.id),
      normal: isNormal(window),
      lastFocused: window.id === lastFocused?.id,
    })),
    tabs: tabs.map(describeTab),
    groups: groups.map(({ id, title, color }) => ({ id: String(id), title, color })),
  };
}

/** @param {number | undefined} wanted a window's ID */
export async function openTab(wanted) {
  const windowId = wanted ?? (await lastFocusedWindow())?.id;
  if (windowId === undefined) return openWindow();
  return describeTab(await chrome.tabs.create({ windowId, url: 'about:blank', active: false }));
}

export async function openWindow() {
  const window = await chrome.windows.create({ url: 'about:blank', focused: false });
  return describeTab((await chrome.tabs.query({ windowId: window?.id }))[0]);
}

/**
 * @param {number} windowId
 * @param {chrome.windows.UpdateInfo} placement
 */
export async function placeWindow(windowId, { state, ...bounds }) {
  // A maximised window ignores bounds, so the state comes first.
  if (state) await chrome.windows.update(windowId, { state });
  return chrome.windows.update(windowId, bounds);
}

/** @param {number} tabId */
export async function showTab(tabId) {
  const { windowId } = await chrome.tabs.get(tabId);
  await chrome.tabs.update(tabId, { active: true });
  await chrome.windows.update(windowId, { focused: true });
}

/** @param {number[]} tabIds */
export async function closeTabs(tabIds) {
  // Chrome saves a group whose last tab is closed, but forgets one whose last tab leaves it.
  await ungroupTabs(tabIds);
  await Promise.all(tabIds.map(closeTab));
}

/**
 * Closes through the debugger where it can, because tabs.remove lets the page ask "Leave site?".
 * @param {number} tabId
 */
async function closeTab(tabId) {
  const closed = Promise.withResolvers();
  const onRemoved = (/** @type {number} */ removed) => removed === tabId && closed.resolve(undefined);
  const remove = () => chrome.tabs.remove(tabId).catch(ignore).then(closed.resolve);
  const deadline = setTimeout(remove, CLOSE_TIMEOUT_MS);
  chrome.tabs.onRemoved.addListener(onRemoved);
  closeTarget(tabId).catch(remove);
  await closed.promise;
  clearTimeout(deadline);
  chrome.tabs.onRemoved.removeListener(onRemoved);
}

/** @param {number} tabId */
async function closeTarget(tabId) {
  if ((await chrome.tabs.get(tabId)).discarded) throw new Error('there is no page to ask');
  const { targetInfo } = /** @type {any} */ (await send(tabId, 'Target.getTargetInfo'));
  await send(tabId, 'Target.closeTarget', { targetId: targetInfo.targetId });
}

/**
 * @param {{id?: string, title: string, color?: `${chrome.tabGroups.Color}`}} group
 * @param {number[]} tabIds
 */
export async function groupTabs({ id, title, color }, tabIds) {
  let groupId = id ? (await chrome.tabGroups.get(Number(id)).catch(ignore))?.id : undefined;
  const [first, ...rest] = tabIds;
  if (first !== undefined) {
    // Without a window, Chrome would make a new group in the focused one and move the tabs there.
    const place =
      groupId === undefined ? { createProperties: { windowId: (await chrome.tabs.get(first)).windowId } } : { groupId };
    groupId = await chrome.tabs.group({ tabIds: [first, ...rest], ...place });
  }
  if (groupId === undefined) return '';
  await chrome.tabGroups.update(groupId, { title, color });
  return String(groupId);
}

/** @param {number[]} tabIds */
export async function ungroupTabs(tabIds) {
  await Promise.all(tabIds.map((tabId) => chrome.tabs.ungroup(tabId).catch(ignore)));
}
