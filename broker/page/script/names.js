// Accessible names, after https://www.w3.org/TR/accname-1.2/.
import { perPass } from './api.js';
import { childrenOf, ownElements } from './dom.js';
import { roleOf } from './roles.js';
import { tidy } from './text.js';
import { shownValue } from './values.js';

const NAMED_BY_CONTENT = new Set(
  'button link checkbox radio switch option tab treeitem menuitem menuitemcheckbox menuitemradio heading'.split(' '),
);
/** The commonest elements that HTML gives no name. */
const PLAIN_TAGS = new Set('a span div code em strong b i p'.split(' '));
/** @type {Record<string, string>} */
const CAPTION_TAGS = { fieldset: 'legend', table: 'caption', svg: 'title' };
/** @type {Record<string, string>} */
const BUTTON_DEFAULTS = { submit: 'Submit', reset: 'Reset', image: 'Submit', button: '' };

// element.labels searches the whole document, which makes a long form quadratic.
const labelsByControl = perPass((/** @type {Document | ShadowRoot} */ root) =>
  Map.groupBy(root.querySelectorAll('label'), (label) => /** @type {Element | null} */ (label.control)),
);

/** @param {Element} element */
export function labelsOf(element) {
  if (!element.isConnected) return [];
  return labelsByControl(/** @type {Document | ShadowRoot} */ (element.getRootNode())).get(element) ?? [];
}

/** @param {Element} element @param {string} role */
export function nameOf(element, role) {
  const seen = new Set([element]);
  return (
    givenName(element, seen) ||
    (NAMED_BY_CONTENT.has(role) && tidy(contentText(element, seen))) ||
    tidy(element.getAttribute('title') ?? '') ||
    tidy(
      ['placeholder', 'aria-placeholder', 'data-placeholder'].map((key) => element.getAttribute(key)).find(Boolean) ??
        '',
    )
  );
}

/** The name that an element would have if it were a button. @param {Element} element */
export function contentName(element) {
  return nameOf(element, 'button');
}

/** @param {Element} element */
export function labelledBy(element) {
  const ids = element.getAttribute('aria-labelledby');
  if (!ids) return ids === '' ? (element.ariaLabelledByElements ?? []) : [];
  const root = /** @type {Document} */ (element.getRootNode());
  return ids.split(/\s+/).flatMap((id) => root.getElementById?.(id) ?? []);
}

/** The name from ARIA or from HTML's own means. @param {Element} element @param {Set<Element>} seen @returns {string} */
function givenName(element, seen, followReferences = true) {
  if (!element.hasAttributes()) return tidy(nativeName(element, seen));
  const referenced = (followReferences ? labelledBy(element) : []).map((each) =>
    each === element ? givenName(each, seen, false) || contentText(each, seen) : referencedText(each, seen),
  );
  return (
    tidy(referenced.join(' ')) || tidy(element.getAttribute('aria-label') ?? '') || tidy(nativeName(element, seen))
  );
}

/** @param {Element} element @param {Set<Element>} seen @returns {string} */
function nativeName(element, seen) {
  if (PLAIN_TAGS.has(element.localName) && element.namespaceURI?.endsWith('xhtml')) return '';
  const labels = 'labels' in element || element.localName.includes('-') ? labelsOf(element) : [];
  if (labels.length) return labels.map((label) => referencedText(label, seen)).join(' ');
  if (element instanceof HTMLInputElement) {
    if (element.type === 'file') return 'Choose File';
    if (element.type in BUTTON_DEFAULTS) return element.alt || element.value || BUTTON_DEFAULTS[element.type];
  }
  if (element instanceof HTMLImageElement || element instanceof HTMLAreaElement) return element.alt;
  if (element instanceof HTMLOptionElement) return element.label;
  const caption = element instanceof SVGElement ? 'title' : CAPTION_TAGS[element.localName];
  return (typeof caption === 'string' && element.querySelector(`:scope > ${caption}`)?.textContent) || '';
}

/** A label counts even when it is hidden. @param {Element} element @param {Set<Element>} seen @returns {string} */
function referencedText(element, seen) {
  if (seen.has(element)) return '';
  const hidden =
    !element.checkVisibility({ visibilityProperty: true }) && getComputedStyle(element).display !== 'contents';
  return partText(element, seen, hidden, false);
}

/** What an element adds to another's name. @param {Element} element @param {Set<Element>} seen @returns {string} */
function partText(element, seen, withHidden = false, followReferences = true) {
  seen.add(element);
  const role = roleOf(element);
  if (/^(textbox|searchbox|combobox|slider|spinbutton)$/.test(role)) return shownValue(element, role);
  return (
    givenName(element, seen, followReferences) ||
    contentText(element, seen, withHidden) ||
    (element.getAttribute('title') ?? '')
  );
}

/** @param {Element} element @param {Set<Element>} seen @returns {string} */
function contentText(element, seen, withHidden = false) {
  let text = '';
  for (const child of childrenOf(element)) {
    if (child instanceof Text) text += child.data;
    else if (child instanceof Element && !seen.has(child)) text += childText(child, seen, withHidden);
  }
  // Styles of pseudo-elements are costly, and mostly hold icons where there is text too.
  return text.trim() ? text : generatedText(element, '::before') + text + generatedText(element, '::after');
}

/** @param {Element} child @param {Set<Element>} seen @param {boolean} withHidden */
function childText(child, seen, withHidden) {
  if (child.matches('script, style, noscript, desc, [role=group], [role=menu]') || ownElements.has(child)) return '';
  const { display, visibility } = getComputedStyle(child);
  if (!withHidden && (display === 'none' || visibility !== 'visible' || child.ariaHidden === 'true')) return '';
  const text = partText(child, seen, withHidden);
  const runsOn = (display === 'inline' || display === 'contents') && !child.matches('br, img, svg, [aria-label]');
  return runsOn ? text : ` ${text} `;
}

/** @param {Element} element @param {string} pseudo */
function generatedText(element, pseudo) {
  const { content } = getComputedStyle(element, pseudo);
  return content.match(/(?:^|\/ )"((?:[^"\\]|\\.)*)"$/)?.[1].replace(/\\(["\\])/g, '$1') ?? '';
}

/** A word from the markup of a control with no name, such as "trash" for an icon. @param {Element} element */
export function iconHint(element) {
  for (const each of [element, ...element.querySelectorAll('i, svg, use, img, span')].slice(0, 5)) {
    const markup = ['class', 'href', 'src', 'data-icon', 'data-testid'].map((key) => each.getAttribute(key)).join(' ');
    const hint = markup.match(/\b(?:icon|fa|bi|mdi|lucide|glyphicon)-(?!solid|regular|fw|lg|sm|button)([a-z-]{3,24})/);
    if (hint) return hint[1];
  }
  return '';
}
