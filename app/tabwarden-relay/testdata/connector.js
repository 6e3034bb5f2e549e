// A hosted connector, played by the official MCP client: it knows only the device's address, signs in
// by OAuth and fills in a form. It prints the sign-in page's address, then the form's outcome.
import { once } from 'node:events';
import http from 'node:http';
import { UnauthorizedError } from '@modelcontextprotocol/sdk/client/auth.js';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';

const [mcpURL, formURL] = process.argv.slice(2);

const callback = http.createServer((_, response) => response.end('Signed in'));
await once(callback.listen(0, '127.0.0.1'), 'listening');
const redirectUrl = `http://127.0.0.1:${callback.address().port}/callback`;
const redirected = once(callback, 'request');

const saved = {};
const authProvider = {
  redirectUrl,
  clientMetadata: { client_name: 'Connector', redirect_uris: [redirectUrl], token_endpoint_auth_method: 'none' },
  clientInformation: () => saved.client,
  saveClientInformation: (client) => Object.assign(saved, { client }),
  tokens: () => saved.tokens,
  saveTokens: (tokens) => Object.assign(saved, { tokens }),
  codeVerifier: () => saved.verifier,
  saveCodeVerifier: (verifier) => Object.assign(saved, { verifier }),
  redirectToAuthorization: (url) => console.log(url.href),
};
const newTransport = () => new StreamableHTTPClientTransport(new URL(mcpURL), { authProvider });
const client = new Client({ name: 'connector', version: '1' });

async function signIn() {
  const transport = newTransport();
  await client.connect(transport).catch((error) => {
    if (!(error instanceof UnauthorizedError)) throw error;
  });
  const [request] = await redirected;
  await transport.finishAuth(new URL(request.url, redirectUrl).searchParams.get('code'));
  await client.connect(newTransport());
}

async function call(name, args) {
  const { content, isError } = await client.callTool({ name, arguments: args });
  const { text } = content[0];
  if (isError) throw new Error(text);
  const pending = /^pending (r\d+)/.exec(text);
  return pending ? call('browser_wait', { request: pending[1] }) : text;
}

await signIn();
const tab = /^tab (t\d+)/.exec(await call('browser_open', { url: formURL }))[1];
saved.tokens.access_token = 'expired'; // so that the next call has to refresh
const steps = [
  { do: 'fill', name: 'City', text: 'Zürich' },
  { do: 'click', name: 'Send' },
];
console.log(await call('browser_act', { tab, steps }));
await client.close();
callback.close();
callback.closeAllConnections();
