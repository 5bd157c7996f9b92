// What one tab has open. The games themselves are in the library.

import { ask, setup } from "../transport/engine.js";
import { newItem } from "./item.js";
import { gameAt, isOnMainLine, keyOf, nearestTo, newTree } from "./tree.js";

/**
 * @import {Pieces, View} from "../transport/engine.js"
 * @import {Item} from "./item.js"
 * @import {Tree} from "./tree.js"
 * @typedef {{item: Item, cursor: number, flipped: boolean}} Place An item, and how it is being looked at.
 * @typedef {"play" | "study" | "learn" | "edit" | "practice"} Mode
 */

const MAX_VIEWS = 2000;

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
  /** The position in the editor, until it is done or cancelled. */
  editor: /** @type {{pieces: Pieces, turn: string} | null} */ (null),
};

/** The tab of the page that the mode belongs to. */
export const tab = () => (state.mode === "play" || state.mode === "learn" ? state.mode : "study");

/** What is on the board. */
export const here = () => (tab() === "study" && state.study) || state.game;

/** @type {Map<string, View | null>} */
const views = new Map();
/** @type {(() => void)[]} */
const listeners = [];

/**
 * What the engine has said about a node, once it has.
 * @type {(tree: Tree, id: number) => View | undefined}
 */
export const viewOf = (tree, id) => views.get(keyOf(tree, id)) ?? undefined;

/** @param {() => void} listener */
export const onUpdate = (listener) => listeners.push(listener);

/** @type {(tree: Tree, id: number) => Promise<void>} */
async function fetchView(tree, id) {
  const key = keyOf(tree, id);
  if (views.has(key)) return;
  views.set(key, null);
  views.set(key, await ask("position", gameAt(tree, id)));
  update();
}

/** Shows the state as it is now, and again when the engine has described its positions. */
export function update() {
  if (here().item.isDeleted && state.mode === "practice") state.mode = "study";
  if (state.game.item.isDeleted) state.game = firstGame();
  if (state.study?.item.isDeleted) state.study = null;
  const place = here();
  place.cursor = nearestTo(place.item.tree, place.cursor);
  if (views.size > MAX_VIEWS) views.clear();
  fetchView(place.item.tree, place.cursor);
  fetchView(place.item.tree, place.item.tree.tip);
  // The listeners measure the page as it is laid out for this mode.
  document.body.dataset.mode = state.mode;
  for (const listener of listeners) listener();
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
  update();
}

/**
 * Puts an item on the Study tab. What was there stays in the library.
 * @type {(item: Item, cursor?: number, flipped?: boolean) => void}
 */
export function study(item, cursor, flipped) {
  const place = placeIn(item, cursor);
  Object.assign(state, { mode: "study", study: { ...place, flipped: flipped ?? place.flipped } });
  update();
}

/**
 * Puts a game on the Play tab, and anything else, or a try in a game, on the Study tab.
 * @type {(item: Item, cursor?: number) => void}
 */
export function open(item, cursor = item.tree.tip) {
  if (!item.match || !isOnMainLine(item.tree, cursor)) return study(item, cursor);
  Object.assign(state, { mode: "play", game: placeIn(item, cursor), study: null });
  update();
}
