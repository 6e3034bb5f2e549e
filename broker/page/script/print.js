// Keeps secrets out of a print. That has its own layout and styles, and pages rearrange themselves for
// it, so they are taken out at the last moment instead of being covered.
import { expose, newPass } from './api.js';
import { cardNumberRanges, FIELDS, rootsFrom, showsSecret, uncoverSecrets, untilUncovered } from './covers.js';
import { queryDeep } from './dom.js';
import { childFrames, frameOwner } from './frames.js';
import { REDACTED } from './mask.js';
import { textIn } from './values.js';

/** Longer than a print may take. If the broker dies, the person's own prints are whole after this. */
const READY_MS = 150_000;
/** A shorter value, such as a card's code, occurs in other text by chance. */
const TELLING_VALUE = 6;

/** @param {Element} element */
function leaveUnprinted(element) {
  const { style } = /** @type {HTMLElement} */ (element);
  const [hadStyle, value, priority] = [
    element.hasAttribute('style'),
    style.display,
    style.getPropertyPriority('display'),
  ];
  style.setProperty('display', 'none', 'important');
  untilUncovered(() => {
    style.setProperty('display', value, priority);
    if (!hadStyle && !element.getAttribute('style')) element.removeAttribute('style');
  });
}

/** @param {Node} node @param {number} start @param {number} length */
function redactText(node, start, length) {
  // An editor would take the change for typing, and is left unprinted as a whole.
  const holder = node.parentElement;
  if (!(node instanceof Text) || holder?.isContentEditable || holder?.matches('textarea, script, style')) return;
  const original = node.substringData(start, length);
  node.replaceData(start, length, REDACTED);
  untilUncovered(() => {
    if (node.data.startsWith(REDACTED, start)) node.replaceData(start, REDACTED.length, original);
  });
}

/** Pages print a field by copying its text. @param {Node} root @param {string[]} values */
function redactCopies(root, values) {
  const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (values.length && texts.nextNode())
    for (const value of values) {
      const text = texts.currentNode.nodeValue ?? '';
      for (let at = text.lastIndexOf(value); at >= 0; at = text.slice(0, at).lastIndexOf(value))
        redactText(texts.currentNode, at, value.length);
    }
}

function takeOutSecrets() {
  newPass();
  const secrets = queryDeep(`${FIELDS}, body`).filter(showsSecret);
  const values = secrets.map(textIn).filter((value) => value.length >= TELLING_VALUE);
  secrets.forEach(leaveUnprinted);
  for (const root of rootsFrom(document)) {
    for (const { startContainer, startOffset, endOffset } of cardNumberRanges(root).reverse())
      redactText(startContainer, startOffset, endOffset - startOffset);
    redactCopies(root, values);
  }
}

/** Runs after the page's own handlers. @param {() => void} takeOut */
function atNextPrint(takeOut) {
  const done = new AbortController();
  const signal = AbortSignal.any([done.signal, AbortSignal.timeout(READY_MS)]);
  untilUncovered(() => done.abort());
  addEventListener('beforeprint', (event) => event.isTrusted && takeOut(), { signal });
  addEventListener('afterprint', (event) => event.isTrusted && uncoverSecrets(), { signal });
}

expose({
  /** Names the document, since a print loads lazy frames, and says which frames to go on with. */
  coverSecretsInPrint() {
    atNextPrint(takeOutSecrets);
    return { hidden: `${performance.timeOrigin} ${location.origin};`, frames: childFrames(true) };
  },
  coverFrameInPrint(key) {
    const owner = frameOwner(key);
    atNextPrint(() => leaveUnprinted(owner));
  },
});
