// How the game ended, and what a player does next.

import { describeEnding } from "../../i18n/phrases.js";
import { text } from "../../i18n/strings.js";
import { here, onUpdate, setMode, state, viewOf } from "../../model/state.js";
import { endOfLine, isOnMainLine } from "../../model/tree.js";
import { button, byId, write } from "../dom.js";
import { openExport } from "../library/export.js";
import { startReview } from "../study/review.js";
import { playAgain } from "./new-game.js";

onUpdate(() => {
  const [{ tree, match }, { cursor }] = [here().item, here()];
  const ofTheTry = isOnMainLine(tree, cursor)
    ? null
    : (viewOf(tree, cursor)?.ending ?? tree.nodes[endOfLine(tree, cursor)].ending);
  const [ending, human] = [
    ofTheTry ?? tree.ending ?? viewOf(tree, tree.tip)?.ending,
    ofTheTry ? undefined : match?.human,
  ];
  write(byId("status"), ending ? describeEnding(ending, human) : "");
  byId("status").dataset.idle = text(match ? "inPlay" : "noResult");
  byId("status").dataset.outcome = human && ending?.winner ? (ending.winner === human ? "win" : "loss") : "";
  document.body.classList.toggle("over", !!ending);
  button("result-review").disabled = tree.tip === 0;
});

button("result-review").onclick = () => {
  state.study = null;
  setMode("study");
  startReview();
};
button("result-save").onclick = () => openExport(state.game.item);
button("play-again").onclick = () => playAgain(state.game.item);
