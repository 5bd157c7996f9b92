// A game with its variations. Node 0 is the start position. Any other's id stands for the moves that
// lead to it, so it means the same in every tab. A node that is removed is only cut off from its parent.
//
// The main line ends at the `tip`, and each of its moves is its parent's first child. A move after the tip is
// only a try, unless the tree `grows`, as a study that began without moves does.

import { hash } from "./hash.js";

/**
 * @import {Ending, NamedMove, Side} from "../transport/engine.js"
 * @typedef {object} Notes
 * @property {string} [comment]
 * @property {string | null} [mark]
 * @property {number | null} [time]
 * @property {number[] | null} [score]
 * @property {Ending | null} [ending] The result of a line that is no longer the main one.
 * @typedef {NamedMove & Notes & {parent: number, children: number[]}} TreeNode
 * @typedef {object} Tree
 * @property {string} start
 * @property {string} rules
 * @property {string[]} players
 * @property {string[][]} tags
 * @property {Record<number, TreeNode>} nodes
 * @property {number} tip
 * @property {boolean} grows
 * @property {Ending | null} ending
 */

/** @type {(side: Side) => Side} */
export const opponentOf = (side) => (side === "black" ? "white" : "black");

/** @type {(start: string, rules: string) => Tree} */
export function newTree(start, rules) {
  const side = start.split(" ")[1] === "w" ? "black" : "white";
  /** @type {TreeNode} */
  const root = { move: "", side, en: "", ja: "", parent: -1, children: [] };
  return { start, rules, players: ["", ""], tags: [], nodes: { 0: root }, tip: 0, grows: true, ending: null };
}

/** @type {(tree: Tree, id: number) => Side} */
export const turnAt = (tree, id) => opponentOf(tree.nodes[id].side);

/** @type {(tree: Tree, parent: number, move: string) => number | undefined} */
export const childBy = (tree, parent, move) =>
  tree.nodes[parent].children.find((child) => tree.nodes[child].move === move);

/**
 * Adds a move after a node, unless it is there already, and gives its node.
 * @type {(tree: Tree, parent: number, move: Omit<NamedMove, "side">) => number}
 */
export function addMove(tree, parent, { move, en, ja }) {
  const [id, { children }] = [hash(`${parent} ${move}`), tree.nodes[parent]];
  if (children.includes(id)) return id;
  children.push(id);
  tree.nodes[id] = { move, side: turnAt(tree, parent), en, ja, parent, children: [] };
  return id;
}

/** @type {(tree: Tree, id: number) => void} */
export function removeMove(tree, id) {
  const parent = tree.nodes[tree.nodes[id].parent];
  parent.children = parent.children.filter((child) => child !== id);
}

/**
 * Ends the main line at another node. Each result stays with its own line.
 * @type {(tree: Tree, id: number) => void}
 */
export function setTip(tree, id) {
  tree.nodes[tree.tip].ending = tree.ending;
  [tree.tip, tree.ending] = [id, tree.nodes[id].ending ?? null];
  tree.nodes[id].ending = null;
}

/**
 * Makes true again what the top of this file says of the main line.
 * @param {Tree} tree
 */
export function straighten(tree) {
  const last = nearestTo(tree, tree.tip);
  if (last !== tree.tip) setTip(tree, last);
  for (const id of mainLine(tree)) {
    const { children } = tree.nodes[tree.nodes[id].parent];
    if (children[0] !== id) children.unshift(...children.splice(children.indexOf(id), 1));
  }
}

/**
 * Every node that has not been removed, each after its parent and its elder siblings.
 * @param {Tree} tree
 */
export function allNodes(tree) {
  const ids = [0];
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
 * A node, or the last on the way to it that has not been removed.
 * @type {(tree: Tree, id: number) => number}
 */
export function nearestTo(tree, id) {
  const { nodes } = tree;
  if (!nodes[id]) return 0;
  const removed = pathTo(tree, id).find((node) => !nodes[nodes[node].parent].children.includes(node));
  return removed ? nodes[removed].parent : id;
}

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
 * A node as the engine wants it.
 * @type {(tree: Tree, id: number) => {position: string, rules: string}}
 */
export function gameAt(tree, id) {
  const moves = pathTo(tree, id).map((node) => tree.nodes[node].move);
  return { position: [tree.start, ...(id > 0 ? ["moves"] : []), ...moves].join(" "), rules: tree.rules };
}

/** @type {(tree: Tree, id: number) => string} */
export const keyOf = (tree, id) => `${tree.start} ${tree.rules} ${id}`;
