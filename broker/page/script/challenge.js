// Notices human-verification challenges, so that agents stop at them. Nothing here solves or evades one.
import { expose, Refusal } from './api.js';
import { queryDeep } from './dom.js';
import { knownFrames } from './frames.js';
import { textIn } from './values.js';
import { isShown } from './visible.js';

const CHALLENGE_FRAME =
  /recaptcha\/(api2|enterprise)\/(anchor|bframe)|hcaptcha\.(com|html)|challenges\.cloudflare\.com|\/cdn-cgi\/challenge-platform\/|arkoselabs\.com|funcaptcha|captcha-delivery\.com|geetest\.com/i;
const CHALLENGE_TITLE =
  /^(re|h)captcha\b|(hcaptcha|cloudflare) security challenge|checkbox for hcaptcha|^verification challenge$|^datadome /i;
/** The frame in which reCAPTCHA or hCaptcha sets a puzzle, as opposed to its checkbox. */
const PUZZLE_FRAME = /\/bframe|frame=challenge/;
const WIDGET_CLASSES = [
  'g-recaptcha',
  'h-captcha',
  'cf-turnstile',
  'geetest_holder',
  'geetest_panel_box',
  'geetest_box',
  'geetest_btn_click',
];
const WIDGET_IDS = [
  'challenge-form',
  'challenge-stage',
  'challenge-running',
  'cf-challenge-running',
  'px-captcha',
  'FunCaptcha',
];
const ANSWER_FIELDS = '[name$=captcha-response], [name=cf-turnstile-response], [name=geetest_validate]';
const INTERSTITIAL_TITLE = /^(just a moment|请稍候)(\.\.\.|…)$|^attention required! \| cloudflare$/i;
const INTERSTITIAL_TEXT =
  /verify(ing)? (that )?you are (a )?human|checking (your browser|if the site connection)|security (check|verification)|cloudflare/i;
/** The methods that show the page or act in it, besides those that hand out refs. */
const BARRED_METHODS = /^(aim|observe|heldSecrets|asksForPassword|checkChallenge)/;

/** This runs on most calls, so it asks only what Chrome has an index or a cache for. */
function possibleWidgets() {
  // Those in shadow roots are known once a walk has met them.
  const frames = [...new Set([...document.getElementsByTagName('iframe'), ...knownFrames()])];
  return [
    ...frames.filter(({ src, title }) => CHALLENGE_FRAME.test(src) || CHALLENGE_TITLE.test(title)),
    ...WIDGET_CLASSES.flatMap((name) => [...document.getElementsByClassName(name)]),
    ...WIDGET_IDS.flatMap((id) => document.getElementById(id) ?? []),
    // Turnstile keeps its frame in a closed shadow root, beside this field.
    ...[...document.getElementsByName('cf-turnstile-response')]
      .flatMap((field) => field.parentElement ?? [])
      .filter((holder) => !holder.matches('form, body')),
  ];
}

/** Whether the widget holds, or stands beside, the token of a challenge that was passed. @param {Element} widget */
function isPassed(widget) {
  if (widget instanceof HTMLIFrameElement && PUZZLE_FRAME.test(widget.src)) return false;
  if (
    widget.matches('[class*=geetest][class*=success]') ||
    widget.closest('.geetest_lock_success') ||
    widget.querySelector('.geetest_radar_success')
  )
    return true;
  const holder = [widget, widget.parentElement, widget.parentElement?.parentElement, widget.closest('form')].find(
    (each) => each?.querySelector(ANSWER_FIELDS),
  );
  return [...(holder?.querySelectorAll(ANSWER_FIELDS) ?? [])].some((field) => Reflect.get(field, 'value'));
}

/** @param {Element} widget */
function asksForAnswer(widget) {
  const isBadge =
    widget.closest('.grecaptcha-badge, [data-size=invisible], button, input') ||
    /size=invisible|checkbox-invisible/.test(widget.getAttribute('src') ?? '');
  if (isBadge && !PUZZLE_FRAME.test(widget.getAttribute('src') ?? '')) return false;
  const { width, height, bottom, right } = widget.getBoundingClientRect();
  return (
    width >= 30 && height >= 16 && bottom + scrollY > 0 && right + scrollX > 0 && isShown(widget) && !isPassed(widget)
  );
}

function showsChallenge() {
  if (INTERSTITIAL_TITLE.test(document.title) && INTERSTITIAL_TEXT.test(textIn(document.documentElement))) return true;
  return possibleWidgets().some(asksForAnswer);
}

/** @param {string} method */
export function readsOrAims(method) {
  return BARRED_METHODS.test(method);
}

export function stopAtChallenge() {
  if (!showsChallenge()) return;
  const advice = 'Hand the tab to the person with browser_user handover, or open another page in it.';
  const message = `The page asks for human verification, so agents may neither read it nor act in it. ${advice}`;
  throw new Refusal('CHALLENGE', message, true);
}

expose({ checkChallenge() {}, asksForPassword: () => queryDeep('input[type=password]').some(isShown) });
