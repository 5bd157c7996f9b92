// Starting a game. The one before it stays in the library.

import { text, translated } from "../../i18n/text.js";
import { newClock, TIME_CONTROLS } from "../../model/clock.js";
import { newItem } from "../../model/item.js";
import { gameAt, newTree } from "../../model/tree.js";
import { open, spotOf, state } from "../../state/state.js";
import { ask, setup } from "../../transport/engine.js";
import { button, byId, dialog, find, offer, select, write } from "../dom.js";

/** @import {Item, Match, Position, Rules} from "../../model/types.js" */

const level = find("new-level", HTMLInputElement);

/**
 * Starts a game like an earlier one.
 * @param {Item} item
 */
export function playAgain({ tree, match }) {
  const clock = match?.clock ? newClock(match.clock.control) : null;
  open(newItem(newTree(tree.start, tree.rules), match && { ...match, clock }));
}

function showLevel() {
  write(byId("new-level-number"), level.value);
  level.disabled = select("new-side").value === "both";
}

/** @param {number[]} control */
const describeControl = ([minutes, increment, byoyomi]) =>
  text(increment ? "increment" : byoyomi ? "byoyomi" : "sudden", minutes, increment || byoyomi);

// The form starts as the last game was.
button("new-game").onclick = () => {
  const { tree, match } = state.game.item;
  const clocks = TIME_CONTROLS.map((control, index) => [String(index), describeControl(control)]);
  const control = TIME_CONTROLS.findIndex((control) => String(control) === String(match?.clock?.control));
  offer("new-clock", [["none", text("noClock")], ...clocks], String(control));
  const starts = Object.keys(setup.starts).map((name) => [name, translated(name)]);
  const [start] = starts.find(([name]) => setup.starts[name] === tree.start) ?? ["even"];
  offer("new-start", [...starts, ["current", text(state.study ? "studied" : "current")]], start);
  if (select("new-side").value !== "random") select("new-side").value = match?.human ?? "black";
  select("new-rules").value = tree.rules;
  level.value = String(match?.level);
  showLevel();
  write(byId("new-error"), "");
  dialog("new-game-dialog").showModal();
};

/**
 * The position in hand, as a start under a preset.
 * @type {(rules: Rules) => Promise<Position>}
 */
async function positionInHand(rules) {
  const game = gameAt(spotOf(state.study ?? state.game));
  const position = await ask("position", game);
  const reason = position.ending?.reason;
  // The board alone does not show these results. A side with no royal would pass for the attacker of a mating
  // problem, and a bare king would get its last move again.
  const staysOver = reason === "royal captured" || (reason === "bare king" && rules === game.rules);
  return staysOver ? position : ask("position", { position: position.sfen, rules });
}

/** @returns {Match["human"]} */
function chosenSide() {
  const { value } = select("new-side");
  if (value === "random") return Math.random() < 0.5 ? "black" : "white";
  return /** @type {Match["human"]} */ (value);
}

byId("new-game-dialog").oninput = showLevel;
byId("new-game-dialog").onsubmit = async (event) => {
  event.preventDefault();
  const rules = /** @type {Rules} */ (select("new-rules").value);
  const usual = setup.starts[select("new-start").value];
  const { sfen, ending } = usual ? { sfen: usual, ending: null } : await positionInHand(rules);
  if (ending) return write(byId("new-error"), text("alreadyOver"));
  const control = TIME_CONTROLS[Number(select("new-clock").value)];
  const match = {
    human: chosenSide(),
    level: Number(level.value),
    clock: control ? newClock(control) : null,
  };
  dialog("new-game-dialog").close();
  open(newItem(newTree(sfen, rules), match));
};
