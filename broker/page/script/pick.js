// The person points at an element. Every frame takes part, and the top one shows the question.
import { expose, newPass } from './api.js';
import { elementAt, nearest } from './dom.js';
import { frameKey } from './frames.js';
import { isOver, makeLayer, piece, placeOver, speaksChinese, swallow } from './layer.js';
import { describe, identify, refOf } from './refs.js';
import { isControl } from './roles.js';
import { quoted, REF_MARK, shorten } from './text.js';

/** If Go stops asking for this long, the person gets their page back. */
const PICK_LIFE_MS = 10_000;
const PICK_STYLE = `
.bar { top: 16px; }
.prompt { overflow-wrap: anywhere; }
.hint { color: #c7c6d9; font-weight: 400; }
.button { pointer-events: auto; }
.outline { border: 2px solid var(--accent); border-radius: 3px; background: color-mix(in srgb, var(--accent) 14%, transparent); }
.tag { position: absolute; left: -2px; top: calc(100% + 5px); padding: 0 6px; border-radius: 4px; background: var(--accent); font-size: 12px; white-space: nowrap; }
.tag:empty { display: none; }`;

/** @type {ReturnType<typeof newPick> | undefined} */
let picking;

/** @param {string} prompt */
function newPick(prompt) {
  const [hint, cancelText] = speaksChinese()
    ? ['请点击你所指的元素', '取消']
    : ['Click the element that you mean', 'Cancel'];
  const [tag, cancel] = [piece('tag'), piece('button', cancelText)];
  const outline = piece('outline', tag);
  outline.hidden = true;
  const question = piece(
    'bar',
    piece('prompt', piece('', shorten(prompt, 300)), piece(prompt ? 'hint' : '', hint)),
    cancel,
  );
  const layer = makeLayer(PICK_STYLE, outline, ...(window === window.top ? [question] : []));
  layer.raise();
  return {
    layer,
    outline,
    tag,
    cancel,
    askedAt: 0,
    answer: /** @type {Element | 'cancelled' | undefined} */ (undefined),
  };
}

/** @param {MouseEvent} event */
function pointedAt({ clientX, clientY }) {
  newPass();
  const hit = elementAt(clientX, clientY);
  return hit && !frameKey(hit) ? (nearest(hit, isControl) ?? hit) : undefined;
}

/** Handles the person's input during a pick, and says whether the page may have the event. @param {Event} event */
export function admitPickEvent(event) {
  if (picking && performance.now() - picking.askedAt > PICK_LIFE_MS) endPick();
  if (!picking) return true;
  if (event instanceof KeyboardEvent && event.key !== 'Escape') return true;
  if (event.type !== 'pointermove') swallow(event);
  if (!(event instanceof MouseEvent)) picking.answer ??= 'cancelled';
  else if (event.type === 'pointerup')
    picking.answer ??= isOver(event, picking.cancel) ? 'cancelled' : pointedAt(event);
  else if (event.type === 'pointermove') {
    const element = isOver(event, picking.cancel) ? undefined : pointedAt(event);
    picking.outline.hidden = !element;
    picking.tag.textContent = element ? describe(element) : '';
    if (element) placeOver(picking.outline, element.getBoundingClientRect());
  }
  return false;
}

/** Begins a pick or goes on with it. @param {string} prompt */
function askToPick(prompt) {
  picking ??= newPick(prompt);
  picking.askedAt = performance.now();
  if (!document.documentElement.matches(':hover')) picking.outline.hidden = true;
  const { answer } = picking;
  if (!(answer instanceof Element)) return { cancelled: answer === 'cancelled' };
  const { role, name } = identify(answer);
  return { line: `${role}${name && ` ${quoted(shorten(name, 200))}`} ${REF_MARK}${refOf(answer)}` };
}

function endPick() {
  picking?.layer.remove();
  picking = undefined;
}

expose({ askToPick, endPick });
