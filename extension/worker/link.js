// The connection to the broker, through the native host. One port is one connection.
import { restored } from './kept.js';

const HOST = 'app.tabwarden.host';
const STEADY_MS = 1000;
const LONGEST_RETRY_MS = 3000;

/** @typedef {'connecting' | 'connected' | 'no-broker' | 'no-host' | 'host-forbidden' | 'host-failed'} Status */
/** @typedef {{id: number, call: string, params: any}} Request */
/** @typedef {Request[] | {chunk: string, last: boolean} | {trouble: Status}} HostMessage */

/** @type {Status} */
let status = 'connecting';
/** @type {((status: Status) => void)[]} */
const watchers = [];
/** @type {Outbox | undefined} */
let outbox;

export const linkStatus = () => status;

/** @param {(status: Status) => void} watcher */
export function onLinkStatus(watcher) {
  watchers.push(watcher);
}

/** @param {Status} next */
function setStatus(next) {
  if (next === status) return;
  status = next;
  for (const watcher of watchers) watcher(next);
}

/**
 * Sends a message if there is a broker to hear it.
 * @param {object} message
 */
export function post(message) {
  if (status === 'connected') outbox?.add(message);
}

/**
 * Reports a change to the broker's observer.
 * @param {'tabOpened' | 'tabChanged' | 'tabReplaced' | 'tabClosed' | 'gesture'} notice
 * @param {object} body
 */
export function notify(notice, body) {
  post({ notice, body });
}

/** Joins the messages of tasks that are already waiting into one, which is far cheaper under load. */
class Outbox {
  /** @type {{id?: number}[]} */
  #messages = [];
  #port;
  #nextTask = new MessageChannel();

  /** @param {chrome.runtime.Port} port */
  constructor(port) {
    this.#port = port;
    this.#nextTask.port2.onmessage = () => this.#send(this.#messages.splice(0));
  }

  /** @param {object} message */
  add(message) {
    if (this.#messages.push(message) === 1) this.#nextTask.port1.postMessage(null);
  }

  close() {
    this.#nextTask.port2.onmessage = null;
    this.#nextTask.port2.close();
  }

  /** @param {{id?: number}[]} batch */
  #send(batch) {
    try {
      this.#port.postMessage(batch);
    } catch {
      // Chrome refuses more than 64 MiB, so find the message that is to blame.
      if (batch.length > 1) for (const message of batch) this.#send([message]);
      else if (batch[0].id) this.#port.postMessage([{ id: batch[0].id, failure: { kind: 'too-large' } }]);
    }
  }
}

/**
 * Connects, and connects again whenever the port closes.
 * @param {(request: Request) => Promise<import('./failure.js').Reply>} answer
 * @param {number} [failures] how many ports in a row have closed at once
 */
export function stayConnected(answer, failures = 0) {
  const port = chrome.runtime.connectNative(HOST);
  const opened = performance.now();
  const ready = restored();
  const replies = new Outbox(port);
  outbox = replies;
  let chunks = '';

  /** @param {Request} request */
  async function serve(request) {
    await ready;
    replies.add({ id: request.id, ...(await answer(request)) });
    if (request.call === 'hello' && outbox === replies) setStatus('connected');
  }

  port.onMessage.addListener((/** @type {HostMessage} */ message) => {
    if (Array.isArray(message)) return message.forEach(serve);
    if ('trouble' in message) return setStatus(message.trouble);
    chunks += message.chunk;
    if (!message.last) return;
    JSON.parse(chunks).forEach(serve);
    chunks = '';
  });

  port.onDisconnect.addListener(() => {
    const why = chrome.runtime.lastError?.message ?? '';
    const inARow = performance.now() - opened > STEADY_MS ? 0 : failures + 1;
    replies.close();
    outbox = undefined;
    setStatus(status === 'connected' ? 'connecting' : diagnose(why));
    setTimeout(stayConnected, Math.min(2 ** inARow * 5, LONGEST_RETRY_MS), answer, inARow);
  });
}

/**
 * @param {string} why Chrome's reason for closing the port
 * @returns {Status}
 */
function diagnose(why) {
  if (why.includes('not found')) return 'no-host';
  return /forbidden|disabled by/.test(why) ? 'host-forbidden' : 'host-failed';
}
