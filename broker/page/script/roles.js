import { nearest } from './dom.js';

/** @param {string} list */
const words = (list) => new Set(list.split(' '));

/** Roles of things that can be acted on. */
export const CONTROL_ROLES = words(
  'button link textbox searchbox checkbox radio switch combobox listbox option slider spinbutton tab treeitem ' +
    'menuitem menuitemcheckbox menuitemradio',
);
/** Roles that keep a line of their own in the tree. */
export const GROUP_ROLES = words(
  'dialog alertdialog alert status log table grid treegrid navigation menu menubar tablist tree radiogroup tooltip ' +
    'progressbar meter heading',
);
/** Roles that keep a line only if they have a name. */
export const NAMED_ROLES = words('img group region form tabpanel toolbar search application');
export const CELL_ROLES = words('cell gridcell columnheader rowheader');
const OTHER_ROLES = words('row listitem article none presentation');

/** @type {Map<string, string>} */
const TAG_ROLES = new Map(
  Object.entries({
    article: 'article',
    button: 'button',
    dialog: 'dialog',
    fieldset: 'group',
    form: 'form',
    h1: 'heading',
    h2: 'heading',
    h3: 'heading',
    h4: 'heading',
    h5: 'heading',
    h6: 'heading',
    img: 'img',
    li: 'listitem',
    meter: 'meter',
    nav: 'navigation',
    option: 'option',
    output: 'status',
    progress: 'progressbar',
    section: 'region',
    summary: 'button',
    svg: 'img',
    table: 'table',
    td: 'cell',
    textarea: 'textbox',
    th: 'columnheader',
    tr: 'row',
  }),
);

/** @type {Record<string, string>} */
const INPUT_ROLES = {
  button: 'button',
  checkbox: 'checkbox',
  file: 'button',
  image: 'button',
  number: 'spinbutton',
  radio: 'radio',
  range: 'slider',
  reset: 'button',
  search: 'searchbox',
  submit: 'button',
};

/** The element's ARIA role, or '' if it has none that matters here. @param {Element} element */
export function roleOf(element) {
  const declared = element.getAttribute('role')?.toLowerCase().split(/\s+/).find(isKnownRole);
  if (!declared) return nativeRole(element);
  if (declared !== 'none' && declared !== 'presentation') return declared;
  const native = nativeRole(element);
  return CONTROL_ROLES.has(native) ? native : '';
}

/** @param {string} role */
function isKnownRole(role) {
  return [CONTROL_ROLES, GROUP_ROLES, NAMED_ROLES, CELL_ROLES, OTHER_ROLES].some((roles) => roles.has(role));
}

/** @param {Element} element */
function nativeRole(element) {
  const tag = element.localName;
  if (tag === 'a' || tag === 'area')
    return element.hasAttribute('href') || element.hasAttribute('xlink:href') ? 'link' : '';
  if (tag === 'input' && element instanceof HTMLInputElement)
    return INPUT_ROLES[element.type] ?? (element.list ? 'combobox' : 'textbox');
  if (tag === 'select' && element instanceof HTMLSelectElement)
    return element.multiple || element.size > 1 ? 'listbox' : 'combobox';
  return isEditor(element) ? 'textbox' : (TAG_ROLES.get(tag) ?? '');
}

/** Whether the element is the root of editable content. @param {Element} element */
export function isEditor(element) {
  if (!element.hasAttribute('contenteditable') && element.localName !== 'body') return false;
  if (element === document.body && document.designMode === 'on') return true;
  return element instanceof HTMLElement && element.isContentEditable && !element.parentElement?.isContentEditable;
}

/** @param {Element} element */
export function isControl(element) {
  return CONTROL_ROLES.has(roleOf(element));
}

/** @param {Element} element */
export function isDisabled(element) {
  return element.matches(':disabled') || nearest(element, (each) => each.ariaDisabled)?.ariaDisabled === 'true';
}

/** Whether the element scrolls its own content. @param {Element} element @param {CSSStyleDeclaration} style */
export function isScroller(element, style) {
  const { overflowY } = style;
  if (overflowY !== 'auto' && overflowY !== 'scroll') return false;
  if (element === document.documentElement || element === document.scrollingElement) return false;
  return element.scrollHeight > element.clientHeight + 4 || element.scrollWidth > element.clientWidth + 4;
}
