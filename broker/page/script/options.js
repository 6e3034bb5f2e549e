// Lists that the page draws itself: which options are theirs, and whether a choice has been taken.
import { aimPointerAt } from './aim.js';
import { expose, nextPaint } from './api.js';
import { isWithin, nearest, parentOf, queryDeep } from './dom.js';
import { fieldOf, takesText } from './fields.js';
import { innermost, loosely, matches } from './find.js';
import { widgetText } from './mirrors.js';
import { itemsIn, outline } from './outline.js';
import { expectEffect } from './readback.js';
import { describe, elementOf, identify } from './refs.js';
import { roleOf } from './roles.js';
import { quoted, tidy } from './text.js';
import { checkedState, isReadOnly, shownValue, textIn } from './values.js';
import { isShown } from './visible.js';

/** @import {Intent} from './aim.js' */
/**
 * @typedef {object} Choice
 * @property {Element} list its name often changes as it opens, which ends its ref
 * @property {string[]} texts the options to click
 * @property {HTMLSelectElement} [select] the hidden select that the list stands for
 * @property {Set<Element>} earlier what could be used before the list was opened
 * @property {boolean} wasClosed whether it is certain that none of that is an option of the list
 * @property {string} [closedFace] what the list showed before it was opened, unless it is typed into
 * @property {Element} [popup] the dialog or the panel in which the last option was, if it has buttons of its own
 */

const CONFIRMING = /^(ok(ay)?|done|apply|confirm|select|choose|确\s?定|确\s?认|完\s?成)$/i;
const POPUPS = 'dialog, [role=dialog], [role=alertdialog], [popover]';

/** The select step under way. @type {Choice} */
let choice;

/** What a list's control shows. @param {Element} list @param {HTMLSelectElement} [select] */
function faceOf(list, select) {
  return select ? widgetText(list) : `${shownValue(fieldOf(list), roleOf(list))} ${identify(list).name}`;
}

/** "Size 23" does not show "Size 2". @param {string} text @param {string} phrase */
function hasPhrase(text, phrase) {
  const around = text.split(phrase);
  return around.some((after, at) => at > 0 && !/^[a-z\d]/i.test(after) && !/[a-z\d]$/i.test(around[at - 1]));
}

function usableElements() {
  return itemsIn(outline().parts, (item) => item.usable).map((item) => item.element);
}

/** @param {Element} list @param {string[]} texts @param {HTMLSelectElement} [select] */
export function beginChoice(list, texts, select) {
  const states = [list, fieldOf(list), select && list.querySelector('[aria-expanded]')].map(
    (each) => each?.ariaExpanded,
  );
  const isOpen = (!select && /listbox|radiogroup|menu|tree/.test(roleOf(list))) || states.includes('true');
  choice = {
    list,
    texts,
    select,
    earlier: new Set(isOpen ? [] : usableElements()),
    wasClosed: !isOpen && (Boolean(select) || states.includes('false')),
  };
  const fields = select ? [...list.querySelectorAll('input')] : [fieldOf(list)];
  const searchable = fields.some((field) => takesText(field) && !isReadOnly(field));
  if (!isOpen && !searchable) choice.closedFace = faceOf(list, select);
  return { kind: isOpen ? 'open' : 'closed', searchable };
}

/** What opens the list. A widget may move its field out of sight while it shows a choice. */
function findOpener() {
  const { list } = choice;
  const isAway = list.matches('input') && list.checkVisibility() && list.getBoundingClientRect().right < -innerWidth;
  return matches([(isAway && parentOf(list)) || list], 0, []);
}

/** The popup that the list names as its own. */
function controlledPopup() {
  const { list } = choice;
  const id = [list, fieldOf(list)].map((each) => each.getAttribute('aria-controls')).find(Boolean);
  return id ? /** @type {Document} */ (list.getRootNode()).getElementById?.(id) : null;
}

/** Other lists have options of the same names, and show their choices as options too. @param {Element} option */
function mayBeOption(option) {
  const { list, earlier, wasClosed } = choice;
  const popup = controlledPopup();
  if (popup && isWithin(option, popup)) return true;
  if (
    /^(listbox|radiogroup)$/.test(roleOf(list)) &&
    !choice.select &&
    list.querySelector('[role=option], [role=radio], [type=radio]')
  )
    return isWithin(option, list);
  const owner = nearest(option, (each) => roleOf(each) === 'combobox');
  if (owner && !isWithin(owner, list) && !isWithin(list, owner)) return false;
  return !earlier.has(option) || (!wasClosed && checkedState(option) === null);
}

/** @param {string} text */
function findOption(text) {
  const named = usableElements()
    .filter((each) => loosely(identify(each).name) === loosely(tidy(text)) || each.getAttribute('data-value') === text)
    .filter(mayBeOption);
  /** @param {RegExp} roles */
  const withRole = (roles) => named.filter((each) => roles.test(identify(each).role));
  const options = withRole(/^(option|menuitem|treeitem|radio)/);
  const exact = options.filter((each) => identify(each).name === tidy(text));
  // What else an action sheet or a list of boxes holds is an option only if it came as the list opened.
  const others = withRole(/^(checkbox|button)$/).filter((each) => choice.earlier.size && !choice.earlier.has(each));
  const found = [exact, options, innermost(withRole(/^clickable$/))].find((list) => list.length) ?? others;
  const fresh = found.filter((each) => !choice.earlier.has(each));
  return matches(fresh.length ? fresh : found, 0, []);
}

