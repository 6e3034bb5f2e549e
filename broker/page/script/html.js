// The html mode: the markup of what is visible, with shadow roots in place and without code or secrets.
import { expose } from './api.js';
import { queryDeep } from './dom.js';
import { isSecret, REDACTED } from './mask.js';
import { roleOf } from './roles.js';
import { secretValues } from './secrets.js';
import { frameLine, seenChildren, seeRoot, startsLine } from './seen.js';
import { shorten } from './text.js';
import { shownValue } from './values.js';

/** @import {Seen} from './seen.js' */

const VOID_TAGS = /^(area|br|col|embed|hr|img|input|source|track|wbr)$/;
const CODE_ATTRIBUTES = /^(on.*|style|srcdoc|nonce|d|points)$/;
const ATTRIBUTE_LENGTH = 2000;
/** A shorter secret would turn up in attributes by chance. */
const TELLING_LENGTH = 4;

/** @param {string} text */
function asMarkup(text) {
  const printable = text.replace(/[^\P{Cc}\n\t]/gu, '').toWellFormed();
  return printable.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

/** A field's attributes say what it held at first, and these what it holds now. @param {Element} element */
function presentAttributes(element) {
  const attributes = new Map(element.getAttributeNames().map((name) => [name, element.getAttribute(name) ?? '']));
  if (element instanceof HTMLInputElement) {
    const value = shownValue(element, roleOf(element));
    if (value) attributes.set('value', value);
    if (element.checked) attributes.set('checked', '');
    else attributes.delete('checked');
  }
  // A component hands its value down to the field in its shadow root.
  if (attributes.get('value') && [element, ...queryDeep('input', element)].some(isSecret))
    attributes.set('value', REDACTED);
  return attributes;
}

/** @param {Element} element @param {string[]} secrets */
function startTag(element, secrets) {
  let tag = `<${element.localName}`;
  for (const [name, value] of element.hasAttributes() || element.matches('input') ? presentAttributes(element) : []) {
    if (CODE_ATTRIBUTES.test(name)) continue;
    const masked = secrets.reduce((text, secret) => text.replaceAll(secret, REDACTED), value);
    const shown = shorten(masked, masked.startsWith('data:') ? 30 : ATTRIBUTE_LENGTH);
    tag += shown ? ` ${name}="${asMarkup(shown).replaceAll('"', '&quot;').replace(/\s+/g, ' ')}"` : ` ${name}`;
  }
  return `${tag}>`;
}

/** @param {HTMLSelectElement} select */
function optionsMarkup(select) {
  const options = [...select.options].filter((option) => !option.hidden);
  const showsChoice = !isSecret(select);
  /** @param {HTMLOptionElement} option */
  const markup = ({ value, selected, label }) =>
    `<option value="${asMarkup(value).replaceAll('"', '&quot;')}"${selected && showsChoice ? ' selected' : ''}>${asMarkup(label)}</option>`;
  return options.map(markup).join('');
}

/** @param {Seen} seen @param {string[]} secrets @returns {string} */
function innerMarkup(seen, secrets) {
  const { element, style } = seen;
  if (element instanceof HTMLSelectElement) return optionsMarkup(element);
  if (element instanceof HTMLTextAreaElement) return asMarkup(shownValue(element, 'textbox'));
  const frame = frameLine(element);
  if (frame) return `\n${frame}\n`;
  const keepsSpace = style.whiteSpaceCollapse !== 'collapse';
  let markup = '';
  let atLineStart = false;
  for (const child of seenChildren(seen)) {
    if (typeof child !== 'string') {
      // Lines let find and cursors work. A row stays on one.
      const ownLine = !keepsSpace && startsLine(child) && !child.element.matches('td, th, br');
      markup += (ownLine && !atLineStart ? '\n' : '') + markupOf(child, secrets) + (ownLine ? '\n' : '');
      atLineStart = ownLine;
    } else if (keepsSpace || !atLineStart || child.trim()) {
      markup += asMarkup(keepsSpace ? child : child.replace(/\s+/g, ' '));
      atLineStart = false;
    }
  }
  return markup;
}

/** @param {Seen} seen @param {string[]} secrets */
function markupOf(seen, secrets) {
  const { element, legible } = seen;
  const inner = innerMarkup(seen, secrets);
  const isShape = element instanceof SVGElement && element.localName !== 'svg' && !inner.trim();
  if (isShape || element instanceof HTMLSlotElement) return inner;
  if (!legible && (!inner.trim() || element.matches('select, textarea'))) return '';
  return startTag(element, secrets) + (VOID_TAGS.test(element.localName) ? '' : `${inner}</${element.localName}>`);
}

/** @param {number} ref */
function readHtml(ref) {
  const root = seeRoot(ref);
  const secrets = secretValues().filter((secret) => secret.length >= TELLING_LENGTH);
  return root ? markupOf(root, secrets) : '';
}

expose({ readHtml });
