import { ignore } from './failure.js';

/** @type {Promise<unknown>[]} */
const restorations = [];

/** Resolves once every KeptMap holds what it held before the worker was restarted. */
export const restored = () => Promise.all(restorations);

/**
 * A map that outlasts the worker but not the browser. It is kept in memory and never on disk.
 * @template K, V
 * @extends {Map<K, V>}
 */
export class KeptMap extends Map {
  #name;

  /** @param {string} name */
  constructor(name) {
    super();
    this.#name = name;
    restorations.push(this.#restore());
  }

  async #restore() {
    const stored = await chrome.storage.session.get(this.#name);
    for (const [key, value] of /** @type {[K, V][]} */ (stored[this.#name] ?? [])) {
      if (!this.has(key)) this.set(key, value);
    }
  }

  save() {
    restored()
      .then(() => chrome.storage.session.set({ [this.#name]: [...this] }))
      .catch(ignore);
  }
}
