// Keeps out of a picture what the tree would not show.
import { expose, nextTask } from './api.js';
import { ownElements, shadowOf } from './dom.js';
import { frameKey, frameOwner } from './frames.js';
import { makeLayer, piece, placeOver } from './layer.js';
import { isSecret, showsDots } from './mask.js';
import { isEditor, roleOf } from './roles.js';
import { textIn } from './values.js';
import { isDrawn } from './visible.js';

const COVER_COLOUR = 'rgb(128, 128, 128)';
/** If the broker dies meanwhile, the person gets their fields back after this long. */
const COVERED_MS = 60_000;
const COVER_PAINT_MS = 1000;
export const FIELDS = 'input, textarea, select, [contenteditable], [role=textbox]';
/** A card number in less text than this can be covered with all of it. */
const SHORT_TEXT = 300;
const LONG_NUMBER = /(?:\d[ -]?){15}/;
/** As in cards.go. */
const DIGIT_RUN = /\b(\d{15,16}|\d{4}[ -]\d{4}[ -]\d{4}[ -]\d{4}|\d{4}[ -]\d{6}[ -]\d{5})\b/g;
const CARD_NUMBER = /^((4\d|5[1-5]|2[2-7]|35|6[025])\d{14}|3[47]\d{13})$/;

/** @type {(() => void)[]} */
let uncoverings = [];

/** @param {() => void} undo */
export function untilUncovered(undo) {
  uncoverings.push(undo);
}

/** Gives an element a style until uncovered, without changing its markup. @param {Element} element @param {Keyframe} style */
export function holdStyle(element, style) {
  const animation = element.animate([style, style], COVERED_MS);
  untilUncovered(() => animation.cancel());
}

/** @param {string} text */
function cardNumbersIn(text) {
  return [...text.matchAll(DIGIT_RUN)].filter(([run]) => {
    const digits = run.replace(/\D/g, '');
    const terms = [...digits]
      .reverse()
      .map((digit, at) => (at % 2 ? Number('0246813579'[Number(digit)]) : Number(digit)));
    return CARD_NUMBER.test(digits) && terms.reduce((sum, term) => sum + term) % 10 === 0;
  });
}

/** @param {Element} field */
export function showsSecret(field) {
  const isList = field instanceof HTMLSelectElement;
  if (!isList && !isEditor(field) && !/textbox|searchbox|spinbutton|combobox/.test(roleOf(field))) return false;
  const text = isList ? field.value : textIn(field);
  return text !== '' && !showsDots(field) && (isSecret(field) || cardNumbersIn(text).length > 0);
}

/** The document and its shadow roots. @param {Document | ShadowRoot} root @param {(Document | ShadowRoot)[]} found */
export function rootsFrom(root, found = []) {
  found.push(root);
  for (const element of root.querySelectorAll('*')) {
    const shadow = shadowOf(element);
    if (shadow && !ownElements.has(element)) rootsFrom(shadow, found);
  }
  return found;
}

/** @param {Document | ShadowRoot} root */
export function cardNumberRanges(root) {
  // One look at all the text is far cheaper than one at each node.
  if (!LONG_NUMBER.test((root instanceof Document ? root.documentElement : root)?.textContent ?? '')) return [];
  const ranges = [];
  const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let node = texts.nextNode(); node; node = texts.nextNode()) {
    const text = node.nodeValue ?? '';
    if (!LONG_NUMBER.test(text)) continue;
    for (const { index, 0: run } of cardNumbersIn(text)) {
      const range = document.createRange();
      range.setStart(node, index);
      range.setEnd(node, index + run.length);
      ranges.push(range);
    }
  }
  return ranges;
}

/**
 * Makes an element plain grey, and says whether its styles allow that. An animation changes no markup,
 * moves with the element, and leaves a dialog that lies over it readable.
 * @param {Element} element
 */
function greyOut(element) {
  const grey = { filter: 'contrast(0)', backgroundColor: COVER_COLOUR, backgroundClip: 'border-box' };
  holdStyle(element, grey);
  const style = getComputedStyle(element);
  const spills = element.scrollHeight > element.clientHeight + 2 && style.overflowY === 'visible';
  return (
    !spills &&
    style.filter === grey.filter &&
    /^rgb\(/.test(style.backgroundColor) &&
    style.backgroundClip === grey.backgroundClip
  );
}

/** Says whether the covers have been painted. @param {Element[]} elements @param {DOMRect[]} boxes */
async function coverUp(elements, boxes) {
  for (const element of elements.filter((each) => !greyOut(each))) {
    const { x, y, width, height } = element.getBoundingClientRect();
    boxes.push(new DOMRect(x, y, width, Math.max(height, isEditor(element) ? element.scrollHeight : 0)));
  }
  if (boxes.length) {
    const pieces = boxes.map(({ left, top, width, height }) =>
      placeOver(piece('cover'), { left: left + scrollX, top: top + scrollY, width, height }),
    );
    const layer = makeLayer(`.layer { position: absolute; } .cover { background: ${COVER_COLOUR}; }`, ...pieces);
    layer.raise();
    untilUncovered(layer.remove);
  }
  const painted = new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(() => resolve(true))));
  return Boolean(await Promise.race([painted, nextTask({ delay: COVER_PAINT_MS })]));
}

/**
 * Describes what needed covering, and says which frames to go on with.
 * @param {'viewport' | 'page' | 'motion'} medium
 */
async function coverSecrets(medium) {
  /** @param {DOMRect} box */
  const isPictured = ({ left, right, top, bottom }) =>
    medium === 'page' || (right > 0 && bottom > 0 && left < innerWidth && top < innerHeight);
  const roots = rootsFrom(document);
  /** @param {string} selector */
  const all = (selector) =>
    roots
      .flatMap((root) => [...root.querySelectorAll(selector)])
      .filter((each) => each.checkVisibility() && isPictured(each.getBoundingClientRect()));
  const elements = all(FIELDS).filter(showsSecret);
  const mayMove = medium !== 'viewport' || document.getAnimations().some(({ playState }) => playState === 'running');
  const boxes = [];
  for (const range of roots.flatMap(cardNumberRanges)) {
    const [holder, shown] = [range.startContainer.parentElement, [...range.getClientRects()].filter(isPictured)];
    // A box hides no more than the number, but does not move with it.
    const follows = mayMove && holder instanceof HTMLElement && holder.textContent.length < SHORT_TEXT;
    if (follows && shown.length && holder.checkVisibility()) elements.push(holder);
    else boxes.push(...shown);
  }
  const frames = all('iframe, frame, object').filter(isDrawn).map(frameKey).filter(Boolean);
  if (elements.length + boxes.length === 0) return { frames };
  const hidden = `${elements.length} ${boxes.map(({ x, y, width }) => [x + scrollX, y + scrollY, width])};`;
  return { hidden, frames, unpainted: !(await coverUp(elements, boxes)) };
}

export function uncoverSecrets() {
  for (const uncover of uncoverings.reverse()) uncover();
  uncoverings = [];
}

expose({ coverSecrets, uncoverSecrets, coverFrame: (key) => coverUp([frameOwner(key)], []) });
