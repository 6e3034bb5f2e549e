// Reads back what a field or a control took.
import { expose } from './api.js';
import { codeLines, isKeyCatcher } from './code.js';
import { focusedElement, queryDeep } from './dom.js';
import { isSecret } from './mask.js';
import { describe, identify } from './refs.js';
import { isEditor } from './roles.js';
import { isInRow, rowOf } from './rows.js';
import { quoted, shorten } from './text.js';
import { textIn } from './values.js';

/** @import {Verdict} from './guard.js' */

/** Reads back the last step's effect. Go asks again after the page has settled. @type {() => Verdict} */
let readBack = () => ({ state: 'done' });

/**
 * Sets how the step's effect on an element is read back. If the page draws a new element in its place,
 * that one is read. If it has none, the page has moved on, as it does when a code is complete.
 * @param {Element} element @param {(element: Element) => string | Verdict} faultIn says what is wrong, or ''
 */
export function expectEffect(element, faultIn) {
  const [{ name }, row] = [identify(element), rowOf(element)];
  /** @param {Element} each */
  const succeeds = (each) => (name || each === focusedElement()) && identify(each).name === name && isInRow(each, row);
  readBack = () => {
    const current = element.isConnected ? element : queryDeep(element.localName).find(succeeds);
    const fault = current ? faultIn(current) : '';
    return typeof fault === 'string' ? { state: fault ? 'failed' : 'done', note: fault } : fault;
  };
  return readBack;
}

/** Text without what a field's formatting may add or drop: any punctuation among digits, and only dashes among letters. @param {string} text */
function essence(text) {
  const formatting = /\p{L}/u.test(text) ? /[\s\u200b\ufeff-]/gu : /[\s\p{P}\p{Sc}\u200b\ufeff+]/gu;
  return text.normalize().replace(formatting, '').toLowerCase();
}

/** Whether a field shows the wanted text in its own format. @param {string} held @param {string} wanted */
export function isReformatted(held, wanted) {
  const amount = Number(held.replace(/^\p{L}+\s|\s\p{L}+$|[\s,\p{Sc}%]/gu, '') || Number.NaN);
  // Dropping the point or the sign of a number is no formatting.
  if (/^-\d+$|^-?\d*\.\d+$/.test(wanted)) return amount === Number(wanted) || held.replace(',', '.') === wanted;
  if (/^\d+$/.test(wanted) && /\.\d\d$|\p{L}/u.test(held) && !Number.isNaN(amount)) return amount === Number(wanted);
  // A mask for phone numbers puts the country's code in front.
  const national = held.match(/^\+\d{1,3}\D(.*)/)?.[1];
  if (national && essence(wanted).length > 6 && essence(national) === essence(wanted)) return true;
  return essence(wanted) !== '' && essence(held) === essence(wanted);
}

/** Editors differ in how they keep spaces and paragraphs. @param {string} text */
function evenlySpaced(text) {
  const lines = text.replace(/[\u200b\ufeff]/g, '').split('\n');
  return lines
    .map((line) => line.replace(/\s+/g, ' ').trim())
    .filter(Boolean)
    .join('\n');
}

/** @param {Element} field */
export function holding(field) {
  const held = textIn(field);
  if (!held) return `${describe(field)} is empty`;
  return `${describe(field)} holds ${isSecret(field) ? `${held.length} characters` : quoted(shorten(held, 200))}`;
}

/** Such a field often backs a widget that does not listen to it. A slider's is its usual handle. @param {Element} field */
function isUnseen(field) {
  if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) || field.type === 'range')
    return false;
  const { opacity, pointerEvents } = getComputedStyle(field);
  return field.offsetHeight === 1 || (opacity === '0' && pointerEvents === 'none');
}

/** @param {Element} field @param {string} wanted */
export function expectText(field, wanted) {
  return expectEffect(field, (current) => {
    const held = textIn(current);
    if (held === wanted || (isEditor(current) && evenlySpaced(held) === evenlySpaced(wanted)))
      return isUnseen(current)
        ? {
            state: 'done',
            note: `${describe(current)} holds the text but is not visible; check that the page shows it`,
          }
        : '';
    const formatted = !current.matches('[type=password]') && isReformatted(held, wanted);
    return { state: formatted ? 'done' : 'failed', note: holding(current) };
  });
}

/** Whether a field is one of a row of boxes, and has passed the focus on because it is full. @param {Element} field */
export function isFullBox(field) {
  const { length } = textIn(field);
  return field instanceof HTMLInputElement && (length === field.maxLength || (length === 1 && field.clientWidth < 80));
}

/** Typed text is in the field, unless a key or a row of boxes has sent it on. @param {Element} field @param {string} text */
export function expectTyped(field, text) {
  /** @param {Element} each */
  const heldBy = (each) => (isKeyCatcher(each) ? codeLines(each).join('') : textIn(each));
  const before = heldBy(field);
  return expectEffect(field, (current) => {
    const held = heldBy(current);
    const sentOn = /[\n\t]/.test(text) || (focusedElement() !== current && isFullBox(current));
    const taken =
      held === text || (held !== before && (held.includes(text) || essence(held).includes(essence(text) || text)));
    return sentOn || taken ? '' : holding(current);
  });
}

expose({ readBack: () => readBack() });
