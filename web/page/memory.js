// What this browser keeps: the token, the user's name, and text that is typed but not saved.

/** @type {Map<string, any>} in case the browser's storage is full or off */
const spare = new Map();

export function recall(/** @type {string} */ key) {
  try {
    return spare.has(key) ? spare.get(key) : JSON.parse(localStorage.getItem(key) ?? 'null');
  } catch {
    return null;
  }
}

/** Null forgets it. */
export function remember(/** @type {string} */ key, /** @type {unknown} */ value) {
  try {
    if (value === null) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(value));
    spare.delete(key);
  } catch {
    spare.set(key, value);
  }
}

/** @returns {string} who edits */
export const userOf = (/** @type {Status} */ status) => recall('user') ?? status.login;
