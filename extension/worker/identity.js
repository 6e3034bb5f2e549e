// The profile's identity: a key pair whose private half no script can read, not even ours.

const CHALLENGE_PREFIX = 'tabwarden-link:';

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @returns {Promise<CryptoKeyPair>} */
async function loadOrMakeKeys() {
  const opening = indexedDB.open('identity');
  opening.onupgradeneeded = () => opening.result.createObjectStore('keys');
  const database = await resultOf(opening);
  try {
    const stored = await resultOf(database.transaction('keys').objectStore('keys').get('pair'));
    if (stored) return stored;

    const keys = await crypto.subtle.generateKey({ name: 'ECDSA', namedCurve: 'P-256' }, false, ['sign']);
    // The broker must not learn an identity that a crash could still take away.
    const saving = database.transaction('keys', 'readwrite', { durability: 'strict' });
    saving.objectStore('keys').add(keys, 'pair');
    await new Promise((resolve, reject) => {
      saving.oncomplete = resolve;
      saving.onabort = () => reject(saving.error);
    });
    return keys;
  } finally {
    database.close();
  }
}

/** @param {ArrayBuffer} bytes */
const base64 = (bytes) => btoa(String.fromCharCode(...new Uint8Array(bytes)));

/**
 * Signs the broker's challenge.
 * @param {string} nonce
 */
export async function prove(nonce) {
  const { publicKey, privateKey } = await navigator.locks.request('identity', loadOrMakeKeys);
  const challenge = new TextEncoder().encode(CHALLENGE_PREFIX + nonce);
  return {
    publicKey: base64(await crypto.subtle.exportKey('raw', publicKey)),
    signature: base64(await crypto.subtle.sign({ name: 'ECDSA', hash: 'SHA-256' }, privateKey, challenge)),
  };
}
