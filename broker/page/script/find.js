// Turns a step's target into refs. Go asks every frame, and wants exactly one best match.
import { expose, Refusal } from './api.js';
import { elementAt, focusedElement, isWithin, nearest, ownElements, queryDeep } from './dom.js';
import { frameKey, framePlacement } from './frames.js';
import { noteForInspection } from './inspect.js';
import { nameOf } from './names.js';
import { itemsIn, outline } from './outline.js';
import { describe, identify, refOf } from './refs.js';
import { isControl } from './roles.js';
import { quoted, tidy } from './text.js';
import { checkedState, shownValue } from './values.js';
import { isDrawn, isShown } from './visible.js';

/** @import {Point} from './frames.js' */
/** @import {Part} from './outline.js' */

const MATCHES_SHOWN = 5;
/** The roles that a step is most likely meant for, where a name fits several things. @type {Record<string, RegExp>} */
const SUITED_ROLES = {
  fill: /textbox|searchbox|combobox|spinbutton|slider/,
  type: /textbox|searchbox|combobox|spinbutton/,
  select: /combobox|listbox/,
  check: /checkbox|radio|switch/,
  uncheck: /checkbox|switch/,
};

/** A lower rank is a better match. @param {Element[]} elements @param {number} rank @param {number[]} frames */
export function matches(elements, rank, frames) {
  const first = elements
    .slice(0, MATCHES_SHOWN)
    .map((element) => ({ ref: refOf(element, elements.length > 1), label: describe(element) }));
  return { rank, count: elements.length, first, frames };
}

/** @param {string} text */
export const loosely = (text) => text.toLowerCase().replace(/^[\s*]+|[\s*:]+$/g, '');

/** @param {string} name @param {string} step */
function findByName(name, step) {
  const wanted = tidy(name);
  const { parts, modal } = outline();
  const frames = itemsIn(parts, (item) => item.frame).map((item) => item.frame ?? 0);
  const usable = itemsIn(parts, (item) => item.usable).map((item) => item.element);
  const clipped = wanted.endsWith('…') && wanted.slice(0, -1);
  /** @type {((name: string) => unknown)[]} */
  const tests = [
    (each) => each === wanted,
    (each) => loosely(each) === loosely(wanted),
    (each) => clipped && each.startsWith(clipped),
  ];
  for (const [rank, test] of tests.entries()) {
    const named = innermost(usable.filter((element) => test(identify(element).name)));
    const suited = named.filter((element) => SUITED_ROLES[step]?.test(identify(element).role));
    if (named.length) return suited.length ? matches(suited, 2 * rank, frames) : matches(named, 2 * rank + 1, frames);
  }
  const roots = modal ? itemsIn(parts, () => true, false).map((item) => item.element) : [document.documentElement];
  const texts = roots.flatMap((root) => withText(root, wanted));
  const meant = texts.map((text) => fieldAfter(text, usable, SUITED_ROLES[step]) ?? text);
  return matches([...new Set(meant)], 2 * tests.length, frames);
}

/** The field with no name that follows a text, which is its label in all but markup. @param {Element} text @param {Element[]} usable @param {RegExp} [roles] */
function fieldAfter(text, usable, roles) {
  if (!roles || (text instanceof HTMLLabelElement && text.control)) return undefined;
  const next = usable.find((each) => text.compareDocumentPosition(each) & Node.DOCUMENT_POSITION_FOLLOWING);
  if (!next || identify(next).name || !roles.test(identify(next).role) || checkedState(next) !== null) return undefined;
  const between = document.createRange();
  between.setStartAfter(text);
  between.setEndBefore(next);
  const isFor = text instanceof HTMLLabelElement && text.htmlFor === next.id && next.id;
  return isFor || !/[\p{L}\p{N}]/u.test(between.toString()) ? next : undefined;
}

/** Drops what is clickable only as the wrapper of another match. @param {Element[]} elements */
export function innermost(elements) {
  if (elements.length > MATCHES_SHOWN) return elements;
  return elements.filter(
    (outer) => isControl(outer) || !elements.some((inner) => inner !== outer && isWithin(inner, outer)),
  );
}

/** Plain elements with just this text or label: pages listen for clicks and drops in ways that show nowhere. @param {Element} root @param {string} text */
function withText(root, text) {
  /** @param {Element} element */
  const fits = (element) =>
    [element.childElementCount < 4 && element.textContent, element.ariaLabel, element.getAttribute('alt')].some(
      (each) => each && each.length < text.length + 200 && tidy(each) === text,
    );
  const found = queryDeep('*', root).filter((element) => fits(element) && isShown(element));
  const wrappers = new Set(found.map((element) => element.parentElement));
  return found.filter((element) => !wrappers.has(/** @type {HTMLElement} */ (element)));
}

/** @param {string} path */
function selectByXPath(path) {
  const found = document.evaluate(path, document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  const nodes = Array.from({ length: found.snapshotLength }, (_, at) => found.snapshotItem(at));
  return nodes.filter((node) => node instanceof Element).filter((element) => !ownElements.has(element));
}

/** @param {string} selector */
export function selectAll(selector) {
  try {
    return /^[(.]*\//.test(selector) ? selectByXPath(selector) : queryDeep(selector);
  } catch {
    throw new Refusal(
      'INVALID_ARGUMENT',
      `${quoted(selector)} is neither CSS nor XPath. Correct it, or use a ref.`,
      true,
    );
  }
}

/** @param {string} selector */
function findBySelector(selector) {
  const all = selectAll(selector);
  if (!all.length) for (const element of queryDeep('*')) noteForInspection(element);
  const drawn = all.filter(isDrawn);
  const frames = queryDeep('iframe, frame').filter(isDrawn).map(frameKey).filter(Boolean);
  return drawn.length ? matches(drawn, 0, frames) : matches(all, 1, frames);
}

/** The element at a point, or the frame there and the point within it. @param {Point} point */
function findAt({ x, y }) {
  const hit = elementAt(x, y);
  if (!hit) throw new Refusal('TARGET_NOT_FOUND', 'The point is outside the page. Take a new screenshot.', true);
  const frame = frameKey(hit);
  if (!frame) return { ref: refOf(nearest(hit, isControl) ?? hit, false), point: { x, y } };
  const place = framePlacement(hit);
  return { frame, point: { x: (x - place.x) / place.scaleX, y: (y - place.y) / place.scaleY } };
}

/** The focused element, or the frame that holds it. */
function findFocus() {
  const focused = focusedElement() ?? document.documentElement;
  const frame = frameKey(focused);
  return frame ? { frame } : { ref: refOf(focused, false) };
}

/** @param {Part[]} parts @returns {string} */
function textOfParts(parts) {
  /** @param {Part} part */
  const textOfPart = (part) => {
    if (!part || typeof part === 'string') return part ?? ' ';
    const isField = part.element.matches('input, textarea, select, [contenteditable]');
    const own =
      isField || !part.parts.length ? `${nameOf(part.element, part.role)} ${shownValue(part.element, part.role)}` : '';
    return own + textOfParts(part.parts);
  };
  return parts.map(textOfPart).join('');
}

/** @param {string} text */
function isTextShown(text) {
  const shown = tidy(textOfParts(outline(document.documentElement).parts));
  return shown.toLowerCase().includes(tidy(text).toLowerCase());
}

expose({
  isTextShown,
  findByName,
  findBySelector,
  findAt,
  findFocus,
  isSelectorShown: (selector) => selectAll(selector).some(isShown),
});
