// A game's clock.

/** @import {Clock, Side, TreeNode} from "./types.js" */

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

/** @type {(control: number[]) => Clock} */
export const newClock = ([minutes, increment, byoyomi]) => ({
  control: [minutes, increment, byoyomi],
  black: 60000 * minutes,
  white: 60000 * minutes,
  increment: 1000 * increment,
  byoyomi: 1000 * byoyomi,
  spent: 0,
});

/** @type {(clock: Clock, side: Side) => boolean} */
export const hasFallen = (clock, side) => clock.spent >= clock[side] + clock.byoyomi;

/**
 * Ends a side's turn, and gives the time that it took.
 * @type {(clock: Clock, side: Side) => number}
 */
export function pressClock(clock, side) {
  const spent = Math.round(clock.spent);
  clock[side] = Math.max(clock[side] - spent, 0) + clock.increment;
  clock.spent = 0;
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
  for (const { side, time } of moves) {
    const gained = Math.max(clock.increment - (time ?? 0), 0);
    clock[side] = Math.max(clock[side] - gained, 0);
  }
}
