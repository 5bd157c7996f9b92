// An item as text, for the database and for a library's file. docs/internals/formats.md describes it.

import { hash } from "./hash.js";
import { addMove, allNodes, newTree, straighten } from "./tree.js";

/**
 * @import {Ancestry, Item, Match, Summary, Tree, TreeNode, Usi} from "./types.js"
 * @typedef {[parent: number, move: Usi | "", en: string, ja: string, notes?: Partial<TreeNode>]} Row
 * @typedef {Omit<Item, "tree"> & {version: number, tree: Omit<Tree, "nodes"> & {nodes: Row[]}}} Stored
 *   An item whose nodes are the rows of a list, and are named by their places in it.
 */

export const VERSION = 4;
export const READABLE_VERSIONS = [3, VERSION];

/** @param {Item} item */
export function pack({ id, ancestry, updated, isDeleted, isCopy, played, match, review, tree }) {
  const rowOf = new Map(allNodes(tree).map((node, row) => [node, row]));
  const nodes = [...rowOf.keys()].map((node) => {
    const { move, side, en, ja, parent, children, ...notes } = tree.nodes[node];
    const given = Object.entries(notes).filter(([, value]) => (value ?? "") !== "");
    const row = [rowOf.get(parent) ?? -1, move, en, ja];
    return given.length > 0 ? [...row, Object.fromEntries(given.sort())] : row;
  });
  const { start, rules, players, tags, grows, ending } = tree;
  return JSON.stringify({
    version: VERSION,
    id,
    ancestry,
    updated,
    isDeleted,
    ...(isCopy && { isCopy }),
    played,
    match,
    review: review && { ...review, last: rowOf.get(review.last) ?? -1 },
    tree: { start, rules, players, tags, tip: rowOf.get(tree.tip), grows, ending, nodes },
  });
}

/**
 * Version 3 kept no ancestry, so a state's contents stand for it. Equal states are then the same revision,
 * and whatever is made from one descends from all of them.
 * @type {(saved: any) => Stored}
 */
function fromVersion3({ revision, match, ...saved }) {
  const { countedUntil, ...clock } = match?.clock ?? {};
  const contents = JSON.stringify([match?.human, match?.level, saved.review, saved.tree]);
  const ancestry = { [hash(contents).toString(36)]: 1 };
  return { ...saved, version: VERSION, ancestry, match: match && { ...match, clock: match.clock && clock } };
}

/**
 * An item of any readable version, in the form of the present one.
 * @type {(saved: any) => Stored}
 */
export function upgrade(saved) {
  if (!READABLE_VERSIONS.includes(saved.version)) throw new Error(`it has format version ${saved.version}`);
  return saved.version === VERSION ? saved : fromVersion3(saved);
}

/** @param {string} text */
export const parse = (text) => upgrade(JSON.parse(text));

/** @param {unknown[]} values */
const areTexts = (values) => values.every((value) => typeof value === "string");

/** @param {Match} match */
function isPlayable({ human, level, clock }) {
  const times = clock ? [clock.black, clock.white, clock.increment, clock.byoyomi, clock.spent] : [];
  return ["black", "white", "both"].includes(human) && [level, ...times].every(Number.isFinite);
}

/** @param {Ancestry} ancestry */
function isAncestry(ancestry) {
  const counts = Object.values(ancestry);
  return counts.length > 0 && counts.every((count) => Number.isInteger(count) && count > 0);
}

/**
 * Throws if an item that comes from outside is damaged.
 * @param {Stored} stored
 */
export function check({ id, ancestry, played, updated, match, review, tree }) {
  const { start, rules, players, tags, nodes, ending } = tree;
  /** @type {(row: Row, index: number) => boolean} */
  const isRow = ([parent, move, en, ja, notes], index) =>
    (index === 0 || (parent < index && parent in nodes)) && areTexts([move, en, ja, notes?.comment ?? ""]);
  const isSound =
    areTexts([id, start, rules, players[0], players[1], ...tags.flat(), ending?.reason ?? ""]) &&
    [new Date(played).getTime(), updated].every(Number.isFinite) &&
    isAncestry(ancestry) &&
    nodes.every(isRow) &&
    tree.tip in nodes &&
    (!match || isPlayable(match)) &&
    (!review || [review.moves, review.players].every(Array.isArray));
  if (!isSound) throw new Error("a field is missing, or of the wrong kind");
}

/** @type {(stored: Stored) => Item} */
export function unpack({ version, review, tree: { nodes: rows, ...fields }, ...item }) {
  const tree = { ...fields, nodes: newTree(fields.start, fields.rules).nodes };
  /** @type {number[]} */
  const ids = [];
  for (const [parent, move, en, ja, notes] of rows) {
    const id = ids.length > 0 && move ? addMove(tree, ids[parent], { move, en, ja }) : 0;
    Object.assign(tree.nodes[id], notes);
    ids.push(id);
  }
  tree.tip = ids[fields.tip];
  straighten(tree);
  return { ...item, tree, review: review && { ...review, last: ids[review.last] ?? -1 } };
}

/**
 * What a list shows is the same in every readable version, so this skips the upgrade.
 * @type {(text: string) => Summary}
 */
export function summarise(text) {
  /** @type {Stored} */
  const { id, played, updated, isDeleted, isCopy, match, tree } = JSON.parse(text);
  let plies = 0;
  for (let row = tree.tip; row > 0; row = tree.nodes[row][0]) plies += 1;
  const { start, players, tags, ending } = tree;
  return { id, played, updated, isDeleted, isCopy, match, plies, tree: { start, players, tags, ending } };
}
