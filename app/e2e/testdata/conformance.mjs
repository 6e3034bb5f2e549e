// Runs the MCP conformance suite. It imports fs.globSync for a command that we do not use, and
// Node.js has that only from version 22.
import { register } from 'node:module';

const fs = 'export * from "node:fs"; export const globSync = undefined;';
const hooks = `export const resolve = (name, context, next) =>
  name === 'fs' && context.parentURL.includes('/conformance/')
    ? next(${JSON.stringify(`data:text/javascript,${encodeURIComponent(fs)}`)})
    : next(name, context);`;
register(`data:text/javascript,${encodeURIComponent(hooks)}`);
await import('@modelcontextprotocol/conformance/dist/index.js');
