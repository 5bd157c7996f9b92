// The opening explorer: the book's moves for the position on the Study tab.

import { moveName } from "../../i18n/phrases.js";
import { language, text } from "../../i18n/text.js";
import { gameAt, keyOf } from "../../model/tree.js";
import { onBoard, onUpdate, state } from "../../state/state.js";
import { ask, Slot, setup } from "../../transport/engine.js";
import { byId, html } from "../dom.js";
import { tryMove } from "./study.js";

/** @import {ExploredMove} from "../../model/types.js" */

const slot = new Slot();
const list = byId("book-moves");

/** @param {ExploredMove} known */
function row(known) {
  const { score, chance, count, playable } = known;
  const bar = html("i");
  if (chance !== null) {
    bar.title = text("chance", Math.round(chance), setup.level);
    bar.style.setProperty("--chance", `${chance}%`);
  }
  const entry = html(
    "button",
    { type: "button", "data-playable": playable, title: playable ? text("playable") : "" },
    html("b", {}, moveName(known)),
    html("span", {}, score ?? ""),
    bar,
    html("small", {}, count > 0 ? text("timesPlayed", count) : ""),
  );
  entry.onclick = () => tryMove(known);
  return entry;
}

/** @param {AbortSignal} signal */
async function explore(signal) {
  const hadFocus = list.contains(document.activeElement);
  // The last position's moves must not be clicked in this one.
  list.replaceChildren();
  const moves = await ask("book", gameAt(onBoard()), { signal });
  const rows = moves.map(row);
  list.replaceChildren(...(rows.length > 0 ? rows : [html("p", {}, text("outOfBook"))]));
  if (hadFocus) rows[0]?.focus();
}

onUpdate(() => {
  // No move can be made in a threat, which follows a pass.
  list.inert = !!state.line?.line.passedAt;
  slot.want(state.mode === "study" ? keyOf(onBoard()) + language() : "", explore);
});
