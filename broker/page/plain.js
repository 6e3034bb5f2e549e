// Runs in the page's own world, where a script's value is. It makes that value plain data, which
// Chrome then turns into JSON, so a page's own JSON.stringify or toJSON on built-ins has no say.

/** @param {unknown} value @param {unknown[]} parents @returns {unknown} */
export function plain(value, parents = []) {
  if (typeof value === 'bigint' || typeof value === 'symbol') return String(value);
  if (typeof value === 'function') return `[function ${value.name}]`;
  if (typeof value !== 'object' || value === null) return value ?? null;
  if (value instanceof Element)
    return `<${value.localName}${value.getAttribute('id') ? ` id="${value.getAttribute('id')}"` : ''}>`;
  if (value instanceof Node) return value.nodeValue ?? value.nodeName;
  if (value instanceof Date) return value.toJSON();
  if (value instanceof Error || value instanceof RegExp || value instanceof URL || value === window)
    return String(value);
  if (parents.length > 100 || parents.indexOf(value) >= 0) return '[circular]';
  const path = [...parents, value];
  if (Symbol.iterator in value && !(value instanceof Map)) {
    const items = [];
    for (const item of /** @type {Iterable<unknown>} */ (value)) items[items.length] = plain(item, path);
    return items;
  }
  const fields = Object.create(null);
  if (value instanceof Map) for (const [key, item] of value) fields[String(key)] = plain(item, path);
  for (const key in value) {
    const item = /** @type {Record<string, unknown>} */ (value)[key];
    if (item !== undefined && typeof item !== 'function') fields[key] = plain(item, path);
  }
  return fields;
}
