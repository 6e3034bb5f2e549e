// The text mode: what is visible, as Markdown.
import { expose } from './api.js';
import { roleOf } from './roles.js';
import { frameLine, plainText, seenChildren, seeRoot, standInText, startsLine } from './seen.js';
import { gridOf, isDataTable } from './tables.js';
import { FRAME_MARK, tidy } from './text.js';

/** @import {Seen} from './seen.js' */

// Spaces and line breaks collapse as they do in HTML, so those that must stay have marks of their own.
const HARD_SPACE = '\u0003';
const HARD_BREAK = '\u0004';
const PARAGRAPH = '\u0005';
const GAP = new RegExp(`[ \n${PARAGRAPH}]{2,}|${PARAGRAPH}`, 'g');
/** @type {Record<string, string | undefined>} */
const EMPHASIS = { b: '**', strong: '**', em: '*', del: '~~', s: '~~' };

/** @param {string} text */
function collapsed(text) {
  return text.replace(GAP, (gap) => (gap.includes(PARAGRAPH) ? '\n\n' : gap.includes('\n') ? '\n' : ' ')).trim();
}

/** @param {string} text */
function onOneLine(text) {
  return collapsed(text).replace(/\n+/g, ' ');
}

/** Page text, with its spaces at either end and none of our marks. @param {string} text */
function spacedText(text) {
  const words = tidy(text);
  if (!words) return /\s/.test(text) ? ' ' : '';
  return (/^\s/.test(text) ? ' ' : '') + words + (/\s/.test(text.slice(-1)) ? ' ' : '');
}

/** @param {Seen} seen @returns {string} */
function innerMarkdown(seen) {
  const keepsLines = seen.style.whiteSpaceCollapse !== 'collapse';
  const parts = seenChildren(seen).map((child) => {
    if (typeof child !== 'string') return markdownOf(child);
    return keepsLines ? child.split('\n').map(spacedText).join('\n') : spacedText(child);
  });
  return isOneRow(seen, parts) ? parts.map(onOneLine).join(' ') : parts.join('');
}

/** Whether short parts stand side by side, as a checkbox and its label or the cells of a flex row do. @param {Seen} seen @param {string[]} parts */
function isOneRow({ style }, parts) {
  if (!style.display.endsWith('flex') || style.flexDirection !== 'row' || style.flexWrap !== 'nowrap') return false;
  return parts.every((part) => !part.includes(PARAGRAPH) && !part.trim().includes('\n'));
}

/** @param {Seen} seen @returns {string} */
function markdownOf(seen) {
  const frame = frameLine(seen.element);
  const block = frame || blockMarkdown(seen);
  if (block !== undefined) return PARAGRAPH + block + PARAGRAPH;
  const gap = startsLine(seen) ? '\n' : seen.style.display.startsWith('inline-') ? ' ' : '';
  return gap + inlineMarkdown(seen) + gap;
}

/** @param {Seen} seen @returns {string | undefined} */
function blockMarkdown(seen) {
  const { element } = seen;
  const role = roleOf(element);
  if (role === 'heading') {
    const title = onOneLine(innerMarkdown(seen));
    const level = Number(element.ariaLevel ?? element.localName[1]) || 2;
    return title && `${'#'.repeat(Math.max(1, Math.min(level, 6)))} ${title}`;
  }
  if (isDataTable(element)) return tableMarkdown(seen);
  switch (element.localName) {
    case 'p':
      return innerMarkdown(seen);
    case 'hr':
      return '---';
    case 'pre':
      return codeBlock(seen);
    case 'blockquote':
      return prefixed(innerMarkdown(seen), '> ', '> ');
    case 'ul':
    case 'ol':
      return listMarkdown(seen);
  }
  return undefined;
}

/** @param {string} text @param {string} first what starts the first line @param {string} others */
function prefixed(text, first, others) {
  const lines = collapsed(text).replaceAll(HARD_BREAK, '\n').split('\n');
  if (!lines[0]) return '';
  const indented = lines.map((line, index) => (index ? others : first).replaceAll(' ', HARD_SPACE) + line);
  return indented.join(HARD_BREAK);
}

