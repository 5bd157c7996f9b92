// Starts the page, and runs its header.

import "./views/play/play.js";
import "./views/tabletop.js";
import "./views/study/analysis.js";
import "./views/study/editor.js";
import "./views/study/explorer.js";
import "./views/study/proof.js";
import "./views/study/threat.js";
import "./views/moves.js";
import "./views/play/result.js";
import "./views/library/game-list.js";
import { language, text, translatePage } from "./i18n/strings.js";
import { prefer, preferences } from "./model/preferences.js";
import { restoreSession, saveSession } from "./model/session.js";
import { onUpdate, setMode, state, tab, update } from "./model/state.js";
import { storage, unsavedItems } from "./model/storage/library.js";
import { followAddress } from "./views/address.js";
import { button, write } from "./views/dom.js";
import { notify, warn } from "./views/notice.js";

const TABS = /** @type {const} */ (["play", "study", "learn"]);

for (const mode of TABS)
  button(`tab-${mode}`).onclick = () => setMode(mode === "study" && state.editor ? "edit" : mode);
button("piece-style").onclick = () => {
  prefer({ style: preferences.style === "kanji" ? "letters" : "kanji" });
  update();
};
button("language").onclick = () => {
  prefer({ language: language() === "ja" ? "en" : "ja" });
  translatePage();
  update();
};
for (const closer of document.querySelectorAll("[data-close]")) {
  closer.addEventListener("click", () => closer.closest("dialog")?.close());
}

onUpdate(() => {
  for (const mode of TABS) button(`tab-${mode}`).ariaCurrent = String(mode === tab());
  button("language").lang = language() === "ja" ? "en" : "ja";
  write(button("piece-style"), text(preferences.style === "kanji" ? "letters" : "kanji"));
});

addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  if (event.reason instanceof TypeError) reportError(event.reason);
  warn(event.reason);
});

const { hash } = location;
const before = await restoreSession().catch(warn);
storage.onChange = update;
addEventListener("hashchange", (event) => followAddress(new URL(event.newURL).hash));
addEventListener("pagehide", saveSession);
document.addEventListener("visibilitychange", saveSession);
addEventListener("beforeunload", (event) => {
  if (storage.failure && unsavedItems().length > 0) event.preventDefault();
});
// Chromium does not redraw words that it laid out before this font came. Without it the page still works.
await document.fonts.load('1em "Taishi Japanese"', "語").catch(() => {});
translatePage();
if (before?.unreadable) notify(text("unreadable"), { isBad: true });
// The address lags behind the moves, and may catch up while a reload is already asking for the old one.
const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (
  performance.getEntriesByType("navigation")
);
const isResumed = before?.hash !== undefined && (hash === before.hash || navigation?.type === "reload");
// The page first appears at `#startpos`, so a bookmark of that means the page and not that position.
await followAddress(hash === "#startpos" || isResumed ? "" : hash);
