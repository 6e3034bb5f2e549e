// A field may take text, and then drop it or change the number as it loses the focus. A button that
// would send the form off with the other value is not clicked until the agent has been told.
import { focusedElement, parentOf } from './dom.js';
import { holding, isReformatted } from './readback.js';
import { textIn } from './values.js';

/** The fields filled since the last click or key, with whether each lost the focus while it held its text. @type {Map<Element, {before: string, wanted: string, left: boolean}>} */
const entries = new Map();

/** @param {Element} field @param {string} wanted */
export function noteEntry(field, wanted) {
  entries.set(field, { before: textIn(field), wanted, left: false });
  for (const type of ['change', 'blur']) addEventListener(type, onLeaving, true);
}

/** @param {Element} field @param {string} wanted */
function holdsEntry(field, wanted) {
  return textIn(field) === wanted || isReformatted(textIn(field), wanted);
}

/** @param {Event} event */
function onLeaving(event) {
  const field = /** @type {Element} */ (event.composedPath()[0]);
  const entry = entries.get(field);
  if (entry) entry.left ||= holdsEntry(field, entry.wanted);
}

/** Says what a field holds in place of its entry, or '' if all is well. */
export function undoneEntry() {
  for (const [field, { before, wanted, left }] of entries) {
    if (!left || !wanted || !field.checkVisibility() || holdsEntry(field, wanted)) continue;
    const held = textIn(field);
    const dropped = (held === before || held === '') && !isShownBeside(field, wanted);
    if (dropped || (held !== '' && Math.abs(Number(held) - Number(wanted)) > 0)) return holding(field);
  }
  return '';
}

/** A field for tags moves its text into a chip. @param {Element} field @param {string} text */
function isShownBeside(field, text) {
  let around = field;
  for (let level = 0; level < 3; level++) around = parentOf(around) ?? around;
  return text.split(/\s*,\s*/).every((tag) => textIn(around).toLowerCase().includes(tag.toLowerCase()));
}

export function forgetEntries() {
  entries.clear();
}

/** The agent is being shown the page, so only a field that has yet to lose the focus can surprise it. */
export function forgetSettledEntries() {
  for (const field of entries.keys()) if (field !== focusedElement()) entries.delete(field);
}
