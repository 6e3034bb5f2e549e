// Finds and shows the frames that Chrome draws only while they are in view.
import { expose, nextPaint, nextTask } from './api.js';
import { holdStyle } from './covers.js';
import { isWithin, queryDeep } from './dom.js';
import { frameKey, frameOwner } from './frames.js';
import { areaOf, clipsOf, viewportArea } from './observation.js';
import { isDrawn } from './visible.js';

/** @import {Area} from './observation.js' */
/** A part of a frame, measured from its corner because scrolling may move it. @typedef {{key: number, part: Area}} Patch */

/** A patch is this much of the viewport's height at most, so that it still fits if it has moved a little. */
const PATCH_SHARE = 0.7;
const LAZY_LOAD_MS = 2000;

/** @param {Area} a @param {Area} b @returns {Area} */
function commonArea(a, b) {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  return {
    x,
    y,
    width: Math.min(a.x + a.width, b.x + b.width) - x,
    height: Math.min(a.y + a.height, b.y + b.height) - y,
  };
}

/** @param {Area} area */
function isInViewport(area) {
  const { width, height } = commonArea(viewportArea(), area);
  return width >= area.width - 1 && height >= area.height - 1;
}

/** The frames in an area, each with what shows of it. @param {Area} area */
function framesIn(area) {
  return queryDeep('iframe, frame, object')
    .filter((owner) => frameKey(owner) && isDrawn(owner))
    .map((owner) => ({ owner, shown: [areaOf(owner), ...clipsOf(owner)].reduce(commonArea, area) }))
    .filter(({ shown }) => shown.width > 1 && shown.height > 1);
}

/** @param {Element} owner */
function awaitsScrolling(owner) {
  const isLazy = owner instanceof HTMLIFrameElement && owner.loading === 'lazy' && /^https?:/.test(owner.src);
  return isLazy && owner.contentDocument?.URL === 'about:blank';
}

/** @param {Element} owner */
function isDrawnOnlyInView(owner) {
  const { contentDocument, contentWindow } = /** @type {HTMLIFrameElement} */ (owner);
  return !contentDocument || Boolean(contentWindow?.length) || awaitsScrolling(owner);
}

/** @param {Area} area */
function tilesOf(area) {
  if (isInViewport(area)) return [area];
  const view = /** @type {VisualViewport} */ (visualViewport);
  const [columns, rows] = [Math.ceil(area.width / view.width), Math.ceil(area.height / (view.height * PATCH_SHARE))];
  const [width, height] = [area.width / columns, area.height / rows];
  return Array.from({ length: columns * rows }, (_, at) => ({
    x: area.x + (at % columns) * width,
    y: area.y + Math.floor(at / columns) * height,
    width,
    height,
  }));
}

/** @param {Patch} patch @returns {Area} */
function placeOfPatch({ key, part }) {
  const { x, y } = areaOf(frameOwner(key));
  return { ...part, x: x + part.x, y: y + part.y };
}

/** What Chrome may leave blank in a picture of an area, with those in view first. @param {Area} subject @returns {Patch[]} */
function framePatches(subject) {
  if (isInViewport(subject)) return [];
  return framesIn(subject)
    .filter(({ owner }) => isDrawnOnlyInView(owner))
    .flatMap(({ owner, shown }) => tilesOf(shown).map((tile) => ({ owner, tile })))
    .sort((a, b) => Number(isInViewport(b.tile)) - Number(isInViewport(a.tile)))
    .map(({ owner, tile }) => {
      const { x, y } = areaOf(owner);
      return { key: frameKey(owner), part: { ...tile, x: tile.x - x, y: tile.y - y } };
    });
}

/** Headers and widgets that follow the scrolling would be stamped on every patch. @param {Element} owner */
function hideFollowers(owner) {
  for (const element of queryDeep('*'))
    if (/fixed|sticky/.test(getComputedStyle(element).position) && !isWithin(owner, element))
      holdStyle(element, { opacity: 0 });
}

/** @param {{x: number, y: number}} point */
function jumpTo({ x, y }) {
  scrollTo({ left: x, top: y, behavior: 'instant' });
  return nextPaint();
}

/** Says where the patch is in which viewport, or null if it cannot be had. @param {Patch} patch @param {{x: number, y: number}} home */
async function showPatch(patch, home) {
  const owner = frameOwner(patch.key);
  const loaded =
    awaitsScrolling(owner) && new Promise((resolve) => owner.addEventListener('load', resolve, { once: true }));
  const { width, height } = /** @type {VisualViewport} */ (visualViewport);
  for (let tries = 2; tries > 0 && !isInViewport(placeOfPatch(patch)); tries--) {
    const place = placeOfPatch(patch);
    await jumpTo({ x: place.x + (place.width - width) / 2, y: place.y + (place.height - height) / 2 });
  }
  if (loaded) await Promise.race([loaded, nextTask({ delay: LAZY_LOAD_MS })]);
  if (scrollX !== home.x || scrollY !== home.y) hideFollowers(owner);
  const place = placeOfPatch(patch);
  return isInViewport(place) ? { place, viewport: viewportArea() } : null;
}

expose({
  framePatches,
  showPatch,
  placeOfPatch,
  jumpTo,
  framesInView: () => framesIn(viewportArea()).map(({ owner }) => frameKey(owner)),
});
