import { methods, newPass, Refusal } from './api.js';
import { readsOrAims, stopAtChallenge } from './challenge.js';
import { listenForInput } from './guard.js';
import { hasUninspected } from './inspect.js';
import { forgetObservations } from './observation.js';
import { listenForPerson } from './overlay.js';
import { closeBatch, forgetRefs, openBatch } from './refs.js';
import { listenForSecrets } from './secrets.js';
import { listenForDownloads } from './watch.js';

const LARGE_PAGE = 500;
let hasNumbered = false;

/**
 * Runs a method for Go. With firstRef, the method may hand out refs from that number on.
 * @param {string} method @param {unknown[]} args @param {number} firstRef
 */
async function callMethod(method, args, firstRef) {
  newPass();
  if (firstRef && wantsListenersFirst()) return { inspect: true, putOff: true, ...whereabouts() };
  if (firstRef) openBatch(firstRef);
  let outcome;
  try {
    if (readsOrAims(method)) stopAtChallenge();
    outcome = { value: await methods[method](...args) };
    if (firstRef) stopAtChallenge();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    outcome = { refusal: error };
  }
  const numbering = firstRef ? { nextRef: closeBatch(), inspect: hasUninspected() } : {};
  return { ...outcome, ...numbering, ...whereabouts() };
}

function whereabouts() {
  return { sizeless: innerWidth === 0, url: location.href, title: document.title.slice(0, 300).toWellFormed() };
}

/** Most pages have listeners, and learning of them after a walk means a second walk. That is dear in a large page. */
function wantsListenersFirst() {
  const first = !hasNumbered;
  hasNumbered = true;
  return first && document.getElementsByTagName('*').length > LARGE_PAGE;
}

Reflect.set(globalThis, 'tabwarden', { call: callMethod, methods });
listenForPerson();
listenForInput();
listenForDownloads();
listenForSecrets();
addEventListener('pagehide', (event) => {
  if (!event.isTrusted) return;
  forgetRefs();
  forgetObservations();
});
