// playwriter, through its own extension and relay. Its one tool runs Playwright code.
// It opens its tab in the background; this adapter brings the tab to the front, where
// every other peer's is.
import { once } from 'node:events';
import net from 'node:net';
import path from 'node:path';
import { check, fromRoot, poll } from '../lib/util.mjs';

const RELAY_PORT = 19988; // fixed in the extension
const js = JSON.stringify;

/** playwriter ends whatever holds its port, so do not start unless the port is free. */
export async function prepare() {
  const probe = net.createServer();
  await once(probe.listen(RELAY_PORT, '127.0.0.1'), 'listening');
  await once(probe.close(), 'close');
  return { extension: fromRoot('node_modules/playwriter/dist/extension') };
}

async function extensionConnected() {
  const response = await fetch(`http://127.0.0.1:${RELAY_PORT}/extension/status`);
  return (await response.json()).connected;
}

// Main frame only. In 0.7.0, snapshot({ frame }) on a cross-origin frame throws
// "Frame was detached" and the frame stays unreachable until the next navigation.
const SNAPSHOT = 'console.log(await snapshot({ page, showDiffSinceLastCall: false }))';

/** A ref is the code for a locator. Snapshots show `role "name" [id="x"]` or `role=role[name="name"i]`. */
function findRef(snapshot, role, name) {
  const match = snapshot.match(`${role} "${name}" (\\[id=".*?"\\])|(role=${role}\\[name="${name}"i?\\])`);
  return match && `page.locator(${js(match[1] ?? match[2])})`;
}

function fill({ ref, role, value }) {
  if (role === 'checkbox') return `await ${ref}.check()`;
  return `await ${ref}.${role === 'combobox' ? 'selectOption' : 'fill'}(${js(value)})`;
}

export default function playwriter({ session }) {
  let ready = false;
  async function call(code) {
    if (!ready) {
      check(await poll(extensionConnected, 30_000), 'the extension did not connect');
      await session.call('execute', { code: 'await page.bringToFront()' });
      ready = true;
    }
    return session.call('execute', { code });
  }
  const run = async (code) => (await call(code)).text;

  return {
    start: () => session.start(process.execPath, [fromRoot('node_modules/playwriter/bin.js')]),
    navigate: (url) => run(`await page.goto(${js(url)});`),
    snapshot: () => run(SNAPSHOT),
    findRef,
    click: (ref) => run(`await ${ref}.click()`),
    type: (ref, value) => run(fill({ ref, role: 'textbox', value })),
    fillForm: (fields, submit) => run([...fields.map(fill), `await ${submit}.click()`, SNAPSHOT].join('; ')),
    async screenshot() {
      const file = path.join(session.dir, 'shot.png');
      await run(`await page.screenshot({ path: ${js(file)}, scale: 'css' });`);
      return session.readFile(file);
    },
    async evaluate(expression) {
      const reply = await run(`console.log('value=' + JSON.stringify(await page.evaluate(${js(expression)})))`);
      return JSON.parse(reply.match(/value=(.*)/)[1]);
    },
    stop: () => session.stop(),
  };
}
