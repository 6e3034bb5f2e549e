// Names this run of the browser, for which tab IDs hold. Session storage lasts that long, except that an
// upgrade's reload wipes it. So the name is also kept on disk, with the random IDs of the pages that were
// open: if one of those is still there, the browser cannot have restarted.
import { onLinkStatus } from './link.js';

/** @typedef {{name: string, pages: string[]}} LastRun */

const openPages = async () => (await chrome.debugger.getTargets()).filter(({ tabId }) => tabId).map(({ id }) => id);

async function nameOfRun() {
  const { run } = await chrome.storage.session.get('run');
  if (typeof run === 'string') return run;
  const [stored, pages] = await Promise.all([chrome.storage.local.get('lastRun'), openPages()]);
  const last = /** @type {LastRun | undefined} */ (stored.lastRun);
  const name = last?.pages.some((page) => pages.includes(page)) ? last.name : crypto.randomUUID();
  await chrome.storage.session.set({ run: name });
  return name;
}

export const run = nameOfRun();

// An upgrade begins with the broker leaving.
onLinkStatus(async () => chrome.storage.local.set({ lastRun: { name: await run, pages: await openPages() } }));
