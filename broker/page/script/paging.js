// Finds things again once a page has been turned, when their refs are gone.
import { expose } from './api.js';
import { nearest, parentOf } from './dom.js';
import { selectAll } from './find.js';
import { elementOf, identify, refOf } from './refs.js';
import { isDisabled } from './roles.js';
import { isDrawn } from './visible.js';

/** A selector for an element, by its place under the nearest id. @param {Element} element @returns {string} */
function selectorOf(element) {
  const id = element.getAttribute('id');
  // An id with digits is mostly generated, and changes with the page.
  if (id && !/\d/.test(id) && selectAll(`#${CSS.escape(id)}`).length === 1) return `#${CSS.escape(id)}`;
  let order = 1;
  for (let each = element.previousElementSibling; each; each = each.previousElementSibling) {
    if (each.localName === element.localName) order++;
  }
  const step = `${CSS.escape(element.localName)}:nth-of-type(${order})`;
  return element.parentElement && element !== document.body ? `${selectorOf(element.parentElement)} > ${step}` : step;
}

/** Pagers often disable a link by its looks alone. @param {Element} control */
function looksDisabled(control) {
  const marked = [control, parentOf(control)].some((each) =>
    [...(each?.classList ?? [])].some((name) => /(^|[-_])disabled$/i.test(name)),
  );
  return marked || isDisabled(control) || nearest(control, (each) => each.hasAttribute('disabled')) !== null;
}

/** @param {number} ref */
function landmarkOf(ref) {
  const element = elementOf(ref);
  return {
    name: identify(element).name.slice(0, 200).toWellFormed(),
    selector: selectorOf(element),
    drawn: isDrawn(element),
    disabled: looksDisabled(element),
  };
}

/** The refs of a selector's outermost visible matches, up to a limit. @param {string} selector @param {number} limit */
function refsOfAll(selector, limit) {
  const drawn = new Set(selectAll(selector).filter(isDrawn));
  const outermost = [...drawn].filter((element) => !nearest(parentOf(element), (each) => drawn.has(each)));
  return outermost.slice(0, limit).map((element) => refOf(element, false));
}

expose({ landmarkOf, refsOfAll });
