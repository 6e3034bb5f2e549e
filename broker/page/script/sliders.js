// Sliders that a page draws itself. Go moves them with the arrow keys.
import { expose, nextPaint, nextTask, Refusal } from './api.js';
import { expectEffect } from './readback.js';
import { describe, elementOf } from './refs.js';

/** @param {Element} slider @param {string} text */
export function requireInRange(slider, text) {
  const [least, most] = [Number(slider.ariaValueMin ?? 0), Number(slider.ariaValueMax ?? 100)];
  if (text.trim() && Number(text) >= least && Number(text) <= most) return;
  throw new Refusal('INVALID_ARGUMENT', `${describe(slider)} takes a number from ${least} to ${most}. Give one.`, true);
}

/** @param {Element} slider @param {string} text */
function gapTo(slider, text) {
  const gap = Number(text) - Number(slider.ariaValueNow);
  return Math.abs(gap) > 1e-9 ? gap : 0;
}

/** @param {Element} slider @param {string} text */
export function expectPosition(slider, text) {
  return expectEffect(slider, (now) => (gapTo(now, text) ? `${describe(now)} stopped at ${now.ariaValueNow}` : ''));
}

/** How far a slider has to go, once it has moved on from the last gap. @param {number} ref @param {string} text @param {number} last */
async function sliderGap(ref, text, last) {
  const slider = elementOf(ref);
  await nextTask();
  if (gapTo(slider, text) === last) await nextPaint();
  return gapTo(slider, text);
}

expose({ sliderGap });
