import { expose, Refusal } from './api.js';
import { queryDeep } from './dom.js';
import { isDrawn } from './visible.js';

/** @typedef {{x: number, y: number}} Point */

/** The element of each child frame by its key. @type {Map<number, WeakRef<Element>>} */
const frameOwners = new Map();
// A frame element that is moved gets a new frame, so the key goes with the window.
/** @type {WeakMap<Window, number>} */
const frameKeys = new WeakMap();
let lastFrameKey = 0;

/** The number by which Go knows the frame in this element, or 0 if it holds none. @param {Element} element */
export function frameKey(element) {
  const tag = element.localName;
  if (tag !== 'iframe' && tag !== 'frame' && tag !== 'object') return 0;
  const { contentWindow } = /** @type {HTMLIFrameElement} */ (element);
  if (!contentWindow) return 0;
  const known = frameKeys.get(contentWindow);
  if (known) return known;
  for (const [key, owner] of frameOwners) if (!owner.deref()?.isConnected) frameOwners.delete(key);
  frameKeys.set(contentWindow, ++lastFrameKey);
  frameOwners.set(lastFrameKey, new WeakRef(element));
  return lastFrameKey;
}

/** The iframes that have been given a key. */
export function knownFrames() {
  return [...frameOwners.values()].map((owner) => owner.deref()).filter((owner) => owner instanceof HTMLIFrameElement);
}

/** @param {number} key */
export function frameOwner(key) {
  const owner = frameOwners.get(key)?.deref();
  if (!owner?.isConnected) throw new Refusal('STALE_REF', 'Its frame is no longer in the page. Read the page again.');
  return owner;
}

/** Where a frame's viewport starts in this one, and how it is scaled. @param {Element} owner */
export function framePlacement(owner) {
  const box = owner.getBoundingClientRect();
  const { offsetWidth, offsetHeight } = /** @type {HTMLElement} */ (owner);
  const { paddingLeft, paddingTop } = getComputedStyle(owner);
  const [scaleX, scaleY] = [box.width / offsetWidth || 1, box.height / offsetHeight || 1];
  return {
    x: box.left + (owner.clientLeft + Number.parseFloat(paddingLeft)) * scaleX,
    y: box.top + (owner.clientTop + Number.parseFloat(paddingTop)) * scaleY,
    scaleX,
    scaleY,
  };
}

/** The keys of the frames that are drawn, and of the others too if asked. @param {boolean} [withHidden] */
export function childFrames(withHidden) {
  return queryDeep('iframe, frame, object')
    .filter((owner) => withHidden || isDrawn(owner))
    .map(frameKey)
    .filter(Boolean);
}

expose({
  frameOwner,
  framePlacement: (key) => framePlacement(frameOwner(key)),
  childFrames,
});
