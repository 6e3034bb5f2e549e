import { drawLog, reconcile } from './chat-log.js';
import { byId, isWebPage, runPage, setSignal, setText, t, troubleOf } from './page.js';

/** @import { Chat, State } from '../worker/display.js' */

const MAX_MESSAGE_LENGTH = 10_000;

const message = /** @type {HTMLTextAreaElement} */ (byId('message'));
const withPage = /** @type {HTMLInputElement} */ (byId('with-page'));
const send = /** @type {HTMLButtonElement} */ (byId('send'));

/** @type {State} */
let state;
/** @type {chrome.tabs.Tab | undefined} */
let page;
/** The agent whose chat is open. */
let client = '';

const tell = runPage((next, tab) => {
  state = next;
  page = isWebPage(tab) ? tab : undefined;
  draw();
});

/** @param {string} [chosen] the agent that the person has just picked or written to */
function draw(chosen) {
  const chat =
    state.chats.find((chat) => chat.client === (chosen ?? client)) ??
    state.chats.find((chat) => chat.listening) ??
    state.chats.at(0);
  byId('empty').hidden = !!chat;
  byId('chat').hidden = !chat;
  if (!chat) {
    const { title, help } = troubleOf(state) ?? { title: t('noChatsTitle'), help: t('noChatsHelp') };
    setText(byId('empty-title'), title);
    setText(byId('empty-help'), help);
    return;
  }

  const toEnd = chosen !== undefined || chat.client !== client;
  client = chat.client;
  drawAgents();
  drawComposer(chat);
  byId('log').dataset.empty = t('noMessages', client);
  drawLog(byId('log'), chat.entries ?? [], toEnd);
}

function drawAgents() {
  byId('agents').ariaLabel = t('agents');
  const names = state.chats.map((chat) => chat.client);
  reconcile(byId('agents'), names, () => document.createElement('button')).forEach((button, i) => {
    const listening = state.chats[i].listening && state.status === 'connected';
    button.className = 'signal';
    button.ariaPressed = String(names[i] === client);
    button.onclick = () => draw(names[i]);
    setSignal(button, listening ? 'good' : 'quiet', names[i]);
  });
}

/** @param {Chat} chat */
function drawComposer({ listening }) {
  const trouble = troubleOf(state);
  const tooLong = message.value.length > MAX_MESSAGE_LENGTH;
  const presence = byId('presence');
  if (trouble) setSignal(presence, 'bad', t('troubleLine', trouble.title, trouble.help));
  else if (tooLong) setSignal(presence, 'bad', t('tooLong', MAX_MESSAGE_LENGTH.toLocaleString()));
  else setSignal(presence, listening ? 'good' : 'quiet', t(listening ? 'listening' : 'notListening', client));

  message.placeholder = message.ariaLabel = t('messageTo', client);
  byId('page-choice').hidden = !page;
  setText(byId('page-name'), t('includePage', page?.title ?? ''));
  send.disabled = !!trouble || tooLong || message.value.trim() === '';
}

message.oninput = () => draw();

message.onkeydown = (event) => {
  // While an input method is composing, Enter picks a candidate.
  if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  send.click();
};

byId('composer').onsubmit = (event) => {
  event.preventDefault();
  tell({ kind: 'say', client, text: message.value.trim(), tabId: withPage.checked ? page?.id : undefined });
  message.value = '';
  message.focus();
  draw(client);
};
