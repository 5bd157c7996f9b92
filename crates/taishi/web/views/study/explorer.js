// The opening explorer: the book's moves for the position on the Study tab.

import { byId, html } from "../dom.js";
import { ask, Slot, setup } from "../../transport/engine.js";
import { here, onUpdate, state } from "../../model/state.js";
import { language, text } from "../../i18n/strings.js";
import { tryMove } from "./study.js";
import { gameAt, keyOf } from "../../model/tree.js";

/**
 * @import {NamedMove} from "../../transport/engine.js"
 * @typedef {NamedMove & {score: string | null, chance: number | null, count: number, playable: boolean}} Known
 */

const [slot, list] = [new Slot(), byId("book-moves")];

/** @param {Known} known */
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
    html("b", {}, known[language()]),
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
  /** @type {Known[]} */
  const moves = await ask("book", gameAt(here().item.tree, here().cursor), signal);
  const rows = moves.map(row);
  list.replaceChildren(...(rows.length > 0 ? rows : [html("p", {}, text("outOfBook"))]));
  if (hadFocus) rows[0]?.focus();
}

onUpdate(() => {
  const { item, cursor } = here();
  slot.want(state.mode === "study" ? keyOf(item.tree, cursor) + language() : "", explore);
});
