import { labelsOf } from './names.js';

export const REDACTED = '[redacted]';

const SECRET_AUTOCOMPLETE = /password|one-time-code|cc-number|cc-csc|cc-exp/i;
const CARD_WORDS = /card.?(number|num|no\b)|\bcc.?(num|no\b)|credit.?card|卡号/i;
const SECRET_WORDS =
  /pass(word|wd|code|phrase)|\b(pwd|pin|t?otp|2fa|mfa|cvv2?|cvc|csc)\b|(security|verification|one.?time|auth\w*).?code|密码|验证码/i;

/** A password stays one after the page's "show" button has made it text. @type {WeakSet<Element>} */
const knownSecrets = new WeakSet();

/** @param {Element} field */
function fieldWords(field) {
  const attributes = ['name', 'id', 'aria-label', 'placeholder'].map((key) => field.getAttribute(key));
  const all = [...attributes, ...labelsOf(field).map((label) => label.textContent)].join(' ');
  return all.replace(/([a-z])([A-Z])/g, '$1 $2').replaceAll('_', ' ');
}

/** @param {Element} field */
export function isCardField(field) {
  return /cc-number/i.test(field.getAttribute('autocomplete') ?? '') || CARD_WORDS.test(fieldWords(field));
}

/** Whether a field's value must never be shown. @param {Element} field */
export function isSecret(field) {
  if (knownSecrets.has(field)) return true;
  const input = field instanceof HTMLInputElement;
  const secret =
    (input && (field.type === 'password' || field.type === 'hidden')) ||
    SECRET_AUTOCOMPLETE.test(field.getAttribute('autocomplete') ?? '') ||
    (input && (isCardField(field) || SECRET_WORDS.test(fieldWords(field)))) ||
    /disc|circle|square/.test(getComputedStyle(field).getPropertyValue('-webkit-text-security'));
  if (secret) knownSecrets.add(field);
  return secret;
}
