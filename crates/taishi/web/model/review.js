// A review as it is kept with its item.

import { addLine, childBy, endOfLine, movesTo, pathTo } from "./tree.js";

/** @import {Item, Judged, MoveName, Review, Spot} from "./types.js" */

/**
 * Keeps a review of the moves up to the node `last`, and adds its better lines as variations.
 * @type {(item: Item, last: number, review: Review) => void}
 */
export function attachReview(item, last, { chance, players, moves }) {
  const { tree } = item;
  for (const [index, id] of pathTo(tree, last).entries())
    addLine(tree, tree.nodes[id].parent, moves[index].better);
  const judged = moves.map(({ chance, mark, better, refutation, cost, repeats }) => ({
    chance: Math.round(10 * chance) / 10,
    mark,
    best: better[0]?.move,
    ...(mark && { cost, repeats, refutation: refutation.map(({ side, ...move }) => move) }),
  }));
  item.review = { last, rules: tree.rules, chance, players, moves: judged };
}

/** @type {(judged: Judged) => MoveName[]} */
export const refutationOf = ({ refutation = [] }) => refutation.filter((move) => "move" in move);

/**
 * The variation that starts with the review's better move, unless the user has deleted it.
 * @type {(before: Spot, judged: Judged) => MoveName[]}
 */
export function betterLine({ tree, cursor }, { best }) {
  const first = best && childBy(tree, cursor, best);
  if (!first) return [];
  return movesTo({ tree, cursor: endOfLine(tree, first) }).slice(pathTo(tree, cursor).length);
}
