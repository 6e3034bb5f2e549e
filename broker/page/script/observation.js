// Remembers what lay where in a screenshot, so that a point of it is used only while it still holds.
import { expose, newPass, nextPaint, nextTask, perPass, Refusal } from './api.js';
import { holdStyle } from './covers.js';
import { childrenOf, elementAt, ownElements, parentOf, shadowOf } from './dom.js';
import { frameKey, framePlacement } from './frames.js';
import { elementOf, identify } from './refs.js';
import { isControl, isScroller, roleOf } from './roles.js';
import { rowOf } from './rows.js';
import { isDrawn } from './visible.js';

/** @import {Point} from './frames.js' */
/** In CSS pixels from the document's corner. @typedef {{x: number, y: number, width: number, height: number}} Area */
/** Something that a pointer could hit, and what tells it from anything else. @typedef {{box: Area, clips: Area[], what: string}} Thing */
/** @typedef {{area: Area, scroll: Point, viewport: string, url: string, things: Thing[]}} Observation */

const OBSERVATIONS_KEPT = 32;
/** Hover and focus styles nudge things by less than this. */
const NUDGE_PX = 4;
const FLOATING_TAGS = 'div, dialog, aside, nav, iframe, slot';

/** @type {Map<string, Observation>} */
const observations = new Map();

export function forgetObservations() {
  observations.clear();
}

/** @returns {Area} */
export function viewportArea() {
  const { pageLeft, pageTop, scale } = /** @type {VisualViewport} */ (visualViewport);
  // The visual viewport leaves out the scroll bars, which a screenshot shows.
  const { width, height } =
    scale === 1 ? { width: innerWidth, height: innerHeight } : /** @type {VisualViewport} */ (visualViewport);
  return { x: pageLeft, y: pageTop, width, height };
}

function viewportSize() {
  return `${innerWidth} ${innerHeight} ${devicePixelRatio}`;
}

/** @param {Element} element */
function whatIs(element) {
  const tag = element.localName;
  if (isControl(element)) return `${tag} ${identify(element).name} ${rowOf(element)}`;
  if (element.childElementCount)
    return isScroller(element, getComputedStyle(element)) ? `${tag} ${element.scrollLeft} ${element.scrollTop}` : tag;
  const text = (element.textContent ?? '').slice(0, 200).replace(/\d+:\d\d(:\d\d)?/g, '');
  return `${tag} ${element.getAttribute('src')?.slice(-100) ?? text}`;
}

/** @param {Element} element @returns {Area} */
export function areaOf(element) {
  const { left, top, width, height } = element.getBoundingClientRect();
  return { x: left + scrollX, y: top + scrollY, width, height };
}

/** The areas that cut an element off, as a list does its rows. @type {(element: Element) => Area[]} */
export const clipsOf = perPass((/** @type {Element} */ element) => {
  const { position } = getComputedStyle(element);
  const holder = position === 'absolute' && element instanceof HTMLElement ? element.offsetParent : parentOf(element);
  if (position === 'fixed' || !holder || holder === document.body || holder === document.documentElement) return [];
  const { overflowX, overflowY, display } = getComputedStyle(holder);
  const cuts = overflowX !== 'visible' && overflowY !== 'visible' && display !== 'inline' && display !== 'contents';
  return cuts ? [...clipsOf(holder), areaOf(holder)] : clipsOf(holder);
});

/** @param {Pick<Thing, 'box' | 'clips'>} thing @param {Area} area */
function showsIn({ box, clips }, area) {
  return [box, ...clips].every((each) => overlap(each, area));
}

