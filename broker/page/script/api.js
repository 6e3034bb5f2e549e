// The files of this folder are joined into one scope, and run in an isolated world of every frame. So
// top-level names are unique, and top-level code uses only this file and guard.js, which come first.

/** @type {Record<string, (...args: any[]) => unknown>} */
export const methods = {};

/** Lets Go call these functions by name. @param {typeof methods} functions */
export function expose(functions) {
  Object.assign(methods, functions);
}

/** A reason why something cannot be done. Go tries again until the step's deadline, unless it is final. */
export class Refusal {
  /** @param {string} code @param {string} message */
  constructor(code, message, final = false) {
    this.code = code;
    this.message = message;
    this.final = final;
  }
}

/** Tells Go something at once, even if a dialog or a navigation follows. @param {string} kind @param {unknown} detail */
export function signal(kind, detail) {
  Reflect.get(globalThis, 'tabwardenSignal')?.(JSON.stringify({ kind, detail }));
}

let pass = 0;

/** Says that the page may have changed since the last look. */
export function newPass() {
  pass++;
}

/**
 * Remembers a function's results until the next pass.
 * @template {object} K, V
 * @param {(key: K) => V} compute
 * @returns {(key: K) => V}
 */
export function perPass(compute) {
  let results = new WeakMap();
  let filledIn = pass;
  return (key) => {
    if (filledIn !== pass) [results, filledIn] = [new WeakMap(), pass];
    if (!results.has(key)) results.set(key, compute(key));
    return results.get(key);
  };
}

/**
 * Waits for a turn of the event loop, without taking a timer id as setTimeout would.
 * @param {{priority?: 'user-blocking', delay?: number}} [options]
 * @returns {Promise<void>}
 */
export function nextTask(options) {
  return Reflect.get(globalThis, 'scheduler').postTask(() => {}, options);
}

/** Waits until the page has been painted again, or for a while if it is not being painted. */
export function nextPaint() {
  const painted = new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
  return Promise.race([painted, nextTask({ delay: 300 })]);
}

expose({ nextPaint: async () => (await nextPaint()) !== undefined, afterQueuedTasks: () => nextTask() });
