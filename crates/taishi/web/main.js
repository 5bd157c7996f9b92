// Starts the page, and keeps it in step with the browser's other tabs and its own history.

import "./views/play/play.js";
import "./views/play/result.js";
import "./views/tabletop.js";
import "./views/players.js";
import "./views/sounds.js";
import "./views/moves.js";
import "./views/steps.js";
import "./views/header.js";
import "./views/study/analysis.js";
import "./views/study/details.js";
import "./views/study/editor.js";
import "./views/study/explorer.js";
import "./views/study/graph.js";
import "./views/study/proof.js";
import "./views/study/threat.js";
import "./views/library/backup.js";
import "./views/library/game-list.js";
import { translatePage, words } from "./i18n/text.js";
import { restoreSession, saveSession } from "./state/session.js";
import { inHand, onUpdate, scene, start, state, update } from "./state/state.js";
import { library, listeners } from "./storage/library.js";
import { followAddress } from "./views/address.js";
import { dialog } from "./views/dom.js";
import { notify, refreshNotice, stand, warn } from "./views/notice.js";
import { startExercises } from "./views/puzzles/exercises.js";
import { startPractice } from "./views/puzzles/practice.js";

addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  if (event.reason instanceof TypeError) reportError(event.reason);
  warn(event.reason);
});
onUpdate(() => refreshNotice(scene()));

const tellOfFork = () => notify(words("forked"), { isBad: true });

listeners.onChange = () => {
  const { item } = inHand();
  update();
  const isGone = inHand().item.id !== item.id && !dialog("library-dialog").open;
  if (isGone) notify(words("deletedElsewhere"), { isBad: true });
};
listeners.onMove = (id, outcome) => {
  for (const place of [state.game, state.study])
    if (place?.item.id === id) place.item = { ...place.item, id: outcome.id };
  if (outcome.kind === "forked") tellOfFork();
};

const { hash } = location;
const before = await restoreSession().catch(warn);
// Chromium does not redraw words that it laid out before this font came. Without it the page still works.
await document.fonts.load('1em "Taishi Japanese"', "語").catch(() => {});
translatePage();

// The address lags behind the moves, so after a reload or Back the tab's own notes are the better guide.
const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (
  performance.getEntriesByType("navigation")
);
const isResumed = before?.hash !== undefined && (hash === before.hash || navigation?.type === "reload");
// The page first appears at `#startpos`, so a bookmark of that means the page and not that position.
if (hash !== "#startpos" && !isResumed) await followAddress(hash);
if (state.mode === "practice") startPractice();
if (state.mode === "learn") startExercises();
stand("loading", null);
document.body.classList.remove("loading");
start();
if (before?.hasDamage) notify(words("unreadable"), { isBad: true });
if (before?.hasForked) tellOfFork();

addEventListener("hashchange", (event) => followAddress(new URL(event.newURL).hash));
addEventListener("pagehide", saveSession);
document.addEventListener("visibilitychange", () => {
  saveSession();
  update();
});
// A page that the browser has kept frozen may have missed what the other tabs said.
addEventListener("pageshow", ({ persisted }) => persisted && library.refresh("all"));
document.addEventListener("resume", () => library.refresh("all"));
addEventListener("beforeunload", (event) => {
  if (library.failure && library.unsaved().some(({ hasWork }) => hasWork)) event.preventDefault();
});
