// The one walk over the page, which keeps what a person could see or use.
import { areasOf } from './areas.js';
import { isCamouflaged } from './camouflage.js';
import { childrenOf, nearest, shadowOf } from './dom.js';
import { frameKey } from './frames.js';
import { listening, noteForInspection } from './inspect.js';
import { modalLayer } from './modal.js';
import { labelsOf, nameOf } from './names.js';
import {
  CELL_ROLES,
  CONTROL_ROLES,
  GROUP_ROLES,
  isControl,
  isEditor,
  isScroller,
  NAMED_ROLES,
  roleOf,
} from './roles.js';
import { ABSENT, FAINT, INVISIBLE, isDrawn, isLegible, isShown, presenceOf } from './visible.js';
import { watchRoot } from './watch.js';

/**
 * @typedef {object} Item
 * @property {Element} element
 * @property {string} role
 * @property {boolean} usable whether it gets a ref
 * @property {Part[]} parts
 * @property {number} [frame] the key of the frame that it holds
 * @property {boolean} [scrolls]
 */
/** Text that runs on, the end of a line, or a thing. @typedef {string | null | Item} Part */
/** What an element takes from its ancestors. @typedef {{faint: boolean, cursor: string, inControl: boolean, delegated?: boolean}} Setting */

const OPAQUE_TAGS = new Set(['input', 'textarea', 'select', 'img', 'video', 'audio', 'canvas', 'progress', 'meter']);
const INVITING = '[onclick], [draggable=true], [tabindex]:not([tabindex^="-"]), video[controls], audio[controls]';

/** The parts of an element, or of the page as far as a modal dialog leaves it usable. @param {Element} [root] */
export function outline(root) {
  /** @type {Part[]} */
  const parts = [];
  const start = root ?? document.documentElement;
  const cursor = root?.parentElement ? getComputedStyle(root.parentElement).cursor : '';
  if (start) visit(start, parts, { faint: false, cursor, inControl: false });
  const modal = root ? undefined : modalLayer(parts);
  return { parts: modal ?? parts, modal: Boolean(modal) };
}

/** All items among the parts that pass the test, without looking into those unless `nested`. @param {Part[]} parts @param {(item: Item) => unknown} test @param {Item[]} found */
export function itemsIn(parts, test, nested = true, found = []) {
  for (const part of parts) {
    if (!part || typeof part === 'string') continue;
    const passes = test(part);
    if (passes) found.push(part);
    if (nested || !passes) itemsIn(part.parts, test, nested, found);
  }
  return found;
}

/** @param {Element} element @param {Part[]} parts @param {Setting} outer */
function visit(element, parts, outer) {
  const style = getComputedStyle(element);
  const presence = presenceOf(element, style);
  if (presence === ABSENT || (element.hasAttributes() && isLeftOut(element, outer))) return;
  noteForInspection(element);
  const tag = element.localName;
  const faint = outer.faint || (presence === FAINT && !standsInForHidden(element));
  const own = { faint, cursor: style.cursor, inControl: outer.inControl, delegated: listensForItems(element) };
  const item = presence === INVISIBLE ? undefined : itemFor(element, style, own, outer);
  own.inControl ||= Boolean(item?.usable && !item.scrolls && CONTROL_ROLES.has(item.role));

  const gap = tag === 'br' ? null : gapAround(style.display);
  if (gap !== '') parts.push(gap);
  if (item) parts.push(item);
  if (tag === 'img' && presence !== INVISIBLE && element.hasAttribute('usemap')) parts.push(...areaItems(element));
  if (!OPAQUE_TAGS.has(tag) && !item?.frame && !(item?.usable && isEditor(element))) {
    const shadow = shadowOf(element);
    if (shadow) watchRoot(shadow);
    const inner = item?.parts ?? parts;
    const start = inner.length;
    for (const child of childrenOf(element)) {
      if (child instanceof Element) visit(child, inner, own);
      else if (presence !== INVISIBLE && !faint && child instanceof Text) addText(child, element, style, inner);
    }
    if (tag === 'label' && outer.cursor === 'pointer') inner.push(...foldedIntoControl(inner.splice(start)));
  }
  if (item && isMereContainer(item, own.cursor === 'pointer')) item.usable = false;
  if (gap !== '') parts.push(gap);
}

