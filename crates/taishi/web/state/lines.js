// Following a line: a threat, a refutation, a proof, an answer or the engine's analysis. The board steps through
// it in a tree of its own, so the game or study does not change unless the user keeps the line.

import { addLine, movesTo, newTree } from "../model/tree.js";
import { scene, state, update } from "./state.js";

/**
 * @import {Words} from "../i18n/text.js"
 * @import {ImportNode, MoveName, Spot} from "../model/types.js"
 * @typedef {object} Line
 * @property {Words} title
 * @property {Spot} from
 * @property {MoveName[]} moves
 * @property {ImportNode[]} [branches] The same moves with their variations, to be kept in their place.
 * @property {Spot} [passedAt] A threat starts as if the side to move had passed in this position.
 *
 * @typedef {object} Followed
 * @property {Line} line
 * @property {number} ply How many of its moves have been made.
 * @property {Spot} spot The position after those.
 * @property {string} scene What the user was looking at. The line closes when that changes.
 */

/** @type {(line: Line, ply: number) => void} */
export function follow(line, ply) {
  if (ply < 0 || ply > line.moves.length) return;
  const tree = newTree(line.from.tree.start, line.from.tree.rules);
  const cursor = addLine(tree, 0, [...movesTo(line.from), ...line.moves.slice(0, ply)]);
  state.line = { line, ply, spot: { tree, cursor }, scene: scene() };
  update();
}

export function stopFollowing() {
  state.line = null;
  update();
}
