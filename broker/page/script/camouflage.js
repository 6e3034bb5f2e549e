// Text in the colour of its background. In any doubt about what is painted there, text counts as readable.
import { perPass } from './api.js';
import { nearest, parentOf, queryDeep } from './dom.js';

/** Shorter text is no instruction, and most text of a large page is shorter. */
const TELLING_TEXT = 12;
/** No eye tells colours apart whose channels differ by less. */
const SAME_COLOUR = 8;
const BAND_PX = 500;
const PICTURES = 'img, svg, video, canvas, iframe, embed, object, input, hr';
const CLEAR = 'rgba(0, 0, 0, 0)';

/** The nearest element that has a background, and its colour if it is plain. @type {(element: Element) => {element: Element, colour: string}} */
const backdropOf = perPass((/** @type {Element} */ element) => {
  const { backgroundColor, backgroundImage, colorScheme } = getComputedStyle(element);
  if (backgroundImage !== 'none') return { element, colour: '' };
  if (backgroundColor !== CLEAR) return { element, colour: backgroundColor };
  const parent = parentOf(element);
  if (parent) return backdropOf(parent);
  // A frame shows what lies under it.
  const isWhite =
    window === window.top &&
    !colorScheme.includes('dark') &&
    !document.querySelector('meta[name=color-scheme][content*=dark]');
  return { element, colour: isWhite ? 'rgb(255, 255, 255)' : '' };
});

/** @param {string} ink @param {string} ground */
function blendsInto(ink, ground) {
  if (ink === ground) return !/^rgba|\//.test(ground);
  if (!ink.startsWith('rgb') || !ground.startsWith('rgb(')) return false;
  const [inks, grounds] = [ink, ground].map((colour) =>
    colour
      .slice(colour.indexOf('(') + 1, -1)
      .split(',')
      .map(Number),
  );
  return grounds.every((channel, at) => Math.abs(channel - inks[at]) * (inks[3] ?? 1) < SAME_COLOUR);
}

/** Whether an element paints more than a plain background, or changes the colours of what it holds. @type {(element: Element) => boolean} */
const hasEffects = perPass((/** @type {Element} */ element) => {
  const { filter, backdropFilter, mixBlendMode, boxShadow, borderImageSource, backgroundClip } =
    getComputedStyle(element);
  return (
    [filter, backdropFilter, borderImageSource].some((each) => each !== 'none') ||
    mixBlendMode !== 'normal' ||
    backgroundClip === 'text' ||
    /inset|\d{3}px/.test(boxShadow) ||
    ['::before', '::after', '::backdrop'].some((pseudo) => {
      if (pseudo === '::backdrop') return element.matches(':modal, :popover-open');
      const { content, backgroundColor, backgroundImage, borderTopWidth, borderBottomWidth } = getComputedStyle(
        element,
        pseudo,
      );
      const paints =
        backgroundColor !== CLEAR ||
        backgroundImage !== 'none' ||
        content.includes('url(') ||
        borderTopWidth !== '0px' ||
        borderBottomWidth !== '0px';
      return content !== 'none' && paints;
    })
  );
});

/** Every element by the bands of the viewport's height that it reaches. Hit tests miss what is out of view or takes no pointer. */
const elementsByBand = perPass((/** @type {Document} */ root) => {
  /** @type {Map<number, {element: Element, box: DOMRect}[]>} */
  const bands = new Map();
  /** @type {Element[]} */
  const wallpapers = [];
  for (const element of queryDeep('*', root)) {
    const box = element.getBoundingClientRect();
    if (!box.width || !box.height) continue;
    if (box.height > innerHeight / 2 && /fixed|sticky/.test(getComputedStyle(element).position))
      wallpapers.push(element);
    for (const band of bandsOf(box)) {
      if (!bands.has(band)) bands.set(band, []);
      bands.get(band)?.push({ element, box });
    }
  }
  return { bands, wallpapers };
});

/** @param {DOMRect} box */
function bandsOf({ top, bottom }) {
  const first = Math.floor(top / BAND_PX);
  return Array.from({ length: Math.min(Math.floor(bottom / BAND_PX) - first + 1, 2000) }, (_, at) => first + at);
}

/** @param {DOMRect} a @param {DOMRect} b */
function meets(a, b) {
  return a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 1 && b.top < a.bottom - 1;
}

/** Whether something other than its ancestors may be painted behind text. @param {DOMRect} place @param {Element} holder @param {string} ink */
function hasLayerAt(place, holder, ink) {
  /** @param {Element} element */
  const paints = (element) => {
    if (nearest(holder, (each) => each === element) || !element.checkVisibility({ visibilityProperty: true }))
      return false;
    const { backgroundColor, backgroundImage, borderTopWidth, borderBottomWidth } = getComputedStyle(element);
    return (
      element.matches(PICTURES) ||
      backgroundImage !== 'none' ||
      (backgroundColor !== CLEAR && !blendsInto(ink, backgroundColor)) ||
      Number.parseFloat(borderTopWidth) + Number.parseFloat(borderBottomWidth) > 8 ||
      hasEffects(element)
    );
  };
  const { bands, wallpapers } = elementsByBand(document);
  /** What stays in view comes to lie behind the text as the page scrolls. @param {Element} layer */
  const isWallpaper = (layer) => {
    const { left, right } = layer.getBoundingClientRect();
    return left < place.right && place.left < right && [layer, ...layer.children].some(paints);
  };
  return (
    wallpapers.some(isWallpaper) ||
    bandsOf(place).some((band) => bands.get(band)?.some(({ element, box }) => meets(box, place) && paints(element)))
  );
}

/** @param {Text} node @param {Element} holder @param {CSSStyleDeclaration} style */
export function isCamouflaged(node, holder, style) {
  if (node.length < TELLING_TEXT && !holder.hasAttribute('style')) return false;
  const [ink, backdrop] = [style.webkitTextFillColor, backdropOf(holder)];
  if (!blendsInto(ink, backdrop.colour) || ink === CLEAR || !(holder instanceof HTMLElement)) return false;
  if (style.textShadow !== 'none' || style.webkitTextStrokeWidth !== '0px') return false;
  // Text layers of PDF viewers and editors lie over a drawing of the same text.
  if (
    style.cursor === 'text' ||
    nearest(holder, (each) => hasEffects(each) || each === backdrop.element) !== backdrop.element ||
    hasEffects(backdrop.element)
  )
    return false;
  const range = document.createRange();
  range.selectNode(node);
  let place = range.getBoundingClientRect();
  // Text that is scrolled out of a pane will be read where the pane is.
  const pane = nearest(
    holder,
    (each) =>
      !each.matches('html, body') &&
      getComputedStyle(each).overflowY !== 'visible' &&
      !meets(each.getBoundingClientRect(), place),
  );
  if (pane) place = pane.getBoundingClientRect();
  const ground = backdrop.element.getBoundingClientRect();
  const spills =
    place.top < ground.top - 4 ||
    place.bottom > ground.bottom + 4 ||
    place.left < ground.left - 4 ||
    place.right > ground.right + 4;
  return (!spills || backdrop.element.matches('html, body')) && !hasLayerAt(place, holder, ink);
}
