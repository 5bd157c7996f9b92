// What one tab has open. The games themselves are in the library.

import { isDraft, newItem } from "../model/item.js";
import { isOnMainLine, keyOf, nearestTo, newTree } from "../model/tree.js";
import { library } from "../storage/library.js";
import { setup } from "../transport/engine.js";

/**
 * @import {Item, Pieces, Side, Spot} from "../model/types.js"
 * @import {Followed} from "./lines.js"
 * @typedef {{item: Item, cursor: number, flipped: boolean}} Place An item, and how it is being looked at.
 * @typedef {"play" | "study" | "edit" | "practice" | "learn"} Mode
 */

/** @type {(item: Item, cursor?: number) => Place} */
export const placeIn = (item, cursor = item.tree.tip) => ({
  item,
  cursor,
  flipped: item.match?.human === "white",
});

const firstGame = () =>
  placeIn(newItem(newTree(setup.starts.even, "standard"), { human: "black", level: 3, clock: null }));

export const state = {
  mode: /** @type {Mode} */ ("play"),
  /** The game on the Play tab. */
  game: firstGame(),
  /** What the Study tab has, if it is not that game. */
  study: /** @type {Place | null} */ (null),
  /** The draft on which a mistake is practised, or an exercise is solved. */
  puzzle: /** @type {Place | null} */ (null),
  /** The position in the editor, until it is done or cancelled. */
  editor: /** @type {{pieces: Pieces, turn: Side} | null} */ (null),
  /** The line that is being stepped through, in place of the item's own moves. */
  line: /** @type {Followed | null} */ (null),
  /** The ids of the items whose reviews have been asked for, and are not done. */
  reviewing: /** @type {Set<string>} */ (new Set()),
};

/** The tab of the page that the mode belongs to. */
export const tab = () => (state.mode === "play" || state.mode === "learn" ? state.mode : "study");

/** The user's own game or study on this tab of the page. */
export const inHand = () => (tab() === "study" && state.study) || state.game;

export const isPuzzle = () => state.mode === "practice" || state.mode === "learn";

/** What is being looked at. */
export const here = () => (isPuzzle() && state.puzzle) || inHand();

/** @type {(place?: Place) => Spot} */
export const spotOf = ({ item, cursor } = here()) => ({ tree: item.tree, cursor });

/** The position that the board shows. */
export const onBoard = () => state.line?.spot ?? spotOf();

/** It changes when the user turns to something else. */
export const scene = () => `${state.mode} ${here().item.id} ${keyOf(spotOf())}`;

/** @type {(() => void)[]} */
const listeners = [];
let hasStarted = false;

/** @param {() => void} listener */
export const onUpdate = (listener) => listeners.push(listener);

/**
 * Brings a place up to the library's state of its item. It says whether that item is still there.
 * @param {Place} place
 */
function catchUp(place) {
  const item = library.shelf.item(place.item.id);
  if (!item) return isDraft(place.item);
  if (item !== place.item) {
    const followsGame = item.match && place.cursor === place.item.tree.tip;
    place.cursor = followsGame ? item.tree.tip : nearestTo(item.tree, spotOf(place));
    place.item = item;
  }
  return !item.isDeleted;
}

/** Shows the state as it is now. */
export function update() {
  if (!hasStarted) return;
  const practised = inHand().item.id;
  if (!catchUp(state.game)) state.game = firstGame();
  if (state.study && !catchUp(state.study)) state.study = null;
  if (state.mode === "practice" && inHand().item.id !== practised) state.mode = "study";
  if (state.line?.scene !== scene()) state.line = null;
  // The listeners measure the page as it is laid out for this mode.
  document.body.dataset.mode = state.mode;
  for (const listener of listeners) listener();
}

/** Until this is called nothing is shown, so no game runs on the way to the one that an address names. */
export function start() {
  hasStarted = true;
  update();
}

/** @param {Mode} mode */
export function setMode(mode) {
  if (mode === "play") state.game.cursor = state.game.item.tree.tip;
  state.mode = mode;
  update();
}

/** @param {number} cursor */
export function goTo(cursor) {
  here().cursor = cursor;
  state.line = null;
  update();
}

/**
 * Puts an item on the Study tab. What was there stays in the library.
 * @type {(item: Item, cursor?: number, flipped?: boolean) => void}
 */
export function study(item, cursor, flipped) {
  const place = placeIn(item, cursor);
  state.study = { ...place, flipped: flipped ?? place.flipped };
  state.editor = null;
  setMode("study");
}

/** Has the Study tab show the game of the Play tab. */
export function studyTheGame() {
  state.study = null;
  state.editor = null;
  setMode("study");
}

/**
 * Puts a game on the Play tab, and anything else, or a try in a game, on the Study tab.
 * @type {(item: Item, cursor?: number) => void}
 */
export function open(item, cursor = item.tree.tip) {
  if (!item.match || !isOnMainLine(item.tree, cursor)) return study(item, cursor);
  state.mode = "play";
  state.game = placeIn(item, cursor);
  update();
}
