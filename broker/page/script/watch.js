// Tells whether the page is still reacting to our input, without touching the page's own world.
//
// Timer and animation-frame ids are counted per document, across worlds. Taking one before and one
// after a task therefore shows how many the page asked for in it, though not for when. Each later
// change to the page is taken to be one of those timers firing; the rest are given up after a while.
import { expose, nextTask, signal } from './api.js';
import { ownElements } from './dom.js';
import { textIn } from './values.js';

/** How long timers are waited for: after a visible change, with none yet, and while the page says that it is busy. */
const TIMER_PATIENCE_MS = { changed: 350, unchanged: 600, busy: 2500 };
const MOTION_PATIENCE_MS = 700;
/** A node that changes this often is a clock, a ticker or a stream. */
const RESTLESS_AFTER = 4;
/** The observer stops when no agent has come for this long. */
const IDLE_MS = 30_000;
const REVEALING =
  /^(opacity|visibility|display|transform|translate|scale|(max-?)?(height|width)|left|right|top|bottom|grid)/i;
const BUSY_TEXT =
  /^\W*(loading|saving|sending|searching|submitting|processing|uploading|working|please wait)\b|\w+ing(…|\.\.\.)$|加载中/i;
const BUSY_SELECTOR =
  '[aria-busy=true], [role=progressbar]:not([aria-valuenow]), progress:not([value]), .spinner, .loading, .loader, .skeleton';

/** @type {WeakMap<Node, number>} how often each node has changed with no action under way */
const idleChanges = new WeakMap();
/** @type {Set<WeakRef<ShadowRoot>>} */
const shadowRoots = new Set();
/** @type {WeakSet<Node>} */
let observed = new WeakSet();
const observer = new MutationObserver(onMutations);
let lastIds = { timer: 0, frame: 0 };
let restedAt = 0;
/** The current action's effects. A new document is the effect of whatever opened it. @type {ReturnType<typeof newWatch> | undefined} */
let watch = newWatch(true);

/** @param {boolean} loading */
function newWatch(loading) {
  return {
    loading,
    since: performance.now(),
    changed: false,
    timers: 0,
    timersAt: 0,
    awaitsFrame: false,
    /** Whether the page was drawing frame after frame, and setting timer after timer, before the action. */
    animated: false,
    ticking: false,
    attributing: false,
    /** @type {Map<Node, number>} */
    changes: new Map(),
  };
}

/** How many timers and frames the page has asked for since the last look. */
function takeIds() {
  const ids = { timer: setTimeout(() => {}), frame: requestAnimationFrame(() => {}) };
  clearTimeout(ids.timer);
  cancelAnimationFrame(ids.frame);
  const asked = { timers: ids.timer - lastIds.timer - 1, frames: ids.frame - lastIds.frame - 1 };
  lastIds = ids;
  return asked;
}

/** Counts what the page has asked for since the last look as the action's doing. */
function claim() {
  const { timers, frames } = takeIds();
  if (!watch) return;
  if (timers > 0) [watch.timers, watch.timersAt] = [watch.timers + timers, performance.now()];
  if (frames > 0 && !watch.awaitsFrame) followFrames(watch, 1);
}

/** @param {NonNullable<typeof watch>} current @param {number} depth */
function followFrames(current, depth) {
  current.awaitsFrame = true;
  lastIds.frame = requestAnimationFrame(() => {
    current.awaitsFrame = false;
    const goesOn = current === watch && (depth < 2 || !(current.animated || current.loading));
    if (goesOn && takeIds().frames > 0) followFrames(current, depth + 1);
  });
}

/** @param {Document | ShadowRoot} root */
export function watchRoot(root) {
  if (observed.has(root)) return;
  observed.add(root);
  observer.observe(root, {
    subtree: true,
    childList: true,
    attributes: true,
    characterData: true,
    characterDataOldValue: true,
  });
  if (root instanceof ShadowRoot) shadowRoots.add(new WeakRef(root));
}

export function beginWatch() {
  watchRoot(document);
  if (watch && !watch.loading) {
    watch.since = performance.now();
    return;
  }
  watch = newWatch(false);
  const idle = takeIds();
  [watch.animated, watch.ticking] = [idle.frames > 1, idle.timers > 0];
}

/** Ends the watch: the agent has been shown the page. */
export function rest() {
  watch = undefined;
  restedAt = performance.now();
  watchRoot(document);
  takeIds();
}

/** Counts what the page asks for from now until the task ends, or until `end`, as the action's doing. @param {Promise<unknown>} [end] */
export async function attributeTask(end) {
  const current = watch;
  if (!current || current.attributing) return;
  current.attributing = true;
  takeIds();
  await (end ?? nextTask({ priority: 'user-blocking' }));
  current.attributing = false;
  claim();
}

/** Whether a change is only to digits or to inline style, as with clocks and animations. @param {MutationRecord} record */
function isTick(record) {
  if (record.type === 'attributes')
    return (
      record.attributeName === 'style' &&
      !/display|visibility/.test(/** @type {Element} */ (record.target).getAttribute('style') ?? '')
    );
  const nodes = [...record.removedNodes, ...record.addedNodes];
  if (
    record.type === 'childList' &&
    (nodes.length !== 2 || record.addedNodes.length !== 1 || !nodes.every((node) => node instanceof Text))
  )
    return false;
  const [before, after] =
    record.type === 'childList' ? nodes.map((node) => node.nodeValue) : [record.oldValue, record.target.nodeValue];
  return before?.replace(/\d+/g, '') === after?.replace(/\d+/g, '');
}

