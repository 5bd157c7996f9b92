// All that the page remembers, and where it keeps it. Each tab has its own game in session
// storage; local storage has the latest one, for a new tab to take up.

import { ask, setup } from "./api.js";
import { dismissNotice, notify } from "./dom.js";
import { gameAt, newTree } from "./tree.js";

/**
 * @import {Side, View} from "./api.js"
 * @import {Tree} from "./tree.js"
 * @typedef {{black: number, white: number, increment: number, byoyomi: number, spent: number}} Clock
 * @typedef {{human: Side, level: number, tip: number, clock: Clock | null}} Match `tip` is the last move played.
 * @typedef {{accuracy: number | null, inaccuracies: number, mistakes: number, blunders: number}} Rating
 */

const STORAGE_KEY = "taishi";
const STORAGE_VERSION = 1;

export const state = {
  version: STORAGE_VERSION,
  mode: /** @type {"play" | "study" | "learn" | "edit"} */ ("play"),
  tree: newTree(setup.starts.even, "standard"),
  cursor: 0,
  match: /** @type {Match | null} */ ({ human: "black", level: 3, tip: 0, clock: null }),
  ratings: /** @type {Rating[] | null} */ (null),
  flipped: false,
  language: navigator.language.startsWith("ja") ? "ja" : "en",
  style: "kanji",
  analysis: true,
  lines: 3,
};

/** @type {Map<string, View>} */
const views = new Map();
/** @type {(() => void)[]} */
const listeners = [];
let latestUpdate = 0;

/** @param {number} id */
export const keyOf = (id) => JSON.stringify(gameAt(state.tree, id));

/**
 * What the server has said about a node. After `update` it is known for the cursor and the tip.
 * @param {number} id
 */
export const viewOf = (id) => views.get(keyOf(id));

/** @param {() => void} listener */
export const onUpdate = (listener) => listeners.push(listener);

/** The address of the position on the board. */
export function address() {
  const { position, rules } = gameAt(state.tree, state.cursor);
  return `#${position.replace(setup.starts.even, "startpos").replaceAll(" ", "_")}${rules === "standard" ? "" : `&${rules}`}`;
}

export function save() {
  try {
    const saved = JSON.stringify({ ...state, mode: state.mode === "edit" ? "study" : state.mode });
    sessionStorage.setItem(STORAGE_KEY, saved);
    localStorage.setItem(STORAGE_KEY, saved);
  } catch (error) {
    notify(error);
  }
}

export function restore() {
  try {
    const saved = JSON.parse(
      sessionStorage.getItem(STORAGE_KEY) ?? localStorage.getItem(STORAGE_KEY) ?? "null",
    );
    if (saved?.version === STORAGE_VERSION) Object.assign(state, saved);
  } catch (error) {
    notify(error);
  }
}

/** @param {number} id */
async function fetchView(id) {
  const key = keyOf(id);
  if (views.has(key)) return;
  views.set(key, await ask("position", JSON.parse(key)));
  dismissNotice();
}

/** Stores a change to the state, and then shows it. */
export async function update() {
  const number = ++latestUpdate;
  save();
  history.replaceState(null, "", address());
  if (views.size > 2000) views.clear();
  await Promise.all([...new Set([state.cursor, state.match?.tip ?? state.cursor])].map(fetchView));
  if (number === latestUpdate) for (const listener of listeners) listener();
}

/** @param {Partial<typeof state>} changes */
export function change(changes) {
  Object.assign(state, changes);
  return update();
}

/** @type {(tree: Tree, cursor: number) => Promise<void>} */
export const study = (tree, cursor) => change({ tree, cursor, match: null, ratings: null, mode: "study" });
