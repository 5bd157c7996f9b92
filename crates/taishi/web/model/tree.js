// A game with its variations: a flat list of nodes, where node 0 is the start position and a node's
// first child is its main line. A node keeps its number for ever, even once it is removed.
//
// The `tip` is the last move of the record. Whatever follows it is only a try. A study that began
// without moves has none, and its main line grows as moves are made.

/**
 * @import {Ending, NamedMove, Side} from "../transport/engine.js"
 * @typedef {NamedMove & {parent: number, children: number[], comment?: string, mark?: string | null, time?: number | null, score?: number[] | null}} TreeNode
 * @typedef {{start: string, rules: string, players: string[], tags: string[][], nodes: TreeNode[], tip: number | null, ending: Ending | null}} Tree
 */

/** @type {(side: Side) => Side} */
export const opponentOf = (side) => (side === "black" ? "white" : "black");

/** @type {(start: string, rules: string) => Tree} */
export function newTree(start, rules) {
  /** @type {TreeNode} */
  const root = { move: "", side: "white", en: "", ja: "", parent: -1, children: [] };
  return { start, rules, players: ["", ""], tags: [], nodes: [root], tip: null, ending: null };
}

/** @type {(tree: Tree, parent: number, move: string) => number | undefined} */
export const childBy = (tree, parent, move) =>
  tree.nodes[parent].children.find((child) => tree.nodes[child].move === move);

/**
 * Adds a move after a node, unless it is there already, and gives its node.
 * @type {(tree: Tree, parent: number, move: NamedMove) => number}
 */
export function addMove(tree, parent, { move, side, en, ja }) {
  const known = childBy(tree, parent, move);
  if (known !== undefined) return known;
  tree.nodes[parent].children.push(tree.nodes.length);
  return tree.nodes.push({ move, side, en, ja, parent, children: [] }) - 1;
}

/** @type {(tree: Tree, id: number) => void} */
export function removeMove(tree, id) {
  const parent = tree.nodes[tree.nodes[id].parent];
  parent.children = parent.children.filter((child) => child !== id);
}

/**
 * Puts a move among its siblings, in a place from 0.
 * @type {(tree: Tree, id: number, place: number) => void}
 */
export function placeMove(tree, id, place) {
  removeMove(tree, id);
  tree.nodes[tree.nodes[id].parent].children.splice(place, 0, id);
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
 * A node, or the last on the way to it that has not been removed.
 * @type {(tree: Tree, id: number) => number}
 */
export function nearestTo(tree, id) {
  const { nodes } = tree;
  if (!nodes[id]) return 0;
  const removed = pathTo(tree, id).find((node) => !nodes[nodes[node].parent].children.includes(node));
  return removed ? nodes[removed].parent : id;
}

/** @type {(tree: Tree, id: number) => number} */
export function endOfLine(tree, id) {
  let node = id;
  while (tree.nodes[node].children.length > 0) node = tree.nodes[node].children[0];
  return node;
}

/** @param {Tree} tree */
export const lastMove = (tree) => tree.tip ?? endOfLine(tree, 0);

/** @param {Tree} tree */
export const mainLine = (tree) => pathTo(tree, lastMove(tree));

/** @type {(tree: Tree, id: number) => boolean} */
export const isOnMainLine = (tree, id) => id === 0 || mainLine(tree).includes(id);

/** @type {(tree: Tree, id: number) => Side} */
export function turnAt(tree, id) {
  if (id > 0) return opponentOf(tree.nodes[id].side);
  return tree.start.split(" ")[1] === "w" ? "white" : "black";
}

/**
 * A node as the engine wants it.
 * @type {(tree: Tree, id: number) => {position: string, rules: string}}
 */
export function gameAt(tree, id) {
  const moves = pathTo(tree, id).map((node) => tree.nodes[node].move);
  return { position: [tree.start, ...(id > 0 ? ["moves"] : []), ...moves].join(" "), rules: tree.rules };
}

/** @type {(tree: Tree, id: number) => string} */
export const keyOf = (tree, id) => JSON.stringify(gameAt(tree, id));
