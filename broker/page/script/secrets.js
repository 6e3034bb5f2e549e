// Tells Go which secrets the page holds, so that it can keep them out of logs.
import { expose, newPass, signal } from './api.js';
import { focusedElement, queryDeep } from './dom.js';
import { isSecret } from './mask.js';
import { textIn } from './values.js';

/** @type {WeakMap<Element, string>} */
const reportedSecrets = new WeakMap();
/** Go hears nothing while the person has the tab, and then Chrome repeats the console to it. @type {string[]} */
let pastSecrets = [];
const PAST_SECRETS_KEPT = 200;

/** The secret fields that hold something. */
function secretFields() {
  const fields = queryDeep(
    'input:not([type=hidden], [type=checkbox], [type=radio], [type=submit], [type=button]), textarea',
  );
  return fields.filter((field) => textIn(field) && isSecret(field));
}

export function secretValues() {
  return secretFields().map(textIn);
}

/** A secret is gone from the page by the time that anyone reads the logs. @param {Element} field */
export function reportSecret(field) {
  if (!field.matches('input, textarea') || reportedSecrets.get(field) === textIn(field)) return;
  reportedSecrets.set(field, textIn(field));
  pastSecrets = [...pastSecrets.slice(1 - PAST_SECRETS_KEPT), textIn(field)];
  signal('secret', textIn(field));
}

export function listenForSecrets() {
  addEventListener('input', reportTypedSecret, true);
  for (const type of ['submit', 'formdata']) addEventListener(type, reportHeldSecrets, true);
}

/** @param {Event} event */
function reportTypedSecret(event) {
  const [origin] = event.composedPath();
  const field = origin instanceof HTMLInputElement ? origin : focusedElement();
  newPass();
  if (field?.matches('input:not([type=checkbox], [type=radio]), textarea') && isSecret(field)) reportSecret(field);
}

function reportHeldSecrets() {
  newPass();
  for (const field of secretFields()) reportSecret(field);
}

/** Short cookies are settings, and would turn up in logs by chance. */
function cookieValues() {
  if (origin === 'null') return [];
  return document.cookie
    .split('; ')
    .map((cookie) => cookie.slice(cookie.indexOf('=') + 1))
    .filter((value) => value.length >= 8);
}

expose({ heldSecrets: () => [...pastSecrets, ...secretValues(), ...cookieValues()] });
