/**
 * A line for each object store, or for each record of one.
 * @param {{database: string, store: string, find: string, limit: number}} request
 */
export default async function indexeddb({ database, store, find, limit }) {
  const maxCharacters = 8_000_000;

  /**
   * @template T
   * @param {IDBRequest<T>} request
   * @returns {Promise<T>}
   */
  const result = (request) =>
    new Promise((resolve, reject) => {
      request.onsuccess = () => resolve(request.result);
      request.onerror = () => reject(request.error);
    });

  /** @param {unknown} whole */
  const show = (whole) =>
    JSON.stringify(whole, (_, value) => {
      if (typeof value === 'bigint') return String(value);
      if (value instanceof Map || value instanceof Set) return [...value];
      if (value instanceof Blob) return `(${value.size} bytes)`;
      return value instanceof ArrayBuffer || ArrayBuffer.isView(value) ? `(${value.byteLength} bytes)` : value;
    });

  /** @param {IDBDatabase} db */
  async function stores(db) {
    const lines = [];
    for (const name of Array.from(db.objectStoreNames)) {
      const records = await result(db.transaction(name).objectStore(name).count());
      lines.push(`database ${show(db.name)} store ${show(name)} records ${records}`);
    }
    return lines;
  }

  /** @param {IDBDatabase} db */
  async function records(db) {
    const lines = [];
    const request = db.transaction(store).objectStore(store).openCursor();
    let characters = 0;
    for (let cursor = await result(request); cursor && lines.length < limit; cursor = await result(request)) {
      const line = `${show(cursor.key)} = ${show(cursor.value)}`;
      if (line.toLowerCase().includes(find.toLowerCase())) {
        lines.push(line);
        characters += line.length;
      }
      if (characters > maxCharacters) throw new RangeError('these records are over 8 MB; lower the limit');
      cursor.continue();
    }
    return lines;
  }

  // Opening a database that is not there would create it.
  const names = (await indexedDB.databases())
    .map(({ name }) => name ?? '')
    .filter((name) => !database || name === database);
  if (database && names.length === 0) throw new Error(`there is no database ${database}`);
  const lines = [];
  for (const name of names) {
    const db = await result(indexedDB.open(name));
    lines.push(...(await (store ? records(db) : stores(db)).finally(() => db.close())));
  }
  return lines;
}
