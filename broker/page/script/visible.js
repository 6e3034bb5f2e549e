import { isSliver } from './code.js';
import { childrenOf, nearest, ownElements, parentOf } from './dom.js';

/** Nothing of the element or its descendants can be seen or used. */
export const ABSENT = 0;
/** The element itself is invisible, though a descendant may not be. */
export const INVISIBLE = 1;
/** Its text cannot be seen, but its controls work: a styled checkbox, or buttons that show on hover. */
export const FAINT = 2;
export const SHOWN = 3;

const UNDRAWN_TAGS = new Set(['head', 'script', 'style', 'noscript', 'template', 'title', 'desc', 'defs', 'symbol']);
const PHRASE_TAGS = new Set(['span', 'a', 'code', 'em', 'strong', 'b', 'i']);
const FAR_OFF_PX = -500;
/** Wide pages are common, so the right needs more room than the left. */
const FAR_RIGHT_PX = 2000;

/**
 * How much of an element a person can see. A caller that walks the tree passes FAINT down itself.
 * @param {Element} element @param {CSSStyleDeclaration} style
 */
export function presenceOf(element, style) {
  if (UNDRAWN_TAGS.has(element.localName) || ownElements.has(element)) return ABSENT;
  if (!element.checkVisibility({ opacityProperty: true, visibilityProperty: true })) {
    if (style.display !== 'contents' && !element.checkVisibility()) return ABSENT;
    if (style.visibility !== 'visible') return INVISIBLE;
    if (style.opacity === '0' && !isAboutToFadeIn(element, style)) return isClosedLayer(style) ? ABSENT : FAINT;
  }
  if (style.overflowY !== 'visible' && isCollapsed(element, style)) return ABSENT;
  return isTuckedAway(element, style) ? FAINT : SHOWN;
}

/** Whether an element has a place on the screen, perhaps after scrolling. @param {Element} element */
export function isDrawn(element) {
  const style = getComputedStyle(element);
  if (style.display === 'contents') return childrenOf(element).length > 0;
  return presenceOf(element, style) >= FAINT;
}

/** Whether a person could read the element's text. @param {Element} element */
export function isShown(element) {
  /** @param {Element} each */
  const hides = (each) => {
    const presence = presenceOf(each, getComputedStyle(each));
    return presence === INVISIBLE ? each === element : presence !== SHOWN;
  };
  return !nearest(element, hides);
}

/** Pages reveal what is below the fold as it scrolls in. @param {Element} element @param {CSSStyleDeclaration} style */
function isAboutToFadeIn(element, style) {
  if (element.getAnimations().some((animation) => animation.playState === 'running')) return true;
  return style.transitionDuration !== '0s' && element.getBoundingClientRect().top >= innerHeight;
}

/** @param {CSSStyleDeclaration} style */
function isClosedLayer(style) {
  return style.pointerEvents === 'none' && style.position === 'fixed';
}

/** @param {Element} element @param {CSSStyleDeclaration} style */
function isCollapsed(element, style) {
  if (element === document.body || element === document.documentElement || !element.firstChild) return false;
  if (!(element instanceof HTMLElement)) return false;
  if (style.display === 'inline' || style.display === 'contents') return false;
  if (element.clientHeight > 0 && element.clientWidth > 0) return false;
  if (isSliver(element) && element.firstElementChild?.localName === 'textarea') return false;
  const escapes = style.position === 'static' ? /fixed|absolute/ : /fixed/;
  const nearby = [
    ...element.querySelectorAll(':scope > *, :scope > * > *, dialog[open], [role=dialog], :popover-open'),
  ];
  return !nearby.slice(0, 30).some((each) => escapes.test(getComputedStyle(each).position) && each.clientHeight > 1);
}

/** Text that is there for screen readers, or for nobody. @param {Element} element @param {CSSStyleDeclaration} style */
function isTuckedAway(element, style) {
  const { position } = style;
  const floats = position === 'absolute' || position === 'fixed';
  if (!floats && !element.hasAttribute('style') && !element.hasAttribute('class')) return false;
  const { clipPath } = style;
  if (clipPath !== 'none' && /^(inset\((50|100)%\)|circle\(0(px|%)?\))$/.test(clipPath)) return true;
  // Only a margin can move such words, and measuring them is dear.
  const flows = position === 'static' && PHRASE_TAGS.has(element.localName) && style.display === 'inline';
  if (flows && style.marginLeft === '0px') return false;
  const box = element.getBoundingClientRect();
  if (box.width === 0 && box.height === 0 && element.clientWidth > 0) return !element.getAnimations().length;
  if (box.left > FAR_RIGHT_PX && isStrandedRight(element, style, box)) return true;
  if (!floats) return box.right + scrollX < FAR_OFF_PX && isPushedOff(element, style);
  if (box.width <= 1 && box.height <= 1) return style.overflowY !== 'visible' || style.clip !== 'auto';
  if (position === 'fixed' && box.width > 0 && (box.right <= 0 || box.left >= innerWidth || box.top >= innerHeight))
    return true;
  const offset = Math.min(Number.parseFloat(style.left), Number.parseFloat(style.top));
  return offset < FAR_OFF_PX && (box.right + scrollX <= 0 || box.bottom + scrollY <= 0);
}

/** Whether it is far to the left by its own style, and not as a slide or in a scrolled pane. @param {Element} element @param {CSSStyleDeclaration} style */
function isPushedOff(element, style) {
  const offsets = [
    Number.parseFloat(style.left),
    Number.parseFloat(style.marginLeft),
    new DOMMatrix(style.transform).e,
  ];
  return offsets.some((offset) => offset < FAR_OFF_PX) && element.scrollWidth <= element.clientWidth;
}

/**
 * Whether its own style puts it far to the right of everything, unlike a slide, a column or a bar of a chart.
 * @param {Element} element @param {CSSStyleDeclaration} style @param {DOMRect} box
 */
function isStrandedRight(element, style, box) {
  /** @param {CSSStyleDeclaration} each */
  const offset = ({ left, marginLeft, transform }) =>
    Math.max(Number.parseFloat(left) || 0, Number.parseFloat(marginLeft), new DOMMatrix(transform).e);
  const parent = parentOf(element);
  if (!parent || box.left < innerWidth + FAR_RIGHT_PX || offset(style) < FAR_RIGHT_PX) return false;
  if (parent.getBoundingClientRect().right > box.left - FAR_RIGHT_PX) return false;
  return ![element.previousElementSibling, element.nextElementSibling].some((sibling) => {
    if (!sibling) return false;
    const { left, right } = sibling.getBoundingClientRect();
    const leadsThere = left < box.left - FAR_RIGHT_PX && right > box.left - FAR_RIGHT_PX;
    const isOfSeries =
      element.className !== '' && sibling.classList[0] === element.classList[0] && Math.abs(left - box.left) > 1;
    return leadsThere || isOfSeries;
  });
}

/** Whether the element's own text nodes are drawn in a way that can be read. @param {Element} element @param {CSSStyleDeclaration} style */
export function isLegible(element, style) {
  if (Number.parseFloat(style.fontSize) < 2 || style.contentVisibility === 'hidden') return false;
  if (!element.hasAttribute('style') && !element.hasAttribute('class')) return true;
  // Gradient headings and the text layers of PDF viewers have no colour of their own either.
  const colourless =
    style.color.endsWith(', 0)') &&
    style.color.startsWith('rgba') &&
    style.backgroundClip !== 'text' &&
    style.cursor !== 'text';
  const indent = Number.parseFloat(style.textIndent);
  return !colourless && indent > FAR_OFF_PX && indent < FAR_RIGHT_PX;
}