/** @param {Seen} list */
function listMarkdown(list) {
  let number = list.element instanceof HTMLOListElement ? list.element.start : undefined;
  const items = seenChildren(list).map((item) => {
    if (typeof item === 'string') return tidy(item);
    if (item.element.matches('ul, ol')) return prefixed(markdownOf(item), '  ', '  ');
    const bullet = number === undefined ? '- ' : `${number++}. `;
    return prefixed(markdownOf(item).replaceAll(PARAGRAPH, '\n'), bullet, ' '.repeat(bullet.length));
  });
  return items.filter(Boolean).join(HARD_BREAK);
}

/** @param {Seen} seen @returns {string} */
function verbatim(seen) {
  const parts = seenChildren(seen).map((child) => {
    if (typeof child === 'string') return child;
    const text = verbatim(child);
    return startsLine(child) && !text.endsWith('\n') ? `${text}\n` : text;
  });
  return parts.join('');
}

/** @param {Seen} pre */
function codeBlock(pre) {
  const code = verbatim(pre)
    .replace(/[^\P{Cc}\n\t]/gu, '')
    .trimEnd()
    .toWellFormed();
  const language =
    `${pre.element.className} ${pre.element.querySelector('code')?.className}`.match(/\blang(?:uage)?-(\w+)/)?.[1] ??
    '';
  const fence = code.includes('```') ? '````' : '```';
  return code && `${fence}${language}\n${code}\n${fence}`.replaceAll(' ', HARD_SPACE).replaceAll('\n', HARD_BREAK);
}

/** @param {Seen} table */
function tableMarkdown(table) {
  const { name, head, rows, foot } = gridOf(table, (cell) =>
    onOneLine(innerMarkdown(cell).replaceAll(HARD_BREAK, ' ')).replaceAll('|', '\\|'),
  );
  const all = [...head, ...rows, ...foot];
  if (all.length)
    all.splice(
      1,
      0,
      all[0].map(() => '---'),
    );
  return name + PARAGRAPH + all.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

/** @param {string} address */
function destinationOf(address) {
  return /^(https?|mailto|tel):/.test(address)
    ? `(${address.replaceAll('(', '%28').replaceAll(')', '%29').replaceAll(' ', '%20')})`
    : '';
}

/** Puts marks round text, inside its spaces. @param {string} text @param {string} before @param {string} after */
function wrapped(text, before, after) {
  const inner = collapsed(text);
  if (!inner || ['\n', HARD_BREAK, FRAME_MARK].some((mark) => inner.includes(mark))) return text;
  return (text.startsWith(inner[0]) ? '' : ' ') + before + inner + after + (text.endsWith(inner.slice(-1)) ? '' : ' ');
}

/** @param {Seen} seen */
function inlineMarkdown(seen) {
  const { element } = seen;
  const standIn = standInText(seen);
  if (element instanceof HTMLImageElement) {
    const [alt, source] = [tidy(standIn ?? ''), destinationOf(element.currentSrc)];
    return alt && source && /[\p{L}\p{N}]/u.test(alt) ? `![${alt}]${source}` : alt;
  }
  if (standIn !== undefined) return standIn.split('\n').map(tidy).join('\n');
  if (element.matches('code, kbd')) return plainText(seen) && `\`${plainText(seen)}\``;
  const text = innerMarkdown(seen);
  const destination = element instanceof HTMLAnchorElement && destinationOf(element.href);
  if (destination) {
    const link = wrapped(text, '[', `]${destination}`);
    // A card's lines stay lines, and its address follows them.
    return link === text && collapsed(text) ? `${text}\n[link]${destination}\n` : link;
  }
  const mark = Object.hasOwn(EMPHASIS, element.localName) && EMPHASIS[element.localName];
  return mark ? wrapped(text, mark, mark) : text;
}

/** @param {number} ref */
function readText(ref) {
  const root = seeRoot(ref);
  const text = root ? collapsed(markdownOf(root)).replaceAll(HARD_SPACE, ' ').replaceAll(HARD_BREAK, '\n') : '';
  // A frame in a heading, a link or a cell still needs a line of its own.
  return text.replace(new RegExp(`\n?(${FRAME_MARK}\\d+)\n?`, 'g'), '\n$1\n').trim();
}

expose({ readText });
