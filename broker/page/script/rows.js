// Lists reuse a row's elements for other data. A row's "Delete" button is then another button, though
// its name is the same, so a ref is also bound to the words that tell its row from the neighbours.
import { perPass } from './api.js';
import { parentOf } from './dom.js';
import { identify } from './refs.js';
import { withoutClocks } from './text.js';

const ROW_SELECTOR = 'tr, li, article, [role=row], [role=listitem], [role=article]';
const PIECES_COMPARED = 6;

/** The row's first pieces of text, each with the element that holds it. */
const piecesOf = perPass((/** @type {Element} */ row) => addPieces(row, []));

/** @param {Element} holder @param {{text: string, holder: Element}[]} pieces */
function addPieces(holder, pieces) {
  for (let node = holder.firstChild; node && pieces.length < PIECES_COMPARED; node = node.nextSibling) {
    const text = node instanceof Text && node.data.trim() && withoutClocks(node.data);
    if (text) pieces.push({ text, holder });
    else if (node instanceof Element && !isRowControl(node)) addPieces(node, pieces);
  }
  return pieces;
}

/** Controls have names and values of their own, which say nothing of the row. @param {Element} element */
function isRowControl(element) {
  if (/^(button|select|textarea|script|style)$/.test(element.localName)) return true;
  return element.hasAttributes() && element.matches('[role=button], [contenteditable]');
}

/** @param {{text: string}[]} pieces */
const joinPieces = (pieces) => pieces.map(({ text }) => `${text}\n`).join('');

/** The row's text as far as its first phrase, and on until it differs from both neighbours. A status after that may change. */
const rowLabel = perPass((/** @type {Element} */ row) => {
  const pieces = piecesOf(row);
  const first = pieces.find(({ text }) => /\p{L}/u.test(text));
  let length = first ? pieces.findLastIndex(({ holder }) => first.holder.contains(holder)) + 1 : pieces.length;
  for (const sibling of [row.previousElementSibling, row.nextElementSibling]) {
    const others = sibling ? piecesOf(sibling) : [];
    length = Math.max(length, pieces.findIndex(({ text }, at) => text !== others[at]?.text) + 1);
  }
  return joinPieces(pieces.slice(0, length));
});

/** Whether a neighbour of this ancestor holds the same control, as the rows of a list do. @param {Element} ancestor @param {Element} control */
function isRepeated(ancestor, control) {
  return [ancestor.previousElementSibling, ancestor.nextElementSibling].some((sibling) => {
    const twins = sibling?.localName === ancestor.localName ? sibling.getElementsByTagName(control.localName) : [];
    for (let at = 0; at < 8 && twins[at]; at++) if (identify(twins[at]).name === identify(control).name) return true;
    return false;
  });
}

/** The ancestors that could be the element's row, nearest first. @param {Element} element */
function possibleRows(element) {
  let ancestor = parentOf(element);
  const declared = ancestor?.closest(ROW_SELECTOR);
  const rows = [];
  for (
    ;
    ancestor && ancestor !== declared && ancestor !== document.body && rows.length < 4;
    ancestor = parentOf(ancestor)
  ) {
    rows.push(ancestor);
  }
  return { declared, rows };
}

/** What the element's row is about, or '' if it is in none. @param {Element} element */
export function rowOf(element) {
  const { declared, rows } = possibleRows(element);
  const row =
    rows.find((each) => !each.matches('td, th') && isRepeated(each, element) && piecesOf(each).length) ?? declared;
  return row ? rowLabel(row) : '';
}

/** Whether the element's row is still about what rowOf said, whatever has become of its neighbours. @param {Element} element @param {string} label */
export function isInRow(element, label) {
  if (!label) return true;
  const { declared, rows } = possibleRows(element);
  return [declared, ...rows].some((row) => row && joinPieces(piecesOf(row)).startsWith(label));
}
