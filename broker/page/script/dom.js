// The flattened tree: the DOM as it is drawn, with shadow roots and slots resolved.

/** Closed shadow roots by host, as Go finds them. @type {WeakMap<Element, ShadowRoot>} */
export const closedRoots = new WeakMap();

/** Elements that we put into the page. They are never read or aimed at. @type {WeakSet<Element>} */
export const ownElements = new WeakSet();

/** @param {Element} element */
export function shadowOf(element) {
  return element.shadowRoot ?? closedRoots.get(element);
}

/** @param {Element} element @returns {Node[]} */
export function childrenOf(element) {
  const tag = element.localName;
  if (tag === 'slot' && element instanceof HTMLSlotElement) {
    const assigned = element.assignedNodes();
    if (assigned.length) return assigned;
  }
  if (tag === 'details' && element instanceof HTMLDetailsElement && !element.open) {
    return [...element.querySelectorAll(':scope > summary:first-of-type')];
  }
  const children = [];
  for (let child = (shadowOf(element) ?? element).firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

/** @param {Element | Text} node @returns {Element | null} */
export function parentOf(node) {
  const parent = node.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  const slots = closedRoots.get(parent)?.querySelectorAll('slot') ?? [];
  return node.assignedSlot ?? [...slots].find((slot) => slot.assignedNodes().includes(node)) ?? parent;
}

/** The element itself or its nearest ancestor that passes. @param {Element | null} element @param {(element: Element) => unknown} test */
export function nearest(element, test) {
  while (element && !test(element)) element = parentOf(element);
  return element;
}

/** @param {Element | null} element @param {Element} ancestor */
export function isWithin(element, ancestor) {
  return nearest(element, (each) => each === ancestor) !== null;
}

/**
 * Like querySelectorAll, through every shadow root.
 * @param {string} selector @param {Document | Element | ShadowRoot} root @param {Element[]} found
 */
export function queryDeep(selector, root = document, found = []) {
  for (const match of root.querySelectorAll(selector)) if (!ownElements.has(match)) found.push(match);
  for (const element of root instanceof Element ? [root, ...root.querySelectorAll('*')] : root.querySelectorAll('*')) {
    const shadow = shadowOf(element);
    if (shadow && !ownElements.has(element)) queryDeep(selector, shadow, found);
  }
  return found;
}

/** The innermost element that a pointer at this point would hit. @param {number} x @param {number} y */
export function elementAt(x, y) {
  let hit = document.elementFromPoint(x, y);
  while (hit) {
    const shadow = shadowOf(hit);
    // Over slotted text the host comes first, though the event goes to what holds the slot.
    const inner = shadow?.elementsFromPoint(x, y).find((element) => element.getRootNode() === shadow);
    if (!inner) break;
    hit = inner;
  }
  return hit;
}

/** The innermost element that has the focus. */
export function focusedElement() {
  let focused = document.activeElement;
  while (focused) {
    const inner = shadowOf(focused)?.activeElement;
    if (!inner) break;
    focused = inner;
  }
  return focused;
}
