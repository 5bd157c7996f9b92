// What the opponent would do if it were their move, for the user who asks.

import { board } from "../../board/pieces.js";
import { lineOf } from "../../i18n/phrases.js";
import { text } from "../../i18n/strings.js";
import { here, onUpdate, state, update, viewOf } from "../../model/state.js";
import { gameAt, keyOf } from "../../model/tree.js";
import { ask, Slot } from "../../transport/engine.js";
import { button, byId, write } from "../dom.js";

/** @import {Report} from "../../transport/engine.js" */

const slot = new Slot();
let isWanted = false;
/** @type {Report | null} */
let report = null;

function show() {
  const line = report?.lines[0];
  write(
    byId("threat-line"),
    line ? text("threatIs", line.score, lineOf(line.moves.slice(0, 5))) : report ? text("noThreat") : "",
  );
  board.showThreat(line?.moves[0].move);
}

button("threat").onclick = () => {
  isWanted = !isWanted;
  update();
};

onUpdate(() => {
  const { item, cursor } = here();
  const view = viewOf(item.tree, cursor);
  const key = isWanted && state.mode === "study" && view && !view.ending ? keyOf(item.tree, cursor) : "";
  if (key !== slot.key) report = null;
  slot.want(key, async (signal) => {
    report = await ask("threat", gameAt(item.tree, cursor), signal);
    show();
  });
  button("threat").ariaPressed = String(isWanted);
  show();
});
