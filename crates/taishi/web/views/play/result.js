// How the game ended, and what a player does next.

import { button, byId, write } from "../dom.js";
import { openExport } from "../export.js";
import { playAgain } from "./new-game.js";
import { startReview } from "../study/review.js";
import { here, onUpdate, setMode, state, viewOf } from "../../model/state.js";
import { text } from "../../i18n/strings.js";
import { isOnMainLine, lastMove } from "../../model/tree.js";

/** @import {Ending, Side} from "../../transport/engine.js" */

/** @type {(ending: Ending, human?: Side) => string} */
export function describeEnding({ winner, reason }, human) {
  const result = !winner
    ? text("draw")
    : !human
      ? text("wins", text(winner))
      : text(winner === human ? "youWin" : "youLose");
  return [result, text(reason)].filter(Boolean).join(" · ");
}

onUpdate(() => {
  const {
    item: { tree, match },
    cursor,
  } = here();
  const ofTheTry = isOnMainLine(tree, cursor) ? null : viewOf(tree, cursor)?.ending;
  const ending = ofTheTry ?? tree.ending ?? viewOf(tree, lastMove(tree))?.ending;
  write(byId("status"), ending ? describeEnding(ending, ofTheTry ? undefined : match?.human) : "");
  byId("status").dataset.idle = text(match ? "inPlay" : "noResult");
  document.body.classList.toggle("over", !!ending);
  button("result-review").disabled = lastMove(tree) === 0;
});

button("result-review").onclick = () => {
  state.study = null;
  setMode("study");
  startReview();
};
button("result-save").onclick = () => openExport(state.game.item);
button("play-again").onclick = () => playAgain(state.game.item);
