// How the game ended, and what a player does next.

import { describeEnding } from "../../i18n/phrases.js";
import { text } from "../../i18n/text.js";
import { sideAgainstTaishi } from "../../model/item.js";
import { endOfLine, isOnMainLine, tipOf } from "../../model/tree.js";
import { positionAt } from "../../state/positions.js";
import { here, onUpdate, spotOf, state, studyTheGame } from "../../state/state.js";
import { button, byId, write } from "../dom.js";
import { openExport } from "../library/export.js";
import { startReview } from "../study/review.js";
import { playAgain } from "./new-game.js";

/** The result of the variation on the board, if it has one of its own. */
function endingOfTheTry() {
  const { tree, cursor } = spotOf();
  if (isOnMainLine(tree, cursor)) return null;
  return positionAt({ tree, cursor })?.ending ?? tree.nodes[endOfLine(tree, cursor)].ending;
}

onUpdate(() => {
  const { item } = here();
  const ofTheTry = endingOfTheTry();
  const ending = ofTheTry ?? item.tree.ending ?? positionAt(tipOf(item.tree))?.ending;
  const human = ofTheTry ? undefined : sideAgainstTaishi(item);
  write(byId("status"), ending ? describeEnding(ending, human) : "");
  byId("status").dataset.idle = text(item.match ? "inPlay" : "noResult");
  byId("status").dataset.outcome = human && ending?.winner ? (ending.winner === human ? "win" : "loss") : "";
  document.body.classList.toggle("over", !!ending);
  button("result-review").disabled = item.tree.tip === 0;
});

button("result-review").onclick = () => {
  studyTheGame();
  startReview();
};
button("result-save").onclick = () => openExport(state.game.item);
button("play-again").onclick = () => playAgain(state.game.item);