/** @param {Element} image @returns {Item[]} */
function areaItems(image) {
  return areasOf(/** @type {HTMLImageElement} */ (image))
    .filter((area) => area.matches('[href], [onclick]') || listening.has(area))
    .map((area) => ({ element: area, role: roleOf(area), usable: true, parts: [] }));
}

/** What parts an element's text from its neighbours': nothing, a space or a line break. @param {string} display */
function gapAround(display) {
  if (display === 'inline' || display === 'contents' || display === 'ruby') return '';
  return display.startsWith('inline') ? ' ' : null;
}

/** @param {Text} node @param {Element} holder @param {CSSStyleDeclaration} style @param {Part[]} parts */
function addText(node, holder, style, parts) {
  const text = node.data;
  if (!text.trim()) parts.push(parts.at(-1) !== null && text.includes('\n') && keepsLines(style) ? null : ' ');
  else if (!isLegible(holder, style) || isCamouflaged(node, holder, style)) return;
  else if (!text.includes('\n') || !keepsLines(style)) parts.push(withStrike(text, holder, style));
  else for (const [index, line] of text.split('\n').entries()) parts.push(...(index ? [null, line] : [line]));
}

/** A price that is struck out must not read as the price. @param {string} text @param {Element} holder @param {CSSStyleDeclaration} style */
function withStrike(text, holder, style) {
  const struck = /\p{Sc}/u.test(text) && (style.textDecorationLine === 'line-through' || holder.closest('s, del'));
  return struck ? text.replace(/\S(.*\S)?/, '~~$&~~') : text;
}

/** @param {CSSStyleDeclaration} style */
function keepsLines(style) {
  return style.whiteSpaceCollapse !== 'collapse';
}

/**
 * Inert content is left out. So is what is hidden from screen readers, if it is an icon or has a
 * stand-in for them; other such content is there for the eye, and stays.
 * @param {Element} element @param {Setting} outer
 */
function isLeftOut(element, outer) {
  if (element.hasAttribute('inert')) return !element.querySelector('dialog:modal');
  if (element.getAttribute('aria-hidden') !== 'true') return false;
  if (outer.inControl || element.getAttribute('tabindex') === '-1') return true;
  if (listening.has(element) || (outer.cursor !== 'pointer' && getComputedStyle(element).cursor === 'pointer'))
    return false;
  return (
    (element.textContent ?? '').trim().length <= 2 ||
    [element.previousElementSibling, element.nextElementSibling].some(
      (sibling) => sibling && presenceOf(sibling, getComputedStyle(sibling)) === FAINT,
    )
  );
}

/** @param {Element} element */
function standsInForHidden(element) {
  return [element.previousElementSibling, element.nextElementSibling].some((sibling) => sibling?.ariaHidden === 'true');
}

/** @param {Element} element @param {CSSStyleDeclaration} style @param {Setting} own @param {Setting} outer @returns {Item | undefined} */
function itemFor(element, style, { faint, cursor }, outer) {
  const role = roleOf(element);
  if (CONTROL_ROLES.has(role)) {
    if (faint && isOutOfReach(element, style)) return undefined;
    return { element, role, usable: true, parts: [], scrolls: role === 'listbox' && isScroller(element, style) };
  }
  if (faint && cursor !== 'pointer') return undefined;
  if (!role && element instanceof HTMLLabelElement && element.control) return hiddenControlOf(element, element.control);
  const frame = frameKey(element);
  if (frame)
    return element.clientWidth > 1 && element.clientHeight > 1
      ? { element, role: 'iframe', usable: false, parts: [], frame }
      : undefined;
  if (role !== 'cell' && role !== 'row' && isScroller(element, style))
    return { element, role, usable: true, parts: [], scrolls: true };
  if (!outer.inControl && (outer.delegated || invitesClicks(element, cursor, outer.cursor)))
    return { element, role, usable: true, parts: [] };
  const kept =
    role &&
    (GROUP_ROLES.has(role) ||
      CELL_ROLES.has(role) ||
      role === 'row' ||
      (NAMED_ROLES.has(role) && nameOf(element, role)));
  return kept ? { element, role, usable: false, parts: [] } : undefined;
}

