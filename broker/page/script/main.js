import { methods, newPass, Refusal } from './api.js';
import { readsOrAims, stopAtChallenge } from './challenge.js';
import { listenForInput } from './guard.js';
import { hasUninspected } from './inspect.js';
import { forgetObservations } from './observation.js';
import { listenForPerson } from './overlay.js';
import { closeBatch, forgetRefs, openBatch } from './refs.js';
import { listenForSecrets } from './secrets.js';
import { listenForDownloads } from './watch.js';

/**
 * Runs a method for Go. With firstRef, the method may hand out refs from that number on.
 * @param {string} method @param {unknown[]} args @param {number} firstRef
 */
async function callMethod(method, args, firstRef) {
  newPass();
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
  return {
    ...outcome,
    ...numbering,
    sizeless: innerWidth === 0,
    url: location.href,
    title: document.title.slice(0, 300).toWellFormed(),
  };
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
