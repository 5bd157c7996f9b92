// Looking up the page's words in its language.

import { preferences } from "../storage/preferences.js";
import { STRINGS } from "./strings.js";

/**
 * @typedef {keyof typeof STRINGS} Key
 * @typedef {() => string} Words Words that are kept for a while, and so must follow a change of language.
 */

export const language = () => (preferences.language === "ja" ? "ja" : "en");

/** @param {string[]} englishAndJapanese */
export const inLanguage = ([english, japanese]) => (language() === "ja" ? japanese : english);

/** @type {(key: Key, ...values: (string | number)[]) => string} */
export const text = (key, ...values) =>
  inLanguage(STRINGS[key]).replace(/\{(\d)\}/g, (_, index) => String(values[index]));

/** @type {(key: Key, ...values: (string | number | Words)[]) => Words} */
export const words =
  (key, ...values) =>
  () =>
    text(key, ...values.map((value) => (typeof value === "function" ? value() : value)));

/**
 * The text for a name that comes from the engine or from the markup. A name that has none, such as a record's
 * own reason for a result, stays as it is.
 * @param {string} name
 */
export const translated = (name) => (Object.hasOwn(STRINGS, name) ? text(/** @type {Key} */ (name)) : name);

export function translatePage() {
  document.documentElement.lang = language();
  for (const element of document.querySelectorAll("[data-text]")) {
    const label = translated(element.getAttribute("data-text") ?? "");
    if (element.textContent !== label) element.textContent = label;
  }
  for (const element of document.querySelectorAll("[data-label]")) {
    const label = translated(element.getAttribute("data-label") ?? "");
    element.setAttribute("aria-label", label);
    if (element.matches("button, select")) element.setAttribute("title", label);
    if (element.matches("#search, #comment")) element.setAttribute("placeholder", label);
  }
}
