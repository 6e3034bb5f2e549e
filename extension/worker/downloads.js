// CDP knows a download's tab but not its file, and chrome.downloads its file but not its tab. Both
// announce it at the same moment with the same URL, which is how they are paired.

const PAIRING_MS = 5000;
const LONGEST_POLL_MS = 200;
const MAX_REMEMBERED = 500;
/** Chrome shortens long data: URLs in one of the two. */
const URL_PREFIX = 512;

/** @typedef {{url: string, at: number}} Sighting */

/** @type {(Sighting & {found: (id: number) => void})[]} */
let announced = [];
/** @type {(Sighting & {id: number})[]} */
let created = [];
/** @type {Map<string, Promise<number>>} the download's ID by CDP's GUID */
const ids = new Map();

/** @param {string} url */
const sighting = (url) => ({ url: url.slice(0, URL_PREFIX), at: performance.now() });

function pair() {
  const isFresh = (/** @type {Sighting} */ { at }) => performance.now() - at < PAIRING_MS;
  created = created.filter(isFresh);
  announced = announced.filter(isFresh).filter(({ url, found }) => {
    const index = created.findIndex((item) => item.url === url);
    if (index >= 0) found(created.splice(index, 1)[0].id);
    return index < 0;
  });
}

/** @param {{guid: string, url: string}} download */
export function noteDownload({ guid, url }) {
  if (ids.has(guid)) return;
  ids.set(guid, new Promise((found) => announced.push({ ...sighting(url), found })));
  if (ids.size > MAX_REMEMBERED) ids.delete([...ids.keys()][0]);
  pair();
}

chrome.downloads.onCreated.addListener((item) => {
  created.push({ ...sighting(item.finalUrl), id: item.id });
  pair();
});

/**
 * Waits for a download to finish, and returns the path of its file.
 * @param {string} guid
 * @returns {Promise<string>}
 */
export async function downloadPath(guid) {
  const id = await Promise.race([ids.get(guid), new Promise((resolve) => setTimeout(resolve, PAIRING_MS))]);
  if (id === undefined) throw new Error('the browser has no record of the download');
  // A listener added now could miss a download that ends before Chrome has registered it.
  for (let wait = 5; ; wait = Math.min(wait * 2, LONGEST_POLL_MS)) {
    const [item] = await chrome.downloads.search({ id });
    if (item?.state === 'complete') return item.filename;
    if (item?.state !== 'in_progress') throw new Error(`the download failed: ${item?.error ?? 'it was removed'}`);
    await new Promise((resolve) => setTimeout(resolve, wait));
  }
}
