import { focusedElement, isWithin } from './dom.js';
import { Guard } from './guard.js';
import { describe } from './refs.js';

/** @import {Verdict} from './guard.js' */

/** Guards keys or text for a target that has the focus. */
export class KeyGuard extends Guard {
  /** Set once a field has taken any of the text. */
  wrote = false;
  /** Says where the focus went, if the page took it away between two keys. */
  lostFocus = '';

  /**
   * @param {Element} target @param {number} id
   * @param {object} [options]
   * @param {string} [options.lastEvent] the event that ends the input, where that is known
   * @param {() => Verdict} [options.readBack]
   * @param {() => boolean} [options.mayLeave] whether it is all right that the focus has moved on
   */
  constructor(target, id, options = {}) {
    super(id);
    this.target = target;
    this.options = options;
  }

  /** @param {Event} event */
  admit(event) {
    if (!/^key|input$/.test(event.type)) return true;
    if (event.type === 'keydown' || event.type === 'beforeinput') this.checkFocus();
    this.wrote ||= event.type === 'input';
    if (this.arrived && event.type === this.options.lastEvent) this.concludeSoon();
    return this.arrived && !this.lostFocus;
  }

  checkFocus() {
    if (this.missed || this.lostFocus) return;
    const focused = focusedElement() ?? document.documentElement;
    if (isWithin(focused, this.target)) {
      if (!this.arrived) this.arrive();
      return;
    }
    const theft = `the page moved the focus from ${describe(this.target)} to ${describe(focused)}`;
    if (!this.arrived) this.missed = theft;
    else if (this.options.mayLeave?.() === false) this.lostFocus = `${theft}, so the rest was held back`;
  }

  /** @returns {Verdict} */
  effect() {
    if (this.lostFocus) return { state: 'failed', note: this.lostFocus, final: true };
    return { ...(this.options.readBack?.() ?? { state: 'done' }), ignored: !this.wrote };
  }
}
