// Finding games in the list by the words that describe them.

/** @param {string} words */
export const folded = (words) => words.normalize("NFKC").toLowerCase();

/** A day of the month or a level. Almost every row has such a number somewhere. */
const SMALL_NUMBER = /^\d\d?$/;

/**
 * A pattern for a term. Letters may be part of a longer word, but a number may not be part of a longer number.
 * @param {string} term
 */
function patternFor(term) {
  const literal = term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return `${/^\d/.test(term) ? "(?<!\\d)" : ""}${literal}${/\d$/.test(term) ? "(?!\\d)" : ""}`;
}

/**
 * A small number must stand next to its word, on either side, as in `Dec 26`, `26 Dec` or `level 2`.
 * @type {(word: string, number: string) => string}
 */
function patternForPair(word, number) {
  const [letters, digits] = [word, number].map(patternFor);
  return `${letters}\\p{L}*[ ,:]*${digits}|${digits}[ ,]+${letters}`;
}

/**
 * A test of whether a folded description has all that a query asks for.
 * @type {(query: string) => (description: string) => boolean}
 */
export function matcher(query) {
  const terms = folded(query)
    .split(/[\s,]+/)
    .filter(Boolean);
  /** @type {RegExp[]} */
  const patterns = [];
  while (terms.length > 0) {
    const next = terms.slice(0, 2);
    const word = next.find((term) => !/\d/.test(term));
    const number = next.find((term) => SMALL_NUMBER.test(term));
    // In `Tanaka level 2` the number is not reached until its word is next.
    patterns.push(new RegExp(word && number ? patternForPair(word, number) : patternFor(terms[0]), "u"));
    terms.splice(0, word && number ? 2 : 1);
  }
  return (description) => patterns.every((pattern) => pattern.test(description));
}
