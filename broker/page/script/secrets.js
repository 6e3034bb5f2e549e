// Tells Go which secrets the page holds, so that it can keep them out of logs.
import { expose, newPass, signal } from './api.js';
import { focusedElement, queryDeep } from './dom.js';
import { isSecret } from './mask.js';
import { textIn } from './values.js';

/** What the document's secret fields hold. */
export function secretValues() {
  const fields = queryDeep('input:not([type=hidden], [type=checkbox], [type=radio], [type=submit], [type=button]), textarea');
  return fields.filter((field) => textIn(field) && isSecret(field)).map(textIn);
}

/** A secret is gone from the page by the time that anyone reads the logs. */
export function listenForSecrets() {
  addEventListener('input', reportTypedSecret, true);
  addEventListener('submit', reportHeldSecrets, true);
}

/** @param {Event} event */
function reportTypedSecret(event) {
  const [origin] = event.composedPath();
  const field = origin instanceof HTMLInputElement ? origin : focusedElement();
  newPass();
  if (field?.matches('input:not([type=checkbox], [type=radio]), textarea') && isSecret(field)) signal('secrets', [textIn(field)]);
}

function reportHeldSecrets() {
  newPass();
  const held = secretValues();
  if (held.length) signal('secrets', held);
}

/** Short cookies are settings, and would turn up in logs by chance. */
function cookieValues() {
  if (origin === 'null') return [];
  return document.cookie.split('; ').map((cookie) => cookie.slice(cookie.indexOf('=') + 1)).filter((value) => value.length >= 8);
}

expose({ heldSecrets: () => [...secretValues(), ...cookieValues()] });
