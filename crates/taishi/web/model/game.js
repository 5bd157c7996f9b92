// The changes that playing makes to a game.

import { pressClock, turnBack } from "./clock.js";
import { addMove, mainLine, removeMove, turnAt } from "./tree.js";

/** @import {Item, MoveName, Side} from "./types.js" */

/** @type {(game: Item, side: Side) => boolean} */
export const isHuman = ({ match }, side) => match?.human === side || match?.human === "both";

/** @param {Item} game */
export const moverIn = ({ tree }) => turnAt(tree, tree.tip);

/** @type {(game: Item, move: MoveName) => void} */
export function playMove(game, move) {
  const { tree, match } = game;
  const side = moverIn(game);
  if (tree.tip === 0) game.played = Date.now();
  tree.tip = addMove(tree, tree.tip, move);
  if (match?.clock) tree.nodes[tree.tip].time = pressClock(match.clock, side);
}

/**
 * The nodes from a person's last move on.
 * @param {Item} game
 */
export function lastTurn(game) {
  const line = mainLine(game.tree);
  const first = line.findLastIndex((id) => isHuman(game, game.tree.nodes[id].side));
  return first < 0 ? [] : line.slice(first);
}

/** @param {Item} game */
export function takeBack(game) {
  const { tree, match } = game;
  const undone = lastTurn(game);
  const moves = undone.map((id) => tree.nodes[id]);
  if (match?.clock) turnBack(match.clock, moverIn(game), moves);
  Object.assign(tree, { tip: moves[0].parent, ending: null });
  // Moves that have been commented on or tried from stay, as a try.
  const isStudied = moves.some(
    ({ comment, children }) => comment || children.some((id) => !undone.includes(id)),
  );
  if (!isStudied) removeMove(tree, undone[0]);
}
