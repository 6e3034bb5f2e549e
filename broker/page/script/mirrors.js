// Native selects that a widget hides, and draws in its own way. Such a widget may never hear of a
// change to the select, so it is the widget that must be used.
import { tidy } from './text.js';
import { textIn } from './values.js';
import { isDrawn, isShown } from './visible.js';

const LIST_SIGNS = '[role=combobox], [role=listbox], [aria-haspopup=listbox]';

/** A select that is merely transparent still takes the pointer, and opens the browser's own list. @param {HTMLSelectElement} select */
export function isPutAway(select) {
  const { width, height, right } = select.getBoundingClientRect();
  const { pointerEvents, clip, clipPath } = getComputedStyle(select);
  if (!isDrawn(select) || Math.min(width, height) <= 2) return true;
  return (pointerEvents === 'none' || clip !== 'auto' || clipPath !== 'none' || right <= 0) && !isShown(select);
}

/** The text of a widget, without that of a select inside it. @param {Element} widget @returns {string} */
export function widgetText(widget) {
  if (widget instanceof HTMLSelectElement || !widget.checkVisibility({ visibilityProperty: true })) return '';
  const own = [...widget.childNodes].map((node) =>
    node instanceof Element ? widgetText(node) : (node instanceof Text && node.data) || '',
  );
  return tidy(widget instanceof HTMLInputElement ? textIn(widget) : own.join(' '));
}

/** What a person sees in place of a select. A neighbour must show signs of it, or any button would be pressed. @param {HTMLSelectElement} select */
export function widgetFor(select) {
  const chosen = [...select.selectedOptions].filter(({ value }) => value).map(({ label }) => tidy(label));
  const labels = [...select.options].slice(0, 5).map(({ label }) => tidy(label));
  /** @param {Element} each */
  const mirrors = (each) => {
    if (each.matches('label, select, form, body') || !isShown(each)) return false;
    if ([...each.querySelectorAll('select')].some((inner) => inner !== select)) return false;
    const text = widgetText(each);
    if (each.matches(LIST_SIGNS) || each.querySelector(LIST_SIGNS))
      return chosen.length !== 1 || text.includes(chosen[0]);
    const held = tidy([...each.children].map((child) => (child.contains(select) ? '' : child.textContent)).join(' '));
    return (
      text === tidy(select.selectedOptions[0]?.label ?? '\n') ||
      (labels.length > 1 && labels.every((label) => held.includes(label)))
    );
  };
  const around = [
    select.closest('[role=combobox]'),
    select.nextElementSibling,
    select.previousElementSibling,
    select.parentElement,
  ];
  return around.find((each) => each && mirrors(each)) ?? undefined;
}

/** The hidden select that this part of a widget stands for, if any. @param {Element} part */
export function selectBehind(part) {
  let around = part;
  for (let level = 0; level < 4 && !around.querySelector('select'); level++) around = around.parentElement ?? around;
  return [...around.querySelectorAll('select')]
    .slice(0, 20)
    .find((select) => isPutAway(select) && widgetFor(select)?.contains(part));
}
