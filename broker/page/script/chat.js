// The messages mode: a chat as a table of sender, time, direction and text.
import { expose } from './api.js';
import { nearest } from './dom.js';
import { frameLine, plainLines, plainText, seenBelow, seenChildren, seenWhere, seeRoot } from './seen.js';
import { tidy } from './text.js';

/** @import {Seen} from './seen.js' */

const MESSAGE_NAME =
  /(^|-)(message|msg|bubble|chat-(item|line|entry|row))(-(item|row|container|wrapper|bubble|list-item))?$/;
const SENDER_NAME = /(^|-)(sender|author|user-?name|nick(name)?|name|from|who|user)$/;
const TIME_NAME = /(^|-)(time|timestamp|date|datetime|when|ts)$/;
const BODY_NAME = /(^|-)(text|body|content)$/;
const OUTGOING_NAME = /(^|-)(out|outgoing|outbound|sent|own|me|mine|self|right|user)(-message|-msg)?$/;
const INCOMING_NAME = /(^|-)(in|incoming|inbound|received|other|them|theirs|left|assistant|bot)(-message|-msg)?$/;
const CHAT_LISTS =
  '[role=log], [role=feed], .messages, #messages, .message-list, .chat-messages, .chat, #chat, .conversation';
const WHATSAPP_QUOTE = '[data-testid=quoted-message], [aria-label="Quoted message" i], .quoted-mention';

/** A name's words with hyphens between them, less the hash that a bundler adds. @param {string} name */
function hyphenated(name) {
  const unhashed = name.replace(/_+[a-z]*\d\w*$/i, '');
  return unhashed.replace(/(?<=[a-z])(?=[A-Z])|[-_]+/g, '-').toLowerCase();
}

/** Whether a class or a test id of the element fits. @param {Element} element @param {RegExp} pattern */
function isCalled(element, pattern) {
  return [...element.classList, element.getAttribute('data-testid') ?? ''].some((name) =>
    pattern.test(hyphenated(name)),
  );
}

/** @param {Element} element @param {string[]} keys */
function firstAttribute(element, ...keys) {
  return tidy(keys.map((key) => element.getAttribute(key)).find(Boolean) ?? '');
}

/** @param {Seen} message */
function whatsAppRow(message) {
  const { element } = message;
  const [stamped] = seenWhere(message, (each) => each.hasAttribute('data-pre-plain-text'));
  const [, time = '', sender = ''] =
    (stamped ? firstAttribute(stamped.element, 'data-pre-plain-text') : '').match(/^\[(.*?)\] ?(.*):$/) ?? [];
  const id = element.closest('[data-id]')?.getAttribute('data-id') ?? '';
  const direction =
    element.closest('.message-out') || id.startsWith('true_')
      ? 'out'
      : element.closest('.message-in') || id.startsWith('false_')
        ? 'in'
        : '';
  const [quote] = seenBelow(message, (each) => each.matches(WHATSAPP_QUOTE));
  const bodies = seenBelow(message, (each) =>
    each.matches(`${WHATSAPP_QUOTE}, .selectable-text, [data-testid~=selectable-text]`),
  );
  const own = bodies.filter((body) => !body.element.matches(WHATSAPP_QUOTE));
  const lines = (own.length ? own : [stamped ?? message]).flatMap((body) =>
    plainLines(body, (each) => each.matches(WHATSAPP_QUOTE)),
  );
  return [sender, time, direction, [...(quote ? [`> ${plainText(quote)}`] : []), ...lines].join('\n')];
}

/** @param {Element} element */
function looksLikeMessage(element) {
  if (element.matches('input, textarea, button, form, [contenteditable], [role=alert], [class*=error]')) return false;
  return (
    element.matches('[data-message-id], [data-message-author-role], [data-sender]') || isCalled(element, MESSAGE_NAME)
  );
}

/** The outermost things that look like one message, and not like a list of them. @param {Seen} root @returns {Seen[]} */
function namedMessages(root) {
  return seenWhere(root, looksLikeMessage).flatMap((outer) => {
    const inner = seenBelow(outer, looksLikeMessage);
    const isList = inner.length > 1 && inner[0].element.classList[0] === inner[1].element.classList[0];
    return isList ? inner.flatMap(namedMessages) : [outer];
  });
}

