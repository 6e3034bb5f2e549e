import { elementAt, isWithin, nearest } from './dom.js';
import { itemsIn } from './outline.js';

/** @import {Part} from './outline.js' */

const POPUP_ROLES = /^(listbox|menu|dialog|alertdialog|alert|status|tooltip)$/;

/** What is left to use while a modal dialog is open. @param {Part[]} parts */
export function modalLayer(parts) {
  const modals = itemsIn(
    parts,
    ({ element, role }) => role.endsWith('dialog') && (element.matches(':modal') || blocksPage(element)),
  );
  const front = modals.findLast(({ element }) => isInFront(element)) ?? modals.at(-1);
  if (!front) return undefined;
  if (front.element.matches(':modal')) return [front];
  // The lists and messages of a scripted dialog are often put beside it.
  return itemsIn(parts, (item) => item === front || (POPUP_ROLES.test(item.role) && isInFront(item.element)), false);
}

/** @param {Element} element */
function isInFront(element) {
  const box = element.getBoundingClientRect();
  return isWithin(elementAt(box.left + box.width / 2, box.top + box.height / 2), element);
}

/** Banners claim to be modal too, so the backdrop must really be there. @param {Element} dialog */
function blocksPage(dialog) {
  if (getComputedStyle(document.body).pointerEvents === 'none') return true;
  if (dialog.ariaModal !== 'true') return false;
  /** @param {Element} element */
  const isBackdrop = (element) => {
    const box = element.getBoundingClientRect();
    return (
      /fixed|absolute/.test(getComputedStyle(element).position) &&
      box.width > innerWidth * 0.9 &&
      box.height > innerHeight * 0.9
    );
  };
  return [2, innerHeight - 20].every((y) => nearest(elementAt(2, y), isBackdrop));
}
