// The user's choices, which all tabs start with.

import { readNote, writeNote } from "./notes.js";

/**
 * @typedef {object} Preferences
 * @property {string} language
 * @property {"kanji" | "letters"} [style] Until the user chooses one, it follows the language.
 * @property {boolean} sound
 * @property {boolean} analysis
 * @property {number} lines
 * @property {string[]} told The warnings that are given only once, and have been.
 * @property {Record<string, number>} practice The mistake that practice has reached, by each item's id.
 * @property {string[]} solved The exercises that have been solved.
 * @property {string} [exercise] The exercise that was opened last.
 */

const KEY = "taishi:preferences";
const VERSION = 2;

/** @type {Preferences} */
export const preferences = {
  language: navigator.language.startsWith("ja") ? "ja" : "en",
  sound: true,
  analysis: true,
  lines: 3,
  told: [],
  practice: {},
  solved: [],
  ...readNote("localStorage", KEY),
};

/** @param {Partial<Preferences>} changes */
export function prefer(changes) {
  Object.assign(preferences, changes);
  // Another tab may have stored other choices since this one began.
  writeNote("localStorage", KEY, { ...readNote("localStorage", KEY), ...changes, version: VERSION });
}

/**
 * Whether a warning is still to be given. It says so only once.
 * @param {string} warning
 */
export function isNews(warning) {
  if (preferences.told.includes(warning)) return false;
  prefer({ told: [...preferences.told, warning] });
  return true;
}
