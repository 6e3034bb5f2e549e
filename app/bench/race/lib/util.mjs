import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

export { sleep };

export const fromRoot = (...parts) => path.join(fileURLToPath(new URL('..', import.meta.url)), ...parts);
export const tempDir = () => fs.mkdtempSync(path.join(os.tmpdir(), 'race-'));
export const removeDir = (dir) => fs.rmSync(dir, { recursive: true, force: true, maxRetries: 10 });
export const onPath = (name) =>
  process.env.PATH.split(path.delimiter)
    .map((dir) => path.resolve(dir, name))
    .find((file) => fs.existsSync(file));

export function check(condition, message) {
  if (!condition) throw new Error(message);
}

/** Polls `probe` until it returns something truthy; returns undefined on timeout. */
export async function poll(probe, timeoutMs) {
  for (const end = Date.now() + timeoutMs; Date.now() < end; await sleep(25)) {
    const value = await probe();
    if (value) return value;
  }
}

/** The first line of a snapshot that shows `role "name"`. */
export const findLine = (snapshot, role, name) =>
  snapshot.split('\n').find((line) => new RegExp(`\\b${role} "${name} ?"`).test(line));

/** Throws unless `image` is a PNG or JPEG too large to be a blank page. */
export function checkImage(image) {
  check(image, 'no image');
  check(['8950', 'ffd8'].includes(image.toString('hex', 0, 2)), 'not a PNG or JPEG');
  check(image.length > 15_000, 'image is blank');
}
