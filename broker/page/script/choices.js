// Checkboxes, switches and lists.
import { aimPointerAt, pointOn, requireEnabled } from './aim.js';
import { expose, Refusal } from './api.js';
import { queryDeep } from './dom.js';
import { announceChange, fieldOf, isDecorationOf } from './fields.js';
import { awaitFirstPaint } from './guard.js';
import { isPutAway, selectBehind, widgetFor, widgetText } from './mirrors.js';
import { beginChoice } from './options.js';
import { expectEffect } from './readback.js';
import { describe, elementOf, identify } from './refs.js';
import { roleOf } from './roles.js';
import { isInRow, rowOf } from './rows.js';
import { quoted, shorten, tidy } from './text.js';
import { checkedState, isReadOnly, optionList, shownValue } from './values.js';
import { isShown } from './visible.js';

/** @import {Intent} from './aim.js' */

/** @param {Element} element */
function toggleOf(element) {
  if (checkedState(element) !== null) return element;
  if (element instanceof HTMLLabelElement && element.control && checkedState(element.control) !== null)
    return element.control;
  const inner = queryDeep('[type=checkbox], [type=radio], [aria-checked]', element);
  if (inner.length === 1) return inner[0];
  throw new Refusal('WRONG_ELEMENT', `${describe(element)} has no checked state. Use a click step.`, true);
}

/** @param {number} ref @param {Intent & {checked: boolean}} intent */
async function aimToggle(ref, intent) {
  await awaitFirstPaint();
  const toggle = toggleOf(elementOf(ref));
  const [label, wanted, before] = [describe(toggle), String(intent.checked), checkedState(toggle)];
  // A ticked item may leave its list, and its row go to the next.
  const row = rowOf(toggle);
  expectEffect(toggle, (now) =>
    checkedState(now) === wanted || !isInRow(now, row) ? '' : `${label} is ${intent.checked ? 'not' : 'still'} checked`,
  );
  if (before === wanted) return { kind: 'unchanged', label };
  if (!intent.checked && /radio/.test(roleOf(toggle))) {
    throw new Refusal('WRONG_ELEMENT', `${label} cannot be unchecked. Check another of its group.`, true);
  }
  return { ...(await aimPointerAt(toggle, { ...intent, gesture: 'click' })), kind: before === 'mixed' ? 'mixed' : '' };
}

/** @param {HTMLSelectElement} select @param {string} text */
function fittingOptions(select, text) {
  const all = [...select.options];
  return [
    all.filter((option) => tidy(option.label) === tidy(text)),
    all.filter((option) => option.value === text),
    all.filter((option) => tidy(option.label).toLowerCase() === tidy(text).toLowerCase()),
  ].find((options) => options.length);
}

/** @param {HTMLSelectElement} select @param {string[]} texts */
function requireRoom(select, texts) {
  if (texts.length !== 1 && !select.multiple) {
    throw new Refusal('INVALID_ARGUMENT', `${describe(select)} takes one option. Give it as text.`, true);
  }
}

/** Such a field takes any text, which would pass for a choice. @param {HTMLDataListElement} list @param {string[]} texts @param {string} label */
function requireSuggested(list, texts, label) {
  const values = [...list.options].map(({ value }) => value);
  const missing = texts.find((text) => !values.includes(text));
  if (missing === undefined) return;
  const listed = quoted(shorten(tidy(values.join(', ')), 300));
  throw new Refusal(
    'OPTION_NOT_FOUND',
    `${label} does not suggest ${quoted(missing)}. Choose from ${listed}, or use a fill step.`,
  );
}

/** @param {HTMLSelectElement} select @param {string[]} texts */
function optionsFor(select, texts) {
  requireRoom(select, texts);
  return texts.map((text) => {
    const fitting = fittingOptions(select, text);
    if (!fitting)
      throw new Refusal(
        'OPTION_NOT_FOUND',
        `${describe(select)} has no option ${quoted(text)}. Choose from ${optionList(select, 30)}.`,
      );
    const option = fitting.find((each) => !each.matches(':disabled'));
    if (!option) throw new Refusal('NOT_ENABLED', `The option ${quoted(text)} is disabled. Choose another.`);
    return option;
  });
}

