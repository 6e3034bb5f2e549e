// What the read modes share: a walk that meets only what a person could see.
import { isCamouflaged } from './camouflage.js';
import { childrenOf } from './dom.js';
import { frameKey } from './frames.js';
import { noteForInspection } from './inspect.js';
import { isSecret, REDACTED } from './mask.js';
import { elementOf } from './refs.js';
import { isEditor, roleOf } from './roles.js';
import { FRAME_MARK, tidy } from './text.js';
import { checkedState, shownValue } from './values.js';
import { ABSENT, FAINT, INVISIBLE, isLegible, isShown, presenceOf } from './visible.js';

/** An element that is drawn. `legible` is false where only its descendants are. @typedef {{element: Element, style: CSSStyleDeclaration, legible: boolean}} Seen */

/** @param {Element} element @returns {Seen | undefined} */
export function see(element) {
  const style = getComputedStyle(element);
  const presence = presenceOf(element, style);
  // Styled checkboxes and file inputs are drawn by something else.
  if (presence === ABSENT || (presence === FAINT && !element.matches('[type=checkbox], [type=radio], [type=file]')))
    return undefined;
  noteForInspection(element);
  return { element, style, legible: presence !== INVISIBLE && isLegible(element, style) };
}

/** The element with this ref, or the whole document for 0. @param {number} ref */
export function seeRoot(ref) {
  const element = ref ? elementOf(ref) : document.documentElement;
  return element && (!ref || isShown(element)) ? see(element) : undefined;
}

/** An element's visible children: elements and text. @param {Seen} parent @returns {(Seen | string)[]} */
export function seenChildren({ element, style, legible }) {
  if (/^(iframe|video|audio|canvas|select|textarea)$/.test(element.localName)) return [];
  if (isEditor(element) && isSecret(element)) return [REDACTED];
  const children = [];
  for (const node of childrenOf(element)) {
    const child =
      node.nodeType === Node.ELEMENT_NODE
        ? see(/** @type {Element} */ (node))
        : legible && node instanceof Text && !(node.data.trim() && isCamouflaged(node, element, style)) && node.data;
    if (child) children.push(child);
  }
  return children;
}

/**
 * The visible elements from root down that pass the test, without looking into those unless `nested`.
 * @param {Seen | undefined} root @param {(element: Element) => unknown} test @param {Seen[]} found
 */
export function seenWhere(root, test, nested = false, found = []) {
  if (!root) return found;
  const passes = test(root.element);
  if (passes) found.push(root);
  if (nested || !passes)
    for (const child of seenChildren(root)) if (typeof child !== 'string') seenWhere(child, test, nested, found);
  return found;
}

/** As seenWhere, but never the root itself. @param {Seen} root @param {(element: Element) => unknown} test */
export function seenBelow(root, test) {
  return seenWhere(root, (element) => element !== root.element && test(element));
}

/** The line that stands for a frame's text, or '' if the element shows no frame. @param {Element} element */
export function frameLine(element) {
  const key = frameKey(element);
  return key && element.clientWidth > 1 && element.clientHeight > 1 ? FRAME_MARK + key : '';
}

/** @param {Seen} seen */
export function startsLine({ element, style }) {
  return element.localName === 'br' || !/^(inline|contents|ruby)/.test(style.display);
}

/** What a field or a picture shows in place of text, or undefined for any other element. @param {Seen} seen */
export function standInText({ element, legible }) {
  if (element instanceof HTMLImageElement) return legible ? element.alt : '';
  if (!/^(input|select|textarea|progress|meter)$/.test(element.localName)) return undefined;
  if (!legible) return '';
  const checked = checkedState(element);
  if (checked) return checked === 'true' ? '[x]' : '[ ]';
  const isButton = element.matches('[type=button], [type=submit], [type=reset]');
  return isButton ? /** @type {HTMLInputElement} */ (element).value : shownValue(element, roleOf(element));
}

/** @param {Seen} seen @param {(element: Element) => unknown} [skips] @returns {string} */
function runningText(seen, skips) {
  const keepsLines = seen.style.whiteSpaceCollapse !== 'collapse';
  /** @param {Seen | string} child */
  const textOf = (child) => {
    if (typeof child === 'string') return keepsLines ? child : child.replaceAll('\n', ' ');
    if (skips?.(child.element)) return ' ';
    const gap = startsLine(child)
      ? '\n'
      : child.style.display.startsWith('inline-') && !child.element.matches('img')
        ? ' '
        : '';
    return gap + runningText(child, skips) + gap;
  };
  return standInText(seen) ?? seenChildren(seen).map(textOf).join('');
}

/** An element's visible text, line by line. @param {Seen} seen @param {(element: Element) => unknown} [skips] */
export function plainLines(seen, skips) {
  return runningText(seen, skips).split('\n').map(tidy).filter(Boolean);
}

/** An element's visible text on one line. @param {Seen | undefined} seen */
export function plainText(seen) {
  return seen ? tidy(runningText(seen)) : '';
}
