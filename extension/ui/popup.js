import { byId, isWebPage, runPage, setSignal, setText, t, troubleOf } from './page.js';

/** @import { State, TabView } from '../worker/display.js' */

const COPIED_MS = 1500;

const tell = runPage((state, tab) => {
  const trouble = troubleOf(state);
  drawStatus(state);
  byId('trouble').hidden = !trouble;
  byId('tab').hidden = byId('actions').hidden = byId('profile').hidden = !!trouble;
  byId('paused').hidden = !!trouble || !state.paused;
  byId('restart').hidden = !state.needsRestart;
  setText(byId('trouble-title'), trouble?.title ?? '');
  setText(byId('trouble-help'), trouble?.help ?? '');
  setText(byId('profile'), state.profile);
  setButton('pause', state.paused ? 'resume' : 'pause', state.paused);
  if (tab) drawTab(state, tab);
});

/** @param {State} state */
function drawStatus({ status, paused }) {
  const pill = byId('status');
  if (status === 'connecting') setSignal(pill, 'quiet', t('statusConnecting'));
  else if (status !== 'connected') setSignal(pill, 'bad', t('statusOffline'));
  else if (paused) setSignal(pill, 'warning', t('statusPaused'));
  else setSignal(pill, 'good', t('statusConnected'));
}

/**
 * @param {State} state
 * @param {chrome.tabs.Tab} tab
 */
function drawTab(state, tab) {
  const reach = state.tabs.find(({ id }) => id === String(tab.id));
  setText(byId('tab-title'), tab.title ?? '');
  setText(byId('tab-site'), isWebPage(tab) ? new URL(tab.url ?? '').host : '');
  setSignal(byId('tab-state'), ...describeReach(reach, isWebPage(tab), state.paused));
  setText(byId('ref'), reach?.ref ?? '');
  byId('ref-row').hidden = !reach;
  byId('share').hidden = reach ? !reach.shared : !isWebPage(tab);
  setButton('share', reach ? 'unshare' : 'share', !reach && !state.paused, tab.id);
  byId('chat').onclick = () => chrome.sidePanel.open({ windowId: tab.windowId }).then(() => window.close());
}

/**
 * @param {TabView | undefined} reach
 * @param {boolean} shareable
 * @param {boolean} paused
 * @returns {['quiet' | 'good' | 'brand', string]}
 */
function describeReach(reach, shareable, paused) {
  if (!reach) return ['quiet', t(shareable ? 'tabPrivate' : 'tabUnshareable')];
  if (reach.working && !paused) return ['good', t('tabWorking', reach.holder || t('anAgent'))];
  if (reach.holder) return ['brand', t('tabHeld', reach.holder)];
  return ['brand', t(reach.shared ? 'tabShared' : 'tabOfAgent')];
}

/**
 * One button serves a gesture and its opposite, so that the keyboard's focus stays on it.
 * @param {string} id
 * @param {'share' | 'unshare' | 'pause' | 'resume'} kind
 * @param {boolean} primary
 * @param {number} [tabId]
 */
function setButton(id, kind, primary, tabId) {
  const button = byId(id);
  setText(button, t(kind));
  button.classList.toggle('primary', primary);
  button.onclick = () => tell({ kind, tabId });
}

byId('copy').onclick = async () => {
  await navigator.clipboard.writeText(byId('ref').textContent);
  setText(byId('copy'), t('copied'));
  setTimeout(setText, COPIED_MS, byId('copy'), t('copy'));
};
