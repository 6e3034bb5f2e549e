// Plays an agent with the official MCP client: node signup.mjs PROGRAM URL FIELDS
// It signs up in two calls, and prints their replies as JSON.
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';

const [command, url, fields] = process.argv.slice(2);
const client = new Client({ name: 'signup-agent', version: '1.0.0' });
await client.connect(new StdioClientTransport({ command, args: ['mcp'], env: process.env }));

const replies = [];
async function call(name, args) {
  const result = await client.callTool({ name, arguments: args });
  const { text } = result.content[0];
  if (result.isError) throw new Error(text);
  replies.push(text);
  return text;
}

const tree = await call('browser_open', { url });
const refOf = (role, name) => tree.match(`${role} "${name}" (@\\d+)`)[1];
const steps = JSON.parse(fields).map(({ Role, Name, Value }) => {
  const ref = refOf(Role, Name);
  if (Role === 'checkbox') return { do: 'check', ref };
  return { do: Role === 'combobox' ? 'select' : 'fill', ref, text: Value };
});
steps.push({ do: 'click', ref: refOf('button', 'Create account') });
await call('browser_act', { tab: tree.match(/^tab (t\d+)/)[1], steps });
await client.close();
console.log(JSON.stringify(replies));
