import { notVisible, pointOn } from './aim.js';
import { expose, nextPaint } from './api.js';
import { elementAt, nearest, queryDeep } from './dom.js';
import { elementOf } from './refs.js';
import { isScroller } from './roles.js';
import { isDrawn } from './visible.js';
import { attributeTask, beginWatch } from './watch.js';

/** @import {Intent} from './aim.js' */

/** @param {Element} element @param {number} dx @param {number} dy */
function hasRoom(element, dx, dy) {
  return (
    (dy !== 0 && element.scrollHeight > element.clientHeight + 1) ||
    (dx !== 0 && element.scrollWidth > element.clientWidth + 1)
  );
}

/** What a wheel would scroll: around the element, or else the page or its largest pane. @param {Element | undefined} element @param {number} dx @param {number} dy */
function scrollerFor(element, dx, dy) {
  const page = document.scrollingElement ?? document.documentElement;
  /** @param {Element} each */
  const scrolls = (each) => isScroller(each, getComputedStyle(each)) && hasRoom(each, dx, dy);
  if (element) return nearest(element, scrolls) ?? page;
  const central = nearest(elementAt(innerWidth / 2, innerHeight / 2), scrolls);
  if (central?.closest('dialog, [role=dialog]')) return central;
  if (hasRoom(page, dx, dy)) return page;
  /** @param {Element} each */
  const area = (each) => each.clientWidth * each.clientHeight;
  return (
    central ??
    queryDeep('*')
      .filter(scrolls)
      .sort((a, b) => area(b) - area(a))[0] ??
    page
  );
}

/** Scroll handlers and lazy loading run with the next frames. */
async function afterScrolling() {
  beginWatch();
  attributeTask(nextPaint());
  await nextPaint();
}

/** Says how to scroll: to the target, by a scroll bar, or with the wheel. @param {number} ref @param {Intent & {dx: number, dy: number}} intent */
async function aimScroll(ref, intent) {
  const { dx, dy } = intent;
  const element = ref ? elementOf(ref) : undefined;
  if (element && !isDrawn(element)) throw notVisible(element);
  if (!dx && !dy) return { kind: 'reveal' };
  if (element?.localName !== 'canvas' && hasRoom(scrollerFor(element, dx, dy), dx, dy)) return { kind: 'bar' };
  return { kind: 'wheel', point: element ? await pointOn(element, intent) : { x: innerWidth / 2, y: innerHeight / 2 } };
}

/** Scrolls by an amount, and says how far it went. @param {number} ref @param {number} dx @param {number} dy */
async function scrollByAmount(ref, dx, dy) {
  const scroller = scrollerFor(ref ? elementOf(ref) : undefined, dx, dy);
  const position = () => Math.round(Math.abs(dy ? scroller.scrollTop : scroller.scrollLeft));
  const before = position();
  scroller.scrollBy({ left: dx, top: dy, behavior: 'instant' });
  await afterScrolling();
  const end = dy ? scroller.scrollHeight - scroller.clientHeight : scroller.scrollWidth - scroller.clientWidth;
  return `${position() === before ? 'cannot scroll further:' : 'scrolled to'} ${position()} of ${end} px`;
}

/** @param {number} ref */
async function scrollToElement(ref) {
  elementOf(ref).scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
  await afterScrolling();
}

expose({ aimScroll, scrollByAmount, scrollToElement });
