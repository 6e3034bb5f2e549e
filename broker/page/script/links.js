// The links mode: a line for each link, as in the tree, with its address.
import { expose } from './api.js';
import { itemsIn, outline } from './outline.js';
import { elementOf, identify, refOf } from './refs.js';
import { FRAME_MARK, quoted, REF_MARK, shorten, tidy } from './text.js';

/** @param {Element} link */
function linkLine(link) {
  const { role, name } = identify(link);
  const written = link.getAttribute('href') ?? link.getAttribute('xlink:href');
  const address = written === null ? '' : tidy(URL.parse(written, link.baseURI)?.href ?? '');
  const shown = /^(javascript|data):/.test(address) ? '' : address;
  return [role, name && quoted(shorten(name, 100)), REF_MARK + refOf(link), shown].filter(Boolean).join(' ');
}

/** @param {number} ref */
function readLinks(ref) {
  const { parts } = outline(ref ? elementOf(ref) : undefined);
  const items = itemsIn(parts, ({ element, role, frame }) => frame || role === 'link' || element.matches('a[href]'));
  return items.map(({ element, frame }) => (frame ? FRAME_MARK + frame : linkLine(element))).join('\n');
}

expose({ readLinks });
