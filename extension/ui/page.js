// What the popup and the side panel have in common.
import { holdPort } from './port.js';

/** @import { Gesture, State } from '../worker/display.js' */

/** The stem of the messages that explain each status other than "connected". */
const TROUBLES = {
  connecting: 'connecting',
  'no-broker': 'noBroker',
  'no-host': 'noHost',
  'host-forbidden': 'hostForbidden',
  'host-failed': 'hostFailed',
};

/**
 * @param {string} name
 * @param {...string} values
 */
export const t = (name, ...values) => chrome.i18n.getMessage(name, values);

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * Sets an element's text, only if it differs, so that a selection holds and a screen reader is quiet.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * @param {HTMLElement} element one of the class "signal"
 * @param {'quiet' | 'good' | 'brand' | 'warning' | 'bad'} tone
 * @param {string} text
 */
export function setSignal(element, tone, text) {
  element.dataset.tone = tone;
  setText(element, text);
}

/**
 * Returns what is wrong and how to mend it, if anything is.
 * @param {State} state
 */
export function troubleOf({ status }) {
  if (status === 'connected') return undefined;
  return { title: t(`${TROUBLES[status]}Title`), help: t(`${TROUBLES[status]}Help`) };
}

/** @param {chrome.tabs.Tab | undefined} tab */
export const isWebPage = (tab) => /^https?:/.test(tab?.url ?? '');

/**
 * Translates the page, and has it drawn whenever the broker's view or the person's tab changes.
 * @param {(state: State, tab: chrome.tabs.Tab | undefined) => void} draw
 * @returns {(gesture: Gesture) => void} a function that tells the broker what the person did
 */
export function runPage(draw) {
  document.documentElement.lang = t('language');
  for (const element of document.querySelectorAll('[data-text]')) {
    setText(element, t(element.getAttribute('data-text') ?? ''));
  }

  /** @type {State | undefined} */
  let state;
  async function redraw() {
    const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
    if (!state) return;
    draw(state, tab);
    byId('page').hidden = false;
  }
  chrome.tabs.onActivated.addListener(redraw);
  chrome.tabs.onUpdated.addListener((_id, _change, tab) => tab.active && redraw());
  return holdPort('view', (next) => {
    state = next;
    redraw();
  });
}
