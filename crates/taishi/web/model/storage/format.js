// An item as text, for the database and for a library's file. docs/internals/formats.md describes it.

import { hash } from "../hash.js";
import { addMove, allNodes, mainLine, newTree, straighten } from "../tree.js";

/**
 * @import {Item, Match} from "../item.js"
 * @import {Tree} from "../tree.js"
 * @typedef {object} Header What a list needs of an item.
 * @property {Omit<Tree, "nodes">} tree
 * @property {Match | null} match
 * @property {number} plies
 * @property {number} fingerprint The same for items that differ in nothing that a user sees.
 * @typedef {Omit<Item, "tree" | "review"> & Header} Summary
 */

export const VERSION = 3;

/** @type {(item: Item) => {packed: string, summary: Summary}} */
export function pack(item) {
  const { id, revision, played, updated, isDeleted, match, review } = item;
  const { start, rules, players, tags, nodes, tip, grows, ending } = item.tree;
  const rowOf = new Map(allNodes(item.tree).map((node, row) => [node, row]));
  const rows = [...rowOf.keys()].map((node) => {
    const { move, side, en, ja, parent, children, ...notes } = nodes[node];
    const given = Object.entries(notes).filter(([, value]) => (value ?? "") !== "");
    return [
      rowOf.get(parent) ?? -1,
      move,
      en,
      ja,
      ...(given.length > 0 ? [Object.fromEntries(given.sort())] : []),
    ];
  });
  const tree = { start, rules, players, tags, tip: rowOf.get(tip) ?? 0, grows, ending };
  const last = review && (rowOf.get(review.last) ?? -1);
  const content = { played, match, review: review && { ...review, last }, tree: { ...tree, nodes: rows } };
  const state = { id, revision, updated, isDeleted };
  const [plies, fingerprint] = [mainLine(item.tree).length, hash(JSON.stringify(content))];
  return {
    packed: JSON.stringify({ version: VERSION, ...state, ...content }),
    summary: structuredClone({ ...state, played, match, tree, plies, fingerprint }),
  };
}

/** @param {unknown[]} values */
const areTexts = (values) => values.every((value) => typeof value === "string");

/** @param {Match} match */
function isPlayable({ human, level, clock }) {
  const times = clock ? [clock.black, clock.white, clock.increment, clock.byoyomi, clock.spent] : [];
  return ["black", "white"].includes(human) && [level, ...times].every(Number.isFinite);
}

/**
 * Reads what `pack` wrote, once it is parsed. It throws if that is damaged.
 * @type {(saved: any) => Item}
 */
export function unpack({ version, id, revision, played, updated, isDeleted, match, review, tree: fields }) {
  if (version !== VERSION) throw new Error(`it has format version ${version}`);
  const { start, rules, players, tags, nodes: rows, grows, ending } = fields;
  const [tree, ids] = [
    { ...newTree(start, rules), players, tags, grows, ending },
    /** @type {number[]} */ ([]),
  ];
  let isSound = areTexts([id, revision, rules, players[0], players[1], ...tags.flat(), ending?.reason ?? ""]);
  for (const [parent, move, en, ja, notes] of rows) {
    ids.push(ids.length > 0 ? addMove(tree, ids[parent], { move, en, ja }) : 0);
    Object.assign(tree.nodes[ids[ids.length - 1]], notes);
    isSound &&= areTexts([move, en, ja, notes?.comment ?? ""]);
  }
  tree.tip = ids[fields.tip];
  isSound &&= !match || isPlayable(match);
  if (!isSound || ![new Date(played).getTime(), updated, tree.tip].every(Number.isFinite))
    throw new Error("a field is missing, or of the wrong kind");
  straighten(tree);
  const last = ids[review?.last] ?? -1;
  return { id, revision, played, updated, isDeleted, tree, match, review: review && { ...review, last } };
}
