// What we draw over a page. It needs no markup and no style attribute, which a strict page forbids.
import { ownElements } from './dom.js';

const LAYER_STYLE = `
:host { all: initial !important; display: contents !important; }
.layer {
  position: fixed; inset: 0; width: auto; height: auto; margin: 0; padding: 0; border: 0; overflow: visible;
  background: none; pointer-events: none; user-select: none; direction: ltr; color: #fff; --accent: #4a50d8;
  font: 500 13px/20px system-ui, "Segoe UI", "Microsoft YaHei", sans-serif;
}
.layer div { box-sizing: border-box; }
.bar {
  position: absolute; left: 50%; translate: -50%; display: flex; align-items: center; gap: 10px; width: max-content;
  max-width: 90%; padding: 6px 6px 6px 16px; border-radius: 22px; background: #1c1b29;
  box-shadow: 0 0 0 1px #ffffff30, 0 6px 20px #00000040;
}
.button { flex: none; padding: 5px 14px; border-radius: 16px; background: #ffffff24; font-weight: 600; cursor: pointer; }
@media print { .layer { display: none; } }`;

/** Whether the browser speaks Chinese to its person. */
export function speaksChinese() {
  return navigator.language.startsWith('zh');
}

/** @param {string} className @param {(Node | string)[]} content */
export function piece(className, ...content) {
  const element = document.createElementNS('http://www.w3.org/1999/xhtml', 'div');
  element.className = className;
  element.append(...content);
  return element;
}

/** Puts a piece over a box of the viewport. @param {HTMLElement} element @param {{left: number, top: number, width: number, height: number}} box */
export function placeOver(element, { left, top, width, height }) {
  Object.assign(element.style, {
    position: 'absolute',
    left: `${left}px`,
    top: `${top}px`,
    width: `${width}px`,
    height: `${height}px`,
  });
  return element;
}

/** Whether a pointer event is over a piece. Hit tests pass through layers. @param {Event} event @param {Element} element */
export function isOver(event, element) {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  return (
    event instanceof MouseEvent &&
    event.clientX > left &&
    event.clientX < right &&
    event.clientY > top &&
    event.clientY < bottom
  );
}

/** Keeps an event from the page. @param {Event} event */
export function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/**
 * Makes a layer that no read or hit test meets.
 * @param {string} css @param {Node[]} pieces
 */
export function makeLayer(css, ...pieces) {
  const [host, surface, sheet] = [piece(''), piece('layer', ...pieces), new CSSStyleSheet()];
  sheet.replaceSync(LAYER_STYLE + css);
  const root = host.attachShadow({ mode: 'closed' });
  root.adoptedStyleSheets = [sheet];
  root.append(surface);
  surface.popover = 'manual';
  host.ariaHidden = 'true';
  ownElements.add(host);
  return {
    surface,
    /** Shows it above everything, even a modal dialog that has opened since. */
    raise() {
      if (!host.isConnected) document.documentElement?.append(host);
      if (!host.isConnected) return;
      surface.togglePopover(false);
      surface.togglePopover(true);
    },
    remove: () => host.remove(),
  };
}
