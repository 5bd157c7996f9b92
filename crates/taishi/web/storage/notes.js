// Small things that the page remembers outside the library. It works without them.

/** @typedef {"localStorage" | "sessionStorage"} Where */

/** @type {(where: Where, key: string) => any} */
export function readNote(where, key) {
  try {
    return JSON.parse(window[where].getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/**
 * It says whether the browser took it.
 * @type {(where: Where, key: string, value: object) => boolean}
 */
export function writeNote(where, key, value) {
  try {
    window[where].setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
