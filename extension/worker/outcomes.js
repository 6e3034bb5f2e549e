// How recent commands ended, for a broker that lost its connection before the reply came.
import { Failure, replyOf } from './failure.js';
import { KeptMap } from './kept.js';
import { linkStatus, onLinkStatus } from './link.js';

/** @import { Reply } from './failure.js' */

const MAX_OUTCOMES = 200;
const MAX_CHARACTERS = 2_000_000;

/** @type {Map<string, Promise<Reply>>} */
const running = new Map();
/** @type {KeptMap<string, string>} replies as JSON, oldest first */
const finished = new KeptMap('outcomes');

// While the link is up every reply gets through, so saving can stay off the path of each command.
onLinkStatus((status) => status === 'connected' || finished.save());

/**
 * @param {string} op
 * @param {Promise<Reply>} reply
 */
export function record(op, reply) {
  finished.delete(op);
  running.set(op, reply);
  reply.then((ended) => {
    if (running.get(op) !== reply) return;
    running.delete(op);
    keep(op, JSON.stringify(ended));
    if (linkStatus() !== 'connected') finished.save();
  });
}

/**
 * @param {string} op
 * @param {string} json
 */
function keep(op, json) {
  if (json.length > MAX_CHARACTERS) return;
  finished.set(op, json);
  let characters = 0;
  for (const kept of finished.values()) characters += kept.length;
  for (const [oldest, kept] of finished) {
    if (finished.size <= MAX_OUTCOMES && characters <= MAX_CHARACTERS) break;
    finished.delete(oldest);
    characters -= kept.length;
  }
}

/**
 * @param {string} op
 * @returns {Promise<Reply>}
 */
export async function outcomeOf(op) {
  const json = finished.get(op);
  if (json) return JSON.parse(json);
  return running.get(op) ?? replyOf(() => Promise.reject(new Failure('unknown-outcome')));
}
