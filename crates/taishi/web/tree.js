// A game with its variations: a flat list of nodes, where node 0 is the start position and a
// node's first child is its main line.

/**
 * @import {Ending, NamedMove} from "./api.js"
 * @typedef {NamedMove & {parent: number, children: number[], comment?: string, mark?: string | null, time?: number | null, chance?: number}} TreeNode
 * @typedef {{start: string, rules: string, players: string[], tags: string[][], nodes: TreeNode[], ending: Ending | null}} Tree
 */

/** @type {(start: string, rules: string) => Tree} */
export function newTree(start, rules) {
  /** @type {TreeNode} */
  const root = { move: "", side: "white", en: "", ja: "", parent: -1, children: [] };
  return { start, rules, players: ["", ""], tags: [], nodes: [root], ending: null };
}

/**
 * Adds a move after a node, unless it is there already, and gives its node.
 * @type {(tree: Tree, parent: number, move: NamedMove) => number}
 */
export function addMove(tree, parent, move) {
  const known = tree.nodes[parent].children.find((child) => tree.nodes[child].move === move.move);
  if (known !== undefined) return known;
  tree.nodes[parent].children.push(tree.nodes.length);
  return tree.nodes.push({ ...move, parent, children: [] }) - 1;
}

/** @type {(tree: Tree, id: number) => void} */
export function removeMove(tree, id) {
  const parent = tree.nodes[tree.nodes[id].parent];
  parent.children = parent.children.filter((child) => child !== id);
}

/** @type {(tree: Tree, id: number) => void} */
export function makeMainLine(tree, id) {
  removeMove(tree, id);
  tree.nodes[tree.nodes[id].parent].children.unshift(id);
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

/** @type {(tree: Tree, id: number) => number} */
export function endOfLine(tree, id) {
  let node = id;
  while (tree.nodes[node].children.length > 0) node = tree.nodes[node].children[0];
  return node;
}

/** @param {Tree} tree */
export const mainLine = (tree) => pathTo(tree, endOfLine(tree, 0));

/**
 * A node as the server wants it.
 * @type {(tree: Tree, id: number) => {position: string, rules: string}}
 */
export function gameAt(tree, id) {
  const moves = pathTo(tree, id).map((node) => tree.nodes[node].move);
  return { position: [tree.start, ...(id > 0 ? ["moves"] : []), ...moves].join(" "), rules: tree.rules };
}