/** The things that show in a picture, or in a part of it, in the order of the tree. @param {Area} picture */
function thingsIn(picture, area = picture) {
  const [whole, inViewport] = [picture, area].map((each) => ({ ...each, x: each.x - scrollX, y: each.y - scrollY }));
  /** @type {Thing[]} */
  const things = [];
  /** @param {Element} element */
  const visit = (element) => {
    const rect = element.getBoundingClientRect();
    const hasArea = rect.width > 0 && rect.height > 0;
    // Most of a long page is out of the picture, and holds nothing that could float into it.
    if (hasArea && !overlap(rect, whole) && !shadowOf(element) && !element.querySelector(FLOATING_TAGS)) return;
    if (hasArea && overlap(rect, inViewport) && takesPointer(element)) {
      const placed = { box: areaOf(element), clips: clipsOf(element) };
      if (showsIn(placed, area)) things.push({ ...placed, what: whatIs(element) });
      // What is inside these changes as they are used.
      if (/^(button|link|textbox|checkbox|radio|switch)$/.test(roleOf(element))) return;
    }
    for (const child of childrenOf(element)) if (child instanceof Element && !ownElements.has(child)) visit(child);
  };
  if (document.documentElement) visit(document.documentElement);
  return things;
}

/** @param {Element} element */
function takesPointer(element) {
  return (
    !element.matches('html, body') &&
    element.checkVisibility({ visibilityProperty: true }) &&
    getComputedStyle(element).pointerEvents !== 'none'
  );
}

/** @param {Area} a @param {Area} b */
function overlap(a, b) {
  return a.x <= b.x + b.width && b.x < a.x + a.width && a.y <= b.y + b.height && b.y < a.y + a.height;
}

/**
 * Chrome hides the scroll bar for a picture beyond the viewport, which would move all that is centred.
 * It shows the bar again only at the next layout, which letting go causes.
 */
function holdWidth() {
  const root = document.documentElement;
  if (!root || root.clientWidth === innerWidth) return;
  const { width, marginLeft } = getComputedStyle(root);
  holdStyle(root, { width, marginLeft, marginRight: 'auto' });
}

/** Whether what overflows the page lies to the left of its corner. */
function growsLeft() {
  const root = document.body ?? document.documentElement;
  const style = root && getComputedStyle(root);
  return style?.writingMode === 'horizontal-tb'
    ? style.direction === 'rtl'
    : Boolean(style?.writingMode.endsWith('-rl'));
}

/** What a screenshot needs to know of the page. */
function observeLayout() {
  const {
    scrollWidth = 0,
    scrollHeight = 0,
    clientWidth = 0,
  } = document.scrollingElement ?? document.documentElement ?? {};
  const viewport = viewportArea();
  const page = {
    x: growsLeft() ? clientWidth - scrollWidth : 0,
    y: 0,
    width: scrollWidth || viewport.width,
    height: Math.max(scrollHeight, viewport.height),
  };
  return {
    viewport,
    page,
    density: devicePixelRatio,
    scale: visualViewport?.scale,
    scroll: { x: scrollX, y: scrollY },
  };
}

/**
 * Records an area, or else the viewport, and names the frames in it.
 * @param {string} id @param {Area | null} area @param {boolean} afterPaint whether to let a screenshot's frame go first
 */
async function observe(id, area, afterPaint) {
  if (afterPaint) {
    await Promise.race([new Promise(requestAnimationFrame), nextTask({ delay: 50 })]);
    await nextTask();
    newPass();
  }
  const layout = observeLayout();
  const shown = area ?? layout.viewport;
  const things = thingsIn(shown);
  observations.set(id, { area: shown, scroll: layout.scroll, viewport: viewportSize(), url: location.href, things });
  if (observations.size > OBSERVATIONS_KEPT) observations.delete(observations.keys().next().value ?? '');
  return { ...layout, hasFrames: things.some(({ what }) => /^(i?frame|object) /.test(what)) };
}

/** @param {string} id @param {string} why */
function outdated(id, why) {
  return new Refusal(
    'STALE_OBSERVATION',
    `The observation ${id} no longer holds: ${why}. Take a new screenshot.`,
    true,
  );
}

