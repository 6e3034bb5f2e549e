// Checkboxes, switches and lists.
import { aimPointerAt, pointOn, requireEnabled } from './aim.js';
import { expose, nextPaint, Refusal } from './api.js';
import { nearest, queryDeep } from './dom.js';
import { announceChange, fieldOf, isDecorationOf, takesText } from './fields.js';
import { awaitFirstPaint } from './guard.js';
import { expectEffect } from './readback.js';
import { describe, elementOf, identify } from './refs.js';
import { roleOf } from './roles.js';
import { isInRow, rowOf } from './rows.js';
import { quoted, tidy } from './text.js';
import { checkedState, isReadOnly, optionList, shownValue, textIn } from './values.js';
import { isShown } from './visible.js';

/** @import {Intent} from './aim.js' */

/** The list that a select step works on. Its name often changes as it opens, which ends its ref. @type {Element} */
let scriptedList;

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

/** @param {HTMLSelectElement} select @param {string[]} texts */
function optionsFor(select, texts) {
  if (texts.length !== 1 && !select.multiple) {
    throw new Refusal('INVALID_ARGUMENT', `${describe(select)} takes one option. Give it as text.`, true);
  }
  const all = [...select.options];
  return texts.map((text) => {
    const fitting = [
      all.filter((option) => tidy(option.label) === tidy(text)),
      all.filter((option) => option.value === text),
      all.filter((option) => tidy(option.label).toLowerCase() === tidy(text).toLowerCase()),
    ].find((options) => options.length);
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
    const chosen = optionsFor(list, intent.options);
    if ([...list.options].every((option) => option.selected === chosen.includes(option)))
      return { kind: 'unchanged', label };
    return { kind: 'native', label, point: await pointOn(list, intent, isDecorationOf(list)) };
  }
  if (list instanceof HTMLInputElement && list.list) return { kind: 'suggesting', label };
  const isOpen =
    /listbox|radiogroup|menu|tree/.test(roleOf(element)) ||
    [element, list].some((each) => each.ariaExpanded === 'true');
  const searchable = takesText(list) && !isReadOnly(list);
  if (!isOpen && !searchable && !/combobox|button|clickable|textbox/.test(identify(element).role)) {
    throw new Refusal('WRONG_ELEMENT', `${label} is not a list. Select in a combobox or a listbox.`, true);
  }
  scriptedList = element;
  return { kind: isOpen ? 'open' : 'closed', searchable, label };
}

/** @param {number} ref @param {string[]} texts */
function chooseOptions(ref, texts) {
  const select = /** @type {HTMLSelectElement} */ (fieldOf(elementOf(ref)));
  const chosen = optionsFor(select, texts);
  select.focus({ preventScroll: true });
  for (const option of select.options) option.selected = chosen.includes(option);
  const [label, wanted] = [describe(select), shownValue(select, '')];
  expectEffect(select, (now) =>
    shownValue(now, '') === wanted ? '' : `${label} shows ${quoted(shownValue(now, ''))}`,
  );
  announceChange(select);
}

/**
 * Gets ready to click an option of a scripted list, and notes how to tell that the list has taken it.
 * @param {number} ref @param {Intent} intent
 */
function aimOption(ref, intent) {
  const option = elementOf(ref);
  const list = scriptedList;
  const { name } = identify(option);
  const isMarked = () => option.isConnected && (option.ariaSelected === 'true' || checkedState(option) === 'true');
  const value = () => `${shownValue(fieldOf(list), roleOf(list))} ${identify(list).name}`;
  const before = value();
  expectEffect(list, () => {
    const closed = !option.isConnected || !option.checkVisibility({ visibilityProperty: true });
    // Some lists show their choice beside the field.
    const around = nearest(list, (each) => tidy(textIn(each)) !== '' && each !== list) ?? list;
    const shows = closed && tidy(`${value()} ${textIn(around)}`).includes(name);
    const taken = isMarked() || !list.isConnected || value() !== before || shows;
    return taken ? '' : `${describe(list)} does not show ${quoted(name)} as chosen`;
  });
  // Where several can be chosen, a second click would undo the first.
  if (isMarked() && option.closest('[aria-multiselectable=true]')) return { kind: 'unchanged' };
  return aimPointerAt(option, { ...intent, gesture: 'click' });
}

/** The pane in which the open list scrolls. A virtual list may keep it beside a stand-in for screen readers. */
function optionPane() {
  const id = [scriptedList, fieldOf(scriptedList)].map((each) => each.getAttribute('aria-controls')).find(Boolean);
  const root = /** @type {Document} */ (scriptedList.getRootNode());
  const popup = (id && root.getElementById(id)) || queryDeep('[role=listbox]').findLast(isShown) || scriptedList;
  /** @param {Element} each */
  const scrolls = (each) =>
    each.clientHeight > 20 &&
    each.scrollHeight > each.clientHeight + 20 &&
    getComputedStyle(each).overflowY !== 'visible' &&
    (each === scriptedList || !each.contains(scriptedList));
  const around = popup.parentElement ?? popup;
  return [popup, ...(popup.clientHeight ? popup : around).querySelectorAll('*'), around].find(scrolls);
}

/** Shows the first options of the open list, or the next ones. Says whether there were any. @param {boolean} first */
async function scrollOptions(first) {
  const pane = optionPane();
  if (!pane) return false;
  const before = pane.scrollTop;
  pane.scrollTo({ top: first ? 0 : before + pane.clientHeight, behavior: 'instant' });
  await nextPaint();
  return first || pane.scrollTop > before;
}

expose({ scrollOptions, aimToggle, aimList, chooseOptions, aimOption });
