// Before any input: the target is drawn, enabled, still, and really under the pointer.
import { expose, nextPaint, Refusal } from './api.js';
import { pointInArea } from './areas.js';
import { elementAt, isWithin, nearest, ownElements, parentOf } from './dom.js';
import { isDecorationOf } from './fields.js';
import { frameOwner, framePlacement } from './frames.js';
import { awaitFirstPaint } from './guard.js';
import { isCardField } from './mask.js';
import { labelsOf } from './names.js';
import { PointerGuard } from './pointer.js';
import { describe, elementOf, identify } from './refs.js';
import { isControl, isDisabled } from './roles.js';
import { quoted, shorten } from './text.js';
import { isDrawn } from './visible.js';
import { animates } from './watch.js';

/** @import {Point} from './frames.js' */
/**
 * @typedef {object} Intent
 * @property {number} id names this try at input
 * @property {number} attempt counts the step's earlier tries
 * @property {Point} [point] where the agent pointed, if it did
 */

/** Each try scrolls differently, to get out from under whatever sticks to an edge. @type {ScrollLogicalPosition[]} */
const ALIGNMENTS = ['center', 'end', 'start', 'nearest'];
const EMBEDDED = 'iframe, frame, embed, object';
const SPOTS = [0.5, 0.25, 0.75, 0.08, 0.92];
const MOVEMENT = /^(transform|translate|scale|rotate|left|right|top|bottom|margin|inset)/;

/** @param {Element} element */
export function requireEnabled(element) {
  if (isDisabled(element))
    throw new Refusal('NOT_ENABLED', `${describe(element)} is disabled. Do what the page needs first.`);
}

/** Such a link would open an app on the person's screen, and Chrome stops debugging the tab. @param {Element} target */
function refuseOtherApps(target) {
  if (!(target instanceof HTMLAnchorElement) || !/^(mailto|tel|sms):$/.test(target.protocol)) return;
  const message = `${describe(target)} opens ${quoted(shorten(target.href, 200))} in another app. Use that address instead.`;
  throw new Refusal('WRONG_ELEMENT', message, true);
}

/** @param {Element} element */
export function notVisible(element) {
  const advice =
    element.localName === 'option' ? 'Use a select step on its list.' : 'Open or reveal what holds it first.';
  return new Refusal('NOT_VISIBLE', `${describe(element)} is not visible. ${advice}`);
}

/** Whether input on `hit` goes to the target, itself or through its label. @param {Element | null} hit @param {Element} target */
export function reaches(hit, target) {
  if (isWithin(hit, target) || (hit && takesPointerFor(hit, target))) return true;
  const label = nearest(hit, (each) => each.localName === 'label' || isControl(each));
  return label instanceof HTMLLabelElement && label.control === target;
}

/** A component may take the pointer itself, on behalf of the one control that it draws. @param {Element} host @param {Element} control */
function takesPointerFor(host, control) {
  const root = control.getRootNode();
  return (
    root instanceof ShadowRoot &&
    root.host === host &&
    getComputedStyle(host).cursor === 'pointer' &&
    [...root.querySelectorAll('*')].filter(isControl).length === 1
  );
}

/** @param {Element} element @returns {DOMRect[]} */
function boxesOf(element) {
  const own = [...element.getClientRects()].filter((box) => box.width > 0 && box.height > 0);
  if (own.length) return own.slice(0, 8);
  // A wrapper of floated or positioned content has no area of its own.
  const range = document.createRange();
  range.selectNodeContents(element);
  return [...range.getClientRects()].filter((box) => box.width > 0 && box.height > 0).slice(0, 8);
}

/**
 * Looks for a point that reaches the target and no other control inside it.
 * @param {Element} target @param {Element[]} surfaces @returns {{point?: Point, cover?: Element}}
 */
function probe(target, surfaces) {
  let cover;
  let onInnerControl;
  /** @param {Element | null} hit */
  const isOnInnerControl = (hit) => {
    const first = nearest(hit, (each) => surfaces.includes(each) || isControl(each) || each.matches(EMBEDDED));
    return first !== null && first !== target && !surfaces.includes(first);
  };
  for (const box of surfaces.flatMap(boxesOf)) {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
    if (width <= 0 || height <= 0) continue;
    for (const point of SPOTS.flatMap((down) =>
      SPOTS.map((across) => ({ x: left + width * across, y: top + height * down })),
    )) {
      const hit = elementAt(point.x, point.y);
      if (!reaches(hit, target)) cover ??= hit ?? undefined;
      else if (isOnInnerControl(hit)) onInnerControl ??= point;
      else return { point };
    }
  }
  return { point: onInnerControl, cover };
}

/** @param {Element} target @param {Element} cover */
function covered(target, cover) {
  if (ownElements.has(cover)) return notVisible(target);
  if (isWithin(target, cover) && !document.querySelector(':modal')) {
    return new Refusal(
      'COVERED',
      `${describe(target)} takes no pointer input: it is clipped, inert or behind ${describe(cover)}. Read the page for what to use instead.`,
    );
  }
  const layer = nearest(
    cover,
    (each) => !isWithin(target, each) && /fixed|sticky/.test(getComputedStyle(each).position),
  );
  return new Refusal(
    'COVERED',
    `${describe(target)} is covered by ${describe(layer ?? cover)}. Close or answer that first.`,
  );
}