/** The buttons by which a popup's choice is made final. @param {Element} popup */
function confirmingButtons(popup) {
  return queryDeep('button, [role=button], [type=submit], [type=button]', popup).filter(
    (button) => CONFIRMING.test(identify(button).name) && isShown(button),
  );
}

/** The popup around an option, if a mark there may be no more than a draft. @param {Element} option */
function draftingPopup(option) {
  const { list, earlier } = choice;
  if (isWithin(option, list) && !earlier.size) return undefined;
  /** @param {Element} each */
  const drafts = (each) =>
    each.matches(POPUPS) || (earlier.size && confirmingButtons(each).some((button) => !earlier.has(button)));
  const popup = nearest(option, (each) => isWithin(list, each) || drafts(each));
  return popup && !isWithin(list, popup) ? popup : undefined;
}

/** What is still to do in a popup that has not passed its choice on. @param {Element} popup @param {string} name */
function stillToConfirm(popup, name) {
  const buttons = queryDeep('button, [role=button]', popup).filter(
    (each) => roleOf(each) === 'button' && isShown(each),
  );
  const listed = buttons.slice(-4).map(describe).join(', ');
  return `${quoted(name)} is only marked in the open list, and ${describe(choice.list)} does not show it. Confirm it there${listed && ` (${listed})`}`;
}

/** Asked with `final` once any confirming button has been pressed. @type {(final: boolean) => string} */
let choiceFault = () => '';

/**
 * Gets ready to click an option, and notes how to tell that the list has taken it.
 * @param {number} ref @param {Intent} intent
 */
function aimOption(ref, intent) {
  const option = elementOf(ref);
  const { list, select } = choice;
  const { name } = identify(option);
  const popup = draftingPopup(option);
  const isMarked = () => option.isConnected && (option.ariaSelected === 'true' || checkedState(option) === 'true');
  const value = () => faceOf(list, select);
  const before = value();
  const held = () => [...(select?.selectedOptions ?? [])].map((each) => each.value).join('\n');
  const heldBefore = held();
  choice.popup = popup;
  choiceFault = (final) => {
    if (!list.isConnected) return '';
    const closed = !option.isConnected || !option.checkVisibility({ visibilityProperty: true });
    if (popup && !closed && isMarked() && (!final || (!confirmingButtons(popup).length && hasPhrase(value(), name))))
      return '';
    if (popup && !closed && isMarked() && (value() === before || confirmingButtons(popup).length))
      return stillToConfirm(popup, name);
    if (select && held() === heldBefore) return `${describe(select)} has not taken ${quoted(name)}`;
    // Some lists show their choice beside the field.
    const around = nearest(list, (each) => tidy(textIn(each)) !== '' && each !== list) ?? list;
    const shows = closed && hasPhrase(tidy(`${value()} ${popup ? '' : textIn(around)}`), name);
    // A name that changes as the list opens changes back as it closes.
    const changed = value() !== before && value() !== choice.closedFace;
    // A combobox marks the option under the pointer too.
    const isHighlight =
      [list, fieldOf(list)].some((each) => roleOf(each) === 'combobox') && !hasPhrase(choice.closedFace ?? '', name);
    const markHolds =
      !isHighlight ||
      checkedState(option) === 'true' ||
      option.closest('[aria-multiselectable=true]') ||
      (!isWithin(option, around) && hasPhrase(tidy(textIn(around)), name));
    const taken =
      (isMarked() && !popup && markHolds) || changed || shows || (Boolean(select) && hasPhrase(value(), name));
    return taken ? '' : `${describe(list)} does not show ${quoted(name)} as chosen`;
  };
  expectEffect(list, () => choiceFault(false));
  // Where several can be chosen, a second click would undo the first. A hidden select has said that it lacks this one.
  if (!select && isMarked() && (option.closest('[aria-multiselectable=true]') || /checkbox/.test(roleOf(option))))
    return { kind: 'unchanged' };
  return aimPointerAt(option, { ...intent, gesture: 'click' });
}

/** The button that the list's popup waits for, if any. From here on, a mere mark is not enough. */
function findConfirmation() {
  // The option may have led to another page.
  if (!choice) return matches([], 0, []);
  const { list, popup } = choice;
  expectEffect(list, () => choiceFault(true));
  return matches(popup?.isConnected ? confirmingButtons(popup) : [], 0, []);
}

/** The pane in which the open list scrolls. A virtual list may keep it beside a stand-in for screen readers. */
function optionPane() {
  const { list } = choice;
  const popup = controlledPopup() || queryDeep('[role=listbox]').findLast(isShown) || list;
  /** @param {Element} each */
  const scrolls = (each) =>
    each.clientHeight > 20 &&
    each.scrollHeight > each.clientHeight + 20 &&
    getComputedStyle(each).overflowY !== 'visible' &&
    (each === list || !each.contains(list));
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

expose({ optionsToClick: () => choice.texts, findOpener, findOption, aimOption, findConfirmation, scrollOptions });
