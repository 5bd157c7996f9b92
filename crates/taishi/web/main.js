// Starts the page, and runs its header.

import "./views/play/play.js";
import "./views/tabletop.js";
import "./views/study/analysis.js";
import "./views/study/editor.js";
import "./views/study/explorer.js";
import "./views/moves.js";
import "./views/play/result.js";
import "./views/game-list.js";
import { address, follow } from "./views/address.js";
import { button, write } from "./views/dom.js";
import { onOutsideChange } from "./model/library.js";
import { warn } from "./views/notice.js";
import { onUpdate, prefer, preferences, restore, setMode, tab, update } from "./model/state.js";
import { language, text, translatePage } from "./i18n/strings.js";

const TABS = /** @type {const} */ (["play", "study", "learn"]);

for (const mode of TABS) button(`tab-${mode}`).onclick = () => setMode(mode);
button("piece-style").onclick = () => prefer({ style: preferences.style === "kanji" ? "letters" : "kanji" });
button("language").onclick = () => {
  translatePage(language() === "ja" ? "en" : "ja");
  prefer({ language: language() });
};
for (const closer of document.querySelectorAll("[data-close]")) {
  closer.addEventListener("click", () => closer.closest("dialog")?.close());
}

onUpdate(() => {
  for (const mode of TABS) button(`tab-${mode}`).ariaCurrent = String(mode === tab());
  button("language").lang = language() === "ja" ? "en" : "ja";
  write(button("piece-style"), text(preferences.style === "kanji" ? "letters" : "kanji"));
  if (location.hash !== address()) history.replaceState(null, "", address());
});

/**
 * An address that differs from the position in hand was typed or followed.
 * @param {string} hash
 */
async function followAddress(hash) {
  if (hash.length > 1 && hash !== address()) await follow(hash).catch(warn);
  update();
}

addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  if (event.reason instanceof TypeError) reportError(event.reason);
  warn(event.reason);
});
addEventListener("hashchange", (event) => followAddress(new URL(event.newURL).hash));
onOutsideChange(update);

const { hash } = location;
try {
  restore();
} catch (error) {
  warn(error);
}
// Chromium does not redraw words that it laid out before this font came. Without it the page still works.
await document.fonts.load('1em "Taishi Japanese"', "語").catch(() => {});
translatePage(preferences.language);
// This is how the page first appears, so a bookmark of it means the page and not that position.
await followAddress(hash === "#startpos" ? "" : hash);
