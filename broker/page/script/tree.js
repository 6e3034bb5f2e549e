// Prints an outline as the tree that agents read.
import { expose } from './api.js';
import { forgetSettledEntries } from './entries.js';
import { iconHint, nameOf } from './names.js';
import { itemsIn, outline } from './outline.js';
import { elementOf, identify, refOf } from './refs.js';
import { CELL_ROLES, CONTROL_ROLES, GROUP_ROLES, NAMED_ROLES } from './roles.js';
import { FRAME_MARK, quoted, REF_MARK, shorten, tidy } from './text.js';
import { detailsOf, shownValue } from './values.js';
import { rest } from './watch.js';

/** @import {Item, Part} from './outline.js' */
/** A line with those under it. `name` is set for a thing, and absent for plain text. @typedef {{text: string, name?: string, under?: Line[]}} Line */

const NAME_LENGTH = 100;
const ROW_LENGTH = 2000;
const SEPARATOR = /^[|·•,.;)]{1,2}$/;

/** The element that is being read by its ref, whose value is shown whole. @type {Element | undefined} */
let readInFull;

/** @param {Part[]} parts @returns {Line[]} */
function linesOf(parts) {
  /** @type {Line[]} */
  const lines = [];
  let run = '';
  const endRun = () => {
    const text = run && tidy(run);
    if (text) lines.push({ text });
    run = '';
  };
  for (const part of parts) {
    if (typeof part === 'string') {
      run += part;
      continue;
    }
    endRun();
    if (part) for (const line of itemLines(part)) lines.push(line);
  }
  endRun();
  // A label says nothing that its control's name does not, and neither does a bar or a comma after a link.
  return lines.filter(({ text, name }, at) => {
    if (name !== undefined) return true;
    const before = lines[at - 1]?.name;
    return lines[at + 1]?.name !== text && before !== text && (before === undefined || !SEPARATOR.test(text));
  });
}

/** @param {Item} item @returns {Line[]} */
function itemLines(item) {
  const { element, role } = item;
  if (item.frame) {
    const name = nameOf(element, role);
    return [{ text: headOf(role, name), name, under: [{ text: FRAME_MARK + item.frame, name: '' }] }];
  }
  if (role === 'row') return rowLines(item);
  if (item.usable) return [controlLine(item)];
  const under = linesOf(item.parts);
  if (!GROUP_ROLES.has(role) && !NAMED_ROLES.has(role)) return under;
  const name = role === 'heading' ? headingName(element, under) : nameOf(element, role);
  const laysOutPage =
    role === 'table' && !name && itemsIn(item.parts, (inner) => inner.role === 'table', false).length > 0;
  if (laysOutPage) return under;
  const value = role === 'progressbar' || role === 'meter' ? shownValue(element, role) : '';
  const standsAlone = role === 'progressbar' || value || (name && /^(img|heading)$/.test(role));
  if (!under.length && !standsAlone) return [];
  if (role === 'heading' && under.some((line) => line.name !== undefined)) {
    return [under.length === 1 ? { ...under[0], text: `${role} ${under[0].text}` } : { text: role, name: '', under }];
  }
  const text = headOf(role, name) + (value && ` = ${quoted(value)}`);
  return [{ text, name, under: withoutEcho(under, name) }];
}

/** A heading's accessible name has its hidden text too. @param {Element} heading @param {Line[]} under */
function headingName(heading, under) {
  const isPlain = under.every((line) => line.name === undefined) && !heading.matches('[aria-label], [aria-labelledby]');
  return isPlain ? under.map((line) => line.text).join(' ') : nameOf(heading, 'heading');
}

/** @param {string} role @param {string} name */
function headOf(role, name) {
  return name ? `${role} ${quoted(shorten(name, NAME_LENGTH))}` : role;
}

