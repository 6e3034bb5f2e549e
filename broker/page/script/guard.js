// Watches our input arrive. Input that would land on the wrong element is stopped before the page
// sees it, so that it can be sent again without anything happening twice.
import { expose, newPass, nextPaint, nextTask, signal } from './api.js';
import { attributeTask, beginWatch, isCalm } from './watch.js';

/**
 * What became of input.
 * @typedef {object} Verdict
 * @property {'done' | 'missed' | 'unseen' | 'failed'} state `missed` and `unseen` had no effect, and `failed` the wrong one
 * @property {string} [note]
 * @property {boolean} [final] waiting will not turn a failure into a success
 * @property {boolean} [ignored] the field took none of the text
 */

const WATCHED_EVENTS =
  'pointermove pointerdown mousedown pointerup mouseup click auxclick dblclick contextmenu wheel dragover drop ' +
  'keydown keypress keyup beforeinput input change blur';
/** If the broker dies with a guard armed, the person gets their page back after this long. */
const BLOCKING_MS = 5000;

/** Whether our listeners come before all of the page's, so that an event that we did not see did not happen. */
const listensFirst = !document.documentElement;
let hasPainted = false;
/** @type {Guard | undefined} */
let guard;
/** A drop event follows the last dragover only if the page accepts the drop. */
let lastDragEvent = '';

/** Guards one try at input, from when it is made. As it is, it lets everything through. */
export class Guard {
  /** @type {Verdict | undefined} */
  verdict;
  armedAt = performance.now();
  arrived = false;
  /** Why the input was held back, if it was. */
  missed = '';

  /** @param {number} id */
  constructor(id) {
    this.id = id;
    // document.open() removes listeners.
    listenForInput();
    beginWatch();
    lastDragEvent = '';
    guard = this;
  }

  /** Says whether the page may have the event. @param {Event} _event */
  admit(_event) {
    return true;
  }

  /** The verdict on input that has arrived. @returns {Verdict} */
  effect() {
    return { state: 'done' };
  }

  /** Tells Go at once, since a dialog or a navigation may keep it from asking. */
  arrive() {
    this.arrived = true;
    signal('input', { id: this.id, state: 'arrived' });
  }

  /** Saves Go from asking for the verdict. */
  async concludeSoon() {
    signal('input', await concludeLater(this.id));
  }
}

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
  if (event.type === 'dragover' || event.type === 'drop') lastDragEvent = event.type;
  if (guard.admit(event)) {
    if (event.type !== 'pointermove') attributeTask();
  } else if (expectsInput()) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else if (guard.missed) {
    guard.verdict = { state: 'failed', note: `${guard.missed}, too late to hold the input back`, final: true };
  }
}

/** Ends the guard and says what it saw. @param {number} id */
function conclude(id) {
  if (guard?.id !== id) return { id, state: 'unknown' };
  newPass();
  guard.verdict ??= guard.arrived ? guard.effect() : { state: guard.missed ? 'missed' : 'unseen', note: guard.missed };
  const blind = guard.verdict.state === 'unseen' && !listensFirst;
  return { id, ...guard.verdict, ...(blind && { state: 'unknown' }), calm: isCalm() };
}

/** Concludes once the page has run what the input queued. @param {number} id */
async function concludeLater(id) {
  await nextTask({ priority: 'user-blocking' });
  await nextTask();
  return conclude(id);
}

/** Lets input with no target of its own through, while noting what it sets off. @param {number} id */
function armOpen(id) {
  new Guard(id).arrived = true;
}

expose({ conclude, concludeLater, armOpen, wasDropRefused: () => lastDragEvent === 'dragover' });
