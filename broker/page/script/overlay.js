// What the person sees of an agent at work, and what the agent learns of the person.
import { expose, nextTask, signal } from './api.js';
import { expectsInput } from './guard.js';
import { isOver, makeLayer, piece, speaksChinese, swallow } from './layer.js';
import { admitPickEvent } from './pick.js';

/** @import {Point} from './frames.js' */

const PERSON_EVENTS = 'pointermove pointerdown mousedown pointerup mouseup click auxclick dblclick contextmenu keydown';
/** If the broker dies, the overlay goes after this long. */
const OVERLAY_LIFE_MS = 60_000;
const OVERLAY_STYLE = `
.border { position: absolute; inset: 0; border: 2px solid var(--accent); box-shadow: inset 0 0 18px color-mix(in srgb, var(--accent) 45%, transparent); }
.bar { bottom: 20px; }
.dot { width: 8px; height: 8px; border-radius: 50%; background: #34d399; }
.button { background: #dc2626; }
.button:hover { background: #ef4444; }
.idle .button { pointer-events: auto; }
.cursor { position: absolute; left: 0; top: 0; transition: translate .15s ease-out; filter: drop-shadow(0 0 1px #fff) drop-shadow(0 0 1px #fff) drop-shadow(0 2px 3px #0006); }
.arrow { width: 16px; height: 22px; background: var(--accent); clip-path: polygon(0 0, 100% 62%, 46% 66%, 0 100%); }
@media (prefers-reduced-motion) { .cursor { transition: none; } }`;

/** @type {ReturnType<typeof makeOverlay> | undefined} */
let overlay;
let overlayShownAt = 0;
let personSeenAt = -Infinity;

function makeOverlay() {
  const [working, stop] = speaksChinese()
    ? ['智能体正在此标签页中工作', '停止']
    : ['An agent is working in this tab', 'Stop'];
  const [button, cursor] = [piece('button', stop), piece('cursor', piece('arrow'))];
  return {
    button,
    cursor,
    ...makeLayer(OVERLAY_STYLE, piece('border'), cursor, piece('bar', piece('dot'), working, button)),
  };
}

/**
 * While a call is under way the button takes no pointer input, so that the agent reaches what is under it.
 * @param {boolean} busy @param {Point | null} pointer where the agent last pointed
 */
function showOverlay(busy, pointer) {
  overlay ??= makeOverlay();
  overlay.surface.classList.toggle('idle', !busy);
  overlay.cursor.hidden = !pointer;
  if (pointer) overlay.cursor.style.translate = `${pointer.x}px ${pointer.y}px`;
  overlay.raise();
  const shownAt = performance.now();
  overlayShownAt = shownAt;
  nextTask({ delay: OVERLAY_LIFE_MS }).then(() => overlayShownAt === shownAt && hideOverlay());
}

function hideOverlay() {
  overlay?.remove();
}

export function listenForPerson() {
  for (const type of PERSON_EVENTS.split(' ')) addEventListener(type, onTrustedEvent, true);
}

/** The agent's input is trusted too, so Go has the last word on whose it was. @param {Event} event */
function onTrustedEvent(event) {
  if (!event.isTrusted || !admitPickEvent(event) || event.type === 'pointermove') return;
  const onStop = event instanceof MouseEvent && overlay && isOver(event, overlay.button);
  if (onStop && event.type === 'pointerdown') signal('stop', { x: event.clientX, y: event.clientY });
  if (expectsInput()) return;
  if (onStop) swallow(event);
  else if ((event.type === 'pointerdown' || event.type === 'keydown') && event.timeStamp - personSeenAt > 100) {
    personSeenAt = event.timeStamp;
    signal('person', null);
  }
}

expose({ showOverlay, hideOverlay });
