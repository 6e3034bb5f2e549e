// The areas of image maps, which have no box of their own.
import { nextPaint, Refusal } from './api.js';
import { elementAt } from './dom.js';
import { describe } from './refs.js';
import { isDrawn } from './visible.js';

/** Where to look for a shape within the rectangle around it, from the middle outwards. */
const AREA_SPOTS = Array.from({ length: 15 }, (_, at) => 0.5 + (at % 2 ? at + 1 : -at) / 30);

/** @param {HTMLImageElement} image */
export function areasOf(image) {
  const name = CSS.escape(image.useMap.slice(image.useMap.indexOf('#') + 1));
  const map = /** @type {Document} */ (image.getRootNode()).querySelector(`map[name="${name}"], map[id="${name}"]`);
  return [...(map?.querySelectorAll('area') ?? [])];
}

/** @param {HTMLAreaElement} area */
function imageOf(area) {
  const images = /** @type {Document} */ (area.getRootNode()).querySelectorAll('img');
  return [...images].find((image) => image.useMap && isDrawn(image) && areasOf(image).includes(area));
}

/** The rectangle around an area, in the viewport. @param {HTMLAreaElement} area */
export function areaBox(area) {
  const image = imageOf(area);
  if (!image) return new DOMRect();
  const box = image.getBoundingClientRect();
  const numbers = (area.coords.match(/-?[\d.]+/g) ?? []).map(Number);
  if (/^default$/i.test(area.shape) || numbers.length < 3) return box;
  const [x, y, radius] = numbers;
  const corners = /^circ/i.test(area.shape) ? [x - radius, y - radius, x + radius, y + radius] : numbers;
  const [xs, ys] = [0, 1].map((axis) => corners.filter((_, at) => at % 2 === axis));
  const scale = box.width / image.offsetWidth;
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return new DOMRect(
    box.x + left * scale,
    box.y + top * scale,
    (Math.max(...xs) - left) * scale,
    (Math.max(...ys) - top) * scale,
  );
}

/** @param {HTMLAreaElement} area */
function spotIn(area) {
  const { x, y, width, height } = areaBox(area);
  const points = AREA_SPOTS.flatMap((down) =>
    AREA_SPOTS.map((across) => ({ x: Math.round(x + width * across), y: Math.round(y + height * down) })),
  );
  return points.find((point) => elementAt(point.x, point.y) === area);
}

/** Scrolls an area into view if need be, and returns a point in it. @param {HTMLAreaElement} area */
export async function pointInArea(area) {
  const image = imageOf(area);
  if (!image) throw new Refusal('NOT_VISIBLE', `The picture of ${describe(area)} is not visible. Reveal it first.`);
  let point = spotIn(area);
  if (!point) {
    image.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
    // The picture may be larger than the window.
    const { x, y, width, height } = areaBox(area);
    scrollBy({ left: x + (width - innerWidth) / 2, top: y + (height - innerHeight) / 2, behavior: 'instant' });
    await nextPaint();
    point = spotIn(area);
  }
  if (point) return point;
  throw new Refusal(
    'COVERED',
    `${describe(area)} takes no pointer input: it is clipped or covered. Take a screenshot to see by what.`,
  );
}