/** The lines under a thing, less those that only repeat its name. @param {Line[]} under @param {string} name */
function withoutEcho(under, name) {
  if (name.length > NAME_LENGTH) return under;
  /** @param {Line} line */
  const echoes = (line) =>
    line.name === undefined
      ? name.includes(line.text) || !/[\p{L}\p{N}]/u.test(line.text)
      : !line.text.includes(REF_MARK) && !line.under?.length && line.name !== '' && name.includes(line.name);
  return under.every(echoes) ? [] : under.filter((line) => line.text !== name);
}

/** @param {Item} item @returns {Line} */
function controlLine(item) {
  const { element } = item;
  const { role, name } = identify(element);
  const ref = REF_MARK + refOf(element);
  const isWidget = CONTROL_ROLES.has(role);
  const under = linesOf(item.parts);
  const hint = !name && !under.length && iconHint(element);
  const details = [
    (isWidget || element.hasAttributes()) && detailsOf(element, role, element === readInFull),
    element.getAttribute('draggable') === 'true' && 'draggable',
    item.scrolls && scrollPosition(element),
    hint && `icon=${hint}`,
    !name && !under.length && !hint && element instanceof HTMLAnchorElement && linkHint(element),
  ];
  // A card's text is better read line by line than as one long name.
  const isCard = !isWidget && name.length > NAME_LENGTH;
  const text = [headOf(role, isCard ? '' : name), ref, ...details].filter(Boolean).join(' ');
  const showsValue = role === 'combobox' || role === 'textbox';
  return { text, name, under: showsValue ? under.filter((line) => line.name !== undefined) : withoutEcho(under, name) };
}

/** Where a link with no name leads. @param {HTMLAnchorElement} link */
function linkHint({ protocol, host, pathname }) {
  const place = (host === location.host ? '' : host) + pathname;
  return /^https?:/.test(protocol) && place !== location.pathname && `to=${shorten(place, 60)}`;
}

/** @param {Element} scroller */
function scrollPosition({ scrollTop, scrollHeight, clientHeight }) {
  const range = scrollHeight - clientHeight;
  return range > 4 ? `scrolled ${Math.round((100 * Math.abs(scrollTop)) / range)}%` : '';
}

/** A row is one line, unless it lays out a page rather than data. @param {Item} row @returns {Line[]} */
function rowLines(row) {
  const cells = itemsIn(row.parts, () => true, false);
  const isData = cells.length > 0 && cells.every(({ role }) => CELL_ROLES.has(role));
  const head = row.usable
    ? [
        {
          text: `row ${REF_MARK}${refOf(row.element)}${row.element.ariaSelected === 'true' ? ' selected' : ''}`,
          name: '',
        },
      ]
    : [];
  const contents = isData ? cells.map(itemLines) : [linesOf(row.parts)];
  const texts = contents.map(inOneLine);
  const text = [...head.map((line) => line.text), ...texts].join(' | ').trim();
  const isLayout =
    text.includes(FRAME_MARK) ||
    text.length > ROW_LENGTH ||
    itemsIn(row.parts, ({ role }) => role === 'row').length > 0;
  if (isLayout) return [...head, ...contents.flat()];
  return head.length || texts.some(Boolean) ? [{ text, name: '' }] : [];
}

/** @param {Line[]} lines @returns {string} */
function inOneLine(lines) {
  return lines
    .map(({ text, under }) => text.replaceAll('|', '\\|') + (under?.length ? ` ${inOneLine(under)}` : ''))
    .join(' ');
}

/** @param {Line[]} lines @param {string} indent @param {string[]} printed */
function printLines(lines, indent, printed) {
  for (const { text, under } of lines) {
    printed.push(indent + text);
    if (under) printLines(under, `${indent}  `, printed);
  }
  return printed;
}

/** The tree of the document, or of the element with this ref. @param {number} ref */
function tree(ref) {
  readInFull = ref ? elementOf(ref) : undefined;
  const { parts, modal } = outline(readInFull);
  const printed = printLines(linesOf(parts), '', []);
  if (modal) printed.push('(the rest of the page is behind this dialog)');
  if (document.contentType === 'application/pdf') printed.push('(a PDF: take a screenshot, or download it)');
  rest();
  forgetSettledEntries();
  return printed.join('\n');
}

expose({ tree });
