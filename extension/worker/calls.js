// Everything that the broker can ask for. IDs are strings on the wire and numbers in Chrome.
import { detach, send } from './debugger.js';
import { display } from './display.js';
import { downloadPath } from './downloads.js';
import { Failure, replyOf } from './failure.js';
import { hello } from './hello.js';
import { outcomeOf, record } from './outcomes.js';
import { closeTabs, groupTabs, inventory, openTab, openWindow, placeWindow, showTab, ungroupTabs } from './tabs.js';

const { bookmarks, cookies, downloads, history, system, tabGroups, tabs, windows } = chrome;
/** The parts of chrome.* that the broker may call by name. */
const OPEN_APIS = new Map(
  Object.entries({
    bookmarks,
    cookies,
    debugger: { getTargets: () => chrome.debugger.getTargets() },
    downloads,
    history,
    'system.display': system.display,
    tabGroups,
    tabs,
    windows,
  }),
);

/**
 * @param {string} name such as "history.search"
 * @param {unknown[]} args
 */
function callChrome(name, args) {
  const dot = name.lastIndexOf('.');
  const target = /** @type {any} */ (OPEN_APIS.get(name.slice(0, dot)));
  const method = name.slice(dot + 1);
  if (typeof target?.[method] !== 'function') throw new Failure('unsupported', `there is no chrome.${name}`);
  return target[method](...args);
}

/** @type {Record<string, (params: any) => unknown>} */
const calls = {
  hello,
  ping: () => null,
  inventory,
  display,
  cdp: ({ tab, method, params, session }) => send(Number(tab), method, params ?? undefined, session),
  detach: ({ tab }) => detach(Number(tab)),
  download: ({ guid }) => downloadPath(guid),
  openTab: ({ window }) => openTab(window ? Number(window) : undefined),
  openWindow,
  placeWindow: ({ window, to }) => placeWindow(Number(window), to),
  showTab: ({ tab }) => showTab(Number(tab)),
  closeTabs: ({ tabs }) => closeTabs(tabs.map(Number)),
  groupTabs: ({ group, tabs }) => groupTabs(group, tabs.map(Number)),
  ungroupTabs: ({ tabs }) => ungroupTabs(tabs.map(Number)),
  chrome: ({ name, args }) => callChrome(name, args),
};

/** @param {import('./link.js').Request} request */
export function answer({ call, params }) {
  if (call === 'outcome') return outcomeOf(params.op);
  const reply = replyOf(() => {
    if (!Object.hasOwn(calls, call)) throw new Failure('unsupported', `the extension is too old for ${call}`);
    return calls[call](params);
  });
  if (params?.op) record(params.op, reply);
  return reply;
}
