// Watches our input arrive. Input that would land on the wrong element is stopped before the page
// sees it, so that it can be sent again without anything happening twice.
import { reaches } from './aim.js';
import { expose, newPass, nextPaint, nextTask, signal } from './api.js';
import { closedRoots, elementAt, focusedElement, isWithin } from './dom.js';
import { describe, identify, rowOf } from './refs.js';
import { isDisabled } from './roles.js';
import { attributeTask, beginWatch, isCalm } from './watch.js';

/**
 * What became of the input. `missed` and `unseen` had no effect; `failed` had one, but not the right one.
 * @typedef {{state: 'done' | 'missed' | 'unseen' | 'failed', note?: string}} Verdict
 */
/**
 * @typedef {object} Guard
 * @property {number} id
 * @property {number} armedAt
 * @property {(event: Event) => boolean} admit says whether the page may have the event
 * @property {() => Verdict} judge
 * @property {Verdict} [verdict]
 */

const POINTER_EVENTS = /^(pointer|mouse)(down|up)$|click$|^contextmenu$/;
const WATCHED_EVENTS =
  'pointermove pointerdown mousedown pointerup mouseup click auxclick dblclick contextmenu keydown keypress keyup beforeinput input change blur dragover drop wheel';
/** If the broker dies with a guard armed, the person gets their page back after this long. */
const BLOCKING_MS = 5000;

/** Whether our listeners come before all of the page's, so that an event that we did not see did not happen. */
const listensFirst = !document.documentElement;
let hasPainted = false;
/** A drop event follows the last dragover only if the page accepts the drop. */
let lastDragEvent = '';
/** @type {Guard | undefined} */
let guard;

/** Whether input now is the agent's rather than the person's. */
export function expectsInput() {
  return guard !== undefined && !guard.verdict && performance.now() - guard.armedAt < BLOCKING_MS;
}

export function listenForInput() {
  for (const type of WATCHED_EVENTS.split(' '))
    addEventListener(type, onInput, { capture: true, passive: type === 'wheel' });
}

/** Chrome drops input to a page that it has not painted. Where we could not tell, we wait. */
export async function awaitFirstPaint() {
  if (listensFirst || hasPainted) return;
  await nextPaint();
  hasPainted = true;
  newPass();
}

/** @param {Event} event */
function onInput(event) {
  if (!event.isTrusted || !guard || guard.verdict) return;
  newPass();
  if (guard.admit(event)) {
    if (event.type !== 'pointermove') attributeTask();
  } else if (expectsInput()) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
}

/** @param {number} id @param {Guard['admit']} admit @param {Guard['judge']} judge */
function arm(id, admit, judge) {
  // document.open() removes listeners.
  listenForInput();
  beginWatch();
  guard = { id, armedAt: performance.now(), admit, judge };
}

/** Ends the guard and says what it saw. @param {number} id */
function conclude(id) {
  if (guard?.id !== id) return { id, state: 'unknown' };
  newPass();
  guard.verdict ??= guard.judge();
  const blind = guard.verdict.state === 'unseen' && !listensFirst;
  return { id, ...guard.verdict, ...(blind && { state: 'unknown' }), calm: isCalm() };
}

/** Concludes once the page has run what the input queued. @param {number} id */
async function concludeLater(id) {
  await nextTask({ priority: 'user-blocking' });
  await nextTask();
  return conclude(id);
}

/** Saves Go from asking. @param {number} id */
async function concludeSoon(id) {
  signal('input', await concludeLater(id));
}

/** @param {MouseEvent} event */
function originOf(event) {
  const origin = /** @type {Element} */ (event.composedPath()[0]);
  if (!(origin instanceof Element)) return null;
  return closedRoots.has(origin) ? elementAt(event.clientX, event.clientY) : origin;
}

/**
 * Guards a gesture on the target. A frame that the pointer only has to pass through admits none of it.
 * @param {Element} target
 * @param {{id: number, gesture: 'click' | 'press' | 'hover' | 'pass', button?: string, count?: number}} intent
 */
