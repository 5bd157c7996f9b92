// Reading what versions 1 and 2 of the page stored.

import { TIME_CONTROLS } from "./clock.js";
import { recordedTime } from "./dates.js";
import { check, unpack, upgrade } from "./format.js";
import { hash } from "./hash.js";

/** @import {Item} from "./types.js" */

/** The least loss of chance that a review of version 1 marked. */
const MARKED_LOSS = 5;

/** @type {(nodes: any[]) => number[]} */
function firstChildren(nodes) {
  const line = [0];
  for (const id of line) line.push(...nodes[id].children.slice(0, 1));
  return line;
}

/**
 * Both versions numbered a tree's nodes, and kept those that were removed. A tree that grew had no tip.
 * @type {(old: any) => Item}
 */
function convert({ tree, match, review, ...state }) {
  const order = [0];
  for (const id of order) order.push(...tree.nodes[id].children);
  const rowOf = new Map(order.map((id, row) => [id, row]));
  const nodes = order.map((id) => {
    const { move, side, en, ja, parent, children, chance, ...notes } = tree.nodes[id];
    return [rowOf.get(parent), move, en, ja, notes];
  });
  const tip = rowOf.get(tree.tip ?? firstChildren(tree.nodes).at(-1));
  const stored = upgrade({
    ...state,
    version: 3,
    played: recordedTime(tree) ?? state.updated,
    match: match && { human: match.human, level: match.level, clock: match.clock },
    review: review && { ...review, last: rowOf.get(review.last) },
    tree: { ...tree, nodes, tip, grows: tree.tip === null },
  });
  check(stored);
  return unpack(stored);
}

/** @type {(packed: string) => Item} */
export function fromVersion2(packed) {
  const { version, ...item } = JSON.parse(packed);
  if (version !== 2) throw new Error(`it has format version ${version}`);
  /** @param {any[]} row */
  const node = ([move, , en, ja, parent, children, notes]) => ({ move, en, ja, parent, children, ...notes });
  return convert({ ...item, tree: { ...item.tree, nodes: item.tree.nodes.map(node) } });
}

/**
 * A clock of version 1 did not say what it started with. It was the first control that it fits.
 * @param {any} clock
 */
function withControl(clock) {
  const alike = TIME_CONTROLS.filter(
    ([, increment, byoyomi]) => 1000 * increment === clock.increment && 1000 * byoyomi === clock.byoyomi,
  );
  const control =
    alike.find(([minutes]) => 60000 * minutes >= Math.max(clock.black, clock.white)) ?? alike[0];
  return { ...clock, control };
}

/** @type {(text: string) => Item} */
export function fromVersion1(text) {
  const { tree, match, ratings } = JSON.parse(text);
  const whole = firstChildren(tree.nodes);
  const line = match ? whole.slice(0, whole.indexOf(match.tip) + 1) : whole;
  const chances = line.map((id) => tree.nodes[id].chance);
  // A review's marks were mixed with the record's own. They are the ones that the chances bear out.
  const moves = line.slice(1).map((id, ply) => {
    const loss = (chances[ply] - chances[ply + 1]) * (tree.nodes[id].side === "black" ? 1 : -1);
    return { chance: chances[ply + 1], mark: loss >= MARKED_LOSS ? (tree.nodes[id].mark ?? null) : null };
  });
  const review = { last: line.at(-1), rules: tree.rules, chance: chances[0], moves, players: ratings };
  return convert({
    id: hash(JSON.stringify(tree)).toString(36),
    updated: Date.now(),
    isDeleted: false,
    // A game's names were those of the page's language.
    tree: {
      ...tree,
      tip: match ? match.tip : tree.ending && line.at(-1),
      ...(match && { players: ["", ""] }),
    },
    match: match && { ...match, clock: match.clock && withControl(match.clock) },
    review: ratings && !chances.includes(undefined) ? review : null,
  });
}
