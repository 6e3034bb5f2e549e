// The table mode: HTML tables and ARIA grids as rectangles of text.
import { expose } from './api.js';
import { nearest } from './dom.js';
import { nameOf } from './names.js';
import { elementOf } from './refs.js';
import { CELL_ROLES, roleOf } from './roles.js';
import { frameLine, plainText, see, seenBelow, seenWhere, seeRoot } from './seen.js';

/** @import {Seen} from './seen.js' */
/** @typedef {{name: string, head: string[][], rows: string[][], foot: string[][]}} Grid */
/** @typedef {{element: Element, cells: Seen[]}} GridRow */

const MOST_COLUMNS = 1000;

/** @param {Element} element */
function isTable(element) {
  return /^(table|grid|treegrid)$/.test(roleOf(element));
}

/** Whether a table holds data, rather than laying out a page. @param {Element} element */
export function isDataTable(element) {
  if (!isTable(element)) return false;
  const inner = element.querySelector('table, iframe, h1, h2');
  return (
    !inner || (!inner.matches('iframe') && element.querySelector(':scope > * > tr > th, [role=columnheader]') !== null)
  );
}

/** A grid with pinned columns draws each row in pieces, and a virtual one draws rows in any order. @param {Seen} table @returns {GridRow[]} */
function rowsOfTable(table) {
  const found = seenBelow(table, (element) => roleOf(element) === 'row' || isTable(element)).filter(
    ({ element }) => !isTable(element),
  );
  const rows = found.map((row) => ({
    element: row.element,
    cells: seenBelow(row, (element) => CELL_ROLES.has(roleOf(element))),
  }));
  if (!rows.every(({ element }) => element.ariaRowIndex)) return rows;
  const pieces = [...Map.groupBy(rows, ({ element }) => Number(element.ariaRowIndex))].sort(([a], [b]) => a - b);
  return pieces.map(([, same]) => ({ element: same[0].element, cells: same.flatMap(({ cells }) => cells) }));
}

/** How many columns and rows a cell covers. @param {Element} cell */
function spanOf(cell) {
  if (cell instanceof HTMLTableCellElement) return { across: cell.colSpan, down: cell.rowSpan || Infinity };
  return { across: Math.min(Number(cell.ariaColSpan) || 1, MOST_COLUMNS), down: Number(cell.ariaRowSpan) || 1 };
}

/** Gives every row the same columns. A cell's text stands in each place that it covers. @param {GridRow[]} rows @param {(cell: Seen) => string} textOf */
function laidOut(rows, textOf) {
  /** @type {(string | undefined)[][]} */
  const places = rows.map(() => []);
  /** The columns in which a cell starts. No other has anything of its own. @type {Set<number>} */
  const used = new Set();
  for (const [top, { element, cells }] of rows.entries()) {
    let column = 0;
    for (const cell of cells) {
      const declared = Number(cell.element.ariaColIndex);
      if (declared >= 1 && declared <= MOST_COLUMNS) column = declared - 1;
      while (places[top][column] !== undefined) column++;
      used.add(column);
      const [text, { across, down }] = [textOf(cell), spanOf(cell.element)];
      for (let row = top; row < top + down && rows[row]?.element.parentNode === element.parentNode; row++) {
        for (let each = column; each < column + across; each++) places[row][each] = text;
      }
      column += across;
    }
  }
  const columns = [...used].sort((a, b) => a - b);
  return places.map((texts) => columns.map((column) => texts[column] ?? ''));
}

/** @param {GridRow} row */
function isHeadRow({ element, cells }) {
  return element.parentElement?.localName === 'thead' || cells.every((cell) => roleOf(cell.element) === 'columnheader');
}

/** @param {Seen} table @param {(cell: Seen) => string} textOf @returns {Grid} */
export function gridOf(table, textOf) {
  const rows = rowsOfTable(table);
  /** @type {Grid} */
  const grid = { name: nameOf(table.element, 'table'), head: [], rows: [], foot: [] };
  for (const [index, texts] of laidOut(rows, textOf).entries()) {
    if (!texts.some(Boolean)) continue;
    if (rows[index].element.parentElement?.localName === 'tfoot') grid.foot.push(texts);
    else if (!grid.rows.length && isHeadRow(rows[index])) grid.head.push(texts);
    else grid.rows.push(texts);
  }
  return grid;
}

/** Kits that keep a header in view put it in a table of its own. @param {Grid | string | undefined} first @param {Grid} second @returns {first is Grid} */
function isHeadOf(first, second) {
  return (
    typeof first === 'object' &&
    !first.rows.length &&
    !second.head.length &&
    first.head[0]?.length === second.rows[0]?.length
  );
}

/** A virtual grid draws only the rows in view. @param {Element} table @param {Grid} grid */
function missingRows(table, { head, rows, foot }) {
  const total = Number(table.ariaRowCount) - head.length - foot.length;
  const partial = rows.length > 0 && total > rows.length + 1;
  return partial ? [`(the page shows ${rows.length} of about ${total} rows; scroll the table or turn its pages)`] : [];
}

/** A line of JSON for each table. @param {number} ref */
function readTables(ref) {
  const root = seeRoot(ref);
  const found = seenWhere(root, (element) => isDataTable(element) || frameLine(element), true);
  const around = root && ref && !found.length && nearest(elementOf(ref), isDataTable);
  /** @type {(Grid | string)[]} */
  const parts = [];
  for (const seen of around ? seenWhere(see(around), isTable) : found) {
    const part = frameLine(seen.element) || gridOf(seen, plainText);
    const last = parts.at(-1);
    if (typeof part === 'string') parts.push(part);
    else if (part.rows.length && isHeadOf(last, part)) Object.assign(last, { rows: part.rows, foot: part.foot });
    else if (part.head.length || part.rows.length) parts.push(part);
    if (typeof part !== 'string') parts.push(...missingRows(seen.element, part));
  }
  return parts.map((part) => (typeof part === 'string' ? part : JSON.stringify(part))).join('\n');
}

expose({ readTables });
