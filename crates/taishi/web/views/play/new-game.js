// Starting a game. The one before it stays in the library.

import { newClock, TIME_CONTROLS } from "./clock.js";
import { button, byId, dialog, find, offer, select } from "../dom.js";
import { ask, setup } from "../../transport/engine.js";
import { newItem } from "../../model/library.js";
import { open, state } from "../../model/state.js";
import { text } from "../../i18n/strings.js";
import { gameAt, newTree } from "../../model/tree.js";

/**
 * @import {View} from "../../transport/engine.js"
 * @import {Item, Match} from "../../model/library.js"
 */

const level = find("new-level", HTMLInputElement);

/** @type {(start: string, rules: string, match: Match) => void} */
const begin = (start, rules, match) => open(newItem({ ...newTree(start, rules), tip: 0 }, match));

/**
 * Starts a game like an earlier one.
 * @param {Item} item
 */
export function playAgain({ tree, match }) {
  if (match) begin(tree.start, tree.rules, { ...match, clock: match.clock && newClock(match.clock.control) });
}

level.oninput = () => {
  byId("new-level-number").textContent = level.value;
};

button("new-game").onclick = () => {
  const clocks = TIME_CONTROLS.map(([minutes, increment, byoyomi], index) => [
    String(index),
    text(increment ? "increment" : byoyomi ? "byoyomi" : "sudden", minutes, increment || byoyomi),
  ]);
  offer("new-clock", [["none", text("noClock")], ...clocks]);
  const starts = Object.keys(setup.starts).map((name) => [name, text(name)]);
  offer("new-start", [...starts, ["current", text(state.study ? "studied" : "current")]]);
  level.value = String(state.game.item.match?.level);
  byId("new-level-number").textContent = level.value;
  dialog("new-game-dialog").showModal();
};

byId("new-game-dialog").onsubmit = async () => {
  const [side, { item, cursor }] = [select("new-side").value, state.study ?? state.game];
  const human = side === "white" || (side === "random" && Math.random() < 0.5) ? "white" : "black";
  const control = TIME_CONTROLS[Number(select("new-clock").value)];
  const start =
    setup.starts[select("new-start").value] ??
    /** @type {View} */ (await ask("position", gameAt(item.tree, cursor))).sfen;
  begin(start, select("new-rules").value, {
    human,
    level: Number(level.value),
    clock: control ? newClock(control) : null,
  });
};
