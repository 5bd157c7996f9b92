// The page's address, which holds the position on the board and the moves that led to it.

import { setup } from "../transport/engine.js";
import { readTree } from "./import.js";
import { allItems, newItem } from "../model/library.js";
import { goTo, here, open, state, study } from "../model/state.js";
import { childBy, gameAt, mainLine } from "../model/tree.js";

/** @import {Tree} from "../model/tree.js" */

const PRESETS = ["standard", "bare-king", "fairy-stockfish"];

export function address() {
  const { position, rules } = gameAt(here().item.tree, here().cursor);
  return `#${position.replace(setup.starts.even, "startpos").replaceAll(" ", "_")}${rules === "standard" ? "" : `&${rules}`}`;
}

/**
 * The node of a tree at which another's main line ends, if it has that line.
 * @type {(tree: Tree, line: Tree) => number | undefined}
 */
function nodeOf(tree, line) {
  /** @type {number | undefined} */
  let node = tree.start === line.start && tree.rules === line.rules ? 0 : undefined;
  for (const id of mainLine(line))
    node = node === undefined ? node : childBy(tree, node, line.nodes[id].move);
  return node;
}

/**
 * Goes to an address in the game or study that has its line. Any other line becomes a new study.
 * @param {string} hash
 */
export async function follow(hash) {
  const [position, rules] = decodeURIComponent(hash.slice(1)).replaceAll("_", " ").split("&");
  const { tree } = await readTree(new Blob([position]));
  Object.assign(tree, { rules: PRESETS.includes(rules) ? rules : "standard", ending: null, tip: null });
  for (const item of [here().item, state.game.item, ...allItems().filter((item) => !item.isDeleted)]) {
    const node = nodeOf(item.tree, tree);
    if (node !== undefined)
      return item === here().item && state.mode === "study" ? goTo(node) : open(item, node);
  }
  study(newItem(tree));
}
