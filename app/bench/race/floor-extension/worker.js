// floor.mjs copies this folder and writes port.json into the copy.
(async () => {
  const port = await (await fetch('port.json')).json();
  const tab = await chrome.tabs.create({ url: 'about:blank' });
  const target = { tabId: tab.id };
  await chrome.debugger.attach(target, '1.3');

  const socket = new WebSocket(`ws://127.0.0.1:${port}`);
  const send = (message) => socket.send(JSON.stringify(message));
  socket.onopen = () => chrome.debugger.onEvent.addListener((_, method, params) => send({ method, params }));
  socket.onmessage = ({ data }) => {
    const { id, method, params } = JSON.parse(data);
    chrome.debugger.sendCommand(target, method, params).then(
      (result) => send({ id, result }),
      (error) => send({ id, error: { message: error.message } }),
    );
  };
})();
