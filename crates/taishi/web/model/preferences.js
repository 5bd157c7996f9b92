// The user's choices, which all tabs start with.

import { readNote, writeNote } from "./storage/notes.js";

const KEY = "taishi:preferences";

/** @type {{language: string, style: string, analysis: boolean, lines: number}} */
export const preferences = {
  language: navigator.language.startsWith("ja") ? "ja" : "en",
  style: "kanji",
  analysis: true,
  lines: 3,
  ...readNote("localStorage", KEY),
};

/** @param {Partial<typeof preferences>} changes */
export function prefer(changes) {
  writeNote("localStorage", KEY, Object.assign(preferences, changes, { version: 2 }));
}
