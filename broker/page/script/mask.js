import { labelledBy, labelsOf } from './names.js';

export const REDACTED = '[redacted]';

const SECRET_AUTOCOMPLETE = /password|one-time-code|cc-number|cc-csc|cc-exp/i;
const CARD_WORDS = /card.?(number|num|no\b)|\bcc.?(num|no\b)|credit.?card|卡号/i;
const SECRET_WORDS =
  /pass(word|wd|code|phrase)|\b(pwd|pin|t?otp|2fa|mfa|cvv2?|cvc|csc)\b|(security|verification|one.?time|auth\w*).?code|密码|验证码/i;
/** These must end a name, since "Token name", "Max tokens" and "Secret Santa" hold no secret. */
const KEY_WORDS =
  /((api|access|secret|private|signing|encryption|licen[cs]e|auth).?key|secret|token|(seed|recovery).?phrase|密钥|令牌)( (value|input|field|here))?$/i;

/** A password stays one after the page's "show" button has made it text. @type {WeakSet<Element>} */
const knownSecrets = new WeakSet();

/** @param {Element} field */
function fieldNames(field) {
  const attributes = ['name', 'id', 'aria-label', 'placeholder', 'autocomplete'].map((key) => field.getAttribute(key));
  const labels = [...labelsOf(field), ...labelledBy(field)].map((label) => label.textContent);
  return [...attributes, ...labels].flatMap((name) =>
    name ? name.replace(/([a-z])([A-Z])/g, '$1 $2').replaceAll('_', ' ') : [],
  );
}

/** @param {Element} field */
function fieldWords(field) {
  return fieldNames(field).join(' ');
}

/** Whether a field is named as one for an API key or a token. @param {Element} field */
function isKeyField(field) {
  if (
    !field.matches(
      'textarea, input:not([list], [role=combobox], [type=search], [type=number], [type=checkbox], [type=radio])',
    )
  )
    return false;
  /** A label may wrap the field's text, a hint or a button too. @param {Element} label */
  const opening = (label) => [...label.childNodes].map((node) => node.textContent?.trim()).find(Boolean) ?? '';
  return [...fieldNames(field), ...labelsOf(field).map(opening)].some((name) =>
    KEY_WORDS.test(
      name
        .slice(0, 200)
        .replace(/\(.*?\)/g, '')
        .replace(/[^\p{L}]+/gu, ' ')
        .trim(),
    ),
  );
}

/** Whether a field draws dots in place of its text. @param {Element} field */
export function showsDots(field) {
  return /disc|circle|square/.test(getComputedStyle(field).getPropertyValue('-webkit-text-security'));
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
    isKeyField(field) ||
    showsDots(field);
  if (secret) knownSecrets.add(field);
  return secret;
}
