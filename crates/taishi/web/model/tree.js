// A game with its variations. Node 0 is the start position. Any other node's id is a hash of the moves that
// lead to it, so it means the same in every tab and every revision.
//
// The main line ends at the `tip`, and each of its moves is its parent's first child. A move after the tip is
// only a try, unless the tree `grows`, as a study that began without moves does.

import { hash } from "./hash.js";

/** @import {Game, ImportNode, MoveName, Rules, Side, Spot, Tree, TreeNode} from "./types.js" */

/** @type {(side: Side) => Side} */
export const opponentOf = (side) => (side === "black" ? "white" : "black");

/** @type {(start: string, rules: Rules) => Tree} */
export function newTree(start, rules) {
  const lastMover = start.split(" ")[1] === "w" ? "black" : "white";
  /** @type {TreeNode} */
  const root = { move: "", side: lastMover, en: "", ja: "", parent: -1, children: [] };
  return { start, rules, players: ["", ""], tags: [], nodes: { 0: root }, tip: 0, grows: true, ending: null };
}

/**
 * The number of the first move, which the start position's SFEN gives.
 * @param {Tree} tree
 */
export const firstMoveNumber = ({ start }) => Number(start.split(" ")[3]) || 1;

/** @type {(tree: Tree, id: number) => Side} */
export const turnAt = (tree, id) => opponentOf(tree.nodes[id].side);

/** @type {(tree: Tree, parent: number, move: string) => number | undefined} */
export const childBy = (tree, parent, move) =>
  tree.nodes[parent].children.find((child) => tree.nodes[child].move === move);

/**
 * Adds a move after a node, unless it is there already, and gives its node.
 * @type {(tree: Tree, parent: number, move: MoveName) => number}
 */
export function addMove(tree, parent, { move, en, ja }) {
  const id = hash(`${parent} ${move}`);
  if (id in tree.nodes) return id;
  tree.nodes[parent].children.push(id);
  tree.nodes[id] = { move, side: turnAt(tree, parent), en, ja, parent, children: [] };
  return id;
}

/**
 * Adds moves that follow each other, and gives the last one's node.
 * @type {(tree: Tree, parent: number, moves: MoveName[]) => number}
 */
export const addLine = (tree, parent, moves) =>
  moves.reduce((last, move) => addMove(tree, last, move), parent);

/**
 * Adds the nodes of a record or a proof after a node, and gives the end of their main line. A variation
 * that repeats a move joins it, since that is how a try after the last move is exported.
 * @type {(tree: Tree, root: number, nodes: ImportNode[]) => number}
 */
export function addNodes(tree, root, nodes) {
  const ids = [root];
  let endOfMainLine = 0;
  for (const { parent, comment, mark, time, score, ending, ...move } of nodes) {
    if (parent === endOfMainLine) endOfMainLine = ids.length;
    const id = addMove(tree, ids[parent], move);
    const node = tree.nodes[id];
    if (!node.comment?.includes(comment)) node.comment = [node.comment, comment].filter(Boolean).join("\n");
    node.mark ??= mark;
    node.time ??= time;
    node.score ??= score;
    node.ending ??= ending;
    ids.push(id);
  }
  return ids[endOfMainLine];
}

/**
 * Removes a move, and all that follows it.
 * @type {(tree: Tree, id: number) => void}
 */
export function removeMove(tree, id) {
  const { parent } = tree.nodes[id];
  if (isOnMainLine(tree, id)) setTip(tree, parent);
  for (const node of allNodes(tree, id)) delete tree.nodes[node];
  tree.nodes[parent].children = tree.nodes[parent].children.filter((child) => child !== id);
}

/**
 * Ends the main line at another node. Each result stays with its own line.
 * @type {(tree: Tree, id: number) => void}
 */
export function setTip(tree, id) {
  tree.nodes[tree.tip].ending = tree.ending;
  tree.tip = id;
  tree.ending = tree.nodes[id].ending ?? null;
  tree.nodes[id].ending = null;
}

/**
 * Makes each move of the main line its parent's first child.
 * @param {Tree} tree
 */
export function straighten(tree) {
  for (const id of mainLine(tree)) {
    const { children } = tree.nodes[tree.nodes[id].parent];
    if (children[0] !== id) children.unshift(...children.splice(children.indexOf(id), 1));
  }
}

/**
 * A node and all that follow it, each after its parent and its elder siblings.
 * @param {Tree} tree
 */
export function allNodes(tree, root = 0) {
  const ids = [root];
  for (const id of ids) ids.push(...tree.nodes[id].children);
  return ids;
}

/**
 * The nodes of the moves that lead to a node.
 * @type {(tree: Tree, id: number) => number[]}
 */
export function pathTo(tree, id) {
  const path = [];
  for (let node = id; node > 0; node = tree.nodes[node].parent) path.push(node);
  return path.reverse();
}

/**
 * The last node on the way to a spot that a tree has too.
 * @type {(tree: Tree, spot: Spot) => number}
 */
export const nearestTo = (tree, spot) =>
  pathTo(spot.tree, spot.cursor).findLast((id) => id in tree.nodes) ?? 0;

/**
 * Where a variation ends: at its result, or else at its last move.
 * @type {(tree: Tree, id: number) => number}
 */
export function endOfLine({ nodes }, id) {
  let node = id;
  while (nodes[node].children.length > 0 && !nodes[node].ending) node = nodes[node].children[0];
  return node;
}

/** @param {Tree} tree */
export const mainLine = (tree) => pathTo(tree, tree.tip);

/** @type {(tree: Tree, id: number) => boolean} */
export const isOnMainLine = (tree, id) => id === 0 || mainLine(tree).includes(id);

/**
 * The moves that lead to a spot.
 * @param {Spot} spot
 */
export const movesTo = ({ tree, cursor }) =>
  pathTo(tree, cursor).map((id) => /** @type {MoveName} */ (tree.nodes[id]));

/**
 * A spot as the engine wants it.
 * @type {(spot: Spot) => Game}
 */
export function gameAt(spot) {
  const { start, rules } = spot.tree;
  const moves = movesTo(spot).map(({ move }) => move);
  return { position: moves.length > 0 ? `${start} moves ${moves.join(" ")}` : start, rules };
}

/**
 * A text that is the same for spots with the same start, rules and moves.
 * @param {Spot} spot
 */
export const keyOf = ({ tree, cursor }) => `${tree.start} ${tree.rules} ${cursor}`;

/** @type {(tree: Tree) => Spot} */
export const tipOf = (tree) => ({ tree, cursor: tree.tip });
