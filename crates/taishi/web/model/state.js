// What one tab has open, and the user's preferences. The games themselves are in the library.

import { ask, setup } from "../transport/engine.js";
import { allItems, isLive, load, newItem, pack, unpack } from "./library.js";
import { warn } from "../views/notice.js";
import { gameAt, isOnMainLine, keyOf, lastMove, nearestTo, newTree } from "./tree.js";
import { migrate } from "./version1.js";

/**
 * @import {View} from "../transport/engine.js"
 * @import {Item} from "./library.js"
 * @import {Tree} from "./tree.js"
 * @typedef {{item: Item, cursor: number, flipped: boolean}} Place An item, and how it is being looked at.
 * @typedef {"play" | "study" | "learn" | "edit" | "practice"} Mode
 */

const TAB_KEY = "taishi:tab";
const PREFERENCES_KEY = "taishi:preferences";
const VERSION = 2;
const MAX_VIEWS = 2000;

/** @type {(item: Item, cursor?: number) => Place} */
const placeIn = (item, cursor = lastMove(item.tree)) => ({
  item,
  cursor,
  flipped: item.match?.human === "white",
});

const firstGame = () =>
  placeIn(
    newItem({ ...newTree(setup.starts.even, "standard"), tip: 0 }, { human: "black", level: 3, clock: null }),
  );

export const state = {
  mode: /** @type {Mode} */ ("play"),
  /** The game on the Play tab. */
  game: firstGame(),
  /** What the Study tab has, if it is not that game. */
  study: /** @type {Place | null} */ (null),
};

export const preferences = {
  language: navigator.language.startsWith("ja") ? "ja" : "en",
  style: "kanji",
  analysis: true,
  lines: 3,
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

/** @type {(tree: Tree, id: number) => void} */
function fetchView(tree, id) {
  const key = keyOf(tree, id);
  if (views.has(key)) return;
  views.set(key, null);
  ask("position", gameAt(tree, id)).then(
    (view) => views.set(key, /** @type {View} */ (view)) && update(),
    warn,
  );
}

/** Shows the state as it is now, and again when the engine has described its positions. */
export function update() {
  if (here().item.isDeleted && tab() === "study") state.mode = "study";
  if (state.game.item.isDeleted) state.game = firstGame();
  if (state.study?.item.isDeleted) state.study = null;
  const place = here();
  place.cursor = nearestTo(place.item.tree, place.cursor);
  if (views.size > MAX_VIEWS) views.clear();
  fetchView(place.item.tree, place.cursor);
  fetchView(place.item.tree, lastMove(place.item.tree));
  saveTab();
  // The listeners measure the page as it is laid out for this mode.
  document.body.dataset.mode = state.mode;
  for (const listener of listeners) listener();
}

/** @param {Mode} mode */
export function setMode(mode) {
  if (mode === "play") state.game.cursor = lastMove(state.game.item.tree);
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
export function open(item, cursor = lastMove(item.tree)) {
  if (!item.match || !isOnMainLine(item.tree, cursor)) return study(item, cursor);
  Object.assign(state, { mode: "play", game: placeIn(item, cursor), study: null });
  update();
}

/** @param {Partial<typeof preferences>} changes */
export function prefer(changes) {
  Object.assign(preferences, changes);
  update();
  savePreferences();
}

function savePreferences() {
  localStorage.setItem(PREFERENCES_KEY, JSON.stringify({ version: VERSION, ...preferences }));
}

function saveTab() {
  /** @param {Place | null} place An item that nothing has been done in is not yet in the library. */
  const note = (place) =>
    place && { ...place, item: place.item.id, draft: place.item.revision ? null : pack(place.item) };
  try {
    sessionStorage.setItem(
      TAB_KEY,
      JSON.stringify({ version: VERSION, mode: tab(), game: note(state.game), study: note(state.study) }),
    );
  } catch {
    // Only an item too large for the library fails here, and the user has been told of that.
  }
}

/** Takes up what this tab had before a reload, or else the latest game. */
export function restore() {
  const { version: _, ...preferred } = JSON.parse(localStorage.getItem(PREFERENCES_KEY) ?? "{}");
  Object.assign(preferences, preferred);
  const [earlier, saved] = [migrate(), JSON.parse(sessionStorage.getItem(TAB_KEY) ?? "null")];
  if (earlier) {
    const {
      item,
      saved: { mode, cursor, flipped, language, style, analysis, lines },
    } = earlier;
    Object.assign(state, {
      mode: item.match ? mode : "study",
      [item.match ? "game" : "study"]: { item, cursor, flipped },
    });
    Object.assign(preferences, { language, style, analysis, lines });
    savePreferences();
  } else if (saved?.version === VERSION) {
    /** @type {(note: any) => Place | null} */
    const reopen = (note) => {
      const item = note && (load(note.item) ?? (note.draft && unpack(note.draft)));
      return item ? { item, cursor: note.cursor, flipped: note.flipped } : null;
    };
    Object.assign(state, {
      mode: saved.mode,
      game: reopen(saved.game) ?? state.game,
      study: reopen(saved.study),
    });
  } else {
    const items = allItems().filter((item) => !item.isDeleted);
    const game = items.find((item) => item.match);
    if (game) state.game = placeIn(game);
    if (items[0] && !items[0].match) state.study = placeIn(items[0]);
    if (state.study && !(game && isLive(game))) state.mode = "study";
  }
}
