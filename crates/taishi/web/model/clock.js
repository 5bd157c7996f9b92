// A game's clock. It runs only while some window has the game in sight. Each such window counts the time
// that it has watched into the stored clock, which says how far it is counted, so no time counts twice.

/**
 * @import {Side} from "../transport/engine.js"
 * @import {TreeNode} from "./tree.js"
 * @typedef {object} Clock Its times are in milliseconds.
 * @property {number[]} control What it started with, as in `TIME_CONTROLS`.
 * @property {number} black What Black had at the start of this turn.
 * @property {number} white
 * @property {number} increment
 * @property {number} byoyomi
 * @property {number} spent By the side to move.
 * @property {number} countedUntil
 */

/** Minutes, seconds of increment, and seconds of byoyomi. */
export const TIME_CONTROLS = [
  [1, 0, 0],
  [3, 2, 0],
  [5, 5, 0],
  [10, 0, 0],
  [10, 0, 10],
  [15, 0, 30],
  [30, 0, 60],
];

/** How often a window stores its count. */
export const BEAT = 1000;

/** @type {(control: number[]) => Clock} */
export const newClock = ([minutes, increment, byoyomi]) => ({
  control: [minutes, increment, byoyomi],
  black: 60000 * minutes,
  white: 60000 * minutes,
  increment: 1000 * increment,
  byoyomi: 1000 * byoyomi,
  spent: 0,
  countedUntil: 0,
});

/**
 * The clock as it stands `now`, for a window that has watched it `since` then.
 * @type {(clock: Clock, since: number, now: number) => Clock}
 */
export function counted(clock, since, now) {
  // After so short a gap, another window was still watching.
  const from = since - clock.countedUntil < 1.5 * BEAT ? clock.countedUntil : since;
  return now > from ? { ...clock, spent: clock.spent + now - from, countedUntil: now } : clock;
}

/** @type {(clock: Clock, side: Side) => boolean} */
export const hasFallen = (clock, side) => clock.spent >= clock[side] + clock.byoyomi;

/**
 * Ends a side's turn, and gives the time that it took.
 * @type {(clock: Clock, side: Side, now: number) => number}
 */
export function pressClock(clock, side, now) {
  const spent = Math.round(clock.spent);
  clock[side] = Math.max(clock[side] - spent, 0) + clock.increment;
  Object.assign(clock, { spent: 0, countedUntil: now });
  return spent;
}

/**
 * Takes moves back, on the `mover`'s turn. Each side has what it had before them, or what it has now if that is less.
 * @type {(clock: Clock, mover: Side, moves: TreeNode[]) => void}
 */
export function turnBack(clock, mover, moves) {
  const ofMainTime = Math.min(clock.spent, clock[mover]);
  clock[mover] -= ofMainTime;
  // What is gone of a byoyomi stays gone, if the turn stays with that side.
  clock.spent = moves[0].side === mover ? clock.spent - ofMainTime : 0;
  for (const { side, time } of moves)
    clock[side] = Math.max(clock[side] - Math.max(clock.increment - (time ?? 0), 0), 0);
}
