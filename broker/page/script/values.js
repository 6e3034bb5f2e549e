// What a control holds and the state that it is in.
import { isKeyCatcher } from './code.js';
import { isSecret, REDACTED } from './mask.js';
import { isDisabled, isEditor } from './roles.js';
import { reportSecret } from './secrets.js';
import { quoted, shorten, tidy } from './text.js';

const VALUE_LENGTH = 300;
const OPTIONS_SHOWN = 12;
const VALUELESS_INPUTS = /^(checkbox|radio|button|submit|reset|image)$/;
/** The inputs that have a picker rather than text, each with a value that it takes. @type {Record<string, string>} */
export const PICKER_FORMATS = {
  date: '2030-12-31',
  time: '23:59',
  'datetime-local': '2030-12-31T23:59',
  month: '2030-12',
  week: '2030-W52',
  color: '#ff8800',
  range: '50',
};

/** The text in a field or an editor. @param {Element} element */
export function textIn(element) {
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) return element.value;
  // biome-ignore lint/performance/useDomNodeTextContent: the text as it is drawn, with its line breaks, is what is wanted
  return element instanceof HTMLElement ? element.innerText.replace(/\n$/, '') : '';
}

/** @param {Element} element @param {string} role */
function rawValue(element, role) {
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map(({ label }) => label).join(', ');
  if (element instanceof HTMLInputElement) {
    if (element.files) return [...element.files].map((file) => file.name).join(', ');
    return VALUELESS_INPUTS.test(element.type) ? '' : element.value;
  }
  if (isKeyCatcher(element)) return '';
  if (element instanceof HTMLProgressElement) return element.position < 0 ? '' : String(element.value);
  if (element instanceof HTMLMeterElement) return String(element.value);
  if (element instanceof HTMLTextAreaElement || role === 'textbox' || role === 'searchbox' || isEditor(element)) {
    return textIn(element);
  }
  return element.ariaValueText ?? element.ariaValueNow ?? (role === 'combobox' ? tidy(textIn(element)) : '');
}

/** A control's value, masked if it is a secret. @param {Element} element @param {string} role */
export function shownValue(element, role) {
  const secret =
    (role === 'textbox' || role === 'spinbutton' || role === 'combobox' || role === 'searchbox') && isSecret(element);
  const value = rawValue(element, role);
  if (!value || !secret) return value;
  reportSecret(element);
  return REDACTED;
}

/** 'true', 'false' or 'mixed', or null for what cannot be checked. @param {Element} element */
export function checkedState(element) {
  // A switch that cancels its input's click keeps the true state here.
  if (element.role === 'switch' && element.ariaChecked) return element.ariaChecked;
  if (element instanceof HTMLInputElement && (element.type === 'checkbox' || element.type === 'radio')) {
    return element.indeterminate ? 'mixed' : String(element.checked);
  }
  return element.ariaChecked ?? element.ariaPressed;
}

/** @param {Element} element */
export function isReadOnly(element) {
  return element.matches('input[readonly], textarea[readonly], [aria-readonly=true]');
}

/**
 * What follows the ref in a control's line: its value and its states.
 * @param {Element} element @param {string} role @param {boolean} inFull whether long values and lists are left whole
 */
export function detailsOf(element, role, inFull) {
  if (role === 'link' && element.attributes.length === 1) return '';
  const value = shownValue(element, role);
  const checked = checkedState(element);
  const opener = element.localName === 'summary' ? String(element.matches('[open] > *')) : element.ariaExpanded;
  const type = element instanceof HTMLInputElement ? element.type : '';
  const details = [
    value && `= ${quoted(inFull ? value : shorten(value, VALUE_LENGTH))}`,
    (type === 'file' || (type in PICKER_FORMATS && type !== 'range')) && type,
    type === 'range' && `${element.getAttribute('min') ?? 0}..${element.getAttribute('max') ?? 100}`,
    checked === 'true' && (element.ariaPressed ? 'pressed' : 'checked'),
    checked === 'mixed' && 'mixed',
    element.ariaSelected === 'true' && 'selected',
    checked === null &&
      opener === null &&
      !element.ariaSelected &&
      !element.ariaCurrent &&
      looksActive(element) &&
      'active',
    element.ariaCurrent && element.ariaCurrent !== 'false' && 'current',
    opener === 'true' && 'expanded',
    opener === 'false' && 'collapsed',
    isDisabled(element) && 'disabled',
    role !== 'button' && role !== 'link' && fieldStates(element),
    element instanceof HTMLSelectElement && optionList(element, inFull ? Infinity : OPTIONS_SHOWN),
  ];
  return details.filter(Boolean).join(' ');
}

/** Tabs, chips and toggles often show their state by a class alone. @param {Element} element */
function looksActive(element) {
  const named = /(^|\s|is-|--)(active|selected|checked)(\s|$)/.test(element.getAttribute('class') ?? '');
  return named && !element.matches('input, textarea, select');
}

/** @param {Element} element */
function fieldStates(element) {
  const refused = element.matches(':is(input, select, textarea):user-invalid');
  const states = [
    isReadOnly(element) && 'readonly',
    element.matches(':required, [aria-required=true]') && 'required',
    (refused || element.ariaInvalid === 'true') && 'invalid',
    refused && !isSecret(element) && `(${tidy(/** @type {HTMLInputElement} */ (element).validationMessage)})`,
  ];
  return states.filter(Boolean).join(' ');
}

/** @param {HTMLSelectElement} select @param {number} limit */
export function optionList(select, limit) {
  const labels = [...select.options]
    .filter((option) => !option.disabled && !option.hidden)
    .map(({ label }) => tidy(label));
  const shown = labels.slice(0, limit).map((label) => (label.includes(',') || !label ? quoted(label) : label));
  if (labels.length > limit) shown.push(`and ${labels.length - limit} more`);
  return `[${shown.join(', ')}]`;
}
