// Taking over the state of version 1, which had one tree under the key "taishi".

import { TIME_CONTROLS } from "../views/play/clock.js";
import { allItems, newItem, pack, store } from "./library.js";
import { endOfLine, lastMove, mainLine } from "./tree.js";

/** @import {Clock, Item} from "./library.js" */

const KEY = "taishi";
/** The least loss of chance that a review marks. */
const MARKED_LOSS = 5;

/**
 * A clock did not say what it started with. It was the first control that it fits.
 * @type {(clock: Clock) => Clock}
 */
function withControl(clock) {
  const alike = TIME_CONTROLS.filter(
    ([, increment, byoyomi]) => 1000 * increment === clock.increment && 1000 * byoyomi === clock.byoyomi,
  );
  const control =
    alike.find(([minutes]) => 60000 * minutes >= Math.max(clock.black, clock.white)) ?? alike[0];
  return { ...clock, control };
}

/** @type {(saved: any) => Item} */
function convert({ tree, match, ratings }) {
  const chances = tree.nodes.map((/** @type {{chance?: number}} */ node) => node.chance);
  for (const node of tree.nodes) delete node.chance;
  tree.tip = match ? match.tip : tree.ending ? endOfLine(tree, 0) : null;
  // A game's names were those of the page's language.
  if (match) tree.players = ["", ""];
  const item = newItem(
    tree,
    match && { human: match.human, level: match.level, clock: match.clock && withControl(match.clock) },
  );
  const line = mainLine(tree);
  if (ratings && [0, ...line].every((id) => chances[id] !== undefined)) {
    // A review's marks were mixed with the record's own. They are the ones that the chances bear out.
    const moves = line.map((id) => {
      const { parent, side, mark } = tree.nodes[id];
      const loss = (chances[parent] - chances[id]) * (side === "black" ? 1 : -1);
      return { chance: chances[id], mark: loss >= MARKED_LOSS ? (mark ?? null) : null };
    });
    item.review = { last: lastMove(tree), rules: tree.rules, chance: chances[0], moves, players: ratings };
  }
  return item;
}

/**
 * Moves what version 1 saved into the library: the latest game of all tabs, and this tab's own.
 * It gives the tab's, with the rest of that state.
 * @returns {{item: Item, saved: any} | undefined}
 */
export function migrate() {
  const states = [localStorage, sessionStorage].flatMap((storage) => {
    const saved = JSON.parse(storage.getItem(KEY) ?? "null");
    if (saved?.version !== 1) return [];
    const fresh = convert(saved);
    /** @param {Item} item */
    const content = (item) => pack({ ...item, id: "", revision: "", updated: 0 });
    const twin = allItems().find((item) => content(item) === content(fresh));
    if (twin || store(fresh)) storage.removeItem(KEY);
    return [{ item: twin ?? fresh, saved }];
  });
  return states.at(-1);
}
