// A game against Taishi, or a study.

import { allNodes, mainLine } from "./tree.js";

/**
 * @import {Side} from "../transport/engine.js"
 * @import {Clock} from "./clock.js"
 * @import {Tree} from "./tree.js"
 * @typedef {{human: Side, level: number, clock: Clock | null}} Match
 * @typedef {{accuracy: number | null, inaccuracies: number, mistakes: number, blunders: number}} Rating
 * @typedef {{chance: number, mark: string | null, best?: string, cost?: string[] | null, repeats?: number | null, refutation?: {en: string, ja: string}[]}} Judged
 * @typedef {{last: number, rules: string, chance: number, moves: Judged[], players: Rating[]}} Review
 * @typedef {object} Item
 * @property {string} id
 * @property {string} revision That of the stored state which this one comes from, if it comes from any.
 * @property {number} played When the game was played, or else when the study was begun.
 * @property {number} updated
 * @property {boolean} isDeleted
 * @property {Tree} tree
 * @property {Match | null} match What makes it a game against Taishi, and not a study.
 * @property {Review | null} review
 */

export const randomName = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

/** @type {(tree: Tree, match?: Match | null) => Item} */
export function newItem(tree, match = null) {
  const [id, now] = [randomName(), Date.now()];
  if (match) tree.grows = false;
  const played = dateOf(tree) ?? now;
  return { id, revision: "", played, updated: now, isDeleted: false, tree, match, review: null };
}

/** @type {(item: Item) => Item} */
export const copyOf = (item) => ({ ...structuredClone(item), id: randomName(), revision: "" });

/** @param {{match: unknown, tree: {ending: unknown}}} item */
export const isLive = ({ match, tree }) => !!match && !tree.ending;

/**
 * The time that a record's tags give. An unknown month or day counts as the first.
 * @type {(tree: Tree) => number | undefined}
 */
export function dateOf({ tags }) {
  const { Date: day = "", Time: time = "00:00:00" } = Object.fromEntries(tags);
  const known =
    /^\d{4}\./.test(day) && Date.parse(`${day.replaceAll("??", "01").replaceAll(".", "-")}T${time}`);
  return known || undefined;
}

/**
 * The local day and time, as PGN's tags `Date` and `Time` have them.
 * @param {number} time
 */
export function dayAndTime(time) {
  const local = new Date(time - 60000 * new Date(time).getTimezoneOffset()).toISOString();
  return [local.slice(0, 10).replaceAll("-", "."), local.slice(11, 19)];
}

/**
 * The tags, with the date of a game that was played here.
 * @param {Item} item
 */
export function tagsOf({ tree, match, played }) {
  const [day, time] = dayAndTime(played);
  return match ? [["Date", day], ["Time", time], ...tree.tags] : tree.tags;
}

/**
 * The review, if it is of the present main line.
 * @param {Item} item
 */
export const reviewOf = ({ tree, review }) =>
  review?.last === tree.tip && review.rules === tree.rules ? review : null;

/**
 * What the review says of each move, by node.
 * @type {(item: Item) => Map<number, Judged>}
 */
export function judgements(item) {
  const [line, review] = [mainLine(item.tree), reviewOf(item)];
  return new Map(review?.moves.map((judged, index) => [line[index], judged]));
}

/**
 * Whether one state of an item has all the work that another has.
 * @type {(whole: Item, part: Item) => boolean}
 */
export function contains(whole, part) {
  const [ours, theirs] = [whole.tree, part.tree];
  const present = new Set(allNodes(ours));
  /** @param {number} id */
  const hasNode = (id) =>
    present.has(id) && (ours.nodes[id].comment ?? "").includes(theirs.nodes[id].comment ?? "");
  return (
    allNodes(theirs).every(hasNode) &&
    theirs.players.every((name, side) => ours.players[side].includes(name)) &&
    (!theirs.ending || ours.ending?.winner === theirs.ending.winner) &&
    (!part.review || !!whole.review)
  );
}
