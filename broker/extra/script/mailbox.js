/** The message handlers of the scripts that agents put into this document and world. */
export default function mailbox() {
  const key = Symbol.for('tabwarden.mailbox');
  /** @type {Map<string, (data: unknown) => unknown>} */
  const handlers = Reflect.get(globalThis, key) ?? new Map();

  /** @param {string} text */
  function parse(text) {
    try {
      return JSON.parse(text);
    } catch {
      return text;
    }
  }

  return {
    /** @type {(name: string, handler: (data: unknown) => unknown) => void} */
    listen(name, handler) {
      Reflect.set(globalThis, key, handlers.set(name, handler));
    },
    /**
     * Resolves to the handler's answer as JSON, or to "" if there is no handler.
     * @type {(name: string, data: string) => Promise<string>}
     */
    async deliver(name, data) {
      const handler = handlers.get(name);
      return handler ? (JSON.stringify(await handler(parse(data))) ?? 'null') : '';
    },
  };
}
