// Starting a game. The one before it stays in the library.

import { text } from "../../i18n/strings.js";
import { newClock, TIME_CONTROLS } from "../../model/clock.js";
import { newItem } from "../../model/item.js";
import { open, state } from "../../model/state.js";
import { gameAt, newTree } from "../../model/tree.js";
import { ask, setup } from "../../transport/engine.js";
import { button, byId, dialog, find, offer, select, write } from "../dom.js";

/**
 * @import {View} from "../../transport/engine.js"
 * @import {Item} from "../../model/item.js"
 */

const level = find("new-level", HTMLInputElement);

/**
 * Starts a game like an earlier one.
 * @param {Item} item
 */
export function playAgain({ tree, match }) {
  const clock = match?.clock ? newClock(match.clock.control) : null;
  open(newItem(newTree(tree.start, tree.rules), match && { ...match, clock }));
}

level.oninput = () => write(byId("new-level-number"), level.value);

// The form starts as the last game was.
button("new-game").onclick = () => {
  const { tree, match } = state.game.item;
  const clocks = TIME_CONTROLS.map(([minutes, increment, byoyomi], index) => [
    String(index),
    text(increment ? "increment" : byoyomi ? "byoyomi" : "sudden", minutes, increment || byoyomi),
  ]);
  const control = TIME_CONTROLS.findIndex((control) => String(control) === String(match?.clock?.control));
  offer("new-clock", [["none", text("noClock")], ...clocks], String(control));
  const starts = Object.keys(setup.starts).map((name) => [name, text(name)]);
  const [start] = starts.find(([name]) => setup.starts[name] === tree.start) ?? ["even"];
  offer("new-start", [...starts, ["current", text(state.study ? "studied" : "current")]], start);
  if (select("new-side").value !== "random") select("new-side").value = match?.human ?? "black";
  [select("new-rules").value, level.value] = [tree.rules, String(match?.level)];
  write(byId("new-level-number"), level.value);
  write(byId("new-error"), "");
  dialog("new-game-dialog").showModal();
};

/**
 * The position in hand, as a start under a preset.
 * @type {(rules: string) => Promise<View>}
 */
async function positionInHand(rules) {
  const { item, cursor } = state.study ?? state.game;
  /** @type {View} */
  const view = await ask("position", gameAt(item.tree, cursor));
  // As a start, a position whose last royal was taken would pass for a mating problem.
  return view.ending?.reason === "royal captured" ? view : ask("position", { position: view.sfen, rules });
}

byId("new-game-dialog").onsubmit = async (event) => {
  event.preventDefault();
  const [side, rules, usual] = [
    select("new-side").value,
    select("new-rules").value,
    setup.starts[select("new-start").value],
  ];
  const { sfen, ending } = usual ? { sfen: usual, ending: null } : await positionInHand(rules);
  if (ending) return write(byId("new-error"), text("alreadyOver"));
  const human = side === "white" || (side === "random" && Math.random() < 0.5) ? "white" : "black";
  const control = TIME_CONTROLS[Number(select("new-clock").value)];
  dialog("new-game-dialog").close();
  open(
    newItem(newTree(sfen, rules), {
      human,
      level: Number(level.value),
      clock: control ? newClock(control) : null,
    }),
  );
};
