import { reaches } from './aim.js';
import { closedRoots, elementAt, isWithin } from './dom.js';
import { forgetEntries, undoneEntry } from './entries.js';
import { Guard } from './guard.js';
import { describe, identify } from './refs.js';
import { isDisabled } from './roles.js';
import { isInRow, rowOf } from './rows.js';
import { checkedState } from './values.js';
import { attributeTask } from './watch.js';

/** @import {Verdict} from './guard.js' */
/** With `pass`, the pointer is meant for a child frame, and none of it may land here. @typedef {'click' | 'press' | 'hover' | 'pass'} Gesture */

const BUTTON_EVENTS = /^(pointer|mouse)(down|up)$|click$|^contextmenu$/;

/** @param {MouseEvent} event */
function originOf(event) {
  const origin = event.composedPath()[0];
  if (!(origin instanceof Element)) return null;
  return closedRoots.has(origin) ? elementAt(event.clientX, event.clientY) : origin;
}

/** Guards a gesture on a target. */
export class PointerGuard extends Guard {
  clicked = false;
  releases = 0;
  /** @type {Element | null} */
  releasedOn = null;
  /** Set if the target had not moved yet when a field lost the focus to it. */
  stillAtBlur = false;
  /** What a filled field holds instead, if the click was held back for that. */
  undone = '';

  /** @param {Element} target @param {{id: number, gesture: Gesture, button?: string, count?: number}} intent */
  constructor(target, { id, gesture, button = 'left', count = 1 }) {
    super(id);
    this.target = target;
    this.gesture = gesture;
    this.count = count;
    // The browser's own list opens on the press, and takes the release.
    this.needsClick = gesture === 'click' && button === 'left' && target.localName !== 'select';
    this.label = describe(target);
    this.name = identify(target).name;
    this.row = rowOf(target);
    this.place = target.getBoundingClientRect();
  }

  hasMoved() {
    const { x, y } = this.target.getBoundingClientRect();
    return Math.abs(x - this.place.x) > 2 || Math.abs(y - this.place.y) > 2;
  }

  /** @param {Event} event */
  admit(event) {
    if (event.type === 'change' || event.type === 'blur') this.stillAtBlur ||= this.arrived && !this.hasMoved();
    if (!(event instanceof MouseEvent)) return true;
    const first = this.gesture === 'hover' ? 'pointermove' : 'pointerdown';
    if (event.type === first && !this.arrived && !this.missed) this.land(originOf(event));
    if (this.gesture === 'hover' || !BUTTON_EVENTS.test(event.type)) return true;
    if (!this.arrived) return false;
    // The browser's own menu would open on the person's screen.
    if (event.type === 'contextmenu') addEventListener('contextmenu', (menu) => menu.preventDefault(), { once: true });
    if (event.type === 'pointerup') {
      this.releasedOn = originOf(event);
      if (++this.releases === this.count) this.concludeSoon();
    }
    if (event.type === 'click' && this.needsClick)
      this.clicked ||= this.isClickOnTarget(originOf(event)) && this.entriesHold();
    return event.type !== 'click' || !this.needsClick || this.clicked;
  }

  /** @param {Element | null} origin */
  land(origin) {
    if (this.gesture === 'pass' || !reaches(origin, this.target) || !isInRow(this.target, this.row)) {
      this.missed = `${this.label} moved or was covered as the pointer came${origin ? `, leaving ${describe(origin)} there` : ''}`;
      return;
    }
    this.arrive();
    attributeTask();
    if (this.gesture !== 'click') this.concludeSoon();
  }

  /** @param {Element | null} origin */
  isClickOnTarget(origin) {
    // With the pointer captured, the click goes to the capturing ancestor.
    const captured = origin !== null && origin === this.releasedOn && isWithin(this.target, origin) && !this.hasMoved();
    return captured || reaches(origin, this.target);
  }

  /** Asked at the click, since it is the press that takes the focus from the last field. */
  entriesHold() {
    if (identify(this.target).role === 'button') this.undone ||= undoneEntry();
    if (checkedState(this.target) === null) forgetEntries();
    return !this.undone;
  }

  /** @returns {Verdict} */
  effect() {
    const { target, place } = this;
    if (this.clicked || !this.needsClick) return { state: 'done' };
    /** @param {Verdict['state']} state @param {string} why */
    const noClick = (state, why) => ({ state, note: `${this.label} got the press but no click, because ${why}` });
    if (this.undone)
      return {
        state: 'failed',
        note: `${this.undone} now that it has lost the focus, so ${this.label} was not clicked`,
      };
    if (target.checkVisibility() && this.hasMoved()) {
      // A field that loses the focus often shows a message, which pushes the button away.
      return noClick(this.stillAtBlur ? 'missed' : 'failed', 'it moved before the release');
    }
    const there = elementAt(place.x + place.width / 2, place.y + place.height / 2);
    if (!target.isConnected && there && identify(there).name === this.name)
      return noClick('failed', 'the page replaced it');
    if (target.isConnected && isDisabled(target)) return noClick('failed', 'it became disabled');
    // Menus open, and their items act, on the press alone.
    return noClick('done', 'the page reacted to the press');
  }
}
