import { prove } from './identity.js';
import { run } from './run.js';
import { yieldToUpgrade } from './upgrade.js';

/** @typedef {{fullVersionList: {brand: string, version: string}[]}} Hints */

async function describeBrowser() {
  /** @type {Hints | undefined} */
  const hints = await /** @type {any} */ (navigator).userAgentData?.getHighEntropyValues(['fullVersionList']);
  const brands = hints?.fullVersionList.filter(({ brand }) => !/^Not.A.Brand$/i.test(brand)) ?? [];
  const { brand = 'Chromium', version = '' } = brands.find(({ brand }) => brand !== 'Chromium') ?? brands[0] ?? {};
  return {
    product: brand.replace(/^(Google|Microsoft) /, ''),
    version,
    platform: (await chrome.runtime.getPlatformInfo()).os,
  };
}

/**
 * Answers the broker's first call.
 * @param {{nonce: string, managed: boolean}} params
 */
export async function hello({ nonce, managed }) {
  const [proof, browser] = await Promise.all([prove(nonce), describeBrowser(), yieldToUpgrade(managed)]);
  return { ...proof, ...browser, run: await run, extensionVersion: chrome.runtime.getManifest().version };
}
