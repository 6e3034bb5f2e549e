/**
 * Lists, sets or deletes web storage. A key of "*", or none, means all.
 * @param {{operation: "list" | "set" | "delete", area: "local" | "session", key: string, value: string}} request
 */
export default function storage({ operation, area, key, value }) {
  const store = area === 'local' ? localStorage : sessionStorage;
  if (operation === 'set') return store.setItem(key, value);
  const keys = Array.from({ length: store.length }, (_, i) => store.key(i) ?? '')
    .filter((name) => key === '' || key === '*' || name === key)
    .sort();
  if (operation === 'list') return keys.map((name) => [name, store.getItem(name)]);
  for (const name of keys) store.removeItem(name);
  return keys.length;
}
