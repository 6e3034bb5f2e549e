// Refs live here, with the document, so that they outlast a detach and a restart of the broker.
import { expose, perPass, Refusal } from './api.js';
import { parentOf } from './dom.js';
import { contentName, nameOf } from './names.js';
import { CONTROL_ROLES, isScroller, roleOf } from './roles.js';
import { quoted, shorten, tidy } from './text.js';

/** @typedef {{role: string, name: string}} Identity */
/** @typedef {Identity & {number: number, element: WeakRef<Element>, row: string}} Ref */

const ROW_SELECTOR = 'tr, li, article, [role=row], [role=listitem], [role=article]';
const CONTROL_SELECTOR = 'button, select, textarea, [role=button], [contenteditable], script, style';
const CLOCK_TEXT = /\d+:\d\d(:\d\d)?(\.\d+)?|\d+ ?\p{L}+ ago|just now/giu;

/** @type {Map<number, Ref>} */
const refsByNumber = new Map();
/** @type {WeakMap<Element, Ref>} */
let refsByElement = new WeakMap();
let sweepAt = 1000;
// New refs count only once Go has heard of them. If a reply is lost, its numbers go to another frame.
/** @type {Map<Element, Ref>} */
let batch = new Map();
let nextNumber = 0;

/** @param {number} first */
export function openBatch(first) {
  batch = new Map();
  nextNumber = first;
}

export function closeBatch() {
  const next = nextNumber;
  nextNumber = 0;
  return next;
}

function keepBatch() {
  for (const [element, ref] of batch) {
    refsByNumber.delete(refsByElement.get(element)?.number ?? 0);
    refsByNumber.set(ref.number, ref);
    refsByElement.set(element, ref);
  }
  batch = new Map();
  if (refsByNumber.size < sweepAt) return;
  for (const [number, ref] of refsByNumber) if (!ref.element.deref()) refsByNumber.delete(number);
  sweepAt = 2 * refsByNumber.size + 1000;
}

export function forgetRefs() {
  refsByNumber.clear();
  refsByElement = new WeakMap();
}

/** The role and name by which the tree shows an element. @type {(element: Element) => Identity} */
export const identify = perPass((element) => {
  const role = roleOf(element);
  if (CONTROL_ROLES.has(role)) return { role, name: nameOf(element, role) };
  const isArea = element.matches('html, body, canvas, video, audio, iframe, form, dialog');
  if (isArea) return { role: role || element.localName, name: nameOf(element, role) };
  if (isScroller(element, getComputedStyle(element))) return { role: role || 'scrollable', name: nameOf(element, '') };
  return { role: role === 'row' || role === 'columnheader' ? role : 'clickable', name: contentName(element) };
});

/** An element in words, for a message. @param {Element} element */
export function describe(element) {
  const { role, name } = identify(element);
  const id = element.getAttribute('id');
  const kind =
    role === 'clickable' ? roleOf(element) || element.localName + (id ? `#${shorten(tidy(id), 30)}` : '') : role;
  const label = name || (role === 'dialog' ? contentName(element) : '');
  return label ? `${kind} ${quoted(shorten(label, 60))}` : kind;
}

/** The row's first words, which tell it from its neighbours. */
const rowLabel = perPass((/** @type {Element} */ row) => {
  const texts = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
  let label = '';
  while (!/\p{L}/u.test(label) && texts.nextNode()) {
    const { parentElement, nodeValue } = texts.currentNode;
    const control = parentElement?.closest(CONTROL_SELECTOR);
    if (!control || !row.contains(control)) label += ` ${nodeValue?.replace(CLOCK_TEXT, '')}`;
  }
  return tidy(label);
});

/** Whether a neighbour of this ancestor holds the same control, as the rows of a list do. @param {Element} ancestor @param {Element} control */
function isRepeated(ancestor, control) {
  return [ancestor.previousElementSibling, ancestor.nextElementSibling].some(
    (sibling) =>
      sibling?.localName === ancestor.localName &&
      [...sibling.getElementsByTagName(control.localName)]
        .slice(0, 8)
        .some((twin) => identify(twin).name === identify(control).name),
  );
}

/**
 * What the element's row is about. Lists reuse a row's elements for other data, and then its
 * "Delete" button is another button though its name is the same.
 * @param {Element} element
 */
export function rowOf(element) {
  let ancestor = parentOf(element);
  const row = ancestor?.closest(ROW_SELECTOR);
  if (row) return rowLabel(row);
  for (let depth = 0; ancestor && ancestor !== document.body && depth < 4; depth++, ancestor = parentOf(ancestor)) {
    const label = ancestor.childElementCount < 20 && isRepeated(ancestor, element) && rowLabel(ancestor);
    if (label) return label;
  }
  return '';
}

/** The element's ref number, which is new if it has none or has become something else. @param {Element} element */
export function refOf(element) {
  const { role, name } = identify(element);
  const row = rowOf(element);
  const known = batch.get(element) ?? refsByElement.get(element);
  if (known && known.role === role && known.name === name && known.row === row) return known.number;
  if (!nextNumber) throw new Error('this call may not hand out refs');
  batch.set(element, { number: nextNumber, element: new WeakRef(element), role, name, row });
  return nextNumber++;
}

/** The element of a ref, provided that it is still what was shown. @param {number} number */
export function elementOf(number) {
  const ref = refsByNumber.get(number);
  if (!ref) throw new Refusal('UNKNOWN_REF', '');
  /** @param {string} change */
  const stale = (change) => new Refusal('STALE_REF', `@${number} ${change}. Read the page again for a fresh ref.`);
  const element = ref.element.deref();
  if (!element?.isConnected || element.ownerDocument !== document) throw stale('is no longer in the page');
  const { role, name } = identify(element);
  // What is hidden has no name to compare, and is refused for being hidden.
  const renamed = (role !== ref.role || name !== ref.name) && element.checkVisibility({ visibilityProperty: true });
  if (renamed) throw stale(`has become ${describe(element)}`);
  if (rowOf(element) !== ref.row) throw stale(`is now in the row of ${quoted(shorten(rowOf(element), 60))}`);
  return element;
}

expose({ keepBatch, elementOf, checkRef: (number) => void elementOf(number) });
