// Gets fields and other elements ready for text and keys.
import { activationOf, pointOn, requireEnabled } from './aim.js';
import { expose, newPass, Refusal } from './api.js';
import { expectCode, isKeyCatcher } from './code.js';
import { focusedElement, isWithin, nearest, queryDeep } from './dom.js';
import { forgetEntries, noteEntry } from './entries.js';
import { frameOwner } from './frames.js';
import { awaitFirstPaint } from './guard.js';
import { KeyGuard } from './keys.js';
import { expectEffect, expectText, expectTyped, isFullBox } from './readback.js';
import { describe, elementOf } from './refs.js';
import { isControl, isEditor, roleOf } from './roles.js';
import { expectPosition, requireInRange } from './sliders.js';
import { checkedState, isReadOnly, PICKER_FORMATS, textIn } from './values.js';
import { isDrawn } from './visible.js';
import { attributeTask, beginWatch } from './watch.js';

/** @import {Intent} from './aim.js' */

const FIELD_SELECTOR = 'input:not([type=hidden]), textarea, select, [contenteditable]:not([contenteditable=false])';

/** The field that a label, a wrapper or a line of an editor stands for. @param {Element} element */
export function fieldOf(element) {
  if (element instanceof HTMLLabelElement && element.control) return element.control;
  if (element.matches('input, textarea, select')) return element;
  const editor = element instanceof HTMLElement && element.isContentEditable && nearest(element, isEditor);
  if (editor) return editor;
  const inner = queryDeep(FIELD_SELECTOR, element).filter(isDrawn);
  return inner.length === 1 && element !== document.body ? inner[0] : element;
}

/** @param {Element} element */
export function takesText(element) {
  if (element instanceof HTMLInputElement) return /^(text|search|email|url|tel|password|number)$/.test(element.type);
  return element instanceof HTMLTextAreaElement || isEditor(element);
}

/** Placeholders, icons and drawn stand-ins lie over fields without blocking them. @param {Element} field */
export function isDecorationOf(field) {
  return (/** @type {Element} */ cover) => {
    const wrapper = field.parentElement?.parentElement?.parentElement ?? field.getRootNode();
    const [own, other] = [field.getBoundingClientRect(), cover.getBoundingClientRect()];
    const fits = own.width < 5 || own.height < 5 || other.height <= 2 * own.height + 20;
    return (
      fits &&
      wrapper.contains(cover) &&
      !nearest(cover, (each) => !isWithin(field, each) && /fixed|sticky/.test(getComputedStyle(each).position))
    );
  };
}

/** @param {Element} element */
function giveFocus(element) {
  beginWatch();
  attributeTask();
  // Every frame has an active element, but only one frame has the keys.
  if (window !== window.top) window.focus();
  if (!isWithin(focusedElement(), element)) /** @type {HTMLElement} */ (element).focus({ preventScroll: true });
  newPass();
  const focused = focusedElement();
  if (isWithin(focused, element)) return;
  const holder = focused && focused !== document.body ? `, which is on ${describe(focused)}` : '';
  throw new Refusal(
    'NOT_EDITABLE',
    `${describe(element)} does not take the focus${holder}. Click it, then use a step with no target.`,
  );
}

/** Asked once it has the focus, since some fields are read-only until then, to keep autofill out. @param {Element} field */
function requireWritable(field) {
  if (!isReadOnly(field)) return;
  throw new Refusal(
    'NOT_EDITABLE',
    `${describe(field)} is read-only. Click it if it opens a picker.`,
    opensPicker(field),
  );
}

/** Such a field stays read-only however long a step waits. @param {Element} field */
function opensPicker(field) {
  const classes = [field, field.parentElement, field.parentElement?.parentElement]
    .map((each) => each?.className)
    .join(' ');
  return (
    field.matches('[role=combobox], [aria-haspopup], [aria-expanded]') ||
    getComputedStyle(field).cursor === 'pointer' ||
    /pick|calendar|(\b|_)(date|time)(\b|_)/i.test(classes)
  );
}

/** Refuses text that the field could only take in part. @param {Element} field @param {string} text */
function requireFit(field, text) {
  /** @param {string} why */
  const unfit = (why) => new Refusal('INVALID_ARGUMENT', `${describe(field)} ${why}`, true);
  const limit = 'maxLength' in field ? Number(field.maxLength) : -1;
  if (limit >= 0 && text.length > limit) {
    throw unfit(
      `takes at most ${limit} characters, not ${text.length}. ${limit === 1 ? 'Use a type step for a row of boxes.' : 'Shorten the text.'}`,
    );
  }
  if (!(field instanceof HTMLInputElement)) return;
  if (text.includes('\n'))
    throw unfit('takes one line. Leave out the line break, and press Enter in a step of its own.');
  if (field.type !== 'number' && !(field.type in PICKER_FORMATS)) return;
  const trial = document.createElement('input');
  for (const key of ['type', 'min', 'max', 'step']) trial.setAttribute(key, field.getAttribute(key) ?? '');
  trial.value = text;
  if (field.type === 'range' && Number(trial.value) !== Number(text))
    throw unfit(`cannot be set to that. The nearest value is ${trial.value}.`);
  const taken = field.type === 'color' ? trial.value === text.toLowerCase() : trial.value !== '' || text === '';
  if (!taken) throw unfit(`takes a value such as ${PICKER_FORMATS[field.type] ?? '12.5'}. Write it that way.`);
}

/**
 * Gets a field ready to have its text replaced. `kind` tells Go how to go on.
 * @param {number} ref @param {Intent & {text: string, byKeys: boolean}} intent
 */