/** Whether a control that cannot be seen cannot be used either, nor through its label. @param {Element} element @param {CSSStyleDeclaration} style */
function isOutOfReach(element, style) {
  const box = element.getBoundingClientRect();
  const { scrollWidth, scrollHeight } = document.documentElement;
  const outside =
    (box.right + scrollX <= 0 || box.bottom + scrollY <= 0 || box.left >= scrollWidth || box.top >= scrollHeight) &&
    !isScrolledAway(element);
  return (outside || style.pointerEvents === 'none') && !labelsOf(element).some(isShown);
}

/** Whether the element is in a part of a pane that can be scrolled to. @param {Element} element */
function isScrolledAway(element) {
  const pane = nearest(element, (each) => isScroller(each, getComputedStyle(each)));
  if (!pane) return false;
  const [box, frame] = [element.getBoundingClientRect(), pane.getBoundingClientRect()];
  return box.right + pane.scrollLeft > frame.left && box.bottom + pane.scrollTop > frame.top;
}

/** Whether the element is a list with one listener for all its items, as a sortable one is. @param {Element} element */
function listensForItems(element) {
  if (!listening.has(element) || element.childElementCount < 2 || isControl(element)) return false;
  if (element.matches('ul, ol, tbody')) return true;
  const kinds = new Set([...element.children].map((child) => child.classList[0] ?? ''));
  return kinds.size === 1 && !kinds.has('') && getComputedStyle(element).cursor !== 'pointer';
}

/** A label is how a person uses a checkbox or a file input that is not drawn. @param {Element} label @param {Element} control @returns {Item | undefined} */
function hiddenControlOf(label, control) {
  const standsIn = control.matches('[type=checkbox], [type=radio], [type=file]') && !isDrawn(control);
  return standsIn && labelsOf(control).find(isDrawn) === label
    ? { element: control, role: roleOf(control), usable: true, parts: [] }
    : undefined;
}

/** @param {Element} element @param {string} cursor @param {string} outerCursor */
function invitesClicks(element, cursor, outerCursor) {
  const invites =
    listening.has(element) ||
    (cursor !== outerCursor && /pointer|grab|move/.test(cursor)) ||
    element.localName === 'canvas' ||
    (element.hasAttributes() && element.matches(INVITING));
  return invites && element !== document.body && element !== document.documentElement;
}

/**
 * Whether something that seemed clickable only wraps a control, or listens on behalf of what it holds.
 * @param {Item} item @param {boolean} pointer
 */
function isMereContainer(item, pointer) {
  if (!item.usable || item.scrolls || CONTROL_ROLES.has(item.role) || item.role === 'row') return false;
  if (item.element.matches('[draggable=true], [ondrop]')) return false;
  const inner = itemsIn(item.parts, (each) => each.usable, false);
  if (!inner.length) return (!pointer && item.element.localName === 'label') || isIntangible(item);
  return !pointer || (!hasOwnText(item.parts) && inner.every(({ element }) => isControl(element)));
}

/** A label around one control is that control: its words are the name, and its track or tick is nothing else to click. @param {Part[]} parts */
function foldedIntoControl(parts) {
  const inner = itemsIn(parts, (each) => each.usable, false);
  const controls = inner.filter(({ element }) => isControl(element));
  const kept = inner.filter((each) => each === controls[0] || hasOwnText(each.parts));
  const name = controls.length === 1 && nameOf(controls[0].element, controls[0].role);
  return name && parts.every((part) => typeof part !== 'string' || name.includes(part.trim())) ? kept : parts;
}

/** Focus traps, ripples and measuring boxes hold nothing, and no pointer could reach them. @param {Item} item */
function isIntangible({ element, parts }) {
  if (parts.some((part) => (typeof part === 'string' ? part.trim() : part))) return false;
  const { width, height } = element.getBoundingClientRect();
  return (
    (!element.firstElementChild && Math.min(width, height) <= 1) || getComputedStyle(element).pointerEvents === 'none'
  );
}

/** Whether there is text outside the controls. @param {Part[]} parts @returns {boolean} */
function hasOwnText(parts) {
  return parts.some((part) =>
    typeof part === 'string' ? /[\p{L}\p{N}]/u.test(part) : part && !part.usable && hasOwnText(part.parts),
  );
}