/**
 * Scrolls the target into view if need be, and returns a point on it.
 * @param {Element} target @param {Intent} intent @param {(cover: Element) => boolean} [mayCover]
 * @returns {Promise<Point>}
 */
export async function pointOn(target, { attempt, point }, mayCover) {
  if (point) return point;
  if (target instanceof HTMLAreaElement) return pointInArea(target);
  const labels = isListField(target) && boxesOf(target).length ? [] : labelsOf(target);
  const surfaces = [target, ...labels].filter((each) => isDrawn(each) && boxesOf(each).length);
  if (!surfaces.length) throw notVisible(target);
  // From inside a frame there is no telling whether the frame is in view, so a later try scrolls anyway.
  let found = attempt > 0 && window !== window.top ? {} : probe(target, surfaces);
  for (const surface of surfaces) {
    if (found.point || (found.cover && mayCover?.(found.cover))) break;
    surface.scrollIntoView({ block: ALIGNMENTS[attempt % ALIGNMENTS.length], inline: 'center', behavior: 'instant' });
    // Chrome routes input between processes by what was last painted.
    if (window.length || window !== window.top) await nextPaint();
    found = probe(target, surfaces);
  }
  if (found.point) return found.point;
  if (!found.cover) throw notVisible(target);
  if (!mayCover?.(found.cover)) throw covered(target, found.cover);
  const box = target.getBoundingClientRect();
  return { x: box.left + box.width / 2, y: box.top + box.height / 2 };
}

/** Its list opens on a press on the field or on the choice drawn over it. Its label only gives it the focus. @param {Element} element */
function isListField(element) {
  return element.matches('input[role=combobox]');
}

/** An animation that never ends is not waited for: the guard sees where the press lands. @param {Element} target */
function requireStill(target) {
  for (let each = /** @type {Element | null} */ (target); each; each = parentOf(each)) {
    if (each.getAnimations().some((animation) => animates(animation, MOVEMENT))) {
      throw new Refusal('NOT_STABLE', `${describe(target)} is still moving. Try again, with a longer timeout_ms.`);
    }
  }
}

/** What the person's rules need to know of a control that is about to be activated. @param {Element} control */
export function activationOf(control) {
  const form = control.closest('form') ?? (control instanceof HTMLButtonElement ? control.form : null);
  const fields = [...(form ?? document).querySelectorAll('input')];
  const { role, name } = identify(control);
  return {
    role,
    name: name.slice(0, 200).toWellFormed(),
    url: location.href,
    cardFields: fields.slice(0, 200).some(isCardField),
  };
}

/**
 * Gets ready to move to an element or to press it.
 * @param {number} ref @param {Intent & {gesture: 'click' | 'press' | 'hover', button?: string, count?: number}} intent
 */
async function aimPointer(ref, intent) {
  await awaitFirstPaint();
  return aimPointerAt(elementOf(ref), intent);
}

/** @param {Element} target @param {Parameters<typeof aimPointer>[1]} intent */
export async function aimPointerAt(target, intent) {
  const presses = intent.gesture !== 'hover';
  if (presses) requireEnabled(target);
  if (presses && intent.button !== 'right') refuseOtherApps(target);
  requireStill(target);
  const point = await pointOn(target, intent, isListField(target) ? isDecorationOf(target) : undefined);
  const hit = elementAt(point.x, point.y);
  // Input there could not be seen to arrive.
  if (hit?.matches(EMBEDDED))
    throw new Refusal(
      'WRONG_ELEMENT',
      `${describe(target)} is a frame or a plug-in. Aim at something inside it.`,
      true,
    );
  new PointerGuard(hit && isListField(target) && isDecorationOf(target)(hit) ? hit : target, intent);
  const pressed = nearest(hit, isControl) ?? target;
  return { point, concludes: true, label: describe(target), activates: presses ? activationOf(pressed) : undefined };
}

/**
 * Carries a point from a child frame into this one, and checks that nothing here covers it.
 * @param {number} key @param {Point} inner @param {Intent} intent
 */
function liftPoint(key, inner, intent) {
  const owner = frameOwner(key);
  requireStill(owner);
  const place = framePlacement(owner);
  const point = { x: place.x + inner.x * place.scaleX, y: place.y + inner.y * place.scaleY };
  const hit = elementAt(point.x, point.y);
  if (hit !== owner) throw hit && isDrawn(owner) ? covered(owner, hit) : notVisible(owner);
  new PointerGuard(owner, { id: intent.id, gesture: 'pass' });
  return point;
}

/** A point on an element, for the far end of a drag. @param {number} ref @param {Intent} intent */
async function aimOnly(ref, intent) {
  const target = elementOf(ref);
  // What is being dragged follows the pointer, and may well lie over the place where it goes.
  return { point: await pointOn(target, intent, () => intent.attempt > 0), label: describe(target) };
}

expose({ aimPointer, aimOnly, liftPoint, clickTarget: (ref) => activationOf(elementOf(ref)) });
