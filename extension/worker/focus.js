// Chrome brings a tab that a page opens to the front, even if that page is in the background. This
// remembers where the person was, so that an agent's pop-up can be put behind again.
import { ignore } from './failure.js';

/** How close to a pop-up's opening a change of focus must be to count as its doing. */
const SAME_MOMENT_MS = 700;
const IN_PASSING_MS = 50;
/** @type {number} */
const NO_WINDOW = chrome.windows.WINDOW_ID_NONE;

/** @type {Map<number, {now: number, before?: number}>} the active tab of each window */
const activeTabs = new Map();
let focus = { now: NO_WINDOW, before: NO_WINDOW, at: -Infinity };
/** The window manager takes its time, so a window can get the focus after its pop-up was reported. */
let expected = { windowId: NO_WINDOW, until: 0 };

chrome.windows.getAll({ populate: true }).then((windows) => {
  for (const { id = NO_WINDOW, focused, tabs } of windows) {
    const active = tabs?.find((tab) => tab.active)?.id;
    if (active !== undefined && !activeTabs.has(id)) activeTabs.set(id, { now: active });
    if (focused) focus.now = id;
  }
});

chrome.windows.onRemoved.addListener((windowId) => activeTabs.delete(windowId));

chrome.windows.onFocusChanged.addListener((windowId) => {
  // As the focus moves between two of its windows, Chrome may report, before or after, that none has it.
  const inPassing = performance.now() - focus.at < IN_PASSING_MS;
  if (windowId === focus.now || (windowId === NO_WINDOW && inPassing)) return;
  const before = focus.now === NO_WINDOW && inPassing ? focus.before : focus.now;
  focus = { now: windowId, before, at: performance.now() };
  if (windowId === expected.windowId && performance.now() < expected.until) giveFocusBack();
});

function giveFocusBack() {
  const { now, before } = focus;
  expected.until = 0;
  if (before !== NO_WINDOW) {
    chrome.windows.update(before, { focused: true }).catch(ignore);
    // Noted ahead of its event, so that the return does not pass for the next pop-up's doing.
    focus = { now: before, before: NO_WINDOW, at: -Infinity };
  } else if (navigator.userAgent.includes('Windows')) {
    // On X11 this would hide the window and leave it the keyboard.
    chrome.windows.update(now, { focused: false }).catch(ignore);
  }
}

/**
 * Notes a window's new active tab, and returns the one before it.
 * @param {number} windowId
 * @param {number} tabId
 */
export function activate(windowId, tabId) {
  const before = activeTabs.get(windowId)?.now;
  activeTabs.set(windowId, { now: tabId, before });
  return before;
}

/**
 * Gives back what a tab took by opening, unless its opener is what the person was looking at.
 * @param {chrome.tabs.Tab} opened
 * @param {number} openerId
 * @returns {boolean} whether another tab is made the active one again
 */
export function undoIntrusion({ id, windowId, active }, openerId) {
  const inFront = (/** @type {number} */ window) => {
    const tabs = activeTabs.get(window);
    return tabs?.now === id ? tabs?.before : tabs?.now;
  };
  const tookFocus = focus.now === windowId && performance.now() - focus.at < SAME_MOMENT_MS;
  if (inFront(tookFocus ? focus.before : focus.now) === openerId) return false;

  if (tookFocus) giveFocusBack();
  else if (focus.now !== windowId) expected = { windowId, until: performance.now() + SAME_MOMENT_MS };

  const displaced = inFront(windowId);
  if (!active || displaced === undefined || displaced === openerId) return false;
  chrome.tabs.update(displaced, { active: true }).catch(ignore);
  return true;
}
