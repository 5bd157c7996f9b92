// The words for players, results and squares.

import { language, text } from "./strings.js";

/**
 * @import {Ending, Side} from "../transport/engine.js"
 * @import {Match} from "../model/item.js"
 */

/**
 * The players, Black first. A game's have names even if the user has given none.
 * @param {{tree: {players: string[]}, match: Match | null}} item
 */
export function namesOf({ tree, match }) {
  /** @param {string} side */
  const usual = (side) => (!match ? "" : side === match.human ? text("you") : text("engine", match.level));
  return ["black", "white"].map((side, index) => tree.players[index] || usual(side));
}

/** @type {(ending: Ending, human?: Side) => string} */
export function describeEnding({ winner, reason }, human) {
  const result = !winner
    ? text("draw")
    : !human
      ? text("wins", text(winner))
      : text(winner === human ? "youWin" : "youLose");
  return [result, text(reason)].filter(Boolean).join(" · ");
}

/**
 * `7g`, or in Japanese `７七`.
 * @param {string} square
 */
export function squareName(square) {
  if (language() !== "ja") return square;
  return "１２３４５６７８９"[Number(square[0]) - 1] + text("ranks")["abcdefghi".indexOf(square[1])];
}

/** @param {{en: string, ja: string}[]} moves */
export const lineOf = (moves) => moves.map((move) => move[language()]).join("\u2002");
