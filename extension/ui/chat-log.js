// Draws a chat. Rows that are there already are kept, with their selection, focus and folding.
import { setText, t } from './page.js';

/** @import { ChatEntry } from '../worker/display.js' */

/** How near the end the reader must be for the log to follow new rows, in pixels. */
const FOLLOW_WITHIN = 40;

/**
 * Gives each message a row, and each run of steps one.
 * @param {ChatEntry[]} entries
 */
function intoRows(entries) {
  /** @type {ChatEntry[][]} */
  const rows = [];
  for (const entry of entries) {
    const last = rows.at(-1);
    if (entry.from === 'step' && last?.[0].from === 'step') last.push(entry);
    else rows.push([entry]);
  }
  return rows;
}

/**
 * Makes a parent's children those that the keys name, in order, moving none that can stay.
 * @param {HTMLElement} parent
 * @param {string[]} keys
 * @param {(index: number) => HTMLElement} create
 */
export function reconcile(parent, keys, create) {
  const children = /** @type {HTMLCollectionOf<HTMLElement>} */ (parent.children);
  const wanted = new Set(keys);
  for (const child of [...children]) if (!wanted.has(child.dataset.key ?? '')) child.remove();
  keys.forEach((key, index) => {
    if (children[index]?.dataset.key === key) return;
    parent.insertBefore(create(index), children[index] ?? null).dataset.key = key;
  });
  while (children.length > keys.length) children[keys.length].remove();
  return [...children];
}

/** @param {ChatEntry} entry */
const keyOf = ({ from, at, text }) => `${from} ${at} ${text.slice(0, 40)}`;

/** @param {ChatEntry} entry */
function createRow({ from, text, at }) {
  const row = document.createElement(from === 'step' ? 'details' : 'p');
  row.className = from;
  row.title = new Date(at).toLocaleString();
  if (from !== 'step') row.textContent = text;
  else
    row.append(
      Object.assign(document.createElement('summary'), { className: 'one-line' }),
      document.createElement('ol'),
    );
  return row;
}

/**
 * @param {HTMLElement} row
 * @param {ChatEntry[]} steps
 */
function drawSteps(row, steps) {
  const [summary, list] = /** @type {HTMLCollectionOf<HTMLElement>} */ (row.children);
  const count = steps.length === 1 ? t('oneStep') : t('manySteps', String(steps.length));
  setText(summary, `${count} · ${steps.at(-1)?.text}`);
  reconcile(list, steps.map(keyOf), (i) => Object.assign(document.createElement('li'), { textContent: steps[i].text }));
}

/**
 * @param {HTMLElement} log
 * @param {ChatEntry[]} entries
 * @param {boolean} toEnd whether to scroll to the end even if the reader has scrolled away from it
 */
export function drawLog(log, entries, toEnd) {
  const following = toEnd || log.scrollHeight - log.scrollTop - log.clientHeight < FOLLOW_WITHIN;
  const rows = intoRows(entries);
  const keys = rows.map(([first]) => keyOf(first));
  reconcile(log, keys, (i) => createRow(rows[i][0])).forEach((row, i) => {
    if (rows[i][0].from === 'step') drawSteps(row, rows[i]);
  });
  if (following) log.scrollTop = log.scrollHeight;
}
