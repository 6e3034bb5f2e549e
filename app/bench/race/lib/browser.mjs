// Starts the browser a peer attaches to. Every peer gets its own, with the same flags.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { check, onPath, poll, removeDir, tempDir } from './util.mjs';

export function findChromium() {
  if (process.env.CHROMIUM) return process.env.CHROMIUM;
  const found = onPath('chromium') ?? onPath('chromium-browser');
  check(found, 'no chromium on PATH; set CHROMIUM');
  return found;
}

/** What every browser gets, whether the harness starts it or the peer does. */
export const commonFlags = [
  '--window-size=1280,860',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--disable-gpu',
  '--password-store=basic',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1',
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
];

/** Tabwarden starts its browser with these (broker/profiles/launch.go), so the peers' browsers get them too. */
function speedFlags(headed) {
  const features = ['DeferRendererTasksAfterInput'];
  const flags = [
    '--silent-debugger-extension-api',
    '--allow-pre-commit-input',
    '--disable-renderer-backgrounding',
    '--disable-backgrounding-occluded-windows',
  ];
  if (!headed) {
    flags.push('--headless', '--disable-background-timer-throttling', '--disable-back-forward-cache');
    features.push(
      'RenderDocument,ProactivelySwapBrowsingInstance,PaintHolding,OptimizationHints,Translate,MediaRouter',
      'AutofillServerCommunication,LensOverlay,PageContentAnnotations,InitialWebUI,WebUIReloadButton',
    );
  }
  return [...flags, `--disable-features=${features}`];
}

export async function launchBrowser({ extension, headed }) {
  const profile = tempDir();
  if (!headed) {
    // As in broker/profiles/preferences.go.
    fs.mkdirSync(path.join(profile, 'Default'));
    fs.writeFileSync(
      path.join(profile, 'Default/Preferences'),
      '{"profile":{"password_manager_leak_detection":false}}',
    );
  }
  const child = spawn(
    findChromium(),
    [
      `--user-data-dir=${profile}`,
      '--remote-debugging-port=0',
      ...commonFlags,
      ...speedFlags(headed),
      ...(extension ? [`--load-extension=${extension}`] : []),
      'about:blank',
    ],
    { stdio: 'ignore', env: { ...process.env, TMPDIR: profile } },
  );
  const exited = once(child, 'exit').catch(() => {});

  async function stop() {
    child.kill();
    await exited;
    removeDir(profile);
  }

  const portFile = path.join(profile, 'DevToolsActivePort');
  const port = await poll(() => fs.existsSync(portFile) && parseInt(fs.readFileSync(portFile, 'utf8'), 10), 30_000);
  if (!port) {
    await stop();
    throw new Error('the browser did not start');
  }
  const url = `http://127.0.0.1:${port}`;
  const { Browser: version } = await (await fetch(`${url}/json/version`)).json();
  return { port, url, version, stop };
}
