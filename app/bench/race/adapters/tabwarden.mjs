// Tabwarden with its default settings. It starts its own managed browser on the first
// browser_open and drives it through its extension, so the harness starts none for it.
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { commonFlags, findChromium } from '../lib/browser.mjs';
import { check, onPath } from '../lib/util.mjs';

const run = promisify(execFile);
const WHOLE_PAGE = 1_000_000; // max_chars
const inherit = (...keys) =>
  Object.fromEntries(keys.filter((key) => process.env[key]).map((key) => [key, process.env[key]]));

/** The binary's absolute path, or nothing. */
export function findTabwarden() {
  const name = process.env.TABWARDEN_BIN || 'tabwarden';
  if (!name.includes(path.sep)) return onPath(name);
  return fs.existsSync(name) ? path.resolve(name) : undefined;
}

export async function prepare() {
  check(findTabwarden(), 'no tabwarden binary; set TABWARDEN_BIN or put it on PATH');
  const { stdout } = await run(findChromium(), ['--version']);
  return { ownBrowser: `Chrome/${stdout.match(/[\d.]{5,}/)}` };
}

/** The cursor that the last line of a cut reply names. */
const nextCursor = (reply) => reply.slice(reply.lastIndexOf('\n')).match(/\bcursor=(\w+)/)?.[1];

/** The JSON after the first line. News may follow it. */
function value(reply) {
  const lines = reply.split('\n').slice(1);
  for (let end = lines.length; end > 0; end--) {
    try {
      return JSON.parse(lines.slice(0, end).join('\n'));
    } catch {
      // try without the last line
    }
  }
  throw new Error(`no JSON in: ${reply.slice(0, 200)}`);
}

function fill({ ref, role, value: text }) {
  if (role === 'checkbox') return { do: 'check', ref };
  return { do: role === 'combobox' ? 'select' : 'fill', ref, text };
}

export default function tabwarden({ session, headed, first }) {
  const binary = findTabwarden();
  const home = path.join((first ?? session).dir, 'tabwarden');
  const env = {
    TABWARDEN_HOME: home,
    TABWARDEN_BROWSER: findChromium(),
    TABWARDEN_BROWSER_ARGS: commonFlags.map((flag) => (flag.includes(' ') ? `'${flag}'` : flag)).join(' '),
    // The other peers' browsers inherit these from the harness.
    ...inherit('LANG', 'LC_ALL'),
    ...(headed ? inherit('DISPLAY', 'WAYLAND_DISPLAY', 'XAUTHORITY', 'XDG_RUNTIME_DIR') : { TABWARDEN_HEADLESS: '1' }),
  };
  let tab;

  /** Calls a tool on the peer's one tab, and waits out a pending reply. */
  async function call(name, args) {
    let reply = await session.call(name, { ...(tab && { tab }), ...args });
    for (let waits = 0; ; waits++) {
      const request = reply.text.match(/^(?:tab .*\n)?pending (r\d+):/)?.[1];
      if (!request) return reply;
      check(waits < 3, `${name}: ${reply.text.slice(0, 300)}`);
      reply = await session.call('browser_wait', { request });
    }
  }
  const act = async (...steps) => (await call('browser_act', { steps })).text;

  return {
    fillAndClick: (field, text, button) => act({ do: 'fill', ref: field, text }, { do: 'click', ref: button }),
    start: () => session.start(binary, ['mcp'], env),
    async navigate(url) {
      const { text } = await call('browser_open', { url });
      tab ??= text.match(/^tab (t\d+) /)?.[1];
      check(tab, `no tab in: ${text.slice(0, 200)}`);
      // A tree that was cut short is not the page: without it, the scenario goes on to a snapshot.
      return nextCursor(text) ? text.split('\n')[0] : text;
    },
    async snapshot() {
      const parts = [];
      const seen = new Set();
      for (let cursor; !seen.has(cursor); cursor = nextCursor(parts.at(-1))) {
        seen.add(cursor);
        parts.push((await call('browser_read', { max_chars: WHOLE_PAGE, ...(cursor && { cursor }) })).text);
      }
      return parts.join('\n');
    },
    findRef: (snapshot, role, name) => snapshot.match(`\\b${role} "${RegExp.escape(name)}" (@\\w+)`)?.[1],
    click: (ref) => act({ do: 'click', ref }),
    type: (ref, text) => act({ do: 'fill', ref, text }),
    fillForm: (fields, submit) => act(...fields.map(fill), { do: 'click', ref: submit }),
    screenshot: async () => (await call('browser_screenshot')).image,
    evaluate: async (script) => value((await call('browser_evaluate', { script })).text),
    // Only the first session stops the broker, and only once its own adapter is gone and cannot restart it.
    stop: () =>
      session.stop(async () => {
        if (first) return;
        await run(binary, ['quit', '--browsers'], {
          env: { PATH: process.env.PATH, HOME: session.dir, ...env },
          timeout: 15_000,
        }).catch((error) => console.error(`tabwarden quit: ${error.message}`));
      }),
  };
}
