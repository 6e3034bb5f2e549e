// What only the debugger can see: closed shadow roots and event listeners. A walk notes the elements
// that are new, and Go looks into them.
import { expose } from './api.js';
import { closedRoots } from './dom.js';

const HOST_TAGS = /^(div|span|p|section|article|aside|header|footer|main|nav|blockquote|body|h[1-6])$|-/;
/** Up to this many possible hosts are all looked into. Of more, only the likely ones are. */
const ALL_HOSTS_UP_TO = 300;
const MOST_HOSTS = 2000;
/** Each shadow root costs two commands to look into. */
const MOST_ROOTS = 200;

/** Elements with a listener for a click or a press. @type {WeakSet<Node>} */
export const listening = new WeakSet();
/** @type {WeakSet<Element>} */
const inspected = new WeakSet();
/** Elements to inspect again once they have come to life. @type {WeakSet<Element>} */
const unfinished = new WeakSet();
/** @type {Set<Element>} */
let uninspected = new Set();

/** @param {Element} element */
export function noteForInspection(element) {
  const cameToLife = unfinished.has(element) && !isUnfinished(element) && unfinished.delete(element);
  if (cameToLife || !inspected.has(element)) uninspected.add(element);
}

export function hasUninspected() {
  return uninspected.size > 0;
}

/** @param {Element} element */
function isLikelyHost(element) {
  return (
    element.localName.includes('-') || !element.firstChild || element.firstElementChild?.checkVisibility() === false
  );
}

/** Whether the element has yet to get what it will hold. @param {Element} element */
function isUnfinished(element) {
  return element.localName.includes('-')
    ? !element.matches(':defined')
    : !element.firstChild && !element.getBoundingClientRect().height;
}

/** The shadow roots in which a listener on a new element would make a difference. */
function rootsWithNews() {
  /** @type {Set<ShadowRoot>} */
  const roots = new Set();
  for (const element of uninspected) {
    const root = element.getRootNode();
    if (!(root instanceof ShadowRoot) || roots.has(root)) continue;
    if (
      !element.closest('a[href], button, input, select, textarea, slot') &&
      getComputedStyle(element).cursor !== 'pointer'
    )
      roots.add(root);
    if (roots.size === MOST_ROOTS) break;
  }
  return [...roots];
}

/** The new elements that may have a closed shadow root, and the shadow roots that may have new listeners. */
function nodesToInspect() {
  const roots = rootsWithNews();
  const hosts = [...uninspected].filter((element) => HOST_TAGS.test(element.localName) && !element.shadowRoot);
  for (const element of uninspected) inspected.add(element);
  uninspected = new Set();
  const chosen = hosts.length > ALL_HOSTS_UP_TO ? hosts.filter(isLikelyHost).slice(0, MOST_HOSTS) : hosts;
  for (const host of chosen) if (isUnfinished(host)) unfinished.add(host);
  return [...chosen, ...roots];
}

/**
 * Takes closed roots and listening elements from Go, and says whether the tree may look different now.
 * @param {Node[]} nodes
 */
function adopt(...nodes) {
  let matters = false;
  for (const node of nodes) {
    if (node instanceof ShadowRoot) closedRoots.set(node.host, node);
    else listening.add(node);
    matters ||=
      node instanceof ShadowRoot || (node instanceof Element && !node.matches('a[href], button, input, body, html'));
  }
  return matters;
}

expose({ nodesToInspect, adopt, theDocument: () => document });