/** False for our own layers coming and going. @param {MutationRecord} record */
function isThePages({ addedNodes, removedNodes }) {
  return !ownElements.has(/** @type {Element} */ (addedNodes[0] ?? removedNodes[0]));
}

/** @param {MutationRecord[]} all */
function onMutations(all) {
  const records = all.filter(isThePages);
  const current = watch;
  if (!current) {
    for (const target of new Set(records.map((record) => record.target)))
      idleChanges.set(target, (idleChanges.get(target) ?? 0) + 1);
    if (performance.now() - restedAt < IDLE_MS) return;
    observer.disconnect();
    observed = new WeakSet();
    shadowRoots.clear();
    return;
  }
  let matters = false;
  for (const target of new Set(
    records.filter((record) => current.attributing || !isTick(record)).map((record) => record.target),
  )) {
    const times = (current.changes.get(target) ?? 0) + 1;
    current.changes.set(target, times);
    matters ||= current.attributing || (times < RESTLESS_AFTER && (idleChanges.get(target) ?? 0) < 2);
  }
  if (!matters) return;
  current.changed ||= records.some(
    ({ type, attributeName }) => type !== 'attributes' || /^(hidden|open|style)$/.test(attributeName ?? ''),
  );
  if (current.attributing) return;
  current.timers = Math.max(0, current.timers - 1);
  claim();
}

/** Whether an animation that will end is changing one of these properties. @param {Animation} animation @param {RegExp} properties */
export function animates({ playState, effect, timeline }, properties) {
  if (playState !== 'running' || timeline !== document.timeline || !(effect instanceof KeyframeEffect)) return false;
  if (effect.getComputedTiming().endTime === Infinity) return false;
  return effect.getKeyframes().some((keyframe) => Object.keys(keyframe).some((key) => properties.test(key)));
}

/** Whether something with content is sliding or fading in or out. */
function isRevealing() {
  const animations = document.getAnimations();
  for (const reference of shadowRoots) {
    const root = reference.deref();
    if (!root) shadowRoots.delete(reference);
    else if (watch?.changes.size && shadowRoots.size < 500) animations.push(...root.getAnimations());
  }
  return animations.some((animation) => {
    const { target, pseudoElement } = /** @type {KeyframeEffect} */ (animation.effect);
    const hasContent = !pseudoElement && (target?.textContent?.trim() || target?.querySelector('slot'));
    return hasContent && !target?.matches('button, a, label') && animates(animation, REVEALING);
  });
}

/** Whether what the action changed says "wait". @param {NonNullable<typeof watch>} current */
function looksBusy(current) {
  const { body } = document;
  if (current.loading && body && body.getElementsByTagName('*').length < 200) {
    const lines = textIn(body).trim().split('\n');
    if (
      lines.some((line) => line.length < 60 && BUSY_TEXT.test(line)) ||
      (!lines[0] && !body.querySelector('input, canvas, img, iframe'))
    )
      return true;
  }
  return [...(current.loading && body ? [body] : []), ...[...current.changes.keys()].slice(-30)].some((node) => {
    const element = node instanceof Element ? node : node.parentElement;
    if (!element?.checkVisibility()) return false;
    const texts = [element, element.lastElementChild].map(
      (each) => (each && each.childElementCount < 4 && each.textContent?.trim()) || '',
    );
    const sign = element.matches(BUSY_SELECTOR) ? element : element.querySelector(BUSY_SELECTOR);
    return sign?.checkVisibility() || texts.some((text) => text.length < 60 && BUSY_TEXT.test(text));
  });
}

/** What Go needs to decide whether to wait on. */
function reading() {
  if (!watch) return { pending: false, changed: true, busy: false };
  const now = performance.now();
  const busy = looksBusy(watch);
  const patience = TIMER_PATIENCE_MS[busy ? 'busy' : watch.changed ? 'changed' : 'unchanged'];
  // Nearly every page sets timers as it loads.
  const timers = watch.timers > 0 && now - watch.timersAt < patience && (busy || !watch.loading);
  const motion = now - watch.since < MOTION_PATIENCE_MS && (watch.awaitsFrame || (!watch.loading && isRevealing()));
  return { pending: watch.attributing || timers || motion, changed: watch.changed, busy, loading: watch.loading };
}

export function isCalm() {
  return !reading().pending;
}

/**
 * Lets the page run its queued tasks, and then reads.
 * @param {boolean} answered whether a request of the action has just ended
 * @param {boolean} waiting whether one is under way, whose end the page may hear of before Go does
 */
async function pulse(answered, waiting) {
  if (watch?.loading && !observed.has(document)) {
    watch.since = performance.now();
    watchRoot(document);
    claim();
  }
  await nextTask();
  if (answered || (waiting && !watch?.ticking)) {
    await nextTask();
    claim();
  } else if (!watch?.attributing && !watch?.awaitsFrame) takeIds();
  return reading();
}

/** A link with a download attribute starts no navigation that Go could wait for. */
export function listenForDownloads() {
  Reflect.get(globalThis, 'navigation')?.addEventListener(
    'navigate',
    (/** @type {{downloadRequest: string | null}} */ event) => {
      if (event.downloadRequest !== null) signal('download', null);
    },
  );
}

expose({ pulse });
