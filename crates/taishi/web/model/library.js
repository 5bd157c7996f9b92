// The games and studies in the browser's storage. Each has a key of its own, and every change is made
// to its latest stored state. So no tab can undo another's work, however stale its own copy is.

import { notify } from "../views/notice.js";
import { text } from "../i18n/strings.js";
import { lastMove, mainLine } from "./tree.js";

/**
 * @import {Side} from "../transport/engine.js"
 * @import {Tree, TreeNode} from "./tree.js"
 * @typedef {{black: number, white: number, increment: number, byoyomi: number, spent: number, control: number[]}} Clock
 * @typedef {{human: Side, level: number, clock: Clock | null}} Match
 * @typedef {{accuracy: number | null, inaccuracies: number, mistakes: number, blunders: number}} Rating
 * @typedef {{chance: number, mark: string | null, best?: string}} Judged
 * @typedef {{last: number, rules: string, chance: number, moves: Judged[], players: Rating[]}} Review
 * @typedef {object} Item
 * @property {string} id
 * @property {string} revision It is empty until the item is stored.
 * @property {number} updated
 * @property {boolean} isDeleted
 * @property {Tree} tree
 * @property {Match | null} match What makes it a game against Taishi, and not a study.
 * @property {Review | null} review
 */

const PREFIX = "taishi:item:";
const VERSION = 2;

/**
 * There is one object for each item in a tab.
 * @type {Map<string, Item>}
 */
const known = new Map();

const randomName = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

/** @type {(tree: Tree, match?: Match | null) => Item} */
export function newItem(tree, match = null) {
  return { id: randomName(), revision: "", updated: Date.now(), isDeleted: false, tree, match, review: null };
}

/** @type {(item: Item) => Item} */
export const copyOf = (item) => ({ ...structuredClone(item), id: randomName(), revision: "" });

/**
 * Without the names of their fields, twice as many moves fit.
 * @param {Item} item
 */
export function pack(item) {
  /** @param {TreeNode} node */
  const row = ({ move, side, en, ja, parent, children, ...notes }) => {
    const given = Object.entries(notes).filter(([, value]) => value !== null && value !== "");
    return [
      move,
      side[0],
      en,
      ja,
      parent,
      children,
      ...(given.length > 0 ? [Object.fromEntries(given)] : []),
    ];
  };
  return JSON.stringify({
    version: VERSION,
    ...item,
    tree: { ...item.tree, nodes: item.tree.nodes.map(row) },
  });
}

/** @type {(packed: string) => Item} */
export function unpack(packed) {
  const { version, ...item } = JSON.parse(packed);
  if (version !== VERSION) throw new Error(`it has format version ${version}`);
  item.tree.nodes = item.tree.nodes.map(
    (/** @type {any[]} */ [move, side, en, ja, parent, children, notes]) => ({
      move,
      side: side === "b" ? "black" : "white",
      en,
      ja,
      parent,
      children,
      ...notes,
    }),
  );
  return item;
}

/**
 * An item as it is stored now, or none if it is not. One that cannot be read is left alone.
 * @type {(id: string) => Item | undefined}
 */
export function load(id) {
  try {
    const packed = localStorage.getItem(PREFIX + id);
    if (packed === null) return undefined;
    const [stored, ours] = [unpack(packed), known.get(id)];
    if (ours?.revision !== stored.revision) known.set(id, Object.assign(ours ?? {}, stored));
    return known.get(id);
  } catch {
    notify(text("unreadable"), { isBad: true });
    return undefined;
  }
}

/** All items, deleted or not, the latest first. */
export function allItems() {
  const ids = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
  return ids.flatMap((key) => load(key.slice(PREFIX.length)) ?? []).sort((a, b) => b.updated - a.updated);
}

/**
 * Stores an item as it is, and says whether the browser took it.
 * @param {Item} item
 */
export function store(item) {
  const revision = randomName();
  known.set(item.id, item);
  try {
    localStorage.setItem(PREFIX + item.id, pack({ ...item, revision }));
    item.revision = revision;
    return true;
  } catch {
    notify(text("storageFull"), { isBad: true });
    return false;
  }
}

/**
 * Brings an item up to date, changes it, and stores it.
 * @template T
 * @param {Item} item
 * @param {(item: Item) => T} change
 * @returns {T}
 */
export function edit(item, change) {
  load(item.id);
  const result = change(item);
  item.updated = Date.now();
  store(item);
  return result;
}

/** @type {(item: Item, isDeleted: boolean) => void} */
export function setDeleted(item, isDeleted) {
  load(item.id);
  store(Object.assign(item, { isDeleted }));
}

/** Removes the deleted items for good. */
export function emptyBin() {
  for (const { id, isDeleted } of allItems()) if (isDeleted) localStorage.removeItem(PREFIX + id);
}

/**
 * Calls back when another tab has changed the library.
 * @param {() => void} listener
 */
export function onOutsideChange(listener) {
  addEventListener("storage", ({ key }) => {
    if (!key?.startsWith(PREFIX)) return;
    load(key.slice(PREFIX.length));
    listener();
  });
}

/** @param {Item} item */
export const isLive = (item) => !!item.match && !item.tree.ending;

/**
 * The players, Black first. A game's have names even if the user has given none.
 * @param {Item} item
 */
export function namesOf({ tree, match }) {
  /** @param {string} side */
  const usual = (side) => (!match ? "" : side === match.human ? text("you") : text("engine", match.level));
  return ["black", "white"].map((side, index) => tree.players[index] || usual(side));
}

/**
 * The review, if it is of the present main line.
 * @param {Item} item
 */
export const reviewOf = ({ tree, review }) =>
  review?.last === lastMove(tree) && review.rules === tree.rules ? review : null;

/**
 * What the review says of each move, by node.
 * @type {(item: Item) => Map<number, Judged>}
 */
export function judgements(item) {
  const [line, review] = [mainLine(item.tree), reviewOf(item)];
  return new Map(review?.moves.map((judged, index) => [line[index], judged]));
}
