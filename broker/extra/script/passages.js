/**
 * The first passages of the page's visible text that hold the wanted text.
 * @param {string} wanted
 */
export default function passages(wanted) {
  const [most, around] = [3, 60];
  // biome-ignore lint/performance/useDomNodeTextContent: only rendered text is wanted, not scripts or hidden text
  const text = (document.body?.innerText ?? '').replace(/\s+/g, ' ');
  const pattern = new RegExp(wanted.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replace(/\s+/g, ' '), 'gi');
  const found = [];
  for (let match = pattern.exec(text); match && found.length < most; match = pattern.exec(text)) {
    pattern.lastIndex += around;
    found.push(text.slice(Math.max(match.index - around, 0), pattern.lastIndex));
  }
  return found;
}