async function aimFill(ref, intent) {
  await awaitFirstPaint();
  const field = fieldOf(elementOf(ref));
  const label = describe(field);
  const isPicker = field instanceof HTMLInputElement && field.type in PICKER_FORMATS;
  if (!takesText(field) && !isPicker) {
    if (roleOf(field) === 'slider') return aimSlider(field, intent);
    if (checkedState(field) !== null) return { kind: 'toggle', label };
    if (/combobox|listbox/.test(roleOf(field))) return { kind: 'list', label };
    throw new Refusal(
      'WRONG_ELEMENT',
      `${label} takes no text. Fill a field, or use click, press or upload on this.`,
      true,
    );
  }
  requireEnabled(field);
  requireFit(field, intent.text);
  const point = await pointOn(field, intent, isDecorationOf(field));
  giveFocus(field);
  requireWritable(field);
  if (isPicker) return { kind: 'picker', label, point };
  if (isKeyCatcher(field)) {
    new KeyGuard(field, intent.id, { readBack: expectCode(field, intent.text) });
    return { kind: 'code', label, point };
  }
  const readBack = expectText(field, intent.text);
  noteEntry(field, intent.text);
  if (!intent.text && !textIn(field).trim()) return { kind: 'unchanged', label };
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) field.select();
  else getSelection()?.selectAllChildren(field);
  const editor = isEditor(field);
  const concludes = !editor && !intent.byKeys;
  new KeyGuard(field, intent.id, {
    readBack,
    lastEvent: concludes ? (intent.text ? 'keyup' : 'input') : undefined,
    mayLeave: () => isFullBox(field),
  });
  return { kind: editor ? 'editor' : 'text', label, point, concludes };
}

/** @param {Element} slider @param {Intent & {text: string}} intent */
async function aimSlider(slider, intent) {
  requireEnabled(slider);
  requireInRange(slider, intent.text);
  const point = await pointOn(slider, intent, isDecorationOf(slider));
  giveFocus(slider);
  const readBack = expectPosition(slider, intent.text);
  if (readBack().state === 'done') return { kind: 'unchanged', label: describe(slider) };
  new KeyGuard(slider, intent.id, { readBack });
  return { kind: 'slider', label: describe(slider), point };
}

/** Tells the page of a value that no key could have entered. @param {Element} field */
export function announceChange(field) {
  beginWatch();
  attributeTask();
  field.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  field.dispatchEvent(new Event('change', { bubbles: true }));
}

/** Sets a date, a colour or a slider. @param {number} ref @param {string} text */
function setPicker(ref, text) {
  const field = /** @type {HTMLInputElement} */ (fieldOf(elementOf(ref)));
  field.value = text;
  expectText(field, field.value);
  announceChange(field);
}

/** The control that Enter or Space would activate. @param {Element} focused @param {string} keys */
function activatedBy(focused, keys) {
  if (!takesText(focused))
    return /[\n ]/.test(keys) && (isControl(focused) || focused.hasAttribute('tabindex')) ? focused : undefined;
  if (!keys.includes('\n') || !(focused instanceof HTMLInputElement) || !focused.form) return undefined;
  const buttons = /** @type {Document} */ (focused.getRootNode()).querySelectorAll('button, input');
  const submit = [...buttons].find(
    (each) => Reflect.get(each, 'form') === focused.form && /submit|image/.test(Reflect.get(each, 'type')),
  );
  return submit ?? focused;
}

/**
 * Gets an element ready for keys. `text` is what they would write, with a line break for Enter.
 * @param {number} ref @param {Intent & {text: string, typing: boolean, atFocus: boolean}} intent
 */
async function aimKeys(ref, intent) {
  await awaitFirstPaint();
  const element = elementOf(ref);
  const target = intent.atFocus || (isControl(element) && !intent.typing) ? element : fieldOf(element);
  const label = describe(target);
  const writes = intent.typing && takesText(target);
  if (intent.typing && /^(button|link|checkbox|radio|switch)$/.test(roleOf(target))) {
    throw new Refusal('WRONG_ELEMENT', `${label} takes no text. Give the step a field as its target.`, true);
  }
  let point;
  if (!intent.atFocus && target !== document.body) {
    requireEnabled(target);
    point = await pointOn(target, intent, isDecorationOf(target));
    const hadFocus = isWithin(focusedElement(), target);
    giveFocus(target);
    if (!hadFocus && takesText(target)) getSelection()?.modify('move', 'forward', 'documentboundary');
  }
  if (writes) requireWritable(target);
  if (intent.text) forgetEntries();
  const readBack = writes ? expectTyped(target, intent.text) : expectEffect(target, () => '');
  const mayLeave = () => !writes || /[\n\t]/.test(intent.text) || !target.isConnected || isFullBox(target);
  new KeyGuard(target, intent.id, { readBack, mayLeave });
  const activated = activatedBy(target, intent.text);
  return {
    kind: target === document.body && !takesText(target) ? 'page' : 'element',
    label,
    point,
    activates: activated && activationOf(activated),
  };
}

/** @param {number} ref */
function enterTarget(ref) {
  const activated = activatedBy(elementOf(ref), '\n');
  return activated && activationOf(activated);
}

/** Checks that the keys go to a child frame, and stops any that land here. @param {number} key @param {number} id */
function liftFocus(key, id) {
  const owner = frameOwner(key);
  if (focusedElement() !== owner)
    throw new Refusal('NOT_EDITABLE', 'Its frame does not take the focus. Click it first.');
  new KeyGuard(owner, id);
}

expose({ aimFill, liftFocus, aimKeys, enterTarget, setPicker });
