/** An error whose kind the broker tells apart. Any other travels as Chrome worded it. */
export class Failure extends Error {
  /**
   * @param {'attach' | 'too-large' | 'unknown-outcome' | 'unsupported'} kind
   * @param {string} [text]
   */
  constructor(kind, text) {
    super(text);
    this.kind = kind;
  }
}

/** @typedef {{body: unknown} | {failure: {kind?: string, text: string}}} Reply */

/**
 * Waits for a piece of work and returns how it ended, in the form that the broker reads.
 * @param {() => unknown} work
 * @returns {Promise<Reply>}
 */
export async function replyOf(work) {
  try {
    return { body: (await work()) ?? null };
  } catch (error) {
    return { failure: { kind: error instanceof Failure ? error.kind : undefined, text: textOf(error) } };
  }
}

/** @param {unknown} error */
export function textOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/** For a catch where failing is as good as succeeding, such as acting on a tab that has just closed. */
export function ignore() {}