export function armPointer(target, { id, gesture, button = 'left', count = 1 }) {
  const [label, row, place] = [describe(target), rowOf(target), target.getBoundingClientRect()];
  const hasMoved = () =>
    ['x', 'y'].some(
      (axis) => Math.abs(Reflect.get(target.getBoundingClientRect(), axis) - Reflect.get(place, axis)) > 2,
    );
  const { name } = identify(target);
  /** @type {Verdict | undefined} */
  let miss;
  /** @type {Element | null} */
  let releasedOn = null;
  let [arrived, clicked, stillAtBlur, releases] = [false, false, false, 0];

  /** @param {MouseEvent} event */
  const arrive = (event) => {
    const origin = originOf(event);
    arrived = gesture !== 'pass' && reaches(origin, target) && rowOf(target) === row;
    if (arrived) signal('input', { id, state: 'arrived' });
    else
      miss = {
        state: 'missed',
        note: `${label} moved or was covered as the pointer came${origin ? `, leaving ${describe(origin)} there` : ''}`,
      };
    if (arrived && gesture !== 'click') concludeSoon(id);
  };

  /** @param {Event} event */
  const admit = (event) => {
    if (event.type === 'change' || event.type === 'blur') stillAtBlur ||= arrived && !hasMoved();
    if (!(event instanceof MouseEvent)) return true;
    if (gesture === 'hover') {
      if (event.type !== 'pointermove' || arrived) return true;
      arrive(event);
      attributeTask();
      return true;
    }
    if (!POINTER_EVENTS.test(event.type)) return true;
    if (event.type === 'pointerdown' && !arrived && !miss) arrive(event);
    if (!arrived) return false;
    if (event.type === 'contextmenu') addEventListener('contextmenu', (menu) => menu.preventDefault(), { once: true });
    if (event.type === 'pointerup') {
      releasedOn = originOf(event);
      if (++releases === count) concludeSoon(id);
    }
    if (event.type !== 'click' || clicked || gesture !== 'click') return true;
    const origin = originOf(event);
    // With the pointer captured, the click goes to the capturing ancestor.
    clicked =
      reaches(origin, target) ||
      (origin === releasedOn && origin !== null && isWithin(target, origin) && target.isConnected && !hasMoved());
    return clicked;
  };

  /** @returns {Verdict} */
  const judge = () => {
    if (!arrived) return miss ?? { state: 'unseen' };
    if (clicked || gesture !== 'click' || button !== 'left' || target.localName === 'select') return { state: 'done' };
    const lost = `${label} got the press but no click`;
    if (target.isConnected && target.checkVisibility() && hasMoved()) {
      // A field that loses the focus often shows a message, which pushes the button away.
      return { state: stillAtBlur ? 'missed' : 'failed', note: `${lost}, because it moved before the release` };
    }
    const now = elementAt(place.x + place.width / 2, place.y + place.height / 2);
    if (!target.isConnected && now && identify(now).name === name)
      return { state: 'failed', note: `${lost}, because the page replaced it before the release` };
    if (target.isConnected && isDisabled(target))
      return { state: 'failed', note: `${lost}, because it became disabled` };
    // Menus open, and their items act, on the press alone.
    return { state: 'done', note: `${lost}: the page reacted to the press` };
  };
  arm(id, admit, judge);
}

/**
 * Guards keys or text for the target, which has the focus.
 * @param {Element} target @param {number} id
 * @param {string} lastEvent the type of the event that ends the input, or '' if Go will say
 * @param {() => Verdict} [check] reads the effect back
 */
export function armKeys(target, id, lastEvent, check = () => ({ state: 'done' })) {
  /** @type {Verdict | undefined} */
  let miss;
  let arrived = false;
  /** @param {Event} event */
  const admit = (event) => {
    if (!/^key|input$/.test(event.type)) return true;
    if (!arrived && !miss && (event.type === 'keydown' || event.type === 'beforeinput')) {
      const focused = focusedElement() ?? document.documentElement;
      arrived = isWithin(focused, target);
      if (arrived) signal('input', { id, state: 'arrived' });
      else
        miss = { state: 'missed', note: `the page moved the focus from ${describe(target)} to ${describe(focused)}` };
    }
    if (arrived && event.type === lastEvent) concludeSoon(id);
    return arrived;
  };
  arm(id, admit, () => (arrived ? check() : (miss ?? { state: 'unseen' })));
}

/** Lets any input through, while noting what it sets off. @param {number} id */
function armOpen(id) {
  /** @param {Event} event */
  const admit = (event) => {
    if (event.type === 'dragover' || event.type === 'drop') lastDragEvent = event.type;
    return true;
  };
  lastDragEvent = '';
  arm(id, admit, () => ({ state: 'done' }));
}

expose({ conclude, concludeLater, armOpen, wasDropRefused: () => lastDragEvent === 'dragover' });
