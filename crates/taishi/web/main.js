// Starts the page, and runs its header.

import "./play.js";
import "./table.js";
import "./analysis.js";
import "./editor.js";
import "./moves.js";
import "./review.js";
import { button, notify } from "./dom.js";
import { loadAddress } from "./records.js";
import { address, change, onUpdate, restore, state, update } from "./state.js";
import { text, translatePage } from "./strings.js";

const TABS = /** @type {const} */ (["play", "study", "learn"]);

for (const mode of TABS) {
  button(`tab-${mode}`).onclick = () =>
    change({ mode, cursor: (mode === "play" ? state.match?.tip : null) ?? state.cursor });
}
button("piece-style").onclick = () => change({ style: state.style === "kanji" ? "letters" : "kanji" });
button("language").onclick = () => {
  const language = state.language === "ja" ? "en" : "ja";
  translatePage(language);
  change({ language });
};
for (const closer of document.querySelectorAll("[data-close]")) {
  closer.addEventListener("click", () => closer.closest("dialog")?.close());
}

onUpdate(() => {
  document.body.dataset.mode = state.mode;
  for (const mode of TABS)
    button(`tab-${mode}`).ariaCurrent = String(mode === (state.mode === "edit" ? "study" : state.mode));
  button("piece-style").textContent = text(state.style === "kanji" ? "letters" : "kanji");
});

/** An address that differs from the game in hand was typed or followed, and wins. */
async function followAddress() {
  if (location.hash.length <= 1 || location.hash === address()) return update();
  await loadAddress().catch((error) => update().then(() => notify(error)));
}

addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  if (event.reason instanceof TypeError) reportError(event.reason);
  notify(event.reason);
});
addEventListener("hashchange", followAddress);
restore();
translatePage(state.language);
await followAddress();
