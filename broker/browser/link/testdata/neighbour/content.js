// Shows a menu of its own until the page's address says to take it away.
addEventListener('show-menu', () => {
  const menu = Object.assign(document.createElement('iframe'), { src: chrome.runtime.getURL('menu.html') });
  document.body.append(menu);
  addEventListener('hashchange', () => menu.remove());
});

addEventListener('approach', ({ detail: extensionId }) => {
  const port = chrome.runtime.connect(extensionId, { name: 'view' });
  port.postMessage({ kind: 'resume' });
  port.onMessage.addListener(() => {
    document.title = 'answered';
  });
  port.onDisconnect.addListener(() => {
    document.title = chrome.runtime.lastError ? 'refused' : 'closed';
  });
});