/**
 * Finds out what kind of list this is: the browser's own, one that is open, or one to open first.
 * @param {number} ref @param {Intent & {options: string[]}} intent
 */
async function aimList(ref, intent) {
  const element = elementOf(ref);
  const list = fieldOf(element);
  const label = describe(list);
  requireEnabled(list);
  if (list instanceof HTMLSelectElement) {
    if (isPutAway(list)) return aimWidget(list, intent.options);
    const chosen = optionsFor(list, intent.options);
    if ([...list.options].every((option) => option.selected === chosen.includes(option)))
      return { kind: 'unchanged', label };
    requireUnlocked(list);
    return { kind: 'native', label, point: await pointOn(list, intent, isDecorationOf(list)) };
  }
  if (list instanceof HTMLInputElement && list.list) {
    requireSuggested(list.list, intent.options, label);
    return { kind: 'suggesting', label };
  }
  const hidden = selectBehind(element);
  if (hidden) return aimWidget(hidden, intent.options);
  const { kind, searchable } = beginChoice(element, intent.options);
  if (kind !== 'open' && !searchable && !/combobox|button|clickable|textbox/.test(identify(element).role)) {
    throw new Refusal('WRONG_ELEMENT', `${label} is not a list. Select in a combobox or a listbox.`, true);
  }
  return { kind, searchable, label };
}

/** HTML has no read-only select, so pages lock one in other ways, which would not stop the script. @param {HTMLSelectElement} select */
function requireUnlocked(select) {
  if (isReadOnly(select) || select.closest('[inert]') || getComputedStyle(select).pointerEvents === 'none')
    throw new Refusal('NOT_EDITABLE', `${describe(select)} takes no input now. Do what the page needs first.`);
}

/** Turns to the widget that stands for a hidden select. @param {HTMLSelectElement} select @param {string[]} texts */
function aimWidget(select, texts) {
  const [widget, label] = [widgetFor(select), describe(select)];
  if (!widget)
    throw new Refusal('NOT_VISIBLE', `${label} is hidden. Reveal it, or select in what the page shows in its place.`);
  requireRoom(select, texts);
  // A widget may keep options that the select lacks until they are chosen.
  const wanted = texts.map((text) => tidy(fittingOptions(select, text)?.[0].label ?? text));
  const held = [...select.selectedOptions].map((option) => tidy(option.label));
  const extra = select.multiple && held.find((each) => each && !wanted.includes(each));
  if (extra)
    throw new Refusal(
      'WRONG_ELEMENT',
      `${label} holds ${quoted(extra)} too, which only its widget can remove. Remove it there first, or list it in values.`,
      true,
    );
  const missing = wanted.filter((each) => !held.includes(each));
  return missing.length ? { ...beginChoice(widget, missing, select), label } : { kind: 'unchanged', label };
}

/** @param {number} ref @param {string[]} texts */
function chooseOptions(ref, texts) {
  const select = /** @type {HTMLSelectElement} */ (fieldOf(elementOf(ref)));
  const chosen = optionsFor(select, texts);
  // A transparent select lies over a drawing of its choice, which the page must keep up.
  const drawing = isShown(select) || select.multiple ? undefined : widgetFor(select);
  const drawn = drawing && widgetText(drawing);
  select.focus({ preventScroll: true });
  for (const option of select.options) option.selected = chosen.includes(option);
  const [label, wanted] = [describe(select), shownValue(select, '')];
  expectEffect(select, (now) => {
    if (shownValue(now, '') !== wanted) return `${label} shows ${quoted(shownValue(now, ''))}`;
    const lags = drawing?.isConnected && drawn && widgetText(drawing) === drawn && !drawn.includes(tidy(wanted));
    return lags ? `the page still shows ${quoted(shorten(drawn, 60))} in place of ${label}` : '';
  });
  announceChange(select);
}

expose({ aimToggle, aimList, chooseOptions });