/** An observation whose page has neither navigated nor scrolled. @param {string} id */
function currentObservation(id) {
  const observation = observations.get(id);
  if (!observation) throw outdated(id, 'the page has navigated, or it is not a recent screenshot of this tab');
  const { area, scroll, url, viewport } = observation;
  if (url !== location.href) throw outdated(id, 'the page has navigated');
  if (viewport !== viewportSize()) throw outdated(id, 'the window or the zoom has changed');
  // A picture that reaches beyond the viewport is of the document, wherever that is scrolled to.
  const ofDocument =
    area.y < scroll.y - 1 ||
    area.x < scroll.x - 1 ||
    area.y + area.height > scroll.y + innerHeight + 1 ||
    area.x + area.width > scroll.x + innerWidth + 1;
  if (!ofDocument && Math.hypot(scrollX - scroll.x, scrollY - scroll.y) > 1)
    throw outdated(id, 'the page has scrolled');
  return observation;
}

/** @type {(then: Thing, now: Thing) => boolean} */
function isSameThing({ box: then, what: was }, { box: now, what }) {
  const corner = Math.hypot(now.x - then.x, now.y - then.y);
  const centre = Math.hypot(
    now.x - then.x + (now.width - then.width) / 2,
    now.y - then.y + (now.height - then.height) / 2,
  );
  return was === what && Math.min(corner, centre) <= NUDGE_PX;
}

/**
 * Checks that a point of the document shows what it showed. Returns it in the viewport, with the frame there if any.
 * @param {string} id @param {Point} at
 */
async function checkSpot(id, at) {
  const spot = { ...at, width: 0, height: 0 };
  const { area, things } = currentObservation(id);
  const [then, now] = [things.filter((thing) => showsIn(thing, spot)), thingsIn(area, spot)];
  if (then.length !== now.length || !then.every((thing, index) => isSameThing(thing, now[index])))
    throw outdated(id, 'the page has changed at that point');
  if (!overlap(viewportArea(), spot)) {
    scrollTo({ left: at.x - innerWidth / 2, top: at.y - innerHeight / 2, behavior: 'instant' });
    await nextPaint();
    newPass();
    if (thingsIn(area, spot).at(-1)?.what !== then.at(-1)?.what)
      throw outdated(id, 'something else is at that point once it is scrolled into view');
  }
  const point = { x: at.x - scrollX, y: at.y - scrollY };
  const hit = elementAt(point.x, point.y);
  if (!hit || !frameKey(hit)) return { point };
  const place = framePlacement(hit);
  return {
    point,
    frame: frameKey(hit),
    inFrame: { x: (point.x - place.x) / place.scaleX, y: (point.y - place.y) / place.scaleY },
  };
}

/** The part of an observation between two corners, 0-1000 across it. @param {string} id @param {Area} part @returns {Area} */
function observedArea(id, part) {
  const { x, y, width, height } = currentObservation(id).area;
  return {
    x: x + (part.x * width) / 1000,
    y: y + (part.y * height) / 1000,
    width: (part.width * width) / 1000,
    height: (part.height * height) / 1000,
  };
}

/** @param {string} id @param {Point} across */
function observedSpot(id, across) {
  // The far edge itself is outside the picture.
  const { x, y } = observedArea(id, {
    x: Math.min(across.x, 999.9),
    y: Math.min(across.y, 999.9),
    width: 0,
    height: 0,
  });
  return checkSpot(id, { x, y });
}

/** Brings an element into view, and returns its corners in the viewport. @param {number} ref */
async function observeElement(ref) {
  const element = elementOf(ref);
  if (isDrawn(element)) element.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
  if (window !== window.top) await nextPaint();
  const { left, top, right, bottom, width, height } = element.getBoundingClientRect();
  if (!isDrawn(element) || !width || !height)
    throw new Refusal('NOT_VISIBLE', `@${ref} is not visible. Open or reveal what holds it first.`);
  return [
    { x: left, y: top },
    { x: right, y: bottom },
  ];
}

expose({
  observe,
  observeLayout,
  holdWidth,
  observeElement,
  observedArea,
  observedSpot,
  observedInFrame: (id, { x, y }) => checkSpot(id, { x: x + scrollX, y: y + scrollY }),
});
