// Code editors draw their own text, and take keys through a textarea that holds none of it, or a part.
import { expose } from './api.js';
import { focusedElement, nearest } from './dom.js';
import { expectEffect } from './readback.js';
import { describe } from './refs.js';
import { quoted, shorten } from './text.js';
import { textIn } from './values.js';

/** Whether a field only catches the keys for an editor. @param {Element} field */
export function isKeyCatcher(field) {
  if (!(field instanceof HTMLTextAreaElement)) return false;
  const { opacity, zIndex } = getComputedStyle(field);
  return opacity === '0' || Number(zIndex) < 0 || field.offsetWidth < 5 || isSliver(field.parentElement);
}

/** @param {Element | null} element */
export function isSliver(element) {
  return element !== null && element.clientWidth > 0 && element.clientWidth < 5;
}

/** The lines that the editor shows, without their spaces. @param {Element} catcher */
export function codeLines(catcher) {
  const editor = nearest(catcher.parentElement, (each) => each.clientWidth > 20 && each.clientHeight > 10) ?? catcher;
  return squeezedLines(textIn(editor));
}

/** @param {string} text */
function squeezedLines(text) {
  return text.split('\n').flatMap((line) => line.replace(/[\s\u200b]/g, '') || []);
}

/** An editor draws only the lines in view: the end of the new text must be there, and nothing of the old. @param {Element} catcher @param {string} text */
export function expectCode(catcher, text) {
  const wanted = squeezedLines(text);
  const whole = wanted.join('');
  const old = codeLines(catcher).filter((line) => /\p{L}/u.test(line) && !whole.includes(line));
  return expectEffect(catcher, (current) => {
    const shown = codeLines(current);
    const left = shown.find((line) => old.includes(line));
    if (left) return `${describe(current)} still shows ${quoted(shorten(left, 60))}`;
    return shown.join('').includes(wanted.at(-1)?.slice(-20) ?? '')
      ? ''
      : `${describe(current)} does not show the text`;
  });
}

/** Editors indent typed text and close its brackets, but leave pasted text alone. Says whether the page took it. @param {string} text */
function pasteText(text) {
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', text);
  const paste = new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true, composed: true });
  return focusedElement()?.dispatchEvent(paste) === false;
}

expose({ pasteText });
