/**
 * A number from 1 to 2^52 that stands for a text.
 * @param {string} text
 */
export function hash(text) {
  let [low, high] = [1, 2];
  // The padding stirs the last letters in as well as the others.
  for (const letter of `${text}    `) {
    low = Math.imul(low ^ (high >>> 15) ^ letter.charCodeAt(0), 0x9e3779b1);
    high = Math.imul(high ^ (low >>> 13), 0x85ebca6b) + 1;
  }
  return (high >>> 12) * 2 ** 32 + (low >>> 0) + 1;
}
