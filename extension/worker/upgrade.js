// An upgrade of the app replaces our files while the browser runs. A reload takes them up, but outside
// developer mode it disables the extension for good. No API tells the mode, so we reload only after a
// sign that it is on: Chrome has kept us over a restart or a reload. Otherwise the next start does it.

const REPLACED_WITHIN_MS = 8000;

let restartNeeded = false;

/** Whether this worker is an old one that only a restart of the browser will replace. */
export const needsRestart = () => restartNeeded;

chrome.runtime.onStartup.addListener(() => chrome.storage.local.set({ reloadable: true }));
chrome.runtime.onInstalled.addListener(({ reason }) => chrome.storage.local.set({ reloadable: reason !== 'install' }));

async function isOutdated() {
  const onDisk = await (await fetch(chrome.runtime.getURL('manifest.json'), { cache: 'no-store' })).json();
  return chrome.runtime.getURL(onDisk.background.service_worker) !== location.href;
}

/**
 * Holds up a worker that is about to be replaced, so that no work starts on it.
 * @param {boolean} managed whether the browser has a keeper, which loads a new build by itself
 */
export async function yieldToUpgrade(managed) {
  if (restartNeeded || !(await isOutdated().catch(() => false))) return;
  const reloading = !managed && (await chrome.storage.local.get('reloadable')).reloadable;
  if (reloading) chrome.runtime.reload();
  if (reloading || managed) await new Promise((resolve) => setTimeout(resolve, REPLACED_WITHIN_MS));
  restartNeeded = true;
}
