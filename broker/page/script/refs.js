// Refs live here, with the document, so that they outlast a detach and a restart of the broker.
import { expose, perPass, Refusal } from './api.js';
import { contentName, nameOf } from './names.js';
import { CONTROL_ROLES, isScroller, roleOf } from './roles.js';
import { isInRow, rowOf } from './rows.js';
import { quoted, shorten, tidy, withoutClocks } from './text.js';

/** @typedef {{role: string, name: string}} Identity */
/** @typedef {{number: number, element: WeakRef<Element>, role: string, name?: string, row: string}} Ref */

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

/** The part of a name that a ref is bound to. A card is the same card while a time in it goes on. @param {Identity} identity */
function boundName({ role, name }) {
  return CONTROL_ROLES.has(role) ? name : withoutClocks(name).slice(0, 120);
}

/**
 * The element's ref number, which is new if it has none or has become something else. A ref that no
 * agent is shown need not be bound to a name, which in a container may change at any moment.
 * @param {Element} element
 */
export function refOf(element, shown = true) {
  const identity = identify(element);
  const { role } = identity;
  const name = shown || CONTROL_ROLES.has(role) ? boundName(identity) : undefined;
  const known = batch.get(element) ?? refsByElement.get(element);
  const sameName = known?.name === boundName(identity) || known?.name === name;
  if (known && known.role === role && sameName && isInRow(element, known.row)) return known.number;
  if (!nextNumber) throw new Error('this call may not hand out refs');
  batch.set(element, { number: nextNumber, element: new WeakRef(element), role, name, row: rowOf(element) });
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
  const now = identify(element);
  // What is hidden may have no name to compare, and is refused for being hidden.
  const comparable = ref.name !== undefined && (now.name || element.checkVisibility({ visibilityProperty: true }));
  if (comparable && (now.role !== ref.role || boundName(now) !== ref.name))
    throw stale(`has become ${describe(element)}`);
  if (!isInRow(element, ref.row)) throw stale(`is now in the row of ${quoted(shorten(tidy(rowOf(element)), 60))}`);
  return element;
}

expose({ keepBatch, elementOf, checkRef: (number) => void elementOf(number) });