/** The entries of a list, inside any wrappers. @param {Seen} list @returns {Seen[]} */
function entriesOf(list) {
  const entries = seenChildren(list).filter((child) => typeof child !== 'string');
  return entries.length === 1 && entries[0].element.childElementCount > 1 && !entries[0].element.matches('li')
    ? entriesOf(entries[0])
    : entries;
}

/** The one of in and out that a message says it is. @param {Seen} message */
function statedDirection(message) {
  const { element } = message;
  const stated = firstAttribute(element, 'data-direction', 'data-message-author-role', 'data-role').toLowerCase();
  const parts = [element, ...seenBelow(message, looksLikeMessage).map((inner) => inner.element)];
  // A bubble's row may say it, but not the list of all messages.
  const neighbours = [element.previousElementSibling, element.nextElementSibling];
  if (element.parentElement && !neighbours.some((each) => each && looksLikeMessage(each)))
    parts.push(element.parentElement);
  /** @param {RegExp} pattern */
  const says = (pattern) => pattern.test(stated) || parts.some((part) => isCalled(part, pattern));
  return says(OUTGOING_NAME) ? 'out' : says(INCOMING_NAME) ? 'in' : '';
}

/** Chats put one's own messages on the right. @param {Seen} message */
function isOnTheRight({ element }) {
  const box = element.getBoundingClientRect();
  const wider = nearest(element, (each) => each.clientWidth > box.width + 40)?.getBoundingClientRect();
  if (!wider) return false;
  const [before, after] = [box.left - wider.left, wider.right - box.right];
  return before > wider.width / 6 && after < before / 3;
}

/** What is called the sender, or else a bold name that ends in a colon. @param {Seen} message */
function senderOf(message) {
  const [called] = seenBelow(
    message,
    (each) => isCalled(each, SENDER_NAME) && !looksLikeMessage(each) && !each.querySelector('p'),
  );
  if (called) return called;
  const [bold] = seenBelow(message, (each) => each.matches('b, strong'));
  const name = plainText(bold).replace(/:$/, '');
  return name && plainText(message).includes(`${name}:`) ? bold : undefined;
}

/** @param {Seen} message */
function chatRow(message) {
  const { element } = message;
  const [time] = seenBelow(message, (each) => each.localName === 'time' || isCalled(each, TIME_NAME));
  const sender = senderOf(message);
  const name = sender ? plainLines(sender, (each) => each === time?.element).join(' ') : '';
  /** @param {Element} each */
  const isAside = (each) =>
    each === time?.element || each === sender?.element || each.matches('button, [class*=avatar i]');
  const bodies = seenBelow(message, (each) => isCalled(each, BODY_NAME));
  const lines = (bodies.length ? bodies : [message]).flatMap((body) => plainLines(body, isAside));
  return [
    name.replace(/:$/, '') || firstAttribute(element, 'data-sender', 'data-author', 'data-message-author-role'),
    plainText(time) || firstAttribute(time?.element ?? element, 'datetime', 'data-time', 'data-timestamp'),
    statedDirection(message) || (isOnTheRight(message) ? 'out' : ''),
    lines.join('\n').replace(/^: /, ''),
  ];
}

/** @param {Seen} root @param {boolean} chosen whether the agent named the root */
function chatRows(root, chosen) {
  const sided = seenWhere(root, (each) => each.matches('.message-in, .message-out, [data-pre-plain-text]'));
  const isWhatsApp = sided.some(({ element }) => element.matches('[data-pre-plain-text], :has([data-pre-plain-text])'));
  if (isWhatsApp) return sided.map(whatsAppRow);
  const listed = () =>
    seenWhere(root, (each) => each.matches(CHAT_LISTS) && !each.querySelector(CHAT_LISTS)).flatMap(entriesOf);
  let messages = sided;
  for (const find of [() => namedMessages(root), listed, () => (chosen ? entriesOf(root) : [])]) {
    if (!messages.length) messages = find();
  }
  const rows = messages.map(chatRow);
  // Many chats mark only one's own messages.
  if (rows.some((row) => row[2] === 'out')) for (const row of rows) row[2] ||= 'in';
  return rows;
}

/** A line of JSON, as for a table. @param {number} ref */
function readMessages(ref) {
  const root = seeRoot(ref);
  const rows = root ? chatRows(root, ref !== 0).filter((row) => row[3]) : [];
  const own = rows.length ? [JSON.stringify({ head: [['sender', 'time', 'direction', 'text']], rows })] : [];
  return [...own, ...seenWhere(root, frameLine).map(({ element }) => frameLine(element))].join('\n');
}

expose({ readMessages });
