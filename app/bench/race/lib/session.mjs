// One MCP server over stdio, with a meter of what an agent would pay to use it.
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { poll, removeDir, tempDir } from './util.mjs';

function readProc(pid, file) {
  try {
    return fs.readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return ''; // exited, or another user's
  }
}

const statusBytes = (pid, field) => 1024 * Number(readProc(pid, 'status').match(`${field}:\\s+(\\d+)`)?.[1] ?? 0);

/** By executable, not by ancestry: a native host is the browser's child but the peer's cost. */
function isBrowser(pid) {
  try {
    return /^(chrom(e|ium)|msedge|brave)/.test(path.basename(fs.readlinkSync(`/proc/${pid}/exe`)));
  } catch {
    return false;
  }
}

export class Session {
  /** `bytes` is text and decoded images, files included; `wireBytes` is the whole JSON result. */
  meter = { calls: 0, bytes: 0, wireBytes: 0 };
  /** The server's working, home and temporary directory. */
  dir = tempDir();
  #id = randomUUID();
  #client = new Client({ name: 'race', version: '1.0.0' });

  /** Spawns the server and returns its tools. */
  async start(command, args, env = {}) {
    await this.#client.connect(
      new StdioClientTransport({
        command,
        args,
        cwd: this.dir,
        env: { HOME: this.dir, TMPDIR: this.dir, RACE_SESSION: this.#id, ...env },
        stderr: process.env.RACE_DEBUG ? 'inherit' : 'ignore',
      }),
    );
    const tools = [];
    let cursor;
    do {
      const page = await this.#client.listTools({ cursor });
      tools.push(...page.tools);
      cursor = page.nextCursor;
    } while (cursor);
    return tools;
  }

  /** Calls a tool and returns `{ text, image }`. Throws if the tool reports an error, with its whole `reply`. */
  async call(name, args = {}) {
    const result = await this.#client.callTool({ name, arguments: args });
    const text = result.content
      .filter((c) => c.type === 'text')
      .map((c) => c.text)
      .join('\n');
    const data = result.content.find((c) => c.type === 'image')?.data;
    const image = data && Buffer.from(data, 'base64');
    this.meter.calls++;
    this.meter.bytes += Buffer.byteLength(text) + (image?.length ?? 0);
    this.meter.wireBytes += Buffer.byteLength(JSON.stringify(result));
    if (process.env.RACE_DEBUG) console.error(`> ${name} ${JSON.stringify(args)}\n${text.slice(0, 1200)}`);
    if (result.isError) throw Object.assign(new Error(`${name}: ${text.slice(0, 300)}`), { reply: text });
    return { text, image };
  }

  /** Reads a file that a reply points to. An agent would spend a call on it, so it counts as one. */
  readFile(file) {
    const data = fs.readFileSync(path.resolve(this.dir, file));
    this.meter.calls++;
    this.meter.bytes += data.length;
    return data;
  }

  /**
   * The processes this session started, detached daemons included: they inherit RACE_SESSION.
   * Chromium writes over its environment, so a profile inside `dir` counts too.
   */
  pids() {
    const isOurs = (pid) =>
      readProc(pid, 'environ').includes(`RACE_SESSION=${this.#id}`) ||
      readProc(pid, 'cmdline').includes(`--user-data-dir=${this.dir}/`);
    return fs
      .readdirSync('/proc')
      .filter((pid) => /^\d+$/.test(pid) && isOurs(pid))
      .map(Number);
  }

  /** Resident memory of each of those processes, leaving out a browser that the peer started. */
  memory() {
    return this.pids()
      .filter((pid) => !isBrowser(pid))
      .map((pid) => ({
        name: readProc(pid, 'comm').trim(),
        rss: statusBytes(pid, 'VmRSS'),
        private: statusBytes(pid, 'RssAnon'),
      }));
  }

  /** Closes the server, lets `quit` stop what it left running, then ends whatever remains. */
  async stop(quit) {
    await this.#client.close();
    await quit?.();
    for (const signal of ['SIGTERM', 'SIGKILL']) {
      for (const pid of this.pids()) {
        try {
          process.kill(pid, signal);
        } catch {
          // already gone
        }
      }
      if (await poll(() => this.pids().length === 0, 3000)) break;
    }
    removeDir(this.dir);
  }
}
