/** Stands for the @ of a real ref, so that Go can escape every other. */
export const REF_MARK = '\u0001';
/** Followed by a frame's key, stands for that frame's text, which Go puts in its place. */
export const FRAME_MARK = '\u0002';

/** Makes page text one line, free of our marks and of characters that show nothing. @param {string} text */
export function tidy(text) {
  if (!text || /^[!-~]+( [!-~]+)*$/.test(text)) return text;
  if (!/[^\t-\r -~]/.test(text)) return text.replace(/\s{2,}|[\t-\r]/g, ' ').trim();
  return text
    .replace(/[\u00ad\u200b\u202a-\u202e\u2066-\u2069\ufeff\p{Co}]/gu, '')
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
    .toWellFormed();
}

/** @param {string} text @param {number} length */
export function shorten(text, length) {
  return text.length > length ? `${text.slice(0, length).replace(/[\ud800-\udbff]$/, '')}…` : text;
}

/** @param {string} text */
export function quoted(text) {
  return JSON.stringify(text.toWellFormed()).replace(/[\u0085\u2028\u2029]/g, '\\n');
}

/** Text without the times in it, which go on by themselves. @param {string} text */
export function withoutClocks(text) {
  return tidy(
    /\d:| ago|now/i.test(text) ? text.replace(/\d+:\d\d(:\d\d)?(\.\d+)?|\d+ ?[a-z]+ ago|just now/gi, '') : text,
  );
}
