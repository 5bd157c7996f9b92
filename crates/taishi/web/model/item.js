// A game or a study: making one, and reading its review.

import { randomName } from "./ancestry.js";
import { recordedTime } from "./dates.js";
import { isOnMainLine, pathTo } from "./tree.js";

/** @import {Item, Judged, Match, Side, Summary, Tree} from "./types.js" */

/**
 * A draft, which enters the library when it is first changed.
 * @type {(tree: Tree, match?: Match | null) => Item}
 */
export function newItem(tree, match = null) {
  const now = Date.now();
  return {
    id: randomName(),
    ancestry: {},
    played: recordedTime(tree) ?? now,
    updated: now,
    isDeleted: false,
    tree: { ...tree, grows: tree.grows && !match },
    match,
    review: null,
  };
}

/**
 * A draft that has an item's contents, and is no relative of it.
 * @type {(item: Item) => Item}
 */
export const copyOf = (item) => ({
  ...structuredClone(item),
  id: randomName(),
  ancestry: {},
  isCopy: !isDraft(item),
});

/** @param {Item} item */
export const isDraft = ({ ancestry }) => Object.keys(ancestry).length === 0;

/**
 * Whether it is a game that is under way.
 * @param {Item | Summary} item
 */
export const isLive = ({ match, tree }) => !!match && !tree.ending;

/**
 * The side that a person plays against Taishi, if this is such a game.
 * @type {(item: Item | Summary) => Side | undefined}
 */
export const sideAgainstTaishi = ({ match }) => (match?.human === "both" ? undefined : match?.human);

/**
 * The review, if it is of the main line under the present rules. That line may have grown since.
 * @param {Item} item
 */
export const reviewOf = ({ tree, review }) =>
  review && isOnMainLine(tree, review.last) && review.rules === tree.rules ? review : null;

/**
 * What the review says of each move, by node.
 * @type {(item: Item) => Map<number, Judged>}
 */
export function judgements(item) {
  const review = reviewOf(item);
  if (!review) return new Map();
  const line = pathTo(item.tree, review.last);
  return new Map(review.moves.slice(0, line.length).map((judged, index) => [line[index], judged]));
}
