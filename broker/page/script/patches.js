// Finds and shows the frames that Chrome draws only while they are in view.
import { expose, nextPaint } from './api.js';
import { queryDeep } from './dom.js';
import { frameKey, frameOwner } from './frames.js';
import { areaOf, clipsOf, viewportArea } from './observation.js';
import { isDrawn } from './visible.js';

/** @import {Area} from './observation.js' */
/** @typedef {{key: number, area: Area}} Patch */

/** A patch is this much of the viewport at most, which keeps it clear of sticky headers and footers. */
const PATCH_SHARE = 0.6;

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

/** @param {Area} outer @param {Area} inner */
function holdsArea(outer, inner) {
  const { width, height } = commonArea(outer, inner);
  return width >= inner.width - 1 && height >= inner.height - 1;
}

/** The frames in an area, each with its part of it. @param {Area} area */
function framesIn(area) {
  return queryDeep('iframe, frame, object')
    .filter((owner) => frameKey(owner) && isDrawn(owner))
    .map((owner) => ({ owner, part: [areaOf(owner), ...clipsOf(owner)].reduce(commonArea, area) }))
    .filter(({ part }) => part.width > 1 && part.height > 1);
}

/** @param {Element} owner */
function mayHoldOtherOrigin(owner) {
  const { contentDocument, contentWindow } = /** @type {HTMLIFrameElement} */ (owner);
  return !contentDocument || Boolean(contentWindow?.length);
}

/** @param {Area} area @param {Area} viewport */
function tilesOf(area, viewport) {
  if (holdsArea(viewport, area)) return [area];
  const columns = Math.ceil(area.width / (visualViewport?.width ?? viewport.width));
  const rows = Math.ceil(area.height / (viewport.height * PATCH_SHARE));
  const [width, height] = [area.width / columns, area.height / rows];
  return Array.from({ length: columns * rows }, (_, at) => ({
    x: area.x + (at % columns) * width,
    y: area.y + Math.floor(at / columns) * height,
    width,
    height,
  }));
}

/** Those in view come first, since a fixed frame is elsewhere after a scroll. @param {Area} subject @returns {Patch[]} */
function framePatches(subject) {
  const viewport = viewportArea();
  return framesIn(subject)
    .filter(({ owner }) => mayHoldOtherOrigin(owner))
    .flatMap(({ owner, part }) => tilesOf(part, viewport).map((area) => ({ key: frameKey(owner), area })))
    .sort((a, b) => Number(holdsArea(viewport, b.area)) - Number(holdsArea(viewport, a.area)));
}

/** Returns the viewport, or null if the patch cannot be had in it. @param {Patch} patch */
async function showPatch({ key, area }) {
  const { width, height } = /** @type {VisualViewport} */ (visualViewport);
  if (!holdsArea(viewportArea(), area)) {
    jumpTo({ x: area.x + (area.width - width) / 2, y: area.y + (area.height - height) / 2 });
    await nextPaint();
  }
  return holdsArea(viewportArea(), area) && holdsArea(areaOf(frameOwner(key)), area) ? viewportArea() : null;
}

/** @param {{x: number, y: number}} point */
function jumpTo({ x, y }) {
  scrollTo({ left: x, top: y, behavior: 'instant' });
}

expose({
  framePatches,
  showPatch,
  jumpTo,
  framesInView: () => framesIn(viewportArea()).map(({ owner }) => frameKey(owner)),
});
